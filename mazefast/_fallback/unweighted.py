"""Breadth-first and depth-first search. Each returns the cells of a path, and may add events to a trace."""

from collections import deque
from functools import partial

from .._grid.codes import DEAD_END, ENTERED
from .grid import NOWHERE, Grid, squared_gap

Trace = list[tuple[int, int]] | None


def trail(parents: dict[int, int], cell: int) -> list[int]:
    cells = []
    while cell != NOWHERE:
        cells.append(cell)
        cell = parents[cell]
    return cells


def flood_order(grid: Grid, starts: list[int], goals: set[int]) -> dict[int, int]:
    """Return the parent of each cell that a breadth-first search enters, in order, up to the first goal."""
    parents = {}
    for start in starts:
        parents[start] = NOWHERE
        if start in goals:
            return parents
    frontier = deque(parents)
    while frontier:
        cell = frontier.popleft()
        for offset in grid.offsets_from(cell):
            neighbor = cell + offset
            if neighbor not in parents:
                parents[neighbor] = cell
                if neighbor in goals:
                    return parents
                frontier.append(neighbor)
    return parents


def bfs(grid: Grid, starts: list[int], goals: list[int], trace: Trace) -> list[int]:
    parents = flood_order(grid, starts, set(goals))
    if trace is not None:
        trace += ((cell, ENTERED) for cell in parents)
    last = next(reversed(parents))
    return trail(parents, last)[::-1] if last in goals else []


def bibfs(grid: Grid, starts: list[int], goals: list[int], trace: Trace) -> list[int]:
    parents = [dict.fromkeys(starts, NOWHERE), dict.fromkeys(goals, NOWHERE)]
    frontiers = [list(side) for side in parents]
    met = next((cell for cell in starts if cell in parents[1]), NOWHERE)
    side = 0
    if trace is not None:
        trace += ((cell, ENTERED) for cell in parents[0] | parents[1])
    while not met and frontiers[side]:
        mine, theirs, level = parents[side], parents[1 - side], []
        for cell in frontiers[side]:
            for offset in grid.offsets_from(cell, side == 1):
                neighbor = cell + offset
                if neighbor not in mine:
                    mine[neighbor] = cell
                    if neighbor in theirs:
                        met = met or neighbor
                    else:
                        level.append(neighbor)
        if trace is not None:
            trace += ((cell, ENTERED) for cell in level)
        frontiers[side], side = level, 1 - side
    return trail(parents[0], met)[::-1] + trail(parents[1], met)[1:]


def dfs(
    grid: Grid, starts: list[int], goals: list[int], trace: Trace, order: bytes, toward_goal: bool, both_ends: bool
) -> list[int]:
    parents: list[dict[int, int]] = [{}, {} if both_ends else dict.fromkeys(goals, NOWHERE)]
    stacks = [[(cell, NOWHERE) for cell in reversed(ends)] for ends in (starts, goals)]
    targets = [[grid.place(cell) for cell in ends] for ends in (goals, starts)]
    tips, side, taking_turns = [NOWHERE, NOWHERE], 0, both_ends

    def back_out(fork: int) -> None:
        while trace is not None and tips[side] != fork:
            trace.append((tips[side], DEAD_END))
            tips[side] = parents[side][tips[side]]

    while True:
        if not stacks[side]:
            back_out(NOWHERE)
            if not taking_turns or len(targets[side]) == 1:
                return []
            side, taking_turns = 1 - side, False  # this side may have passed an end that the other has yet to try
            continue
        cell, parent = stacks[side].pop()
        if cell in parents[side]:
            continue
        back_out(parent)
        parents[side][cell], tips[side] = parent, cell
        met = cell in parents[1 - side]
        if trace is not None and not (met and both_ends):
            trace.append((cell, ENTERED))
        if met:
            return trail(parents[0], cell)[::-1] + trail(parents[1], cell)[1:]
        onward = sorted(grid.neighbors(cell, side == 1), key=lambda pair: order.index(pair[0]))
        if toward_goal:
            target = min(targets[side], key=partial(squared_gap, grid.place(cell)))
            onward.sort(key=lambda pair: squared_gap(grid.place(pair[1]), target))
        stacks[side] += [(neighbor, cell) for _, neighbor in reversed(onward) if neighbor not in parents[side]]
        side ^= taking_turns
