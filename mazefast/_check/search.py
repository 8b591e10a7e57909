"""The options of a search, and their checks."""

from itertools import permutations
from typing import Any, NamedTuple, cast

from .._errors import MazeError
from .._grid.codes import TOWARD_GOAL, TRACE, SearchCodes
from .._grid.costs import PER_STEP
from .._grid.grid_map import GridMap
from .._grid.methods import METHODS, METHODS_WITH_COSTS, METHODS_WITH_ORDER, TRAITS, Method
from .._grid.movement import Movement
from .._grid.moves import COMPASS, MAX_STEPS
from .options import refuse_uneven
from .values import check_choice, listed

DEFAULT_ORDER = "ESWN"
# Depth-first search tries the straight steps as told, the diagonals clockwise from NE, then any others in the table.
LATER_STEPS = bytes((5, 6, 7, 4, *range(8, MAX_STEPS)))
ORDERS = {"".join(letters): bytes(map(COMPASS.index, letters)) + LATER_STEPS for letters in permutations(COMPASS)}
ORDERS["goal"] = ORDERS[DEFAULT_ORDER]  # to break ties


class SearchOptions(NamedTuple):
    """The arguments of `solve` that say how to search, as they were given."""

    method: Any = "auto"
    order: Any = DEFAULT_ORDER
    trace: Any = False
    closest: Any = False
    rules: Any = None


USUAL_SEARCH = SearchOptions()  # Callers pass this very object for the defaults, since `is` is the quickest test.


def codes_for_map(options: SearchOptions, grid_map: GridMap) -> SearchCodes:
    return check_search(options, grid_map.movement, len(grid_map.layout.shape), grid_map.costs is not None)


def check_search(options: SearchOptions, movement: Movement, ndim: int, has_costs: bool) -> SearchCodes:
    """Refuse options that do not suit each other or the map, and return them as a kernel takes them."""
    method, order = cast(Method, check_choice(options.method, "method", METHODS)), options.order
    traits = TRAITS[method]
    if not isinstance(order, str) or order not in ORDERS:
        raise MazeError(f"unknown order {order!r}; use the letters N, E, S and W once each, or 'goal'")
    if order != DEFAULT_ORDER and not traits.takes_order:
        raise MazeError(f"method {method!r} cannot honor order={order!r}; use {listed(METHODS_WITH_ORDER)}")
    if options.rules is not None and (not traits.takes_rules or options.trace or options.closest):
        option = "trace" if options.trace else "closest" if options.closest else f"method {method!r}"
        raise MazeError(f"rules cannot honor {option}; they are searched by Dijkstra's algorithm, to a goal")
    if options.closest:
        refuse_uneven(movement, "closest")
    if has_costs and not traits.takes_costs:
        option = "step_cost" if movement.cost_model == PER_STEP else "cost"
        raise MazeError(f"method {method!r} cannot honor {option}; use {listed(METHODS_WITH_COSTS)}")
    if traits.needs_flat_squares and (option := _unlike_flat_squares(movement, ndim)):
        raise MazeError(
            f"method {method!r} cannot honor {option}; it needs a flat map of squares, so use 'auto' or 'astar'"
        )
    if order not in (DEFAULT_ORDER, "goal") and movement.offsets:
        raise MazeError(f"a list of moves cannot honor order={order!r}; use 'goal', or leave it out")
    return SearchCodes(method, ORDERS[order], (TRACE if options.trace else 0) | (TOWARD_GOAL if order == "goal" else 0))


def _unlike_flat_squares(movement: Movement, ndim: int) -> str:
    """Name the option that keeps a map from being a flat map of squares, or return an empty string."""
    if ndim == 3:
        return "a 3-D grid"
    return movement.beyond_squares() or ("" if movement.table(2).suit_jumps else "spacing")
