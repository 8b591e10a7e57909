"""Checks on the options that describe a map."""

import math
import numbers
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._errors import MazeError
from .._grid.codes import Cell
from .._grid.costs import ENTERED_CELL, MEAN_OF_CELLS, PER_STEP
from .._grid.movement import Movement
from .._grid.moves import DIAGONAL_OF_RULE, FOUR, HEXAGONS, LONGEST_REACH, MAX_STEPS, Hexagons, with_opposites
from .._grid.seams import Link
from .._grid.uneven import UnevenCells
from .arrays import as_any_array
from .cells import as_cell
from .values import as_float, check_number, listed

StepCost = str | Callable[[Any, Any, float], ArrayLike]
Links = Iterable[tuple[ArrayLike, ArrayLike, float]]
COST_MODELS = {"entered": ENTERED_CELL, "mean": MEAN_OF_CELLS}
PLAIN = Movement()
SAVED_OPTIONS = "diagonal", "moves", "spacing", "step_cost", "wrap", "links", "diagonal_length"  # in a file's note
SPACINGS = 1e-30, 1e30  # so that no squared distance leaves the range of a float


class StepCosts(dict[Cell, Any]):
    """The results of a step_cost function, as they are stored: for each step's offset, its cost from every cell."""


class MapOptions(NamedTuple):
    """The arguments of `Maze` that describe its map, as they were given. None leaves a setting as it is."""

    cost: Any = None
    diagonal: Any = None
    spacing: Any = None
    step_cost: Any = None
    moves: Any = None
    wrap: Any = None
    links: Any = None
    wall: Any = None
    diagonal_length: Any = None

    def are_given(self) -> bool:
        return any(option is not None for option in self)

    def price_by_step(self) -> bool:
        """Return True if `step_cost` gives each step's whole cost, and so takes the place of `cost`."""
        if not (callable(self.step_cost) or isinstance(self.step_cost, StepCosts)):
            return False
        if self.cost is not None:
            raise MazeError("a step_cost function takes the place of cost; give one or the other")
        return True


def check_movement(shape: Cell, options: MapOptions, movement: Movement = PLAIN) -> Movement:
    """Return `movement` with the given options in place of its own."""
    if options.diagonal is not None and options.moves is not None and check_diagonal(options.diagonal) != FOUR:
        raise MazeError("moves takes the place of diagonal; give one or the other")
    changes: dict[str, Any] = {}
    if options.diagonal is not None or options.moves is not None:
        changes = {"diagonal_rule": check_diagonal(options.diagonal), "offsets": None, "hexagons": None}
    if isinstance(options.moves, str):
        changes["hexagons"] = _checked_hexagons(options.moves, len(shape))
    elif options.moves is not None:
        changes["offsets"] = _checked_offsets(options.moves, len(shape))
    if isinstance(options.spacing, UnevenCells):
        changes |= {"spacing": options.spacing.spacing, "uneven": options.spacing}
    elif options.spacing is not None:
        changes |= {"spacing": _checked_spacing(options.spacing, len(shape)), "uneven": None}
    if options.step_cost is not None:
        changes["cost_model"] = PER_STEP if options.price_by_step() else _checked_cost_model(options.step_cost)
    elif options.cost is not None and movement.cost_model == PER_STEP:
        changes["cost_model"] = ENTERED_CELL
    if options.wrap is not None:
        changes["wrap"] = _checked_wrap(options.wrap, len(shape))
    if options.links is not None:
        changes["links"] = _checked_links(options.links, shape)
    if changes or options.diagonal_length is not None:
        movement = _with_diagonal_length(replace(movement, **changes), options.diagonal_length, movement, len(shape))
        _check_together(movement, shape)
    return movement


def _with_diagonal_length(movement: Movement, given: Any, old: Movement, ndim: int) -> Movement:
    """Give the diagonal steps their length: so many straight steps as given, or else as in the `old` movement."""
    steps = old.diagonal_in_steps if given is None else check_number(given, "diagonal_length", 2, 1)
    if steps is None or (given is None and movement.diagonal_rule == FOUR):
        return replace(movement, diagonal_length=None)
    if movement.diagonal_rule == FOUR:
        raise MazeError("diagonal_length prices diagonal steps, so it needs diagonal=True, 'cut' or 'squeeze'")
    if ndim == 3 and steps != 1:
        raise MazeError(f"diagonal_length is {steps:g}; in a volume it can only be 1, so that every step counts alike")
    if movement.uneven or len(set(movement.spacing or (1,))) > 1:
        raise MazeError("diagonal_length counts in straight steps, so those must be equally long; give one spacing")
    return replace(movement, diagonal_length=None if steps == math.sqrt(2) else steps * (movement.spacing or (1.0,))[0])


def _checked_cost_model(step_cost: Any) -> int:
    if not isinstance(step_cost, str) or step_cost not in COST_MODELS:
        raise MazeError(f"step_cost is {step_cost!r:.40}; it must be 'entered', 'mean' or a function")
    return COST_MODELS[step_cost]


def _checked_spacing(spacing: Any, ndim: int) -> tuple[float, ...]:
    sizes = as_any_array(spacing)
    if sizes.dtype.kind not in "iuf" or sizes.shape not in ((), (ndim,)):
        raise MazeError(f"spacing is {spacing!r:.40}; it must be one number, or one for each of the {ndim} axes")
    if not all(SPACINGS[0] <= size <= SPACINGS[1] for size in sizes.ravel().tolist()):
        raise MazeError(f"spacing is {spacing!r:.40}; a cell's size must be from {SPACINGS[0]:g} to {SPACINGS[1]:g}")
    return tuple(map(float, np.broadcast_to(sizes, ndim)))


def _checked_wrap(wrap: Any, ndim: int) -> tuple[bool, ...]:
    flags = as_any_array(wrap)
    if flags.dtype != bool or flags.shape not in ((), (ndim,)):
        raise MazeError(f"wrap is {wrap!r:.40}; it must be True, False, or one of those for each of the {ndim} axes")
    return tuple(np.broadcast_to(flags, ndim).tolist()) if flags.any() else ()


def _checked_hexagons(name: str, ndim: int) -> Hexagons:
    if name not in HEXAGONS:
        raise MazeError(f"unknown moves {name!r}; use {listed(HEXAGONS)}, or a list of offsets")
    if ndim != 2:
        raise MazeError(f"moves={name!r} needs a 2-D grid, but this one is {ndim}-D")
    return HEXAGONS[name]


def _checked_offsets(moves: Any, ndim: int) -> tuple[Cell, ...]:
    table = as_any_array(sorted(moves) if isinstance(moves, (set, frozenset)) else moves)
    if table.dtype.kind not in "iu" or table.shape[1:] != (ndim,) or not len(table):
        raise MazeError(f"moves is {moves!r:.60}; it must be a list of offsets, each {ndim} whole numbers")
    offsets = tuple(map(tuple, table.tolist()))
    for offset, count in Counter(offsets).items():
        if count > 1 or not any(offset):
            raise MazeError(f"moves has {'the zero offset' if count == 1 else 'more than once the offset'} {offset}")
        if max(map(abs, offset)) > LONGEST_REACH:
            raise MazeError(f"moves has the offset {offset}; a move may reach at most {LONGEST_REACH} cells on an axis")
    if (count := len(with_opposites(offsets))) > MAX_STEPS:
        raise MazeError(f"moves has {count} offsets, counting their opposites; the limit is {MAX_STEPS}")
    return offsets


def _checked_links(links: Any, shape: Cell) -> tuple[Link, ...]:
    if not hasattr(links, "__iter__"):
        raise MazeError(f"links is {links!r:.40}; it must be a list of (from, to, cost)")
    checked = []
    for number, link in enumerate(links):
        if not isinstance(link, (tuple, list)) or len(link) != 3:
            raise MazeError(f"links[{number}] is {link!r:.40}; it must be (from, to, cost)")
        tail, head = (as_cell(cell, f"links[{number}]'s cell", shape) for cell in link[:2])
        if isinstance(link[2], bool) or not isinstance(link[2], numbers.Real) or not as_float(link[2]) >= 0:
            raise MazeError(f"links[{number}] costs {link[2]!r:.40}; a cost must be zero or more")
        if 1e290 < as_float(link[2]) < math.inf:
            raise MazeError(f"links[{number}] costs {link[2]!r}; sums of such costs would overflow")
        checked.append((tail, head, as_float(link[2])))
    return tuple(checked)


def _check_together(movement: Movement, shape: Cell) -> None:
    if movement.hexagons:
        across = 1 - movement.hexagons.axis
        refuse_uneven(movement, f"moves={movement.moves!r}")
        if movement.spacing and len(set(movement.spacing)) > 1:
            raise MazeError(f"moves={movement.moves!r} cannot honor spacing={movement.spacing}; hexagons have one size")
        if movement.wrap and movement.wrap[across] and shape[across] % 2:
            lines = ("rows", "columns")[across]
            raise MazeError(
                f"with moves={movement.moves!r}, wrap needs an even number of {lines}, or the last cannot meet the "
                f"first; there are {shape[across]}"
            )
    pairs = {pair for tail, head, _ in movement.links for pair in ((tail, head), (head, tail))}
    for cell, count in Counter(cell for cell, _ in pairs).most_common(1):
        if count > (room := MAX_STEPS - len(movement.table(len(shape)).steps)):
            raise MazeError(f"links join {cell} to {count} cells; with these moves the limit is {room}")


def refuse_uneven(movement: Movement, name: str) -> None:
    if movement.uneven:
        raise MazeError(
            f"{name} needs cells of one size, and this raster's differ on the Earth; reproject it, or accept the size "
            "at its middle with Maze(maze, spacing=maze.spacing)"
        )


def check_diagonal(diagonal: Any) -> int:
    if diagonal is None:
        return 0
    if isinstance(diagonal, (int, str, np.bool_)) and diagonal in DIAGONAL_OF_RULE:
        return DIAGONAL_OF_RULE.index(diagonal)
    raise MazeError(f"diagonal is {diagonal!r}; it must be {listed(DIAGONAL_OF_RULE)}")
