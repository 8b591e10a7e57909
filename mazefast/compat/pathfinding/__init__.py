"""Stands in for pathfinding, with the same sub-modules. Cells are (x, y) here, and zero is a wall."""
