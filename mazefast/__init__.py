"""A fast maze and grid solver. A cell is (row, col); in a grid, 0 is open and anything else is a wall."""

from ._backend import backend
from ._errors import EndpointError, FormatError, MazeError
from ._field import Field
from ._generate import generate
from ._maze import Maze, solve
from ._solution import Solution, Solutions

__all__ = [
    "EndpointError",
    "Field",
    "FormatError",
    "Maze",
    "MazeError",
    "Solution",
    "Solutions",
    "backend",
    "generate",
    "solve",
]
