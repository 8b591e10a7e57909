"""Continuous distance fields, which solve the eikonal equation."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ..._backend import kernels
from ..._errors import EndpointError, MazeError
from ..._grid.codes import Cells, Floats
from ..._grid.costs import MEAN_OF_CELLS
from ..._grid.grid_map import GridMap
from ..._grid.movement import Movement
from ..._grid.moves import CUT
from ..display import Displayed
from ..field_data import checked_sources
from ..map.build import snapshot
from ..pickling import State, map_from, map_state
from ..search import path_on
from ..solution import read_only
from ..validate.cells import as_cell
from .checks import check_squares
from .polyline import Polyline

if TYPE_CHECKING:
    from ..maze import Maze

COSTS = 1e-100, 1e100  # bounds on the greatest, so that its square is a float


class ContinuousField(Displayed):
    """The cost between every cell and the nearest of some sources, along lines in any direction.

    `Maze.continuous_field` makes one. It describes the map as it was then.

    Examples
    --------
    >>> field = Maze([[0] * 41] * 31).continuous_field((0, 0))
    >>> round(float(field.distance[30, 40])), field.path_from((30, 40)).points.tolist()
    (50, [[30.0, 40.0], [0.0, 0.0]])
    """

    __module__ = "mazefast"

    def __init__(self, maze: Maze, grid_map: GridMap, sources: Cells, distances: Floats) -> None:
        self._maze, self._grid_map, self._sources, self._distances = maze, grid_map, sources, distances

    @cached_property
    def distance(self) -> Floats:
        """Each cell's cost to its nearest source; `inf` on walls, out of reach, and past the limit. It is read-only."""
        return read_only(self._grid_map.layout.plain(self._distances))

    def path_from(self, cell: ArrayLike) -> Polyline:
        """Follow the field down to a source. The way never enters a wall.

        Parameters
        ----------
        cell : (row, col)
            An open cell.

        Returns
        -------
        Polyline
            Its cost is that of the ground under it, which is near `distance[cell]`.

        Examples
        --------
        >>> Maze([[0] * 5] * 4).continuous_field((0, 0)).path_from((3, 4)).cost
        5.0
        """
        grid_map, space = self._grid_map, kernels.Workspace(False)
        if not grid_map.is_open(first := as_cell(cell, "cell", self._maze.shape)):
            raise EndpointError(f"cell {first} is on a wall; Maze.nearest_open() gives a cell that is not")
        points, cost = self._sources[:0], math.inf
        if self.distance[first] < math.inf:
            sources, flat = grid_map.layout.flat(self._sources), int(grid_map.layout.flat(first))
            points = kernels.descend_lines(space, grid_map, self._distances, sources, flat)
            if grid_map.layout.flat(points[-1]) not in sources:  # rounding hid the slope, so steps find the rest
                points = np.concatenate([points[:-1], path_on(grid_map, points[-1:], self._sources)])
            points = points[: kernels.pull_taut(space, grid_map, points, CUT)]
            cost = kernels.cost_along(space, grid_map, points)
        ends = np.array([first], np.int32), self._sources
        return Polyline(points.astype(np.float64), cost, self._maze, grid_map.version, ends)

    def __repr__(self) -> str:
        size, count = " x ".join(map(str, self._maze.shape)), len(self._sources)
        return f"<ContinuousField {size}, to {count} cell{'s' * (count != 1)}>"

    def __getstate__(self) -> State:
        return {
            "maze": self._maze,
            "map": map_state(self._grid_map),
            "sources": self._sources,
            "distance": self.distance,
        }

    def __setstate__(self, state: State) -> None:
        self._maze, self._sources = state["maze"], np.array(state["sources"])
        self._grid_map = _for_lines(map_from(state["map"]))
        self._distances = np.full(self._grid_map.layout.size, np.inf)
        self._grid_map.layout.plain(self._distances)[:] = state["distance"]


def _for_lines(grid_map: GridMap) -> GridMap:
    """A line may touch a wall's corner, but not pass between two; and it pays for the ground that it covers."""
    movement = Movement(CUT, MEAN_OF_CELLS, spacing=grid_map.movement.spacing)
    costs = grid_map.costs and replace(grid_map.costs, cost_model=MEAN_OF_CELLS)
    return replace(grid_map, movement=movement, moves=movement.table(len(grid_map.layout.shape)), costs=costs)


def march(grid_map: GridMap, maze: Maze, cells: Any, limit: float) -> ContinuousField:
    check_squares(grid_map, "continuous_field")
    if grid_map.costs and grid_map.costs.greatest and not COSTS[0] <= grid_map.costs.greatest <= COSTS[1]:
        raise MazeError(
            f"the greatest cost is {grid_map.costs.greatest:g}, but continuous_field needs it between {COSTS[0]:g} and "
            f"{COSTS[1]:g}; scale the costs, and give walls as inf"
        )
    sources = checked_sources(cells, grid_map)
    then, distances = _for_lines(snapshot(grid_map, grid_map.layout.whole)), np.empty(grid_map.layout.size)
    shortest, longest = then.moves.length_range
    if then.costs is None or longest <= 2 * shortest:
        kernels.flood_continuous(then, sources, limit, distances)
    else:  # on cells this oblong, a cell beyond the limit can lower one within it
        kernels.flood_continuous(then, sources, math.inf, distances)
        distances[distances > limit] = math.inf
    return ContinuousField(maze, then, sources, distances)
