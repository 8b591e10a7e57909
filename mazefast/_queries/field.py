"""Making a distance field, and bringing one up to date with edits."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from mazefast._backend import backend, kernels

from .._check.arrays import as_any_array
from .._check.cells import as_array, check_cells, check_ends, is_unordered, refuse_set
from .._errors import MazeError
from .._grid.codes import Bits, Cell, Cells, Ends, Floats, PathAnswer
from .._grid.costs import PER_STEP
from .._grid.grid_map import GridMap
from .._grid.layout import Window
from .._grid.moves import FOUR
from .._map.build import snapshot
from .._map.view import MapView
from . import wrapped_field
from .field_data import REACHED, DenseField, FieldData, FieldQuestion, SparseField

# Mending gives up after one in so many of the map's cells, which takes about a quarter as long as a new field. The
# first figure is for a field by breadth-first search, and the second for any other.
CELLS_PER_MENDED = 700, 60
MIN_MENDED = 32


def flood(view: MapView, cells: Any, initial: Any = None, limit: float = math.inf, outward: bool = False) -> FieldData:
    sources = as_array(check_ends(cells, "cells", view.grid_map, may_be_empty=True))
    if initial is not None and as_any_array(initial).ndim == 1:
        refuse_set(cells, "cells")
    starting = None if initial is None else _checked_initial(initial, sources, view.shape)
    return _answer(view, FieldQuestion(sources, starting, limit, outward, not is_unordered(cells)))


def _answer(view: MapView, question: FieldQuestion) -> FieldData:
    grid_map, (sources, initial), limit = view.grid_map, _within_limit(question), question.limit
    lowest = 0 if question.initial is None else question.initial.min(initial=np.inf)
    window = _window_in_reach(grid_map, question.sources, limit - lowest)
    if limit < math.inf and 0 < len(sources) <= (most := _most_listed(window)) and backend() == "c":
        records = kernels.flood_nearby(view.space, grid_map, sources, initial, limit, question.outward, most)
        if records is not None:
            return SparseField(question, grid_map, np.frombuffer(records, REACHED))
    field = flood_window(snapshot(grid_map, window), window, question)
    field.history = None if window == grid_map.layout.whole else grid_map.history
    return field


def flood_window(part: GridMap, window: Window, question: FieldQuestion) -> DenseField:
    """Make a field on a map that no edit can change, and that holds this window of the whole."""
    field, (sources, initial) = DenseField(question, part, window, np.empty(part.layout.size)), _within_limit(question)
    if len(sources):
        fill = wrapped_field.flood if wrapped_field.applies(part, initial, question.limit) else kernels.flood
        fill(part, sources - field.corner, initial, question.limit, question.outward, field.distances)
    else:
        field.distances[:] = np.inf
    return field


def _within_limit(question: FieldQuestion) -> tuple[Cells, Floats | None]:
    if question.initial is None:
        return question.sources, None
    is_within = question.initial <= question.limit
    return question.sources[is_within], question.initial[is_within]


def _most_listed(window: Window) -> int:
    """Return how many cells a hash table may reach before a flood of the window would have been quicker."""
    cells = math.prod(span.stop - span.start for span in window)
    return cells if cells <= 1024 else min(max(cells // 512, min(cells // 32, 4096)), 1 << 24)


def refreshed(view: MapView, field: FieldData) -> FieldData:
    """Return the field for the map as it is now: the same one, mended, or else a new one."""
    now, question = view.grid_map, field.question
    if math.isnan(question.limit):
        raise MazeError("this field is from a pickle that does not hold its limit; make it again with Maze.field()")
    if isinstance(field, DenseField) and _can_be_mended(field, now):
        most = (
            MIN_MENDED + now.layout.size // CELLS_PER_MENDED[not is_level(now, None) or now.moves.diagonal_rule > FOUR]
        )
        changed, limit, outward = _changed_cells(field.grid_map, now), question.limit, question.outward
        if len(changed) <= most and kernels.mend_field(
            view.space, now, changed, field.source_cells, limit, outward, most, field.distances, field.grid_map
        ):
            vars(field).pop("parents", None)
            field.grid_map.version = now.version
            return field
    check_cells(question.sources, "the field's cells", now, given=False)
    return _answer(view, question)


def _can_be_mended(field: DenseField, now: GridMap) -> bool:
    """Mending needs the whole map with the same kind of costs, and no step that is free."""
    then = field.grid_map
    if (
        backend() != "c"
        or field.history is not None
        or field.question.initial is not None
        or not len(field.question.sources)
        or then.moves is not now.moves
    ):
        return False
    if now.movement.links and now.seams and not now.seams.weight_range[0]:
        return False
    if then.costs is None or now.costs is None:
        return then.costs is now.costs
    return then.costs.plane.dtype == now.costs.plane.dtype and min(then.costs.least, now.costs.least) > 0


def _changed_cells(then: GridMap, now: GridMap) -> Sequence[int]:
    if (edits := now.edits_since(then.version)) is not None:
        return edits[0] if len(edits) == 1 else [cell for cells in edits for cell in cells]
    differs = np.unpackbits(then.passable_bits ^ now.passable_bits, bitorder="little").view(bool)
    if then.costs and now.costs and now.costs.cost_model != PER_STEP:
        differs |= then.costs.plane != now.costs.plane
    return np.flatnonzero(differs)  # type: ignore[return-value]


def is_level(grid_map: GridMap, initial: Floats | None) -> bool:
    """Return True if a field is a breadth-first search."""
    shortest, longest = grid_map.moves.length_range
    return grid_map.costs is None and initial is None and not grid_map.movement.links and shortest == longest


def passable_then(view: MapView, data: FieldData) -> Bits:
    """Return the whole map's bitmap as it was when a field was made."""
    if (history := data.history) is None:
        return data.grid_map.passable_bits
    undos = []
    while history.undo is not None and history.next is not None:
        undos.append(history.undo)
        history = history.next
    bits = view.grid_map.passable_bits.copy() if undos else view.grid_map.passable_bits
    for undo in reversed(undos):
        undo(bits)
    return bits


def method_of(data: FieldData) -> str:
    return data.stored_method or ("bfs" if is_level(data.grid_map, data.question.initial) else "dijkstra")


def path_from(data: FieldData, cell: Cell) -> PathAnswer:
    """Follow a field between a cell and its nearest source."""
    cost, path = data.descend(cell)
    ends: tuple[Ends, Ends] = cell, data.question.sources.copy()
    if data.question.outward:
        path, ends = path[::-1].copy(), ends[::-1]
    return PathAnswer(cost < np.inf, path, cost, method_of(data), None, data.grid_map.version, ends)


def _checked_initial(initial: Any, sources: Cells, shape: Cell) -> Floats:
    given = as_any_array(initial)
    if given.dtype.kind not in "iuf" or given.shape not in ((), (len(sources),), shape):
        raise MazeError(
            f"initial has {given.dtype} values with shape {given.shape}; it must be a number for all {len(sources)} "
            "sources, one for each, or a whole map's to pick from"
        )
    values = np.array(np.broadcast_to(given[tuple(sources.T)] if given.shape == shape else given, len(sources)), float)
    if not (is_good := np.abs(values) < 1e290).all():
        number = int(is_good.argmin())
        raise MazeError(
            f"initial is {values[number]} for the source {tuple(sources[number].tolist())}; it must be finite"
        )
    values += 0.0  # this turns -0.0 into 0.0
    return values


def _window_in_reach(grid_map: GridMap, sources: Cells, budget: float) -> Window:
    """Return the sources' bounding box, grown by the most steps that the budget buys; or the whole map."""
    layout = grid_map.layout
    cheapest = grid_map.moves.length_range[0] * (1 if grid_map.costs is None else grid_map.costs.least)
    if grid_map.seams is not None or not len(sources) or not budget < cheapest * max(layout.shape):
        return layout.whole
    reach = layout.reach * math.floor(max(budget, 0) / cheapest + 1e-6) if cheapest else 0
    spans = zip(sources.min(axis=0).tolist(), sources.max(axis=0).tolist(), layout.shape, strict=True)
    # The window begins on even lines, as the hexagons of a whole map do.
    window = tuple(slice(max(low - reach, 0) & ~1, min(high + reach + 1, side)) for low, high, side in spans)
    return window if 2 * math.prod(span.stop - span.start for span in window) < layout.size else layout.whole
