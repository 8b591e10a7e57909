"""Stands in for pathfinding, with the same sub-modules. Cells are (x, y) here, and zero is a wall."""

from .core.diagonal_movement import DiagonalMovement
from .core.grid import Grid
from .core.node import GridNode
from .core.world import World
from .finder.a_star import AStarFinder
from .finder.best_first import BestFirst
from .finder.bi_a_star import BiAStarFinder
from .finder.breadth_first import BreadthFirstFinder
from .finder.dijkstra import DijkstraFinder

__all__ = [
    "AStarFinder",
    "BestFirst",
    "BiAStarFinder",
    "BreadthFirstFinder",
    "DiagonalMovement",
    "DijkstraFinder",
    "Grid",
    "GridNode",
    "World",
]
