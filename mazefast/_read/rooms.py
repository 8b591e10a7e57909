"""Formats that give each room's four walls. r x c rooms make a (2r + 1) x (2c + 1) grid.

- pyamaze's CSV: a line `"(row, col)",E,W,N,S` for each room, counted from 1, in which 1 is a way through.
- A hex digit for each room. Beneath them may stand the entry's x,y, the exit's x,y and a path of N, E, S and W.
- Micromouse .maz: 16 x 16 bytes, column by column from the south-west corner.
"""

import csv
import re
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from .._errors import FormatError
from .._grid.codes import Cell
from .._map.source import SourceInfo
from .reading import Options, Reading
from .source import HEAD
from .text.symbols import canonical

NORTH, EAST, SOUTH, WEST = 1, 2, 4, 8
SIDE_NAMED = {"n": NORTH, "e": EAST, "s": SOUTH, "w": WEST}
MOUSE_SIDE = 16
MIN_HEX_DIGITS = 4  # with fewer different digits, they are more likely symbols for cells
HEX_ROWS = re.compile(r"\s*+((?:[0-9A-Fa-f]{2,}+ *+(?:\n *+|\Z)){2,}+)")
HEX_ENDS = re.compile(r"\s*+([0-9]{1,9}) *, *([0-9]{1,9})\s++([0-9]{1,9}) *, *([0-9]{1,9})(?:\s++[NESW]++)?\s*+")
Sides = NDArray[np.uint8]


def _reading(sides: Sides, start: list[Cell], goal: list[Cell], summary: str, hint: str = "") -> Reading:
    if room := _first_at_odds(sides):
        raise FormatError(f"the room at {room}, counted from 0, and the next one disagree about the wall between them")
    walls = np.ones((2 * len(sides) + 1, 2 * sides.shape[1] + 1), bool)
    walls[1::2, 1::2] = False
    walls[:-1:2, 1::2], walls[-1, 1::2] = sides & NORTH, sides[-1] & SOUTH
    walls[1::2, :-1:2], walls[1::2, -1] = sides & WEST, sides[:, -1] & EAST
    first, last = (2 * np.array(rooms, np.int32) + 1 if rooms else None for rooms in (start, goal))
    return Reading(walls, SourceInfo(summary, ends_from="the format", hint=hint), first, last)


def _first_at_odds(sides: Sides) -> Cell | None:
    at_odds = np.zeros(sides.shape, bool)
    at_odds[:-1] = (sides[:-1] & SOUTH > 0) != (sides[1:] & NORTH > 0)
    at_odds[:, :-1] |= (sides[:, :-1] & EAST > 0) != (sides[:, 1:] & WEST > 0)
    return divmod(int(at_odds.argmax()), sides.shape[1]) if at_odds.any() else None


def _pyamaze_header(text: str) -> tuple[int, str, list[str]] | None:
    """Return the line number, separator and column names of pyamaze's header, or None if the text has none."""
    for number, line in enumerate(text[:HEAD].split("\n"), 1):
        if separator := re.search(r"[,;\t]", line):
            names = [name.strip(' "').lower() for name in line.split(separator[0])]
            if "cell" in names and len(SIDE_NAMED.keys() & names) > 1:
                return number, separator[0], names
    return None


def is_pyamaze(text: str) -> bool:
    return _pyamaze_header(text) is not None


def read_pyamaze(text: str, path: Path | None, options: Options) -> Reading:
    header: Any = _pyamaze_header(text)
    first, separator, names = header
    if any(names.count(name) != 1 for name in SIDE_NAMED):
        raise FormatError(f"line {first} must name the columns cell, E, W, N and S")
    rooms: dict[Cell, int] = {}
    for number, line in enumerate(text.split("\n")[first:], first + 1):
        if not line.strip(" ,;\t`"):
            continue
        values = dict(
            zip(names, next(csv.reader([line[:HEAD]], delimiter=separator, skipinitialspace=True)), strict=False)
        )
        match = re.fullmatch(r" *\(([1-9][0-9]{0,8}), *([1-9][0-9]{0,8})\) *", values.get("cell", ""))
        ways = {side: canonical(values.get(name, "")) for name, side in SIDE_NAMED.items()}
        if match is None or {*ways.values()} - {"0", "1"} or (room := (int(match[1]) - 1, int(match[2]) - 1)) in rooms:
            raise FormatError(f'line {number} is not a new room in the form "(1, 1)",0,1,0,1')
        rooms[room] = sum(side for side, way in ways.items() if way == "0")
    rows, cols = (max(each) + 1 for each in zip((0, 0), *rooms, strict=True))
    if len(rooms) != rows * cols:
        raise FormatError(f"it is cut short: it lists {len(rooms)} of {rows} x {cols} rooms")
    sides = np.array([rooms[room] for room in sorted(rooms)], np.uint8).reshape(rows, cols)
    if not ((sides[-1] & SOUTH).all() and (sides[:, -1] & EAST).all()):
        raise FormatError("it is cut short: a way leads out of its last rooms")
    return _reading(sides, [(rows - 1, cols - 1)], [(0, 0)], "pyamaze's rooms")


def _hex_sides(text: str) -> tuple[Sides, str] | None:
    """Return each room's walls as bits and the text beneath the rooms, or None if the text is not hex rows."""
    if not re.match(r"\s*+[89A-Fa-f1]", text) or not (match := HEX_ROWS.match(text)):
        return None
    rows = match[1].split()
    if len(set(map(len, rows))) > 1 or not re.search("[A-Fa-f]", "".join(row[0] for row in rows)):
        return None
    values = np.zeros(256, np.uint8)
    values[list(b"0123456789abcdef")] = range(16)
    return values[np.frombuffer("".join(rows).lower().encode(), np.uint8)].reshape(len(rows), -1), text[match.end() :]


def is_hex(text: str) -> bool:
    """Return True if a text is rooms in hex. Without ends beneath them, neighbors must agree about each wall."""
    if (found := _hex_sides(text)) is None:
        return False
    sides, rest = found
    return bool(HEX_ENDS.fullmatch(rest)) or (len(np.unique(sides)) >= MIN_HEX_DIGITS and _first_at_odds(sides) is None)


def read_hex(text: str, path: Path | None, options: Options) -> Reading:
    found: Any = _hex_sides(text)
    sides, rest = found
    ends: list[list[Cell]] = [[], []]
    if match := HEX_ENDS.fullmatch(rest):
        ends = [[(int(match[2]), int(match[1]))], [(int(match[4]), int(match[3]))]]
    elif rest.strip() and not (sides[-1] & SOUTH).all():  # the rooms go on, so this is a damaged row
        raise FormatError(f"beneath the rooms it has {rest.strip()[:20]!r}, not the entry's x,y and the exit's")
    for row, col in ends[0] + ends[1]:
        if row >= len(sides) or col >= sides.shape[1]:
            raise FormatError(f"its end x,y = {col},{row} is outside its {sides.shape[1]} x {len(sides)} rooms")
    hint = "what stands beneath the rooms is not the entry's x,y and the exit's" if rest.strip() and not match else ""
    return _reading(sides, ends[0], ends[1], "a hex digit for each room's walls", hint)


def is_micromouse(head: bytes) -> bool:
    """Return True if a file begins as a micromouse .maz does, with a western wall all along its first column."""
    column = head[:MOUSE_SIDE]
    return (
        len(head) > MOUSE_SIDE
        and all(byte & WEST for byte in column)
        and max(head[: 4 * MOUSE_SIDE]) < 16
        and not head.isspace()
    )


def read_micromouse(stream: IO[bytes], path: Path | None, options: Options) -> Reading:
    data = stream.read(MOUSE_SIDE**2 + 1)
    if len(data) != MOUSE_SIDE**2 or max(data) > 15:
        raise FormatError(f"it begins as a micromouse .maz, but is not {MOUSE_SIDE**2} bytes of walls")
    sides = np.frombuffer(data, np.uint8).reshape(MOUSE_SIDE, MOUSE_SIDE).T[::-1]
    middle = MOUSE_SIDE // 2 - 1, MOUSE_SIDE // 2
    return _reading(sides, [(MOUSE_SIDE - 1, 0)], [(row, col) for row in middle for col in middle], "micromouse rooms")
