"""The tables that lead agents to their goals. _kernels/agents/fleet.pxd describes the two kinds."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mazefast._backend import backend, kernels

from ..._check.arrays import machine_memory
from ..._errors import MazeError
from ..._grid.codes import Bits, Flat, Floats, Mask, SearchCodes
from ..._grid.grid_map import GridMap
from ..._grid.moves import FOUR
from ..._map.view import MapView
from ..search import search

GOALS_AT_ONCE = 16
SWEEP_BYTES = 32  # for each cell
SITE_BYTES = 16
FEWEST_STEPS = SearchCodes("bibfs", b"", 0)
STEPS_IN_A_FLOAT = 1 << 20  # Past this many of the cheapest step, a float32 may lose one in rounding.
Rows = NDArray[np.int64]


def spare_memory() -> int:
    return machine_memory() // 2


class Tables:
    """A row for each goal, and the planner that reads them."""

    def __init__(self, grid_map: GridMap, count: int, random_state: int) -> None:
        moves, self.grid_map = grid_map.moves, grid_map
        is_level = moves.diagonal_rule == FOUR and grid_map.costs is None and len(set(moves.length_range)) == 1
        self.are_wide = backend() != "c" or not is_level or grid_map.seams is not None
        self.scale = _scale_for(grid_map) if self.are_wide else 1 / moves.length_range[0]
        self.rows = self._new_rows(count)
        self.planner = self.new_planner(random_state)

    def new_planner(self, random_state: int) -> "kernels.Planner":
        return kernels.Planner(self.grid_map, self.are_wide, self.scale, random_state, spare_memory())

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

    def are_swept(self) -> bool:
        """Return True if the tables are made GOALS_AT_ONCE at a time."""
        layout = self.grid_map.layout
        return not self.are_wide and len(layout.shape) == 2 and 16 * SWEEP_BYTES * layout.size < spare_memory()

    def fill(self, rows: Rows, goals: Flat, starts: Flat | None = None) -> Flat:
        """Fill a row for each goal. Given starts, which must each reach their goal, return their fewest steps."""
        layout, lengths, swept = self.grid_map.layout, np.zeros(len(goals), np.int32), 0
        if self.are_swept():
            swept = self.planner.sweep(goals, goals if starts is None else starts, self.rows, rows, lengths)
        if swept == len(goals):
            return lengths
        distances, level = np.zeros(layout.size), MapView(replace(self.grid_map, costs=None, landmarks=None))
        for index in range(swept, len(goals)):
            goal, row = layout.cells_at(goals[index : index + 1]), self.rows[rows[index]]
            kernels.flood(self.grid_map, goal, None, math.inf, False, distances)
            if not self.are_wide:
                row[:] = self._narrow(distances)
            elif self._fit_floats(distances):
                np.multiply(distances, self.scale, out=row.view(np.float32), casting="same_kind")
            else:
                self.planner.fill_strictly(int(goals[index]), row.view(np.float32))
            if starts is not None:
                start = layout.cells_at(starts[index : index + 1])
                lengths[index] = len(search(level, start, goal, FEWEST_STEPS).path) - 1
        return lengths

    def _fit_floats(self, distances: Floats) -> bool:
        """Return True if every step down these distances would still lead down once they are float32."""
        costs, (shortest, longest) = self.grid_map.costs, self.grid_map.moves.length_range
        cheapest, dearest = (shortest * costs.least, longest * costs.greatest) if costs else (shortest, longest)
        limit = STEPS_IN_A_FLOAT * cheapest
        return dearest * len(distances) < limit or not ((distances >= limit) & (distances < np.inf)).any()

    def _narrow(self, distances: Floats) -> Bits:
        with np.errstate(invalid="ignore", over="ignore"):  # what is out of reach is never read
            steps = (distances * self.scale + 0.5).astype(np.int32)
        return np.packbits(steps.astype(np.uint8) & 2, bitorder="little")

    def suit(self, grid_map: GridMap) -> bool:
        """Return True if tables for another version of the map would be of this kind, and fit this scale."""
        is_in_range = not self.are_wide or 2.0**-40 < _scale_for(grid_map) / self.scale < 2.0**40
        return backend() == "c" and grid_map.moves.steps == self.grid_map.moves.steps and is_in_range

    def mend(self, grid_map: GridMap, changed: Rows, old_regions: Flat, rows: Rows, goals: Flat) -> Mask:
        """Move on to another version of the map, and mend some rows. Return which of them were mended."""
        self.grid_map, is_mended = grid_map, np.zeros(len(rows), bool)
        self.planner.mend(grid_map, changed, old_regions, self.rows, rows, goals, is_mended.view(np.uint8))
        return is_mended


def _scale_for(grid_map: GridMap) -> float:
    """Return a power of two that brings the dearest step near 1, so that distances fit a float32."""
    dearest = grid_map.moves.length_range[1] * (grid_map.costs.greatest if grid_map.costs else 1)
    return math.ldexp(1, -max(math.frexp(dearest)[1], -1000))
