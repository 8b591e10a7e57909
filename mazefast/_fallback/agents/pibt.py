"""One tick for every agent. _kernels/agents/pibt.pxd and swap.pxd explain it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from ..._grid.grid_map import GridMap
from ..grid import Grid

FAIR_REGRET, MAX_REGRET = 4, 15


class Fleet:
    def __init__(self, grid_map: GridMap, scale: float, random_state: int) -> None:
        self.grid, self.scale, self.random_state = Grid(grid_map), scale, random_state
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

    def _weight(self, cell: int, neighbor: int) -> float:
        return self.scale * self.grid.edge_cost(cell, neighbor, self.steps(cell)[neighbor])

    def best_from(self, agent: int, cell: int) -> int:
        table = self.tables[agent]
        nearer = [neighbor for neighbor in self.steps(cell) if table[neighbor] < table[cell]]
        return min(nearer, key=lambda neighbor: table[neighbor] + self._weight(cell, neighbor), default=cell)

    def regrets(self, agent: int, cell: int) -> dict[int, int]:
        """Return what a step to each neighbor adds to the cheapest way, in quarters of the best step's cost."""
        if (table := self.tables[agent]) is None:
            return dict.fromkeys(self.steps(cell), 0)
        best = self.best_from(agent, cell)
        unit = 0 if best == cell else self._weight(cell, best)
        losses = {each: table[each] + self._weight(cell, each) - (table[best] + unit) for each in self.steps(cell)}
        quarters = {each: FAIR_REGRET * loss / max(unit, 1e-300) for each, loss in losses.items()}
        return {each: round(max(count, 0)) if count < MAX_REGRET else MAX_REGRET for each, count in quarters.items()}

    def closer(self, agent: int, cell: int) -> list[int]:
        """Return the neighbors that take an agent closer to its goal. Such steps never lead round in a circle."""
        if (table := self.tables[agent]) is None:
            return []
        best = self.best_from(agent, cell)
        return [
            each
            for each, regret in self.regrets(agent, cell).items()
            if each == best or (regret <= FAIR_REGRET and table[each] + self._weight(cell, each) / 64 < table[cell])
        ]

    def is_closer(self, agent: int, cell: int, neighbor: int) -> bool:
        return neighbor in self.closer(agent, cell)

    def tick(self, cells: Sequence[int], order: list[int], fixed: Iterable[int]) -> tuple[int, ...] | None:
        """Return each agent's next cell, or None on failure. `fixed` holds those of the first agents in `order`."""
        tick = PlanTick(self, cells)
        if all(map(tick.claim, order, fixed)) and all(agent in tick.chosen or tick.push(agent) for agent in order):
            return tuple(tick.chosen[agent] for agent in range(len(cells)))
        return None


class Tick:
    def __init__(self, fleet: Fleet, cells: Sequence[int]) -> None:
        self.fleet, self.cells, self.holders = fleet, cells, {cell: agent for agent, cell in enumerate(cells)}
        self.chosen: dict[int, int] = {}
        self.claimed: dict[Any, int] = {}  # the agent that has each cell, and each middle of a step

    def blocker_of(self, agent: int, cell: int) -> int | None:
        return self.claimed.get(cell, self.claimed.get(self.fleet.middle(self.cells[agent], cell)))

    def claim(self, agent: int, cell: int) -> bool:
        if is_free := self.blocker_of(agent, cell) is None:
            self.claimed[cell] = self.claimed[self.fleet.middle(self.cells[agent], cell)] = agent
            self.chosen[agent] = cell
        return is_free

    def take_back(self, agent: int) -> None:
        """Undo a step that pushed an agent which is stuck. That one keeps the cell."""
        del self.claimed[self.fleet.middle(self.cells[agent], self.chosen.pop(agent))]

    def stay(self, agent: int) -> None:
        self.chosen[agent], self.claimed[self.cells[agent]] = self.cells[agent], agent

    def ranked(self, agent: int, closer: list[int]) -> list[int]:
        """Return an agent's choices of a next cell, best first."""
        fleet, cell, regrets = self.fleet, self.cells[agent], self.fleet.regrets(agent, self.cells[agent])

        def rank(choice: int) -> tuple[int, ...]:
            if choice == cell:
                return (1 if fleet.grid.is_open[cell] else 3,)
            return 2 * (choice not in closer), regrets[choice], fleet.random_below(512)

        return sorted([cell, *regrets], key=rank)


class PlanTick(Tick):
    def push(self, first: int) -> bool:
        """Choose an agent's next cell, pushing others out of its way. Return False if the agent is stuck.

        Each agent's turn is a generator of the agents that it pushes. If one is stuck, the turn is asked for another.
        """
        partners: dict[int, int] = {}
        chain = [(first, self._turn(first, partners))]
        while chain:
            if (pushed := next(chain[-1][1], -1)) is None:
                for puller, _ in reversed(chain):
                    if puller in partners and partners[puller] not in self.chosen:
                        self.claim(partners[puller], self.cells[puller])
                return True
            if pushed < 0:
                self.stay(chain.pop()[0])
            else:
                chain.append((pushed, self._turn(pushed, partners)))
        return False

    def _turn(self, agent: int, partners: dict[int, int]) -> Iterator[int | None]:
        choices = self.ranked(agent, closer := self.fleet.closer(agent, self.cells[agent]))
        if closer and (partner := self._partner(agent, self.cells[agent], choices[0])) is not None:
            partners[agent], choices = partner, choices[::-1]
        for choice in choices:
            if self.claim(agent, choice):
                holder = self.holders.get(choice)
                yield None if holder in self.chosen else holder
                self.take_back(agent)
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
