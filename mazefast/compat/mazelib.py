"""Solvers for mazelib: `maze.solver = ShortestPath()`. Every solver here returns a shortest solution."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._check.arrays import as_matrix
from .._check.cells import as_cell
from .._grid.codes import Cell
from .._maze import Maze
from .._solve import solve
from ._shared import as_tuples

__all__ = ["BacktrackingSolver", "Chain", "Collision", "RandomMouse", "ShortestPath", "ShortestPaths", "Tremaux"]


class ShortestPath:
    def solve(self, grid: NDArray[Any], start: Cell, end: Cell) -> list[list[Cell]]:
        """Return a list with one shortest solution, or an empty list. A solution is the cells between the entrances."""
        walls = np.array(as_matrix(grid, "grid") != 0)
        ends = as_cell(start, "start", walls.shape), as_cell(end, "end", walls.shape)
        inner = [self._just_inside(cell, walls) for cell in ends]
        solution = solve(walls, *inner)
        if not solution:
            return []
        return [as_tuples(solution.path[inner[0] == ends[0] : len(solution.path) - (inner[1] == ends[1])])]

    @staticmethod
    def _just_inside(cell: Cell, walls: NDArray[np.bool_]) -> Cell:
        """Return the room behind an entrance that mazelib left in the outer wall, or the cell itself if it is open."""
        row, col = (min(max(index, 1), size - 2) for index, size in zip(cell, walls.shape, strict=True))
        return (row, col) if walls[cell] else cell

    def prune_solutions(self, solutions: list[list[Cell]]) -> list[list[Cell]]:
        """Return the solutions unchanged. mazelib calls this to remove detours, and a shortest path has none."""
        return solutions


class BacktrackingSolver(ShortestPath): ...


class RandomMouse(ShortestPath): ...


class Tremaux(ShortestPath): ...


class Chain(ShortestPath):
    def __init__(self, turn: str = "right") -> None:
        """Accept and ignore `turn`, since this solver does not follow a wall."""


class ShortestPaths(ShortestPath):
    """A solver that refuses a maze with loops, for which mazelib would list several solutions."""

    def solve(self, grid: NDArray[Any], start: Cell, end: Cell) -> list[list[Cell]]:
        floor = as_matrix(grid, "grid") == 0
        passages = np.count_nonzero(floor[1:] & floor[:-1]) + np.count_nonzero(floor[:, 1:] & floor[:, :-1])
        cells = np.count_nonzero(floor)
        if passages >= cells or (passages < cells - 1 and passages > cells - Maze(~floor).regions().max()):
            raise NotImplementedError(f"{type(self).__name__} is not supported in a maze with loops; use ShortestPath")
        return super().solve(grid, start, end)


class Collision(ShortestPaths): ...
