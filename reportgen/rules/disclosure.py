"""When the synthetic table holds real rows."""

# Evidence needed, in standard errors, before an excess of matches counts as copying.
SIGNIFICANT = 4.0
# From these shares of exact and of close copies on, there is a finding...
MIN_EXACT_SHARE = 0.01
MIN_CLOSE_SHARE = 0.1
# ...and from these on, agreement proves nothing. Generators that reuse real cell values come somewhat near
# their training rows without copying them.
COPIED_SHARE = 0.1
NEAR_COPIED_SHARE = 0.4
# A close copy is this many times closer to one real row than to any other.
TIMES_CLOSER = 3
# A match in all columns but one says something only if this share of real rows stay unique without it.
MIN_UNIQUE_SHARE = 0.98
# With fewer distinct rows, a fresh sample could equal the real table by chance.
MIN_DISTINCT_ROWS = 10
MAX_HOLDOUT_OVERLAP = 0.05
