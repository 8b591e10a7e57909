"""`Polyline`, and the shortest one among walls."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ..._backend import kernels
from ..._errors import MazeError
from ..._grid.codes import Cells, Floats
from ..._grid.grid_map import GridMap
from ..._grid.moves import CUT, SQUEEZE
from ..display import Displayed
from ..search import path_on
from .checks import check_flat

if TYPE_CHECKING:
    from ..maze import Maze


class Polyline(Displayed):
    """A route of straight legs. It is true when one was found.

    Attributes
    ----------
    found : bool
        Whether it reaches a goal.
    points : ndarray of float64
        Its ends and its bends, in cell coordinates: centers are whole numbers, and corners are halves.
        It is empty if there is no route.
    cost : float
        Its length; on a map with costs, the cost of the ground under it. `inf` if there is no route.
    maze : Maze
        The maze that was searched.

    Examples
    --------
    >>> line = Maze([[0, 0, 0], [0, 1, 0]]).solve_any_angle((1, 0), (0, 2))
    >>> line.points.tolist(), round(line.cost, 3)
    ([[1.0, 0.0], [0.5, 0.5], [0.0, 2.0]], 2.288)
    """

    __module__ = "mazefast"
    __slots__ = ("_edits", "_ends", "cost", "found", "maze", "points")

    def __init__(self, points: Floats, cost: float, maze: Maze, edits: int, ends: tuple[Cells, Cells]) -> None:
        self.found, self.points, self.cost = cost < math.inf, points, cost
        self.maze, self._edits, self._ends = maze, edits, ends

    def __bool__(self) -> bool:
        return self.found

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.points, dtype) if copy else np.asarray(self.points, dtype)

    def __repr__(self) -> str:
        legs = len(self.points) - 1
        return f"<Polyline: {legs} leg{'s' * (legs != 1)}, cost {self.cost:.10g}>" if self else "<Polyline: no path>"

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Polyline, (self.points, self.cost, self.maze, self._edits, self._ends)


def check_any_angle(grid_map: GridMap) -> None:
    advice = "; use continuous_field(goal).path_from(start)"
    check_flat(grid_map, "solve_any_angle", advice)
    if grid_map.costs is not None:
        raise MazeError(f"solve_any_angle does not take a maze with cost{advice}")


def shortest_line(space: Any, grid_map: GridMap, maze: Maze, starts: Cells, goals: Cells) -> Polyline:
    """Each work space keeps its own graph of corners, so threads need no lock for it."""
    if (kept := space.corner_graph) is None or kept[0] is not grid_map:
        space.corner_graph = None  # so that two are never held at once
        kept = space.corner_graph = grid_map, kernels.CornerGraph(grid_map)
    points, length = kept[1].search(starts, goals, partial(_are_connected, grid_map, starts, goals))
    return Polyline(points, length, maze, grid_map.version, (starts, goals))


def _are_connected(grid_map: GridMap, starts: Cells, goals: Cells) -> bool:
    """A line joins just the cells that steps do, unless those squeeze between two walls."""
    if grid_map.moves.rule == SQUEEZE:
        movement = replace(grid_map.movement, diagonal_rule=CUT)
        grid_map = replace(grid_map, movement=movement, moves=movement.table(2), index=None, landmarks=None)
    return len(path_on(grid_map, starts, goals)) > 0
