"""The seam between the thin layer and a back end. `mazefast._fallback` has the same functions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.build import Terrain
from .._grid.codes import Bits, Cell, Ends, Index, Path

def pack(grid: NDArray[np.uint8], bits: Bits) -> None:
    """Set a bit, row by row, for each zero byte of `grid`."""

def transpose(source: Bits, target: Bits) -> None:
    """Transpose rows of bits."""

def workspace(reused: bool) -> Any:
    """Memory for one thread's queries on one maze. Drop it if a query raises."""

def search(
    space: Any, terrain: Terrain, method: int, starts: Ends, goals: Ends, order: bytes, trace: bool
) -> tuple[Path, float, int, Path | None]:
    """The path, its cost, the method that ran, and the trace. An empty `order` heads for the goal."""

def search_plain(space: Any, terrain: Terrain, start: object, goal: object) -> tuple[Path, float, int, None] | None:
    """`search` with no options, on ends that nobody has checked. None unless each is a tuple for an open cell."""

def search_many(
    space: Any, terrain: Terrain, starts: Path, goals: Path, paths: bool, cancelled: bytearray
) -> tuple[NDArray[np.float64], NDArray[np.int64], Path, int]:
    """Each pair's cost and number of cells, all their paths end to end, and the method that ran."""

def solve_small(
    grid: NDArray[Any], start: object, goal: object
) -> tuple[Path, tuple[bytes, int, int, Cell, Cell]] | None:
    """A whole plain query on a tiny grid of bytes: the path, and what makes its maze. None if anything is unusual."""

def build_index(terrain: Terrain, most_corners: int, budget: int) -> Index | None:
    """The index for repeated queries, or None if there are too many corners. `budget` bounds its work."""

def flood(
    terrain: Terrain, sources: Ends, limit: float, outward: bool, distance: NDArray[np.float64], marks: Bits
) -> None:
    """Fill a padded array of infinities with distances, and one of zeros with how each cell was reached."""

def follow(marks: Bits, cols: int, row: int, col: int) -> Path:
    """The path from a cell back along a flood's marks."""

def spread_labels(marks: Bits, cols: int, labels: NDArray[np.int32]) -> None:
    """Give each cell that a flood reached the label of its source. Others hold -1."""

def label_regions(bits: Bits, squeeze: bool, labels: NDArray[np.int32]) -> None:
    """Number the connected regions from 1, in reading order, in an array of zeros."""

def line_cost(space: Any, terrain: Terrain, row: int, col: int, end_row: int, end_col: int) -> float:
    """The integral of cost along a straight line, or infinity if it touches a wall."""

def carve(canvas: Bits, method: str, seed: int, loops: float) -> None:
    """Generate a maze in place."""
