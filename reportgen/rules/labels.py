"""Which labels are plainly categories, and which numbers get a bin of their own."""

# With more labels than this, or than the second if they are single words, each could be a person's.
MAX_PLAIN_LABELS = 20
MAX_PLAIN_WORDS = 10
# From this many labels on, a column is in doubt if its labels are numbered, have attributes of their own,
# or have exactly as many rows each.
MIN_ROSTER = 5
# A label with this many digits, beside those of round amounts, could be a phone or account number.
MIN_KEY_DIGITS = 5
# A column is in doubt when more than this share of its labels read like people's names.
NAME_SHARE = 0.4
# A number that fills this share of a column is shown apart from the ranges around it.
COMMON_VALUE_SHARE = 0.3
