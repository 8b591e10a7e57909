"""One query on each of a stack of grids, and those grids as the answers keep them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._backend import kernels
from .._check.arrays import (
    as_matrix,
    check_costs,
    check_size,
    filled,
    first_where,
    greatest_safe_cost,
    new_stack,
    with_mask,
)
from .._check.cells import open_among, parse_cells, refuse_set
from .._check.options import MapOptions, check_movement
from .._check.walls import grid_and_cost
from .._errors import EndpointError, MazeError
from .._grid.codes import ON_PATH, Bits, Cell, Cells, Floats, PathAnswer
from .._grid.costs import PER_STEP
from .._grid.grid_map import GridMap
from .._grid.layout import Layout
from .._grid.moves import SQUARE_STEPS
from .._map.build import map_from_arrays
from .._map.data_array import placed
from .._map.frame import Frame
from .._map.packing import pack_grid
from .._map.view import MapView
from .._threads import in_parts, raise_if_cancelled
from .arrays import readable, template_for
from .field import flood
from .many import BatchAnswer, chunk_of
from .search import search

DELTAS = np.array(SQUARE_STEPS, np.int32)


@dataclass
class Stack:
    grids: NDArray[Any]
    cost: NDArray[Any] | None  # a stack too, which may hold just one array for all
    empty_map: GridMap  # with no walls; it holds the options that all the grids share
    frame: Frame | None

    @property
    def shape(self) -> Cell:
        return self.grids.shape[1:]

    def template(self) -> Any:
        """Return the template that searches the grids in place, or None if a map must be built for each."""
        movement = self.empty_map.movement
        is_unusual = movement.beyond_squares() or movement.cost_model == PER_STEP or movement.uneven
        return None if is_unusual else template_for(movement, 2)

    def costs(self, part: Any) -> NDArray[Any] | None:
        return None if self.cost is None else np.broadcast_to(self.cost, self.grids.shape)[part]

    def arrays(self, part: slice) -> tuple[Bits, NDArray[Any] | None]:
        """Return some of the walls and costs, as the kernels read them."""
        grids, costs = self.grids[part], self.costs(part)
        if grids.dtype.kind in "fc" and np.isnan(grids).any():
            number, *cell = first_where(np.isnan(self.grids))
            raise MazeError(f"grids[{number}] has NaN at {tuple(cell)}; a cell must be 0 for open or another number")
        walls = np.ascontiguousarray(grids if grids.itemsize == 1 else grids != 0).view(np.uint8)
        return walls, None if costs is None else readable(costs)

    def views(self, part: slice, cancelled: bytearray) -> Iterator[tuple[int, MapView]]:
        for number, walls in enumerate(self.arrays(part)[0], part.start):
            raise_if_cancelled(cancelled)
            yield number, MapView(_map_of_grid(self.empty_map, walls, self.costs(number)))

    def checked_ends(self, value: Any, name: str) -> Cells:
        """Return a cell for each grid. It may be a wall."""
        refuse_set(value, name)
        count, cells = len(self.grids), parse_cells(value, name, self.shape)
        if cells.ndim == 2 and len(cells) != count:
            raise EndpointError(f"there are {count} grids but {len(cells)} {name}; give one for each, or one cell")
        return np.ascontiguousarray(np.broadcast_to(cells, (count, 2)))


def check_stack(grids: Any, options: MapOptions) -> Stack:
    options, frame = placed(grids, options)
    walls, costs = grid_and_cost(grids, options.cost, options.wall, _as_stack)
    if walls is None:
        walls = np.broadcast_to(False, np.shape(costs))  # type: ignore[arg-type]
    if walls.ndim != 3:
        raise MazeError(f"grids must have shape (count, rows, cols), not {walls.shape}; solve() takes one grid")
    check_size(shape := walls.shape[1:], "each grid")
    movement = check_movement(shape, options)
    if costs is not None:
        if costs.shape not in (shape, walls.shape):
            raise MazeError(f"cost has shape {costs.shape}, but grids has shape {walls.shape}")
        if costs.size:
            check_costs(costs, greatest_safe_cost(math.prod(shape), movement))
        costs = costs.reshape(-1, *shape)
    by_step = options.step_cost if options.price_by_step() else None
    return Stack(walls, costs, map_from_arrays(np.broadcast_to(False, shape), by_step, movement), frame)


def _as_stack(value: Any, name: str) -> NDArray[Any]:
    name = "grids" if name == "grid" else name
    if isinstance(value, (list, tuple)) and any(hasattr(each, "solve_many") for each in value):
        raise MazeError(f"{name} must hold grids of numbers; a Maze would lose its options, so give each one's walls")
    try:
        array = filled(with_mask(value))
    except (ValueError, TypeError, RuntimeError) as error:
        for number, grid in enumerate(value if isinstance(value, (list, tuple)) else ()):
            if (shape := as_matrix(grid, f"{name}[{number}]").shape) != np.shape(value[0]):
                raise MazeError(f"{name}[{number}] has shape {shape}, but {name}[0] has {np.shape(value[0])}") from None
        raise MazeError(f"{name} cannot be read as an array: {error}") from None
    if array.dtype.kind not in "biufc" or 0 in array.shape[-2:]:
        raise MazeError(f"{name} must hold grids of numbers, but it has {array.dtype} values with shape {array.shape}")
    return array


def _map_of_grid(empty_map: GridMap, walls: Bits, cost: NDArray[Any] | None) -> GridMap:
    return map_from_arrays(walls, empty_map.costs if cost is None else cost, empty_map.movement)


def solve_stack(stack: Stack, starts: Any, goals: Any, has_paths: bool, workers: int) -> BatchAnswer:
    first, last = stack.checked_ends(starts, "starts"), stack.checked_ends(goals, "goals")
    layout, template = Layout(stack.shape), stack.template()
    bits = new_stack((len(first), layout.size // 8), np.uint8)

    def work(part: slice, cancelled: bytearray) -> Any:
        if template is not None:
            return template.search_stack(*stack.arrays(part), first[part], last[part], has_paths, bits[part], cancelled)
        answers = []
        for number, view in stack.views(part, cancelled):
            bits[number] = pack_grid(view.walls(), layout)
            ends = first[number, None], last[number, None]
            are_open = view.grid_map.layout.at(view.grid_map.passable_bits, ends).all()
            answers.append(
                search(view, *ends) if are_open else PathAnswer(False, first[:0], math.inf, "auto", None, 0, ends)
            )
        return chunk_of(answers, has_paths)

    chunks = in_parts(work, stack.grids.shape, workers)
    return BatchAnswer(
        0, first, last, has_paths, chunks, (stack.shape, bits, None if stack.cost is None else stack.cost.copy())
    )


def flood_stack(stack: Stack, cells: Any, workers: int) -> Floats:
    distances, sources = new_stack(stack.grids.shape, np.float64), stack.checked_ends(cells, "cells")
    template = stack.template()

    def work(part: slice, cancelled: bytearray) -> None:
        if template is not None:
            template.flood_stack(*stack.arrays(part), sources[part], distances[part], cancelled)
            return
        for number, view in stack.views(part, cancelled):
            cells = open_among(sources[number, None], view.grid_map)
            distances[number] = view.grid_map.layout.unpadded(flood(view, cells).dense.distances)

    in_parts(work, stack.grids.shape, workers)
    return distances


class PackedGrids(NamedTuple):
    shape: Cell
    bits: Bits  # a padded bitmap for each grid
    cost: NDArray[Any] | None  # an array for each grid, or one for all

    def walls(self, part: slice) -> Bits:
        layout, bits = Layout(self.shape), self.bits[part]
        walls = new_stack((len(bits), *self.shape), np.uint8)
        if len(bits):
            kernels.unpack_walls(bits, layout.origin, layout.strides[0], walls)
        return walls


def view_of_grid(empty: MapView, batch: BatchAnswer, index: int) -> MapView:
    """Rebuild the map of one query in a stack."""
    grids = PackedGrids(*batch.grids or ())
    cost = None if grids.cost is None else grids.cost[index % len(grids.cost)]
    ends = tuple(batch.starts[index].tolist()), tuple(batch.goals[index].tolist())
    return MapView(_map_of_grid(empty.grid_map, grids.walls(slice(index, index + 1))[0], cost), empty.source, ends)


def mark_paths(cell_states: Bits, batch: BatchAnswer) -> Bits:
    """Mark each path of a batch on its own layer of a stack."""
    first = 0
    for _, lengths, paths, _ in batch.chunks:
        part, first = slice(first, first + len(lengths)), first + len(lengths)
        if paths.ndim == 1:
            offsets = DELTAS.astype(np.int64) @ (cell_states.shape[2], 1)
            kernels.mark_paths(cell_states[part], batch.starts[part], lengths, paths.view(np.uint8), offsets, ON_PATH)
        else:
            cell_states[(np.arange(part.start, part.stop).repeat(lengths.astype(np.intp)), *paths.T)] = ON_PATH
    return cell_states


def cells_along(start: Cells, steps: NDArray[Any]) -> Cells:
    return np.concatenate([start[None], DELTAS[steps]]).cumsum(axis=0, dtype=np.int32)
