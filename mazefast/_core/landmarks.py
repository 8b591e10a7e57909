"""Landmarks for A* on maps with costs, and how they stay true through edits.

A wall added or a cost raised only lengthens ways, so the table's bounds still hold. What a cheaper cell or an opened
wall can save is added to a slack, which is taken off every bound. Undoing the edit gives it back.
"""

import math

import numpy as np
from numpy.typing import NDArray

from .._backend import backend, kernels
from .._grid.codes import Cells, Floats
from .._grid.index import Landmarks
from .._grid.layout import bits_at
from .._grid.moves import FOUR
from .._grid.terrain import Terrain

COUNT, OUT_OF_REACH = 16, 32767  # as in _kernels/square/landmarks.pxd
MOST_BYTES = 1 << 30
LEAST_SIDE = 32  # on a smaller map a search is over at once
MOST_EDITED = 512  # cells; past this the slack would leave little of any bound


def landmarks_for(terrain: Terrain, regions: NDArray[np.int32]) -> Landmarks | None:
    layout, is_plain = terrain.layout, terrain.costs is None and terrain.moves.isotropic
    if backend() != "c" or terrain.moves.rule < FOUR or terrain.seams is not None or is_plain:
        return None
    if min(layout.shape) < LEAST_SIDE or 2 * COUNT * layout.size > MOST_BYTES or not regions.any():
        return None
    distances, table, unit = np.empty(layout.size), np.full((COUNT, layout.size), OUT_OF_REACH, np.int16), 0.0
    for column, landmark in zip(table, _on_the_perimeter(terrain, regions), strict=True):
        kernels.flood(terrain, landmark[None], None, math.inf, True, distances)
        plain = layout.plain(distances)
        # Two landmarks are at most about twice as far apart as the first is from the farthest cell.
        unit = unit or max(2 * float(plain.max(initial=0, where=plain < np.inf)) / OUT_OF_REACH, 1e-300)
        with np.errstate(over="ignore"):  # a distance that is cut off at the top still gives true bounds
            layout.plain(column)[:] = np.minimum(plain / unit, np.where(plain < np.inf, OUT_OF_REACH - 1, OUT_OF_REACH))
    return Landmarks(
        np.ascontiguousarray(table.T), unit * (1 - 1e-9), np.zeros(COUNT, np.int16), terrain.bits.copy(), {}
    )


def _on_the_perimeter(terrain: Terrain, regions: NDArray[np.int32]) -> Cells:
    """The cells of the largest region that are nearest to points spread evenly around the map's edge."""
    plain = terrain.layout.plain(regions)
    step = max(math.isqrt(plain.size) // 256, 1) | 1
    step = step if plain[::step, ::step].any() else 1
    some = plain[::step, ::step]
    cells = np.argwhere(some == np.bincount(some[some > 0]).argmax()) * step
    corners, turns = np.array([(0, 0), (0, 1), (1, 1), (1, 0), (0, 0)]) * plain.shape, np.arange(COUNT) * 4 / COUNT
    points = np.transpose([np.interp(turns, range(5), axis) for axis in corners.T])
    return np.array([cells[np.square(cells - point).sum(axis=1).argmin()] for point in points], np.int32)


def weakened(
    terrain: Terrain, landmarks: Landmarks, cells: NDArray[np.int64], old: Floats, new: Floats
) -> Landmarks | None:
    """After some cells' costs have changed. A wall costs `inf`. None if too many are cheaper than they were."""
    if len(cells) > MOST_EDITED:  # too many to remember, which is safe only for those that are dearer
        return None if (new < old).any() else landmarks
    edited = dict(landmarks.edited)
    for cell, before, now in zip(cells.tolist(), old.tolist(), new.tolist(), strict=True):
        edited[cell] = edited.get(cell, (before,))[0], now
    cheaper = {cell: (then, now) for cell, (then, now) in edited.items() if now < then}
    if len(cheaper) > MOST_EDITED:
        return None
    longest = terrain.rules.table(2).length_range[1]
    saved = longest * sum(then - now for then, now in cheaper.values() if then < math.inf)
    slack = np.full(COUNT, math.ceil(min(saved / landmarks.unit, OUT_OF_REACH)), np.int64)
    opened = {cell for cell, (then, _) in cheaper.items() if then == math.inf}
    while opened:
        slack += _spread_around(terrain, landmarks, opened)
    kept = {cell: costs for cell, costs in edited.items() if costs[0] != costs[1]}
    return landmarks._replace(
        slack=np.minimum(slack, OUT_OF_REACH).astype(np.int16), edited=kept if len(kept) <= 4 * MOST_EDITED else cheaper
    )


def _spread_around(terrain: Terrain, landmarks: Landmarks, opened: set[int]) -> NDArray[np.int64]:
    """Take one patch of opened cells from the set. Even if it were free, a way through it could gain no more than the
    distances around it differ.
    """
    offsets = np.add.outer(np.arange(-1, 2) * terrain.layout.strides[0], np.arange(-1, 2)).ravel().tolist()
    patch, around = [opened.pop()], set()
    for cell in patch:  # it grows
        around |= (neighbors := {cell + offset for offset in offsets})
        patch += opened & neighbors
        opened -= neighbors
    cells = np.array(sorted(around))
    distances = landmarks.table[cells[bits_at(landmarks.was_open, cells)]].astype(np.int64)
    return np.asarray(np.ptp(distances, axis=0) + 1) if len(distances) else np.zeros(COUNT, np.int64)
