"""When the target's own values are off, and when a column gives it away."""

# How unlikely a difference must be, for a faithful generator, to count against one.
UNLIKELY = 0.002
VERY_UNLIKELY = 0.0001
COMMON_CLASS_SHARE = 0.01
# The chance that the level or the spread of any target is sure to differ in a perfect generator.
ERROR_RATE = 0.001
# A shift moves this share of the rows to other classes, or this share into or out of one class...
SHIFT_SHARE = 0.1
SHIFT_CLASS_SHARE = 0.05
# ...or changes the odds of not being in the commonest class by this factor...
SHIFT_ODDS = 1.5
# ...or moves the mean by this many standard deviations.
SHIFT_DEVIATIONS = 0.2
# A number's spread is off under this share of the real one, or over its inverse.
SPREAD_KEPT = 0.75
# A shift this large is the likely cause of findings on features, and is listed before them.
LEADING_SHIFT_SHARE = 0.2
LEADING_SHIFT_DEVIATIONS = 0.5
# A column that explains this share of the target's variation gives it away.
LEAK_EXPLAINED = 0.95
