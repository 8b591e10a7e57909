"""Stands in for tcod.path. A cost of 0 or less is a wall, and a step costs a multiple of the cell that it enters."""

from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import dijkstra2d, hillclimb2d, maxarray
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
]


class NodeCostArray(np.ndarray):
    def __new__(cls, array: ArrayLike) -> Any:
        return np.asarray(array).view(cls)


class _Unsupported(NotImplementedError, AttributeError):
    """An unsupported attribute. This is also an AttributeError, so that `hasattr` returns False."""


def __getattr__(name: str) -> NoReturn:
    if name == "path2d":
        raise _Unsupported(f"tcod.path.{name} is not supported")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
