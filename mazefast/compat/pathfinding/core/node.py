"""A cell of a Grid."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from .grid import Grid

SEARCH_STATE = frozenset(("g", "h", "f", "opened", "closed", "parent", "retain_count", "tested"))


class GridNode:
    """A view of one cell: `walkable` and `weight` read and write the grid's arrays."""

    __slots__ = ("__dict__", "_grid", "x", "y")
    connections = None

    def __init__(
        self, x: int = 0, y: int = 0, walkable: bool = True, weight: float = 0.0, grid_id: int | str | None = None
    ) -> None:
        self.x, self.y = x, y
        self._grid: Grid | None = None
        self._own = {"walkable": walkable, "weight": weight, "grid_id": grid_id}  # while it belongs to no grid

    @property
    def walkable(self) -> bool:
        return bool(self._own["walkable"] if self._grid is None else self._grid._walkable[self.y, self.x])

    @walkable.setter
    def walkable(self, value: bool) -> None:
        self._set("walkable", value)

    @property
    def weight(self) -> Any:
        return self._own["weight"] if self._grid is None else float(self._grid._weights[self.y, self.x])

    @weight.setter
    def weight(self, value: float) -> None:
        self._set("weight", value)

    @property
    def grid_id(self) -> Any:
        return self._own["grid_id"] if self._grid is None else self._grid._grid_id

    def _set(self, name: str, value: Any) -> None:
        if self._grid is None:
            self._own[name] = value
        else:
            self._grid._change(self.x, self.y, **{name: value})

    def cleanup(self) -> None:
        """Searches leave nothing on nodes, so there is nothing to clear."""

    def connect(self, other_node: "GridNode") -> NoReturn:
        raise NotImplementedError("GridNode.connect is not supported")

    def __getattr__(self, name: str) -> NoReturn:
        if name in SEARCH_STATE:
            raise NotImplementedError(f"GridNode.{name} is not supported: searches leave nothing on nodes")
        raise AttributeError(f"'GridNode' object has no attribute {name!r}")

    def __iter__(self) -> Iterator[Any]:
        return iter((self.x, self.y) if self.grid_id is None else (self.x, self.y, self.grid_id))

    def __eq__(self, other: object) -> bool:
        return tuple(self) == tuple(other) if isinstance(other, GridNode) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.x, self.y))

    def __repr__(self) -> str:
        return f"<GridNode({self.x}:{self.y} {id(self):#x})>"
