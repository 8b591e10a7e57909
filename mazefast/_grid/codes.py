"""The types and numbers that the thin layer and both back ends agree on."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Cell = tuple[int, int]
Path = NDArray[np.int32]
Ends = Cell | Path  # one cell, or an (n, 2) array of several
Bits = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Index = tuple[NDArray[Any], ...]
Diagonal = bool | Literal["cut", "squeeze"]

# By direction: W, N, E, S, NW, NE, SE, SW. The opposite of d is d ^ 2.
STEPS = ((0, -1), (-1, 0), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, 1), (1, -1))
COMPASS = "WNES"
DIAGONALS_FROM_NE = bytes((5, 6, 7, 4))

FOUR, STRICT, CUT, SQUEEZE = range(4)
DIAGONAL_OF_RULE: tuple[Diagonal, ...] = (False, True, "cut", "squeeze")

METHODS = ("auto", "bfs", "bibfs", "dfs", "bidfs", "astar", "dijkstra", "jps", "index", "nearest")
AUTO, BFS, BIBFS, DFS, BIDFS, ASTAR, DIJKSTRA, JPS, INDEX, NEAREST = range(10)

# A flood marks its sources END_POINT, and a cell entered in direction d FIRST_STEP + 2 * d.
END_POINT, FIRST_STEP = 2, 4

OPEN, WALL, ON_PATH, EXPLORED = range(4)  # in `Solution.marked`
ENTERED, DEAD_END = 2, 3  # in a trace
