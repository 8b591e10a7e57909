"""Straight-line distances to walls and to open cells."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazefast._backend import kernels

from .._check.options import refuse_uneven
from .._errors import MazeError
from .._grid.codes import Cell, Floats, Mask
from .._grid.grid_map import GridMap
from .._map.view import MapView

SHORT_RADIUS = 32  # cells; up to here, shifting the walls is quicker than measuring every cell's clearance
TOUCHING = 1 - 1e-12  # a disc that just touches a wall fits


def nearest_open(view: MapView, cell: Cell) -> Cell:
    """Return the open cell nearest to a cell. The box searched grows until its edge is as far as the best find."""
    grid_map, uneven, reach = view.grid_map, view.grid_map.movement.uneven, 0
    metric = uneven.metric_at(cell) if uneven else np.diag(np.square(grid_map.moves.spacing))
    least = metric.diagonal().min() - metric[0, 1] ** 2 / metric.diagonal().max()  # the square of one line's thickness
    while True:
        window = grid_map.layout.dilated(tuple(slice(along, along + 1) for along in cell), reach)
        found = np.argwhere(~grid_map.walls(window)) + [span.start for span in window]
        everywhere = window == grid_map.layout.whole
        if len(found):
            squares = np.einsum("ni,ij,nj->n", found - cell, metric, found - cell)
            if everywhere or squares.min() <= reach**2 * least:
                return tuple(found[squares.argmin()].tolist())
        elif everywhere:
            raise MazeError("the maze has no open cell")
        reach = 2 * reach + 1


def _refuse_hexagons(grid_map: GridMap, name: str) -> None:
    if grid_map.moves.hexagons:
        raise MazeError(f"{name} measures square cells, so it cannot honor moves={grid_map.movement.moves!r}")


def clearance(grid_map: GridMap) -> Floats:
    """Measure from each cell's center to the nearest wall's square, or to an edge that does not wrap."""
    _refuse_hexagons(grid_map, "clearance()")
    refuse_uneven(grid_map.movement, "clearance()")
    shape = grid_map.layout.shape
    margins = [side // 2 + 1 if wraps else 0 for side, wraps in zip(shape, _wraps(grid_map), strict=True)]
    squared = np.where(np.pad(grid_map.walls(), [(each, each) for each in margins], "wrap"), 0, np.inf)
    for axis, size in enumerate(grid_map.moves.spacing):
        lines = squared.reshape(math.prod(squared.shape[:axis]), squared.shape[axis], -1)
        kernels.edt_1d(lines, size, np.inf if margins[axis] else 0)
    inner = squared[tuple(slice(margin, margin + side) for margin, side in zip(margins, shape, strict=True))]
    return np.sqrt(inner, out=inner)


def _wraps(grid_map: GridMap) -> tuple[bool, ...]:
    return grid_map.movement.wraps(len(grid_map.layout.shape))


def walls_for_disc(grid_map: GridMap, radius: float) -> Mask:
    _refuse_hexagons(grid_map, "inflated()")
    refuse_uneven(grid_map.movement, "a radius (--radius)")
    spacing = grid_map.moves.spacing
    if spacing == (spacing[0],) * 2 and not grid_map.movement.wrap and radius <= SHORT_RADIUS * spacing[0]:
        return _shifted(grid_map.walls(), radius / spacing[0])
    return (clearance(grid_map) < radius * TOUCHING) | grid_map.walls()


def _shifted(walls: Mask, radius: float) -> Mask:
    if radius > min(walls.shape) / 2:
        return np.ones_like(walls)
    gaps = np.maximum(np.arange(int(radius + 1.5)) - 0.5, 0)  # from a center to the square this many cells along
    limit = radius**2 * TOUCHING
    blocked = np.pad(walls, 1, constant_values=True)
    source, widened, width = blocked.copy(), blocked.copy(), 0
    for rows in reversed(range(len(gaps))):  # the disc's rows from its tip inward, each at least as wide as the last
        if gaps[rows] ** 2 >= limit:
            continue
        while width + 1 < len(gaps) and gaps[rows] ** 2 + gaps[width + 1] ** 2 < limit:
            width += 1
            widened[:, width:] |= source[:, :-width]
            widened[:, :-width] |= source[:, width:]
        blocked[rows:] |= widened[: len(blocked) - rows]
        blocked[: len(blocked) - rows] |= widened[rows:]
    return blocked[1:-1, 1:-1]


def walls_for_square(grid_map: GridMap, size: int) -> Mask:
    """Mark the cells from which an agent that covers `size` cells along each axis would touch a wall."""
    _refuse_hexagons(grid_map, "inflated()")
    blocked = highest_in_square(grid_map.walls(), size)
    for axis, wraps in enumerate(_wraps(grid_map)):
        if not wraps:
            np.moveaxis(blocked, axis, 0)[max(blocked.shape[axis] - size + 1, 0) :] = True
    return blocked


def highest_in_square(values: NDArray[Any], size: int) -> NDArray[Any]:
    """Return the highest value among the `size` cells from each one on, along every axis. It wraps round every edge."""
    for axis, side in enumerate(values.shape):
        covered = 1
        while covered < min(size, side):  # `covered` doubles, so the time hardly grows with the size
            more = min(covered, size - covered)
            values, covered = np.maximum(values, np.roll(values, -more, axis)), covered + more
    return values
