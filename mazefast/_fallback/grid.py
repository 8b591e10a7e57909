"""A map unpacked into things that Python indexes quickly."""

import math
from collections.abc import Iterator
from functools import cache
from operator import mul
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from .._grid.codes import Cell, Ends
from .._grid.costs import MEAN_OF_CELLS, PER_STEP
from .._grid.grid_map import GridMap
from .._grid.seams import Seams
from .._grid.uneven import is_forward

NOWHERE = 0  # the parent of an end point; cell 0 lies in the margin
TIE_ORDER = (2, 3, 0, 1, 5, 6, 7, 4)  # E, S, W, N, then clockwise from NE; any other steps follow


class Grid:
    """The twin of _kernels/model/grid.pxd. A search moves through the map by `neighbors` and `edge_cost`."""

    def __init__(self, grid_map: GridMap) -> None:
        layout, moves = grid_map.layout, grid_map.moves
        self.layout, self.moves, self.costs = layout, moves, grid_map.costs
        self.offsets = [int(np.dot(step.deltas, layout.strides)) for step in moves.steps]
        self.lengths = [step.length for step in moves.steps]
        self.uneven = grid_map.movement.uneven
        self.wrap = grid_map.movement.wraps(len(layout.shape))
        self.plane: Any = None if self.costs is None else self.costs.plane.data
        self.is_open = np.unpackbits(grid_map.passable_bits, bitorder="little").tobytes()
        self.legal = [each.data for each in self._legal_steps(grid_map)]
        order = [step for step in (*TIE_ORDER, *range(8, len(self.offsets))) if step < len(self.offsets)]
        self._listed = cache(lambda steps: [step for step in order if steps >> step & 1])
        self._listed_offsets = cache(lambda steps: [self.offsets[step] for step in self._listed(steps)])
        self.links: dict[int, list[tuple[int, int, list[float]]]] = {}  # the other cell, the step back, and two costs
        self.irregular = b""
        if (seams := grid_map.seams) is not None:
            self.irregular = np.unpackbits(seams.irregular, bitorder="little").tobytes()
            arrays = seams.cells, seams.others, seams.steps_back, seams.weights
            for cell, other, back, weights in zip(*(each.tolist() for each in arrays), strict=True):
                self.links.setdefault(cell, []).append((other, back, weights))

    def _legal_steps(self, grid_map: GridMap) -> Iterator[NDArray[np.uint64]]:
        """Yield each cell's legal steps as bits: one array for searching forward, and then one for backward."""
        layout, moves, is_open = self.layout, self.moves, np.frombuffer(self.is_open, bool)
        legal = np.zeros(layout.size, np.uint64)
        for number, (step, offset) in enumerate(zip(moves.steps, self.offsets, strict=True)):
            lands = np.roll(is_open, -offset)
            if grid_map.movement.wrap:
                edges = np.flatnonzero(np.unpackbits(cast(Seams, grid_map.seams).irregular, bitorder="little"))
                lands[edges] = is_open[[self._wrapped(cell, number) for cell in edges.tolist()]]
            if step.needs_any:
                lands &= (~legal & np.uint64(step.needs_all) == 0) & (legal & np.uint64(step.needs_any) != 0)
            legal |= lands.astype(np.uint64) << np.uint64(number)
        for backward in (False, True):
            allowed = np.full(layout.size, moves.allowed[backward], np.uint64)
            if moves.hexagons and moves.allowed_on_odd_lines:
                np.moveaxis(layout.unpadded(allowed), moves.hexagons.axis, 1)[1::2] = moves.allowed_on_odd_lines[
                    backward
                ]
            yield legal & allowed

    def _wrapped(self, cell: int, step: int) -> int:
        moved = zip(self.place(cell), self.moves.steps[step].deltas, self.layout.shape, self.wrap, strict=True)
        position = [(along + delta) % side if wraps else along + delta for along, delta, side, wraps in moved]
        return int(self.layout.origin + sum(map(mul, position, self.layout.strides)))

    def follow(self, cell: int, step: int) -> int:
        if step >= len(self.offsets):
            return self.links[cell][step - len(self.offsets)][0]
        return self._wrapped(cell, step) if self.irregular and self.irregular[cell] else cell + self.offsets[step]

    def way_back(self, cell: int, step: int) -> int:
        return self.links[cell][step - len(self.offsets)][1] if step >= len(self.offsets) else step ^ 2

    def neighbors(self, cell: int, backward: bool = False) -> list[tuple[int, int]]:
        """Return each step that may leave a cell, and where it leads. If `backward`, the steps undo those into it."""
        steps, offsets = self._listed(self.legal[backward][cell]), self.offsets
        if not self.irregular and (self.costs is None or self.costs.cost_model != PER_STEP):
            return [(step, cell + offsets[step]) for step in steps]
        steps = [*steps, *range(len(offsets), len(offsets) + len(self.links.get(cell, ())))]
        pairs = ((step, self.follow(cell, step)) for step in steps)
        return [
            (step, neighbor)
            for step, neighbor in pairs
            if self.is_open[neighbor] and self.edge_cost(cell, neighbor, step, backward) < math.inf
        ]

    def offsets_from(self, cell: int, backward: bool = False) -> list[int]:
        """Return the offset from a cell to each of its `neighbors`. Without seams or costs, the list is cached."""
        if self.irregular or self.costs is not None:
            return [neighbor - cell for _, neighbor in self.neighbors(cell, backward)]
        return self._listed_offsets(self.legal[backward][cell])

    def lengths_near(self, cell: int) -> Any:
        """Return the length of each step that is kept at a cell."""
        if self.uneven is None or self.moves.lengths_by_block is None:
            return self.lengths
        return self.moves.lengths_by_block[self.uneven.block_of(*self.place(cell))]

    def length(self, cell: int, neighbor: int, step: int) -> float:
        return float(self.lengths_near(cell if is_forward(self.moves.steps[step].deltas) else neighbor)[step])

    def edge_cost(self, cell: int, neighbor: int, step: int, backward: bool = False) -> float:
        if step >= len(self.offsets):
            return self.links[cell][step - len(self.offsets)][2][backward]
        weight = self.length(cell, neighbor, step) if self.uneven else self.lengths[step]
        if self.costs is None:
            return weight
        if self.costs.cost_model == PER_STEP:
            size = self.layout.size
            return float(self.plane[(step ^ 2) * size + neighbor if backward else step * size + cell])
        if self.costs.cost_model == MEAN_OF_CELLS:
            return weight * float(0.5 * (self.plane[cell] + self.plane[neighbor]))
        return weight * float(self.plane[cell if backward else neighbor])

    def cells(self, ends: Ends) -> list[int]:
        return list(self.layout.flat(ends).reshape(-1).tolist())

    def place(self, cell: int) -> Cell:
        cell, position = cell - self.layout.origin, []
        for stride in self.layout.strides:
            along, cell = divmod(cell, stride)
            position.append(along)
        return tuple(position)


def squared_gap(a: Cell, b: Cell) -> int:
    return sum((one - other) ** 2 for one, other in zip(a, b, strict=True))


class Workspace:
    work = 0

    def __init__(self, reused: bool) -> None:
        self._bound: tuple[GridMap, Grid] | None = None
        self.corner_graph: Any = None

    def bind(self, grid_map: GridMap) -> Grid:
        if self._bound is None or self._bound[0] is not grid_map:
            self._bound, self.corner_graph = (grid_map, Grid(grid_map)), None
        return self._bound[1]
