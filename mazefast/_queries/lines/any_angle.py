"""The shortest route of straight lines among walls."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from ..._backend import kernels
from ..._check.cells import as_array
from ..._errors import MazeError
from ..._grid.codes import Cells, Floats
from ..._grid.grid_map import GridMap
from ..._grid.moves import CUT, SQUEEZE
from ..._map.view import MapView
from ..ends import sure_ends
from ..search import path_on
from .checks import check_flat


class LineAnswer(NamedTuple):
    points: Floats
    cost: float
    version: int
    ends: tuple[Cells, Cells]


def shortest_line(view: MapView, start: Any, goal: Any) -> tuple[MapView, LineAnswer]:
    """Find the line. Also return the view that was searched, as `resolve_ends` does."""
    advice = "; use continuous_field(goal).path_from(start)"
    check_flat(view.grid_map, "solve_any_angle", advice)
    if view.grid_map.costs is not None:
        raise MazeError(f"solve_any_angle does not take a maze with cost{advice}")
    view, ends = sure_ends(view, start, goal)
    grid_map, space, (starts, goals) = view.grid_map, view.space, map(as_array, ends)
    # Each work space keeps its own graph of corners, so threads need no lock for it.
    if (kept := space.corner_graph) is None or kept[0] is not grid_map:
        space.corner_graph = None  # so that two are never held at once
        kept = space.corner_graph = grid_map, kernels.CornerGraph(grid_map)
    points, length = kept[1].search(starts, goals, partial(_are_connected, grid_map, starts, goals))
    return view, LineAnswer(points, length, grid_map.version, (starts, goals))


def _are_connected(grid_map: GridMap, starts: Cells, goals: Cells) -> bool:
    """Return True if lines can join a start to a goal. They join the cells that steps do, but never squeeze."""
    if grid_map.moves.rule == SQUEEZE:
        movement = replace(grid_map.movement, diagonal_rule=CUT)
        grid_map = replace(grid_map, movement=movement, moves=movement.table(2), index=None, landmarks=None)
    return len(path_on(grid_map, starts, goals)) > 0
