"""Mazes drawn with lines: +--+, o---o and box-drawing characters. r x c rooms make a (2r + 1) x (2c + 1) grid.

A drawing that is not made of equal rooms is read with a cell for each character.
"""

import math
import re
import unicodedata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._errors import FormatError
from ..source import check_cells
from .symbols import MARKERS, Symbols, char_codes, distinct, from_codes, is_box

LEFT, RIGHT, UP, DOWN, POST, MARK, UNKNOWN = (1 << bit for bit in range(7))
HEAD_ROWS = 4  # a drawing shows its first upright line within this many rows
ARM_WORDS = {"LEFT": LEFT, "RIGHT": RIGHT, "HORIZONTAL": LEFT | RIGHT, "UP": UP, "DOWN": DOWN, "VERTICAL": UP | DOWN}
PLAIN = {"-": LEFT | RIGHT, "=": LEFT | RIGHT, "|": UP | DOWN, "+": POST, "o": POST, " ": 0, ".": 0, "·": 0, "~": 0}


def looks_like(rows: list[str]) -> bool:
    head = "".join(rows[:HEAD_ROWS])
    ascii_art = "|" in head and "-" in rows[0] + rows[-1] and rows[0].lstrip()[:1] in tuple("+o.")
    return ascii_art or _is_underscored(rows) or (not head.isascii() and any(map(is_box, set(head))))


def _is_underscored(rows: list[str]) -> bool:
    return len(rows) > 1 and set(rows[0]) - set(" .") == {"_"} and "|" in "".join(rows[1:3])


def _without_underscores(rows: list[str], lines: list[int]) -> tuple[list[str], list[int]]:
    """Return the rows and their line numbers, with underscores (walls below a room) moved to rows of their own."""
    pitch = math.gcd(*{match.start() for row in rows for match in re.finditer(r"\|", row)}) or 1
    width, drawn = max(map(len, rows)), []
    top = " " + rows[0].lstrip()  # the top line's indent is easily lost in copying
    is_moved = pitch > 1 and len(top) == width - 1 and not top[::pitch].strip()
    for row in [top if is_moved else rows[0], *rows[1:]]:
        below = ("+" if col % pitch == 0 else "-" if char == "_" else " " for col, char in enumerate(row.ljust(width)))
        drawn += [row.replace("_", " "), "".join(below)]
    return drawn[1:], [line for line in lines for _ in range(2)][1:]


def _arms_of(char: str) -> int:
    if is_box(char):
        return sum({ARM_WORDS.get(word, 0) for word in unicodedata.name(char).split()}) or UNKNOWN
    return PLAIN.get(char, MARK if char in MARKERS else UNKNOWN)


def read(rows: list[str], lines: list[int]) -> Symbols:
    check_cells(len(rows), max(map(len, rows)))
    if _is_underscored(rows):
        rows, lines = _without_underscores(rows, lines)
    width = max(map(len, rows))
    codes = char_codes([row.ljust(width) for row in rows])
    table = np.zeros(int(codes.max()) + 1, np.uint8)
    for code in distinct(codes):
        table[code] = _arms_of(chr(code))
    arms = table[codes]

    def refuse(where: NDArray[Any], why: str) -> None:
        if where.any():
            row, col = divmod(int(where.argmax()), width)
            raise FormatError(f"line {lines[row]}: {chr(codes[row, col])!r} in column {col + 1} {why}")

    refuse(arms == UNKNOWN, "is not part of a line drawing; to read it cell by cell, list the walls with wall (--wall)")
    is_post = np.isin(arms, (LEFT, RIGHT, UP, DOWN, POST))
    upright, level = is_post | (arms & (UP | DOWN) > 0), is_post | (arms & (LEFT | RIGHT) > 0)
    down, across = _pitch(level.any(axis=1)), _pitch(upright.any(axis=0))
    is_uneven = min(down, across) == 1 and not is_box(chr(codes.max()))  # only box characters can do without a gap
    if is_uneven:
        askew = upright & ~is_post.any(axis=0)
        refuse(askew | (level & ~is_post.any(axis=1, keepdims=True)), "is out of line with the posts above it")
    if min(len(rows), width) < 2 or (len(rows) - 1) % down or (width - 1) % across:
        raise FormatError(f"line {lines[-1]}: the drawing is cut short, or something lies outside its last wall")

    grid = np.full((2 * ((len(rows) - 1) // down) + 1, 2 * ((width - 1) // across) + 1), ord(" "), np.uint8)
    grid[::2, ::2] = ord("#")
    grid[::2, 1::2][_joined(arms[::down], across, RIGHT, LEFT)] = ord("#")
    grid[1::2, ::2][_joined(arms[:, ::across].T, down, DOWN, UP).T] = ord("#")
    row, col = np.nonzero(arms == MARK)
    positions = row // down * 2 + (row % down > 0), col // across * 2 + (col % across > 0)
    grid[positions] = codes[row, col]
    are_rooms = not is_uneven and _alike(arms[::down], across) and _alike(arms.T[::across], down)
    if (grid[positions] != codes[row, col]).any() or not are_rooms:
        grid = np.where(arms == MARK, codes, np.where(arms, ord("#"), ord(" "))).astype(np.uint8)  # not rooms at all
        return from_codes(grid, lines)
    row_lines = [lines[(row * down + 1) // 2] for row in range(len(grid))]
    return from_codes(grid, row_lines)


def _pitch(used: NDArray[Any]) -> int:
    return int(np.gcd.reduce(np.flatnonzero(used), initial=0)) or max(len(used) - 1, 1)


def _alike(arms: NDArray[Any], pitch: int) -> bool:
    """Return True if all walls between posts are drawn the same way, so that none has a door or stops short."""
    if pitch <= 2:
        return True
    spans = arms[:, :-1].reshape(-1, pitch)[:, 1:]
    walls = spans[spans.any(axis=1) & (spans != MARK).all(axis=1)] > 0
    return bool((walls == walls[:1]).all())


def _joined(arms: NDArray[Any], pitch: int, onward: int, back: int) -> NDArray[np.bool_]:
    """Return a mask that is True where a wall joins a post to the next one along its row."""
    if pitch == 1:
        return np.asarray((arms[:, :-1] & onward > 0) & (arms[:, 1:] & back > 0))
    return np.asarray((arms[:, :-1].reshape(len(arms), -1, pitch)[..., 1:] & onward > 0).any(axis=2))
