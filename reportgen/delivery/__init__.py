"""Documents in, files and sent email out."""
