"""When the target's own values are off, and when a column gives it away."""

# How unlikely a difference must be, for a faithful generator, to count against one.
UNLIKELY = 0.002
VERY_UNLIKELY = 0.0001
COMMON_CLASS_SHARE = 0.01
# A shift moves this share of the rows to another class, multiplies the rarer classes by this factor,
# or moves the mean by this many standard deviations.
SHIFT_SHARE = 0.1
SHIFT_CASE_FACTOR = 2
SHIFT_DEVIATIONS = 0.25
# A shift this large is the likely cause of findings on features, and is listed before them.
LEADING_SHIFT_SHARE = 0.2
LEADING_SHIFT_DEVIATIONS = 0.5
# A column that explains this share of the target's variation gives it away.
LEAK_EXPLAINED = 0.95
