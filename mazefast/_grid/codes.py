"""The types and numbers that the Python layer and both back ends agree on."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Cell = tuple[int, ...]
Cells = NDArray[np.int32]  # one row for each cell
Ends = Cell | Cells  # one cell, or several
Flat = NDArray[np.int32]  # cells, as indices into the padded layout
Bits = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Diagonal = bool | Literal["cut", "squeeze"]
Chunk = tuple[Floats, NDArray[np.int64], Cells, NDArray[np.bytes_]]  # of a batch: costs, lengths, paths, methods

MAX_KEPT_CELLS = 1 << 15  # `solve` copies a cost array of up to this many cells, and only checksums a larger one
TRACE, TOWARD_GOAL, CHECKED = 1, 2, 4  # as in _kernels/model/features.pxd


class SearchCodes(NamedTuple):
    """The options of a search, as a kernel takes them."""

    method: str
    order: bytes  # every step, in the order that depth-first search tries them
    flags: int


class PathAnswer(NamedTuple):
    found: bool
    path: Cells
    cost: float
    method: str  # the method that actually ran
    trace: Cells | None
    version: int  # of the map that was searched
    ends: tuple[Ends, Ends]
    states: list[Any] | None = None  # under rules, the state at each cell
    order: list[int] | None = None  # of a tour's stops


# A flood marks its sources with END_POINT, and a cell entered by step k of the table of moves with FIRST_STEP + 2 * k.
END_POINT, FIRST_STEP = 2, 4

SEARCHING, SOLVED, IMPOSSIBLE = range(3)  # as in _kernels/agents/lacam.pxd

HEX_MARGIN = 5  # cells of a generator's line beyond two for each hexagon; as in _kernels/generate.pyx

OPEN, WALL, ON_PATH, EXPLORED = range(4)  # in `Solution.marked`
ENTERED, DEAD_END = 2, 3  # in a trace

# These are the rows of a crowd's records, as in _kernels/entry/planning.pxi. Each has an item for every agent.
# ORDER lists the agents by priority. PASSING is the agent that one is passing, or NOBODY. HOLD is FREE, HELD or
# IN_THE_WAY. IDLE counts the ticks since an agent came nearer to its goal than before. STALLED does too, but it falls
# while the agent rests at its goal.
CELL, GOAL, ORDER, PASSING, HOLD, IDLE, STALLED = range(7)
FREE, HELD, IN_THE_WAY = range(3)
NOBODY = -1
