"""Building a map from a user's arrays."""

import weakref
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._check.arrays import as_grid
from .._check.options import MapOptions, StepCosts, check_movement
from .._check.walls import grid_and_cost
from .._errors import MazeError
from .._grid.codes import Bits, Cell, Floats, Mask
from .._grid.costs import PER_STEP, Costs
from .._grid.grid_map import GridMap
from .._grid.layout import Layout, Window
from .._grid.movement import Movement
from .._grid.moves import FOUR, STRICT, Moves
from .._grid.seams import seams_of
from .costs import cost_plane, costs_in, edge_cost_planes, type_for
from .packing import all_open, has_open_square, pack_grid, transposed

CostSource = NDArray[Any] | Callable[..., Any] | StepCosts | Costs | None
Strip = tuple[Mask, NDArray[Any] | None]  # the walls of some rows, and their costs


def map_from_arguments(grid: Any, options: MapOptions) -> GridMap:
    """Check a user's grid and options, and build their map."""
    cells, costs = grid_and_cost(grid, options.cost, options.wall, as_grid)
    movement = check_movement(np.shape(costs if cells is None else cells), options)  # type: ignore[arg-type]
    return map_from_arrays(cells, options.step_cost if options.price_by_step() else costs, movement)


def map_from_arrays(grid: NDArray[Any] | None, cost: CostSource, movement: Movement) -> GridMap:
    """Build a map from checked arrays, of which one gives the shape. Ready-made `Costs` are shared, not copied."""
    shape = np.shape(cost if grid is None else grid)  # type: ignore[arg-type]
    layout = Layout(shape, movement.table(len(shape)).reach)
    return map_from_bitmap(layout, all_open(layout) if grid is None else pack_grid(grid, layout), cost, movement)


def map_from_strips(shape: Cell, strips: Iterable[Strip], movement: Movement) -> GridMap:
    """Build a flat map from strips of its rows, from the top down, so that no other whole copy of it is ever held."""
    layout, top, extremes = Layout(shape, movement.table(2).reach), 0, []
    open_bits, plane = layout.new_bits(), np.zeros(0, np.uint8)
    for walls, costs in strips:
        rows, top = slice(top, top + len(walls)), top + len(walls)
        layout.rows_of(open_bits)[rows, : -(-shape[1] // 8)] = np.packbits(~walls, axis=1, bitorder="little")
        if costs is not None:
            dtype = np.result_type(plane.dtype, type_for(costs))
            plane = plane.astype(dtype, copy=False) if len(plane) else np.zeros(layout.size, dtype)
            layout.unpadded(plane)[rows] = costs
            extremes += [costs.min(), costs.max()]
    if not extremes:
        return _assembled(layout, open_bits, open_bits, None, movement)
    return _assembled(layout, open_bits, *costs_in(layout, open_bits, plane, extremes, movement), movement)


def map_from_bitmap(layout: Layout, open_bits: Bits, cost: CostSource, movement: Movement) -> GridMap:
    if isinstance(cost, np.ndarray):
        return _assembled(layout, open_bits, *cost_plane(layout, open_bits, cost, movement), movement)
    if callable(cost) or isinstance(cost, StepCosts):
        cost = edge_cost_planes(cost, layout, open_bits, movement)
    return _assembled(layout, open_bits, open_bits, cost, movement)


def _assembled(layout: Layout, open_bits: Bits, bits: Bits, cost: Costs | None, movement: Movement) -> GridMap:
    moves, seams = movement.table(len(layout.shape)), None
    if movement.wrap or movement.links:
        seams = seams_of(layout, movement.wraps(len(layout.shape)), movement.links, len(moves.steps))
    elif moves.rule == STRICT and not has_open_square(layout.rows_of(bits)):
        moves = replace(movement, diagonal_rule=FOUR).table(2)
    return GridMap(
        layout, open_bits, bits, movement, moves, None if seams else columns_of(layout, bits, moves, cost), cost, seams
    )


def columns_of(layout: Layout, bits: Bits, moves: Moves, costs: Costs | None) -> Bits | None:
    """Return the transposed bitmap, if jump point search could use it."""
    return transposed(layout, bits) if moves.rule > FOUR and costs is None and moves.suit_jumps else None


def cell_costs(grid_map: GridMap) -> NDArray[Any] | None:
    """Return a view of each cell's cost, in its stored type. Return None if the map has no costs per cell."""
    costs = grid_map.costs
    return None if costs is None or costs.cost_model == PER_STEP else grid_map.layout.unpadded(costs.plane)


def cost_source_of(grid_map: GridMap) -> CostSource:
    """Return the map's costs in a form from which a map of the same shape and moves can be built."""
    return grid_map.costs if grid_map.movement.cost_model == PER_STEP else cell_costs(grid_map)


def copy_with(grid_map: GridMap, options: MapOptions) -> GridMap:
    """Return a map with the same walls, and with the given options in place of its own."""
    if options.wall is not None:
        raise MazeError("wall names values of an array, and a Maze has its walls already; change them with update()")
    layout, old = grid_map.layout, grid_map.movement
    movement = check_movement(layout.shape, options, old)
    cost = options.step_cost if options.price_by_step() else None
    if options.cost is not None:
        cost = as_grid(options.cost, "cost")
    if cost is None and old.cost_model == PER_STEP and replace(movement, links=old.links) != old:
        raise MazeError("this maze's costs came from a step_cost function; give it again with the other options")
    cost = cost_source_of(grid_map) if cost is None else cost
    if movement.table(len(layout.shape)).reach != layout.reach:
        copy = map_from_arrays(~layout.read(grid_map.open_bits, layout.whole), cost, movement)
    else:
        copy = map_from_bitmap(layout, grid_map.open_bits.copy(), cost, movement)
    copy.inflation = grid_map.inflation
    return copy


def snapshot(grid_map: GridMap, window: Window) -> GridMap:
    """Copy a window of the map, or all of it, so that no later edit changes it."""
    whole, costs, layout = grid_map.layout, grid_map.costs, grid_map.layout
    if window == whole.whole:
        bits = grid_map.passable_bits.copy()
        if costs is not None and costs.cost_model != PER_STEP:
            costs = replace(costs, plane=costs.plane.copy())
    else:
        layout = Layout(tuple(span.stop - span.start for span in window), whole.reach)
        bits = pack_grid(grid_map.walls(window), layout)
        if costs is not None:
            planes = np.zeros((len(costs.plane) // whole.size, layout.size), costs.plane.dtype)
            for part, plane in zip(planes, costs.plane.reshape(-1, whole.size), strict=True):
                layout.unpadded(part)[:] = whole.unpadded(plane)[window]
            costs = replace(costs, plane=planes.ravel())
    movement = grid_map.movement
    if movement.uneven:
        movement = replace(movement, uneven=movement.uneven.from_corner(tuple(span.start for span in window)))
    return GridMap(layout, bits, bits, movement, grid_map.moves, None, costs, grid_map.seams, version=grid_map.version)


def costs_as_doubles(grid_map: GridMap) -> Floats | None:
    """Return each cell's cost as float64. Edits are written into the array for as long as someone holds it."""
    narrow = cell_costs(grid_map)
    if grid_map.costs is None or narrow is None or narrow.dtype == np.float64:
        return narrow
    if (copy := grid_map.costs.lent_copy()) is None:
        copy = narrow.astype(np.float64)
        grid_map.costs.lent[:] = [weakref.ref(copy)]
    return copy[...]
