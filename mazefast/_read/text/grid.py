"""A typed maze: sets aside what stands round the grid, then reads its cells."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

from ..._core.origin import Origin
from ..._errors import FormatError
from ..reading import Options, Reading
from ..source import check_cells
from . import lineart, literal, table
from .symbols import MARKS, WALLS, Symbols, check_widths, from_chars, interpret

LONGEST_TITLE = 300
WORD = re.compile(r"[^\W\d_]{2,}")
SIZE_WORDS = r"(?:(?:size|rows?|col(?:umn)?s?|height|width|[nmhw]) *[:=]? *)?"
SIZE = re.compile(rf"{SIZE_WORDS}([0-9]{{1,12}})(?:[ \t,;x\xd7]+{SIZE_WORDS}([0-9]{{1,12}}))?", re.IGNORECASE)
Line = tuple[int, str]


def read(text: str, path: Path | None, options: Options) -> Reading:
    invert, wall = options.invert, options.wall
    if symbols := literal.read(text):
        return interpret(symbols, invert, wall)
    body, sizes = _body(list(enumerate(text.split("\n"), 1)), wall or "")
    filled = [line for line in body if line[1] and not line[1].isspace()]
    indent = min(len(row) - len(row.lstrip(" ")) for _, row in filled)
    tabs = min(len(row) - len(row.lstrip("\t")) for _, row in filled)
    lines, rows = [number for number, _ in filled], [row[indent + tabs :] for _, row in filled]
    is_drawing = not wall and lineart.looks_like(rows)
    if is_drawing:
        symbols = lineart.read([row.rstrip() for row in rows], lines)
    else:
        symbols = table.read(rows, lines) or _packed(body, indent + tabs, text.endswith("\n"), wall or "")
    _check_size(sizes, symbols)
    reading = interpret(symbols, invert, wall)
    if is_drawing:
        reading.origin = Origin("all but the lines are walls" if invert else "lines are walls")
    return reading


def _body(lines: list[Line], wall: str) -> tuple[list[Line], list[Line]]:
    """The lines of the grid, and the size lines above it."""
    filled = [place for place, (_, line) in enumerate(lines) if re.search(r"""[^\s"'`)]""", line)]
    if not filled:
        raise FormatError("it is empty: there are only blank lines")
    middle = lines[filled[len(filled) // 2]][1].strip()
    first, last = 0, len(filled) - 1
    sizes: list[Line] = []
    while first < last and _is_prose(lines[filled[last]][1], middle, wall):
        last -= 1
    model = lines[filled[last]][1].strip()
    while first < last:
        number, line = lines[filled[first]]
        if _is_size(line, model) and sum(len(re.findall("[0-9]+", each)) for _, each in sizes) < 2:
            sizes.append((number, line))
        elif not _is_prose(line, model, wall) and not (
            first and re.fullmatch(r"[-=]+", line) and len(line) != len(model)
        ):
            break
        first += 1
    top, bottom = filled[first], filled[last]
    while top and lines[top - 1][1] == " " * len(lines[filled[first]][1]):  # a full row of spaces may be floor
        top -= 1
    while bottom + 1 < len(lines) and lines[bottom + 1][1] == " " * len(lines[filled[last]][1]):
        bottom += 1
    return lines[top : bottom + 1], sizes


def _is_prose(line: str, row: str, wall: str) -> bool:
    """Whether a line is a title or caption rather than a row like `row`."""
    line = line.strip()
    if len(line) > LONGEST_TITLE and len(line.rstrip(",;\t")) > LONGEST_TITLE:
        return False
    if re.fullmatch("sep=.?", line):  # a spreadsheet's note of its separator
        return True
    words = [
        word
        for word in WORD.findall(line)
        if word.lower() not in ("true", "false", "nan", "inf")
        and len(set(word)) > 1
        and set(word) - MARKS - WALLS - set(wall + "o")
    ]
    if not words:
        return not line.strip(",;\t")
    if any(row.count(each) == line.count(each) > 0 for each in ",;\t") and re.search(r"[,;\t][01][,;\t]", line):
        return False  # a row of a table, with a stray word in it
    return len(line) != len(row) or (" " in line and sum(map(len, words)) >= 0.4 * len(line.replace(" ", "")))


def _is_size(line: str, row: str) -> bool:
    line = line.strip(" \t,;")
    match = SIZE.fullmatch(line) if len(line) < 60 else None
    if match is None:
        return False
    if match[2] is None:  # one number may be a row of packed digits
        like_a_row = len(line) == len(row) or (len(line) > 4 and set(line) <= set("01"))
        return line not in ("0", "1") and not (line.isdigit() and row.isalnum() and like_a_row)
    return not (len(re.split(r"[ \t,;]+", row)) == 2 and {match[1], match[2]} & {"0", "1"})


def _check_size(sizes: list[Line], symbols: Symbols) -> None:
    """A size may give rows or columns first, and count cells or rooms."""
    stated = [int(number) for _, line in sizes for number in re.findall("[0-9]+", line)]
    rows, cols = symbols.codes.shape
    readings = [(rows, cols), *[(rows // 2, cols // 2)] * (rows & cols & 1)]
    if stated and not any(sorted(stated) == sorted(each) or stated in ([each[0]], [each[1]]) for each in readings):
        said = " x ".join(map(str, stated))
        raise FormatError(f"line {sizes[0][0]} gives the size as {said}, but the grid is {rows} x {cols}")


def _packed(body: list[Line], indent: int, whole: bool, wall: str) -> Symbols:
    """Cells side by side. Where a space is an open cell, a line may have lost the ones at its end."""
    double_spaced = all(not row.strip() and len(row) < len(body[0][1]) for _, row in body[1::2])
    body = [(number, row[indent:].rstrip()) for number, row in body]
    filled = [row for _, row in body if row]
    walls = WALLS | set(wall)
    symbols = set("".join(row[:2000] for row in filled[:: len(filled) // 20 + 1]))
    spaces = any(" " in row for row in filled) or (not symbols & set("0.-_") and bool(symbols & walls - {"1"}))
    enclosed = sum(row[0] in walls for row in filled) > 0.7 * len(filled)
    if not double_spaced:
        _check_one_maze(body, walls)
    if not spaces or enclosed or double_spaced:  # otherwise a blank line is a row of open cells
        body = [line for line in body if line[1]]
    lines, rows = [number for number, _ in body], [row for _, row in body]
    widths = [len(row) for row in rows]
    if not spaces:
        check_widths(widths, lines)
        return from_chars(rows, lines)
    width, (usual, count) = max(widths), Counter(widths).most_common(1)[0]
    if enclosed and count >= max(0.8 * len(rows), 3):
        if width > usual and widths.count(width) <= 2 and rows[widths.index(width)][-1] not in MARKS:
            check_widths([max(each, usual) for each in widths], lines)
        if not whole and widths[-1] < width - 1:
            raise FormatError(f"line {lines[-1]} is cut short: it has {widths[-1]} cells, but the others have {width}")
    check_cells(len(rows), width)
    return from_chars([row.ljust(width) for row in rows], lines)


def _check_one_maze(body: list[Line], walls: frozenset[str]) -> None:
    """Two outer walls with a blank line between them belong to two mazes."""
    for (above, upper), (below, lower) in pairwise(line for line in body if line[1]):
        if below > above + 1 and all(sum(map(row.count, walls)) > max(len(row) - 3, 2) for row in (upper, lower)):
            raise FormatError(f"line {below}: a second maze seems to begin after a blank line; keep one in a file")
