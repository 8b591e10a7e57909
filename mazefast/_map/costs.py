"""Making a map's costs, from an array or from a function."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._check.arrays import check_costs, first_where, greatest_safe_cost
from .._check.options import StepCosts
from .._errors import MazeError
from .._grid.codes import Bits, Cell, Mask
from .._grid.costs import COST_TYPES, PER_STEP, Costs
from .._grid.layout import Layout
from .._grid.movement import Movement
from .._grid.moves import Moves
from .._grid.uneven import is_forward
from .packing import bands


def cost_plane(layout: Layout, open_bits: Bits, cost: NDArray[Any], movement: Movement) -> tuple[Bits, Costs]:
    """Check a cost array and copy it into the padded layout. Return the bitmap of passable cells, and the costs."""
    if cost.shape != layout.shape:
        raise MazeError(f"cost has shape {cost.shape}, but the grid has shape {layout.shape}")
    if (dtype := type_for(cost)) != cost.dtype:  # the conversion could hide a bad cost
        check_costs(cost, greatest_safe_cost(cost.size, movement))
    plane, extremes = np.zeros(layout.size, dtype), []
    copy = layout.unpadded(plane)  # from here on only the copy is read, since another thread may write into `cost`
    for band in bands(cost):  # each band is measured while it is in the cache
        copy[band] = cost[band]
        extremes += [copy[band].min(), copy[band].max()]
    return costs_in(layout, open_bits, plane, extremes, movement)


def costs_in(
    layout: Layout, open_bits: Bits, plane: NDArray[Any], extremes: list[Any], movement: Movement
) -> tuple[Bits, Costs]:
    """Do the rest of `cost_plane`'s work, on a padded plane whose least and greatest values are among `extremes`."""
    cost, bits = layout.unpadded(plane), open_bits.copy()
    least, greatest, safe = float(np.min(extremes)), float(np.max(extremes)), greatest_safe_cost(cost.size, movement)
    for band in () if 0 <= least <= greatest <= safe else bands(cost):
        check_costs(cost[band], safe, partial(_first_from, band.start))
        is_finite = np.packbits(cost[band] < np.inf, axis=-1, bitorder="little")
        layout.rows_of(bits)[band, ..., : is_finite.shape[-1]] &= is_finite
    if not 0 < greatest <= 256 * least < math.inf:  # walls often hold a 0 or a huge number that no path pays
        least, greatest = _range_paid(layout, bits, cost)
    return bits, Costs(plane, movement.cost_model, (least, greatest))


def _first_from(top: int, mask: Mask) -> Cell:
    first, *rest = first_where(mask)
    return top + first, *rest


def type_for(cost: NDArray[Any]) -> np.dtype[Any]:
    """Return the narrowest type that the kernels read and that holds every cost exactly."""
    if cost.dtype.kind in "iu" and cost.dtype not in COST_TYPES:
        return next(each for each in COST_TYPES if np.can_cast(np.min_scalar_type(max(cost.max(), 0)), each))
    return next((each for each in COST_TYPES if np.can_cast(cost.dtype, each)), COST_TYPES[-1])


def _range_paid(layout: Layout, bits: Bits, cost: NDArray[Any]) -> tuple[float, float]:
    extremes = []
    for band in bands(cost):
        is_open = layout.read(bits, (band, *layout.whole[1:]))
        paid = cost[band] if is_open.all() else cost[band][is_open]
        extremes += [float(paid.min()), float(paid.max())] if paid.size else []
    return min(extremes, default=1.0), max(extremes, default=1.0)


def edge_cost_planes(
    source: Callable[..., Any] | StepCosts, layout: Layout, open_bits: Bits, movement: Movement
) -> Costs:
    """Ask a user's function for every step's cost. Its results for steps from or to a wall are not checked."""
    moves, is_open = movement.table(len(layout.shape)), layout.read(open_bits, layout.whole)
    planes = np.full((len(moves.steps), layout.size), np.inf)
    safe, forbidden = greatest_safe_cost(is_open.size, Movement()), np.broadcast_to(np.inf, layout.shape)
    for number, here, there in _kinds_of_step(layout, moves, movement):
        deltas, length = moves.steps[number].deltas, _length_of(number, here, there, layout, movement)
        are_open = is_open[here] & is_open[there]
        with np.errstate(invalid="ignore"):  # such as inf - inf, on walls; any other NaN is refused below
            weights: Any = np.ma.asarray(
                source(here, there, length) if callable(source) else source.get(deltas, forbidden)[here]
            )
        if weights.dtype.kind not in "iuf" or weights.shape not in ((), are_open.shape):
            raise MazeError(
                f"step_cost gave {weights.dtype} values with shape {weights.shape} for the steps by {deltas}; "
                f"it must give a number for each, with shape {are_open.shape}"
            )
        weights = np.broadcast_to(weights.astype(np.float64).filled(np.inf), are_open.shape)
        bad = ~((weights >= 0) & ((weights <= safe) | (weights == np.inf)))
        if (bad & are_open).any():
            first = first_where(bad & are_open)
            left, entered = (
                tuple(int(axis[each][first]) for axis in np.indices(layout.shape)) for each in (here, there)
            )
            raise MazeError(
                f"step_cost gave {'NaN' if np.isnan(weights[first]) else weights[first]} for the step from {left} to "
                f"{entered}; a cost must be from 0 to {safe:.0e}, or inf to forbid the step"
            )
        layout.unpadded(planes[number])[here] = np.where(bad, np.inf, weights)
    return step_costs(planes, moves)


def _length_of(number: int, here: Any, there: Any, layout: Layout, movement: Movement) -> Any:
    """Return the length of one kind of step. On uneven cells it is an array, with a length for each such step."""
    moves = movement.table(len(layout.shape))
    if movement.uneven is None or moves.lengths_by_block is None:
        return moves.steps[number].length
    keepers = here if is_forward(moves.steps[number].deltas) else there
    rows, cols = (np.arange(side)[index].ravel() for side, index in zip(layout.shape, keepers, strict=True))
    return moves.lengths_by_block[(*movement.uneven.block_of(rows[:, None], cols), number)]


def step_costs(planes: NDArray[np.floating[Any]], moves: Moves) -> Costs:
    extremes = []
    for plane, step in zip(planes, moves.steps, strict=True):
        if (least := plane.min()) < np.inf:
            extremes += [float(each) / step.length for each in (least, plane.max(initial=least, where=plane < np.inf))]
    bounds = float(min(extremes, default=1)) * (1 - 1e-15), float(max(extremes, default=1)) * (1 + 1e-15)
    return Costs(planes.ravel(), PER_STEP, bounds)


def _kinds_of_step(layout: Layout, moves: Moves, movement: Movement) -> Iterator[tuple[int, Any, Any]]:
    """Yield each step's number, and indices of the cells that it leaves and enters: slices, unless the map wraps."""
    wrap = movement.wraps(len(layout.shape))
    for number, step in enumerate(moves.steps):
        on_even, on_odd = (
            each[0] >> number & 1 for each in (moves.allowed, moves.allowed_on_odd_lines or moves.allowed)
        )
        spans = [
            range(side) if wraps else range(max(-delta, 0), side - max(delta, 0))
            for side, delta, wraps in zip(layout.shape, step.deltas, wrap, strict=True)
        ]
        if moves.hexagons and on_even != on_odd:
            lines = spans[1 - moves.hexagons.axis]
            spans[1 - moves.hexagons.axis] = lines[(lines.start + on_odd) % 2 :: 2]
        if (on_even or on_odd) and all(spans):
            yield (
                number,
                _index(spans, (0,) * len(spans), layout, movement),
                _index(spans, step.deltas, layout, movement),
            )


def _index(spans: list[range], deltas: tuple[int, ...], layout: Layout, movement: Movement) -> Any:
    moved = zip(spans, deltas, layout.shape, strict=True)
    if movement.wrap:
        return np.ix_(*((np.array(span) + delta) % side for span, delta, side in moved))
    return tuple(slice(span.start + delta, span.stop + delta, span.step) for span, delta, _ in moved)
