"""The time that a walker takes on slopes, by Tobler's hiking function."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import MazeError
from .._grid.codes import Cell, Mask
from .._grid.costs import MEAN_OF_CELLS, PER_STEP
from .._grid.grid_map import GridMap
from .._grid.layout import Layout
from .._grid.movement import Movement
from .._grid.uneven import is_forward
from .._map.build import map_from_bitmap
from .._map.costs import step_costs
from .._map.packing import pack_grid
from ._layer import Layer, as_floats

# A walker's speed is 6 km/h * exp(-STEEPNESS * |slope - BEST_SLOPE|).
STEEPNESS, BEST_SLOPE = 3.5, -0.05
FLAT_PACE = 3.6 / 6 * float(np.exp(-STEEPNESS * BEST_SLOPE))  # seconds for a meter
METERS_IN = dict.fromkeys(("ft", "foot", "feet"), 0.3048) | dict.fromkeys(("us survey foot", "ftus"), 1200 / 3937)
STRIP_CELLS = 1 << 15
SAFE_COSTS = 1e-15, 1e15  # If the greatest cost lies outside these, steps are kept as float64.


def heights_of(elevation: Any) -> Layer:
    """Return a layer of heights in meters, with NaN for no data."""
    layer = Layer.of(elevation, "elevation")
    return layer.decoded_by(partial(_in_meters, METERS_IN.get(str(layer.unit).lower(), 1)))


def _in_meters(factor: float, *window: Any) -> NDArray[Any]:
    heights = as_floats(*window)
    heights[np.isinf(heights)] = np.nan
    heights *= factor
    return heights


def sloped_map(heights: NDArray[Any], costs: Any, walls: Mask, movement: Movement) -> GridMap:
    """Return a map on which each step costs what it would on the flat, times Tobler's factor for its slope.

    `costs` is an array, or one number. A cell with no height is a wall.
    """
    if movement.moves or movement.wraps(2)[0] or movement.cost_model == PER_STEP:
        raise MazeError("elevation (--elevation) applies only to a flat map of squares with costs for its cells")
    layout, moves, walls = Layout(heights.shape), movement.table(2), walls | np.isnan(heights)
    costs = np.broadcast_to(costs, heights.shape)
    greatest = costs.max(initial=0, where=~walls)
    dtype = np.float32 if SAFE_COSTS[0] < greatest < SAFE_COSTS[1] else np.float64
    planes, rows = np.full((len(moves.steps), layout.size), np.inf, dtype), max(STRIP_CELLS // heights.shape[1], 1)
    with np.errstate(invalid="ignore", over="ignore"):  # A cliff's steps cost inf, and those at no data NaN.
        for top in range(0, len(heights), rows):
            strip = slice(top, top + rows + 1)
            _fill_strip(planes, layout, movement, top, heights[strip], costs[strip].astype(dtype), rows)
    movement = replace(movement, cost_model=PER_STEP)
    return map_from_bitmap(layout, pack_grid(walls, layout), step_costs(planes, moves), movement)


def _fill_strip(
    planes: NDArray[Any], layout: Layout, movement: Movement, top: int, heights: Any, costs: Any, most: int
) -> None:
    """Fill in each step that leaves one of `most` rows for the same row or the next, and its opposite."""
    for number, step in enumerate(movement.table(2).steps):
        (down, across), count = step.deltas, min(most, len(heights) - step.deltas[0])
        if not is_forward(step.deltas) or not count:
            continue
        length = np.asarray(_lengths(movement, number, range(top, top + count), layout.shape), planes.dtype)
        rise = np.roll(heights[down : down + count], -across, axis=1) - heights[:count]
        if across and not movement.wrap:
            rise[:, 0 if across < 0 else -1] = np.nan
        slope, paid = (
            rise.astype(planes.dtype) / length,
            (np.roll(costs[down : down + count], -across, 1), costs[:count]),
        )
        if movement.cost_model == MEAN_OF_CELLS:
            paid = (0.5 * (paid[0] + paid[1]),) * 2
        there, back = (
            np.fmin(length * cost * np.exp(STEEPNESS * (np.abs(each - BEST_SLOPE) + BEST_SLOPE)), np.inf)
            for each, cost in zip((slope, -slope), paid, strict=True)
        )
        layout.unpadded(planes[number])[top : top + count] = there
        layout.unpadded(planes[number ^ 2])[top + down : top + down + count] = np.roll(back, across, axis=1)


def _lengths(movement: Movement, number: int, rows: range, shape: Cell) -> Any:
    moves = movement.table(2)
    if movement.uneven is None or moves.lengths_by_block is None:
        return moves.steps[number].length
    cols = np.arange(shape[1] if moves.lengths_by_block.shape[1] > 1 else 1)
    return moves.lengths_by_block[(*movement.uneven.block_of(np.array(rows)[:, None], cols), number)]
