"""When a column's own distribution is off."""

# Its distance must be this large, and this many times that between real samples.
OFF_DISTANCE = 0.1
OFF_FACTOR = 2.5
# A holdout column that is this far from the real one has drifted.
DRIFT_DISTANCE = 0.4
