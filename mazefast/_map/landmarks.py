"""Landmarks for A* on maps with costs. slack.py keeps their bounds valid through edits."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from mazefast._backend import backend, kernels

from .._grid.codes import Cells, Floats
from .._grid.grid_map import GridMap
from .._grid.index import LANDMARKS, OUT_OF_REACH, Landmarks
from .._grid.moves import FOUR

MAX_BYTES = 1 << 30
MIN_SIDE = 32  # on a smaller map a search is over at once


def landmarks_for(grid_map: GridMap, regions: NDArray[np.int32]) -> Landmarks | None:
    layout, is_square = grid_map.layout, grid_map.moves.rule >= FOUR and grid_map.seams is None
    if backend() != "c" or (grid_map.costs is None and (grid_map.moves.suit_jumps or not is_square)):
        return None
    if sorted(layout.shape)[-2] < MIN_SIDE or 2 * LANDMARKS * layout.size > MAX_BYTES or not regions.any():
        return None
    distances, table, unit = np.empty(layout.size), np.full((LANDMARKS, layout.size), OUT_OF_REACH, np.int16), 0.0
    for column, landmark in zip(table, _places(grid_map, regions, layout.unpadded(distances)), strict=True):
        kernels.flood(grid_map, landmark[None], None, math.inf, True, distances)
        unpadded = layout.unpadded(distances)
        # Two landmarks are at most about twice as far apart as the first is from the farthest cell.
        unit = unit or max(2 * float(unpadded.max(initial=0, where=unpadded < np.inf)) / OUT_OF_REACH, 1e-300)
        with np.errstate(over="ignore"):  # a distance that is cut off at the top still gives true bounds
            layout.unpadded(column)[:] = np.minimum(
                unpadded / unit, np.where(unpadded < np.inf, OUT_OF_REACH - 1, OUT_OF_REACH)
            )
    return Landmarks(
        np.ascontiguousarray(table.T), unit * (1 - 1e-9), np.zeros(LANDMARKS, np.int16), grid_map.passable_bits.copy()
    )


def _places(grid_map: GridMap, regions: NDArray[np.int32], last_field: Floats) -> Iterator[Cells]:
    """Yield the landmarks: cells of the largest region, spread evenly around the map's edge.

    On a volume or a wrapped map, each is instead the farthest from the earlier ones. For that, the caller must
    keep `last_field` up to date.
    """
    unpadded = grid_map.layout.unpadded(regions)
    step = max(math.isqrt(unpadded.size) // 256, 1) | 1
    step = step if unpadded[np.s_[::step,] * unpadded.ndim].any() else 1
    some = unpadded[np.s_[::step,] * unpadded.ndim]
    cells = (np.argwhere(some == np.bincount(some[some > 0]).argmax()) * step).astype(np.int32, order="C")
    if unpadded.ndim == 2 and not grid_map.movement.wrap:
        corners, turns = (
            np.array([(0, 0), (0, 1), (1, 1), (1, 0), (0, 0)]) * unpadded.shape,
            np.arange(LANDMARKS) * 4 / LANDMARKS,
        )
        for point in np.transpose([np.interp(turns, range(5), axis) for axis in corners.T]):
            yield cells[np.square(cells - point).sum(axis=1).argmin()]
    else:
        nearest = np.full(len(cells), np.inf)
        for _ in range(LANDMARKS):
            yield cells[nearest.argmax()]
            nearest = np.minimum(nearest, last_field[tuple(cells.T)])
