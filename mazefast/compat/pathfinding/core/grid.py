"""A Grid keeps two arrays, and makes a node only when one is asked for."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from ...._core.checks import as_matrix, as_numbers
from ...._core.maze import Maze
from ...._errors import MazeError
from ...._grid.codes import Cells
from ...._grid.moves import CUT, FOUR, SQUARE_STEPS, SQUEEZE, STRICT
from ...._grid.rules import Rules
from ..._shared import maze_for
from .diagonal_movement import DiagonalMovement
from .node import GridNode

__all__ = ["DiagonalMovement", "Grid", "GridNode"]

RULES = {
    DiagonalMovement.never: FOUR,
    DiagonalMovement.only_when_no_obstacle: STRICT,
    DiagonalMovement.if_at_most_one_obstacle: CUT,
    DiagonalMovement.always: SQUEEZE,
}
CLOCKWISE_FROM_NORTH = [SQUARE_STEPS[each] for each in (1, 2, 3, 0, 4, 5, 6, 7)]


def _refuse_wrapping(name: str) -> property:
    def refuse(grid: "Grid", wraps: bool) -> None:
        if wraps:
            raise NotImplementedError(f"Grid.{name} is not supported")

    return property(lambda grid: False, refuse)


class Grid:
    passable_left_right_border = _refuse_wrapping("passable_left_right_border")
    passable_up_down_border = _refuse_wrapping("passable_up_down_border")

    def __init__(
        self, width: int = 0, height: int = 0, matrix: Any = None, grid_id: Any = None, inverse: bool = False
    ) -> None:
        if matrix is not None and len(matrix):
            rows = [list(row) for row in matrix] if isinstance(matrix[0], str) else matrix
            weights = as_numbers(rows)  # bytes stay bytes until a weight is set
            self._weights = as_matrix(np.array(weights, None if weights.dtype == np.uint8 else np.float64), "matrix")
        else:
            self._weights = np.ones((height, width))
        self._walkable = self._weights <= 0 if inverse else self._weights > 0
        self._grid_id = grid_id
        self._made: dict[int, GridNode] = {}
        self._searches: dict[tuple[int, bool, float], Maze] = {}
        self.height, self.width = self._weights.shape
        self.dirty = False

    def node(self, x: int, y: int) -> GridNode:
        return self._nodes_at([range(self.height)[y]], [range(self.width)[x]])[0]

    def _nodes_at(self, ys: list[int], xs: list[int]) -> list[GridNode]:
        nodes, made, width, blank = [], self._made, self.width, GridNode.__new__
        for y, x in zip(ys, xs, strict=True):
            node = made.get(key := y * width + x)
            if node is None:
                node = made[key] = blank(GridNode)
                node.x, node.y, node._grid = x, y, self
            nodes.append(node)
        return nodes

    @cached_property
    def nodes(self) -> list[list[GridNode]]:
        return [self._nodes_at([y] * self.width, list(range(self.width))) for y in range(self.height)] or [[]]

    @property
    def min_weight(self) -> float:
        return float(self._weights[self._walkable].astype(float).min(initial=math.inf))

    def inside(self, x: int, y: int) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height

    def walkable(self, x: int, y: int) -> bool:
        return self.inside(x, y) and bool(self._walkable[y, x])

    def update_node(self, x: int, y: int, *, weight: float | None = None, walkable: bool | None = None) -> None:
        node = self.node(x, y)
        if (node.walkable if walkable is None else walkable) and (node.weight if weight is None else weight) <= 0:
            raise MazeError(f"node {x, y} would be walkable, so its weight must be positive")
        self._change(x, y, weight, walkable)

    def _change(self, x: int, y: int, weight: float | None = None, walkable: bool | None = None) -> None:
        if weight is not None:
            self._weights = self._weights.astype(np.float64, copy=False)
            self._weights[y, x] = weight
        if walkable is not None:
            self._walkable[y, x] = walkable
        self._searches.clear()

    def cleanup(self) -> None:
        """Searches leave nothing on the grid, so there is nothing to clear."""

    def set_passable_left_right_border(self) -> NoReturn:
        raise NotImplementedError("Grid.set_passable_left_right_border is not supported")

    def set_passable_up_down_border(self) -> NoReturn:
        raise NotImplementedError("Grid.set_passable_up_down_border is not supported")

    def calc_cost(self, node_a: GridNode, node_b: GridNode, weighted: bool = False) -> float:
        length = math.sqrt(2) if node_a.x != node_b.x and node_a.y != node_b.y else 1
        return length * node_b.weight if weighted else length

    def neighbors(
        self, node: GridNode, diagonal_movement: int = DiagonalMovement.never, include_non_walkables: bool = False
    ) -> list[GridNode]:
        allowed = self.inside if include_non_walkables else self.walkable
        sides_needed = {FOUR: 3, STRICT: 2, CUT: 1, SQUEEZE: 0}[RULES[diagonal_movement]]
        cells = ((node.x + across, node.y + down, down and across) for down, across in CLOCKWISE_FROM_NORTH)
        return [
            self.node(x, y)
            for x, y, is_diagonal in cells
            if allowed(x, y) and (not is_diagonal or allowed(x, node.y) + allowed(node.x, y) >= sides_needed)
        ]

    def _find(self, start: GridNode, end: GridNode, rule: int, weighted: bool, diagonal_length: float) -> Cells:
        """The maze is kept between searches, unless the start is a wall, which a path may leave."""
        first, last = ((node.y, node.x) for node in (self.node(start.x, start.y), self.node(end.x, end.y)))
        if not (self._walkable[last] or first == last):
            return np.empty((0, 2), np.int32)
        searches = self._searches if self._walkable[first] else {}
        if (key := (rule, weighted, diagonal_length)) not in searches:
            walls = ~self._walkable
            walls[first] = False
            # An inverse grid gives its open cells a weight of 0, at which any path would do; take the shortest.
            costs = np.maximum(self._weights, self._weights <= 0) if weighted else None
            searches[key] = maze_for(walls, costs, Rules(rule, diagonal_length=diagonal_length))
        return searches[key].solve(first, last).path

    def grid_str(
        self,
        path: Iterable[Any] | None = None,
        start: GridNode | None = None,
        end: GridNode | None = None,
        border: bool = True,
        start_chr: str = "s",
        end_chr: str = "e",
        path_chr: str = "x",
        empty_chr: str = " ",
        block_chr: str = "#",
        show_weight: bool = False,
    ) -> str:
        cells = np.where(self._walkable, empty_chr, block_chr).astype(object)
        if show_weight:
            weights = self._weights[self._walkable].tolist()
            cells[self._walkable] = ["+" if each > 10 else "-" if 0 < each < 1 else str(int(each)) for each in weights]
        for x, y, *_ in path or ():
            cells[y, x] = path_chr
        for node, letter in ((end, end_chr), (start, start_chr)):
            if isinstance(node, GridNode):
                cells[node.y, node.x] = letter
        lines = ["".join(row) for row in cells]
        if border:
            edge = "+" + "-" * self.width + "+"
            lines = [edge, *(f"|{line}|" for line in lines), edge]
        return "\n".join(lines)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_searches": {}}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} width={self.width} height={self.height}>"
