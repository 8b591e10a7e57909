"""Continuous distance fields, which solve the eikonal equation."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..._backend import kernels
from ..._check.cells import as_array, check_ends
from ..._errors import EndpointError, MazeError
from ..._grid.codes import Cell, Cells, Floats
from ..._grid.costs import MEAN_OF_CELLS
from ..._grid.grid_map import GridMap
from ..._grid.movement import Movement
from ..._grid.moves import CUT
from ..._map.build import snapshot
from ..._map.view import MapView
from ..search import path_on
from .any_angle import LineAnswer
from .checks import check_squares

COSTS = 1e-100, 1e100  # bounds on the greatest cost, so that its square fits a float


class ContinuousAnswer(NamedTuple):
    grid_map: GridMap  # a copy, with the moves of `map_for_lines`
    sources: Cells
    distances: Floats  # padded


def map_for_lines(grid_map: GridMap) -> GridMap:
    """Give a map the moves of a line, which may touch a corner of a wall, and pays for the ground that it covers."""
    movement = Movement(CUT, MEAN_OF_CELLS, spacing=grid_map.movement.spacing, uneven=grid_map.movement.uneven)
    costs = grid_map.costs and replace(grid_map.costs, cost_model=MEAN_OF_CELLS)
    return replace(grid_map, movement=movement, moves=movement.table(len(grid_map.layout.shape)), costs=costs)


def march(view: MapView, cells: Any, limit: float) -> ContinuousAnswer:
    check_squares(grid_map := view.grid_map, "continuous_field")
    if grid_map.costs and grid_map.costs.greatest and not COSTS[0] <= grid_map.costs.greatest <= COSTS[1]:
        raise MazeError(
            f"the greatest cost is {grid_map.costs.greatest:g}, but continuous_field needs it between {COSTS[0]:g} and "
            f"{COSTS[1]:g}; scale the costs, and give walls as inf"
        )
    sources = as_array(check_ends(cells, "cells", grid_map))
    then, distances = map_for_lines(snapshot(grid_map, grid_map.layout.whole)), np.empty(grid_map.layout.size)
    shortest, longest = then.moves.length_range
    if not (then.costs or then.movement.uneven) or longest <= 2 * shortest:
        kernels.flood_continuous(then, sources, limit, distances)
    else:  # on cells this oblong, a cell beyond the limit can lower one within it
        kernels.flood_continuous(then, sources, math.inf, distances)
        distances[distances > limit] = math.inf
    return ContinuousAnswer(then, sources, distances)


def line_from(field: ContinuousAnswer, cell: Cell) -> LineAnswer:
    """Follow a field down from a cell to a source."""
    grid_map, space, flat = field.grid_map, kernels.Workspace(False), field.grid_map.layout.flat
    if not grid_map.is_open(cell):
        raise EndpointError(f"cell {cell} is on a wall; Maze.nearest_open() gives a cell that is not")
    points, cost = field.sources[:0], math.inf
    if field.distances[flat(cell)] < math.inf:
        points = kernels.descend_lines(space, grid_map, field.distances, flat(field.sources), int(flat(cell)))
        if flat(points[-1]) not in flat(field.sources):  # rounding hid the slope, so steps find the rest
            points = np.concatenate([points[:-1], path_on(grid_map, points[-1:], field.sources)])
        points = points[: kernels.pull_taut(space, grid_map, points, CUT)]
        cost = kernels.cost_along(space, grid_map, points)
    return LineAnswer(points.astype(np.float64), cost, grid_map.version, (np.array([cell], np.int32), field.sources))
