"""Distance fields."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._check.arrays import read_only
from .._check.cells import as_cell, parse_cells, refuse_set
from .._check.values import counted, dimensions
from .._errors import EndpointError, MazeError
from .._grid.codes import Bits, Cells, Mask
from .._grid.grid_map import GridMap
from .._grid.layout import Layout
from .._map.view import MapView
from .._queries.field import method_of, passable_then, path_from, refreshed
from .._queries.field_data import DenseField, FieldData, FieldQuestion
from .._stored import State, bitmap_from
from .base import Result, as_numpy
from .solution import Solution


class Field(Result[FieldData]):
    """The cost between every cell and the nearest of some sources. `Maze.field` makes one.

    It describes the map as it was when the field was made, or last refreshed. Its arrays are read-only.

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
    _kind = "field"

    def _whole(self, padded: NDArray[Any], elsewhere: float) -> NDArray[Any]:
        part = self._answer.dense.grid_map.layout.unpadded(padded)
        if part.shape == self.maze.shape:
            return part
        whole = np.full(self.maze.shape, elsewhere, part.dtype)
        whole[self._answer.dense.window] = part
        return whole

    @cached_property
    def distance(self) -> NDArray[np.float64]:
        """Each cell's float64 cost to or from its nearest source; `inf` on walls, out of reach, and past the limit."""
        return read_only(self._whole(self._answer.dense.distances, np.inf))

    @cached_property
    def reached(self) -> Cells:
        """The cells that have a distance, in reading order. With a limit it costs about what it lists."""
        return read_only(self._answer.reached())

    @cached_property
    def nearest(self) -> NDArray[np.int32]:
        """For each cell, the index of its nearest source in the list that was given, or -1."""
        if not self._answer.question.is_ordered:
            raise MazeError("this field's sources were a set, which has no order to number them by; give a list")
        return read_only(self._whole(self._answer.dense.labels(), -1))

    @cached_property
    def direction(self) -> NDArray[np.int8]:
        """For each cell, the int8 (row, col) step toward its nearest source; (0, 0) at a source or out of reach.

        It is an error where there are links. `step_from` follows those too.
        """
        if self._answer.grid_map.movement.links:
            raise MazeError("a step along one of this maze's links has no direction; use step_from()")
        dense = self._answer.dense
        return read_only(dense.steps_by_parent().take(self._whole(dense.parents, 0), axis=0))

    def refresh(self) -> Field:
        """Bring the field up to date with its maze's edits, in place.

        Returns
        -------
        Field
            This field, now equal to a new one but for rounding.

        Raises
        ------
        EndpointError
            If a source is now a wall. The field then stays as it was.

        Notes
        -----
        It takes time in proportion to the cells whose distance changes. If those are many, or there are free steps or
        `initial` distances, it makes the field again.

        Ask for `distance` again afterwards. An array from before may be overwritten, so copy it if you want to keep it.

        Examples
        --------
        >>> hall = Maze([[0, 0, 0],
        ...              [0, 0, 0]])
        >>> field = hall.field((0, 0))
        >>> hall.update((0, 1), wall=True)
        >>> field.refresh().distance.tolist()
        [[0.0, inf, 4.0], [1.0, 2.0, 3.0]]
        """
        self.maze._shared.read(self._refresh)
        return self

    def _refresh(self, view: MapView) -> None:
        kept = vars(self)
        with kept.get("_lock") or kept.setdefault("_lock", Lock()):
            if view.grid_map.version != self._answer.grid_map.version:
                for name in ("distance", "reached", "nearest", "direction"):
                    kept.pop(name, None)
                self._answer = refreshed(view, self._answer)

    def step_from(self, cells: ArrayLike) -> Cells:
        """Take one step from each of some cells toward its nearest source.

        Parameters
        ----------
        cells : (row, col), list of them, or mask of bools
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
        given = parse_cells(cells, "cells", shape := self.maze.shape)
        self._answer.step(given.reshape(-1, len(shape)))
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
        answer = path_from(self._answer, cell := as_cell(cell, "cell", self.maze.shape))
        if not answer.found and not self._as_it_was(lambda layout, bits: layout.at(bits, cell)):
            raise EndpointError(f"cell {cell} is on a wall; Maze.nearest_open() gives a cell that is not")
        return Solution._from(self.maze, answer)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return as_numpy(self.distance, dtype, copy)

    def __repr__(self) -> str:
        way = "from" if self._answer.question.outward else "to"
        return f"<Field {dimensions(self.maze.shape)}, {way} {counted(len(self._answer.question.sources), 'cell')}>"

    def _as_it_was(self, look: Callable[[Layout, Bits], NDArray[Any]]) -> NDArray[Any]:
        """Look at the map's bitmap as it was when this field was made."""
        return self.maze._shared.read(lambda view: look(view.grid_map.layout, passable_then(view, self._answer)))

    def _walls(self) -> Mask:
        return ~self._as_it_was(lambda layout, bits: layout.read(bits, layout.whole))

    def _fields(self) -> State:
        """The marks are stored, so the costs as they were need not be."""
        data, question = self._answer, self._answer.question
        return {
            "version": data.grid_map.version,
            "sources": question.sources,
            "initial": question.initial,
            "limit": question.limit,
            "outward": question.outward,
            "method": method_of(data),
            "ordered": question.is_ordered,
            "open": self._as_it_was(lambda layout, bits: layout.rows_of(bits).copy()),
            "distance": self.distance,
            "marks": self._whole(data.dense.parents, 0),
        }

    def _answer_from(self, fields: State) -> FieldData:
        now = self.maze._shared.grid_map
        layout, bits, moves = (
            now.layout,
            bitmap_from(now.layout, fields["open"]),
            now.movement.table(len(self.maze.shape)),
        )
        then = GridMap(layout, bits, bits, now.movement, moves, seams=now.seams, version=fields["version"])
        distances, parents = np.empty(layout.size), np.zeros(layout.size, np.uint8)
        layout.unpadded(distances)[:], layout.unpadded(parents)[:] = fields["distance"], fields["marks"]
        limit, is_ordered = fields.get("limit", math.nan), fields.get("ordered", True)
        question = FieldQuestion(fields["sources"], fields.get("initial"), limit, fields["outward"], is_ordered)
        data = DenseField(question, then, layout.whole, distances, None, fields["method"])
        data.parents = parents
        return data
