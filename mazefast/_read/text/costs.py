"""Costs as text: a table of numbers, or a grid of digits."""

import math
import re
from pathlib import Path
from string import ascii_uppercase

import numpy as np

from ..._errors import FormatError
from ..._map.source import SourceInfo
from ..reading import Options, Reading, as_costs
from ..source import check_cells
from .symbols import DECIMAL, WALLS, check_widths, named_by
from .table import MIN_LABELS, separator_in, tokens

NO_DATA = frozenset(("", "nan", "na", "n/a", "#n/a", "null", "none", "inf", "+inf", "infinity"))
STARTS, GOALS, FLOORS = frozenset("Ss"), frozenset("EeGg"), frozenset(".")  # each costs 1
WALL_SYMBOLS = WALLS - {"1"}
THOUSANDS = re.compile(r"\+?[1-9][0-9]{0,2}[.,][0-9]{3}")
INDEX_NAMES = "", "id", "index", "row"
Table = list[list[str]]


def read(text: str, path: Path | None, options: Options) -> Reading:
    numbered = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip(" ")]
    empty_rows = []
    while numbered and not numbered[-1][1].strip(" \t,;"):
        empty_rows.append(numbered.pop()[1])
    if numbered and re.fullmatch("sep=.?", numbered[0][1].strip()):  # a spreadsheet's note of its separator
        del numbered[0]
    if not numbered:
        raise FormatError("it is empty: there are only blank lines")
    table, separator = _split([line for _, line in numbered])
    width = max(len(row) - next((n for n, cell in enumerate(reversed(row)) if cell), len(row)) for row in table)
    margin = sum(separator in row for row in empty_rows if separator), max(min(map(len, table)) - width, 0)
    table, lines, labels = _unlabeled([row[:width] for row in table], [number for number, _ in numbered])
    check_widths([len(row) for row in table], lines)
    check_cells(len(table), len(table[0]))
    symbols = set().union(*table)
    if any("," in cell for cell in symbols) and any(re.search(r"[0-9]\.[0-9]", cell) for cell in symbols):
        raise FormatError("its numbers have both commas and points, so one may mark thousands; save plain numbers")
    _refuse_thousands(symbols, ",", separator)
    if not options.literal:
        _refuse_thousands(symbols, ".", separator)
        if "size" not in labels and (separator or len(numbered[0][1].split()) > 1):
            _refuse_counting_labels(table, lines, labels)
    walls = WALL_SYMBOLS if options.wall is None else frozenset(named_by(options.wall, symbols))
    values = np.full((len(table) + margin[0], len(table[0]) + margin[1]), np.nan)  # empty last lines are walls too
    for index, row in enumerate(table):
        meanings = {cell: _value_of(cell, walls, lines[index]) for cell in set(row)}
        values[index, : len(row)] = list(map(meanings.__getitem__, row))
    reading = as_costs(values, False, SourceInfo(f"values are costs{labels}"))
    if not options.literal:
        reading.start, reading.goal = (_cells_with(markers - walls, table) for markers in (STARTS, GOALS))
    return reading


def _split(rows: list[str]) -> tuple[Table, str | None]:
    if rows[0].lstrip()[:1] in ("[", "{"):
        raise FormatError("costs in brackets are not read; save them as a table or a .npy, or give them to Maze(cost=)")
    if all(re.fullmatch(r"[0-9]+\.[0-9]+", row.strip()) for row in rows):
        raise FormatError("it may be one column of decimals or a grid of digits and dots; end each cell with a comma")
    if separator := separator_in(rows):
        return [list(map(str.strip, row)) for row in tokens(rows, separator)], separator
    return [row.split() if len(rows[len(rows) // 2].split()) > 1 else list(row.strip()) for row in rows], None


def _unlabeled(table: Table, lines: list[int]) -> tuple[Table, list[int], str]:
    """Return the table and its line numbers without a header or an index, and a remark on what was removed."""
    header, width = table[0], len(table[-1])
    if len(table) < 2:
        return table, lines, ""
    if width != 2 and len(header) == 2 and sorted(header) == sorted(map(str, (len(table) - 1, width))):
        return table[1:], lines[1:], ", under their size"
    if (
        header[0].lower() in INDEX_NAMES
        and _counts([row[0] for row in table[1:]])
        and (_counts(header[1:]) or _are_names(header[1:]))
    ):
        return [row[1:] for row in table[1:]], lines[1:], ", under a header and beside an index"
    if _are_names(header):
        return table[1:], lines[1:], ", under a header"
    return table, lines, ""


def _refuse_counting_labels(table: Table, lines: list[int], labels: str) -> None:
    """Refuse a first row or column that counts from 0 or 1, since it could be either labels or costs."""
    advice = "remove it, or give literal (--literal) if those are costs"
    if "header" not in labels and len(table) > 1 and len(table[0]) >= MIN_LABELS and _counts(table[0]):
        raise FormatError(f"line {lines[0]} counts up from {table[0][0]}, as a header does; {advice}")
    if "index" not in labels and len(table[0]) > 1 and len(table) >= MIN_LABELS and _counts([row[0] for row in table]):
        raise FormatError(f"the first column counts up from {table[0][0]}, as an index does; {advice}")


def _refuse_thousands(symbols: set[str], mark: str, separator: str | None) -> None:
    """Refuse numbers such as 1.500 or 1,500, unless another number or the table's form shows what the mark means."""
    numbers = {cell for cell in symbols if DECIMAL.fullmatch(cell) and not cell.startswith("-")}
    marked = sorted(cell for cell in numbers if mark in cell)
    if not marked or not all(THOUSANDS.fullmatch(cell) for cell in marked):
        return
    if mark == ",":
        raise FormatError(f"the comma in {marked[0]!r} may mark thousands or decimals; save plain numbers")
    whole = numbers.difference(marked)
    # Where points mark thousands, cells are rarely parted by commas or spaces. But 1.500 beside 950 is no decimal.
    if separator in (";", "\t") or (any(len(cell) == 3 for cell in whole) and any(cell[-1] == "0" for cell in marked)):
        raise FormatError(
            f"the point in {marked[0]!r} may mark thousands or decimals; save plain numbers, or give literal "
            "(--literal) if it marks decimals"
        )


def _counts(cells: list[str]) -> bool:
    return any(cells == [str(first + index) for index in range(len(cells))] for first in (0, 1))


def _are_names(cells: list[str]) -> bool:
    """Return True if the cells are column names, such as V1, V2, V3 or A, B, C."""
    return (len(cells) > 1 and cells == list(ascii_uppercase[: len(cells)])) or (
        len(set(cells)) == len(cells)
        and all(re.match("[A-Za-z].", cell) and cell.lower() not in NO_DATA for cell in cells)
    )


def _value_of(cell: str, walls: set[str] | frozenset[str], line: int) -> float:
    """Return the cost of a cell, or NaN for a wall."""
    if cell in walls or cell.lower() in NO_DATA:
        return math.nan
    if cell in STARTS | GOALS | FLOORS:
        return 1
    if not DECIMAL.fullmatch(cell):
        raise FormatError(
            f"line {line}: {cell[:20]!r} is not a cost; remove any title, and name walls with wall (--wall)"
        )
    value = float(cell.replace(",", "."))
    if value < 0:
        raise FormatError(f"line {line}: {cell} is negative; if it stands for no data, say so with wall (--wall)")
    return value


def _cells_with(markers: frozenset[str], table: Table) -> np.ndarray | None:
    found = [
        (number, col)
        for number, row in enumerate(table)
        if not markers.isdisjoint(row)
        for col, cell in enumerate(row)
        if cell in markers
    ]
    return np.array(found, np.int32) if found else None
