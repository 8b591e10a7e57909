"""The kernels' answers in pure Python, without their optimisations. _kernels/core.pyi documents each function."""

from typing import Any

import numpy as np

from .._grid.codes import Bits
from .field import flood, follow, label_regions, spread_labels
from .generate import carve
from .grid import line_cost, workspace
from .search import search, search_many

__all__ = [
    "build_index",
    "carve",
    "flood",
    "follow",
    "label_regions",
    "line_cost",
    "pack",
    "search",
    "search_many",
    "search_plain",
    "solve_small",
    "spread_labels",
    "transpose",
    "workspace",
]


def pack(grid: Bits, bits: Bits) -> None:
    bits[:, : (grid.shape[1] + 7) // 8] = np.packbits(grid == 0, axis=1, bitorder="little")


def transpose(source: Bits, target: Bits) -> None:
    pack(np.unpackbits(~source, axis=1, count=len(target), bitorder="little").T, target)


def solve_small(grid: Any, start: Any, goal: Any) -> None:
    """There is no short cut here: the general way is as quick."""


def search_plain(space: Any, terrain: Any, start: Any, goal: Any) -> None:
    """Nor here."""


def build_index(terrain: Any, most_corners: int, budget: int) -> None:
    """There is no index here: queries search."""
