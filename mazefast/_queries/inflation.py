"""The map for a unit that covers more than one cell, and the nearest place on it where that unit fits."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import MazeError
from .._grid.codes import Cell, Mask
from .._grid.costs import PER_STEP
from .._grid.grid_map import GridMap, Inflation
from .._grid.movement import Movement
from .._grid.moves import STRICT
from .._map.build import CostSource, cell_costs, map_from_arrays
from .._map.costs import step_costs
from .._map.view import MapView
from .clearance import TOUCHING, highest_in_square, nearest_open, walls_for_disc, walls_for_square
from .field import flood

MAX_DETOUR = 1.13  # A way by steps is at most this much longer than a straight line, in a volume too.


def inflated_map(grid_map: GridMap, radius: float | None, size: int | None) -> GridMap:
    walls = walls_for_square(grid_map, size) if size else walls_for_disc(grid_map, radius or 0)
    roomy = map_from_arrays(walls, _costs_under(grid_map, walls, radius, size), grid_map.movement)
    old = grid_map.inflation or Inflation(np.packbits(grid_map.walls(), axis=-1), 1)
    roomy.inflation = old._replace(size=old.size + (size or 1) - 1)
    return roomy


def _costs_under(grid_map: GridMap, walls: Mask, radius: float | None, size: int | None) -> CostSource:
    """Return the highest cost under the unit, wherever it fits. Elsewhere a cell keeps its own."""

    def highest(costs: NDArray[Any]) -> NDArray[Any]:
        under = highest_in_square(costs, size) if size else _highest_in_disc(costs, radius or 0, grid_map.moves.spacing)
        return np.where(walls, costs, under)

    layout, costs = grid_map.layout, grid_map.costs
    if costs is None or walls.all():
        return costs if grid_map.movement.cost_model == PER_STEP else cell_costs(grid_map)
    if costs.cost_model != PER_STEP:
        return highest(layout.unpadded(costs.plane))
    planes = costs.plane.reshape(-1, layout.size).copy()
    for plane in map(layout.unpadded, planes):
        plane[:] = highest(plane)
    return step_costs(planes, grid_map.movement.table(len(layout.shape)))


def _highest_in_disc(values: NDArray[Any], radius: float, spacing: tuple[float, ...]) -> NDArray[Any]:
    """Return the highest value among the cells that a disc or a ball overlaps. It wraps round every edge."""
    reaches = [min(int(radius / size + 0.5), side) for size, side in zip(spacing, values.shape, strict=True)]
    offsets = np.indices([2 * reach + 1 for reach in reaches]).T - reaches
    gaps = np.maximum(np.abs(offsets) - 0.5, 0) * spacing  # from the middle to each cell's square
    is_under = ((gaps**2).sum(axis=-1) < radius**2 * TOUCHING).T
    lines = sorted((int(is_under[line].sum()), line) for line in np.ndindex(is_under.shape[:-1]))
    highest, widened, width = values.copy(), values, 1
    for count, line in lines:  # The disc's rows, each at least as wide as the last.
        while width < count:
            widened = np.maximum(widened, np.maximum(np.roll(widened, 1, -1), np.roll(widened, -1, -1)))
            width += 2
        if count:
            shifts = np.subtract(line, reaches[:-1]).tolist()
            np.maximum(highest, np.roll(widened, shifts, range(len(shifts))), out=highest)
    return highest


def nearest_fitting(view: MapView, cell: Cell) -> Cell:
    """Do as `nearest_open` does. On an inflated map, take only a cell that can be reached over the real floor."""
    grid_map, layout = view.grid_map, view.grid_map.layout
    if grid_map.inflation is None or grid_map.is_open(cell):
        return nearest_open(view, cell)
    spacing = grid_map.moves.spacing
    limit = 2 * math.hypot(*np.subtract(nearest_open(view, cell), cell) * spacing)
    while True:
        window = layout.dilated(
            tuple(slice(along, along + 1) for along in cell), int(min(limit / min(spacing), max(layout.shape))) + 1
        )
        corner, walls = np.array([span.start for span in window]), grid_map.walls(window)
        real = MapView(
            map_from_arrays(grid_map.inflation.walls(window) & walls, None, Movement(STRICT, spacing=spacing))
        )
        ways = flood(real, nearest_open(real, tuple((cell - corner).tolist()))).dense
        lengths = np.where(walls, np.inf, ways.grid_map.layout.unpadded(ways.distances))
        if (least := lengths.min()) * MAX_DETOUR <= limit or (window == layout.whole and least < np.inf):
            near = np.argwhere(lengths <= MAX_DETOUR * least) + corner
            return tuple(near[np.linalg.norm((near - cell) * spacing, axis=1).argmin()].tolist())
        if window == layout.whole:
            raise MazeError(f"the unit fits nowhere on the floor that can be reached from {cell}")
        limit *= 4
