"""Stands in for pyastar2d."""

import operator
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.checks import as_matrix, check_costs, greatest_safe_cost
from .._errors import EndpointError, MazeError
from .._grid.codes import Cell, Cells
from .._grid.moves import FOUR, SQUEEZE
from .._grid.rules import Rules
from ._shared import maze_for

__all__ = ["Heuristic", "astar_path"]


class Heuristic(IntEnum):
    DEFAULT = 0
    ORTHOGONAL_X = 1
    ORTHOGONAL_Y = 2


def astar_path(
    weights: NDArray[Any],
    start: Cell,
    goal: Cell,
    allow_diagonal: bool = False,
    heuristic_override: Heuristic = Heuristic.DEFAULT,
) -> Cells | None:
    """A cheapest path as an (n, 2) array, or None. A step, diagonal or not, costs the weight of the cell it enters."""
    if (heuristic := Heuristic(heuristic_override)) != Heuristic.DEFAULT:
        raise NotImplementedError(f"heuristic_override=Heuristic.{heuristic.name} is not supported")
    weights = as_matrix(weights, "weights")
    least, _ = check_costs(weights, greatest_safe_cost(weights.size, Rules()))
    if least < 1:
        raise MazeError(f"weights must be at least 1, but the least is {least:g}")
    start, goal = ((operator.index(row), operator.index(col)) for row, col in (start, goal))
    for name, (row, col) in (("start", start), ("goal", goal)):
        if not (0 <= row < weights.shape[0] and 0 <= col < weights.shape[1]):
            raise EndpointError(f"{name} {row, col} is outside the {weights.shape[0]} x {weights.shape[1]} grid")
    walls = np.isinf(weights)
    if walls[start]:  # nobody pays for the start, so it may be a wall
        walls[start], weights = False, weights.copy()
        weights[start] = 1
    if walls[goal]:
        return None
    rules = Rules(SQUEEZE if allow_diagonal else FOUR, diagonal_length=1)
    path = maze_for(walls, weights, rules).solve(start, goal).path
    return path if len(path) else None
