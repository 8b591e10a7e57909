"""One search on a plain array of costs, in which any cost below `cheapest`, and NaN and infinity, are walls.

A small map is filled in by the kernels, since building a `Maze` would take longer than the search.
"""

import math
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._backend import kernels
from .._grid.codes import Bits, Cell, Cells, Floats
from .._grid.costs import COST_TYPES
from .._grid.layout import Layout
from .._grid.moves import FOUR
from .._grid.rules import Rules
from .._grid.terrain import Terrain
from .build import build_terrain
from .checks import aligned
from .flood import Flood
from .packing import all_open
from .query import path_on

SMALL = 1 << 15  # cells
HEIGHT_TYPES = np.dtype(np.int32), np.dtype(np.float64)
KERNEL_TYPES = frozenset((*COST_TYPES, np.dtype(bool)))


def blank_map(kind: Any, shape: Cell, rules: Rules) -> tuple[Any, Layout]:
    """`kind` is the back end's `Blank`."""
    layout = Layout(shape, rules.table(len(shape)).reach)
    bits = all_open(layout)
    full, straight = (
        Terrain(layout, bits, bits, each, each.table(len(shape))) for each in (rules, replace(rules, corners=FOUR))
    )
    return kind(full, straight), layout


_kept_blank_map = lru_cache(32)(blank_map)


def readable(costs: NDArray[Any]) -> NDArray[Any]:
    """In C order, aligned, and of a type that the kernels read."""
    return np.ascontiguousarray(aligned(costs), None if costs.dtype in KERNEL_TYPES else np.float64)


def _terrain(costs: NDArray[Any], cheapest: float, rules: Rules, may_drop_costs: bool) -> tuple[Terrain, float]:
    """Costs that are all alike are dropped, for the faster searches. Then their value comes too; otherwise 1."""
    is_open = costs >= (cheapest if costs.dtype.kind == "f" else math.ceil(cheapest))
    if costs.dtype.kind == "f":
        is_open &= costs < np.inf
    first = costs.flat[is_open.argmax()]
    if may_drop_costs and first > 0 and np.count_nonzero(costs == first) == np.count_nonzero(is_open):
        return build_terrain(~is_open, None, rules), float(first)
    if is_open.all():
        return build_terrain(None, costs, rules), 1
    return build_terrain(~is_open, np.where(is_open, costs, first if is_open.any() else 1), rules), 1


def cheapest_path(costs: NDArray[Any], cheapest: float, rules: Rules, start: Cell, goal: Cell) -> Cells:
    """Both ends are open."""
    if costs.size <= SMALL and kernels.Blank is not None:
        path: Cells = _kept_blank_map(kernels.Blank, costs.shape, rules)[0].path(readable(costs), cheapest, start, goal)
        return path
    return path_on(_terrain(costs, cheapest, rules, True)[0], start, goal)


def spread(
    costs: NDArray[Any],
    cheapest: float,
    rules: Rules,
    sources: Cells,
    initial: Floats | None,
    limit: float,
    marked: bool,
) -> tuple[Floats, Bits | None]:
    """Each cell's distance from the nearest of some open cells; and if `marked`, the marks of _grid/codes.py."""
    if costs.size <= SMALL and kernels.Blank is not None:
        blank, layout = _kept_blank_map(kernels.Blank, costs.shape, rules)
        distances, marks = np.empty(layout.size), np.zeros(layout.size, np.uint8) if marked else None
        blank.flood(readable(costs), cheapest, sources, initial, limit, distances, marks)
    else:
        terrain, unit = _terrain(costs, cheapest, rules, initial is None)
        layout, distances = terrain.layout, np.empty(terrain.layout.size)
        kernels.flood(terrain, sources, initial, limit / unit, True, distances)
        marks = Flood(terrain, layout.whole, sources, initial, True, "", distances).marks if marked else None
        if unit != 1:
            layout.plain(distances)[...] *= unit
    return layout.plain(distances), None if marks is None else layout.plain(marks)


def lowered_in_place(costs: NDArray[Any], cheapest: float, rules: Rules, heights: NDArray[Any]) -> bool:
    """The shortcut for `spread` from every cell that has a height. False if it does not apply."""
    if costs.size > SMALL or kernels.Blank is None or heights.dtype not in HEIGHT_TYPES or not heights.flags.aligned:
        return False
    return bool(_kept_blank_map(kernels.Blank, costs.shape, rules)[0].lower(readable(costs), cheapest, heights))
