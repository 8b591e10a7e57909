"""The state of a crowd, and its ticks."""

import os
import weakref
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._check.arrays import as_any_array
from ..._errors import EndpointError, MazeError
from ..._grid.codes import (
    CELL,
    FREE,
    GOAL,
    HELD,
    HOLD,
    IDLE,
    IN_THE_WAY,
    NOBODY,
    ORDER,
    PASSING,
    STALLED,
    Cells,
    Flat,
    Floats,
)
from ..._grid.grid_map import GridMap
from ..._grid.layout import Layout
from ..._map.view import MapView
from .checks import check_goals, check_map, check_seed, check_starts
from .guide import Guide
from .jams import MAX_GROUP, PATIENCE, Script, group_around, off_walls, plan_for
from .tables import Rows

NO_SCRIPT = Script(np.empty(0, np.int32), np.empty((0, 0), np.int32))
LONGEST_PAUSE = 64 * PATIENCE


class Agents(NamedTuple):
    """All that a crowd's next ticks depend on. It is replaced whole, so Ctrl-C or a fork never finds half a change."""

    records: Flat  # a row for each of CELL, GOAL and so on, which _grid/codes.py describes
    detours: Floats  # how much farther each agent is from its goal than it has been
    random_state: int
    script: Script = NO_SCRIPT
    next_search: int = PATIENCE  # the ticks until a jam is looked for
    pause: int = PATIENCE  # It doubles after each search that fails.


def new_records(cells: Any, goals: Any, order: Any) -> Flat:
    records = np.zeros((STALLED + 1, len(cells)), np.int32)
    records[CELL], records[GOAL], records[ORDER], records[PASSING] = cells, goals, order, NOBODY
    return records


class CrowdState:
    def __init__(self, layout: Layout, agents: Agents, has_lanes: bool) -> None:
        self.layout, self.agents, self.has_lanes, self.lock = layout, agents, has_lanes, Lock()
        self.guide: Guide | None = None
        self.rows: Rows | None = None  # of each agent's table, until an agent, a goal or the map changes
        _LIVE.add(self)

    def coordinates(self, row: int) -> Cells:
        guide, cells = self.guide, self.agents.records[row]
        return self.layout.cells_at(cells) if guide is None else guide.tables.planner.places(cells)

    def step(self, view: MapView) -> None:
        guide, self.guide = self.follow(view.grid_map), None  # It is kept only if the tick ends.
        agents, planner = self.agents, guide.tables.planner
        records, detours = agents.records.copy(), agents.detours.copy()
        script, next_search, pause = agents.script, agents.next_search - 1, agents.pause
        cells, goals = records[CELL], guide.stand_ins(records[CELL], records[GOAL])
        if (rows := self.rows) is None:
            rows, is_on_wall = guide.rows_for(cells, goals), guide.regions.take(cells) == 0
            if is_on_wall.any():
                script = off_walls(guide, np.flatnonzero(is_on_wall & (records[HOLD] == FREE)), cells, goals) or script
            else:
                self.rows = rows
        if next_search <= 0 and not len(script.cells):
            script, pause = _way_out(guide, agents._replace(records=records), goals, rows)
            next_search = pause
        planner.set_goals(goals, guide.tables.rows, rows)
        if len(script.cells):
            is_followed = planner.tick(records, detours, script.agents, script.cells[0])
            script = Script(script.agents, script.cells[1:]) if is_followed else NO_SCRIPT
        elif len(detours):
            planner.tick(records, detours, None, None)
        self.agents, self.guide = Agents(records, detours, planner.random_state, script, next_search, pause), guide

    def follow(self, grid_map: GridMap) -> Guide:
        """Return the guide, brought up to date. Held agents that are in the way count as walls."""
        records, guide = self.agents.records, self.guide
        closed = records[CELL][records[HOLD] == IN_THE_WAY]
        if guide is not None and guide.version == grid_map.version and guide.closed.tobytes() == closed.tobytes():
            return guide
        self.guide = self.rows = None
        if guide is None or not guide.mend(grid_map, closed, records[GOAL]):
            del guide  # so that two sets of tables are never held at once
            guide = Guide(grid_map, closed, records[GOAL], self.has_lanes, self.agents.random_state)
        self.guide = guide
        return guide

    def retarget(self, view: MapView, agents: Any, goals: Any) -> None:
        records, numbers = self.agents.records.copy(), self._numbers(agents)
        new_goals, detours = check_goals(goals, len(numbers), view.grid_map), self.agents.detours.copy()
        changed = numbers[records[GOAL, numbers] != new_goals]
        records[GOAL, numbers], records[HOLD, numbers] = new_goals, FREE
        records[PASSING, changed], records[IDLE:, changed], detours[changed] = NOBODY, 0, 0
        self.rows = None if len(changed) else self.rows
        self._change(records, detours, changed)

    def hold(self, agents: Any) -> None:
        records, numbers = self.agents.records.copy(), self._numbers(agents)
        records[HOLD, numbers], records[STALLED, numbers] = np.maximum(records[HOLD, numbers], HELD), 0
        self._change(records, self.agents.detours, numbers)

    def add(self, view: MapView, starts: Any, goals: Any) -> None:
        records, count = self.agents.records, len(self.agents.detours)
        cells = check_starts(starts, view.grid_map, may_be_empty=True, first=count)
        goals = check_goals(goals, len(cells), view.grid_map)
        for holder in np.flatnonzero(np.isin(records[CELL], cells))[:1]:
            cell = tuple(self.layout.cells_at(records[CELL, holder]).tolist())
            raise EndpointError(f"agent {holder} stands on the start {cell}; wait until it has left")
        self.rows = None
        records = np.append(records, new_records(cells, goals, count + np.arange(len(cells))), axis=1)
        self.agents = self.agents._replace(
            records=records, detours=np.append(self.agents.detours, np.zeros(len(cells)))
        )

    def remove(self, agents: Any) -> None:
        (records, detours, _, script, *_), numbers = self.agents, self._numbers(agents)
        stays = np.ones(len(detours), bool)
        stays[numbers], self.rows = False, None
        renumbered = np.append(np.where(stays, np.cumsum(stays) - 1, NOBODY), NOBODY).astype(np.int32)
        kept, order = records.compress(stays, axis=1), renumbered[records[ORDER]]
        kept[ORDER], kept[PASSING] = order[order != NOBODY], renumbered[kept[PASSING]]
        script = Script(renumbered[script.agents], script.cells) if stays[script.agents].all() else NO_SCRIPT
        self.agents = self.agents._replace(records=kept, detours=detours[stays], script=script)

    def _change(self, records: Flat, detours: Floats, changed: NDArray[np.intp]) -> None:
        script = self.agents.script
        if len(script.cells) and np.isin(script.agents, changed).any():
            script = NO_SCRIPT
        self.agents = self.agents._replace(records=records, detours=detours, script=script)

    def _numbers(self, agents: Any) -> NDArray[np.intp]:
        given, count = as_any_array(agents), len(self.agents.detours)
        if given.dtype == bool and given.shape == (count,):
            return np.flatnonzero(given)
        if given.ndim > 1 or (given.size and given.dtype.kind not in "iu"):
            raise MazeError(
                f"agents is {agents!r:.60}; it must be a number, a list of them, or a mask of {count} bools"
            )
        if len(strangers := given[(given < 0) | (given >= count)]):
            known = f"they are numbered from 0 to {count - 1}" if count else "the crowd is empty"
            raise MazeError(f"there is no agent {strangers[0]}; {known}")
        return given.astype(np.intp).reshape(-1)


def _way_out(guide: Guide, agents: Agents, goals: Flat, rows: Rows) -> tuple[Script, int]:
    """Return a plan for the group around the most stalled agent, if that is jammed; and the ticks to the next look.

    Held agents in that group are marked as in the way, since the jam may be behind a queue for their cells.
    """
    records = agents.records
    is_jammed = (rows >= 0) & (records[IDLE] >= PATIENCE) & (records[STALLED] > 0)
    if not is_jammed.any():
        return NO_SCRIPT, PATIENCE
    group = group_around(guide.tables, records[CELL], int((is_jammed * records[STALLED]).argmax()))
    records[HOLD, group[records[HOLD, group] == HELD]] = IN_THE_WAY
    group = group[records[HOLD, group] == FREE]
    if len(group) > MAX_GROUP or (records[IDLE, group] < PATIENCE // 2).any():
        return NO_SCRIPT, PATIENCE
    script = plan_for(guide.tables, group, records[CELL], goals, rows, agents.random_state)
    return (script, PATIENCE) if script else (NO_SCRIPT, min(2 * agents.pause, LONGEST_PAUSE))


def set_out(view: MapView, starts: Any, goals: Any, seed: int, has_lanes: bool) -> CrowdState:
    check_map(grid_map := view.grid_map, "crowd")
    cells = check_starts(starts, grid_map, may_be_empty=True)
    records = new_records(cells, check_goals(goals, len(cells), grid_map), range(len(cells)))
    state = CrowdState(grid_map.layout, Agents(records, np.zeros(len(cells)), check_seed(seed)), has_lanes)
    state.follow(grid_map)
    return state


_LIVE: "weakref.WeakSet[CrowdState]" = weakref.WeakSet()


def _unlock_all() -> None:
    """In a forked child, the thread that held a crowd's lock is gone."""
    for state in list(_LIVE):
        state.lock = Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unlock_all)
