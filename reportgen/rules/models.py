"""What a model is given."""

# Categories beyond this many share one code. No fit has the rows to learn more.
MAX_CATEGORIES = 50_000
# Boosting splits a column of up to this many categories itself. With more, each stands for its mean outcome.
MAX_NATIVE_CATEGORIES = 100
# With more categories in all, indicators are sparse. Where they must be dense, a column keeps this many.
MAX_DENSE_CATEGORIES = 200
# With fewer training rows than this for each feature, `linear` is a lasso and not a ridge.
RIDGE_ROWS_PER_FEATURE = 10
# The lasso's penalty, as a share of the strongest link to the target that columns of noise would show.
LASSO_PENALTY = 0.2
