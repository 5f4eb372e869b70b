"""The direct test of every effect and group, on all rows."""
