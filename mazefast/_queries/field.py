"""The arrays behind a distance field, and the search that fills them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazefast._backend import kernels

from .._check.arrays import as_any_array
from .._check.cells import as_array, check_ends, is_unordered, refuse_set
from .._errors import MazeError
from .._grid.codes import END_POINT, FIRST_STEP, Bits, Cell, Cells, Ends, Floats, PathAnswer
from .._grid.grid_map import GridMap, History
from .._grid.layout import Window
from .._map.build import snapshot
from .._map.view import MapView
from . import wrapped_field


@dataclass
class FieldData:
    """The distances of a field.

    With a limit they may cover only a window of the map. Positions then count from the window's corner.
    """

    grid_map: GridMap  # a snapshot from when the field was made
    window: Window
    sources: Cells
    initial: Floats | None
    outward: bool
    method: str
    distances: Floats  # padded
    is_ordered: bool = True  # false if the sources were given as a set
    history: History | None = None  # for a window, the whole map's history, from which the other walls are recovered

    @property
    def corner(self) -> Cells:
        return np.array([span.start for span in self.window], np.int32)

    def covers(self, cells: Cells) -> Any:
        within = cells - self.corner
        return ((within >= 0) & (within < self.grid_map.layout.shape)).all(axis=-1)

    @cached_property
    def roots(self) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
        """The cells whose distance is a source's own, and the first such source of each."""
        cells = self.grid_map.layout.flat(self.sources)
        numbers = np.flatnonzero(self.distances[cells] == (0 if self.initial is None else self.initial))
        roots, firsts = np.unique(cells[numbers], return_index=True)
        return roots, numbers[firsts]

    @cached_property
    def parents(self) -> Bits:
        parents = np.zeros(self.grid_map.layout.size, np.uint8)
        parents[self.roots[0]] = END_POINT
        kernels.find_parents(self.grid_map, self.outward, self.distances, parents)
        return parents

    def labels(self) -> NDArray[np.int32]:
        labels = np.full(self.grid_map.layout.size, -1, np.int32)
        roots, numbers = self.roots
        labels[roots] = np.where(self.parents[roots] == END_POINT, numbers, -1)
        kernels.spread_labels(self.grid_map, self.parents, labels)
        return labels

    def descend(self, cell: Cells) -> Cells:
        """Return the path from a cell to its source. The distances alone show it, unless it crosses free steps."""
        path = kernels.descend(self.grid_map, self.outward, self.distances, vars(self).get("parents"), cell)
        if self.grid_map.layout.flat(path[-1]) not in self.roots[0]:
            return kernels.descend(self.grid_map, self.outward, self.distances, self.parents, cell)
        return path

    def steps_by_parent(self) -> NDArray[np.int8]:
        steps = np.zeros((256, len(self.window)), np.int8)
        table = self.grid_map.movement.table(len(self.window)).steps
        steps[FIRST_STEP : FIRST_STEP + 2 * len(table) : 2] = np.negative([step.deltas for step in table])
        return steps

    def next_cells(self, cells: Cells) -> Cells:
        layout, seams = self.grid_map.layout, self.grid_map.seams
        flat = layout.flat(cells)
        parents = self.parents[flat]
        following: Cells = ((cells + self.steps_by_parent()[parents]) % layout.shape).astype(np.int32)
        if seams is not None:
            slots = ((parents.astype(np.int64) - FIRST_STEP) // 2 ^ 2) - len(self.grid_map.moves.steps)
            ends = (np.searchsorted(seams.cells, flat) + slots)[slots >= 0]
            following[slots >= 0] = layout.cells_at(seams.others[ends])
        return following


def flood(view: MapView, cells: Any, initial: Any = None, limit: float = math.inf, outward: bool = False) -> FieldData:
    grid_map = view.grid_map
    sources = as_array(check_ends(cells, "cells", grid_map))
    if initial is not None and as_any_array(initial).ndim == 1:
        refuse_set(cells, "cells")
    starting = None if initial is None else _checked_initial(initial, sources, grid_map.layout.shape)
    window = _window_in_reach(grid_map, sources, limit - (0 if starting is None else starting.min()))
    then = snapshot(grid_map, window)
    sources = sources - np.array([span.start for span in window], np.int32)
    distances, wanted = np.empty(then.layout.size), slice(None) if starting is None else starting <= limit
    if len(sources[wanted]):
        fill = wrapped_field.flood if wrapped_field.applies(then, starting, limit) else kernels.flood
        fill(then, sources[wanted], None if starting is None else starting[wanted], limit, outward, distances)
    else:
        distances[:] = np.inf
    is_level = (
        then.costs is None and starting is None and not then.movement.links and len(set(then.moves.length_range)) == 1
    )
    method = "bfs" if is_level else "dijkstra"
    history = None if window == grid_map.layout.whole else grid_map.history
    return FieldData(then, window, sources, starting, outward, method, distances, not is_unordered(cells), history)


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


def path_from(data: FieldData, cell: Cell) -> PathAnswer:
    """Follow a field between a cell and its nearest source."""
    within, cost, path = np.array(cell, np.int32) - data.corner, np.inf, data.sources[:0].copy()
    if data.covers(np.array(cell)):
        cost = float(data.distances[data.grid_map.layout.flat(within)])
    if cost < np.inf:
        path = data.descend(within)
        path += data.corner
    ends: tuple[Ends, Ends] = cell, data.sources + data.corner
    if data.outward:
        path, ends = path[::-1].copy(), ends[::-1]
    return PathAnswer(cost < np.inf, path, cost, data.method, None, data.grid_map.version, ends)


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
    if grid_map.seams is not None or not budget < cheapest * max(layout.shape):
        return layout.whole
    reach = layout.reach * math.floor(max(budget, 0) / cheapest + 1e-6) if cheapest else 0
    spans = zip(sources.min(axis=0).tolist(), sources.max(axis=0).tolist(), layout.shape, strict=True)
    # The window begins on even lines, as the hexagons of a whole map do.
    window = tuple(slice(max(low - reach, 0) & ~1, min(high + reach + 1, side)) for low, high, side in spans)
    return window if 2 * math.prod(span.stop - span.start for span in window) < layout.size else layout.whole
