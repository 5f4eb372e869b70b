"""Which rows belong together, and what each weighs."""
