"""The search for a plan."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from ..._check.values import check_count, check_number
from ..._grid.codes import IMPOSSIBLE, SEARCHING, Cells, Flat
from ..._map.prepare import regions_of
from ..._map.view import MapView
from .checks import check_goals, check_map, check_seed, check_starts, refuse_shared
from .tables import GOALS_AT_ONCE, Tables

CELLS_BETWEEN_CHECKS = 1 << 19  # how many cells are swept or flooded between two looks at the clock
BITMAP_BYTES = 1 << 26  # A refinement is quicker with bitmaps for each tick, so it takes them up to this size.
Progress = Callable[[int, int], object]  # called with the rounds done and the cost


class PlanAnswer(NamedTuple):
    positions: Cells
    cost: float
    lower_bound: float
    reason: str | None
    version: int
    ends: tuple[Cells, Cells]


def find_plan(
    view: MapView,
    starts: Any,
    goals: Any,
    improve: int,
    seed: int,
    time_limit: float | None,
    progress: Progress | None = None,
) -> PlanAnswer:
    check_map(grid_map := view.grid_map, "solve_agents")
    rounds, seed = check_count(improve, "improve", 0), check_seed(seed)
    seconds = math.inf if time_limit is None else check_number(time_limit, "time_limit")
    deadline, starts = time.monotonic() + seconds, check_starts(starts, grid_map)
    refuse_shared(goals := check_goals(goals, len(starts), grid_map), "goal", grid_map)
    ends = grid_map.layout.cells_at(starts), grid_map.layout.cells_at(goals)

    def no_plan(reason: str, bound: float) -> PlanAnswer:
        return PlanAnswer(np.empty((0, *ends[0].shape), np.int32), math.inf, bound, reason, grid_map.version, ends)

    regions = regions_of(grid_map)
    if len(cut_off := np.flatnonzero(regions[starts] != regions[goals])):
        start, goal = (tuple(cells[cut_off[0]].tolist()) for cells in ends)
        others = f", nor can {len(cut_off) - 1} more" * (len(cut_off) > 1)
        return no_plan(f"impossible: agent {cut_off[0]} at {start} cannot reach its goal {goal}{others}", math.inf)
    tables, lengths = Tables(grid_map, len(starts), seed), np.zeros(len(starts), np.int32)
    outcome = _search(tables, starts, goals, lengths, deadline)
    bound = int(lengths.sum(dtype=np.int64))
    if outcome == IMPOSSIBLE:
        return no_plan("impossible: the agents cannot get past each other", bound)
    if outcome == SEARCHING:
        return no_plan(f"out of time: no plan was found in {seconds:g} s, though there may be one", bound)
    with suppress(MemoryError):  # The plan stays whole, however far it was refined.
        while rounds and time.monotonic() < deadline:
            done, delay = tables.planner.improve(min(rounds, 1 << 30), BITMAP_BYTES)
            rounds = rounds - done if delay else 0
            if progress:
                progress(done, bound + delay)
    positions, arrivals = tables.planner.positions()
    return PlanAnswer(positions, int(arrivals.sum(dtype=np.int64)), bound, None, grid_map.version, ends)


def _search(tables: Tables, starts: Flat, goals: Flat, lengths: Flat, deadline: float) -> int:
    """Make the tables, fill in each agent's fewest steps, and search. Agents with the farthest to go lead at first."""
    order = tables.neighborly_order(goals).astype(np.int64)
    stride = (CELLS_BETWEEN_CHECKS // tables.grid_map.layout.size + 1) * (GOALS_AT_ONCE if tables.are_swept() else 1)
    for first in range(0, len(order), stride):
        if first and time.monotonic() >= deadline:
            return SEARCHING
        some = order[first : first + stride]
        lengths[some] = tables.fill(some, goals[some], starts[some])
    tables.planner.set_goals(goals, tables.rows, np.arange(len(goals), dtype=np.int64))
    tables.planner.begin(starts, np.argsort(-lengths, kind="stable").astype(np.int32), lengths)
    while (outcome := tables.planner.go_on()) == SEARCHING and time.monotonic() < deadline:
        pass
    return outcome
