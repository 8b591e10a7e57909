"""The answers for a stack of grids."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._backend import kernels
from .._grid.codes import ON_PATH, Bits, Cell, Cells, Chunk, Diagonal
from .._grid.layout import Layout
from .._grid.moves import SQUARE_STEPS
from .checks import new_stack
from .maze import Maze
from .solution import Solutions

DELTAS = np.array(SQUARE_STEPS, np.int32)


class StackSolutions(Solutions):
    """Each grid is kept as a padded bitmap, and each path as a place in SQUARE_STEPS for each step."""

    def __init__(
        self,
        shape: Cell,
        bits: Bits,
        cost: NDArray[Any] | None,
        diagonal: Diagonal,
        starts: Cells,
        goals: Cells,
        paths: bool,
        chunks: list[Chunk],
    ) -> None:
        self._maps = shape, bits, cost, diagonal
        self._keep(starts, goals, paths, chunks)
        self._step_bounds = [np.r_[0, np.cumsum(np.maximum(chunk[1] - 1, 0))] for chunk in chunks]

    def _walls(self, part: slice) -> Bits:
        layout, bits = Layout(self._maps[0]), self._maps[1][part]
        walls = new_stack((len(bits), *layout.shape), np.uint8)
        if len(bits):
            kernels.unpack_walls(bits, layout.origin, layout.strides[0], walls)
        return walls

    def _maze_at(self, place: int) -> tuple[Any, int]:
        return (self._made, (place,)), 0

    def _made(self, place: int) -> Maze:
        _, _, cost, diagonal = self._maps
        prices = None if cost is None else cost[place % len(cost)]
        ends = {"start": self._starts[place], "goal": self._goals[place]}
        return Maze(self._walls(slice(place, place + 1))[0], cost=prices, diagonal=diagonal, **ends)

    def _path_in(self, number: int, inner: int) -> Cells:
        begin, end = self._step_bounds[number][inner : inner + 2].tolist()
        moves = np.concatenate(
            [self._starts[self._firsts[number] + inner][None], DELTAS[self._chunks[number][2][begin:end]]]
        )
        return moves.cumsum(axis=0, dtype=np.int32)[: self._chunks[number][1][inner]]

    def _marked(self) -> NDArray[np.uint8]:
        marks = self._walls(slice(None))
        offsets = DELTAS.astype(np.int64) @ (marks.shape[2], 1)
        for (first, last), (_, lengths, steps, _) in zip(pairwise(self._firsts), self._chunks, strict=True):
            kernels.mark_paths(
                marks[first:last], self._starts[first:last], lengths, steps.view(np.uint8), offsets, ON_PATH
            )
        return marks

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return StackSolutions, (*self._maps, self._starts, self._goals, self._has_paths, self._chunks)
