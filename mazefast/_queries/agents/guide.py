"""A crowd's tables, which follow its goals and its maze's edits."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._grid.codes import Flat
from ..._grid.costs import MEAN_OF_CELLS, PER_STEP
from ..._grid.grid_map import GridMap
from ..._map.build import cell_costs, map_from_bitmap, snapshot
from ..._map.prepare import regions_of
from .tables import Rows, Tables

SPARE_ROWS, SPARE_BYTES = 16, 1 << 24  # Tables of goals that no agent has now are kept in the larger of these.
AGAINST_A_LANE = 3
MAX_MENDED_SHARE = 1 / 256  # If more of the cells than this change at once, new tables are quicker.


class Guide:
    """A table for each goal, on a copy of the map. A goal that no agent has keeps its row until that is needed."""

    def __init__(self, grid_map: GridMap, closed: Flat, goals: Flat, has_lanes: bool, random_state: int) -> None:
        """`closed` lists cells that are to count as walls."""
        self.version, self.closed, self.has_lanes = grid_map.version, closed, has_lanes
        self.copy = _copy_of(grid_map, closed)
        steered = _with_lanes(self.copy) if has_lanes else self.copy
        self.tables = Tables(steered, len(np.unique(goals)) + SPARE_ROWS, random_state)
        self.regions = regions_of(self.copy)
        self.row_at = np.full(grid_map.layout.size, -1, np.int32)
        self.goal_of = np.zeros(len(self.tables.rows), np.int32)  # each row's goal, or 0 for none

    def mend(self, grid_map: GridMap, closed: Flat, goals: Flat) -> bool:
        """Bring the tables of some goals up to date, and drop the rest. Return False if all must be made anew."""
        copy, tables = _copy_of(grid_map, closed), self.tables
        steered = _with_lanes(copy) if self.has_lanes else copy
        if not tables.suit(steered) or (copy.costs is None) != (self.copy.costs is None):
            return False
        changed, regions = _changed_cells(self.copy, copy), regions_of(copy)
        in_use = self.row_at[goals[regions[goals] > 0]]
        is_small = len(changed) <= 9 + MAX_MENDED_SHARE * copy.layout.size
        kept = np.zeros(len(self.goal_of) + 1, bool)
        kept[in_use] = is_small
        rows = np.flatnonzero(kept[:-1]).astype(np.int64)
        kept[rows] = tables.mend(steered, changed, self.regions, rows, self.goal_of[rows])
        self.row_at[self.goal_of[~kept[:-1]]] = -1
        self.goal_of[~kept[:-1]] = 0
        self.version, self.closed, self.copy, self.regions = grid_map.version, closed, copy, regions
        return True

    def stand_ins(self, cells: Flat, goals: Flat) -> Flat:
        """Return the goals, with a cell beside each one that is closed, so that agents still gather there."""
        if not len(self.closed):
            return goals
        goals, regions = goals.copy(), self.regions.take(cells)
        for goal in np.intersect1d(goals, self.closed).tolist():
            is_bound = (goals == goal) & (regions > 0)
            for cell in self.tables.planner.neighbors(goal):
                goals[is_bound & ((cells == cell) | ((goals == goal) & (regions == self.regions[cell])))] = cell
        return goals

    def rows_for(self, cells: Flat, goals: Flat) -> Rows:
        """Return the row of each agent's table, or -1 if its goal is out of reach. Missing tables are made."""
        regions = self.regions.take(cells)
        in_reach = (regions == self.regions.take(goals)) & (regions > 0)
        rows = self.row_at.take(goals)
        if (is_new := in_reach & (rows < 0)).any():
            self._add(np.unique(goals[is_new]), rows)
            rows = self.row_at.take(goals)
        return np.where(in_reach, rows, -1).astype(np.int64)

    def _add(self, goals: Flat, in_use: Flat) -> None:
        """Make tables in empty rows, or in new ones while they take little memory, or else in those not in use."""
        is_free, count = np.ones(len(self.goal_of) + 1, bool), len(self.goal_of)
        is_free[in_use] = is_free[-1] = False
        missing, is_small = len(goals) - int(is_free.sum()), 2 * self.tables.rows.nbytes <= SPARE_BYTES
        if missing > 0 or (is_small and count - np.count_nonzero(self.goal_of) < len(goals)):
            more = max(missing, 0) + (count if is_small else count // 4)
            self.tables.grow(count + more)
            self.goal_of, is_free = np.pad(self.goal_of, (0, more)), np.r_[is_free[:-1], [True] * more]
        free = np.flatnonzero(is_free).astype(np.int64)
        rows = free[np.argsort(self.goal_of[free] > 0, kind="stable")[: len(goals)]]
        goals = goals[self.tables.neighborly_order(goals)]
        self.row_at[self.goal_of[rows]] = -1
        self.goal_of[rows] = goals
        self.tables.fill(rows, goals)
        self.row_at[goals] = rows


def _copy_of(grid_map: GridMap, closed: Flat) -> GridMap:
    copy = snapshot(grid_map, grid_map.layout.whole)
    np.bitwise_and.at(copy.passable_bits, closed >> 3, ~(1 << (closed & 7)).astype(np.uint8))
    return copy


def _changed_cells(old: GridMap, new: GridMap) -> NDArray[np.int64]:
    octets = np.flatnonzero(old.passable_bits != new.passable_bits)
    flips = np.unpackbits((old.passable_bits[octets] ^ new.passable_bits[octets])[:, None], 1, bitorder="little")
    cells = (8 * octets[:, None] + np.arange(8))[flips.view(bool)]
    if old.costs is not None and new.costs is not None:
        cells = np.union1d(cells, np.flatnonzero(old.costs.plane != new.costs.plane))
    return np.asarray(cells, np.int64)


def _with_lanes(grid_map: GridMap) -> GridMap:
    """Return the map on which even rows run east and even columns south, and odd ones the other way."""
    layout, costs = grid_map.layout, cell_costs(grid_map)
    costs = np.ones(layout.shape) if costs is None else np.where(grid_map.walls(), 1.0, costs)
    rows, cols = (np.broadcast_to(each, layout.shape) for each in np.indices(layout.shape, sparse=True)[-2:])

    def step_cost(here: Any, there: Any, length: Any) -> Any:
        paid = (costs[here] + costs[there]) / 2 if grid_map.movement.cost_model == MEAN_OF_CELLS else costs[there]
        is_against = np.zeros(paid.shape, bool)
        for along, lanes in (cols, rows), (rows, cols):
            moved = along[there] - along[here]
            is_against |= np.where(np.abs(moved) > 1, -np.sign(moved), moved) == 2 * (lanes[here] & 1) - 1
        return length * paid * np.where(is_against, AGAINST_A_LANE, 1)

    return map_from_bitmap(layout, grid_map.passable_bits, step_cost, replace(grid_map.movement, cost_model=PER_STEP))
