"""`ContinuousField`, a field of distances along lines in any direction."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._check.arrays import read_only
from .._check.cells import as_cell
from .._check.values import counted, dimensions
from .._grid.codes import Floats, Mask
from .._queries.lines.continuous import ContinuousAnswer, line_from, map_for_lines
from .._stored import State, map_from, map_state
from .base import Result, as_numpy
from .polyline import Polyline


class ContinuousField(Result[ContinuousAnswer]):
    """The cost between every cell and the nearest of some sources, along lines in any direction.

    `Maze.continuous_field` makes one. It describes the map as it was then.

    Examples
    --------
    >>> field = Maze([[0] * 41] * 31).continuous_field((0, 0))
    >>> round(float(field.distance[30, 40])), field.path_from((30, 40)).points.tolist()
    (50, [[30.0, 40.0], [0.0, 0.0]])
    """

    __module__ = "mazefast"
    _kind = "field"

    @cached_property
    def distance(self) -> Floats:
        """Each cell's cost to its nearest source; `inf` on walls, out of reach, and past the limit. It is read-only."""
        return read_only(self._answer.grid_map.layout.unpadded(self._answer.distances))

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
        return Polyline._from(self.maze, line_from(self._answer, as_cell(cell, "cell", self.maze.shape)))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return as_numpy(self.distance, dtype, copy)

    def __repr__(self) -> str:
        return f"<ContinuousField {dimensions(self.maze.shape)}, to {counted(len(self._answer.sources), 'cell')}>"

    def _walls(self) -> Mask:
        return self._answer.grid_map.walls()

    def _fields(self) -> State:
        return {"map": map_state(self._answer.grid_map), "sources": self._answer.sources, "distance": self.distance}

    def _answer_from(self, fields: State) -> ContinuousAnswer:
        grid_map = map_for_lines(map_from(fields["map"]))
        distances = np.full(grid_map.layout.size, np.inf)
        grid_map.layout.unpadded(distances)[:] = fields["distance"]
        return ContinuousAnswer(grid_map, np.array(fields["sources"]), distances)
