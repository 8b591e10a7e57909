"""A terrain unpacked into things that Python indexes quickly."""

import math
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from .._grid.codes import Cell, Cells, Ends
from .._grid.costs import MEAN_OF_CELLS
from .._grid.terrain import Terrain

NOWHERE = 0  # the parent of an end point; cell 0 lies in the margin
TIE_ORDER = (2, 3, 0, 1, 5, 6, 7, 4)  # E, S, W, N, then clockwise from NE; any other steps follow


class Grid:
    """The twin of _kernels/grid.pxd. A search learns all that it knows from `neighbors` and `step_price`."""

    def __init__(self, terrain: Terrain) -> None:
        self.layout, self.moves, self.costs = terrain.layout, terrain.moves, terrain.costs
        self.offsets = [int(np.dot(step.deltas, self.layout.strides)) for step in self.moves.steps]
        self.lengths = [step.length for step in self.moves.steps]
        is_open = np.unpackbits(terrain.bits, bitorder="little").astype(np.uint64)
        legal = np.zeros_like(is_open)
        for number, (step, offset) in enumerate(zip(self.moves.steps, self.offsets, strict=True)):
            lands = np.roll(is_open, -offset)
            if step.needs_any:
                lands *= (~legal & np.uint64(step.needs_all) == 0) & (legal & np.uint64(step.needs_any) != 0)
            legal |= lands << np.uint64(number)
        self.is_open, self.legal = is_open.astype(np.uint8).tobytes(), legal.data
        self.plane: Any = None if self.costs is None else self.costs.plane.data
        order = [step for step in (*TIE_ORDER, *range(8, len(self.offsets))) if step < len(self.offsets)]
        self._listed = cache(lambda steps: [step for step in order if steps >> step & 1])

    def neighbors(self, cell: int, backward: bool = False) -> list[tuple[int, int]]:
        """Each step that may leave a cell, and where it leads; if `backward`, each that undoes a step into it."""
        offsets = self.offsets
        return [(step, cell + offsets[step]) for step in self._listed(self.legal[cell] & self.moves.allowed[backward])]

    def step_price(self, cell: int, neighbor: int, step: int, backward: bool = False) -> float:
        price: float = self.lengths[step]
        if self.costs is None:
            return price
        if self.costs.pricing == MEAN_OF_CELLS:
            return price * float(0.5 * (self.plane[cell] + self.plane[neighbor]))
        return price * float(self.plane[cell if backward else neighbor])

    def cells(self, ends: Ends) -> list[int]:
        return list(self.layout.flat(ends).reshape(-1).tolist())

    def place(self, cell: int) -> Cell:
        cell, place = cell - self.layout.origin, []
        for stride in self.layout.strides:
            along, cell = divmod(cell, stride)
            place.append(along)
        return tuple(place)


def squared_gap(a: Cell, b: Cell) -> int:
    return sum((one - other) ** 2 for one, other in zip(a, b, strict=True))


class Workspace:
    def __init__(self, reused: bool) -> None:
        self._bound: tuple[Terrain, Grid] | None = None

    def bind(self, terrain: Terrain) -> Grid:
        if self._bound is None or self._bound[0] is not terrain:
            self._bound = terrain, Grid(terrain)
        return self._bound[1]


def mean_cost(space: Workspace, terrain: Terrain, cells: Cells, first: int, last: int) -> float:
    """Time runs from 0 to 1. Along an axis that the line spans by n cells, it crosses at (2k + 1) / 2n."""
    grid, crossings = space.bind(terrain), dict[Fraction, list[int]]()
    for span, stride in zip((cells[last] - cells[first]).tolist(), grid.layout.strides, strict=True):
        for crossed in range(abs(span)):
            crossings.setdefault(Fraction(2 * crossed + 1, 2 * abs(span)), []).append(stride if span > 0 else -stride)
    (cell,), time, total = grid.cells(cells[first]), Fraction(0), 0.0
    for leaving, offsets in [*sorted(crossings.items()), (Fraction(1), [])]:
        total += float(leaving - time) * (1 if grid.plane is None else grid.plane[cell])
        if not all(grid.is_open[cell + sum(some)] for some in product(*((0, offset) for offset in offsets))):
            return math.inf
        cell, time = cell + sum(offsets), leaving
    return total
