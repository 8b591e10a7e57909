"""Depth-first search over configurations. _kernels/agents/lacam.pxd explains it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product, starmap

from .pibt import Fleet

Configuration = tuple[int, ...]  # each agent's cell
RESTART_ODDS = 1000


@dataclass
class Node:
    cells: Configuration
    before: Configuration | None
    order: list[int]
    ways: Iterator[tuple[int, ...]]  # the untried ways to fix the next cells of the first agents in `order`


def search(fleet: Fleet, starts: Configuration, order: list[int]) -> Iterator[list[Configuration] | None]:
    """Search for a plan. Yield None after each step of the search, and then the plan if there is one."""

    def ways_from(cells: Configuration, order: list[int]) -> Iterator[tuple[int, ...]]:
        for count in range(len(order) + 1):
            yield from product(*([*fleet.steps(cells[agent]), cells[agent]] for agent in order[:count]))

    def new_node(cells: Configuration, before: Configuration | None, order: list[int]) -> Node:
        order = fleet.reordered(cells, order)
        return Node(cells, before, order, ways_from(cells, order))

    known = {starts: new_node(starts, None, order)}
    stack = [known[starts]]
    while stack and not all(starmap(fleet.is_done, enumerate((node := stack[-1]).cells))):
        if (fixed := next(node.ways, None)) is None:
            stack.pop()
        elif (cells := fleet.tick(node.cells, node.order, fixed)) is not None:
            if cells not in known:
                known[cells] = new_node(cells, node.cells, node.order)
            elif not fleet.random_below(RESTART_ODDS):
                cells = starts
            stack.append(known[cells])
        yield None
    if stack:
        plan = [stack[-1].cells]
        while (before := known[plan[-1]].before) is not None:
            plan.append(before)
        yield plan[::-1]
