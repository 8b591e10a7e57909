"""The arrays that `prepare` builds. _kernels/index/ and _kernels/general/landmarks.pxd explain them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .codes import Bits, Cells, Floats

LANDMARKS, OUT_OF_REACH = 16, 32767  # as in _kernels/general/landmarks.pxd


class Labels(NamedTuple):
    spans: NDArray[np.int32]
    hubs: NDArray[np.int32]
    distances: NDArray[np.float64]
    ways: NDArray[np.int32]
    runs: NDArray[np.uint16]


class EditedCells(NamedTuple):
    """The cells that have changed since the landmarks were made, sorted by index. The last entry is a sentinel."""

    cells: NDArray[np.int64]
    then: Floats  # the cost when the landmarks were made, or `inf` for a wall
    now: Floats
    distances: NDArray[np.int16]  # as in the table, and made up for a wall that was opened
    savings: NDArray[np.int16]  # by how many units each edit may have shortened the paths from each landmark


_ZEROS = np.zeros((1, LANDMARKS), np.int16)
NO_EDITS = EditedCells(np.array([np.iinfo(np.int64).max]), np.ones(1), np.zeros(1), _ZEROS, _ZEROS)


class Landmarks(NamedTuple):
    table: NDArray[np.int16]  # for each padded cell, its distance from each landmark in units, rounded down
    unit: float
    slack: NDArray[np.int16]  # the sum of the savings
    was_open: Bits
    edited: EditedCells = NO_EDITS


class Index(NamedTuple):
    plain: Bits  # the open cells that are not subgoals
    plain_columns: Bits
    before: NDArray[np.int32]
    points: Cells
    first_arc: NDArray[np.int32]
    arcs: NDArray[np.int64]
    in_core: NDArray[np.uint8]
    links: NDArray[np.int32]
    unpacked_steps: NDArray[np.uint8]
    labels: Labels | None = None
