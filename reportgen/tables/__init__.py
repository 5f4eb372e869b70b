"""Files and frames in, typed and encoded tables out."""
