"""A Grid keeps two arrays, and makes a node only when one is asked for."""

import math
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, pairwise
from operator import is_
from typing import Any

import numpy as np

from ...._check.arrays import as_bytes, as_matrix
from ...._errors import MazeError
from ...._grid.moves import CUT, FOUR, SQUARE_STEPS, SQUEEZE, STRICT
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


class Grid:
    # Defaults for grids that were pickled without these.
    passable_left_right_border = passable_up_down_border = False
    _stamp: object = None  # replaced on every change, so that cached mazes are rebuilt
    _last: tuple[list[GridNode], bool] | None = None  # the last search's path, and whether it was weighted

    def __init__(
        self, width: int = 0, height: int = 0, matrix: Any = None, grid_id: Any = None, inverse: bool = False
    ) -> None:
        if isinstance(matrix, (list, tuple)) and not (matrix and len(matrix[0])):
            self._weights = np.ones((len(matrix), 0))
        elif matrix is not None and len(matrix):
            cols = len(matrix[0])
            needs_no_trim = isinstance(matrix, np.ndarray) or not (
                isinstance(matrix[0], str) or max(map(len, matrix)) > cols
            )
            weights = np.asarray(as_bytes(matrix if needs_no_trim else [list(row[:cols]) for row in matrix]))
            is_bytes = weights.dtype == np.uint8  # weights stay uint8 until one is set
            self._weights = as_matrix(np.array(weights, None if is_bytes else np.float64), "matrix")
            if np.ma.is_masked(matrix):
                self._weights = np.where(matrix.mask, np.nan, self._weights)
        else:
            self._weights = np.ones((height, width))
        self._walkable = self._weights <= 0 if inverse else self._weights > 0
        self._grid_id, self._stamp = grid_id, object()
        self._made: dict[int, GridNode] = {}
        self._searches: dict[Any, Any] = {}
        self.height, self.width = self._weights.shape
        self.dirty = False

    @cached_property
    def _connected(self) -> dict[int, GridNode]:
        return {}

    @cached_property
    def _strangers(self) -> dict[int, GridNode]:
        """The nodes that the caller put into `nodes`, which keep their own values."""
        return {}

    def node(self, x: int, y: int) -> GridNode:
        if "nodes" in vars(self):
            return self.nodes[y][x]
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
        return [self._row(y) for y in range(self.height)] or [[]]

    def _row(self, y: int) -> list[GridNode]:
        return self._nodes_at([y] * self.width, list(range(self.width)))

    def _catch_up(self) -> None:
        """Update the arrays from any nodes that the caller has put into `nodes`."""
        if "nodes" not in vars(self) or not self.height:
            return
        if [len(row) for row in self.nodes] != [self.width] * self.height:
            raise NotImplementedError("changing the shape of Grid.nodes is not supported")
        for y, row in enumerate(self.nodes):
            first = y * self.width
            if not all(map(is_, row, map(self._made.get, range(first, first + self.width)))):
                for x, node in enumerate(row):
                    if (node.x, node.y) != (x, y):
                        raise NotImplementedError(f"nodes[{y}][{x}] is at {node.x, node.y}, which is not supported")
                    if node is not (old := self._made.get(first + x)):
                        if old is not None and getattr(old, "_grid", None) is self:  # detach the old node
                            old._own, old._grid = old._values(), None
                        self._made[first + x] = self._strangers[first + x] = node
        for key, node in self._strangers.items():
            y, x = divmod(key, self.width)
            self._connected[key] = node
            if (node.weight, node.walkable) != (self._weights[y, x], self._walkable[y, x]):
                self._change(x, y, node.weight, node.walkable)

    def _remember(self, path: list[GridNode], weighted: bool) -> None:
        self._last = path.copy(), weighted
        vars(self).pop("_on_path", None)

    @cached_property
    def _on_path(self) -> dict[int, tuple[float, GridNode | None]]:
        """The cost and the parent of each node on the last path, by its id."""
        path, weighted = self._last or ([], False)
        costs = accumulate((self.calc_cost(*pair, weighted) for pair in pairwise(path)), initial=0.0)
        return {id(node): state for node, state in zip(path, zip(costs, [None, *path], strict=False), strict=False)}

    @property
    def min_weight(self) -> float:
        self._catch_up()
        return float(self._weights[self._walkable].astype(float).min(initial=math.inf))

    def inside(self, x: int, y: int) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height

    def walkable(self, x: int, y: int) -> bool:
        return self.inside(x, y) and bool(self.nodes[y][x].walkable if "nodes" in vars(self) else self._walkable[y, x])

    def update_node(self, x: int, y: int, *, weight: float | None = None, walkable: bool | None = None) -> None:
        node = self.node(x, y)
        if (node.walkable if walkable is None else walkable) and (node.weight if weight is None else weight) <= 0:
            raise MazeError(f"node {x, y} would be walkable, so its weight must be positive")
        node.weight, node.walkable = (
            node.weight if weight is None else weight,
            node.walkable if walkable is None else walkable,
        )

    def _change(self, x: int, y: int, weight: float | None = None, walkable: bool | None = None) -> None:
        if weight is not None:
            self._weights = self._weights.astype(np.float64, copy=False)
            self._weights[y, x] = weight
        if walkable is not None:
            self._walkable[y, x] = walkable
        self._stamp = object()

    def cleanup(self) -> None:
        """Forget the last path. No search needs this."""
        self._remember([], False)
        self._last = None

    def set_passable_left_right_border(self) -> None:
        self.passable_left_right_border = True

    def set_passable_up_down_border(self) -> None:
        self.passable_up_down_border = True

    def calc_cost(self, node_a: GridNode, node_b: GridNode, weighted: bool = False) -> float:
        length = math.sqrt(2) if node_a.x != node_b.x and node_a.y != node_b.y else 1
        return length * node_b.weight if weighted else length

    def neighbors(
        self, node: GridNode, diagonal_movement: int = DiagonalMovement.never, include_non_walkables: bool = False
    ) -> list[GridNode]:
        def neighbor_at(down: int, across: int) -> tuple[int, int] | None:
            x = (node.x + across) % self.width if self.passable_left_right_border else node.x + across
            y = (node.y + down) % self.height if self.passable_up_down_border else node.y + down
            return (x, y) if (self.inside if include_non_walkables else self.walkable)(x, y) else None

        sides_needed = {FOUR: 3, STRICT: 2, CUT: 1, SQUEEZE: 0}[RULES.get(diagonal_movement, FOUR)]
        straight = [neighbor_at(*step) for step in CLOCKWISE_FROM_NORTH[:4]]
        diagonal = [
            neighbor_at(down, across)
            for down, across in CLOCKWISE_FROM_NORTH[4:]
            if bool(neighbor_at(down, 0)) + bool(neighbor_at(0, across)) >= sides_needed
        ]
        sides, corners = ([self.node(*cell) for cell in cells if cell] for cells in (straight, diagonal))
        return [*sides, *(node.connections or ()), *corners]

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
        self._catch_up()
        cells = np.where(self._walkable, empty_chr, block_chr).astype(object)
        if show_weight:
            weights = self._weights[self._walkable].tolist()
            cells[self._walkable] = ["+" if each > 10 else "-" if 0 < each < 1 else str(int(each)) for each in weights]
        for x, y, *_ in path or ():
            if self.inside(x, y):
                cells[y, x] = path_chr
        for node, letter in ((end, end_chr), (start, start_chr)):
            if isinstance(node, GridNode):
                cells[node.y, node.x] = letter
        lines = ["".join(row) for row in cells]
        if border:
            lines = lines or [""]
            edge = "+" + "-" * self.width + "+"
            lines = [edge, *(f"|{line}|" for line in lines), edge]
        return "\n".join(lines)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_on_path"} | {"_searches": {}}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} width={self.width} height={self.height}>"
