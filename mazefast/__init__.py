"""A fast maze and grid solver. A cell is (row, col); in a grid, 0 is open and anything else is a wall."""

from ._backend import backend
from ._core.field import Field
from ._core.generate import generate
from ._core.maze import Maze, solve
from ._core.solution import Solution, Solutions
from ._errors import EndpointError, FormatError, MazeError
from ._read import load, parse
from ._write import notebook as _notebook  # noqa: F401 (it teaches the classes to draw themselves)
from ._write.save import save
from ._write.text import to_text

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
    "load",
    "parse",
    "save",
    "solve",
    "to_text",
]
