"""What all the finders share. They differ only in how they price a step."""

import math
from typing import Any

from ..core import heuristic as heuristics
from ..core.diagonal_movement import DiagonalMovement
from ..core.grid import RULES, Grid
from ..core.node import GridNode

__all__ = ["MAX_RUNS", "TIME_LIMIT", "ExecutionRunsException", "ExecutionTimeException", "Finder"]

MAX_RUNS = TIME_LIMIT = math.inf
HOOKS = ("apply_heuristic", "check_neighbors", "find_neighbors", "keep_running", "process_node")


class ExecutionTimeException(Exception):
    """Never raised, since limits are not supported; here so that programs can still name it."""


class ExecutionRunsException(Exception):
    """Never raised, since limits are not supported; here so that programs can still name it."""


class Finder:
    weighted = True
    _diagonal_length = math.sqrt(2)

    def __init__(
        self,
        heuristic: Any = None,
        weight: float = 1,
        diagonal_movement: int = DiagonalMovement.never,
        time_limit: float = TIME_LIMIT,
        max_runs: float = MAX_RUNS,
    ) -> None:
        self.heuristic, self.weight, self.diagonal_movement = heuristic, weight, diagonal_movement
        self.time_limit, self.max_runs, self.runs = time_limit, max_runs, 0
        self._check_support()

    def _check_support(self) -> None:
        for name, usual in (("weight", 1), ("time_limit", TIME_LIMIT), ("max_runs", MAX_RUNS)):
            if getattr(self, name) != usual:
                raise NotImplementedError(f"{name}={getattr(self, name)!r} is not supported")
        named = (heuristics.__name__, "pathfinding.core.heuristic")
        if self.heuristic is not None and getattr(self.heuristic, "__module__", None) not in named:
            raise NotImplementedError("a heuristic of your own is not supported")
        for name in HOOKS:
            if hasattr(self, name):
                raise NotImplementedError(f"overriding {name} is not supported")
        if self.diagonal_movement not in RULES:
            raise NotImplementedError(f"diagonal_movement={self.diagonal_movement!r} is not supported")

    def find_path(
        self, start: GridNode, end: GridNode, grid: Grid | None = None, *, graph: Grid | None = None
    ) -> tuple[list[GridNode], int]:
        """The nodes of a cheapest path, or none; and `runs`, which is their number and at least 1."""
        grid = graph if grid is None else grid
        self._check_support()
        if not isinstance(grid, Grid):
            raise NotImplementedError(f"{type(grid).__module__}.{type(grid).__name__} is not supported; use this Grid")
        for name in ("calc_cost", "neighbors", "walkable"):
            if getattr(type(grid), name) is not getattr(Grid, name):
                raise NotImplementedError(f"overriding Grid.{name} is not supported")
        path = grid._find(start, end, RULES[self.diagonal_movement], self.weighted, self._diagonal_length)
        self.runs = max(len(path), 1)
        return grid._nodes_at(*path.T.tolist()), self.runs
