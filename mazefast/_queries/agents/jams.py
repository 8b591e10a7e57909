"""Scripts for those of a crowd's agents that passing alone does not bring home."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazefast._backend import backend

from ..._grid.codes import SEARCHING, SOLVED, Flat
from .guide import Guide
from .tables import Rows, Tables

PATIENCE = 64  # ticks with no progress in a group, before a plan is sought
GROUP_CELLS, MAX_GROUP = 96, 12  # A group is the agents on so many cells around the one that is most stalled.
SLICES = {"c": 2, "python": 32}  # of search, which bound a tick's time. A slice is some tens of thousands of moves.


class Script(NamedTuple):
    agents: Flat
    cells: Flat  # for each tick to come, each agent's


def off_walls(guide: Guide, agents: NDArray[np.intp], cells: Flat, goals: Flat) -> Script | None:
    """Return a step for each of these agents, which stand on walls, to a free cell from which its goal is in reach."""
    layout, regions, taken = guide.copy.layout, guide.regions, set(cells.tolist())
    led: dict[int, int] = {}  # the agent that goes to each cell
    for agent in agents.tolist():
        beside = guide.tables.planner.neighbors(int(cells[agent]))
        free = [cell for cell in beside if cell not in taken and regions[cell] == regions[goals[agent]]]
        if free and led.keys().isdisjoint(beside):  # So no two steps meet or cross.
            offsets = layout.cells_at(np.array(free)) - layout.cells_at(goals[agent])
            led[free[np.linalg.norm(offsets, axis=1).argmin()]] = agent
    return Script(np.array(list(led.values()), np.int32), np.array([list(led)], np.int32)) if led else None


def group_around(tables: Tables, cells: Flat, agent: int) -> NDArray[np.intp]:
    nearby = [int(cells[agent])]
    for cell in nearby:  # The list grows during the loop.
        if len(nearby) < GROUP_CELLS:
            nearby += [each for each in tables.planner.neighbors(cell) if each not in nearby]
    return np.flatnonzero(np.isin(cells, nearby))


def plan_for(tables: Tables, group: NDArray[np.intp], cells: Flat, goals: Flat, rows: Rows, seed: int) -> Script | None:
    """Search for a plan that ignores all other agents. Return None if none is found soon, or none is needed."""
    group = group[np.argsort(cells[group] != goals[group], kind="stable")]
    cells, goals, rows = cells[group], goals[group], rows[group]
    shares_a_goal = np.ones(len(group), bool)
    shares_a_goal[np.unique(goals, return_index=True)[1]] = False
    rows[shares_a_goal] = -1  # Such an agent only gives way.
    if ((cells == goals) | (rows < 0)).all():
        return None
    planner = tables.new_planner(seed)
    planner.set_goals(goals, tables.rows, rows)
    planner.begin(cells, np.arange(len(group), dtype=np.int32), np.zeros(len(group), np.int32))
    for _ in range(SLICES[backend()]):
        if (outcome := planner.go_on()) != SEARCHING:
            break
    if outcome != SOLVED:
        return None
    return Script(group.astype(np.int32), tables.grid_map.layout.flat(planner.positions()[0][1:]).astype(np.int32))
