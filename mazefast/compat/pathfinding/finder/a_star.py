from ..core.diagonal_movement import DiagonalMovement
from .finder import MAX_RUNS, TIME_LIMIT, Finder

__all__ = ["MAX_RUNS", "TIME_LIMIT", "AStarFinder", "DiagonalMovement"]


class AStarFinder(Finder):
    """A step costs its length times the weight of the node that it enters."""
