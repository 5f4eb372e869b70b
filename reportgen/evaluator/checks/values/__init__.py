"""Whether the synthetic rows could be real ones at all."""
