"""Searches on a caller's own arrays, with no map built in Python: those of `solve`, and those of the adapters.

The kernels read the arrays in place, through a template: a `kernels.GridTemplate`, which holds the moves and the cost
model but no cells. The fallback has no template, so there a map is built.
For the adapters, a cell whose cost is below `cheapest`, NaN or infinite is a wall.
"""

import math
from dataclasses import replace
from functools import lru_cache
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from mazefast._backend import kernels

from .._check.arrays import aligned, as_bytes
from .._check.options import check_diagonal
from .._check.search import USUAL_SEARCH, SearchOptions, check_search
from .._errors import MazeError
from .._grid.codes import MAX_KEPT_CELLS, Bits, Cell, Cells, Floats, SearchCodes
from .._grid.grid_map import GridMap
from .._grid.layout import Layout
from .._grid.movement import Movement
from .._grid.moves import FOUR
from .._map.build import map_from_arrays, map_from_bitmap
from .field_data import DenseField, FieldQuestion
from .search import path_on

MAX_LOWERED_CELLS = 1 << 15  # because lowering in place holds the GIL
HEIGHT_TYPES = np.dtype(np.int32), np.dtype(np.float64)


def template_for(movement: Movement, ndim: int) -> Any:
    """Return the kernels' template for these moves, or None in the fallback."""
    return None if kernels.GridTemplate is None else _template(movement, ndim)


@lru_cache(64)
def _template(movement: Movement, ndim: int) -> Any:
    straight = replace(movement, diagonal_rule=FOUR)
    return kernels.GridTemplate(movement.table(ndim), straight.table(ndim), movement.cost_model)


_USUAL = template_for(Movement(), 2)


def search_in_place(
    grid: Any, cost: Any, diagonal: Any, start: Any, goal: Any, options: SearchOptions
) -> tuple[Any, ...] | None:
    """Search the caller's arrays. Return the answer, followed by the arguments for `map_of_kept_arrays`.

    Return None for anything unusual, such as a bad cost or a list of ends. The caller then builds a map, whose
    checks name any fault.
    """
    if kernels.GridTemplate is None:
        return None
    if type(grid) is list:
        grid = as_bytes(grid)
    found = None
    if cost is None and diagonal is None and options is USUAL_SEARCH:
        found = _USUAL.search(grid, None, start, goal)
    if found is None and not options.closest and options.rules is None:
        try:
            template, codes = _plan(
                getattr(grid if cost is None else cost, "ndim", 0), diagonal, options, cost is not None
            )
        except (MazeError, TypeError):
            return None
        found = template and template.search(grid, cost, start, goal, codes)
    if found is None:
        return None
    answer, bitmap_or_checksum = found
    if cost is None:
        return answer, grid.shape, diagonal, bitmap_or_checksum
    if cost.size <= MAX_KEPT_CELLS:
        return answer, cost.shape, diagonal, None if grid is None else grid.copy(), cost.copy()
    # Copying a large array of costs would take longer than many a search, so it is only watched for changes.
    packed = None if grid is None else np.packbits(grid.view(np.uint8), axis=-1)
    return answer, cost.shape, diagonal, packed, cost.view(), bitmap_or_checksum


@lru_cache(256, typed=True)
def _plan(ndim: int, diagonal: Any, options: SearchOptions, has_costs: bool) -> tuple[Any, SearchCodes]:
    movement = Movement(check_diagonal(diagonal))
    return _template(movement, ndim) if ndim in (2, 3) else None, check_search(options, movement, ndim, has_costs)


def map_of_kept_arrays(
    shape: Cell, diagonal: Any, walls: Any, cost: Any = None, checksum: int | None = None
) -> GridMap:
    """Build the map that `search_in_place` searched. Its walls were kept as a bitmap, a copy, or packed rows."""
    movement = Movement(check_diagonal(diagonal))
    if cost is None:
        return map_from_bitmap(Layout(shape), np.frombuffer(walls, np.uint8).copy(), None, movement)
    if checksum is not None:
        if _template(movement, len(shape)).checksum(cost) != checksum:
            raise MazeError("this Solution is stale: its array of costs has changed since; solve it again")
        walls = None if walls is None else np.unpackbits(walls, axis=-1, count=shape[-1])
    return map_from_arrays(walls, cost, movement)


def readable(array: NDArray[Any]) -> NDArray[Any]:
    """Return the array in C order, aligned, and in a type that the kernels read."""
    is_known = array.dtype.char in "?bBhHiIlLqQfd" and array.dtype.isnative
    return np.ascontiguousarray(aligned(array), None if is_known else np.float64)


def _built(costs: NDArray[Any], cheapest: float, movement: Movement) -> GridMap:
    is_open = (costs >= (cheapest if costs.dtype.kind == "f" else math.ceil(cheapest))) & (costs < np.inf)
    return map_from_arrays(~is_open, np.where(is_open, costs, 1), movement)


def cheapest_path(costs: NDArray[Any], cheapest: float, movement: Movement, start: Any, goal: Any) -> Cells:
    """Return a cheapest path between two open cells, or between lists of them."""
    if template := template_for(movement, costs.ndim):
        found = template.search(None, costs, start, goal, None, cheapest)
        if found := found or template.search(None, readable(costs), start, goal, None, cheapest):
            return cast(Cells, found[0].path)
    return path_on(_built(costs, cheapest, movement), start, goal)


def spread(
    costs: NDArray[Any],
    cheapest: float,
    movement: Movement,
    sources: Cells,
    initial: Floats | None,
    limit: float,
    marked: bool,
) -> tuple[Floats, Bits | None]:
    """Return each cell's distance from the nearest of some open cells; and if `marked`, the marks (see END_POINT)."""
    if template := template_for(movement, costs.ndim):
        layout = Layout(costs.shape, movement.table(costs.ndim).reach)
        distances, parents = np.empty(layout.size), np.zeros(layout.size, np.uint8) if marked else None
        template.flood(readable(costs), cheapest, sources, initial, limit, distances, parents)
    else:
        grid_map = _built(costs, cheapest, movement)
        layout, distances = grid_map.layout, np.empty(grid_map.layout.size)
        kernels.flood(grid_map, sources, initial, limit, True, distances)
        question = FieldQuestion(sources, initial, limit, True)
        parents = DenseField(question, grid_map, layout.whole, distances).parents if marked else None
    return layout.unpadded(distances), None if parents is None else layout.unpadded(parents)


def lowered_in_place(costs: NDArray[Any], cheapest: float, movement: Movement, heights: NDArray[Any]) -> bool:
    """Do what `spread` would from every cell that has a height, in place. Return False if that does not apply."""
    is_small = costs.size <= MAX_LOWERED_CELLS and heights.dtype in HEIGHT_TYPES and heights.flags.aligned
    template = is_small and template_for(movement, costs.ndim)
    return bool(template and template.lower(readable(costs), cheapest, heights))
