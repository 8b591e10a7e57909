"""The twin of _kernels/general/simple_paths.pxd."""

import math
from collections.abc import Iterator
from typing import Any

from .._grid.codes import Ends, PathAnswer
from .._grid.grid_map import GridMap
from .grid import Grid


class PathLister:
    def __init__(self, grid_map: GridMap, starts: Any, goals: Any, order: bytes) -> None:
        self._grid, self._order = Grid(grid_map), order
        self._paths = self._walk(starts.tolist(), set(goals.tolist()))

    def _choices(self, cell: int, cost: float) -> Iterator[tuple[int, float]]:
        costs: dict[int, float] = {}
        for step, other in sorted(self._grid.neighbors(cell), key=lambda each: self._order.index(each[0])):
            costs[other] = min(costs.get(other, math.inf), cost + self._grid.edge_cost(cell, other, step))
        return iter(costs.items())

    def _walk(self, starts: list[int], goals: set[int]) -> Iterator[tuple[list[int], float]]:
        trail: dict[int, int] = {}  # in order, each with the number of paths that had been found when it was entered
        choices: list[Iterator[tuple[int, float]]] = [((cell, 0.0) for cell in starts)]
        blocked, found = set[int](), 0
        while choices:
            for cell, cost in choices[-1]:
                if cell in goals:
                    found += 1
                    yield [*trail, cell], cost
                elif cell not in trail and cell not in blocked:
                    trail[cell] = found
                    choices.append(self._choices(cell, cost))
                    break
            else:
                choices.pop()
                if trail:
                    cell, found_before = trail.popitem()
                    self._leave(cell, found > found_before, blocked)

    def _leave(self, cell: int, led_to_goal: bool, blocked: set[int]) -> None:
        if not led_to_goal:
            blocked.add(cell)
        freed = [cell] * led_to_goal
        while freed and blocked:
            before = blocked.intersection(other for _, other in self._grid.neighbors(freed.pop(), backward=True))
            blocked -= before
            freed += before

    def take(self, enough: int, version: int, start: Ends, goal: Ends) -> list[PathAnswer]:
        answers = []
        while enough > 0 and (found := next(self._paths, None)):
            path = self._grid.layout.cells_at(found[0])
            answers.append(PathAnswer(True, path, found[1], "dfs", None, version, (start, goal)))
            enough -= len(path)
        return answers
