"""Stands in for tcod.path. A cost of 0 or less is a wall, and a step costs a multiple of the cell that it enters."""

from typing import NoReturn

from ._arrays import dijkstra2d, hillclimb2d, maxarray
from ._finders import AStar, Dijkstra
from ._graph import Pathfinder, SimpleGraph

__all__ = ["AStar", "Dijkstra", "Pathfinder", "SimpleGraph", "dijkstra2d", "hillclimb2d", "maxarray"]


def __getattr__(name: str) -> NoReturn:
    if name in ("CustomGraph", "EdgeCostCallback", "NodeCostArray", "path2d"):
        raise NotImplementedError(f"tcod.path.{name} is not supported")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
