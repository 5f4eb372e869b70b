"""The regressions that the user declared."""
