"""What `prepare` builds. _kernels/index/ and _kernels/general/landmarks.pxd explain the arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .codes import Bits, Cells


class Labels(NamedTuple):
    spans: NDArray[np.int32]
    hubs: NDArray[np.int32]
    distances: NDArray[np.float64]
    ways: NDArray[np.int32]
    runs: NDArray[np.uint16]


class Landmarks(NamedTuple):
    table: NDArray[np.int16]  # for each padded cell, its distance from each landmark in units, rounded down
    unit: float
    slack: NDArray[np.int16]  # by how many units edits may have shortened the ways from each
    was_open: Bits
    edited: dict[int, tuple[float, float]]  # the cells that edits have changed: their cost then, and now


class Index(NamedTuple):
    plain: Bits
    plain_columns: Bits
    before: NDArray[np.int32]
    points: Cells
    first_arc: NDArray[np.int32]
    arcs: NDArray[np.int64]
    in_core: NDArray[np.uint8]
    links: NDArray[np.int32]
    unpacked_steps: NDArray[np.uint8]
    labels: Labels | None = None
