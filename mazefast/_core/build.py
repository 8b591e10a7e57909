"""Building a terrain from a user's arrays."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import MazeError
from .._grid.codes import Bits
from .._grid.costs import PER_STEP, Costs
from .._grid.layout import Layout, Window
from .._grid.moves import FOUR, STRICT, Moves
from .._grid.rules import Rules
from .._grid.seams import seams_of
from .._grid.terrain import Terrain
from .packing import all_open, has_open_square, pack_grid, transposed
from .pricing import priced, priced_by

Prices = NDArray[Any] | Callable[..., Any] | Costs | None


def build_terrain(grid: NDArray[Any] | None, cost: Prices, rules: Rules) -> Terrain:
    """From checked arrays, of which one gives the shape. Ready-made `Costs` must fit the layout, and are shared."""
    shape = np.shape(cost if grid is None else grid)  # type: ignore[arg-type]
    layout = Layout(shape, rules.table(len(shape)).reach)
    return terrain_on(layout, all_open(layout) if grid is None else pack_grid(grid, layout), cost, rules)


def terrain_on(layout: Layout, ground: Bits, cost: Prices, rules: Rules) -> Terrain:
    bits, moves, seams = ground, rules.table(len(layout.shape)), None
    if isinstance(cost, np.ndarray):
        bits, cost = priced(layout, ground, cost, rules)
    elif callable(cost):
        cost = priced_by(cost, layout, ground, rules)
    if rules.wrap or rules.links:
        seams = seams_of(layout, rules.wrap or (False,) * len(layout.shape), rules.links, len(moves.steps))
    elif moves.rule == STRICT and not has_open_square(layout.rows_of(bits)):
        moves = replace(rules, corners=FOUR).table(2)
    return Terrain(
        layout, ground, bits, rules, moves, None if seams else columns_of(layout, bits, moves, cost), cost, seams
    )


def columns_of(layout: Layout, bits: Bits, moves: Moves, costs: Costs | None) -> Bits | None:
    """The transposed bitmap, if jump point search could use it."""
    return transposed(layout, bits) if moves.rule > FOUR and costs is None and moves.isotropic else None


def cell_costs(terrain: Terrain) -> NDArray[Any] | None:
    """A view of each cell's cost, if costs go by the cell."""
    costs = terrain.costs
    return None if costs is None or costs.pricing == PER_STEP else terrain.layout.plain(costs.plane)


def prices_of(terrain: Terrain) -> Prices:
    """What gives another terrain of the same shape and moves these costs."""
    return terrain.costs if terrain.rules.pricing == PER_STEP else cell_costs(terrain)


def copied(terrain: Terrain, cost: Prices, rules: Rules) -> Terrain:
    """The same walls under other rules, and with other costs if any are given."""
    layout, old = terrain.layout, terrain.rules
    if cost is None and old.pricing == PER_STEP and replace(rules, links=old.links) != old:
        raise MazeError("this maze's costs came from a step_cost function; give it again with the other options")
    cost = prices_of(terrain) if cost is None else cost
    if rules.table(len(layout.shape)).reach != layout.reach:
        return build_terrain(~layout.read(terrain.ground, layout.whole), cost, rules)
    return terrain_on(layout, terrain.ground.copy(), cost, rules)


def snapshot(terrain: Terrain, window: Window) -> Terrain:
    """A part of the map, or all of it, which no later edit changes."""
    whole, costs, layout = terrain.layout, terrain.costs, terrain.layout
    if window == whole.whole:
        bits = terrain.bits.copy()
        if costs is not None and costs.pricing != PER_STEP:
            costs = replace(costs, plane=costs.plane.copy())
    else:
        layout = Layout(tuple(span.stop - span.start for span in window), whole.reach)
        bits = pack_grid(terrain.walls(window), layout)
        if costs is not None:
            planes = np.zeros((len(costs.plane) // whole.size, layout.size), costs.plane.dtype)
            for part, plane in zip(planes, costs.plane.reshape(-1, whole.size), strict=True):
                layout.plain(part)[:] = whole.plain(plane)[window]
            costs = replace(costs, plane=planes.ravel())
    return Terrain(
        layout, bits, bits, terrain.rules, terrain.moves, None, costs, terrain.seams, version=terrain.version
    )


def in_doubles(terrain: Terrain) -> Terrain:
    costs = terrain.costs
    if costs is None or costs.plane.dtype == np.float64:
        return terrain
    return replace(terrain, costs=replace(costs, plane=costs.plane.astype(np.float64)))
