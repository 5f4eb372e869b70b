"""What a model is given."""

# Categories beyond this many share one code. No fit has the rows to learn more.
MAX_CATEGORIES = 50_000
# Boosting splits a column of up to this many categories itself. With more, each stands for its mean outcome.
MAX_NATIVE_CATEGORIES = 100
# With more categories in all, indicators are sparse. Where they must be dense, a column keeps this many.
MAX_DENSE_CATEGORIES = 200
