"""A regular package, so that no installed one called `tests` hides it."""
