"""Bytes or a frame in, a grid of cells out."""
