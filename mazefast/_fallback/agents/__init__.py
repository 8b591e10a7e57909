"""The twin of _kernels/entry/planning.pxi, with wide tables only."""

import heapq
from typing import Any

import numpy as np

from ..._grid.codes import IMPOSSIBLE, SEARCHING, SOLVED, Bits, Cells, Flat, Floats
from ..._grid.grid_map import GridMap
from .lacam import search
from .lns import Refinement
from .passing import CrowdTick
from .pibt import Fleet

MOVES_BETWEEN_CHECKS = 2000
NODE_BYTES, AGENT_BYTES = 500, 50


class Planner:
    def __init__(
        self, grid_map: GridMap, has_wide_tables: bool, scale: float, random_state: int, max_bytes: int
    ) -> None:
        self._fleet, self._max_bytes, self._ticks = Fleet(grid_map, scale, random_state), max_bytes, 0

    @property
    def random_state(self) -> int:
        return self._fleet.random_state

    def set_goals(self, goals: Flat, tables: Bits, rows: Any) -> None:
        self._fleet.goals = goals.tolist()
        self._fleet.tables = [None if row < 0 else tables[row].view(np.float32).data for row in rows.tolist()]

    def fill_strictly(self, goal: int, distances: Any) -> None:
        grid, heap = self._fleet.grid, [(0.0, goal)]
        distances[:], distances[goal] = np.inf, 0
        while heap:
            key, cell = heapq.heappop(heap)
            for step, other in grid.neighbors(cell, True) if key == distances[cell] else ():
                offer = np.float32(key + self._fleet.scale * grid.edge_cost(cell, other, step, True))
                if (offer := max(offer, np.nextafter(distances[cell], np.float32(np.inf)))) < distances[other]:
                    distances[other] = offer
                    heapq.heappush(heap, (float(offer), other))

    def neighbors(self, cell: int) -> list[int]:
        return list(self._fleet.steps(cell))

    def tick(self, records: Flat, detours: Floats, led: Flat | None, leads: Flat | None) -> bool:
        tick = CrowdTick(self._fleet, records)
        is_led = led is not None and leads is not None and tick.follow_script(led.tolist(), leads.tolist())
        tick.move_all(detours)
        return is_led

    def begin(self, starts: Flat, order: Flat, earliest: Flat) -> None:
        self._search, self._earliest = search(self._fleet, tuple(starts.tolist()), order.tolist()), earliest.tolist()

    def go_on(self) -> int:
        count = len(self._earliest)
        for _ in range(MOVES_BETWEEN_CHECKS // count + 1):
            self._ticks += 1
            if (configurations := next(self._search, ())) is not None:
                self._plan = Refinement(self._fleet, configurations, self._earliest)
                return SOLVED if configurations else IMPOSSIBLE
        if self._ticks * (NODE_BYTES + AGENT_BYTES * count) > self._max_bytes:
            raise MemoryError(f"mazefast could not allocate {self._max_bytes:,} bytes of work space")
        return SEARCHING

    def improve(self, rounds: int, bitmap_bytes: int) -> tuple[int, int]:
        self._plan.improve()
        return 1, sum(map(self._plan.delay_of, range(len(self._earliest))))

    def positions(self) -> tuple[Cells, Flat]:
        routes = self._plan.routes
        cells = [route + route[-1:] * (max(map(len, routes)) - len(route)) for route in routes]
        return self.places(np.transpose(cells)), np.array([len(route) - 1 for route in routes], np.int32)

    def places(self, cells: Any) -> Cells:
        return np.ascontiguousarray(self._fleet.grid.layout.cells_at(cells))
