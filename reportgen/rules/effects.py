"""When the direct test has a finding: it must be sure, and large enough to matter."""

# A bound on the chance that any test at all is sure of a difference in a perfect generator...
ERROR_RATE = 0.012
# ...and the share of it that each family of tests may spend.
MAIN_EFFECTS_SHARE = 0.4
DETAILS_SHARE = 0.13
ALL_EFFECTS_SHARE = 0.06
NOISE_SHARE = 0.02
GROUP_EFFECTS_SHARE = 0.2
GROUP_OUTCOMES_SHARE = 0.03
GROUP_SIZES_SHARE = 0.04
INTERACTIONS_SHARE = 0.12

# An effect differs when it is under half or over twice the real one...
EFFECT_FACTOR = 2.0
# ...and has changed by this factor in the odds, or by this share of the target's unexplained spread...
MIN_ODDS_CHANGE = 1.5
MIN_DEVIATIONS_CHANGE = 0.2
# ...and by this share of the outcome's whole spread, which rules out changes among near certainties.
MIN_OUTCOME_CHANGE = 0.1
# The refitted sizes must differ by this many standard errors.
CONFIRMED = 2.5
# An effect is absent under this share of the other table's, or within this many standard errors of zero.
ABSENT_SHARE = 0.16
ABSENT_STANDARD_ERRORS = 1.5
# An effect is reversed when both sizes are this many standard errors from zero, and neither is under this
# share of the other.
REVERSED_STANDARD_ERRORS = 2.5
REVERSED_SHARE = 0.25
# It takes more for one level that is picked from several.
REVERSED_LEVEL_STANDARD_ERRORS = 3.5
# A curve has another shape when it departs from the real shape by this share of the real effect.
SHAPE_SHARE = 0.25
# A column is to blame only if this share of the change also shows in its plain link to the target.
PLAIN_SHARE = 0.4

# All effects together are shrunk under this share of the real ones, sharpened over its inverse...
ALL_EFFECTS_KEPT = 0.8
# ...and gone under this share.
GONE_SHARE = 0.25
# Beside a column at fault the others must be off by more, since its loss alone flattens their odds.
OTHERS_KEPT = 0.7
# A table has effects when its fit is this many standard errors above that of noise.
SIGNAL_STANDARD_ERRORS = 3.0
# The same bound as for all effects, on the spread that the columns leave unexplained.
NOISE_KEPT = 0.8

# A group of at least this share of the real rows is too small under this share of its real size.
MIN_GROUP_SHARE = 0.005
GROUP_KEPT = 0.5
# The outcome in a group is off from this factor in the odds, or this many standard deviations, on.
GROUP_ODDS_CHANGE = 2.0
GROUP_DEVIATIONS_CHANGE = 0.35
# A level or a class needs this many units in each table to be compared, and a group this many to be judged.
MIN_UNITS = 10
MIN_GROUP_UNITS = 30

# A fault would probably have been caught if this share of audits catch it.
POWER = 0.8
