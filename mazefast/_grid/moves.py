"""Moves as data: the table from which every general search learns how a traveler may step.

Step `k ^ 2` is always the opposite of step `k`, so that a search can walk back, or search backward. Where the opposite
is no real move, or only fills a gap in the table, `allowed` leaves it out. Sets of steps are bits of an int.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .codes import Cell, Diagonal, Floats

NOT_SQUARE, FOUR, STRICT, CUT, SQUEEZE = range(-1, 4)  # corner rules
DIAGONAL_OF_RULE: tuple[Diagonal, ...] = (False, True, "cut", "squeeze")
CORNERS = dict(zip(("none", "strict", "cut", "squeeze"), DIAGONAL_OF_RULE, strict=True))  # as the command names them
MAX_STEPS = 60  # so that a mark fits seven bits
LONGEST_REACH = 32  # the most cells that one step may cover along an axis

COMPASS = "WNES"
SQUARE_STEPS = ((0, -1), (-1, 0), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, 1), (1, -1))


class Hexagons(NamedTuple):
    """A layout of hexagons, in which every other line is shifted by half a cell."""

    name: str
    axis: int  # the axis along which the lines are shifted
    shifted: int  # 1 for the odd lines, 0 for the even


HEXAGONS = {
    name: Hexagons(name, int(name.endswith("r")), int("odd" in name))
    for name in ("hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q")
}


class Step(NamedTuple):
    deltas: Cell
    length: float
    needs_all: int = 0  # the corner rule: this step is legal only if all of these earlier steps are legal
    needs_any: int = 0  # at least one of these must be legal too; 0 means that the step has no corner rule at all


@dataclass(frozen=True, eq=False)
class Moves:
    steps: tuple[Step, ...]
    allowed: tuple[int, int]  # the traveler's steps, and those that undo one
    spacing: tuple[float, ...]
    rule: int = NOT_SQUARE  # any other rule means the steps are SQUARE_STEPS or its first four, as accelerators need
    diagonal_rule: int = NOT_SQUARE  # like `rule`, but set for cubes too
    hexagons: Hexagons | None = None
    allowed_on_odd_lines: tuple[int, int] | None = None
    lengths_by_block: Floats | None = None  # on uneven cells; each step's own length is then the least of its

    @cached_property
    def used(self) -> list[Step]:
        allowed = self.allowed[0] | (self.allowed_on_odd_lines or self.allowed)[0]
        return [step for number, step in enumerate(self.steps) if allowed >> number & 1]

    @cached_property
    def length_range(self) -> tuple[float, float]:
        longest = [step.length for step in self.used] if self.lengths_by_block is None else self.lengths_by_block
        return min(step.length for step in self.used), float(np.max(longest))

    @cached_property
    def reach(self) -> int:
        return max(abs(delta) for step in self.steps for delta in step.deltas)

    @cached_property
    def isotropic(self) -> bool:
        """True if the cells are squares, and each step's length is proportional to its Euclidean length."""
        unit, are_squares = self.steps[0].length, self.rule != NOT_SQUARE and self.lengths_by_block is None
        return are_squares and all(
            math.isclose(step.length, unit * math.hypot(*step.deltas), rel_tol=1e-15) for step in self.steps
        )

    @cached_property
    def suit_jumps(self) -> bool:
        """True if jump point search is exact: the cells are squares, and a diagonal is one to two straight steps."""
        lengths = [step.length for step in self.steps]
        are_squares = self.rule != NOT_SQUARE and self.lengths_by_block is None and lengths[0] == lengths[1]
        return self.isotropic or (are_squares and lengths[0] <= lengths[-1] <= 2 * lengths[0])

    @cached_property
    def by_neighborhood(self) -> NDArray[np.uint64] | None:
        """A table of the steps that land on an open cell, by the layer and its 3 x 3 pattern of open cells."""
        if self.reach > 1:
            return None
        is_flat, patterns = len(self.steps[0].deltas) == 2, np.arange(512, dtype=np.uint64)
        table = np.zeros((1 if is_flat else 3, 512), np.uint64)
        for number, step in enumerate(self.steps):
            layer, row, col = (-1, *step.deltas)[-3:]
            table[layer + 1] |= (patterns >> np.uint64(3 * row + col + 4) & np.uint64(1)) << np.uint64(number)
        return table.ravel()

    @cached_property
    def facets(self) -> Floats:
        """Weights for the (layer, row, col) gap between two cells, such that no path is shorter than any weighted sum.

        They are the corners of the set of weights under which no step gains more than its length.
        """
        spans = {(tuple(map(abs, step.deltas)), step.length) for step in self.used}
        if self.hexagons:  # on hexagons, the gap along a line is counted in half cells
            spans = {(deltas[:: 2 * self.hexagons.axis - 1], self.spacing[0]) for deltas in ((0, 2), (1, 1))}
        ndim = len(self.steps[0].deltas)
        sides = np.vstack([[deltas for deltas, _ in spans], np.eye(ndim), -np.eye(ndim)])
        bounds = np.r_[[length for _, length in spans], [self.length_range[1]] * ndim, [0] * ndim]
        chosen = np.array(list(combinations(range(len(sides)), ndim)))
        corners = _solutions(sides[chosen], bounds[chosen])
        gains = (corners[:, None] * sides).sum(axis=2)
        corners = corners[(gains <= bounds * (1 + 1e-13) + 1e-15 * self.length_range[0]).all(axis=1)]
        kept: list[Floats] = []
        for corner in corners[np.argsort(-corners.sum(axis=1))]:
            if not any((corner <= other * (1 + 1e-13)).all() for other in kept):
                kept.append(corner)
        return np.pad(kept, ((0, 0), (3 - ndim, 0)))


def _solutions(matrices: Floats, values: Floats) -> Floats:
    """Solve linear systems with whole coefficients by Cramer's rule, leaving out the singular ones.

    LAPACK is not used, because it ends the process if memory is short.
    """
    if matrices.shape[1] == 2:
        cofactors = matrices[:, ::-1, ::-1] * [[1, -1], [-1, 1]]
    else:
        cofactors = np.cross(np.roll(matrices, -1, axis=1), np.roll(matrices, -2, axis=1))
    determinants = (matrices[:, 0] * cofactors[:, 0]).sum(axis=1)
    solvable = determinants != 0
    return np.asarray((values[..., None] * cofactors)[solvable].sum(axis=1) / determinants[solvable, None])


@lru_cache(64)
def listed_moves(offsets: tuple[Cell, ...], spacing: tuple[float, ...], lengths: tuple[float, ...] = ()) -> Moves:
    """Return moves that need only their landing cell open. Any `lengths` must be equal for opposite moves."""
    table = _in_opposite_pairs(list(offsets))
    forward, backward = (
        sum(1 << number for number, deltas in enumerate(table) if _times(sign, deltas) in offsets) for sign in (1, -1)
    )
    given = {_times(sign, deltas): length for deltas, length in zip(offsets, lengths, strict=False) for sign in (1, -1)}
    steps = (Step(deltas, given.get(deltas) or math.hypot(*np.multiply(deltas, spacing))) for deltas in table)
    return Moves(tuple(steps), (forward, backward), spacing)


@lru_cache(64)
def hex_moves(hexagons: Hexagons, size: float) -> Moves:
    """Return the moves between hexagons, which are six of a square's eight steps.

    A shifted line has the two diagonals that lean toward its shift, and an unshifted line has the other two.
    """
    _, axis, shifted = hexagons
    even, odd = (
        sum(1 << number for number, step in enumerate(SQUARE_STEPS) if number < 4 or (step[axis] > 0) == is_shifted)
        for is_shifted in (shifted == 0, shifted == 1)
    )
    steps = tuple(Step(deltas, size) for deltas in SQUARE_STEPS)
    return Moves(steps, (even, even), (size, size), hexagons=hexagons, allowed_on_odd_lines=(odd, odd))


def _times(sign: int, deltas: Cell) -> Cell:
    return tuple(sign * delta for delta in deltas)


def _in_opposite_pairs(offsets: list[Cell]) -> list[Cell]:
    """Return the offsets and their opposites in groups of four: a, b, -a, -b. A step of zeros fills any gap."""
    lines: list[Cell] = []
    for deltas in offsets:
        if _times(-1, deltas) not in lines:
            lines.append(deltas)
    lines += [_times(0, lines[0])] * (len(lines) % 2)
    fours = zip(lines[::2], lines[1::2], strict=True)
    return [_times(sign, deltas) for pair in fours for sign in (1, -1) for deltas in pair]


@lru_cache(64)
def square_moves(rule: int, spacing: tuple[float, ...] = (1.0, 1.0), diagonal_length: float | None = None) -> Moves:
    """Return the moves between squares, or between cubes if `spacing` has three sizes."""

    def length_of(deltas: Cell) -> float:
        if diagonal_length and np.count_nonzero(deltas) > 1:
            return diagonal_length
        return math.hypot(*np.multiply(deltas, spacing))

    is_flat = len(spacing) == 2
    around = SQUARE_STEPS if is_flat else [*((0, *deltas) for deltas in SQUARE_STEPS), *product((-1, 0, 1), repeat=3)]
    classes = [[deltas for deltas in dict.fromkeys(around) if np.count_nonzero(deltas) == axes] for axes in (1, 2, 3)]
    table = [deltas for some in classes[: 1 if rule == FOUR else len(spacing)] for deltas in _in_opposite_pairs(some)]
    steps = []
    for deltas in table:
        shorter = [(*deltas[:axis], 0, *deltas[axis + 1 :]) for axis in np.flatnonzero(deltas)]
        needs = sum(1 << table.index(each) for each in shorter) if len(shorter) > 1 and rule != SQUEEZE else 0
        steps.append(Step(deltas, length_of(deltas), needs if rule == STRICT else 0, needs))
    real = sum(1 << number for number, deltas in enumerate(table) if any(deltas))
    return Moves(tuple(steps), (real, real), spacing, rule if is_flat else NOT_SQUARE, rule)


def with_opposites(offsets: Collection[Cell]) -> set[Cell]:
    return {*offsets, *(tuple(-delta for delta in offset) for offset in offsets)}


def fit_a_table(offsets: Collection[Cell]) -> bool:
    steps = with_opposites(offsets)
    return len(steps) <= MAX_STEPS and max(map(max, steps), default=0) <= LONGEST_REACH
