"""When the synthetic table gives real people away."""

# Evidence needed for any finding: in standard errors, or as a p-value where counts are small.
SIGNIFICANT = 4.0
MAX_P_VALUE = 0.0005

# A number identifies no one if this share of the numbers around it are real too.
DENSE_SHARE = 0.1
# The chance that is worked out from the form of a value may be too low by this factor.
MODEL_MARGIN = 3
# Real identifiers must match this many times more often than other real people's do.
IDENTIFIER_TIMES_CHANCE = 1.5

# The same for copies.
TIMES_CHANCE = 2
# A real row is unusual if shuffled columns would give it less often than this.
UNUSUAL_CHANCE = 0.01
# Where many rows match by chance, a table that seems to be copied to this share...
NOTHING_NEW_SHARE = 0.9
# ...is a copy if this share more than chance match people who are unique.
MIN_EXACT_SHARE = 0.01
# From these shares of close and of loose copies on, there is a finding.
MIN_CLOSE_SHARE = 0.02
MIN_LOOSE_SHARE = 0.3
# From these shares of exact and of other copies on, agreement proves nothing. Generators that reuse real cell
# values come somewhat near their training rows without copying them.
COPIED_SHARE = 0.1
NEAR_COPIED_SHARE = 0.4
# Rows are cells of a grid if shuffling the columns makes this share more of them match.
GRID_EXCESS = 0.15
# A close copy is this many times closer to one real person than to any other.
TIMES_CLOSER = 3
# A loose copy leans more towards one real person than all but this share of real rows do.
LOOSE_QUANTILE = 0.05
# A match in all columns but one says something only if this share of real rows stay unique without it.
MIN_UNIQUE_SHARE = 0.98
# With fewer distinct rows, a fresh sample could equal the real table by chance.
MIN_DISTINCT_ROWS = 10
MAX_HOLDOUT_OVERLAP = 0.05

# Membership shows if, where this share of other people is wrongly picked, this many times more members are...
FALSE_POSITIVE_RATE = 0.01
TIMES_CAUGHT = 3
# ...or if the AUC is this much over chance.
MIN_AUC_GAIN = 0.05
# The holdout has drifted if its distances to real rows differ from the real rows' own by this many errors.
DRIFT_ERRORS = 3

# An outsider must learn of this share of people more, and this many times more, than from other real people.
MIN_OUTSIDER_GAIN = 0.05
OUTSIDER_TIMES_CHANCE = 1.5
