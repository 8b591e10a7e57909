"""Refining a plan. _kernels/agents/lns.pxd explains it."""

import heapq
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

from .lacam import Configuration
from .pibt import Fleet

MAX_GROUP, CANDIDATES = 8, 4
Route = list[int]  # an agent's cell at each tick, until it arrives
Node = tuple[int, int]


class Refinement:
    def __init__(self, fleet: Fleet, configurations: Sequence[Configuration], earliest: list[int]) -> None:
        self.fleet, self.earliest, self.horizon = fleet, earliest, len(configurations) - 1
        self.routes = [list(route) for route in zip(*configurations, strict=True)]
        for route in self.routes:
            while len(route) > 1 and route[-2] == route[-1]:
                route.pop()

    @cached_property
    def reserved(self) -> dict[Any, int]:
        """The agent that has each cell, and each middle of a step, at each tick."""
        return {need: agent for agent, route in enumerate(self.routes) for need in self._needs(route)}

    def _needs(self, route: Route) -> list[tuple[int, Any]]:
        steps = enumerate(pairwise(route + route[-1:] * (self.horizon + 1 - len(route))), 1)
        return [(tick, need) for tick, step in steps for need in (step[1], self.fleet.middle(*step))]

    def _reserve(self, routes: dict[int, Route]) -> None:
        self.reserved.update({need: agent for agent, route in routes.items() for need in self._needs(route)})

    def _free(self, routes: dict[int, Route]) -> None:
        for route in routes.values():
            for need in self._needs(route):
                del self.reserved[need]

    def delay_of(self, agent: int) -> int:
        return len(self.routes[agent]) - 1 - self.earliest[agent]

    def improve(self) -> None:
        old, new = {agent: self.routes[agent] for agent in self._group()}, dict[int, Route]()
        slack = sum(map(self.delay_of, old))
        self._free(old)
        for agent in old:
            if (route := self._earliest_route(agent, min(self.earliest[agent] + slack, self.horizon))) is None:
                self._free(new)
                self._reserve(old)
                return
            new[agent], slack = route, slack - (len(route) - 1 - self.earliest[agent])
            self._reserve({agent: route})
        for agent, route in new.items():
            self.routes[agent] = route

    def _group(self) -> list[int]:
        below = self.fleet.random_below
        late = max((below(len(self.routes)) for _ in range(CANDIDATES)), key=self.delay_of)
        way = self._cheapest_way(late)
        others = {self.reserved.get((tick, way[min(tick, len(way) - 1)]), late) for tick in range(self.horizon + 1)}
        others = {*sorted(sorted(others - {late}), key=lambda _: below(1 << 30))[: 1 + below(MAX_GROUP - 1)]}
        return sorted([late, *sorted(others)], key=lambda _: below(1 << 30))

    def _cheapest_way(self, agent: int) -> Route:
        way = self.routes[agent][:1]
        while way[-1] != self.fleet.goals[agent]:
            way.append(self.fleet.best_from(agent, way[-1]))
        return way

    def _earliest_route(self, agent: int, latest: int) -> Route | None:
        fleet, reserved, goal = self.fleet, self.reserved, self.fleet.goals[agent]
        allowed = None if fleet.grid.costs is None else {*self.routes[agent], *self._cheapest_way(agent)}
        taken: dict[Any, list[int]] = defaultdict(list)
        for tick, need in sorted(key for key in reserved if type(key[1]) is int):
            taken[need].append(tick)
        # A node is a cell and the number of ticks at which it was taken before, as in safe_intervals.pxd.
        heap: list[tuple[int, Node, Node]] = [(0, (self.routes[agent][0], 0), (0, 0))]
        reached: dict[Node, tuple[int, Node]] = {}
        while heap:
            tick, (cell, count), parent = heapq.heappop(heap)
            if (cell, count) in reached:
                continue
            reached[cell, count] = tick, parent
            if cell == goal and count == len(taken[goal]):
                return _route_to((cell, count), reached)
            last = min([latest, *taken[cell][count : count + 1]])
            for other in fleet.steps(cell) if allowed is None else fleet.steps(cell).keys() & allowed:
                for arrival in {tick + 1, *(each + 1 for each in taken[other] if tick < each < last)}:
                    while (arrival, fleet.middle(cell, other)) in reserved:
                        arrival += 1
                    if arrival <= last and (arrival, other) not in reserved:
                        heapq.heappush(heap, (arrival, (other, bisect(taken[other], arrival)), (cell, count)))
        return None


def _route_to(node: Node, reached: dict[Node, tuple[int, Node]]) -> Route:
    route = []
    for tick in reversed(range(reached[node][0] + 1)):
        node = reached[node][1] if tick < reached[node][0] else node
        route.append(node[0])
    return route[::-1]
