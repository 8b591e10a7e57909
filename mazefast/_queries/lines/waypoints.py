"""The corners of a path that a traveler in straight lines cannot skip."""

from mazefast._backend import kernels

from ..._grid.codes import Cells
from ..._grid.costs import PER_STEP
from ..._grid.moves import STRICT
from ..._map.view import MapView


def waypoints_of(view: MapView, path: Cells, may_skip: bool) -> Cells:
    grid_map = view.grid_map
    if len(path) < 3:
        return path.copy()
    corners = kernels.turning_points(path)
    if not may_skip or grid_map.movement.beyond_squares() or grid_map.movement.cost_model == PER_STEP:
        return corners.copy()  # on such a map a straight line cannot be traveled, or has no cost defined
    return corners[: kernels.pull_taut(view.space, grid_map, corners, STRICT)].copy()
