"""The state of a crowd, and its ticks."""

from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._check.arrays import as_any_array
from ..._errors import MazeError
from ..._grid.codes import Cells, Flat
from ..._grid.grid_map import GridMap
from ..._grid.layout import Layout
from ..._map.prepare import regions_of
from ..._map.view import MapView
from .checks import check_goals, check_map, check_seed, check_starts
from .tables import Tables

SPARE_ROWS = 16


class Guide:
    """The tables for one version of a map. A goal that no agent has any more keeps its row until the row is needed."""

    def __init__(self, grid_map: GridMap, goals: Flat, random_state: int) -> None:
        self.tables = Tables(grid_map, len(goals), len(np.unique(goals)) + SPARE_ROWS, random_state)
        self.version, self.regions = grid_map.version, regions_of(grid_map)
        self.row_at = np.full(grid_map.layout.size, -1, np.int32)
        self.goal_of = np.zeros(len(self.tables.rows), np.int32)  # each row's goal, or 0 for none

    def set_goals(self, cells: Flat, goals: Flat) -> None:
        regions = self.regions.take(cells)
        in_reach = (regions == self.regions.take(goals)) & (regions > 0)
        rows = self.row_at.take(goals)
        if (is_new := in_reach & (rows < 0)).any():
            self._add(np.unique(goals[is_new]), rows)
            rows = self.row_at.take(goals)
        self.tables.planner.set_goals(goals, self.tables.rows, np.where(in_reach, rows, np.int64(-1)).astype(np.int64))

    def _add(self, goals: Flat, in_use: Flat) -> None:
        is_free = np.ones(len(self.goal_of) + 1, bool)
        is_free[in_use] = is_free[-1] = False
        if (missing := len(goals) - int(is_free.sum())) > 0:
            more = missing + len(self.goal_of) // 4
            self.tables.grow(len(self.goal_of) + more)
            self.goal_of, is_free = np.pad(self.goal_of, (0, more)), np.r_[is_free[:-1], [True] * more]
        free = np.flatnonzero(is_free).astype(np.int64)
        rows = free[np.argsort(self.goal_of[free] > 0, kind="stable")[: len(goals)]]
        goals = goals[self.tables.neighborly_order(goals)]
        self.row_at[self.goal_of[rows]] = -1
        self.goal_of[rows] = goals
        self.tables.fill(rows, goals)
        self.row_at[goals] = rows


class CrowdState:
    def __init__(self, layout: Layout, cells: Any, goals: Any, order: Any, random_state: int) -> None:
        self.layout, self.lock, self.random_state = layout, Lock(), random_state
        self.cells, self.goals, self.order = (np.array(each, np.int32) for each in (cells, goals, order))
        self.guide: Guide | None = None

    def coordinates(self, cells: Flat) -> Cells:
        guide = self.guide
        return self.layout.cells_at(cells) if guide is None else guide.tables.planner.places(cells)

    def step(self, view: MapView) -> None:
        guide = self.follow(view.grid_map)
        guide.set_goals(self.cells, self.goals)
        planner = guide.tables.planner
        self.cells, self.order, self.random_state = *planner.tick(self.cells, self.order), planner.random_state

    def follow(self, grid_map: GridMap) -> Guide:
        if self.guide is None or self.guide.version != grid_map.version:
            self.guide = None  # so that two sets of tables are never held at once
            self.guide = Guide(grid_map, self.goals, self.random_state)
        return self.guide

    def retarget(self, view: MapView, agents: Any, goals: Any) -> None:
        numbers = _check_agents(agents, len(self.goals))
        self.goals[numbers] = check_goals(goals, len(numbers), view.grid_map)


def set_out(view: MapView, starts: Any, goals: Any, seed: int) -> CrowdState:
    check_map(grid_map := view.grid_map, "crowd")
    cells = check_starts(starts, grid_map)
    state = CrowdState(
        grid_map.layout, cells, check_goals(goals, len(cells), grid_map), range(len(cells)), check_seed(seed)
    )
    state.follow(grid_map)
    return state


def _check_agents(agents: Any, count: int) -> NDArray[np.intp]:
    given = as_any_array(agents)
    if given.dtype == bool and given.shape == (count,):
        return np.flatnonzero(given)
    if given.ndim > 1 or (given.size and given.dtype.kind not in "iu"):
        raise MazeError(f"agents is {agents!r:.60}; it must be a number, a list of them, or a mask of {count} bools")
    if len(strangers := given[(given < 0) | (given >= count)]):
        raise MazeError(f"there is no agent {strangers[0]}; they are numbered from 0 to {count - 1}")
    return given.astype(np.intp).reshape(-1)
