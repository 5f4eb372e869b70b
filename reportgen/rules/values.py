"""When synthetic values and rows are ones that the real table rules out."""

# The chance that one kind of check blames a fresh real sample, over all the columns or pairs that it tries.
LEVEL = 0.0004
# A fault must touch this share of the rows: a little under 1%, so that 1% is caught in a sample.
MIN_SHARE = 0.009
# Its odds must be this many times the real ones: for what real rows almost never have, for repeated rows,
# and for empty cells and rare categories.
NEVER_ODDS = 10
REPEAT_ODDS = 5
GAP_ODDS = 2

# The real range leaves out this share of values at each end, which may be errors.
RANGE_TRIM = 0.001
# Far outside is beyond it by twice the length of its tail, but between these shares of its span.
TAIL_SHARE = 0.05
TAIL_LENGTHS = 2
MIN_MARGIN = 0.05
MAX_MARGIN = 0.25
# Wild values add this many times the real variance to their column.
WILD_VARIANCE = 1
# Their chance is worked out for a tail that falls off as x to the minus this power, which is very heavy;
# and for a heavier one if the real table has under this many values apart from its median.
TAIL_POWER = 1
UNKNOWN_TAIL_POWER = 0.5
TAIL_VALUES = 100
# A category with fewer other rows than this is rare.
RARE_ROWS = 5

# A combination is ruled out when unrelated columns would give it this many units, and the real table has
# under one in that many.
MIN_EXPECTED = 5
RARITY = 20
# A tie predicts a column with at most this share of the error of guessing.
TIE_ERROR = 0.05
# It holds between real values too if its rank correlation is this high or, for categories, if it changes at
# most this many times for each.
MONOTONE = 0.99
BAND_CHANGES = 3
# A sum leaves at most this share of a column's spread unexplained, and each part gives at least as much.
SUM_ERROR = 0.01
# A number breaks its tie when it is off by this many times the error that 99% of real rows stay under,
# and by this share of its standard deviation.
TIE_QUANTILE = 0.99
TIE_ERRORS = 3
TIE_DEVIATIONS = 0.02

# A left-out column predicts a target when it explains this share of its variance in rows set aside.
PREDICTS = 0.02
# Whole numbers are serial when this share differ, and they are sorted or fill this share of their span.
SERIAL_DISTINCT = 0.98
SERIAL_DENSITY = 0.1
# A column is audited only in part when more than this share of its real rows is pooled or missing.
MOSTLY = 0.5
