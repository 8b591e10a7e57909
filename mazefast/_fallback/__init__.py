"""The general searches in pure Python, without the accelerators. _kernels/__init__.pyi documents each function."""

from typing import Any

import numpy as np

from .._grid.codes import Bits
from .field import flood, follow, label_regions, spread_labels
from .generate import carve
from .grid import Workspace, mean_cost
from .search import search, search_many

__all__ = [
    "Workspace",
    "build_index",
    "carve",
    "flood",
    "follow",
    "label_regions",
    "mean_cost",
    "pack",
    "search",
    "search_many",
    "search_plain",
    "solve_plain",
    "spread_labels",
    "transpose",
]


def pack(grid: Bits, bits: Bits) -> None:
    bits[:, : (grid.shape[1] + 7) // 8] = np.packbits(grid == 0, axis=1, bitorder="little")


def transpose(source: Bits, target: Bits) -> None:
    pack(np.unpackbits(~source, axis=1, count=len(target), bitorder="little").T, target)


def solve_plain(cells: Any, start: Any, goal: Any) -> None:
    """There is no shortcut here: the general way is as quick."""


def search_plain(space: Any, terrain: Any, start: Any, goal: Any) -> None:
    """Nor here."""


def build_index(terrain: Any, most_corners: int, budget: int) -> None:
    """There is no index here: queries search."""
