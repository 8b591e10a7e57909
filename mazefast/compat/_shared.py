"""What the adapters have in common: a maze under another library's rules."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.build import build_terrain
from .._core.internal import maze_on
from .._core.maze import Maze
from .._grid.codes import Cell, Cells, Mask
from .._grid.rules import Rules


def maze_for(walls: Mask, cost: NDArray[Any] | None, rules: Rules) -> Maze:
    """Costs on walls are never read. Where all the others are equal they are dropped, for the faster searches."""
    if cost is not None:
        first = cost.flat[walls.argmin()]
        cost = None if ((cost == first) | walls).all() else np.where(walls, first, cost) if walls.any() else cost
    return maze_on(build_terrain(walls, cost, rules))


def as_tuples(path: Cells) -> list[Cell]:
    return list(zip(*path.T.tolist(), strict=True))
