"""Errors.

A message serves the library and the command alike, so it names an option in both ways, as in "give layer (--layer)".
"""

import re

# These move a terminal's cursor, break a line, turn the direction of the text around them, or are no characters at all.
CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def escaped(text: str) -> str:
    """Return text in which each control character is spelled out, as repr() would spell it."""
    return CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


class MazeError(ValueError):
    """Bad input. The message says what is wrong, where, and what to do.

    Examples
    --------
    >>> solve([[0, 0], [0]], (0, 0), (1, 0))
    Traceback (most recent call last):
    mazefast.MazeError: grid is ragged: row 1 has 1 cells, but row 0 has 2
    """

    __module__ = "mazefast"

    def __init__(self, *arguments: object) -> None:
        super().__init__(*(escaped(each) if isinstance(each, str) else each for each in arguments))


class EndpointError(MazeError):
    """A start or goal is missing, malformed, outside the grid or on a wall.

    Examples
    --------
    >>> solve([[0, 0]], (0, 0), (0, 5))
    Traceback (most recent call last):
    mazefast.EndpointError: goal (0, 5) is outside the 1 x 2 grid; cells are (row, col), counted from 0
    """

    __module__ = "mazefast"


class FormatError(MazeError):
    """A file or text cannot be read, or cannot be written in the format asked for.

    Examples
    --------
    >>> parse("")
    Traceback (most recent call last):
    mazefast.FormatError: it is empty: there are only blank lines
    """

    __module__ = "mazefast"


class Doubt(FormatError):
    """Another fair reading of the file gives another answer. `where` is the cell to look at, if there is one."""

    def __init__(self, message: str, where: tuple[int, ...] | None = None) -> None:
        super().__init__(message)
        self.where = where
