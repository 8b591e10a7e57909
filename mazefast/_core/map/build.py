"""Building a map from a user's arrays."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._errors import MazeError
from ..._grid.codes import Bits
from ..._grid.costs import PER_STEP, Costs
from ..._grid.grid_map import GridMap
from ..._grid.layout import Layout, Window
from ..._grid.movement import Movement
from ..._grid.moves import FOUR, STRICT, Moves
from ..._grid.seams import seams_of
from ..validate.arrays import as_matrix
from ..validate.options import MapOptions, StepCosts, check_movement, cost_source_from
from .costs import cost_plane, edge_cost_planes
from .packing import all_open, has_open_square, pack_grid, transposed

CostSource = NDArray[Any] | Callable[..., Any] | StepCosts | Costs | None


def map_with(grid: Any, options: MapOptions) -> GridMap:
    """From a user's arguments."""
    cost = cost_source_from(options)
    if grid is None and options.cost is None:
        raise MazeError("grid is None; give a grid, a cost array, or both")
    cells = None if grid is None else as_matrix(grid, "grid", volumes=True)
    return build_map(cells, cost, check_movement(np.shape(cost if cells is None else cells), options))


def build_map(grid: NDArray[Any] | None, cost: CostSource, movement: Movement) -> GridMap:
    """From checked arrays, of which one gives the shape. Ready-made `Costs` must fit the layout, and are shared."""
    shape = np.shape(cost if grid is None else grid)  # type: ignore[arg-type]
    layout = Layout(shape, movement.table(len(shape)).reach)
    return map_on(layout, all_open(layout) if grid is None else pack_grid(grid, layout), cost, movement)


def map_on(layout: Layout, ground: Bits, cost: CostSource, movement: Movement) -> GridMap:
    bits, moves, seams = ground, movement.table(len(layout.shape)), None
    if isinstance(cost, np.ndarray):
        bits, cost = cost_plane(layout, ground, cost, movement)
    elif callable(cost) or isinstance(cost, StepCosts):
        cost = edge_cost_planes(cost, layout, ground, movement)
    if movement.wrap or movement.links:
        seams = seams_of(layout, movement.wraps(len(layout.shape)), movement.links, len(moves.steps))
    elif moves.rule == STRICT and not has_open_square(layout.rows_of(bits)):
        moves = replace(movement, diagonal_rule=FOUR).table(2)
    return GridMap(
        layout, ground, bits, movement, moves, None if seams else columns_of(layout, bits, moves, cost), cost, seams
    )


def columns_of(layout: Layout, bits: Bits, moves: Moves, costs: Costs | None) -> Bits | None:
    """The transposed bitmap, if jump point search could use it."""
    return transposed(layout, bits) if moves.rule > FOUR and costs is None and moves.isotropic else None


def cell_costs(grid_map: GridMap) -> NDArray[Any] | None:
    """A view of each cell's cost, if costs go by the cell."""
    costs = grid_map.costs
    return None if costs is None or costs.cost_model == PER_STEP else grid_map.layout.plain(costs.plane)


def cost_source_of(grid_map: GridMap) -> CostSource:
    """What gives another map of the same shape and moves these costs."""
    return grid_map.costs if grid_map.movement.cost_model == PER_STEP else cell_costs(grid_map)


def copy_with(grid_map: GridMap, options: MapOptions) -> GridMap:
    """The same walls with other moves, and with other costs if any are given."""
    layout, old, cost = grid_map.layout, grid_map.movement, cost_source_from(options)
    movement = check_movement(layout.shape, options, old)
    if cost is None and old.cost_model == PER_STEP and replace(movement, links=old.links) != old:
        raise MazeError("this maze's costs came from a step_cost function; give it again with the other options")
    cost = cost_source_of(grid_map) if cost is None else cost
    if movement.table(len(layout.shape)).reach != layout.reach:
        return build_map(~layout.read(grid_map.ground, layout.whole), cost, movement)
    return map_on(layout, grid_map.ground.copy(), cost, movement)


def snapshot(grid_map: GridMap, window: Window) -> GridMap:
    """A part of the map, or all of it, which no later edit changes."""
    whole, costs, layout = grid_map.layout, grid_map.costs, grid_map.layout
    if window == whole.whole:
        bits = grid_map.bits.copy()
        if costs is not None and costs.cost_model != PER_STEP:
            costs = replace(costs, plane=costs.plane.copy())
    else:
        layout = Layout(tuple(span.stop - span.start for span in window), whole.reach)
        bits = pack_grid(grid_map.walls(window), layout)
        if costs is not None:
            planes = np.zeros((len(costs.plane) // whole.size, layout.size), costs.plane.dtype)
            for part, plane in zip(planes, costs.plane.reshape(-1, whole.size), strict=True):
                layout.plain(part)[:] = whole.plain(plane)[window]
            costs = replace(costs, plane=planes.ravel())
    return GridMap(
        layout, bits, bits, grid_map.movement, grid_map.moves, None, costs, grid_map.seams, version=grid_map.version
    )


def in_doubles(grid_map: GridMap) -> GridMap:
    costs = grid_map.costs
    if costs is None or costs.plane.dtype == np.float64:
        return grid_map
    return replace(grid_map, costs=replace(costs, plane=costs.plane.astype(np.float64)))
