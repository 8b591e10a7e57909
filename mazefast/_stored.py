"""The layout of pickles, and how those of every earlier release are upgraded to it.

A maze or a result is pickled as a dict of plain values and arrays, with the layout's version under "format". Keys may
be added, but they keep their meaning. A new pickle names only public modules.

- Version 1 has no "format".
- Version 2 adds the moves beyond `diagonal`, labels, landmarks, a frame's transform, a picture's gaps and outside, and
  a field's `initial`. It keeps costs in their own type, and a batch's methods by name.
- Version 3 stores every result as a dict: its "maze" and the fields of its answer. Before that, five classes were
  called with their fields as arguments, and a map's "version" was called "edits". It adds "uneven",
  "diagonal_length", "inflation", a reader's "doubts" and a field's "limit".
"""

import sys
from dataclasses import replace
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

import numpy as np

from ._check.arrays import aligned
from ._check.options import COST_MODELS, check_diagonal
from ._errors import FormatError
from ._grid.codes import Bits, Cell
from ._grid.costs import PER_STEP
from ._grid.grid_map import GridMap, Inflation
from ._grid.index import Index, Labels, Landmarks
from ._grid.layout import Layout
from ._grid.movement import Movement
from ._grid.moves import DIAGONAL_OF_RULE, HEXAGONS
from ._grid.uneven import UnevenCells
from ._map.build import cell_costs, map_from_bitmap
from ._map.costs import step_costs
from ._map.frame import Frame
from ._map.prepare import regions_of
from ._map.slack import weakened
from ._map.source import SourceInfo, Unsure
from ._map.view import MapView

State = dict[str, Any]
FORMAT = 3
INDEX_FORMAT = 1  # raise it when the index's arrays change: a pickle with another is opened without its index
METHODS_IN_VERSION_1 = ("auto", "bfs", "bibfs", "dfs", "bidfs", "astar", "dijkstra", "jps", "index", "nearest")
ARGUMENTS_IN_VERSION_2 = {
    "Solution": ("found", "path", "cost", "method", "trace", "maze", "version", "ends"),
    "Solutions": ("maze", "version", "starts", "goals", "has_paths", "chunks", "grids"),
    "Polyline": ("points", "cost", "maze", "version", "ends"),
    "BestPaths": ("cost", "paths", "cells", "maze", "version", "ends"),
    "Plan": ("positions", "cost", "lower_bound", "reason", "maze", "version", "ends"),
}
# The private names that stored pickles hold, and what each means now.
MOVED = {
    "mazefast._frame": {"Frame": "mazefast:Frame"},
    "mazefast._core": {},
    "mazefast._core.stacked": {"StackSolutions": f"{__name__}:_stack_solutions"},
    "mazefast._grid.rules": {"Rules": f"{__name__}:_MovementFields"},
    "mazefast.compat.tcod._graph": {
        name: f"mazefast.compat.tcod.path:{name}" for name in ("SimpleGraph", "Pathfinder")
    },
    "mazefast.compat.tcod._finders": {name: f"mazefast.compat.tcod.path:{name}" for name in ("AStar", "Dijkstra")},
}


class _MovedModule(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name not in MOVED[self.__name__]:
            raise AttributeError(name)
        return resolve_name(MOVED[self.__name__][name])


sys.modules.update({name: _MovedModule(name) for name in MOVED})


class _MovementFields(list[object]):
    __setstate__ = list.extend


def _stack_solutions(shape: Cell, bits: Bits, cost: Any, diagonal: Any, *answers: Any) -> Any:
    package = sys.modules["mazefast"]
    return package.Solutions(package.Maze([[0]], diagonal=diagonal), 0, *answers, (shape, bits, cost))


def state_from_arguments(name: str, arguments: tuple[Any, ...]) -> State:
    """Name the arguments with which an old pickle calls a result's class."""
    if len(arguments) < 5 or name not in ARGUMENTS_IN_VERSION_2:
        raise TypeError(f"a {name} is made by asking a Maze, not by calling its class")
    return dict(zip(ARGUMENTS_IN_VERSION_2[name], arguments, strict=False))


def upgraded(state: State) -> State:
    """Return the state of a maze or a result in today's layout, without its "format"."""
    state = dict(state)
    if state.pop("format", 1) > FORMAT:
        raise FormatError("this was pickled by a newer mazefast; upgrade to open it")
    if "edits" in state:
        state["version"] = state.pop("edits")
    if "chunks" in state:
        state["chunks"] = [(*chunk[:3], _named_methods(chunk[3], len(chunk[0]))) for chunk in state["chunks"]]
    return state


def _named_methods(methods: Any, count: int) -> Any:
    return np.full(count, METHODS_IN_VERSION_1[methods], "S8") if isinstance(methods, int) else methods


def maze_state(view: MapView) -> State:
    start, goal = view.default_ends
    return {**map_state(view.grid_map), **_source_state(view.source), "start": start, "goal": goal}


def view_from(state: State) -> MapView:
    return MapView(map_from(state), _source_from(state), (state["start"], state["goal"]))


def map_state(grid_map: GridMap) -> State:
    layout, movement, cost = grid_map.layout, grid_map.movement, cell_costs(grid_map)
    return {
        "format": FORMAT,
        "shape": layout.shape,
        "open": layout.rows_of(grid_map.open_bits).copy(),  # a row of bytes for each row of cells, low bit first
        "cost": None if cost is None else cost.copy(),
        "diagonal": DIAGONAL_OF_RULE[movement.diagonal_rule],
        "diagonal_length": movement.diagonal_length,
        "inflation": grid_map.inflation and tuple(grid_map.inflation),
        "spacing": movement.spacing,
        "uneven": movement.uneven and (movement.uneven.sides, movement.uneven.shifts, movement.uneven.corner),
        "step_cost": _step_cost_of(grid_map),  # a name, or for each step's offset its cost from every cell
        "moves": movement.moves,
        "wrap": movement.wrap,
        "links": movement.links,
        "version": grid_map.version,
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
    return {step.deltas: layout.unpadded(plane) for step, plane in planes}


def map_from(state: State) -> GridMap:
    state = upgraded(state)
    step_cost, cost, given = state.get("step_cost", "entered"), state["cost"], state.get("moves", "")
    movement = Movement(
        check_diagonal(state["diagonal"]),
        COST_MODELS[step_cost] if isinstance(step_cost, str) else PER_STEP,
        hexagons=HEXAGONS.get(given),
        uneven=UnevenCells(aligned(state["uneven"][0]), *state["uneven"][1:]) if state.get("uneven") else None,
        offsets=None if given in HEXAGONS else given or None,
        **{name: state[name] for name in ("spacing", "wrap", "links", "diagonal_length") if name in state},
    )
    moves = movement.table(len(state["shape"]))
    layout = Layout(state["shape"], moves.reach)
    if movement.cost_model == PER_STEP:
        planes = np.full((len(moves.steps), layout.size), np.inf)
        for plane, step in zip(planes, moves.steps, strict=True):
            layout.unpadded(plane)[:] = step_cost[step.deltas]
        cost = step_costs(planes, moves)
    grid_map = map_from_bitmap(layout, bitmap_from(layout, state["open"]), cost, movement)
    if state["prepared"]:
        usable = state["index"] and state["index"][:2] == (INDEX_FORMAT, grid_map.moves.rule)
        labels = state.get("labels") and Labels(*map(aligned, state["labels"]))
        index = Index(*map(aligned, state["index"][2]))._replace(labels=labels) if usable else None
        grid_map = replace(grid_map, regions=regions_of(grid_map), index=index)
    landmarks = state.get("landmarks") and _landmarks_from(grid_map, *state["landmarks"])
    inflation = Inflation(*state["inflation"]) if state.get("inflation") else None
    return replace(grid_map, landmarks=landmarks, inflation=inflation, version=state["version"])


def _landmarks_state(landmarks: Landmarks) -> tuple[Any, ...]:
    """Return the landmarks' arrays, and a dict of each edited cell's cost then and now."""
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


def bitmap_from(layout: Layout, rows: Bits) -> Bits:
    bits = layout.new_bits()
    layout.rows_of(bits)[:] = rows
    return bits


def _source_state(source: SourceInfo) -> State:
    frame = source.frame
    return {
        "frame": frame and (frame.resolution, frame.origin),
        "georeference": frame and (frame.transform, frame.crs),
        "picture": source.picture,
        "gaps": source.gaps,
        "doubts": (source.unsure and tuple(source.unsure), source.doubt, source.openings),
        "reading": (source.summary, source.has_guesses),
        "outside": None if source.outside is None else np.packbits(source.outside, axis=1),
    }


def _source_from(state: State) -> SourceInfo:
    frame = state["frame"] and Frame(*[*state["frame"], state["shape"], *state.get("georeference", ())])
    outside = state.get("outside")
    if outside is not None:
        outside = np.unpackbits(outside, axis=1, count=state["shape"][1]).view(bool)
    summary, has_guesses = state.get("reading", ("", True))
    gaps, picture = state.get("gaps", ()), state["picture"]
    unsure, doubt, openings = state.get("doubts", (None, "", None))
    return SourceInfo(
        summary, "marks", openings, picture, frame, gaps, outside, has_guesses, "", unsure and Unsure(*unsure), doubt
    )
