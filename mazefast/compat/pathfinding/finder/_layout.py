"""One or more grids as a maze. Several lie one below the other, with a row of walls between."""

from bisect import bisect_right
from itertools import accumulate
from typing import Any

import numpy as np

from ...._check.options import MapOptions, check_movement
from ...._grid.codes import Cell, Cells
from ...._grid.movement import Movement
from ...._internal import maze_on
from ...._map.build import map_from_arrays
from ...._map.view import MapView
from ...._maze import Maze
from ..core.grid import Grid
from ..core.node import GridNode

MAX_WEIGHT = 1e250  # for a weight of inf, which the original will pay if there is no other way


class StackedGrids:
    def __init__(self, grids: dict[Any, Grid], weighted: bool, movement: Movement) -> None:
        self.grids, self.weighted, self.movement = list(grids.values()), weighted, movement
        self.tops = [0, *accumulate(grid.height + 1 for grid in self.grids)]
        self.top_of = dict(zip(grids, self.tops, strict=False))
        for grid in self.grids:
            grid._catch_up()

    def cell_of(self, node: GridNode) -> Cell:
        top = self.top_of[node.grid_id] if len(self.grids) > 1 else 0
        grid = self.grids[self.tops.index(top)]
        return top + range(grid.height)[node.y], range(grid.width)[node.x]

    def nodes_on(self, path: Cells) -> list[GridNode]:
        if len(self.grids) == 1:
            return self.grids[0]._nodes_at(*path.T.tolist())
        numbered = ((bisect_right(self.tops, row) - 1, row, col) for row, col in path.tolist())
        return [self.grids[number].node(col, row - self.tops[number]) for number, row, col in numbered]

    def is_walkable(self, cell: Cell) -> bool:
        number = bisect_right(self.tops, cell[0]) - 1
        return bool(self.grids[number]._walkable[cell[0] - self.tops[number], cell[1]])

    def maze(self, origins: list[Cell]) -> Maze:
        """Return the maze, cached between searches. If an origin is a wall, build a new maze with that cell open."""
        home, links = self.grids[0], self._links()
        wrap = bool(home.passable_up_down_border), bool(home.passable_left_right_border)
        if len(self.grids) > 1 and any(
            grid.passable_up_down_border or grid.passable_left_right_border for grid in self.grids
        ):
            raise NotImplementedError("passable borders are not supported in a World of several grids")
        searches: dict[Any, tuple[Any, Maze]] = home._searches if all(map(self.is_walkable, origins)) else {}
        key, stamp = (self.weighted, self.movement), (wrap, links, [grid._stamp for grid in self.grids])
        if key not in searches or searches[key][0] != stamp:
            searches[key] = stamp, self._built(origins, wrap, links)
        return searches[key][1]

    def _links(self) -> list[tuple[Cell, Cell, float]]:
        links = []
        for grid in self.grids:
            for node in grid._connected.values():
                for other in node.connections or ():
                    if other.grid_id not in self.top_of or getattr(other, "_grid", None) not in (*self.grids, None):
                        raise NotImplementedError("a connection to another grid is supported only in a World")
                    if not other.walkable:
                        raise NotImplementedError("a connection to a node that is not walkable is not supported")
                    length = 1 if node.x == other.x or node.y == other.y else self.movement.diagonal_length or 1
                    price = length * min(max(other.weight, 0), MAX_WEIGHT) if self.weighted else length
                    links.append((self.cell_of(node), self.cell_of(other), price))
        return links

    def _built(self, origins: list[Cell], wrap: Any, links: list[tuple[Cell, Cell, float]]) -> Maze:
        is_open, weights = self.grids[0]._walkable, self.grids[0]._weights
        if len(self.grids) > 1:
            shape = self.tops[-1], max(grid.width for grid in self.grids)
            is_open, weights = np.zeros(shape, bool), np.ones(shape)
            for top, grid in zip(self.tops, self.grids, strict=False):
                window = np.s_[top : top + grid.height, : grid.width]
                is_open[window], weights[window] = grid._walkable, grid._weights
        walls, first = ~is_open, weights.flat[is_open.argmax()]
        walls[tuple(np.transpose(origins))] = False
        costs: Any = None
        # Weights that are all alike are dropped, for the faster searches.
        if self.weighted and (links or not ((weights == first) | ~is_open).all()):
            costs = weights if weights.dtype == np.uint8 else np.clip(np.where(is_open, weights, 1), 0, MAX_WEIGHT)
        movement = check_movement(walls.shape, MapOptions(wrap=wrap, links=links), self.movement)
        return maze_on(MapView(map_from_arrays(walls, costs, movement)))
