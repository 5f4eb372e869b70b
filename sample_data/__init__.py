"""Simulated sample tables, and the script that makes them."""
