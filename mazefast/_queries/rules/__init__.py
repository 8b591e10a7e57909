"""Paths with rules: searches over (cell, state), and the automata that make the states."""
