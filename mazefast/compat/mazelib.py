"""Solvers for mazelib: `maze.solver = ShortestPath()`. Under every name, the solution is a shortest one."""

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
        """A list of one shortest solution, or of none. A solution is the cells between the two entrances."""
        walls = np.array(as_matrix(grid, "grid") != 0)
        ends = as_cell(start, "start", walls.shape), as_cell(end, "end", walls.shape)
        inner = [self._just_inside(cell, walls) for cell in ends]
        solution = solve(walls, *inner)
        if not solution:
            return []
        return [as_tuples(solution.path[inner[0] == ends[0] : len(solution.path) - (inner[1] == ends[1])])]

    @staticmethod
    def _just_inside(cell: Cell, walls: NDArray[np.bool_]) -> Cell:
        """mazelib leaves an outer entrance as part of the outer wall; the way in is the room behind it."""
        row, col = (min(max(place, 1), size - 2) for place, size in zip(cell, walls.shape, strict=True))
        return (row, col) if walls[cell] else cell

    def prune_solutions(self, solutions: list[list[Cell]]) -> list[list[Cell]]:
        """mazelib calls this to remove detours, of which a shortest path has none."""
        return solutions


class BacktrackingSolver(ShortestPath): ...


class RandomMouse(ShortestPath): ...


class Tremaux(ShortestPath): ...


class Chain(ShortestPath):
    def __init__(self, turn: str = "right") -> None:
        """Which way to follow a wall makes no difference here."""


class ShortestPaths(ShortestPath):
    """The original lists several solutions where there are loops, so a maze with any is refused."""

    def solve(self, grid: NDArray[Any], start: Cell, end: Cell) -> list[list[Cell]]:
        floor = as_matrix(grid, "grid") == 0
        passages = np.count_nonzero(floor[1:] & floor[:-1]) + np.count_nonzero(floor[:, 1:] & floor[:, :-1])
        cells = np.count_nonzero(floor)
        if passages >= cells or (passages < cells - 1 and passages > cells - Maze(~floor).regions().max()):
            raise NotImplementedError(f"{type(self).__name__} is not supported in a maze with loops; use ShortestPath")
        return super().solve(grid, start, end)


class Collision(ShortestPaths): ...
