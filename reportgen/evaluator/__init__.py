"""Encoded tables in, an audit record out."""
