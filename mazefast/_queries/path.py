"""The query behind `solve`: from a user's ends and options to one path."""

from typing import Any

from .._backend import kernels
from .._check.search import USUAL_SEARCH, SearchOptions, codes_for_map
from .._grid.codes import Ends, PathAnswer
from .._map.view import MapView
from .doubt import check_answer
from .ends import resolve_ends
from .rules.search import path_under_rules
from .search import search, search_closest


def quick_path(view: MapView, start: Any, goal: Any, options: SearchOptions) -> PathAnswer | None:
    """Answer a query between two open cells, with no check of them in Python. Return None for any other."""
    if options.closest or options.rules is not None:
        return None
    return kernels.search(view, start, goal, codes_for_map(options, view.grid_map))


def find_path(view: MapView, ends: tuple[Ends, Ends], options: SearchOptions) -> PathAnswer:
    """Answer any query between ends that have been checked."""
    codes = codes_for_map(options, view.grid_map)
    if options.rules is not None:
        return path_under_rules(view, ends, options.rules)
    return (search_closest if options.closest else search)(view, *ends, codes)


def resolve_and_find_path(view: MapView, start: Any, goal: Any, options: SearchOptions) -> tuple[MapView, PathAnswer]:
    """Answer any query. Also return the view that was searched, as `resolve_ends` does."""
    codes_for_map(options, view.grid_map)  # a bad option is named before a bad end
    searched, ends = resolve_ends(view, start, goal, may_end_on_wall=options.closest)
    answer = find_path(searched, ends, options)
    are_given = start is not None and goal is not None
    check_answer(view, searched, ends, are_given, answer if options == USUAL_SEARCH else None)
    return searched, answer
