"""From the ends that a user gives, or leaves out, to those that are searched."""

from dataclasses import replace
from typing import Any

from .._check.cells import as_array, check_ends, open_among
from .._errors import EndpointError
from .._grid.codes import Ends
from .._grid.grid_map import GridMap
from .._map.view import DefaultEnds, MapView
from .clearance import nearest_open
from .doubt import check_answer
from .inflation import inflated_map
from .openings import from_openings, missing_ends, with_far_gap
from .outside import reaching


def with_default_ends(view: MapView, start: Any, goal: Any) -> MapView:
    """Return the view with `start` and `goal` as its default ends. None keeps the existing end."""
    first = view.default_ends[0] if start is None else check_ends(start, "start", view.grid_map)
    last = view.default_ends[1] if goal is None else check_ends(goal, "goal", view.grid_map)
    return MapView(view.grid_map, view.source, (first, last), view.space)


def own_ends(view: MapView) -> DefaultEnds:
    """Return the ends that `solve` takes if it is given none: the maze's marks, or else its openings."""
    return from_openings(view.grid_map, *view.default_ends, view.source_as_read)


def resolve_ends(
    view: MapView, start: Any, goal: Any, may_end_on_wall: bool = False
) -> tuple[MapView, tuple[Ends, Ends]]:
    """Return the view to search and the checked ends. The view is new only for an end outside a picture's maze."""
    view = reaching(view, start, goal)
    grid_map, source = view.grid_map, view.source
    first = view.default_ends[0] if start is None else _given_end(view, start, "start", False)
    last = view.default_ends[1] if goal is None else _given_end(view, goal, "goal", may_end_on_wall)
    if source.gaps and (start is None) != (goal is None):
        first, last = with_far_gap(source.gaps, first, last, start is None)
    first, last = from_openings(grid_map, first, last, source)
    if first is None or last is None:
        raise missing_ends(grid_map, first, last, source)
    if start is None:
        first = check_ends(first, "start", grid_map, given=False)
    if goal is None:
        last = check_ends(last, "goal", grid_map, on_walls=may_end_on_wall, given=False)
    return view, (first, last)


def sure_ends(view: MapView, start: Any, goal: Any) -> tuple[MapView, tuple[Ends, Ends]]:
    """Do as `resolve_ends` does, but raise if the way between the ends rests on a doubtful reading."""
    searched, ends = resolve_ends(view, start, goal)
    check_answer(view, searched, ends, start is not None and goal is not None)
    return searched, ends


def _given_end(view: MapView, value: Any, name: str, on_walls: bool) -> Ends:
    """Check an end. In a picture a pixel is hard to hit, so the error names an open one nearby."""
    ends = check_ends(value, name, view.grid_map, on_walls=on_walls or view.source.picture is not None)
    if view.source.picture is not None and not on_walls:
        cells = as_array(ends)
        for cell in map(tuple, cells[~view.grid_map.layout.at(view.grid_map.passable_bits, cells)][:1].tolist()):
            raise EndpointError(f"{name} {cell} is on a wall; the nearest open cell is {nearest_open(view, cell)}")
    return ends


def inflated(view: MapView, radius: float | None, size: int | None) -> MapView:
    """Return the map for a disc or a square, with those of its own ends that stay open."""
    roomy = inflated_map(view.grid_map, radius, size)
    start, goal = (surviving(ends, roomy) for ends in own_ends(view))
    return MapView(roomy, replace(view.source, openings=None, gaps=(), outside=None, doubt=""), (start, goal))


def surviving(ends: Ends | None, grid_map: GridMap) -> Ends | None:
    """Return the ends that are still open. If none is open, return them all, so that `solve` reports the wall."""
    if ends is None:
        return None
    still_open = open_among(as_array(ends), grid_map)
    return still_open if len(still_open) else ends
