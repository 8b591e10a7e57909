"""Telling a table of rooms, each a number for its four sides, from a grid of cells."""

import re
from itertools import permutations

import numpy as np

from ..._errors import FormatError
from .symbols import Symbols

MIN_ROOM_SHAPES = 5  # different numbers; fewer may agree with their neighbors by chance


def check_not_rooms(symbols: Symbols) -> None:
    """Refuse a table of rooms: one in which a bit of each number matches a bit of its neighbor's, across and down.

    A tile map numbers its walls in that way too, but there 0 is the floor, and the commonest number.
    """
    names = symbols.names
    if len(names) < MIN_ROOM_SHAPES or not all(re.fullmatch("[0-9]+|[A-Fa-f]", name) for name in names.values()):
        return
    values = np.zeros(max(names) + 1, np.uint8)
    values[list(names)] = [int(name, 10 if name.isdigit() else 16) % 16 for name in names.values()]
    rooms = values[symbols.codes]
    across, down = (
        [
            {near, far}
            for near, far in permutations((1, 2, 4, 8), 2)
            if np.array_equal(side := each[:-1] & near > 0, each[1:] & far > 0) and side.any() and not side.all()
        ]
        for each in (rooms.T, rooms)
    )
    if any(one.isdisjoint(other) for one in across for other in down) and np.bincount(rooms.ravel()).argmax():
        raise FormatError(
            "its numbers give the four sides of each room as bits, which are read only as rows of hex digits, "
            "adding 1, 2, 4 and 8 for a wall to the north, east, south and west; write them so, or make a grid of it"
        )
