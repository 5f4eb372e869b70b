"""When the two models use a feature differently enough for a finding."""

# Reliance must differ by this many times the noise between real samples...
NOISE_UNITS = 4.0
LONG_TAIL_NOISE_UNITS = 5.0
# ...by this factor, and by this share of the real model's total.
RELIANCE_FACTOR = 2.0
RELIANCE_SHARE = 0.05
# Hundreds of noise columns must not swell the total until no feature's share of it matters.
MAX_TOTAL_OVER_TOP = 5
# A difference of this many noise units is too close to a finding to pass.
DOUBT_NOISE_UNITS = 3.0
# Effects that correlate this well are the same effect. Between real halves, they show that it is no fluke.
RELATED = 0.45
# Effects that correlate below this are opposed.
REVERSAL = -0.2
# A model that ignores a feature still wobbles along it. Anything under this share of the other's is wobble.
WOBBLE = 0.12
# Where the real effect has faded, reliance under this share of the real one is less, not merely different.
LESS = 0.7
# Columns that are associated this strongly can stand in for each other...
STRONG_ASSOCIATION = 0.7
# ...and reliance has only moved if they make up for this share of the change.
OFFSET_SHARE = 0.5

# Two effect curves are the same within this share of the larger swing.
CURVE_GAP = 0.17
# A curve that swings under these shares of the other is flatter, and has no shape to compare.
CURVE_FLATTER = 0.7
CURVE_SHAPELESS = 0.25
# Otherwise the curves' correlation decides.
CURVE_SAME = 0.9
CURVE_ALIKE = 0.6
CURVE_OPPOSITE = -0.5
