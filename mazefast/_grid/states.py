"""An automaton as the kernels read it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .codes import Bits, Floats

FORBIDDEN = -1


class StateTable(NamedTuple):
    following: NDArray[np.int32]  # by state, move and kind of the cell entered: the next state, or FORBIDDEN
    extras: Floats  # what each of those transitions adds to the step's cost
    accepts: Bits  # for each state, whether a path may end in it
    first: NDArray[np.int32]  # for each kind of cell, the state of a path that starts on it
    kinds: NDArray[np.uint16] | None  # of each padded cell; None if there is one kind
    moves: NDArray[np.int32]  # each step's move or FORBIDDEN, from even and from odd lines; the last step is a wait
    obstacles: Bits | None = None  # a bitmap for each tick
    ticks: NDArray[np.int32] | None = None  # the tick of each state
