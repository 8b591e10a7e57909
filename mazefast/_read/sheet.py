"""An Excel workbook, whose active sheet openpyxl hands over as a table."""

import csv
import io
import re
import warnings
from typing import IO, Any

from .._errors import FormatError, require
from .text.symbols import MARKS

MOST_CELLS = 1 << 24


def looks_like(head: bytes) -> bool:
    """A zip archive whose first member is one of a workbook's."""
    return re.match(rb"PK\x03\x04.{26}(\[Content_Types]|_rels/|xl/|docProps/)", head, re.DOTALL) is not None


def as_csv(stream: IO[bytes]) -> str:
    openpyxl = require("openpyxl", "reading a spreadsheet")
    rows: list[tuple[Any, ...]] = []
    width = 0
    try:
        with warnings.catch_warnings(action="ignore"):  # about what it would lose on saving
            sheets = [openpyxl.load_workbook(stream, read_only=True, data_only=each).active for each in (True, False)]
            for sheet in sheets:
                sheet.reset_dimensions()  # or each row is padded to the width that the file claims
            for row, typed in zip(*(sheet.values for sheet in sheets), strict=True):
                rows.append(row)
                if len(rows) * (width := max(width, len(row), 1)) > MOST_CELLS:
                    raise FormatError(f"the sheet has over {MOST_CELLS:,} cells; save it as .csv")
                if any(
                    value is None and str(cell).startswith("=") and '""' not in cell
                    for value, cell in zip(row, typed, strict=True)
                ):
                    raise FormatError(f"row {len(rows)} has a formula with no value; open the sheet and save it again")
    except (FormatError, MemoryError):
        raise
    except Exception as error:  # zip, XML and openpyxl each fail in their own ways
        raise FormatError(f"it is an Office file but not an .xlsx workbook, or it is damaged: {error}") from None
    if {str(value) for row in rows for value in row} <= {"None", "0", *MARKS}:
        raise FormatError("the sheet has no walls as values, and colors and borders are not read; type 1 in each wall")
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(
        [*row, *[""] * (max(width, 2) - len(row))] for row in rows
    )
    return text.getvalue()
