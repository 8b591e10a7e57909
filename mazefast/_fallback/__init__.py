"""The general searches in pure Python, without the accelerators. _kernels/__init__.pyi documents each function."""

from typing import Any

import numpy as np

from .._grid.codes import Bits, Cell, Cells, Floats
from .agents import Planner
from .any_angle import CornerGraph
from .eikonal import descend_lines, flood_continuous
from .field import descend, find_parents, flood, label_regions, spread_labels, step_down
from .generate import carve
from .grid import Workspace
from .lines import cost_along, mark_visible, pull_taut, sees, turning_points
from .search import nearest_cells, search, search_many
from .simple_paths import PathLister
from .states import StateSearch

__all__ = [
    "CornerGraph",
    "GridTemplate",
    "PathLister",
    "Planner",
    "StateSearch",
    "Workspace",
    "build_index",
    "carve",
    "climb_down",
    "cost_along",
    "descend",
    "descend_lines",
    "edt_1d",
    "find_parents",
    "flood",
    "flood_continuous",
    "label_regions",
    "mark_paths",
    "mark_visible",
    "nearest_cells",
    "pack",
    "pull_taut",
    "search",
    "search_many",
    "sees",
    "spread_labels",
    "step_down",
    "transpose",
    "turning_points",
    "unpack_walls",
]

GridTemplate = None  # without a template, _queries/arrays.py builds each map in the general way


def pack(grid: Bits, bits: Bits) -> None:
    bits[:, : (grid.shape[1] + 7) // 8] = np.packbits(grid == 0, axis=1, bitorder="little")


def transpose(source: Bits, target: Bits) -> None:
    pack(np.unpackbits(~source, axis=1, count=len(target), bitorder="little").T, target)


def unpack_walls(bits: Bits, origin: int, stride: int, walls: Bits) -> None:
    count, rows, cols = walls.shape
    lines = bits[:, origin // 8 : (origin + rows * stride) // 8].reshape(count, rows, -1)
    walls[:] = np.unpackbits(~lines, axis=2, count=cols, bitorder="little")


def mark_paths(cell_states: Bits, starts: Cells, lengths: Any, steps: Bits, offsets: Any, mark: int) -> None:
    read = 0
    for grid, (row, col), length in zip(cell_states, starts.tolist(), lengths.tolist(), strict=True):
        if length:
            grid.flat[np.cumsum([row * grid.shape[1] + col, *offsets[steps[read : read + length - 1]]])] = mark
            read += length - 1


def climb_down(heights: Any, row: int, col: int, offsets: tuple[Cell, ...], diagonal: float = 100) -> Cells:
    path = [(row, col)]

    def height_one_step_toward(cell: Cell) -> Any:
        if diagonal == 100 or cell[0] == path[-1][0] or cell[1] == path[-1][1]:
            return heights.item(cell)
        here = heights.item(path[-1])
        return here - (here - heights.item(cell)) * 100 / diagonal

    while True:
        around = [path[-1], *((path[-1][0] + down, path[-1][1] + across) for down, across in offsets)]
        inside = [(y, x) for y, x in around if 0 <= y < heights.shape[0] and 0 <= x < heights.shape[1]]
        if (lowest := min(inside, key=height_one_step_toward)) == path[-1]:
            return np.array(path, np.int32)
        path.append(lowest)


def edt_1d(squared: Floats, spacing: float, beyond: float) -> None:
    padded = np.pad(squared, ((0, 0), (1, 1), (0, 0)), constant_values=beyond)
    lowered = padded.copy()
    for shift in range(1, padded.shape[1]):
        if (rise := ((shift - 0.5) * spacing) ** 2) >= lowered[:, 1:-1].max():
            break
        np.minimum(lowered[:, shift:], padded[:, :-shift] + rise, out=lowered[:, shift:])
        np.minimum(lowered[:, :-shift], padded[:, shift:] + rise, out=lowered[:, :-shift])
    squared[:] = lowered[:, 1:-1]


def build_index(grid_map: Any, max_subgoals: int, budget: int, label_bytes: int) -> None:
    """Return None, because the fallback builds no index and searches for every query."""
