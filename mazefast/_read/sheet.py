"""An Excel workbook, whose active sheet openpyxl hands over as a table."""

import csv
import io
import re
import warnings
from typing import IO

from .._errors import FormatError, require
from .text.symbols import MARKS

MOST_CELLS = 1 << 24


def looks_like(head: bytes) -> bool:
    """A zip archive whose first member is one of a workbook's."""
    return re.match(rb"PK\x03\x04.{26}(\[Content_Types]|_rels/|xl/|docProps/)", head, re.DOTALL) is not None


def as_csv(stream: IO[bytes]) -> str:
    openpyxl = require("openpyxl", "reading a spreadsheet")
    text, values, cells = io.StringIO(), set(), 0
    try:
        with warnings.catch_warnings(action="ignore"):  # about what it would lose on saving
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            book.active.reset_dimensions()  # or each row is padded to the width that the file claims
            for row in book.active.iter_rows(values_only=True):
                if (cells := cells + len(row)) > MOST_CELLS:
                    raise FormatError(f"the sheet has over {MOST_CELLS:,} cells; save it as .csv")
                values.update(row)
                csv.writer(text, lineterminator="\n").writerow([*row, ""])
    except (FormatError, MemoryError):
        raise
    except Exception as error:  # zip, XML and openpyxl each fail in their own ways
        raise FormatError(f"it is an Office file but not an .xlsx workbook, or it is damaged: {error}") from None
    if all(str(value) in MARKS for value in values - {None}):
        raise FormatError("the sheet has no walls as values, and colors and borders are not read; type 1 in each wall")
    return text.getvalue()
