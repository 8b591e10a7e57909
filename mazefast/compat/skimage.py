"""Stands in for skimage.graph.route_through_array."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from .._core.checks import as_matrix
from .._errors import EndpointError, MazeError
from .._grid.codes import Cell
from .._grid.costs import MEAN_OF_CELLS
from .._grid.moves import FOUR, SQUEEZE
from .._grid.rules import Rules
from ._shared import as_tuples, maze_for

__all__ = ["route_through_array"]


def route_through_array(
    array: ArrayLike, start: Iterable[int], end: Iterable[int], fully_connected: bool = True, geometric: bool = True
) -> tuple[list[Cell], np.float64]:
    """A cheapest path as a list of cells, and its cost. Negative, infinite and NaN cells are walls.

    If `geometric`, a step costs its length times the mean of its two cells; if not, a path costs the sum of its cells.
    """
    if np.ndim(array) != 2:
        raise NotImplementedError(f"route_through_array supports 2-D arrays, not {np.ndim(array)}-D")
    costs = as_matrix(array, "array")
    first, last = _cell(start, "start", costs.shape), _cell(end, "end", costs.shape)
    walls = ~((costs >= 0) & (costs < np.inf))
    if walls[first] or walls[last]:
        raise EndpointError(f"no minimum-cost path was found: {first if walls[first] else last} is impassable")
    corners = SQUEEZE if fully_connected else FOUR
    rules = Rules(corners, MEAN_OF_CELLS) if geometric else Rules(corners, diagonal_length=1)
    path = maze_for(walls, costs, rules).solve(first, last).path
    if not len(path):
        raise MazeError(f"no minimum-cost path was found from {first} to {last}")
    along = costs[path[:, 0], path[:, 1]].astype(np.float64)
    if geometric:
        moves = np.diff(path, axis=0)
        along = (along[:-1] + along[1:]) * np.where(moves[:, 0] * moves[:, 1], math.sqrt(0.5), 0.5)
    return as_tuples(path), along.sum()


def _cell(index: Iterable[int], name: str, shape: tuple[int, ...]) -> Cell:
    """Negative indices wrap here, as they do in the original."""
    cell = tuple(map(int, index))
    if len(cell) != 2 or not all(-size <= place < size for place, size in zip(cell, shape, strict=True)):
        raise EndpointError(f"{name} {cell} is outside the {shape[0]} x {shape[1]} array")
    return cell[0] % shape[0], cell[1] % shape[1]
