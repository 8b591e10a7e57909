"""The layouts of pickles. Keys may be added, but these keep their meaning, so every older pickle opens.

Version 1 has no "format" key. Version 2 adds the rules beyond `diagonal`, labels, landmarks, a frame's transform, a
picture's gaps and outside, and a field's `initial`; it keeps costs in their own type, and a batch's methods by name.
`Solution` and `Solutions` are stored as their constructors' arguments, and a `Frame` as its fields.
`Plan`, `Crowd`, `Polyline`, `ContinuousField` and `BestPaths` lay themselves out, under the same promise.

A pickle names only public modules. Released ones also name _core/stacked.py, _frame.py, _grid/rules.py, and _graph.py
and _finders.py in compat/tcod/, so those stay.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from .._errors import FormatError
from .._frame import Frame
from .._grid.codes import Bits, Chunk
from .._grid.costs import PER_STEP
from .._grid.grid_map import GridMap
from .._grid.index import Index, Labels, Landmarks
from .._grid.layout import Layout
from .._grid.movement import Movement
from .._grid.moves import DIAGONAL_OF_RULE, HEXAGONS
from .endpoints.source import SourceInfo
from .field_data import FieldData
from .map.build import cell_costs, map_on
from .map.costs import step_costs
from .map.prepare import regions_of
from .map.slack import weakened
from .validate.arrays import aligned
from .validate.options import COST_MODELS, check_diagonal

State = dict[str, Any]
FORMAT = 2
INDEX_FORMAT = 1  # raise it when the index's arrays change: a pickle with another is opened without its index
METHODS_IN_VERSION_1 = ("auto", "bfs", "bibfs", "dfs", "bidfs", "astar", "dijkstra", "jps", "index", "nearest")


def map_state(grid_map: GridMap) -> State:
    layout, movement, cost = grid_map.layout, grid_map.movement, cell_costs(grid_map)
    return {
        "format": FORMAT,
        "shape": layout.shape,
        "open": layout.rows_of(grid_map.ground).copy(),  # a row of bytes for each row of cells, low bit first
        "cost": None if cost is None else cost.copy(),
        "diagonal": DIAGONAL_OF_RULE[movement.diagonal_rule],
        "spacing": movement.spacing,
        "step_cost": _step_cost_of(grid_map),  # a name, or for each step's offset its cost from every cell
        "moves": movement.moves,
        "wrap": movement.wrap,
        "links": movement.links,
        "edits": grid_map.version,
        "prepared": grid_map.regions is not None,
        "index": grid_map.index and (INDEX_FORMAT, grid_map.moves.rule, grid_map.index[:-1]),
        "labels": grid_map.index and grid_map.index.labels and tuple(grid_map.index.labels),
        "landmarks": grid_map.landmarks and _landmarks_state(grid_map.landmarks),
    }


def _step_cost_of(grid_map: GridMap) -> Any:
    if grid_map.costs is None or grid_map.movement.cost_model != PER_STEP:
        return next(name for name, cost_model in COST_MODELS.items() if cost_model == grid_map.movement.cost_model)
    layout = grid_map.layout
    planes = zip(
        grid_map.movement.table(len(layout.shape)).steps, grid_map.costs.plane.reshape(-1, layout.size), strict=True
    )
    return {step.deltas: layout.plain(plane) for step, plane in planes}


def map_from(state: State) -> GridMap:
    if state.get("format", 1) > FORMAT:
        raise FormatError("this maze was pickled by a newer mazefast; upgrade to open it")
    step_cost, cost, given = state.get("step_cost", "entered"), state["cost"], state.get("moves", "")
    movement = Movement(
        check_diagonal(state["diagonal"]),
        COST_MODELS[step_cost] if isinstance(step_cost, str) else PER_STEP,
        hexagons=HEXAGONS.get(given),
        offsets=None if given in HEXAGONS else given or None,
        **{name: state[name] for name in ("spacing", "wrap", "links") if name in state},
    )
    moves = movement.table(len(state["shape"]))
    layout = Layout(state["shape"], moves.reach)
    if movement.cost_model == PER_STEP:
        planes = np.full((len(moves.steps), layout.size), np.inf)
        for plane, step in zip(planes, moves.steps, strict=True):
            layout.plain(plane)[:] = step_cost[step.deltas]
        cost = step_costs(planes, moves)
    grid_map = map_on(layout, _bits(layout, state["open"]), cost, movement)
    if state["prepared"]:
        usable = state["index"] and state["index"][:2] == (INDEX_FORMAT, grid_map.moves.rule)
        labels = state.get("labels") and Labels(*map(aligned, state["labels"]))
        index = Index(*map(aligned, state["index"][2]))._replace(labels=labels) if usable else None
        grid_map = replace(grid_map, regions=regions_of(grid_map), index=index)
    landmarks = state.get("landmarks") and _landmarks_from(grid_map, *state["landmarks"])
    return replace(grid_map, landmarks=landmarks, version=state["edits"])


def _landmarks_state(landmarks: Landmarks) -> tuple[Any, ...]:
    """The last item gives each edited cell's cost then and now."""
    cells, then, now = (column[:-1].tolist() for column in landmarks.edited[:3])
    return *landmarks[:4], dict(zip(cells, zip(then, now, strict=True), strict=True))


def _landmarks_from(
    grid_map: GridMap, table: Any, unit: float, slack: Any, was_open: Bits, edited: dict[int, tuple[float, float]]
) -> Landmarks | None:
    cells = sorted(edited)
    then, now = np.reshape([edited[cell] for cell in cells], (-1, 2)).T
    return weakened(
        grid_map, Landmarks(aligned(table), unit, 0 * slack, was_open), np.array(cells, np.int64), then, now
    )


def _bits(layout: Layout, rows: Bits) -> Bits:
    bits = layout.new_bits()
    layout.rows_of(bits)[:] = rows
    return bits


def source_state(source: SourceInfo) -> State:
    frame = source.frame
    return {
        "frame": frame and (frame.resolution, frame.origin),
        "georeference": frame and (frame.transform, frame.crs),
        "picture": source.picture,
        "gaps": source.gaps,
        "reading": (source.summary, source.has_guesses),
        "outside": None if source.outside is None else np.packbits(source.outside, axis=1),
    }


def source_from(state: State) -> SourceInfo:
    frame = state["frame"] and Frame(*[*state["frame"], state["shape"], *state.get("georeference", ())])
    outside = state.get("outside")
    if outside is not None:
        outside = np.unpackbits(outside, axis=1, count=state["shape"][1]).view(bool)
    summary, has_guesses = state.get("reading", ("", True))
    gaps, picture = state.get("gaps", ()), state["picture"]
    return SourceInfo(summary, picture=picture, frame=frame, gaps=gaps, outside=outside, has_guesses=has_guesses)


def field_state(data: FieldData) -> State:
    """A field adds "open", as in a maze, and its whole "distance" and "marks". _grid/codes.py describes marks."""
    return {
        "edits": data.grid_map.version,
        "sources": data.sources + data.corner,
        "initial": data.initial,
        "outward": data.outward,
        "method": data.method,
        "ordered": data.is_ordered,
    }


def field_from(state: State, now: GridMap) -> FieldData:
    """`now` is the map of the field's maze, which may have been edited since. With its marks it needs no costs."""
    layout, bits, moves = now.layout, _bits(now.layout, state["open"]), now.movement.table(len(now.layout.shape))
    then = GridMap(layout, bits, bits, now.movement, moves, seams=now.seams, version=state["edits"])
    distances, parents = np.empty(layout.size), np.zeros(layout.size, np.uint8)
    layout.plain(distances)[:], layout.plain(parents)[:] = state["distance"], state["marks"]
    data = FieldData(
        then, layout.whole, state["sources"], state.get("initial"), state["outward"], state["method"], distances
    )
    data.parents, data.is_ordered = parents, state.get("ordered", True)
    return data


def chunk_from(stored: tuple[Any, ...]) -> Chunk:
    costs, lengths, cells, methods = stored
    if isinstance(methods, int):
        methods = np.full(len(costs), METHODS_IN_VERSION_1[methods], "S8")
    return costs, lengths, cells, methods
