"""Maze generation. mazes.py has the public functions; the other modules hold the generators written in numpy."""
