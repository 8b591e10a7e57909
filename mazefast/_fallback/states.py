"""Dijkstra's algorithm over (cell, state). The twin of _kernels/state_search.pyx, which keeps fewer of its nodes."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._grid.codes import Bits, Cells
from .._grid.grid_map import GridMap
from .._grid.states import FORBIDDEN, StateTable
from .grid import Grid

Node = tuple[int, int]  # a cell and a state
MARGIN = 1 + 1e-9  # the search goes on to this multiple of the best cost, to find ties


class StateSearch:
    cost = math.inf

    def __init__(self, grid_map: GridMap, table: StateTable, slots: Any, is_whole: bool) -> None:
        self._grid, self._table = Grid(grid_map), table
        self._following, self._extras, self._moves = (
            table.following.tolist(),
            table.extras.tolist(),
            table.moves.tolist(),
        )
        self._distances: dict[Node, float] = {}
        self._parents: dict[Node, Node | None] = {}
        self._arrivals: list[Node] = []

    def _kind(self, cell: int) -> int:
        return 0 if self._table.kinds is None else self._table.kinds.item(cell)

    def _is_struck(self, cell: int, state: int) -> bool:
        obstacles, ticks = self._table.obstacles, self._table.ticks
        return (
            obstacles is not None and ticks is not None and bool(obstacles[ticks[state], cell >> 3] >> (cell & 7) & 1)
        )

    def _arcs(self, node: Node) -> Iterator[tuple[Node, float]]:
        grid, (cell, state), hexagons = self._grid, node, self._grid.moves.hexagons
        moves = self._moves[grid.place(cell)[1 - hexagons.axis] & 1 if hexagons else 0]
        options = [(moves[step], other, grid.edge_cost(cell, other, step)) for step, other in grid.neighbors(cell)]
        if moves[-1] != FORBIDDEN:
            shortest = float(min(length for length in grid.lengths_near(cell) if length))
            options.append((moves[-1], cell, shortest * (1 if grid.plane is None else grid.plane[cell])))
        for move, other, cost in options:
            after = self._following[state][move][kind := self._kind(other)]
            if after == FORBIDDEN or self._is_struck(other, after):
                continue
            if not (self._is_struck(other, state) and self._is_struck(cell, after)):
                yield (other, after), cost + self._extras[state][move][kind]

    def run(self, starts: NDArray[np.int64], goals: NDArray[np.int64]) -> bool:
        firsts, lasts = (
            {(cell, int(self._table.first[self._kind(cell)])) for cell in starts.tolist()},
            set(goals.tolist()),
        )
        self._starts = sorted(node for node in firsts if not self._is_struck(*node))
        self._distances, self._parents = dict.fromkeys(self._starts, 0.0), dict.fromkeys(self._starts)
        heap = [(0.0, node) for node in self._starts]
        while heap and heap[0][0] <= self.cost * MARGIN:
            distance, node = heapq.heappop(heap)
            if distance > self._distances[node]:
                continue
            if node[0] in lasts and self._table.accepts[node[1]]:
                self.cost = min(self.cost, distance)
                self._arrivals.append(node)
            for other, cost in self._arcs(node):
                if distance + cost < self._distances.get(other, math.inf):
                    self._distances[other], self._parents[other] = distance + cost, node
                    heapq.heappush(heap, (distance + cost, other))
        return True

    def path(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        nodes = self._arrivals[:1]
        while nodes and (parent := self._parents[nodes[-1]]) is not None:
            nodes.append(parent)
        cells, states = np.array(nodes[::-1], np.int64).reshape(-1, 2).T
        return cells, states

    def best_edges(self, tie: float, cells: Bits) -> Cells | int:
        source, sink, tails = (0, 0), (0, 1), defaultdict(list)
        for node in self._starts:
            tails[node].append(source)
        for node, distance in self._distances.items():
            for other, cost in self._arcs(node):
                if distance + cost <= self._distances.get(other, -1) * (1 + tie):
                    tails[other].append(node)
        tails[sink] = [node for node in self._arrivals if self._distances[node] <= self.cost * (1 + tie)]
        numbers, queue = {source: 0, sink: 1}, [sink]
        for head in queue:  # the list grows during the loop
            queue += (new := [node for node in dict.fromkeys(tails[head]) if node not in numbers])
            numbers.update(zip(new, range(len(numbers), len(numbers) + len(new)), strict=True))
        cells[[cell for cell, _ in queue[1:]]] = True
        self._numbered = queue[1:]
        try:
            order = list(TopologicalSorter({head: tails[head] for head in queue}).static_order())
        except CycleError as error:
            return int(error.args[1][0][0])
        return np.array([(numbers[tail], numbers[head]) for head in order for tail in tails[head]], np.int32).reshape(
            -1, 2
        )

    def numbered_nodes(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        nodes = [cell * len(self._following) + state for cell, state in self._numbered]
        return np.arange(2, len(nodes) + 2), np.array(nodes, np.int64)
