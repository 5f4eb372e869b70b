"""Charts. Each function here takes parts of a record and returns a `canvas.Chart`."""
