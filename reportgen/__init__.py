"""Audit whether synthetic data teaches models what the real data teaches."""
