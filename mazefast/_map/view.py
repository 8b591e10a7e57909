"""What a query sees of a maze."""

from dataclasses import dataclass, field, replace
from typing import Any

from .._backend import kernels
from .._grid.codes import Cell, Ends, Mask
from .._grid.grid_map import GridMap
from .source import NO_FILE, SourceInfo

DefaultEnds = tuple[Ends | None, Ends | None]


@dataclass(slots=True)
class MapView:
    """A map that does not change during a query, and one thread's memory for searching it."""

    grid_map: GridMap
    source_as_read: SourceInfo = NO_FILE
    default_ends: DefaultEnds = (None, None)
    space: Any = field(default_factory=lambda: kernels.Workspace(False))
    spare_spaces: list[Any] = field(default_factory=list)  # for the threads that help this one with a batch

    def __post_init__(self) -> None:
        if (frame := self.source_as_read.frame) and frame.transform:  # The checks on cells see only the map.
            self.grid_map.is_raster = True

    @property
    def shape(self) -> Cell:
        return self.grid_map.layout.shape

    @property
    def source(self) -> SourceInfo:
        """Where the maze came from. After an edit, its file no longer shows it, and it is the user's own."""
        if self.grid_map.version:
            return replace(self.source_as_read, picture=None, gaps=(), outside=None, unsure=None, doubt="")
        return self.source_as_read

    def on(self, grid_map: GridMap) -> "MapView":
        """Return a view of another map, with the same source and ends."""
        return MapView(grid_map, self.source, self.default_ends)

    def walls(self) -> Mask:
        return self.grid_map.walls()
