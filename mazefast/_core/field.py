"""Distance fields."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._backend import kernels
from .._errors import EndpointError
from .._grid.codes import FIRST_STEP, FOUR, STEPS, Ends
from .build import BAND_CELLS, Terrain
from .ends import as_array, as_cell
from .solution import Solution, read_only

if TYPE_CHECKING:
    from .maze import Maze

STEP_BACK = np.zeros((FIRST_STEP + 2 * len(STEPS), 2), np.int8)  # by mark
STEP_BACK[FIRST_STEP::2] = np.negative(STEPS)


class Field:
    """The cost between every cell and the nearest of some sources, on the map as it was when the field was made."""

    __module__ = "mazefast"

    def __init__(self, maze: "Maze", terrain: Terrain, sources: Ends, limit: float, outward: bool) -> None:
        layout = terrain.layout
        self._maze, self._edits, self._sources, self._outward = maze, maze._edits, as_array(sources), bool(outward)
        self._method = "bfs" if terrain.cost is None and terrain.rule == FOUR else "dijkstra"
        self._bits = terrain.bits.copy()
        distance, self._marks = np.empty(layout.size), np.zeros(layout.size, np.uint8)
        for first in range(0, layout.size, BAND_CELLS):  # in bands, so that Ctrl-C is heard
            distance[first : first + BAND_CELLS] = np.inf
        kernels.flood(terrain, sources, limit, outward, distance, self._marks)
        self._layout, self._distance = layout, read_only(layout.plain(distance))

    @property
    def distance(self) -> NDArray[np.float64]:
        """`inf` on walls, out of reach, and past the limit."""
        return self._distance

    @cached_property
    def nearest(self) -> NDArray[np.int32]:
        """For each cell, the place of its nearest source in the list that was given, or -1."""
        labels = np.full(self._layout.size, -1, np.int32)
        cells, firsts = np.unique(self._layout.flat(*self._sources.astype(np.int64).T), return_index=True)
        labels[cells] = firsts
        kernels.spread_labels(self._marks, self._layout.shape[1], labels)
        return read_only(self._layout.plain(labels))

    @cached_property
    def direction(self) -> NDArray[np.int8]:
        """For each cell, the (row, col) step toward its nearest source; (0, 0) at a source or out of reach."""
        pairs = STEP_BACK.view(np.int16)[:, 0][self._layout.plain(self._marks)]
        return read_only(pairs.view(np.int8).reshape(*self._layout.shape, 2))

    def path_from(self, cell: ArrayLike) -> Solution:
        """The journey that `distance[cell]` measures: to the nearest source, or from it if the field is outward."""
        row, col = as_cell(cell, "cell", self._layout.shape)
        if not self._layout.at(self._bits, np.array(row), np.array(col)):
            raise EndpointError(f"cell {row, col} is on a wall; Maze.nearest_open() gives a cell that is not")
        cost = float(self._distance[row, col])
        found = cost < np.inf
        path = kernels.follow(self._marks, self._layout.shape[1], row, col) if found else as_array(None)
        ends: tuple[Ends, Ends] = (row, col), self._sources
        if self._outward:
            path, ends = path[::-1].copy(), ends[::-1]
        return Solution(found, path, cost, self._method, None, self._maze, self._edits, ends)

    def __repr__(self) -> str:
        (rows, cols), count = self._layout.shape, len(self._sources)
        return f"<Field {rows} x {cols}, {'from' if self._outward else 'to'} {count} cell{'s' * (count != 1)}>"

    def __getstate__(self) -> dict[str, Any]:
        """Stored data: keys may be added, but these keep their meaning."""
        return {
            "maze": self._maze,
            "edits": self._edits,
            "sources": self._sources,
            "outward": self._outward,
            "method": self._method,
            "open": self._layout.rows_of(self._bits),
            "distance": self._distance,
            "marks": self._layout.plain(self._marks),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._maze, self._edits, self._sources = state["maze"], state["edits"], state["sources"]
        self._outward, self._method, self._distance = state["outward"], state["method"], read_only(state["distance"])
        self._layout = layout = self._maze._terrain.layout
        self._bits, self._marks = layout.new_bits(), np.zeros(layout.size, np.uint8)
        layout.rows_of(self._bits)[:] = state["open"]
        layout.plain(self._marks)[:] = state["marks"]
