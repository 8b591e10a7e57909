"""The layouts of pickles. Keys may be added, but these keep their meaning, so every older pickle opens.

Version 1 has no "format" key. Version 2 adds the rules beyond `diagonal`, labels, landmarks, a frame's transform, a
picture's gaps and outside, and a field's `initial`; it keeps costs in their own type, and a batch's methods by name.
`Solution`, `Solutions` and `StackSolutions` are stored as their constructors' arguments, and a `Frame` as its fields.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from .._errors import FormatError
from .._frame import Frame
from .._grid.codes import Bits, Chunk
from .._grid.costs import PER_STEP
from .._grid.index import Index, Labels, Landmarks
from .._grid.layout import Layout
from .._grid.moves import DIAGONAL_OF_RULE
from .._grid.rules import Rules
from .._grid.terrain import Terrain
from .build import cell_costs, terrain_on
from .checks import aligned, check_rule
from .flood import Flood
from .options import PRICINGS
from .origin import Origin
from .prepare import regions_of
from .pricing import step_costs

State = dict[str, Any]
FORMAT = 2
INDEX_FORMAT = 1  # raise it when the index's arrays change: a pickle with another is opened without its index
METHODS_IN_VERSION_1 = ("auto", "bfs", "bibfs", "dfs", "bidfs", "astar", "dijkstra", "jps", "index", "nearest")


def terrain_state(terrain: Terrain) -> State:
    layout, rules, cost = terrain.layout, terrain.rules, cell_costs(terrain)
    return {
        "format": FORMAT,
        "shape": layout.shape,
        "open": layout.rows_of(terrain.ground).copy(),  # a row of bytes for each row of cells, low bit first
        "cost": None if cost is None else cost.copy(),
        "diagonal": DIAGONAL_OF_RULE[rules.corners],
        "spacing": rules.spacing,
        "step_cost": _step_cost_of(terrain),  # a name, or for each step's offset its cost from every cell
        "moves": rules.moves,
        "wrap": rules.wrap,
        "links": rules.links,
        "edits": terrain.version,
        "prepared": terrain.regions is not None,
        "index": terrain.index and (INDEX_FORMAT, terrain.moves.rule, terrain.index[:-1]),
        "labels": terrain.index and terrain.index.labels and tuple(terrain.index.labels),
        "landmarks": terrain.landmarks and tuple(terrain.landmarks),
    }


def _step_cost_of(terrain: Terrain) -> Any:
    if terrain.costs is None or terrain.rules.pricing != PER_STEP:
        return next(name for name, pricing in PRICINGS.items() if pricing == terrain.rules.pricing)
    layout = terrain.layout
    planes = zip(
        terrain.rules.table(len(layout.shape)).steps, terrain.costs.plane.reshape(-1, layout.size), strict=True
    )
    return {step.deltas: layout.plain(plane) for step, plane in planes}


def terrain_from(state: State) -> Terrain:
    if state.get("format", 1) > FORMAT:
        raise FormatError("this maze was pickled by a newer mazefast; upgrade to open it")
    step_cost, cost = state.get("step_cost", "entered"), state["cost"]
    rules = Rules(
        check_rule(state["diagonal"]),
        PRICINGS[step_cost] if isinstance(step_cost, str) else PER_STEP,
        **{name: state[name] for name in ("spacing", "moves", "wrap", "links") if name in state},
    )
    moves = rules.table(len(state["shape"]))
    layout = Layout(state["shape"], moves.reach)
    if rules.pricing == PER_STEP:
        planes = np.full((len(moves.steps), layout.size), np.inf)
        for plane, step in zip(planes, moves.steps, strict=True):
            layout.plain(plane)[:] = step_cost[step.deltas]
        cost = step_costs(planes, moves)
    terrain = terrain_on(layout, _bits(layout, state["open"]), cost, rules)
    if state["prepared"]:
        usable = state["index"] and state["index"][:2] == (INDEX_FORMAT, terrain.moves.rule)
        labels = state.get("labels") and Labels(*map(aligned, state["labels"]))
        index = Index(*map(aligned, state["index"][2]))._replace(labels=labels) if usable else None
        terrain = replace(terrain, regions=regions_of(terrain), index=index)
    landmarks = state.get("landmarks") and Landmarks(*map(aligned, state["landmarks"]))
    return replace(terrain, landmarks=landmarks, version=state["edits"])


def _bits(layout: Layout, rows: Bits) -> Bits:
    bits = layout.new_bits()
    layout.rows_of(bits)[:] = rows
    return bits


def origin_state(origin: Origin) -> State:
    frame = origin.frame
    return {
        "frame": frame and (frame.resolution, frame.origin),
        "georeference": frame and (frame.transform, frame.crs),
        "picture": origin.picture,
        "gaps": origin.gaps,
        "outside": None if origin.outside is None else np.packbits(origin.outside, axis=1),
    }


def origin_from(state: State) -> Origin:
    frame = state["frame"] and Frame(*[*state["frame"], state["shape"], *state.get("georeference", ())])
    outside = state.get("outside")
    if outside is not None:
        outside = np.unpackbits(outside, axis=1, count=state["shape"][1]).view(bool)
    return Origin(picture=state["picture"], frame=frame, gaps=state.get("gaps", ()), outside=outside)


def flood_state(flood: Flood) -> State:
    """A field adds "open", as in a maze, and its whole "distance" and "marks". _grid/codes.py describes marks."""
    return {
        "edits": flood.terrain.version,
        "sources": flood.sources + flood.corner,
        "initial": flood.initial,
        "outward": flood.outward,
        "method": flood.method,
    }


def flood_from(state: State, now: Terrain) -> Flood:
    """`now` is the terrain of the field's maze, which may have been edited since. With its marks it needs no costs."""
    layout, bits, moves = now.layout, _bits(now.layout, state["open"]), now.rules.table(len(now.layout.shape))
    then = Terrain(layout, bits, bits, now.rules, moves, seams=now.seams, version=state["edits"])
    distances, marks = np.empty(layout.size), np.zeros(layout.size, np.uint8)
    layout.plain(distances)[:], layout.plain(marks)[:] = state["distance"], state["marks"]
    flood = Flood(
        then, layout.whole, state["sources"], state.get("initial"), state["outward"], state["method"], distances
    )
    flood.marks = marks
    return flood


def chunk_from(stored: tuple[Any, ...]) -> Chunk:
    costs, lengths, cells, methods = stored
    if isinstance(methods, int):
        methods = np.full(len(costs), METHODS_IN_VERSION_1[methods], "S8")
    return costs, lengths, cells, methods
