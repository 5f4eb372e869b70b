"""When a declared analysis comes out differently on the synthetic table."""

# The chance that a fresh real sample is blamed, over all terms of all analyses.
LEVEL = 0.003
CONFIDENCE = 0.95
# A difference matters from this share of the real coefficient on. It must also move the outcome by this
# many residual standard deviations (log odds, rate or hazard), for a category or a number's own deviation.
MIN_CHANGE = 0.25
MIN_EFFECT = 0.03
# An interval this many times too wide says nothing about the term.
TOO_WIDE = 3

# Whole numbers from 0 up are counts when they are skewed, and their median and 99th percentile are this low.
COUNT_MEDIAN = 10
COUNT_TOP = 100
# A term is separated when its variance is this many times that of a linear model with unit noise.
SEPARATED_VARIANCE = 1_000_000
# Separated terms fail the whole analysis when they apply to this share of the real rows.
SEPARATED_SHARE = 0.05
# Far outliers are moved in when one real value gives this share of a column's variance.
DOMINANT_SHARE = 0.25
# A term is withheld when fewer than --min-count people hold more than this share of its leverage.
DOMINANT_LEVERAGE = 0.9
