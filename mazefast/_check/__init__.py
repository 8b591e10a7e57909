"""Checks on what a user passes in."""
