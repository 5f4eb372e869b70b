"""What a model is given."""

# Categories beyond this many share one code.
MAX_CATEGORIES = 100
