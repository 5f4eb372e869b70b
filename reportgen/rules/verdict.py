"""What agreement, score and size each verdict takes."""

# Relative agreement can be consistent from the first of these on, and is inconsistent under the second.
CONSISTENT_AGREEMENT = 0.9
INCONSISTENT_AGREEMENT = 0.6
# Where models are noisy, this much is enough if the direct test is sure that the second share of all effects
# is kept.
SUPPORTED_AGREEMENT = 0.8
SUPPORTING_EFFECTS = 0.6
# Agreement is reduced only by more than this share of what two real samples disagree on.
NOISY_SHORTFALL = 0.6
# A ceiling under this is nothing to divide by.
MIN_CEILING = 0.1
# The share of the real model's lead over a constant prediction that the synthetic model must keep.
KEPT_SCORE = 0.75
# The real model has learnt something if its predictions follow the outcome by this many standard errors.
SIGNAL_STANDARD_ERRORS = 3.0

MIN_ROWS = 100
MIN_FEATURES = 2
# A hundred rows with five cases are five rows of evidence.
MIN_CASES = 25
# A numeric target with a long tail has few cases too, but its other rows say more than a common class does.
MIN_NUMERIC_CASES = 8
# A synthetic table is noted as small under this share of the rows that a real model is fitted on.
SMALL_TABLE_RATIO = 0.8

# A group that is absent is listed among the first findings if it has this share of the real rows.
LEADING_GROUP_SHARE = 0.05
