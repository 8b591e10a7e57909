"""The tables that lead agents to their goals. _kernels/agents/fleet.pxd describes the two kinds."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazefast._backend import backend, kernels

from ..._check.arrays import machine_memory
from ..._errors import MazeError
from ..._grid.codes import FIRST_STEP, WAIT, Bits, Cells, Flat, Floats, SearchCodes
from ..._grid.grid_map import GridMap
from ..._grid.moves import FOUR
from ..._map.view import MapView
from ..field import FieldData
from ..search import search

GOALS_AT_ONCE = 16
SWEEP_BYTES = 32  # for each cell
SITE_BYTES = 16
FEWEST_STEPS = SearchCodes("bibfs", b"", 0)
BEST_STEPS = np.r_[[WAIT] * FIRST_STEP, np.arange(2 * WAIT) // 2 ^ 2].astype(np.uint32)  # by a field's mark
Rows = NDArray[np.int64]


def spare_memory() -> int:
    return machine_memory() // 2


class Tables:
    """A row for each goal, and the planner that reads them."""

    def __init__(self, grid_map: GridMap, agents: int, count: int, random_state: int) -> None:
        moves, self.grid_map = grid_map.moves, grid_map
        is_level = moves.diagonal_rule == FOUR and grid_map.costs is None and len(set(moves.length_range)) == 1
        self.are_wide = backend() != "c" or not is_level or grid_map.seams is not None
        self.rows = self._new_rows(count)
        self.planner = kernels.Planner(grid_map, agents, self.are_wide, random_state, spare_memory())

    def _new_rows(self, count: int) -> Bits:
        size = self.grid_map.layout.size
        width = 4 * size if self.are_wide else size // 8
        if (needed := count * width + SITE_BYTES * size) > spare_memory():
            raise MazeError(
                f"the tables for {count:,} goals on this map need {needed:,} bytes, which is over half of the memory; "
                "use fewer goals or a smaller map"
            )
        return np.zeros((count, width), np.uint8)

    def grow(self, count: int) -> None:
        rows = self._new_rows(count)
        rows[: len(self.rows)] = self.rows
        self.rows = rows

    def neighborly_order(self, goals: Flat) -> NDArray[np.intp]:
        """Return an order of the goals, in bands down the map, so that those swept together lie near each other."""
        layout = self.grid_map.layout
        band = math.isqrt(GOALS_AT_ONCE * layout.size // len(goals)) + 1
        bands, cols = goals // (band * layout.strides[-2]), (goals - layout.origin) % layout.strides[-2]
        return np.lexsort((np.where(bands & 1, -cols, cols), bands))

    def fill(self, rows: Rows, goals: Flat, starts: Flat | None = None) -> Flat:
        """Fill a row for each goal. Given starts, which must each reach their goal, return their fewest steps."""
        layout, lengths, swept = self.grid_map.layout, np.zeros(len(goals), np.int32), 0
        if not self.are_wide and len(layout.shape) == 2 and 16 * SWEEP_BYTES * layout.size < spare_memory():
            swept = self.planner.sweep(goals, goals if starts is None else starts, self.rows, rows, lengths)
        for index in range(swept, len(goals)):
            goal = layout.cells_at(goals[index : index + 1])
            distances = np.zeros(layout.size)
            kernels.flood(self.grid_map, goal, None, math.inf, False, distances)
            self.rows[rows[index]] = self._wide(goal, distances) if self.are_wide else self._narrow(distances)
            if starts is not None:
                lengths[index] = self._fewest_steps(layout.cells_at(starts[index : index + 1]), goal)
        return lengths

    def _wide(self, goal: Cells, distances: Floats) -> Any:
        parents = FieldData(self.grid_map, self.grid_map.layout.whole, goal, None, False, "", distances).parents
        leading = (distances.view(np.uint64) >> np.uint64(31)).astype(np.uint32)
        return (leading & ~np.uint32(WAIT) | BEST_STEPS.take(parents)).view(np.uint8)

    def _narrow(self, distances: Floats) -> Bits:
        with np.errstate(invalid="ignore", over="ignore"):  # what is out of reach is never read
            steps = (distances / self.grid_map.moves.length_range[0] + 0.5).astype(np.int32)
        return np.packbits(steps.astype(np.uint8) & 2, bitorder="little")

    def _fewest_steps(self, start: Cells, goal: Cells) -> int:
        level = replace(self.grid_map, costs=None, landmarks=None)
        return len(search(MapView(level), start, goal, FEWEST_STEPS).path) - 1
