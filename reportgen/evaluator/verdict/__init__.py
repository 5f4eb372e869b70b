"""From figures and findings to a verdict, a decision and a ranking."""
