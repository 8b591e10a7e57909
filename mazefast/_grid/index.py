"""The arrays of the index for repeated queries. _kernels/index/ explains them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .codes import Bits, Cells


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
