"""Mazes as people type them."""
