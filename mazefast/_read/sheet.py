"""An Excel workbook, one of whose sheets openpyxl hands over as a table."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from typing import IO, Any
from xml.etree import ElementTree

from .._errors import FormatError
from .._libraries import quietly, require
from .text.symbols import MARKERS
from .values import chosen_layer

MAX_CELLS = 1 << 24
Rows = list[list[Any]]


def looks_like(head: bytes) -> bool:
    """Return True if a file is a zip archive whose first member belongs to a workbook."""
    return re.match(rb"PK\x03\x04.{26}(\[Content_Types]|_rels/|xl/|docProps/)", head, re.DOTALL) is not None


def as_csv(stream: IO[bytes], layer: str | int | None, is_trimmed: bool) -> str:
    """Return a sheet as text. If trimmed, it ends at the last values; cells beyond are stored only for their style."""
    openpyxl = require("openpyxl", "reading a spreadsheet")
    try:
        with quietly():  # openpyxl warns about what it would lose on saving
            books = [openpyxl.load_workbook(stream, read_only=True, data_only=each) for each in (True, False)]
            number = _chosen_sheet(books[1], layer)
            results, typed = (book.worksheets[number] for book in books)
            rows = _values(results, typed, _is_uncalculated(stream))
            _fill(rows, [openpyxl.utils.range_boundaries(cells) for cells in _merged_ranges(results)])
    except (FormatError, MemoryError):
        raise
    except Exception as error:  # zip, XML and openpyxl each fail in their own ways
        raise FormatError(f"it is an Office file but not an .xlsx workbook, or it is damaged: {error}") from None
    if {str(value) for row in rows for value in row} <= {"None", "0", *MARKERS}:
        raise FormatError("the sheet has no walls as values, and colors and borders are not read; type 1 in each wall")
    if is_trimmed:
        for row in rows:
            while row and row[-1] is None:
                row.pop()
        while not rows[-1]:
            rows.pop()
    width = max(2, *map(len, rows))
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows([*row, *[""] * (width - len(row))] for row in rows)
    return text.getvalue()


def _chosen_sheet(book: Any, layer: str | int | None) -> int:
    """Return the index of the sheet that `layer` names, or of the only one that holds a table."""
    sheets = book.worksheets
    if layer is None and len(sheets) > 1:
        tables = [number for number, sheet in enumerate(sheets) if _holds_a_table(sheet)]
        if len(tables) < 2:
            return tables[0] if tables else 0
    return chosen_layer(layer, [sheet.title for sheet in sheets], "sheet")


def _holds_a_table(sheet: Any) -> bool:
    """Return True if some row has more than one value, unlike an empty sheet or a column of notes."""
    sheet.reset_dimensions()
    return any(len(row) - row.count(None) > 1 for row in sheet.values)


def _is_uncalculated(stream: IO[bytes]) -> bool:
    """Return True if the workbook asks to be recalculated. Programs that cannot calculate ask so, and may store 0."""
    with zipfile.ZipFile(stream) as archive:
        book = archive.read("xl/workbook.xml") if "xl/workbook.xml" in archive.namelist() else b""
    return re.search(rb"""fullCalcOnLoad=["'](1|true)""", book) is not None


def _values(results: Any, typed: Any, is_uncalculated: bool) -> Rows:
    rows: Rows = []
    width, formulas = 0, list[tuple[int, Any]]()
    for sheet in (results, typed):
        sheet.reset_dimensions()  # otherwise each row is padded to the width that the file claims
    for row, sources in zip(results.rows, typed.rows, strict=True):
        rows.append([cell.value for cell in row])
        _check_size(len(rows), width := max(width, len(row), 1))
        formulas += [(len(rows), cell) for cell, source in zip(row, sources, strict=True) if source.data_type == "f"]
    for number, cell in formulas:
        if (is_uncalculated and cell.value == 0) or (cell.value is None and cell.data_type == "n"):  # not for ""
            raise FormatError(
                f"row {number} has a formula with no stored result; open the sheet, recalculate it and save it again"
            )
    return rows


def _check_size(rows: int, cols: int) -> None:
    if rows * cols > MAX_CELLS:
        raise FormatError(f"the sheet has over {MAX_CELLS:,} cells; save it as .csv")


def _merged_ranges(sheet: Any) -> Iterator[str]:
    with sheet._get_source() as source:  # noqa: SLF001 (a read-only sheet does not list them)
        for _, element in ElementTree.iterparse(source):
            if element.tag.endswith("}mergeCell"):
                yield element.attrib["ref"]
            element.clear()


def _fill(rows: Rows, ranges: list[tuple[int, int, int, int]]) -> None:
    """Copy each merged range's value from its first cell to the rest. Skip a text found nowhere else: it is a title."""
    counts, width = Counter(value for row in rows for value in row), max(map(len, rows), default=0)
    for left, top, right, bottom in ranges:
        value = rows[top - 1][left - 1] if top <= len(rows) and left <= len(rows[top - 1]) else None
        if value is None or (isinstance(value, str) and len(value) > 1 and counts[value] == 1):
            continue
        _check_size(max(bottom, len(rows)), width := max(width, right))
        rows += [[] for _ in range(bottom - len(rows))]
        for row in rows[top - 1 : bottom]:
            row += [None] * (right - len(row))
            row[left - 1 : right] = [value] * (right - left + 1)
