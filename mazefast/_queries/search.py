"""The search for one path."""

from typing import cast

from .._backend import kernels
from .._check.cells import as_array, check_ends, open_among
from .._grid.codes import CHECKED, Cells, Ends, PathAnswer, SearchCodes
from .._grid.grid_map import GridMap
from .._map.view import MapView

FIRST_BUDGET, BUDGET_GROWTH = 128, 16  # in cells; _kernels/general/nearest.pxd explains them
CHEAPEST = SearchCodes("auto", b"", 0)


def search(view: MapView, start: Ends, goal: Ends, codes: SearchCodes = CHEAPEST) -> PathAnswer:
    """Call the kernel, for ends and options that have been checked."""
    checked = SearchCodes(codes.method, codes.order, codes.flags | CHECKED)
    return cast(PathAnswer, kernels.search(view, start, goal, checked))


def search_closest(view: MapView, start: Ends, goal: Ends, codes: SearchCodes) -> PathAnswer:
    """Find a path to a goal, which may be on a wall. If none is in reach, lead to the closest reachable cell."""
    targets, budget = open_among(as_array(goal), view.grid_map), FIRST_BUDGET
    if len(targets) and (answer := search(view, start, targets, codes)).found:
        return answer._replace(ends=(start, goal))
    while True:
        nearest, budget = kernels.nearest_cells(view.space, view.grid_map, start, goal, budget), budget * BUDGET_GROWTH
        if len(nearest) and nearest.tobytes() != as_array(targets).tobytes():  # those have been tried
            targets = nearest
            if (answer := search(view, start, targets, codes)).found:
                return answer._replace(found=False, ends=(start, goal))


def path_on(grid_map: GridMap, start: Ends, goal: Ends) -> Cells:
    """Return a cheapest path on a map that is searched only once."""
    return search(MapView(grid_map), check_ends(start, "start", grid_map), check_ends(goal, "goal", grid_map)).path
