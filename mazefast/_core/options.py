"""Checks on the options that describe a map."""

import math
import numbers
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from .._errors import MazeError
from .._grid.codes import Cell
from .._grid.costs import ENTERED_CELL, MEAN_OF_CELLS, PER_STEP
from .._grid.moves import FOUR, HEXAGONS, MOST_STEPS
from .._grid.rules import Rules
from .._grid.seams import Link
from .._grid.terrain import Terrain
from .build import build_terrain, copied
from .checks import as_float, as_matrix, check_rule, listed
from .ends import as_cell

PRICINGS = {"entered": ENTERED_CELL, "mean": MEAN_OF_CELLS}
PLAIN = Rules()
LONGEST_REACH = 32
SPACINGS = 1e-30, 1e30  # so that no squared distance leaves the range of a float


class Unset:
    """A default that is overridden by the setting of a Maze that is being copied."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __repr__(self) -> str:
        return repr(self.value)


ENTERED: Any = Unset("entered")
NO_WRAP: Any = Unset(False)


def terrain_with(grid: Any, cost: Any, *options: Any) -> Terrain:
    """`options` are those of `check_rules`."""
    prices = _checked_prices(cost, options[2])
    if grid is None and cost is None:
        raise MazeError("grid is None; give a grid, a cost array, or both")
    cells = None if grid is None else as_matrix(grid, "grid", volumes=True)
    return build_terrain(cells, prices, check_rules(np.shape(prices if cells is None else cells), PLAIN, *options))


def copy_with(terrain: Terrain, cost: Any, *options: Any) -> Terrain:
    rules = terrain.rules
    if cost is not None and rules.pricing == PER_STEP:
        rules = replace(rules, pricing=ENTERED_CELL)
    return copied(terrain, _checked_prices(cost, options[2]), check_rules(terrain.layout.shape, rules, *options))


def _checked_prices(cost: Any, step_cost: Any) -> Any:
    if callable(step_cost) and cost is not None:
        raise MazeError("a step_cost function takes the place of cost; give one or the other")
    return step_cost if callable(step_cost) else None if cost is None else as_matrix(cost, "cost", volumes=True)


def check_rules(
    shape: Cell, rules: Rules, diagonal: Any, spacing: Any, step_cost: Any, moves: Any, wrap: Any, links: Any
) -> Rules:
    """`rules`, overridden by the options that are given."""
    if diagonal is not None and moves is not None and check_rule(diagonal) != FOUR:
        raise MazeError("moves takes the place of diagonal; give one or the other")
    changes: dict[str, Any] = {}
    if diagonal is not None:
        changes |= {"corners": check_rule(diagonal), "moves": None}
    if moves is not None:
        changes |= {"corners": FOUR, "moves": _checked_moves(moves, len(shape))}
    if spacing is not None:
        changes["spacing"] = _checked_spacing(spacing, len(shape))
    if step_cost is not ENTERED:
        changes["pricing"] = _checked_pricing(step_cost)
    if wrap is not NO_WRAP:
        changes["wrap"] = _checked_wrap(wrap, len(shape))
    if links is not None:
        changes["links"] = _checked_links(links, shape)
    if changes:
        rules = replace(rules, **changes)
        _check_together(rules, shape)
    return rules


def _as_array(value: Any) -> Any:
    try:
        return np.asarray(value)
    except ValueError:
        return np.asarray(None)


def _checked_pricing(step_cost: Any) -> int:
    if callable(step_cost):
        return PER_STEP
    if not isinstance(step_cost, str) or step_cost not in PRICINGS:
        raise MazeError(f"step_cost is {step_cost!r:.40}; it must be 'entered', 'mean' or a function")
    return PRICINGS[step_cost]


def _checked_spacing(spacing: Any, ndim: int) -> tuple[float, ...]:
    sizes = _as_array(spacing)
    if sizes.dtype.kind not in "iuf" or sizes.shape not in ((), (ndim,)):
        raise MazeError(f"spacing is {spacing!r:.40}; it must be one number, or one for each of the {ndim} axes")
    if not all(SPACINGS[0] <= size <= SPACINGS[1] for size in sizes.ravel().tolist()):
        raise MazeError(f"spacing is {spacing!r:.40}; a cell's size must be from {SPACINGS[0]:g} to {SPACINGS[1]:g}")
    return tuple(map(float, np.broadcast_to(sizes, ndim)))


def _checked_wrap(wrap: Any, ndim: int) -> tuple[bool, ...]:
    flags = _as_array(wrap)
    if flags.dtype != bool or flags.shape not in ((), (ndim,)):
        raise MazeError(f"wrap is {wrap!r:.40}; it must be True, False, or one of those for each of the {ndim} axes")
    return tuple(np.broadcast_to(flags, ndim).tolist()) if flags.any() else ()


def _checked_moves(moves: Any, ndim: int) -> str | tuple[Cell, ...]:
    if isinstance(moves, str):
        if moves not in HEXAGONS:
            raise MazeError(f"unknown moves {moves!r}; use {listed(HEXAGONS)}, or a list of offsets")
        if ndim != 2:
            raise MazeError(f"moves={moves!r} needs a 2-D grid, but this one is {ndim}-D")
        return str(moves)
    table = _as_array(sorted(moves) if isinstance(moves, (set, frozenset)) else moves)
    if table.dtype.kind not in "iu" or table.shape[1:] != (ndim,) or not len(table):
        raise MazeError(f"moves is {moves!r:.60}; it must be a list of offsets, each {ndim} whole numbers")
    offsets = tuple(map(tuple, table.tolist()))
    for offset, count in Counter(offsets).items():
        if count > 1 or not any(offset):
            raise MazeError(f"moves has {'the zero offset' if count == 1 else 'more than once the offset'} {offset}")
        if max(map(abs, offset)) > LONGEST_REACH:
            raise MazeError(f"moves has the offset {offset}; a move may reach at most {LONGEST_REACH} cells on an axis")
    if (count := len({*offsets, *(tuple(-delta for delta in offset) for offset in offsets)})) > MOST_STEPS:
        raise MazeError(f"moves has {count} offsets, counting their opposites; the limit is {MOST_STEPS}")
    return offsets


def _checked_links(links: Any, shape: Cell) -> tuple[Link, ...]:
    if not hasattr(links, "__iter__"):
        raise MazeError(f"links is {links!r:.40}; it must be a list of (from, to, cost)")
    checked = []
    for place, link in enumerate(links):
        if not isinstance(link, (tuple, list)) or len(link) != 3:
            raise MazeError(f"links[{place}] is {link!r:.40}; it must be (from, to, cost)")
        tail, head = (as_cell(cell, f"links[{place}]'s cell", shape) for cell in link[:2])
        if isinstance(link[2], bool) or not isinstance(link[2], numbers.Real) or not as_float(link[2]) >= 0:
            raise MazeError(f"links[{place}] costs {link[2]!r:.40}; a cost must be zero or more")
        if 1e290 < as_float(link[2]) < math.inf:
            raise MazeError(f"links[{place}] costs {link[2]!r}; sums of such costs would overflow")
        checked.append((tail, head, as_float(link[2])))
    return tuple(checked)


def _check_together(rules: Rules, shape: Cell) -> None:
    if isinstance(rules.moves, str):
        across = 1 - HEXAGONS[rules.moves][0]
        if rules.spacing and len(set(rules.spacing)) > 1:
            raise MazeError(f"moves={rules.moves!r} cannot honor spacing={rules.spacing}; hexagons have one size")
        if rules.wrap and rules.wrap[across] and shape[across] % 2:
            lines = ("rows", "columns")[across]
            raise MazeError(
                f"with moves={rules.moves!r}, wrap needs an even number of {lines}, or the last cannot meet the first; "
                f"there are {shape[across]}"
            )
    pairs = {pair for tail, head, _ in rules.links for pair in ((tail, head), (head, tail))}
    for cell, count in Counter(cell for cell, _ in pairs).most_common(1):
        if count > (room := MOST_STEPS - len(rules.table(len(shape)).steps)):
            raise MazeError(f"links join {cell} to {count} cells; with these moves the limit is {room}")
