"""What there is to show of a maze or a solution, in one shape for every writer."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.ends import as_array
from .._core.maze import Maze
from .._core.solution import Solution
from .._errors import MazeError
from .._grid.codes import Ends, Path

START, GOAL = 4, 5  # after the four values of `Solution.marked`
# The green is dark and bluish and the red is pale, so that they differ to readers who confuse red with green.
COLOURS = ((255, 255, 255), (74, 79, 87), (0, 158, 115), (247, 183, 163), (0, 98, 196), (213, 46, 0))
HEX_COLOURS = tuple("#{:02x}{:02x}{:02x}".format(*colour) for colour in COLOURS)


@dataclass
class Scene:
    maze: Maze
    solution: Solution | None
    marks: NDArray[np.uint8]
    start: Path
    goal: Path

    @classmethod
    def of(cls, subject: Any) -> "Scene":
        ends: tuple[Ends | None, Ends | None]
        if isinstance(subject, Solution):
            maze, solution, marks, ends = subject.maze, subject, subject.marked(), subject._ends
        elif isinstance(subject, Maze):
            maze, solution, marks, ends = subject, None, subject._terrain.walls().view(np.uint8), subject._own_ends()
        else:
            raise MazeError(f"expected a Maze or a Solution, not {type(subject).__name__}; Maze(grid) makes one")
        start, goal = (cells[maze._terrain.layout.at(maze._terrain.bits, *cells.T)] for cells in map(as_array, ends))
        return cls(maze, solution, marks, start, goal)

    @property
    def path(self) -> Path:
        return as_array(None) if self.solution is None else self.solution.path

    def painted(self) -> NDArray[np.uint8]:
        """Each cell's place in COLOURS."""
        cells = self.marks.copy()
        cells[tuple(self.start.T)], cells[tuple(self.goal.T)] = START, GOAL
        return cells

    def lettered(self, characters: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Write S on the starts, E on the goals, and & on a cell that is both."""
        characters[tuple(self.start.T)] = ord("S")
        goals = tuple(self.goal.T)
        characters[goals] = np.where(characters[goals] == ord("S"), ord("&"), ord("E"))
        return characters
