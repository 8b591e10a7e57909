"""Distance fields."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._errors import EndpointError, MazeError
from .._grid.codes import Bits, Cells, Ends
from .._grid.grid_map import GridMap, History
from .display import Displayed
from .field_data import FieldData
from .pickling import State, field_from, field_state
from .solution import Solution, read_only
from .validate.cells import as_cell, inside, refuse_set

if TYPE_CHECKING:
    from .maze import Maze


class Field(Displayed):
    """The cost between every cell and the nearest of some sources. `Maze.field` makes one.

    It describes the map as it was when the field was made. Its arrays are read-only.

    Examples
    --------
    >>> field = Maze([[0, 0, 0],
    ...               [0, 1, 0]]).field((1, 0))
    >>> print(field.distance)
    [[ 1.  2.  3.]
     [ 0. inf  4.]]

    One field answers for every cell, with no further search.

    >>> field.direction[1, 2].tolist(), field.path_from((1, 2)).steps
    ([-1, 0], 4)
    """

    __module__ = "mazefast"

    def __init__(self, maze: Maze, data: FieldData, history: History | None) -> None:
        """A flood that covers only a window needs the map's history, to know the walls outside it as they were."""
        self._maze, self._data, self._history = maze, data, history

    def _whole(self, padded: NDArray[Any], elsewhere: float) -> NDArray[Any]:
        part = self._data.grid_map.layout.plain(padded)
        if part.shape == self._maze.shape:
            return part
        whole = np.full(self._maze.shape, elsewhere, part.dtype)
        whole[self._data.window] = part
        return whole

    def _in_window(self, cells: Cells) -> Any:
        within = cells - self._data.corner
        return ((within >= 0) & (within < self._data.grid_map.layout.shape)).all(axis=-1)

    def _bits_then(self, now: GridMap) -> Bits:
        if self._history is None:
            return self._data.grid_map.bits
        undos, history = [], self._history
        while history.undo is not None and history.next is not None:
            undos.append(history.undo)
            history = history.next
        bits = now.bits.copy() if undos else now.bits
        for undo in reversed(undos):
            undo(bits)
        return bits

    @cached_property
    def distance(self) -> NDArray[np.float64]:
        """Each cell's float64 cost to or from its nearest source; `inf` on walls, out of reach, and past the limit."""
        return read_only(self._whole(self._data.distances, np.inf))

    @cached_property
    def reached(self) -> Cells:
        """The cells that have a distance, in reading order. With a limit it costs about what it lists."""
        within = np.argwhere(self._data.grid_map.layout.plain(self._data.distances) < np.inf)
        return read_only(within.astype(np.int32) + self._data.corner)

    @cached_property
    def nearest(self) -> NDArray[np.int32]:
        """For each cell, the place of its nearest source in the list that was given, or -1."""
        if not self._data.is_ordered:
            raise MazeError("this field's sources were a set, which has no order to number them by; give a list")
        return read_only(self._whole(self._data.labels(), -1))

    @cached_property
    def direction(self) -> NDArray[np.int8]:
        """For each cell, the int8 (row, col) step toward its nearest source; (0, 0) at a source or out of reach.

        It is an error where there are links. `step_from` follows those too.
        """
        if self._data.grid_map.movement.links:
            raise MazeError("a step along one of this maze's links has no direction; use step_from()")
        return read_only(self._data.steps_by_parent().take(self._whole(self._data.parents, 0), axis=0))

    def step_from(self, cells: ArrayLike) -> Cells:
        """Take one step from each of some cells toward its nearest source.

        Parameters
        ----------
        cells : (row, col) or list of them
            Such as where a game's units stand.

        Returns
        -------
        ndarray of int32
            The next cells, in the same shape. A cell that has arrived, or is out of reach, stays.

        Examples
        --------
        >>> Maze([[0, 0, 0]]).field((0, 0)).step_from([(0, 2), (0, 0)]).tolist()
        [[0, 1], [0, 0]]
        """
        refuse_set(cells, "cells")
        given, corner = inside(cells, "cells", self._maze.shape), self._data.corner
        rows = given.reshape(-1, len(corner))
        covered = self._in_window(rows)
        rows[covered] = self._data.next_cells(rows[covered] - corner) + corner
        return given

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
        data, grid_map = self._data, self._data.grid_map
        cell = as_cell(cell, "cell", self._maze.shape)
        within, cost, path = np.array(cell, np.int32) - data.corner, np.inf, data.sources[:0].copy()
        if self._in_window(np.array(cell)):
            cost = float(data.distances[grid_map.layout.flat(within)])
        if cost < np.inf:
            path = data.descend(within)
            path += data.corner
        elif not self._maze._shared.with_read_lock(lambda now: now.layout.at(self._bits_then(now), cell)):
            raise EndpointError(f"cell {cell} is on a wall; Maze.nearest_open() gives a cell that is not")
        ends: tuple[Ends, Ends] = cell, data.sources + data.corner
        if data.outward:
            path, ends = path[::-1].copy(), ends[::-1]
        return Solution(cost < np.inf, path, cost, data.method, None, self._maze, grid_map.version, ends)

    def __repr__(self) -> str:
        size, count = " x ".join(map(str, self._maze.shape)), len(self._data.sources)
        return f"<Field {size}, {'from' if self._data.outward else 'to'} {count} cell{'s' * (count != 1)}>"

    def __getstate__(self) -> State:
        is_open = self._maze._shared.with_read_lock(lambda now: now.layout.rows_of(self._bits_then(now)).copy())
        arrays = {"open": is_open, "distance": self.distance, "marks": self._whole(self._data.parents, 0)}
        return {"maze": self._maze, **field_state(self._data), **arrays}

    def __setstate__(self, state: State) -> None:
        self._maze, self._history = state["maze"], None
        self._data = field_from(state, self._maze._shared.grid_map)
