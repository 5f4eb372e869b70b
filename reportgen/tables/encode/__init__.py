"""Each column's kind, and one encoding for all tables."""
