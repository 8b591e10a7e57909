"""Several grids, joined by their nodes' connections."""

from typing import Any

from .grid import Grid
from .node import GridNode


class World:
    def __init__(self, grids: dict[Any, Grid]) -> None:
        self.grids, self.dirty = grids, False

    def cleanup(self) -> None:
        for grid in self.grids.values():
            grid.cleanup()

    def neighbors(self, node: GridNode, diagonal_movement: int) -> list[GridNode]:
        return self.grids[node.grid_id].neighbors(node, diagonal_movement)

    def calc_cost(self, node_a: GridNode, node_b: GridNode, weighted: bool = False) -> float:
        return self.grids[node_a.grid_id].calc_cost(node_a, node_b, weighted)
