"""What there is to show of a maze or a solution, in one shape for every writer."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.internal import are_open, ends_of, fresh_walls, hexagons_of, require_current, walls_of
from .._core.lines.polyline import Polyline
from .._core.maze import Maze
from .._core.rules.search import BestPaths
from .._core.solution import Solution
from .._errors import FormatError, MazeError
from .._grid.codes import ON_PATH, OPEN, WALL, Cells, Mask
from .._read.notes import COLORS
from .._read.picture.colors import dilate

MAX_DRAWN_CELLS = 2049**2  # in vector shapes, a replay or a page
START, GOAL = 4, 5  # after the four values of `Solution.marked`


def hex_of(color: tuple[int, ...]) -> str:
    return "#{:02x}{:02x}{:02x}".format(*color)


HEX_COLORS = tuple(map(hex_of, COLORS))


def cut_at_jumps(path: NDArray[Any], reach: int) -> list[NDArray[Any]]:
    return np.split(path, np.flatnonzero(np.abs(np.diff(path, axis=0)).max(axis=1, initial=0) > reach) + 1)


def with_plain_spaces(title: str) -> str:
    """Replace no-break and other special spaces, for a font that lacks them."""
    return re.sub(r"\s", " ", title)


@dataclass
class Scene:
    maze: Maze
    start: Cells
    goal: Cells
    result: Solution | Polyline | BestPaths | None = None

    @classmethod
    def of(cls, subject: Any) -> "Scene":
        if not isinstance(subject, Maze | Solution | Polyline | BestPaths):
            raise MazeError(f"expected a Maze or a Solution, not {type(subject).__name__}; Maze(grid) makes one")
        maze, result = (subject, None) if isinstance(subject, Maze) else (subject.maze, subject)
        if result is not None:
            require_current(result)
        start, goal = (cells[are_open(maze, cells)] for cells in ends_of(subject))
        return cls(maze, start, goal, result)

    @property
    def solution(self) -> Solution | None:
        return self.result if isinstance(self.result, Solution) else None

    @property
    def line(self) -> Polyline | None:
        return self.result if isinstance(self.result, Polyline) else None

    @cached_property
    def cell_states(self) -> NDArray[np.uint8]:
        """The codes of `Solution.marked`. Routes that share one picture never need their own."""
        if isinstance(self.result, Solution):
            return self.result.marked()
        if isinstance(self.result, BestPaths):
            return np.where(self.result.cells, np.uint8(ON_PATH), self.walls())
        return self.walls().view(np.uint8)

    @property
    def path(self) -> NDArray[Any]:
        """A solution's cells, or a line's points."""
        if self.line is not None:
            return self.line.points
        return self.start[:0] if self.solution is None else self.solution.path

    def walls(self) -> Mask:
        """Return the walls, also those that the path breaks through."""
        return walls_of(self.maze) if self.result is None else fresh_walls(self.result)

    def breaks_walls(self) -> bool:
        if isinstance(self.result, BestPaths):
            return bool(self.walls()[self.result.cells].any())
        return self.solution is not None and bool(self.solution.states) and not are_open(self.maze, self.path).all()

    def stretches(self) -> list[NDArray[Any]]:
        """The path, cut where it takes a link or wraps, so that no line is drawn across the map."""
        if self.line:
            return [self.path]
        reach = 1 if hexagons_of(self.maze) else np.abs(self.maze.moves or 1).max()
        return cut_at_jumps(self.path, reach) if len(self.path) else []

    def points_along(self, gap: float) -> NDArray[Any]:
        """The path, with more points on each leg that is longer than this."""
        counts = np.ceil(np.abs(np.diff(self.path, axis=0)).max(axis=1, initial=0) / gap).astype(int)
        places = np.r_[0, np.cumsum(counts)]
        return np.transpose([np.interp(np.arange(places[-1] + 1), places, axis) for axis in self.path.T])

    def check_flat(self, kind: str, *, hexagons: bool = True) -> None:
        if len(self.maze.shape) == 3:
            raise FormatError(f"{kind} cannot hold a volume; save it as .npz or .npy, or as .png to see it")
        if hexagons_of(self.maze) and not hexagons:
            raise FormatError(f"{kind} shows square cells; save a map of hexagons as .png or .svg")

    def outside(self) -> Mask | None:
        """In a maze of rooms that a mask has shaped, the walls that stand beside no room."""
        states = self.cell_states
        if states.ndim != 2 or self.maze.moves or not all(side % 2 for side in states.shape):
            return None
        if not ((states[1::2, 1::2] == WALL).any() and (states[::2, ::2] == WALL).all()):
            return None
        return ~dilate(floor, 1) if (floor := states != WALL).any() else None

    def link_ends(self) -> NDArray[Any]:
        cells = [cell for *ends, _ in self.maze.links or () for cell in ends]
        return np.unique(np.array(cells, np.intp).reshape((-1, self.cell_states.ndim)), axis=0)

    def printed(self) -> NDArray[np.uint8]:
        """As `painted`, but the outside is paper."""
        outside = self.outside()
        return self.painted() if outside is None else np.where(outside, np.uint8(OPEN), self.painted())

    def painted(self) -> NDArray[np.uint8]:
        """Each cell's place in COLORS."""
        cells = self.cell_states.copy()
        cells[tuple(self.start.T)], cells[tuple(self.goal.T)] = START, GOAL
        return cells

    def lettered(self, characters: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Write S on the starts, E on the goals, and & on a cell that is both."""
        characters[tuple(self.start.T)] = ord("S")
        goals = tuple(self.goal.T)
        characters[goals] = np.where(characters[goals] == ord("S"), ord("&"), ord("E"))
        return characters
