"""Cells in, numbers, dates and categories out."""
