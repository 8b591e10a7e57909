"""Cells separated by spaces, tabs, commas or semicolons, as typed or as a spreadsheet saves them."""

import csv
import re

import numpy as np

from ..._errors import FormatError
from ..source import check_cells
from .symbols import (
    MARKERS,
    NUMBER,
    WALLS,
    Symbols,
    canonical,
    char_codes,
    check_widths,
    from_chars,
    from_codes,
    from_tokens,
)

SAMPLE_ROWS = 5
MAX_PADDING = 1 << 24  # empty cells added to short rows; past this, the one long row is the slip
BLOCK_ROWS = 64  # few enough to stay in the cache
FLOOR_SAMPLE_ROWS = 50  # rows that are searched for a symbol for open cells
MIN_SPACED_ROWS = 3  # in fewer rows, blanks between spaced walls are no pattern
LONGEST_VALUE = 5  # digits, as in 65535; more are packed cells
MIN_LABELS = 3  # it takes this many cells that count up to make an index
SPARSE = 1.5  # a row is open ground if its filled cells span more than this many times their number
MIN_WALL_CELLS = 3  # fewer filled cells are not an outer wall


def read(rows: list[str], lines: list[int]) -> Symbols | None:
    """Return the grid of a table's cells, or None if the cells are packed side by side."""
    if (separator := separator_in(rows)) is None:
        return _spaced(rows, lines, _sample_of(rows))
    return _single_characters(rows, lines, separator) or _trimmed(tokens(rows, separator), lines)


def _sample_of(rows: list[str]) -> list[str]:
    return [row.strip(" ") for row in rows[:: len(rows) // SAMPLE_ROWS + 1]]


def separator_in(rows: list[str]) -> str | None:
    sample = _sample_of(rows)
    order = ";,\t" if all(re.search(r",\t|^\t", row) for row in sample) else ";\t,"  # a comma may be a decimal point
    return next((each for each in order if 2 * sum(each in row for row in sample) > len(sample)), None)


def tokens(rows: list[str], separator: str) -> list[list[str]]:
    try:
        return [next(csv.reader([row], delimiter=separator, skipinitialspace=True), []) for row in rows]
    except csv.Error as error:
        raise FormatError(f"it is not a table of cells: {error}") from None


def _single_characters(rows: list[str], lines: list[int], separator: str) -> Symbols | None:
    """Read a table quickly if each cell is one character and there is no index. Otherwise return None."""
    rows = [row.strip(" ") for row in rows]
    if len(rows[0]) % 2 == 0 or any(len(row) != len(rows[0]) for row in rows):
        return None
    if _counts(list(rows[0][:18:2])) or _counts([row[0] for row in rows[:9]]):
        return None
    blocks = []
    for first in range(0, len(rows), BLOCK_ROWS):
        codes = char_codes(rows[first : first + BLOCK_ROWS], separator)
        bits = 8 * codes.itemsize  # a cell and its separator are read as one number, the separator on top
        cells = codes.view(f"<u{bits // 4}") ^ (ord(separator) << bits)
        if int(cells.max()) >> bits or (cells == ord(separator)).any():
            return None
        blocks.append(cells.astype(codes.dtype))
    return from_codes(np.concatenate(blocks), lines)


def _spaced(rows: list[str], lines: list[int], sample: list[str]) -> Symbols | None:
    words = [row.split() for row in sample]
    distinct = {word for row in words for word in row}
    has_values = "0" in distinct or (len(set(map(len, words))) == 1 and any(map(is_row_of_values, sample)))
    if not all(len(word) == 1 or _is_value(word, has_values) for word in distinct) or max(map(len, words)) < 2:
        return None
    if any(char in word for word in distinct for char in "0.-_·") or any(len(word) > 1 for word in distinct):
        return _single_characters(rows, lines, " ") or _trimmed([row.split() for row in rows], lines)
    if len(set(map(len, words))) == 1 and all(re.fullmatch(r"\S(  \S){2,} *", row) for row in rows):
        return _trimmed([row.split() for row in rows], lines)
    # There is no symbol for open cells, so blanks are open. "# # #" is three walls only if all rows are so spaced.
    if (
        len(rows) < MIN_SPACED_ROWS
        or 2 * len(words[0]) < len(rows[0]) // 2 + 2
        or any(row[1::2].strip() for row in rows)
    ):
        return None
    width = max(len(row.rstrip()) for row in rows)
    check_cells(len(rows), width)
    return from_chars([row.ljust(width)[:width:2] for row in rows], lines)


def is_row_of_values(row: str) -> bool:
    """Return True if a row is spaced numbers, not packed walls of 1 on a floor of spaces with 2 and 3 for marks."""
    return bool(re.fullmatch("-?[0-9]++( ++-?[0-9]++){2,}", row) and re.search(r"[-04-9]|([23]).*\1", row))


def _is_value(word: str, has_values: bool) -> bool:
    """Return True if a word is one cell, as 1.0 and true are, and not packed cells, as 111 may be."""
    if word.isdigit():
        return has_values and len(word) <= LONGEST_VALUE
    return canonical(word) in ("0", "1") or bool(NUMBER.fullmatch(word)) or word.lower() == "nan"


def _counts(cells: list[str], has_corner: bool = False) -> bool:
    """Return True if the cells are the labels of an index: 0 1 2, 1 2 3, A B C, or V1 V2 V3."""
    labels = [canonical(cell) for cell in cells[:26]]
    if len(labels) < (1 if has_corner else MIN_LABELS):
        return False
    if "".join(labels).upper() == "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[: len(labels)]:
        return True
    numbers = [re.sub(r"^[A-Za-z_ .]+", "", label) for label in labels]
    return any(numbers == [str(first + index) for index in range(len(labels))] for first in (0, 1))


def is_mostly_blank(cells: list[str]) -> bool:
    """Return True if a row has few filled cells, and they are not just a solid outer wall with a margin."""
    filled = [index for index, cell in enumerate(cells) if cell.strip()]
    return (
        bool(filled)
        and 2 * len(filled) <= len(cells) + 1
        and (len(filled) < MIN_WALL_CELLS or filled[-1] - filled[0] > SPARSE * len(filled))
    )


def _is_closed(table: list[list[str]]) -> bool:
    """Return True if one symbol makes a whole wall round some marks, so an empty row would be its only breach."""
    rows = [row for row in table if any(map(str.strip, row))]
    spans = {(cols[0], cols[-1]) for row in rows for cols in [[n for n, cell in enumerate(row) if cell.strip()]]}
    left, right = min(spans)
    edge = {*rows[0][left : right + 1], *rows[-1][left : right + 1]}
    return (
        len(spans) == 1
        and len({cell.strip() for cell in edge.union(*((row[left], row[right]) for row in rows))}) == 1
        and any(cell.strip() in MARKERS for row in rows for cell in row)
    )


def _trimmed(table: list[list[str]], lines: list[int]) -> Symbols:
    """Return the grid without the empty rows and columns round it, and without a spreadsheet's header or index."""
    filled = [any(map(str.strip, row)) for row in table]
    if not any(filled):
        raise FormatError("all its cells are empty")
    first, last = filled.index(True), len(filled) - filled[::-1].index(True)
    sample = [list(filter(str.strip, row)) for row in table[first : first + FLOOR_SAMPLE_ROWS]]
    if _counts(sample[0]):  # the zeros of an index are no floor
        sample = [row[1:] for row in sample[1:]]
    blanks_are_cells = not any(canonical(cell) in ("0", ".", "-") for row in sample for cell in set(row))
    if blanks_are_cells:  # on open ground, an empty row at the edge is floor
        first, last = (
            (0 if is_mostly_blank(table[first]) else first),
            (len(table) if is_mostly_blank(table[last - 1]) else last),
        )
    blank_rows_are_floor = blanks_are_cells and (all(filled[first:last]) or not _is_closed(table))
    kept = [index for index in range(first, last) if filled[index] or blank_rows_are_floor]
    table, lines = [table[index] for index in kept], [lines[index] for index in kept]
    left = min(next((index for index, cell in enumerate(row) if cell.strip()), len(row)) for row in table)
    right = max(len(row) - next((n for n, cell in enumerate(reversed(row)) if cell.strip()), len(row)) for row in table)
    check_cells(len(table), right - left)
    if (right - left) * len(table) > MAX_PADDING + 2 * sum(map(len, table)):
        check_widths(list(map(len, table)), lines)
    table = [row[left:right] + [""] * (right - max(len(row), left)) * blanks_are_cells for row in table]

    header, side = table[0], [row[0] if row else "" for row in table]
    has_corner = canonical(side[0]) not in {"0", *WALLS, *MARKERS} and (
        max(len(header), len(side)) > MIN_LABELS or not blanks_are_cells
    )
    if has_corner and _counts(header[1:], has_corner) and _counts(side[1:], has_corner):
        return from_tokens([row[1:] for row in table[1:]], lines[1:])
    if _counts(header) and len(table) > 1:
        table, lines, side = table[1:], lines[1:], side[1:]
    return from_tokens([row[1:] for row in table] if _counts(side) and len(table[0]) > 1 else table, lines)
