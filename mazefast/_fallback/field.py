"""Distance fields and regions."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from .._grid.codes import END_POINT, FIRST_STEP, FOUR, SQUEEZE, Bits, Ends, Path
from .._grid.layout import Layout
from .dijkstra import settle, straightest_parent
from .grid import Grid, offsets_for, points_of
from .unweighted import NOWHERE, flood_order

if TYPE_CHECKING:
    from .._core.build import Terrain


def flood(
    terrain: "Terrain", sources: Ends, limit: float, outward: bool, distance: NDArray[np.float64], marks: Bits
) -> None:
    grid = Grid.of(terrain)
    if not outward:  # the search runs against the traveller, who enters the cells that it leaves
        grid.leaving_share = 1 - grid.leaving_share
    settled = settle(grid, grid.cells(sources), set(), limit)
    for cell, (here, _) in settled.items():
        parent = straightest_parent(grid, settled, cell)
        distance[cell] = here
        marks[cell] = END_POINT if parent == NOWHERE else FIRST_STEP + 2 * grid.offsets.index(cell - parent)


def _way_back(marks: Bits, offsets: list[int], cell: int) -> Iterator[int]:
    yield cell
    while (mark := marks.item(cell)) >= FIRST_STEP:
        cell -= offsets[(mark - FIRST_STEP) // 2]
        yield cell


def follow(marks: Bits, cols: int, row: int, col: int) -> Path:
    layout = Layout(0, cols)
    return points_of(layout, _way_back(marks, offsets_for(layout), layout.flat(row, col)))


def spread_labels(marks: Bits, cols: int, labels: NDArray[np.int32]) -> None:
    offsets = offsets_for(Layout(0, cols))
    for first in np.flatnonzero(marks).tolist():
        walked = []
        for cell in _way_back(marks, offsets, first):
            walked.append(cell)
            if labels[cell] >= 0:
                break
        labels[walked] = labels[walked[-1]]


def label_regions(bits: Bits, squeeze: bool, labels: NDArray[np.int32]) -> None:
    layout = Layout(*labels.shape)
    grid, padded, count = Grid(layout, bits, SQUEEZE if squeeze else FOUR), np.zeros(layout.size, np.int32), 0
    for cell, is_open in enumerate(grid.open):
        if is_open and not padded[cell]:
            count += 1
            padded[list(flood_order(grid, [cell], set()))] = count
    labels[:] = layout.plain(padded)
