"""A crowd's tick. _kernels/agents/passing.pxd and camps.pxd explain it."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..._grid.codes import CELL, HOLD, IDLE, IN_THE_WAY, NOBODY, ORDER, PASSING, STALLED, Flat, Floats
from .pibt import Fleet, Tick

SPARE_CELLS, PATIENCE_WITH_HELD = 5, 8


@dataclass
class Chain:
    first: int
    other: int  # the agent that the first is passing, or NOBODY
    met_another_chain: bool = False
    met_another_goal: bool = False


class CrowdTick(Tick):
    def __init__(self, fleet: Fleet, records: Flat) -> None:
        super().__init__(fleet, records[CELL].tolist())
        self.records, self.chains, self.will_pass = records, list(range(len(self.cells))), [NOBODY] * len(self.cells)
        fleet.settled = {agent for goal in set(fleet.goals) for agent in self._camp_at(goal)}

    def _camp_at(self, goal: int) -> list[int]:
        """Return the agents that are camped at or around this goal."""
        queue, seen, members = [goal], {goal}, []
        for count, cell in enumerate(queue):
            if cell in self.holders and self.fleet.goals[self.holders[cell]] == goal:
                members.append(self.holders[cell])
            if not members or 2 * count + 2 >= 3 * len(members) + 2 * SPARE_CELLS:
                break
            queue += [neighbor for neighbor in self.fleet.steps(cell) if neighbor not in seen]
            seen.update(self.fleet.steps(cell))
        return [agent for agent in members if self.fleet.tables[agent] is not None]

    def follow_script(self, led: list[int], leads: list[int]) -> bool:
        """Fix the next cells of some agents, and return True. If a wall or another agent is in the way, fix none."""
        return all(
            self.holders.get(cell, agent) in led and cell in (self.cells[agent], *self.fleet.steps(self.cells[agent]))
            for agent, cell in zip(led, leads, strict=True)
        ) and all(map(self.claim, led, leads))

    def move_all(self, detours: Floats) -> None:
        """Move every agent that has no next cell yet, and write the tick into the records."""
        fleet, cells, order = self.fleet, self.cells, self.records[ORDER].tolist()
        for agent in self.records[HOLD].nonzero()[0].tolist():
            self.claim(agent, cells[agent])
        for agent, other in zip(order, self.records[PASSING, order].tolist(), strict=True):
            may_pass = other != NOBODY and self.chosen.keys().isdisjoint((agent, other))
            if may_pass and fleet.is_closer(other, cells[other], cells[agent]) and self._push(agent, other) == other:
                self.will_pass[agent] = other
        for agent in order:
            if agent not in self.chosen and not (
                fleet.is_done(agent, cells[agent]) and self.claim(agent, cells[agent])
            ):
                other = self._push(agent, NOBODY)
                if other != NOBODY and self.chosen[agent] == fleet.goals[agent] != fleet.goals[other]:
                    self.will_pass[agent] = other
        following = [self.chosen[agent] for agent in range(len(cells))]
        for agent in order:
            self._note_progress(agent, detours)
        self.records[[CELL, PASSING, ORDER]] = following, self.will_pass, fleet.reordered(following, order)

    def _push(self, first: int, other: int) -> int:
        """Move an agent, which is passing `other` unless that is NOBODY. Return the agent that it pushed, or NOBODY."""
        chain, goals = Chain(first, other), self.fleet.goals
        turns = [(first, self._turn(first, chain, False), False)]
        while turns:
            agent, turn, is_in_line = turns[-1]
            if (pushed := next(turn, NOBODY)) is None:
                return turns[1][0] if len(turns) > 1 else NOBODY
            if pushed == NOBODY:
                self.stay(turns.pop()[0])
                chain.met_another_goal |= goals[agent] != goals[first]
            else:
                is_in_line = goals[pushed] == goals[first] and (is_in_line or first == agent in self.fleet.settled)
                self.chains[pushed] = first
                turns.append((pushed, self._turn(pushed, chain, is_in_line), is_in_line))
        return NOBODY

    def _turn(self, agent: int, chain: Chain, is_in_line: bool) -> Iterator[int | None]:
        """Yield the agent that each possible choice pushes, or None if it pushes none."""
        is_passing = chain.other != NOBODY
        if is_passing and agent == chain.first:
            choices = self._ways_past(agent, chain.other)
        else:
            choices = self.ranked(agent, closer := self.fleet.closer(agent, self.cells[agent]))
            choices = choices[: len(closer)] if is_in_line else choices
        for choice in choices:
            if is_passing and agent != chain.first and choice == self.cells[chain.first]:
                continue
            if (blocker := self.blocker_of(agent, choice)) is not None:
                chain.met_another_chain |= self.chains[blocker] != chain.first
                is_late = self.records[STALLED, agent] >= PATIENCE_WITH_HELD and agent not in self.fleet.settled
                if self.records[HOLD, blocker] and is_late and choices[0] == choice != self.fleet.goals[agent]:
                    self.records[HOLD, blocker] = IN_THE_WAY
                continue
            self.claim(agent, choice)
            holder = self.holders.get(choice)
            yield None if holder in self.chosen else holder
            self.take_back(agent)
            is_full = chain.met_another_goal and not chain.met_another_chain
            if agent == chain.first and choice == choices[0] and is_full and not is_passing:
                self.will_pass[self.holders[choice]] = agent

    def _ways_past(self, agent: int, other: int) -> list[int]:
        cell, its_way = self.cells[agent], self.fleet.closer(other, self.cells[agent])

        def rank(choice: int) -> tuple[int, ...]:
            kind = 1 if choice == cell else 2 * (choice in its_way)
            return kind, choice == self.cells[other], self.fleet.random_below(512)

        return sorted([cell, *self.fleet.steps(cell)], key=rank)

    def _note_progress(self, agent: int, detours: Floats) -> None:
        cell, following, table = self.cells[agent], self.chosen[agent], self.fleet.tables[agent]
        detours[agent] += 0 if table is None else (table[following] - table[cell]) / self.fleet.scale
        if detours[agent] < 0 or self.records[HOLD, agent]:
            detours[agent] = self.records[IDLE, agent] = self.records[STALLED, agent] = 0
            return
        is_resting = cell == following and (cell == self.fleet.goals[agent] or agent in self.fleet.settled)
        self.records[IDLE, agent] += 1
        self.records[STALLED, agent] = max(self.records[STALLED, agent] + (-1 if is_resting else 1), 0)
