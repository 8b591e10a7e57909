"""The layouts of pickles. Keys may be added, but these keep their meaning, so every older pickle opens.

Version 1 has no "format" key. Version 2 stores the names of a batch's methods, where version 1 stored a number.
`Solution` and `Solutions` are stored as their constructors' arguments, and a `Frame` as its fields.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from .._errors import FormatError
from .._frame import Frame
from .._grid.codes import Bits, Chunk
from .._grid.index import Index
from .._grid.layout import Layout
from .._grid.moves import DIAGONAL_OF_RULE
from .._grid.terrain import Rules, Terrain
from .build import regions_of, terrain_on
from .checks import check_rule
from .flood import Flood
from .origin import Origin

State = dict[str, Any]
FORMAT = 2
INDEX_FORMAT = 1  # raise it when the index's arrays change: a pickle with another is opened without its index
METHODS_IN_VERSION_1 = ("auto", "bfs", "bibfs", "dfs", "bidfs", "astar", "dijkstra", "jps", "index", "nearest")


def terrain_state(terrain: Terrain) -> State:
    layout = terrain.layout
    return {
        "format": FORMAT,
        "shape": layout.shape,
        "open": layout.rows_of(terrain.ground).copy(),  # a row of bytes for each row of cells, low bit first
        "cost": terrain.costs and layout.plain(terrain.costs.plane).copy(),
        "diagonal": DIAGONAL_OF_RULE[terrain.rules.corners],
        "edits": terrain.version,
        "prepared": terrain.regions is not None,
        "index": terrain.index and (INDEX_FORMAT, terrain.moves.rule, tuple(terrain.index)),
    }


def terrain_from(state: State) -> Terrain:
    if state.get("format", 1) > FORMAT:
        raise FormatError("this maze was pickled by a newer mazefast; upgrade to open it")
    layout = Layout(state["shape"])
    terrain = terrain_on(layout, _bits(layout, state["open"]), state["cost"], Rules(check_rule(state["diagonal"])))
    if state["prepared"]:
        usable = state["index"] and state["index"][:2] == (INDEX_FORMAT, terrain.moves.rule)
        terrain = replace(terrain, regions=regions_of(terrain), index=Index(*state["index"][2]) if usable else None)
    return replace(terrain, version=state["edits"])


def _bits(layout: Layout, rows: Bits) -> Bits:
    bits = layout.new_bits()
    layout.rows_of(bits)[:] = rows
    return bits


def origin_state(origin: Origin) -> State:
    return {"frame": origin.frame and (origin.frame.resolution, origin.frame.origin), "picture": origin.picture}


def origin_from(state: State) -> Origin:
    frame = state["frame"] and Frame(state["frame"][0], state["frame"][1], state["shape"])
    return Origin(picture=state["picture"], frame=frame)


def flood_state(flood: Flood) -> State:
    layout = flood.terrain.layout
    return {
        "edits": flood.terrain.version,
        "sources": flood.sources,
        "outward": flood.outward,
        "method": flood.method,
        "open": layout.rows_of(flood.terrain.bits),
        "distance": flood.distance,
        "marks": layout.plain(flood.marks),  # as _grid/codes.py says
    }


def flood_from(state: State, now: Terrain) -> Flood:
    """`now` is the terrain of the field's maze, which may have been edited since."""
    then = Flood.snapshot(now, _bits(now.layout, state["open"]), state["edits"])
    marks = np.zeros(now.layout.size, np.uint8)
    now.layout.plain(marks)[:] = state["marks"]
    return Flood(then, state["sources"], state["outward"], state["method"], state["distance"], marks)


def chunk_from(stored: tuple[Any, ...]) -> Chunk:
    costs, lengths, cells, methods = stored
    if isinstance(methods, int):
        methods = np.full(len(costs), METHODS_IN_VERSION_1[methods], "S8")
    return costs, lengths, cells, methods
