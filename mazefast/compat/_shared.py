"""What the adapters have in common: one query under another library's rules."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._backend import kernels
from .._core.build import Terrain, pack_grid, with_cost
from .._grid.codes import AUTO, BIBFS, FOUR, Cell, Mask, Path


def terrain_for(
    walls: Mask, cost: NDArray[Any] | None, rule: int, diagonal_length: float = math.sqrt(2), leaving_share: float = 0
) -> Terrain:
    """Costs on walls are never read. Where all the others are equal they are dropped, for the faster searches."""
    terrain = pack_grid(walls)
    if cost is not None and not walls.all():
        first = cost.flat[walls.argmin()]
        if not ((cost == first) | walls).all():
            terrain = with_cost(terrain, np.where(walls, first, cost) if walls.any() else cost)
    return replace(terrain.with_rule(rule), pricing=(diagonal_length, leaving_share))


def find_path(terrain: Terrain, start: Cell, goal: Cell, space: Any = None) -> Path:
    """A cheapest path between two open cells; empty if there is none."""
    all_steps_alike = terrain.cost is None and terrain.pricing[0] == 1 and terrain.rule != FOUR
    space = kernels.workspace(False) if space is None else space
    return kernels.search(space, terrain, BIBFS if all_steps_alike else AUTO, start, goal, b"", False)[0]


def as_tuples(path: Path) -> list[Cell]:
    return list(zip(*path.T.tolist(), strict=True))
