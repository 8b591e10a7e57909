"""Searches shared by the adapters. As in the other libraries, a search may start on a wall."""

import math
from dataclasses import astuple
from functools import lru_cache
from operator import mul
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._grid.codes import END_POINT, FIRST_STEP, Cell, Cells, Floats
from .._grid.costs import MEAN_OF_CELLS
from .._grid.movement import Movement
from .._queries.arrays import cheapest_path, spread

FROM_A_SOURCE, UNREACHED = -1, -2
LONG_PATH = 4096
POSITIVE = 1e-45  # the least float32: the cheapest cost, where 0 is a wall


def as_tuples(path: Cells) -> list[Cell]:
    """Return the path as a list of tuples. A long path shares its int objects, which is faster than making each."""
    is_long = len(path) > LONG_PATH and path.max() < len(path)
    columns = np.arange(path.max() + 1).astype(object)[path.T] if is_long else path.T
    return list(zip(*columns.tolist(), strict=True))


def path_between(costs: NDArray[Any], cheapest: float, movement: Movement, start: Cell, goal: Cell) -> Cells:
    """Return a cheapest path, or an empty one. A step pays for the cell that it enters, so the start may be a wall."""
    if start == goal:
        return np.array([start], np.int32)
    if not cheapest <= costs.item(goal) < math.inf:
        return np.empty((0, len(start)), np.int32)
    if not cheapest <= costs.item(start) < math.inf:
        costs = costs.copy()
        costs[start] = costs[goal]
    return cheapest_path(costs, cheapest, movement, start, goal)


def distances_from(
    costs: NDArray[Any],
    cheapest: float,
    movement: Movement,
    sources: Cells,
    initial: Floats,
    limit: float = math.inf,
    offsets: tuple[Cell, ...] = (),
) -> tuple[Floats, Any]:
    """Return each cell's distance, and the index in `offsets` of the step into it (None without `offsets`)."""
    own = costs[tuple(sources.T)]
    are_open = (own >= cheapest) & (own < math.inf) if own.dtype.kind == "f" else own >= math.ceil(cheapest)
    on_walls = not are_open.all()
    cells, values, first_steps = sources, initial, None
    if on_walls:
        cells, values, first_steps = _off_walls(costs, cheapest, movement, sources, initial, are_open)
    if limit < math.inf and not (wanted := values <= limit).all():
        cells, values, first_steps = cells[wanted], values[wanted], None if first_steps is None else first_steps[wanted]
    parents: Any
    if not len(cells):
        distances, parents = np.full(costs.shape, math.inf), np.zeros(costs.shape, np.uint8)
    else:
        is_level = not (values[0] if len(values) == 1 else values.any())
        distances, parents = spread(
            costs, cheapest, movement, cells, None if is_level else values, limit, bool(offsets)
        )
    if on_walls:
        np.minimum.at(distances, tuple(sources[~are_open].T), initial[~are_open])
    if not offsets:
        return distances, None
    if first_steps is not None:
        are_first = (parents[tuple(cells.T)] == END_POINT) & (distances[tuple(cells.T)] == values)
        parents[tuple(cells[are_first].T)] = first_steps[are_first]
        parents[tuple(sources[~are_open].T)] = END_POINT
    return distances, _places_by_mark(movement, offsets).take(parents)


def _off_walls(
    costs: NDArray[Any], cheapest: float, movement: Movement, sources: Cells, initial: Floats, are_open: Any
) -> tuple[Cells, Floats, Any]:
    """Replace each source on a wall by the open cells one step away. Return the cells, distances and parent marks."""
    table = movement.table(costs.ndim)
    numbers = np.array([number for number, step in enumerate(table.steps) if step in table.used])
    deltas, lengths = (np.array([table.steps[number][part] for number in numbers]) for part in (0, 1))
    cells = sources[~are_open, None] + deltas
    source, step = np.nonzero(((cells >= 0) & (cells < costs.shape)).all(axis=2))
    cells, left = cells[source, step], costs[tuple(sources[~are_open][source].T)]
    entered = costs[tuple(cells.T)].astype(np.float64)
    with np.errstate(invalid="ignore"):
        values = initial[~are_open][source] + lengths[step] * (
            (left + entered) / 2 if movement.cost_model == MEAN_OF_CELLS else entered
        )
    kept = (entered >= cheapest) & np.isfinite(values)
    parents = np.r_[FIRST_STEP + 2 * numbers[step[kept]], np.full(np.count_nonzero(are_open), END_POINT)]
    return (
        np.concatenate([cells[kept], sources[are_open]]).astype(np.int32),
        np.r_[values[kept], initial[are_open]],
        parents,
    )


@lru_cache(32)
def _places_by_mark(movement: Movement, offsets: tuple[Cell, ...]) -> NDArray[np.int16]:
    step_indices = np.full(256, UNREACHED, np.int16)
    step_indices[END_POINT] = FROM_A_SOURCE
    for number, step in enumerate(movement.table(len(offsets[0])).steps):
        if step.deltas in offsets:
            step_indices[FIRST_STEP + 2 * number] = offsets.index(step.deltas)
    return step_indices


def walk_back(step_indices: NDArray[np.int16], offsets: tuple[Cell, ...], cell: Cell) -> Cells:
    """Return the path from a cell back to its source, following the step indices from `distances_from`."""
    strides = [math.prod(step_indices.shape[axis + 1 :]) for axis in range(step_indices.ndim)]
    jumps, flat = [sum(map(mul, offset, strides)) for offset in offsets], step_indices.ravel().data
    trail = [here := sum(map(mul, cell, strides))]
    while (step_index := flat[here]) >= 0:
        trail.append(here := here - jumps[step_index])
    return np.array(np.unravel_index(trail, step_indices.shape), np.int32).T


class WithMovement:
    """A mixin that pickles `_movement` as its fields, so that the pickle names no private class."""

    _movement: Any

    def __getstate__(self) -> dict[str, Any]:
        state = vars(self).copy()
        movement = state.pop("_movement")
        return state | {"_rules": movement and astuple(movement)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        fields = state.pop("_rules")
        vars(self).update(state, _movement=fields and Movement(*fields))
