"""Where a map joins itself: edges that wrap, and links."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .codes import Bits, Cell, Floats
from .layout import Layout

Link = tuple[Cell, Cell, float]


@dataclass(frozen=True, slots=True, eq=False)
class Seams:
    """A map's wrapped edges and links, as the kernels read them.

    A link has an end at each of its two cells. The ends at a cell are numbered as steps, after the table of moves.
    """

    wrap: tuple[bool, ...]
    irregular: Bits  # set on the cells that have an end, or from which a step may wrap
    cells: NDArray[np.int64]  # the flat index of each end's cell, sorted
    others: NDArray[np.int64]  # the cell at the other end
    steps_back: NDArray[np.uint8]  # the other end's step
    weights: Floats  # the costs of leaving by each end and of arriving by it; `inf` against a one-way link

    @property
    def weight_range(self) -> tuple[float, float]:
        paid = self.weights[np.isfinite(self.weights)]
        return float(paid.min()), float(paid.max())


def seams_of(layout: Layout, wrap: tuple[bool, ...], links: tuple[Link, ...], steps: int) -> Seams:
    weights: dict[tuple[int, int], list[float]] = {}
    for tail, head, weight in links:
        one, other = layout.flat([tail, head]).tolist()
        for way, end in enumerate([(one, other), (other, one)] if one != other and weight < np.inf else []):
            both = weights.setdefault(end, [np.inf, np.inf])
            both[way] = min(both[way], weight)
    ends = {end: index for index, end in enumerate(sorted(weights))}
    cells, others = np.array(list(ends), np.int64).reshape(-1, 2).T.copy()
    opposite = np.array([ends[other, one] for one, other in ends], np.int64)
    irregular = np.zeros(layout.size, bool)
    irregular[cells] = True
    for axis in np.flatnonzero(wrap):
        edges = np.moveaxis(layout.unpadded(irregular), axis, 0)
        edges[: layout.reach] = edges[-layout.reach :] = True
    steps_back = (steps + opposite - np.searchsorted(cells, others)).astype(np.uint8)
    table = np.array([weights[end] for end in ends], np.float64).reshape(-1, 2)
    return Seams(wrap, np.packbits(irregular, bitorder="little"), cells, others, steps_back, table)
