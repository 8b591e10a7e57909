"""A cell of a Grid."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .grid import Grid

BEFORE_A_SEARCH = {
    "g": 0.0,
    "h": 0.0,
    "f": 0.0,
    "opened": 0,
    "closed": False,
    "parent": None,
    "retain_count": 0,
    "tested": False,
}


class Node:
    """The base of the original's nodes."""

    __slots__ = ()


class GridNode(Node):
    """A view of one cell: `walkable` and `weight` read and write the grid's arrays."""

    __slots__ = ("__dict__", "_grid", "x", "y")
    _connections: list["GridNode"] | None = None

    def __init__(
        self,
        x: int = 0,
        y: int = 0,
        walkable: bool = True,
        weight: float = 0.0,
        grid_id: int | str | None = None,
        connections: list["GridNode"] | None = None,
    ) -> None:
        self.x, self.y = x, y
        self._grid: Grid | None = None
        self._own = {"walkable": walkable, "weight": weight, "grid_id": grid_id}  # while it belongs to no grid
        self._connections = connections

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

    @grid_id.setter
    def grid_id(self, value: Any) -> None:
        if self._grid is not None:
            raise NotImplementedError("setting a node's grid_id is not supported; give it to the Grid")
        self._own["grid_id"] = value

    @property
    def closed(self) -> Any:
        return self.__getattr__("closed")

    @closed.setter
    def closed(self, value: bool) -> None:
        if value:
            raise NotImplementedError("setting GridNode.closed is not supported; set walkable")

    def _values(self) -> dict[str, Any]:
        return {"walkable": self.walkable, "weight": self.weight, "grid_id": self.grid_id}

    def __copy__(self) -> "GridNode":
        return GridNode(self.x, self.y, **self._values(), connections=self.connections)

    def _set(self, name: str, value: Any) -> None:
        if self._grid is None:
            self._own[name] = value
        else:
            self._grid._change(self.x, self.y, **{name: value})

    @property
    def connections(self) -> list["GridNode"] | None:
        return self._connections

    @connections.setter
    def connections(self, nodes: list["GridNode"] | None) -> None:
        self._connections = nodes
        if self._grid is not None:
            self._grid._connected[self.y * self._grid.width + self.x] = self

    def connect(self, other_node: "GridNode") -> None:
        self.connections = [*(self.connections or ()), other_node]

    def cleanup(self) -> None:
        """Do nothing, since searches leave no state on nodes."""

    def __getattr__(self, name: str) -> Any:
        """Return a search attribute. After a search, only `g` and `parent` are known, and only on its path."""
        if name not in BEFORE_A_SEARCH:
            raise AttributeError(f"'GridNode' object has no attribute {name!r}")
        if self._grid is None or self._grid._last is None:
            return BEFORE_A_SEARCH[name]
        if name not in ("g", "parent") or id(self) not in self._grid._on_path:
            raise NotImplementedError(
                f"GridNode.{name} is not supported after a search, except g and parent on its path"
            )
        return self._grid._on_path[id(self)][name == "parent"]

    def __lt__(self, other: "GridNode") -> bool:
        return bool(self.f < other.f)

    def __iter__(self) -> Iterator[Any]:
        return iter((self.x, self.y) if self.grid_id is None else (self.x, self.y, self.grid_id))

    def __eq__(self, other: object) -> bool:
        return tuple(self) == tuple(other) if isinstance(other, GridNode) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.x, self.y))

    def __repr__(self) -> str:
        return f"<GridNode({self.x}:{self.y} {id(self):#x})>"
