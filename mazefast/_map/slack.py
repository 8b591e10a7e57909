"""How the landmarks' bounds stay valid through edits.

A wall added or a cost raised only lengthens paths, so the table's bounds still hold. What a cheaper cell or an opened
wall can save is added to a slack, which is taken off every bound. Undoing the edit gives it back.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._grid.codes import Floats, Mask
from .._grid.grid_map import GridMap
from .._grid.index import LANDMARKS, OUT_OF_REACH, EditedCells, Landmarks
from .._grid.layout import bits_at

MAX_EDITED_CELLS = 512  # past this the slack would leave little of any bound
MAX_WALL_THICKNESS = 8  # an opening through a thicker wall leaves nothing of the bounds until it is closed
Indices = NDArray[np.int64]
Units = NDArray[np.int16]


def weakened(grid_map: GridMap, landmarks: Landmarks, cells: Indices, old: Floats, new: Floats) -> Landmarks | None:
    """Return the landmarks after some cells' costs change from `old` to `new`, or None if the bounds cannot be kept.

    `cells` holds sorted flat indices. A wall costs `inf`.
    """
    past = landmarks.edited
    indices, is_known = _find(past.cells, cells)
    then = np.where(is_known, past.then[indices], old)
    savings = np.zeros((len(cells), LANDMARKS), np.int16)
    distances, is_cheaper = landmarks.table.take(cells, 0), new < then
    opened = is_cheaper & (then == np.inf)
    if opened.any():
        if grid_map.seams is not None and bits_at(grid_map.seams.irregular, cells[opened]).any():
            return None  # a link or a wrapped edge may join an opened cell to any part of the map
        distances[opened], savings[opened] = _across_openings(grid_map, landmarks, cells[opened])
    if (lowered := is_cheaper & ~opened).any():
        longest = grid_map.movement.table(len(grid_map.layout.shape)).length_range[1]
        saved = np.minimum(longest * (then[lowered] - new[lowered]), OUT_OF_REACH * landmarks.unit)
        savings[lowered] = np.minimum(saved // landmarks.unit + 1, OUT_OF_REACH)[:, None]
    edited = _merged(past, indices[is_known], EditedCells(cells, then, new, distances, savings))
    if edited is None:
        return None
    slack = np.minimum(np.einsum("ij->j", edited.savings, dtype=np.int32), OUT_OF_REACH).astype(np.int16)
    return Landmarks(landmarks.table, landmarks.unit, slack, landmarks.was_open, edited)


def _find(ordered: Indices, cells: Indices) -> tuple[Any, Mask]:
    indices = ordered.searchsorted(cells)
    return indices, ordered.take(indices, mode="clip") == cells


def _merged(past: EditedCells, outdated: Indices, latest: EditedCells) -> EditedCells | None:
    """Merge two records of edits. If there are too many, drop the raised costs; if too many remain, return None."""
    joined = EditedCells._make([np.concatenate([past[column], latest[column]]) for column in range(len(past))])
    is_kept = joined.then != joined.now
    is_kept[outdated] = False
    if np.count_nonzero(is_kept) > 2 * MAX_EDITED_CELLS:
        is_kept &= joined.now < joined.then
    if np.count_nonzero(is_kept & (joined.now < joined.then)) > MAX_EDITED_CELLS + 1:
        return None
    order = joined.cells.argsort(kind="stable")
    order = order[is_kept[order]]
    return EditedCells(*[column.take(order, 0) for column in joined])


def _across_openings(grid_map: GridMap, landmarks: Landmarks, opened: Indices) -> tuple[Units, Units]:
    """Return the landmark distances and the savings of cells that were walls and are now open.

    An opened cell is given the least distance around it. Even if the cell were free, a path through it could then save
    no more than the difference between the distances around it.
    """
    steps = grid_map.movement.table(len(grid_map.layout.shape)).steps
    around = np.dot([step.deltas for step in steps], grid_map.layout.strides)[:, None] + opened
    distances, has_distance = landmarks.table.take(around, 0), bits_at(landmarks.was_open, around)
    indices, is_edited = _find(landmarks.edited.cells, around)
    if (is_earlier := is_edited & ~has_distance).any():
        distances[is_earlier], has_distance = landmarks.edited.distances[indices[is_earlier]], has_distance | is_earlier
    own = landmarks.table.take(opened, 0)  # out of reach, as for any wall, unless it was open at first
    least = np.where(own < OUT_OF_REACH, own, distances.min(axis=0))
    indices, is_fellow = _find(opened, around)
    if is_fellow.any():
        has_distance, indices = has_distance | is_fellow, indices[is_fellow]
        for _ in range(MAX_WALL_THICKNESS // 2):
            if not (is_inner := least[:, 0] == OUT_OF_REACH).any():
                break
            distances[is_fellow] = least.take(indices, 0)
            least[is_inner] = distances[:, is_inner].min(axis=0)
        distances[is_fellow] = least.take(indices, 0)
    greatest = np.maximum((distances * has_distance[:, :, None]).max(axis=0), least)
    return least, np.minimum(greatest - np.minimum(distances.min(axis=0), least), OUT_OF_REACH - 1) + 1
