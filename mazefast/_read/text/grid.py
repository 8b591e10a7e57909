"""A typed maze: how its block of lines divides into cells."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from ..._errors import FormatError
from ..._maze import Maze
from ..reading import Options, Reading
from ..source import check_cells
from . import block, lineart, literal, table
from .block import SAMPLE_CHARACTERS, SAMPLE_LINES, Line
from .meaning import interpret
from .several import MAX_GAPS, has_outer_wall
from .symbols import MARKERS, WALLS, Symbols, check_widths, from_chars

ENCLOSED = 0.7  # the share of rows that begin with a wall, in a maze that has an outer wall
REGULAR = 0.8  # if this share of rows are equally wide, any other width is a typo
MIN_ROWS = 3  # fewer rows show no pattern in their labels or their width
MAX_SLIPS = 2  # if more rows than this are too long, they are meant to be
SHORTEST_WALL = 3  # cells
ROW_LABEL = re.compile(r" *([0-9]{1,9})(?::? +|:)")


def read(text: str, path: Path | None, options: Options) -> Reading:
    invert, remark = options.invert, ""
    # The walls' characters tell rows from captions. `load` writes the number 1 as "1.0".
    wall = options.wall and re.sub(r"(?<=[0-9])\.0\b,?", "", options.wall)
    if symbols := literal.read(text):
        return interpret(symbols, options)
    if options.literal:
        return interpret(_as_it_is(text), options)
    found = block.find(literal.unquoted(text), wall or "")
    body = _unlabeled(found.rows)
    if evened := _evened(body):
        body, remark = evened, ", a wall too many left out of its border"
    has_tabs = any("\t" in row.strip() for _, row in body[:SAMPLE_LINES])  # then a line of them is a row of empty cells
    filled = [line for line in body if line[1] and (not line[1].isspace() or (has_tabs and "\t" in line[1]))]
    indent = min(len(row) - len(row.lstrip(" ")) for _, row in filled)
    tabs = min(len(row) - len(row.lstrip("\t")) for _, row in filled)
    lines, rows = [number for number, _ in filled], [row[indent + tabs :] for _, row in filled]
    is_drawing = not wall and lineart.looks_like(rows)
    if is_drawing:
        _check_aligned(rows, lines)
        symbols = lineart.read([row.rstrip() for row in rows], lines)
    else:
        symbols = table.read(rows, lines) or _packed(body, indent + tabs, text.endswith("\n"), wall or "")
    remark += found.check_size(symbols.codes.shape, has_outer_wall([row.strip() for row in rows]))
    reading = interpret(symbols, options)
    summary = f"{'all but the ' * invert}lines are walls" if is_drawing else reading.source.summary
    if not (is_drawing or invert) and " " in symbols.names.values() and len(set(map(len, rows))) == 1:
        trailing = min(len(row) - len(row.rstrip(" ")) for row in rows)
        remark += _check_margins(reading, indent, trailing, bool(options.floor))
    hint = reading.source.hint or found.hint()
    reading.source = replace(reading.source, summary=summary + remark + found.remark(), hint=hint)
    return reading


def _as_it_is(text: str) -> Symbols:
    if not (rows := text.removesuffix("\n").split("\n")) or not any(rows):
        raise FormatError("it is empty: there are only blank lines")
    lines, width = list(range(1, len(rows) + 1)), max(map(len, rows))
    check_cells(len(rows), width)
    return table.read(rows, lines) or from_chars([row.ljust(width) for row in rows], lines)


def _evened(body: list[Line]) -> list[Line] | None:
    """Return the rows with an extra wall cut from the first or last, if the outer wall is then whole; else None."""
    width = len(body[len(body) // 2][1])
    odd = [index for index, (_, row) in enumerate(body) if len(row) != width]
    if odd not in ([0], [len(body) - 1]) or (row := body[odd[0]][1]) != row[:1] * (width + 1):
        return None
    evened = [(number, row[:width]) for number, row in body]
    return evened if width and has_outer_wall([row for _, row in evened]) else None


def _check_margins(reading: Reading, left: int, right: int, has_other_ends: bool) -> str:
    """Return a remark on columns of spaces beside an open edge. Refuse them if, as floor, they shorten a path."""
    left, right = (size * (reading.walls[:, edge].mean() < ENCLOSED) for size, edge in ((left, 0), (right, -1)))
    if not (left or right):
        return ""
    narrow, wide, shift = Maze(reading.walls), Maze(np.pad(reading.walls, ((0, 0), (left, right)))), (0, left)
    if reading.start is None or reading.goal is None or has_other_ends:  # then no path at all may get shorter
        edges = [col for size, col in ((left, 0), (right, narrow.shape[1] - 1)) if size]
        rims = [np.add(np.argwhere(~reading.walls[:, [col]]), (0, col)) for col in edges]
        trips = [(above, below) for rim in rims for above, below in pairwise(rim) if below[0] > above[0] + 1]
    else:
        trips = [(reading.start, reading.goal)]
    if any(wide.solve(start + shift, goal + shift).cost < narrow.solve(start, goal).cost for start, goal in trips):
        raise FormatError(
            "a shortest way runs over the columns of spaces beside it; remove them, or if they are floor, give literal "
            "(--literal) and the ends"
        )
    return ", columns of spaces beside it set aside"


def _unlabeled(body: list[Line]) -> list[Line]:
    """Return packed rows without the numbers that count them. A table's index is left for table.py to remove."""
    labels = [ROW_LABEL.match(row) for _, row in body[:MIN_ROWS]]
    if len(body) < MIN_ROWS or not all(labels) or not re.search(r"[^\w\s,;.]{2}", body[0][1]):
        return body
    labels = [ROW_LABEL.match(row) for _, row in body]
    numbers = [label and int(label[1]) for label in labels]
    if numbers not in (list(range(len(body))), list(range(1, len(body) + 1))):
        return body
    width = max(min(label.end() for label in labels if label), max(label.end(1) + 1 for label in labels if label))
    return [(number, row[width:]) for number, row in body]


def _check_aligned(rows: list[str], lines: list[int]) -> None:
    """Refuse a line that sticks out of a drawing, as when copying changed its indent: its walls have moved."""
    spans = [(len(row) - len(row.lstrip()), len(row.rstrip())) for row in rows]
    (left, right), count = Counter(spans).most_common(1)[0]
    slips = [line for row, line in zip(rows, lines, strict=True) if set(row[:left] + row[right:]) - MARKERS - {" "}]
    if 0 < len(slips) <= MAX_SLIPS and 2 * count >= len(rows) > 2:
        raise FormatError(f"line {slips[0]} sticks out beyond line {lines[spans.index((left, right))]}; line them up")


def _packed(body: list[Line], indent: int, whole: bool, wall: str) -> Symbols:
    """Read one cell per character. Where a space is an open cell, a line may have lost its trailing spaces."""
    double_spaced = all(not row.strip() and len(row) < len(body[0][1]) for _, row in body[1::2])
    is_even = len({len(row) for _, row in body}) == 1
    body = [(number, row[indent:].rstrip()) for number, row in body]
    filled = [row for _, row in body if row]
    walls = WALLS | set(wall)
    symbols = set("".join(row[:SAMPLE_CHARACTERS] for row in filled[:: len(filled) // SAMPLE_LINES + 1]))
    spaces = any(" " in row for row in filled) or (not symbols & set("0.-_") and bool(symbols & walls - {"1"}))
    enclosed = sum(row[0] in walls for row in filled) > ENCLOSED * len(filled)
    full = max(map(len, filled))
    has_side = enclosed or (len(filled) > MIN_ROWS and all(row[full - 1 :] in walls for row in filled))
    if not double_spaced:
        _check_one_maze(body, walls)
    if not spaces or has_side or double_spaced:  # otherwise a blank line is a row of open cells
        numbers = [number for number, row in body if row]
        spelled = range(numbers[0], numbers[-1]) if spaces and is_even else ()  # a full row of spaces is floor
        body = [line for line in body if line[1] or line[0] in spelled]
    lines, rows = [number for number, _ in body], [row for _, row in body]
    widths = [len(row) for row in rows]
    if not spaces:
        check_widths(widths, lines)
        return from_chars(rows, lines)
    width, (usual, count) = max(widths), Counter(widths).most_common(1)[0]
    if enclosed and count >= max(REGULAR * len(rows), MIN_ROWS):
        if width > usual and widths.count(width) <= MAX_SLIPS and rows[widths.index(width)][-1] not in MARKERS:
            check_widths([max(each, usual) for each in widths], lines)
        if not whole and widths[-1] < width - 1:
            raise FormatError(f"line {lines[-1]} is cut short: it has {widths[-1]} cells, but the others have {width}")
    check_cells(len(rows), width)
    return from_chars([row.ljust(width) for row in rows], lines)


def _check_one_maze(body: list[Line], walls: frozenset[str]) -> None:
    """Refuse two outer walls with a blank line between them, since they belong to two mazes."""
    for (above, upper), (below, lower) in pairwise(line for line in body if line[1]):
        if below > above + 1 and _is_outer_wall(upper, walls) and _is_outer_wall(lower, walls):
            raise FormatError(f"line {below}: a second maze seems to begin after a blank line; keep one in a file")


def _is_outer_wall(row: str, walls: frozenset[str]) -> bool:
    return sum(map(row.count, walls)) >= max(len(row) - MAX_GAPS, SHORTEST_WALL)
