"""Does it teach the same? Each check returns figures and findings."""
