"""Which models are fitted, where, and what is measured on each."""
