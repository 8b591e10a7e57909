"""One tick for every agent. _kernels/agents/pibt.pxd and swap.pxd explain it."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from ..._grid.codes import WAIT
from ..._grid.grid_map import GridMap
from ..grid import Grid

FAIR_REGRET, MAX_REGRET = 4, 15
SPARE_CELLS = 5


class Fleet:
    def __init__(self, grid_map: GridMap, random_state: int) -> None:
        self.grid, self.random_state = Grid(grid_map), random_state
        self.goals: list[int] = []
        self.tables: list[Any] = []
        self.settled: set[int] = set()  # the agents that were camped at or around their goal in the latest tick
        self.steps = cache(lambda cell: {neighbor: step for step, neighbor in self.grid.neighbors(cell)})
        self.middle = cache(self._middle)

    def random_below(self, count: int) -> int:
        self.random_state = (self.random_state * 6364136223846793005 + 1442695040888963407) % 2**64
        return (self.random_state >> 32) * count >> 32

    def _middle(self, cell: int, following: int) -> tuple[int, ...]:
        """Return the midpoint of a step, in half cells. Two moves swap or cross if they have the same midpoint."""
        deltas = [0] * 3 if cell == following else self.grid.moves.steps[self.steps(cell)[following]].deltas
        along = zip(self.grid.place(cell), deltas, self.grid.layout.shape, strict=False)
        return tuple((2 * position + delta) % (2 * side) for position, delta, side in along)

    def is_done(self, agent: int, cell: int) -> bool:
        return bool(self.grid.is_open[cell]) if self.tables[agent] is None else cell == self.goals[agent]

    def reordered(self, cells: Sequence[int], order: list[int]) -> list[int]:
        return sorted(order, key=lambda agent: self.is_done(agent, cells[agent]) or agent in self.settled)

    def best_from(self, agent: int, cell: int) -> int:
        step = self.tables[agent][cell] & WAIT
        return cell if step == WAIT else self.grid.follow(cell, step)

    def regret(self, agent: int, cell: int, neighbor: int) -> int:
        if self.tables[agent] is None or neighbor == (best := self.best_from(agent, cell)):
            return 0
        steps, table = self.steps(cell), self.tables[agent]
        loss = (
            self.grid.edge_cost(cell, neighbor, steps[neighbor]) + _distance(table[neighbor]) - _distance(table[cell])
        )
        unit = 0 if best == cell else self.grid.edge_cost(cell, best, steps[best])
        return (
            round(FAIR_REGRET * max(loss, 0) / unit) if FAIR_REGRET * max(loss, 0) < MAX_REGRET * unit else MAX_REGRET
        )

    def is_closer(self, agent: int, cell: int, neighbor: int) -> bool:
        table = self.tables[agent]
        return table is not None and (
            neighbor == self.best_from(agent, cell)
            or (table[neighbor] | WAIT < table[cell] | WAIT and self.regret(agent, cell, neighbor) <= FAIR_REGRET)
        )

    def tick(self, cells: Sequence[int], order: list[int], fixed: Iterable[int]) -> tuple[int, ...] | None:
        """Return each agent's next cell, or None on failure. `fixed` holds those of the first agents in `order`."""
        tick = Tick(self, cells)
        if all(map(tick.claim, order, fixed)) and all(agent in tick.chosen or tick.push(agent) for agent in order):
            return tuple(tick.chosen[agent] for agent in range(len(cells)))
        return None


def _distance(entry: int) -> float:
    return float(struct.unpack("d", struct.pack("Q", (entry & ~WAIT) << 31))[0])


class Tick:
    def __init__(self, fleet: Fleet, cells: Sequence[int]) -> None:
        self.fleet, self.cells, self.holders = fleet, cells, {cell: agent for agent, cell in enumerate(cells)}
        self.chosen: dict[int, int] = {}
        self.claimed: set[Any] = set()  # cells, and the middles of steps
        fleet.settled = {agent for goal in set(fleet.goals) for agent in self._camp_at(goal)}

    def _camp_at(self, goal: int) -> list[int]:
        """Return the agents that are camped at or around this goal, as _kernels/agents/camps.pxd does."""
        queue, seen, members = [goal], {goal}, []
        for count, cell in enumerate(queue):
            if cell in self.holders and self.fleet.goals[self.holders[cell]] == goal:
                members.append(self.holders[cell])
            if not members or 2 * count + 2 >= 3 * len(members) + 2 * SPARE_CELLS:
                break
            queue += [neighbor for neighbor in self.fleet.steps(cell) if neighbor not in seen]
            seen.update(self.fleet.steps(cell))
        return [agent for agent in members if self.fleet.tables[agent] is not None]

    def claim(self, agent: int, cell: int) -> bool:
        needs = {cell, self.fleet.middle(self.cells[agent], cell)}
        if is_free := self.claimed.isdisjoint(needs):
            self.claimed |= needs
            self.chosen[agent] = cell
        return is_free

    def push(self, first: int) -> bool:
        """Choose an agent's next cell, pushing others out of its way. Return False if the agent is stuck.

        Each agent's turn is a generator of the agents that it pushes. If one is stuck, the turn is asked for another.
        """
        partners: dict[int, int] = {}
        chain = [(first, self._turn(first, False, partners), False)]
        while chain:
            agent, turn, is_in_line = chain[-1]
            if (pushed := next(turn, -1)) is None:
                for puller, *_ in reversed(chain):
                    if puller in partners and partners[puller] not in self.chosen:
                        self.claim(partners[puller], self.cells[puller])
                return True
            if pushed < 0:
                self.chosen[chain.pop()[0]] = self.cells[agent]
            else:
                is_in_line = is_in_line or (agent == first and first in self.fleet.settled)
                is_in_line &= self.fleet.goals[pushed] == self.fleet.goals[first]
                chain.append((pushed, self._turn(pushed, is_in_line, partners), is_in_line))
        return False

    def _turn(self, agent: int, is_in_line: bool, partners: dict[int, int]) -> Iterator[int | None]:
        fleet, cell = self.fleet, self.cells[agent]
        closer = [neighbor for neighbor in fleet.steps(cell) if fleet.is_closer(agent, cell, neighbor)]

        def rank(choice: int) -> tuple[int, ...]:
            if choice == cell:
                return (1 if fleet.grid.is_open[cell] else 3,)
            return 2 * (choice not in closer), fleet.regret(agent, cell, choice), fleet.random_below(512)

        choices = sorted(closer if is_in_line else [cell, *fleet.steps(cell)], key=rank)
        if closer and not is_in_line and (partner := self._partner(agent, cell, choices[0])) is not None:
            partners[agent], choices = partner, choices[::-1]
        for choice in choices:
            if self.claim(agent, choice):
                holder = self.holders.get(choice)
                yield None if holder in self.chosen else holder
                self.claimed.remove(fleet.middle(cell, self.chosen.pop(agent)))
            partners.pop(agent, None)

    def _partner(self, agent: int, cell: int, wanted: int) -> int | None:
        ahead = self.holders.get(wanted)
        beside = [self.holders[side] for side in self.fleet.steps(cell) if side != wanted and side in self.holders]
        pairs = [] if ahead is None or ahead in self.chosen else [(agent, ahead)]
        for behind, front in pairs + [(other, agent) for other in beside]:
            if self.fleet.goals[behind] != self.fleet.goals[front] and self._must_swap(behind, front, cell, wanted):
                return (front if behind == agent else behind) if self._can_swap(cell, wanted) else None
        return None

    def _ways_on(self, before: int, cell: int) -> list[int]:
        def is_filled_dead_end(end: int) -> bool:
            return (
                len(self.fleet.steps(end)) == 1 and end in self.holders and self.fleet.goals[self.holders[end]] == end
            )

        return [each for each in self.fleet.steps(cell) if each != before and not is_filled_dead_end(each)]

    def _must_swap(self, behind: int, ahead: int, cell: int, following: int) -> bool:
        while self.fleet.is_closer(behind, cell, following):
            if len(onward := self._ways_on(cell, following)) != 1:
                return not onward and self.fleet.is_closer(ahead, following, cell)
            cell, following = following, onward[0]
        return cell == self.fleet.goals[behind] and self.fleet.is_closer(ahead, following, cell)

    def _can_swap(self, cell: int, origin: int) -> bool:
        before = origin
        while cell != origin:
            if len(onward := self._ways_on(before, cell)) != 1:
                return bool(onward)
            before, cell = cell, onward[0]
        return False
