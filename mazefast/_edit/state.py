"""All that the user has done in the editor. The page sends it with each request, and it is checked like any input."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from .._check.values import check_choice, check_count, check_number
from .._errors import MazeError
from .._grid.codes import Cell, Cells
from .._grid.methods import METHODS
from .._grid.moves import CORNERS

WIDEST_BRUSH = 200  # cells
MOST_PAINT = 1 << 31  # cells that all strokes together may cover, counting each dab of a brush as at least DAB
DAB = 4096


class Stroke(NamedTuple):
    tool: str
    size: int
    cost: float
    cells: tuple[Cell, ...]

    def dabs(self) -> Cells:
        """Return where the brush is set down. Each dab overlaps the last or shares a side with it, so nothing leaks."""
        dabs = [np.array(self.cells[:1])]
        for here, there in pairwise(self.cells):
            line = np.linspace(here, there, self._count(here, there) + 1).round().astype(int)
            dabs += [line[1:], np.column_stack([line[1:, 0], line[:-1, 1]])] if self.size == 1 else [line[1:]]
        return np.concatenate(dabs)

    def _count(self, here: Cell, there: Cell) -> int:
        return -(-max(abs(here[0] - there[0]), abs(here[1] - there[1])) // max(self.size // 3, 1))

    def work(self) -> int:
        return max(self.size**2, DAB) * (1 + sum(2 + self._count(*leg) for leg in pairwise(self.cells)))


class State(NamedTuple):
    threshold: float | None
    invert: bool
    literal: bool
    corners: str | None  # None on a map that has moves of its own
    strokes: tuple[Stroke, ...] = ()
    start: Cell | None = None
    goal: Cell | None = None
    method: str = "auto"

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"strokes": [stroke._asdict() for stroke in self.strokes]}


def checked_state(given: Any, shape: Cell) -> State:
    def cell(value: Any) -> Cell:
        if not (isinstance(value, list) and len(value) == 2 and all(type(each) is int for each in value)):
            raise MazeError(f"{value!r:.40} is not a cell")
        if not (0 <= value[0] < shape[0] and 0 <= value[1] < shape[1]):
            raise MazeError(f"{value!r:.40} is outside the grid")
        return tuple(value)

    def stroke(fields: Any) -> Stroke:
        tool, size, cost, cells = _fields(fields, Stroke._fields)
        if check_count(size, "the brush's size") > WIDEST_BRUSH or not (isinstance(cells, list) and cells):
            raise MazeError(f"a stroke has some cells, and is at most {WIDEST_BRUSH} wide")
        tool = check_choice(tool, "tool", ("wall", "floor", "cost"))
        return Stroke(tool, size, check_number(cost, "cost", 1e12) if tool == "cost" else 1, tuple(map(cell, cells)))

    threshold, invert, literal, corners, strokes, start, goal, method = _fields(given, State._fields)
    if not (isinstance(strokes, list) and type(invert) is type(literal) is bool):
        raise MazeError("strokes must be a list, and invert and literal true or false")
    strokes = tuple(map(stroke, strokes))
    if sum(each.work() for each in strokes) > MOST_PAINT:
        raise MazeError("there are too many strokes; undo the last, download the .npz, and edit that")
    return State(
        None if threshold is None else check_number(threshold, "threshold", least=-np.inf),
        invert,
        literal,
        None if corners is None else check_choice(corners, "corners", CORNERS),
        strokes,
        None if start is None else cell(start),
        None if goal is None else cell(goal),
        check_choice(method, "method", METHODS),
    )


def _fields(given: Any, names: tuple[str, ...]) -> list[Any]:
    if not isinstance(given, dict) or given.keys() != set(names):
        raise MazeError(f"expected an object with {', '.join(names)}")
    return [given[name] for name in names]
