"""When rows belong together, and what a synthetic table must keep of that."""

# A key gives this share of rows a companion, and has this many values: fewer if its name or the other
# tables vouch for it.
MIN_REPEATED_SHARE = 0.1
MIN_SUBJECTS = 20
MIN_NAMED_SUBJECTS = 5
# A value with more of the rows than this is a category, and not one subject among many.
MAX_SUBJECT_SHARE = 0.2
# From this many values on, two fixed categories are the attributes of subjects and not a hierarchy.
MANY_SUBJECTS = 100
# A column is fixed if a subject's rows agree in it this often, on a scale from chance (0) to always (1).
FIXED_AGREEMENT = 0.95
# A counter, such as a visit's number, repeats within a subject under this share of what chance would give.
COUNTER_REPEATS = 0.1
# Another table has keys of its own if the real table lacks this share of them, beyond what a sample would.
OWN_KEYS = 0.4
