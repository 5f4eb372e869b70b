"""An audit record in, documents out."""
