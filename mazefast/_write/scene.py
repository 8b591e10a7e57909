"""`Scene`: the common form in which writers receive a maze or a result."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import FormatError, MazeError
from .._grid.codes import ON_PATH, OPEN, WALL, Cells, Mask
from .._internal import (
    are_open,
    cell_states_of,
    ends_of,
    hexagons_of,
    kind_of,
    maze_of,
    require_current,
    route_of,
    walls_of,
)
from .._maze import Maze
from .._read.notes import COLORS
from .._read.picture.colors import dilate
from .._results.base import Drawable, Kind
from .._results.solution import Solution

MAX_DRAWN_CELLS = 2049**2  # in vector shapes, a replay or a page
FIGURES: tuple[Kind, ...] = "maze", "solution", "polyline", "region"  # the kinds that a Scene shows
START, GOAL = 4, 5  # after the four values of `Solution.marked`


def hex_of(color: tuple[int, ...]) -> str:
    return "#{:02x}{:02x}{:02x}".format(*color)


HEX_COLORS = tuple(map(hex_of, COLORS))


def cut_at_jumps(path: NDArray[Any], reach: int) -> list[NDArray[Any]]:
    return np.split(path, np.flatnonzero(np.abs(np.diff(path, axis=0)).max(axis=1, initial=0) > reach) + 1)


def corners_of(path: Cells) -> Cells:
    return path.compress(np.r_[True, np.diff(path, 2, axis=0).any(axis=1), True][: len(path)], axis=0)


def with_plain_spaces(title: str) -> str:
    """Replace no-break and other special spaces, for a font that lacks them."""
    return re.sub(r"\s", " ", title)


@dataclass
class Scene:
    maze: Maze
    start: Cells
    goal: Cells
    result: Drawable | None = None

    @classmethod
    def of(cls, subject: Any) -> "Scene":
        if kind_of(subject) not in FIGURES:
            raise MazeError(f"expected a Maze or a route, not {type(subject).__name__}; Maze(grid) makes one")
        require_current(subject)
        maze = maze_of(subject)
        start, goal = (cells[are_open(maze, cells)] for cells in ends_of(subject))
        return cls(maze, start, goal, None if subject is maze else subject)

    @property
    def solution(self) -> Solution | None:
        return self.result if isinstance(self.result, Solution) else None

    @property
    def is_line(self) -> bool:
        """True if the route is made of straight legs, not of steps from cell to cell."""
        return kind_of(self.result) == "polyline"

    @property
    def is_route(self) -> bool:
        return self.result is not None and route_of(self.result) is not None

    @cached_property
    def cell_states(self) -> NDArray[np.uint8]:
        """Each cell's code, as in `Solution.marked`. This is lazy, since routes that share a picture never need it."""
        return cell_states_of(self.maze if self.result is None else self.result)

    @property
    def path(self) -> NDArray[Any]:
        """The route's cells or points, or an empty array if there is no route."""
        route = None if self.result is None else route_of(self.result)
        return self.start[:0] if route is None else route

    def walls(self) -> Mask:
        """Return the walls, including those that the path breaks through."""
        return walls_of(self.maze if self.result is None else self.result)

    def breaks_walls(self) -> bool:
        if kind_of(self.result) == "region":
            return bool((self.walls() & (self.cell_states != WALL)).any())
        return self.solution is not None and bool(self.solution.states) and not are_open(self.maze, self.path).all()

    def stretches(self) -> list[NDArray[Any]]:
        """Return the path in pieces, cut where it takes a link or wraps, so that no line is drawn across the map."""
        if self.is_line and len(self.path):
            return [self.path]
        reach = 1 if hexagons_of(self.maze) else np.abs(self.maze.moves or 1).max()
        return cut_at_jumps(self.path, reach) if len(self.path) else []

    def points_along(self, gap: float) -> NDArray[Any]:
        """Return the path with points added on each leg that is longer than `gap`."""
        counts = np.ceil(np.abs(np.diff(self.path, axis=0)).max(axis=1, initial=0) / gap).astype(int)
        positions = np.r_[0, np.cumsum(counts)]
        return np.transpose([np.interp(np.arange(positions[-1] + 1), positions, axis) for axis in self.path.T])

    def with_line_on_cells(self) -> "Scene":
        """Mark the cells under a route of straight legs as its path, for text, which can show only cells."""
        if self.is_line and len(self.path):
            under = tuple(self.points_along(0.5).round().astype(int).T)
            self.cell_states[under] = np.where(self.cell_states[under] == WALL, WALL, ON_PATH)
        return self

    def check_flat(self, kind: str, *, hexagons: bool = True) -> None:
        if len(self.maze.shape) == 3:
            raise FormatError(f"{kind} cannot hold a volume; save it as .npz or .npy, or as .png to see it")
        if hexagons_of(self.maze) and not hexagons:
            raise FormatError(f"{kind} shows square cells; save a map of hexagons as .png or .svg")

    def outside(self) -> Mask | None:
        """Return the walls that are beside no room, if this is a maze of rooms shaped by a mask; otherwise None."""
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
        """Return `painted()`, with the cells outside a masked maze left blank."""
        outside = self.outside()
        return self.painted() if outside is None else np.where(outside, np.uint8(OPEN), self.painted())

    def painted(self) -> NDArray[np.uint8]:
        """Return each cell's index in COLORS."""
        cells = self.cell_states.copy()
        cells[tuple(self.start.T)], cells[tuple(self.goal.T)] = START, GOAL
        return cells

    def lettered(self, characters: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Write S on the starts, E on the goals, and & on a cell that is both."""
        characters[tuple(self.start.T)] = ord("S")
        goals = tuple(self.goal.T)
        characters[goals] = np.where(characters[goals] == ord("S"), ord("&"), ord("E"))
        return characters
