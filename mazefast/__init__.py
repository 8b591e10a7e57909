"""A fast maze and grid solver. A cell is (row, col); in a grid, 0 is open and anything else is a wall."""

from ._backend import backend
from ._draw import notebook as _notebook  # noqa: F401 (it teaches the classes to draw themselves)
from ._draw.text import to_text
from ._errors import EndpointError, FormatError, MazeError
from ._field import Field
from ._formats import load, parse
from ._generate import generate
from ._maze import Maze, solve
from ._save import save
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
    "load",
    "parse",
    "save",
    "solve",
    "to_text",
]
