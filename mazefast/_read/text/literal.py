"""Array literals from Python, JSON, C, Java and C#, and numpy's printed form. They are scanned, never evaluated."""

import re

import numpy as np

from ..._errors import FormatError
from .symbols import Symbols, canonical, check_widths, from_chars, from_tokens

DEEPEST = 16  # brackets within brackets
LONGEST_DECLARATION = 80  # characters before an array, in which its size is looked for
LIKE_A_ROW = 0.75  # a line is a damaged row if this share of its words are values of the array
STRING = r""""[^"\n]*"|'[^'\n]*'"""
# This matches comments, prompts, and the `new int[]` before a row. It matches strings too, so that they can be kept.
NOISE = re.compile(
    rf"({STRING})|/\*[\s\S]*?(?:\*/|\Z)|(?://|#).*|^[ \t]*+(?:>>>|\.\.\.(?= +[\[(\])'\"]))|\bnew *\w* *\[ *\]",
    re.MULTILINE,
)
NESTED = re.compile(r"""[\[{(]\s*+(?=[\[{(]\s*+[-+.\w'"]|(?:"[^"\n]+"|'[^'\n]+')\s*+[,\]})])""")
ROW = re.compile(rf"[\s,;]*+(?:[\[{{(]([^\[\]{{}}()]*+)[\]}})]|({STRING}))")
# Rows with no outer pair of brackets, such as a loop prints or an array's middle lines are.
BARE_ROW = r"[\[{(][^\[\]{}()\n, ]*+[, ][^\[\]{}()\n]*+[\]})]"
BARE_ROWS = re.compile(rf"^[ \t]*+{BARE_ROW}(?:[\s,;]*+{BARE_ROW})++|\A\s*+(?=\[){BARE_ROW}(?=,?\s*+\Z)", re.MULTILINE)
CLOSE = re.compile(r"[\s,;]*+[\]})]")
DECLARED = re.compile(r"\[ *([0-9]{1,12}) *(?:\] *\[|,) *([0-9]{1,12}) *\][\s=]*$")
QUOTED_ROW = re.compile(
    r"""^[ \t]*+[^"'\n,;\t]*+(["'])((?:(?!\1).)+?)(?:\\n)?\1[ \t,;+)\\]*+(?:(?://|<-|# \w\w).*)?$""", re.MULTILINE
)
VALUE = re.compile(rf"{STRING}|[^\s,]+")


def read(text: str) -> Symbols | None:
    """Return the grid of the array literal in a text, or None if the text holds no literal."""
    if not any(bracket in text for bracket in "[{("):
        return None
    _check_depth(text)
    code = NOISE.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    first = next((match for match in NESTED.finditer(code) if not _is_call(code, match.start())), None)
    bare = None if first else BARE_ROWS.search(code)
    if bare and _are_rows(bare[0], text):
        is_last = not re.match(r"[\s,;]*+[\[{(]", code[bare.end() :])  # else a row is damaged, which is refused below
        code = f"{code[: bare.start()]}[{bare[0]}{']' * is_last}{code[bare.end() :]}"
        first = NESTED.search(code, bare.start())
    if first is None:
        return None
    position, line, rows, lines = first.start() + 1, code.count("\n", 0, first.start()) + 1, [], []
    while row := ROW.match(code, position):
        line += code.count("\n", position, row.start(row.lastindex or 0))
        rows.append(row)
        lines.append(line)
        line += row[row.lastindex or 0].count("\n")
        position = row.end()
    close = CLOSE.match(code, position)
    if close is None or not rows:
        rest = code[position:].lstrip(", \t\n")
        line += code.count("\n", position, len(code) - len(rest))
        why = "numpy has left out rows; use numpy.save" if rest.startswith("...") else f"found {rest[:20]!r}"
        raise FormatError(f"line {line}: expected a row of the array, but {why if rest else 'the text ends'}")
    if re.match(r"[\s,]*+[\[{(]", code[close.end() :]):
        raise FormatError(f"line {line}: the array has three dimensions, or several follow each other; keep one grid")
    symbols = _cells(rows, lines)
    if bare:
        _check_no_row_is_left(text, code, range(lines[0], line + 1), symbols)
    declared = DECLARED.search(code[max(first.start() - LONGEST_DECLARATION, 0) : first.start()])
    rows_found, cols_found = found = symbols.codes.shape
    size = (int(declared[1]), int(declared[2])) if declared else found
    is_roomy_buffer = rows[0][2] and size[0] >= rows_found and size[1] >= cols_found  # C's strings end themselves
    if size != found and not is_roomy_buffer:
        raise FormatError(f"it is declared {size[0]} x {size[1]}, but holds {rows_found} x {cols_found} cells")
    if other := re.search(r"=\s*+(?:\w+\.)?(?:array\()?[\[{]\s*+[\[{][^\]}]*+[\]}]", code[close.end() :]):
        line += code.count("\n", position, close.end() + other.start())
        raise FormatError(f"line {line}: here is a second array; keep only the maze")
    return symbols


def unquoted(text: str) -> str:
    """Return the text with its rows unquoted, if most lines are each one string, as in the middle of a program."""
    if "'" not in text and '"' not in text:
        return text
    bare, count = QUOTED_ROW.subn(r"\2", text)
    return bare if count > 1 and 2 * count > text.strip().count("\n") else text


def _check_no_row_is_left(text: str, code: str, taken: range, symbols: Symbols) -> None:
    """Refuse a row-like line outside the array. With no outer brackets, a typo in a row ends the array early."""
    known, width = set(symbols.names.values()), symbols.codes.shape[1]
    for number, (line, uncommented) in enumerate(zip(text.split("\n"), code.split("\n"), strict=False), 1):
        if number not in taken and uncommented.strip() and re.search(r"[\[\]{}()]", line):
            values = [canonical(value) for value in VALUE.findall(re.sub(r"[\[\]{}()]", " ", line))]
            count = sum(value in known for value in values)
            if count >= LIKE_A_ROW * max(len(values), width) and count != 2:  # two are a cell's coordinates
                raise FormatError(f"line {number} is like a row of the array, but is damaged or stands apart from it")


def _are_rows(bare: str, text: str) -> bool:
    """Return True if the rows without outer brackets are the grid, and not a few coordinates beside it."""
    return 2 * bare.count("\n") + 2 > text.strip().count("\n") or 2 * len(bare) > len(text)


def _is_call(code: str, position: int) -> bool:
    """Return True if the bracket at `position` opens a call such as print("...") or Grid((3, 4)), not a tuple."""
    return code[position] == "(" and position > 0 and (code[position - 1].isalnum() or code[position - 1] == "_")


def _check_depth(text: str) -> None:
    steps = np.zeros(256, np.int8)
    steps[list(b"[{(")], steps[list(b"]})")] = 1, -1
    brackets = steps[np.frombuffer(text.encode(errors="replace"), np.uint8)]
    if np.cumsum(brackets[brackets != 0], dtype=np.int32).max() > DEEPEST:
        raise FormatError(f"its brackets are nested over {DEEPEST} deep; a maze needs 2")


def _cells(rows: list[re.Match[str]], lines: list[int]) -> Symbols:
    if all(row[2] for row in rows):
        strings = [row[2][1:-1] for row in rows]
        check_widths([len(string) for string in strings], lines)
        return from_chars(strings, lines)
    values = []
    for row, line in zip(rows, lines, strict=True):
        inner = row[1] or ""
        if "..." in inner:
            raise FormatError(f"line {line}: numpy has left out cells; use numpy.save")
        values.append(VALUE.findall(inner) if "'" in inner or '"' in inner else inner.replace(",", " ").split())
    return from_tokens(values, lines)
