from ..core.diagonal_movement import DiagonalMovement
from .finder import Finder

__all__ = ["AStarFinder", "DiagonalMovement"]


class AStarFinder(Finder):
    """A step costs its length times the weight of the node that it enters."""
