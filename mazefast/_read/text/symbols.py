"""A typed maze as a grid of symbols, and the symbols that people commonly use."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._errors import FormatError
from ..._grid.codes import Cell, Cells, Mask
from ..source import check_cells

BLOCKS = frozenset("█▓▒░■⬛▀▄▌▐▉▇")
WALLS = frozenset("#%*Xx1@") | BLOCKS
FLOORS = frozenset(" .-0_~·□⬜") | {""}
STARTS, GOALS, BOTH_ENDS = "SAP", "EGFB", "&"
MARKERS = frozenset(STARTS + GOALS + (STARTS + GOALS).lower() + BOTH_ENDS)
NUMBER = re.compile(r"[-+]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]+)?[fFdDLuU]?|[-+]?[iI]nf")
DECIMAL = re.compile(r"[-+]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]+)?")
MAX_SYMBOLS = 256


@dataclass
class Symbols:
    """A grid of codes, the symbol that each code in it stands for, and the line that each row came from."""

    codes: NDArray[Any]
    names: dict[int, str]
    lines: list[int]

    def cells_of(self, names: set[str]) -> Cells | None:
        found = [np.flatnonzero(self.codes == code) for code, name in self.names.items() if name in names]
        if not found:
            return None
        return np.stack(np.divmod(np.sort(np.concatenate(found)), self.codes.shape[1]), axis=1).astype(np.int32)

    def mask_of(self, names: set[str]) -> Mask:
        mask = np.zeros(self.codes.shape, bool)
        for code, name in self.names.items():
            if name in names:
                mask |= self.codes == code
        return mask

    @cached_property
    def counts(self) -> Counter[str]:
        return self._counted(self.codes)

    @cached_property
    def on_border(self) -> Counter[str]:
        return self._counted(np.concatenate([self.codes[0], self.codes[-1], self.codes[1:-1, 0], self.codes[1:-1, -1]]))

    def _counted(self, codes: NDArray[Any]) -> Counter[str]:
        counts: Counter[str] = Counter()
        for code, name in self.names.items():
            counts[name] += int(np.count_nonzero(codes == code))
        return counts

    def name_at(self, cell: Cell) -> str | None:
        is_inside = len(cell) == 2 and all(
            along in range(side) for along, side in zip(cell, self.codes.shape, strict=True)
        )
        return self.names[self.codes.item(tuple(map(int, cell)))] if is_inside else None

    def line_of(self, names: set[str]) -> int:
        cells = self.cells_of(names)
        return self.lines[0 if cells is None else cells[0, 0]]


def is_box(char: str) -> bool:
    return "─" <= char <= "╿"


def char_codes(rows: list[str], end: str = "") -> NDArray[Any]:
    """Return rows of equal length, each followed by `end`, as an array of code points."""
    check_cells(len(rows), len(rows[0]))
    joined = end.join([*rows, ""])
    if joined.isascii():
        return np.frombuffer(joined.encode(), np.uint8).reshape(len(rows), -1)
    return np.frombuffer(joined.encode("utf-32-le", "replace"), "<u4").reshape(len(rows), -1)


def distinct(codes: NDArray[Any]) -> list[int]:
    if (least := int(codes.min())) + 1 == codes.max():  # such as 0 and 1
        return [least, least + 1]
    if codes.itemsize == 1:  # deleting the symbols of a sample leaves little to look at
        sample = codes.flat[:4096].tobytes()
        codes = np.frombuffer(sample + codes.tobytes().translate(None, sample), np.uint8)
    present = np.zeros(int(codes.max()) + 1, bool)
    present[codes] = True
    return [int(code) for code in np.flatnonzero(present)]


def from_chars(rows: list[str], lines: list[int]) -> Symbols:
    return from_codes(char_codes(rows), lines)


def from_codes(codes: NDArray[Any], lines: list[int]) -> Symbols:
    return Symbols(codes, {code: chr(code) for code in distinct(codes)}, lines)


def from_tokens(rows: list[list[str]], lines: list[int]) -> Symbols:
    check_widths([len(row) for row in rows], lines)
    numbers: dict[str, int] = {}
    codes = np.empty((len(rows), len(rows[0])), np.uint8)
    for index, row in enumerate(rows):
        for token in sorted(set(row).difference(numbers)):
            numbers[token] = len(numbers)
        if len(numbers) > MAX_SYMBOLS:
            raise FormatError(
                f"line {lines[index]}: over {MAX_SYMBOLS} different values; if they are costs, give cost (--cost)"
            )
        codes[index] = np.frombuffer(bytes(map(numbers.__getitem__, row)), np.uint8)
    return Symbols(codes, {code: canonical(token) for token, code in numbers.items()}, lines)


def check_widths(widths: list[int], lines: list[int]) -> None:
    usual = max(dict.fromkeys(widths), key=np.bincount(widths).__getitem__)
    for width, line in zip(widths, lines, strict=True):
        if width != usual:
            cells = f"{width} cell{'s' * (width != 1)}"
            raise FormatError(f"line {line} has {cells}, but line {lines[widths.index(usual)]} has {usual}")
    if not usual:
        raise FormatError("its rows are empty")


def canonical(token: str) -> str:
    """Return the standard spelling of a value: 1, 1.0, "1" and TRUE all become 1."""
    token = token.strip()
    if len(token) >= 2 and token[0] == token[-1] and token[0] in "'\"":
        token = token[1:-1].strip()
    if NUMBER.fullmatch(token):
        return f"{float(re.sub('(?<=[0-9.])[fFdDLuU]$', '', token).replace(',', '.')) + 0.0:g}"
    return {"true": "1", "false": "0"}.get(token.lower(), token)


def shown(names: set[str]) -> str:
    words = [repr(name[:12]) for name in sorted(names)]
    words = [*words[:8], "more"] if len(words) > 9 else words
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else words[0] if words else "nothing"


def named_by(wall: str, present: set[str]) -> set[str]:
    """Return the symbols that `wall` names: one value, a list of values, or else a string of single characters."""

    def value(symbol: str) -> float | str:
        return float(symbol.replace(",", ".")) if DECIMAL.fullmatch(symbol) else canonical(symbol) or symbol

    def matching(names: list[str]) -> set[str]:
        values = {value(canonical(name) if name.lower() in ("true", "false") else name) for name in names}
        return {symbol for symbol in present if value(symbol) in values}

    parts = [part for part in wall.split(",") if part]
    if wall.isdigit() and all(len(symbol) <= 1 for symbol in present):
        found = present & set(wall)
    elif all(DECIMAL.fullmatch(part) or part.lower() in ("true", "false", "nan") for part in parts):
        found = (matching([wall]) or matching(parts)) if parts else present & {","}
    else:
        found = matching([wall]) or matching(parts) | (present & set(wall))
    if not found:
        raise FormatError(f"no cell is {wall!r}, which wall (--wall) names; its symbols are {shown(present)}")
    return found
