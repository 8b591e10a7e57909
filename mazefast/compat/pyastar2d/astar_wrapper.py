"""`astar_path`, in the module where the original keeps it."""

from enum import IntEnum
from operator import index
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._check.arrays import as_matrix, check_costs, greatest_safe_cost
from ..._errors import EndpointError, MazeError
from ..._grid.codes import Cell, Cells
from ..._grid.movement import Movement
from ..._grid.moves import FOUR, SQUEEZE
from .._shared import path_between

MOVEMENTS = Movement(FOUR), Movement(SQUEEZE, diagonal_length=1)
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
    """Return a cheapest path as an (n, 2) array, or None. Any step costs the weight of the cell that it enters."""
    if heuristic_override:
        raise NotImplementedError(f"heuristic_override=Heuristic.{Heuristic(heuristic_override).name} is not supported")
    if type(weights) is not np.ndarray or weights.dtype != np.float32 or weights.ndim != 2:
        weights = as_matrix(
            np.ma.getdata(weights) if np.ma.isMA(weights) else weights, "weights"
        )  # as the original does
        check_costs(np.nan_to_num(weights, nan=1, posinf=1), greatest_safe_cost(weights.size, MOVEMENTS[0]))
    if (least := weights.item(weights.argmin())) < 1:  # quicker than min() on a small array
        raise MazeError(f"weights must be at least 1, but the least is {least:g}")
    (rows, cols), start, goal = weights.shape, (index(start[0]), index(start[1])), (index(goal[0]), index(goal[1]))
    for name, (row, col) in (("start", start), ("goal", goal)):
        if not (0 <= row < rows and 0 <= col < cols):
            raise EndpointError(f"{name} {row, col} is outside the {rows} x {cols} grid")
    path = path_between(weights, 1, MOVEMENTS[bool(allow_diagonal)], start, goal)
    return path if len(path) else None
