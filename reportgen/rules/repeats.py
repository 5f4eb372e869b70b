"""When rows that repeat are one record entered again."""

# A row that comes more often than this is a common kind of row, whose weight matters.
MAX_REPEATS = 10
MIN_REPEAT_SHARE = 0.01
# Repeats of a record agree in the last column too, and this few of them survive shuffling the columns.
MIN_SAME_OUTCOME = 0.995
MAX_CHANCE_SHARE = 0.1
