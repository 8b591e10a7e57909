"""What passes between the blocks of a raster: the cost, height, distance and label of each cell on a rim."""

import numpy as np
from numpy.typing import NDArray

from .._grid.codes import Cell, Cells, Floats
from .._grid.layout import Window
from ._block import Halo, Seeds, Survey, rim_of
from ._layer import Chunks
from ._sources import Labels

Slots = NDArray[np.int64]


class Seams:
    """A slot for each cell in the first and last rows and columns of the blocks.

    A cell is "fresh" if another block has lowered its distance, and its own block has yet to pass that on.
    """

    def __init__(self, chunks: Chunks, wraps: bool, has_heights: bool) -> None:
        self.starts = [np.cumsum([0, *sizes]) for sizes in chunks]
        self.shape, self.wraps = tuple(int(starts[-1]) for starts in self.starts), wraps
        self.lines = [np.full(side, -1) for side in self.shape]  # for each row and column, which seam it is
        for lines, starts in zip(self.lines, self.starts, strict=True):
            edges = np.union1d(starts[:-1], starts[1:] - 1)
            lines[edges] = np.arange(len(edges))
        self.in_rows = (self.lines[0].max() + 1) * self.shape[1]
        size = self.in_rows + (self.lines[1].max() + 1) * self.shape[0]
        self.costs, self.heights = np.full(size, np.inf), np.zeros(size) if has_heights else None
        self.distances, self.labels, self.is_fresh = (
            np.full(size, np.inf),
            np.zeros(size, np.int32),
            np.zeros(size, bool),
        )
        self.waiting: dict[Cell, float] = {}  # the blocks that have fresh cells or sources, with their least distances

    def _on_map(self, window: Window, cells: Cells) -> tuple[Slots, Slots]:
        return window[0].start + cells[:, 0].astype(np.int64), (
            window[1].start + cells[:, 1].astype(np.int64)
        ) % self.shape[1]

    def slots(self, window: Window, cells: Cells) -> Slots:
        rows, cols = self._on_map(window, cells)
        in_a_column = self.in_rows + self.lines[1][cols] * self.shape[0] + rows
        line = self.lines[0][rows]
        return np.asarray(np.where(line >= 0, line * self.shape[1] + cols, in_a_column))

    def keep(self, window: Window, survey: Survey) -> None:
        self.costs[slots := self.slots(window, rim_of(window))] = survey.costs
        if self.heights is not None:
            self.heights[slots] = survey.heights

    def grown(self, window: Window) -> tuple[range, range]:
        """Return the rows and columns of a block and its halo. If the map wraps, a column may lie beyond its edge."""
        (rows, cols), beyond = window, int(self.wraps)
        return (
            range(max(rows.start - 1, 0), min(rows.stop + 1, self.shape[0])),
            range(max(cols.start - 1, -beyond), min(cols.stop + 1, self.shape[1] + beyond)),
        )

    def halo_of(self, window: Window) -> Halo:
        rows, cols = self.grown(window)
        cells = rim_of((slice(rows.start, rows.stop), slice(cols.start, cols.stop)))
        cells += np.array([rows.start - window[0].start, cols.start - window[1].start], np.int32)
        cells = cells[((cells < 0) | (cells >= [span.stop - span.start for span in window])).any(axis=1)]
        slots = self.slots(window, cells)
        return Halo(cells, self.costs[slots], None if self.heights is None else self.heights[slots])

    def values_at(self, window: Window, cells: Cells) -> Seeds:
        """Return the distances and labels of the open ones among these cells."""
        slots = self.slots(window, cells)
        is_open = self.costs[slots] < np.inf
        return Seeds(cells[is_open], self.distances[slots[is_open]], self.labels[slots[is_open]])

    def take_fresh(self, window: Window) -> Seeds:
        rim = rim_of(window)
        slots = self.slots(window, rim)
        fresh, self.is_fresh[slots] = rim[self.is_fresh[slots]], False
        return self.values_at(window, fresh)

    def lower(self, window: Window, cells: Cells, distances: Floats, labels: Labels, *, are_fresh: bool) -> None:
        """Keep the distances that are lower than those known. If they are fresh, their blocks must be solved again."""
        slots = self.slots(window, cells)
        order = np.argsort(distances)  # A halo that goes right round the globe holds a cell twice.
        firsts = order[np.unique(slots[order], return_index=True)[1]]
        gains = firsts[distances[firsts] < self.distances[slots[firsts]]]
        slots, distances = slots[gains], distances[gains]
        self.distances[slots], self.labels[slots], self.is_fresh[slots] = distances, labels[gains], are_fresh
        if are_fresh:
            places = zip(self.starts, self._on_map(window, cells[gains]), strict=True)
            down, across = (np.searchsorted(starts, along, "right") - 1 for starts, along in places)
            owners = down * len(self.starts[1]) + across
            for owner in np.unique(owners).tolist():
                block = divmod(owner, len(self.starts[1]))
                self.waiting[block] = min(self.waiting.get(block, np.inf), distances[owners == owner].min())

    def join_twins(self) -> None:
        """On a globe whose last column is its first again, give each of the two the lower of their distances."""
        whole, rows = tuple(slice(0, side) for side in self.shape), np.arange(self.shape[0], dtype=np.int32)
        twins = [np.stack([rows, np.full_like(rows, col)], 1) for col in (0, self.shape[1] - 1)]
        are_open = np.all([self.costs[self.slots(whole, cells)] < np.inf for cells in twins], axis=0)
        for cells, others in (twins, twins[::-1]):
            _, distances, labels = self.values_at(whole, others[are_open])
            self.lower(whole, cells[are_open], distances, labels, are_fresh=True)
