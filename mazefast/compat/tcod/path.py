"""Stands in for tcod.path. A cost of 0 or less is a wall, and a step costs a multiple of the cell that it enters."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import dijkstra2d, hillclimb2d, maxarray, path2d
from ._custom import CustomGraph, EdgeCostCallback
from ._pathfinder import Pathfinder, SimpleGraph
from ._single_goal import AStar, Dijkstra

__all__ = [
    "AStar",
    "CustomGraph",
    "Dijkstra",
    "EdgeCostCallback",
    "NodeCostArray",
    "Pathfinder",
    "SimpleGraph",
    "dijkstra2d",
    "hillclimb2d",
    "maxarray",
    "path2d",
]


class NodeCostArray(np.ndarray):
    def __new__(cls, array: ArrayLike) -> Any:
        return np.asarray(array).view(cls)
