"""Distance fields."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._backend import kernels
from .._errors import EndpointError
from .._grid.codes import FIRST_STEP, Ends
from .display import Displayed
from .ends import as_cell
from .flood import Flood
from .solution import Solution, read_only
from .stored import State, flood_from, flood_state

if TYPE_CHECKING:
    from .maze import Maze


class Field(Displayed):
    """The cost between every cell and the nearest of some sources. `Maze.field` makes one.

    It describes the map as it was when the field was made. Its arrays are read-only.

    Examples
    --------
    >>> field = Maze([[0, 0, 0], [0, 1, 0]]).field((1, 0))
    >>> field.distance.tolist()
    [[1.0, 2.0, 3.0], [0.0, inf, 4.0]]
    """

    __module__ = "mazefast"

    def __init__(self, maze: "Maze", flood: Flood) -> None:
        self._maze, self._flood = maze, flood

    @property
    def distance(self) -> NDArray[np.float64]:
        """Each cell's cost to or from its nearest source; `inf` on walls, out of reach, and past the limit."""
        return read_only(self._flood.distance)

    @cached_property
    def nearest(self) -> NDArray[np.int32]:
        """For each cell, the place of its nearest source in the list that was given, or -1."""
        flood, layout = self._flood, self._flood.terrain.layout
        labels = np.full(layout.size, -1, np.int32)
        cells, firsts = np.unique(layout.flat(flood.sources), return_index=True)
        labels[cells] = firsts
        kernels.spread_labels(flood.terrain, flood.marks, labels)
        return read_only(layout.plain(labels))

    @cached_property
    def direction(self) -> NDArray[np.int8]:
        """For each cell, the (row, col) step toward its nearest source; (0, 0) at a source or out of reach."""
        terrain = self._flood.terrain
        steps, shape = terrain.moves.steps, terrain.layout.shape
        by_mark = np.zeros((FIRST_STEP + 2 * len(steps), len(shape)), np.int8)
        by_mark[FIRST_STEP::2] = np.negative([step.deltas for step in steps])
        return read_only(by_mark.take(terrain.layout.plain(self._flood.marks), axis=0))

    def path_from(self, cell: ArrayLike) -> Solution:
        """Give the journey that `distance[cell]` measures.

        Parameters
        ----------
        cell : (row, col)
            An open cell.

        Returns
        -------
        Solution
            The way from `cell` to its nearest source; if the field is outward, from that source to `cell`.

        Examples
        --------
        >>> Maze([[0, 0, 0]]).field((0, 0)).path_from((0, 2)).path.tolist()
        [[0, 2], [0, 1], [0, 0]]
        """
        flood, terrain = self._flood, self._flood.terrain
        cell = as_cell(cell, "cell", terrain.layout.shape)
        if not terrain.is_open(cell):
            raise EndpointError(f"cell {cell} is on a wall; Maze.nearest_open() gives a cell that is not")
        cost = float(flood.distance[cell])
        found = cost < np.inf
        path = kernels.follow(terrain, flood.marks, np.array(cell, np.int32)) if found else flood.sources[:0].copy()
        ends: tuple[Ends, Ends] = cell, flood.sources
        if flood.outward:
            path, ends = path[::-1].copy(), ends[::-1]
        return Solution(found, path, cost, flood.method, None, self._maze, terrain.version, ends)

    def __repr__(self) -> str:
        size, count = " x ".join(map(str, self._maze.shape)), len(self._flood.sources)
        return f"<Field {size}, {'from' if self._flood.outward else 'to'} {count} cell{'s' * (count != 1)}>"

    def __getstate__(self) -> State:
        return {"maze": self._maze, **flood_state(self._flood)}

    def __setstate__(self, state: State) -> None:
        self._maze = state["maze"]
        self._flood = flood_from(state, self._maze._shared.terrain)
