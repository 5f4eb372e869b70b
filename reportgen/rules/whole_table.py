"""What changes when every column is a target."""

MAX_TARGETS = 100
# A column of categories is predicted on its commonest classes, which must hold this share of its rows.
MAX_CLASSES = 12
MIN_CLASS_COVERAGE = 0.5
# A target's models get at most this many features: first those linked to it by this many standard errors.
MAX_FITTED_FEATURES = 20
SURE_ASSOCIATION = 4.0
# A column that explains this share of a target's variation determines it.
TWIN_EXPLAINED = 0.95
# Their tie is weakened if the synthetic table keeps under this share of it, and lost under the second.
WEAKENED_TIE = 0.85
LOST_TIE = 0.25
TIE_STANDARD_ERRORS = 5.0

# Among many targets, chance gives some of them findings. So a feature's finding takes this many noise units,
# and low agreement must lie this many times its interval's half-width, and this many points, under 100%;
# and as far under it as the agreement of two real samples does.
NOISE_UNITS = 6.0
DOUBT_NOISE_UNITS = 4.0
INTERVAL_FACTOR = 1.5
MIN_SHORTFALL = 0.2

# A column is named as a cause if it explains this share of the faults.
MIN_CAUSE_SHARE = 0.1
MAX_CAUSES = 5
