"""The cheapest path under rules, and all the cheapest paths."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._backend import kernels
from ..._check.cells import as_array
from ..._errors import MazeError
from ..._grid.codes import Cells, Ends, Mask, PathAnswer
from ..._grid.costs import MEAN_OF_CELLS
from ..._grid.grid_map import GridMap
from ..._grid.states import StateTable
from ..._map.build import cost_source_of, map_from_arrays
from ..._map.view import MapView
from ..ends import sure_ends
from .automaton import Automaton, Rule
from .tables import check_states, combined

ANY_PATH = Rule("best_paths", lambda state, move, kind: (state, 0), 0, sees_moves=False)
TIE = 1e-11  # two costs are the same if they differ by no more than this share
EDGES_AT_ONCE = 1 << 16


class BestAnswer(NamedTuple):
    cost: float
    paths: int  # their number
    cells: Mask
    version: int
    ends: tuple[Ends, Ends]
    rules: Automaton | None = None  # which a pickle leaves out, since they may hold a user's functions


def path_under_rules(view: MapView, ends: tuple[Ends, Ends], rules: Automaton) -> PathAnswer:
    search, states = _searched(view.grid_map, ends, rules, "rules")
    cells, numbers = search.path()
    path, passed = view.grid_map.layout.cells_at(cells), [states[number] for number in numbers.tolist()]
    return PathAnswer(len(path) > 0, path, search.cost, "dijkstra", None, view.grid_map.version, ends, states=passed)


def best_paths(view: MapView, start: Any, goal: Any, rules: Automaton | None) -> tuple[MapView, BestAnswer]:
    """Count the cheapest paths. Also return the view that was searched, as `resolve_ends` does."""
    view, ends = sure_ends(view, start, goal)
    grid_map = view.grid_map
    search, _ = _searched(grid_map, ends, rules, "best_paths")
    cells = np.zeros(grid_map.layout.size, bool)
    edges = search.best_edges(TIE, cells.view(np.uint8))
    if isinstance(edges, int):
        cell = tuple(grid_map.layout.cells_at(edges).tolist())
        raise MazeError(
            f"a cycle through {cell} costs nothing, so there is no end to the cheapest paths; give it a cost"
        )
    on_paths = grid_map.layout.unpadded(cells).copy()
    return view, BestAnswer(search.cost, _count(edges), on_paths, grid_map.version, ends, rules)


def each_best_path(view: MapView, best: BestAnswer) -> Iterator[PathAnswer]:
    """Search again with every state kept, so that each edge of the graph of cheapest paths is one step."""
    search, states = _searched(view.grid_map, best.ends, best.rules, "best_paths", keeps_all=True)
    edges = search.best_edges(TIE, np.zeros(view.grid_map.layout.size, np.uint8))
    if isinstance(edges, int) or _count(edges) != best.paths or not math.isclose(search.cost, best.cost):
        raise MazeError("these paths were found under rules, which a pickle does not keep; call best_paths again")
    numbers, nodes = search.numbered_nodes()
    nodes = np.r_[0, 0, nodes[numbers.argsort()]]
    cells, held = view.grid_map.layout.cells_at(nodes // len(states)), nodes % len(states)
    return (
        PathAnswer(True, cells[way], best.cost, "dijkstra", None, best.version, best.ends, passed)
        for way in _ways(edges)
        for passed in [None if best.rules is None else [states[each] for each in held[way].tolist()]]
    )


def _ways(edges: Cells) -> Iterator[list[int]]:
    """Yield the nodes on each way from node 0 to node 1, without those two."""
    heads = defaultdict(list)
    for tail, head in edges.tolist():
        heads[tail].append(head)
    way, choices = list[int](), [iter(heads[0])]
    while choices:
        if (node := next(choices[-1], None)) is None:
            del choices[-1], way[-1:]
        elif node == 1:
            yield way
        else:
            way.append(node)
            choices.append(iter(heads[node]))


def _searched(
    grid_map: GridMap, ends: tuple[Ends, Ends], rules: Any, caller: str, keeps_all: bool = False
) -> tuple[Any, list[Any]]:
    """Run a search over cells and states. Return it, and the states as a user sees them."""
    if not isinstance(rules, Automaton | None):
        raise MazeError(f"rules is {rules!r:.60}; it must come from mazefast.rules, and several are joined with &")
    if grid_map.movement.links:
        raise MazeError(f"{caller} cannot honor links, which have no direction")
    parts = [ANY_PATH] if rules is None else [part(grid_map) for part in rules._parts]
    table, states = combined(parts, grid_map)
    starts, goals = (grid_map.layout.flat(as_array(each)) for each in ends)
    if any(part.breaks_walls for part in parts):
        grid_map = map_from_arrays(np.zeros(grid_map.layout.shape, bool), cost_source_of(grid_map), grid_map.movement)
    slots = np.arange(len(table.following), dtype=np.int32) if keeps_all else _slots(table)
    for node_bytes in (4, 8) if _is_whole(grid_map, table) else (8,):  # whole numbers may not fit four bytes
        check_states(int(slots.max()) + 1, grid_map, "these rules keep", node_bytes)
        search = kernels.StateSearch(grid_map, table, slots, node_bytes == 4)
        if search.run(starts, goals):
            break
    return search, states


def _slots(table: StateTable) -> NDArray[np.int32]:
    """Number the states whose distances are kept. One that follows only from one move in one other state gets -1."""
    count, moves, _ = table.following.shape
    sources = np.broadcast_to(np.arange(count * moves).reshape(count, moves, 1), table.following.shape)
    least, greatest = np.full(count + 1, count * moves), np.full(count + 1, -1)
    np.minimum.at(least, table.following.ravel(), sources.ravel())
    np.maximum.at(greatest, table.following.ravel(), sources.ravel())
    is_kept = (least != greatest)[:-1]
    is_kept[table.first] = True
    return np.where(is_kept, np.cumsum(is_kept) - 1, -1).astype(np.int32)


def _is_whole(grid_map: GridMap, table: StateTable) -> bool:
    costs, lengths = grid_map.costs, [step.length for step in grid_map.moves.steps]
    has_whole_cells = costs is None or (costs.plane.dtype.kind in "iu" and costs.cost_model != MEAN_OF_CELLS)
    is_small = max(*lengths, table.extras.max()) < 2**20  # so that no sum leaves 64 bits before it is checked
    is_even = grid_map.movement.uneven is None
    return has_whole_cells and is_small and is_even and not (np.r_[lengths, table.extras.ravel()] % 1).any()


def _count(edges: Cells) -> int:
    """Count the ways from node 0 to node 1, along edges that each come after all those into their tail.

    Counts can be huge numbers, so each is dropped after its last use.
    """
    if not len(edges):
        return 0
    ways, is_last = [1] + [0] * int(edges.max()), np.zeros(len(edges), bool)
    last_uses = np.zeros(len(ways), np.int64)
    np.maximum.at(last_uses, edges[:, 0], np.arange(len(edges)))
    is_last[last_uses[edges[:, 0]]] = True
    for first in range(0, len(edges), EDGES_AT_ONCE):
        some = np.s_[first : first + EDGES_AT_ONCE]
        for tail, head, is_done in zip(*edges[some].T.tolist(), is_last[some].tolist(), strict=True):
            ways[head] += ways[tail]
            if is_done:
                ways[tail] = 0
    return ways[1]
