"""The table of the searches that a user can name. _kernels/dispatch/methods.pxd lists them in the same order."""

from typing import Literal, NamedTuple

Method = Literal["auto", "bfs", "bibfs", "dfs", "bidfs", "astar", "dijkstra", "jps", "greedy"]


class Traits(NamedTuple):
    promise: Literal["cheapest", "fewest steps", "some path"]
    takes_costs: bool = False
    takes_order: bool = False
    takes_rules: bool = False
    needs_flat_squares: bool = False


TRAITS: dict[Method, Traits] = {
    "auto": Traits("cheapest", takes_costs=True, takes_rules=True),
    "bfs": Traits("fewest steps"),
    "bibfs": Traits("fewest steps"),
    "dfs": Traits("some path", takes_order=True),
    "bidfs": Traits("some path", takes_order=True),
    "astar": Traits("cheapest", takes_costs=True),
    "dijkstra": Traits("cheapest", takes_costs=True, takes_rules=True),
    "jps": Traits("cheapest", needs_flat_squares=True),
    "greedy": Traits("some path"),
}
METHODS = tuple(TRAITS)
METHODS_WITH_COSTS = tuple(name for name, traits in TRAITS.items() if traits.takes_costs)
METHODS_WITH_ORDER = tuple(name for name, traits in TRAITS.items() if traits.takes_order)
