"""What all the finders share. They differ only in how they price a step."""

import math
import time
from typing import Any

import numpy as np

from ...._grid.movement import Movement
from ..core import heuristic as heuristics
from ..core.diagonal_movement import DiagonalMovement
from ..core.grid import RULES, Grid
from ..core.node import GridNode
from ..core.world import World
from ._layout import StackedGrids

__all__ = ["MAX_RUNS", "TIME_LIMIT", "ExecutionRunsException", "ExecutionTimeException", "Finder"]

MAX_RUNS = TIME_LIMIT = math.inf
ROUNDING = 1e-9  # the share by which two sums of the same costs may differ
HOOKS = ("apply_heuristic", "check_neighbors", "find_neighbors", "keep_running", "process_node")
GRID_HOOKS = ("calc_cost", "inside", "neighbors", "walkable")


class ExecutionTimeException(Exception):
    """The search took longer than `time_limit`."""


class ExecutionRunsException(Exception):
    """The search reached its limit of `max_runs` nodes."""


class Finder:
    weighted = True
    _diagonal_length = math.sqrt(2)
    _is_guided, _is_bidirectional = True, False

    def __init__(
        self,
        heuristic: Any = None,
        weight: float = 1,
        diagonal_movement: int = DiagonalMovement.never,
        time_limit: float = TIME_LIMIT,
        max_runs: float = MAX_RUNS,
    ) -> None:
        """`weight` has no effect, as in the original."""
        usual = heuristics.manhattan if diagonal_movement == DiagonalMovement.never else heuristics.octile
        self.heuristic = heuristic or (usual if self._is_guided else None)
        self.weight, self.diagonal_movement = weight, diagonal_movement
        self.time_limit, self.max_runs, self.runs, self.start_time = time_limit, max_runs, 0, 0.0
        self._check_support()

    def _check_support(self) -> None:
        named = (heuristics.__name__, "pathfinding.core.heuristic")
        if self.heuristic is not None and getattr(self.heuristic, "__module__", None) not in named:
            raise NotImplementedError("a heuristic of your own is not supported")
        for name in HOOKS:
            if hasattr(self, name):
                raise NotImplementedError(f"overriding {name} is not supported")

    def find_path(
        self, start: GridNode, end: GridNode, grid: Grid | World | None = None, *, graph: Grid | World | None = None
    ) -> tuple[list[GridNode], int]:
        """Return the nodes of a cheapest path (empty if there is none) and `runs`, which is at most the original's."""
        self._check_support()
        self.start_time, self.runs = time.time(), 1
        self._check_limits()
        movement = Movement(
            RULES.get(self.diagonal_movement, RULES[DiagonalMovement.never]), diagonal_length=self._diagonal_length
        )
        layout = StackedGrids(_grids_of(graph if grid is None else grid), self.weighted, movement)
        first, last = layout.cell_of(start), layout.cell_of(end)
        origins = [first, last] if self._is_bidirectional else [first]
        maze, path, cost = layout.maze(origins), np.empty((0, 2), np.int32), math.inf
        if layout.is_walkable(last) or last in origins:
            solution = maze.solve(first, last)
            path, cost = solution.path, solution.cost
        # Only the nodes that the original must search are counted, so that `max_runs` never stops it sooner.
        self.runs = max(len(path), 1) if not self._is_bidirectional else len(path) // 2 or 1
        if not (self._is_bidirectional or (len(path) and (self._is_guided or self.max_runs > math.prod(maze.shape)))):
            nearer = maze.field(first, outward=True).distance < cost * (1 - ROUNDING)
            self.runs = max(len(path), int(np.count_nonzero(nearer)))
        self._check_limits()
        nodes = layout.nodes_on(path)
        for each in layout.grids:
            each._remember(nodes, self.weighted)
        return nodes, self.runs

    def _check_limits(self) -> None:
        name = type(self).__name__
        if self.runs >= self.max_runs:
            self.runs = max(math.ceil(self.max_runs), 1)
            raise ExecutionRunsException(f"{name} came to its limit of {self.max_runs} iterations before the end")
        if time.time() - self.start_time >= self.time_limit:
            raise ExecutionTimeException(f"{name} took longer than {self.time_limit} seconds")


def _grids_of(graph: Any) -> dict[Any, Grid]:
    grids = graph.grids if isinstance(graph, World) else {getattr(graph, "_grid_id", None): graph}
    grids = grids if isinstance(grids, dict) else dict(enumerate(grids))
    for each in (*grids.values(), *[graph] * isinstance(graph, World)):
        if not isinstance(each, (Grid, World)):
            raise NotImplementedError(f"{type(each).__module__}.{type(each).__name__} is not supported; use this Grid")
        base = Grid if isinstance(each, Grid) else World
        for name in GRID_HOOKS:
            if name in vars(each) or getattr(type(each), name, None) is not getattr(base, name, None):
                raise NotImplementedError(f"overriding {base.__name__}.{name} is not supported")
    return grids
