"""Every path between two ends."""

from typing import Any

import numpy as np

from .._backend import kernels
from .._check.cells import as_array
from .._check.search import SearchOptions, check_search
from .._errors import MazeError
from .._grid.codes import PathAnswer
from .._map.view import MapView
from .ends import sure_ends

MOST_CELLS = 1 << 13  # that are listed ahead; batches begin with one path, so that the first comes at once


class Listing:
    def __init__(self, view: MapView, start: Any, goal: Any, order: Any) -> None:
        if isinstance(order, str) and order == "goal":
            raise MazeError("paths cannot honor order='goal'; use the letters N, E, S and W once each")
        codes = check_search(SearchOptions("dfs", order), view.grid_map.movement, len(view.shape), has_costs=False)
        self.view, self.ends = sure_ends(view, start, goal)
        grid_map, self.version, self.enough = self.view.grid_map, view.grid_map.version, 1
        starts, goals = (grid_map.layout.flat(as_array(each)).tolist() for each in self.ends)
        self.lister = kernels.PathLister(
            grid_map, np.array([*dict.fromkeys(starts)], np.int64), np.array(goals, np.int64), codes.order
        )

    def take(self, view: MapView) -> list[PathAnswer]:
        """Return some more paths, or none if all have been listed. The map must hold still meanwhile."""
        if view.grid_map.version != self.version:
            raise MazeError("the maze was updated while its paths were being listed; call paths() again")
        answers = self.lister.take(self.enough, self.view.grid_map.version, *self.ends)
        self.enough = min(4 * self.enough, MOST_CELLS)
        return answers
