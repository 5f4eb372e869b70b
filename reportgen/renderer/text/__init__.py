"""Words, numbers and users' names as a reader sees them."""
