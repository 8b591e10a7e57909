"""What the symbols of a typed maze mean. A symbol that could mean two things is an error, never a guess."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core.ends import as_array
from ..._core.origin import Origin
from ..._errors import FormatError
from ..._grid.codes import Cells
from ..reading import Reading
from ..source import check_cells

BLOCKS = frozenset("█▓▒░■⬛▀▄▌▐▉▇")
WALLS = frozenset("#%*Xx1@") | BLOCKS
FLOORS = frozenset(" .-0_~·□⬜") | {""}
STARTS, GOALS, BOTH_ENDS = "SAP", "EGFB", "&"
MARKS = frozenset(STARTS + GOALS + (STARTS + GOALS).lower() + BOTH_ENDS)
NUMBER = re.compile(r"[-+]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]+)?[fFdDLuU]?|[-+]?[iI]nf")
MOST_SYMBOLS = 256
HINT = "list the walls with wall= (--wall)"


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

    def line_of(self, names: set[str]) -> int:
        cells = self.cells_of(names)
        return self.lines[0 if cells is None else cells[0, 0]]


def char_codes(rows: list[str]) -> NDArray[Any]:
    """Rows of equal length as an array of code points."""
    check_cells(len(rows), len(rows[0]))
    joined = "".join(rows)
    if joined.isascii():
        return np.frombuffer(joined.encode(), np.uint8).reshape(len(rows), -1)
    return np.frombuffer(joined.encode("utf-32-le", "replace"), "<u4").reshape(len(rows), -1)


def distinct(codes: NDArray[Any]) -> list[int]:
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
    for place, row in enumerate(rows):
        for token in sorted(set(row).difference(numbers)):
            numbers[token] = len(numbers)
        if len(numbers) > MOST_SYMBOLS:
            raise FormatError(
                f"line {lines[place]}: over {MOST_SYMBOLS} different values; for costs, use Maze(cost=...)"
            )
        codes[place] = np.frombuffer(bytes(map(numbers.__getitem__, row)), np.uint8)
    return Symbols(codes, {code: canonical(token) for token, code in numbers.items()}, lines)


def check_widths(widths: list[int], lines: list[int]) -> None:
    usual = max(dict.fromkeys(widths), key=np.bincount(widths).__getitem__)
    for width, line in zip(widths, lines, strict=True):
        if width != usual:
            raise FormatError(f"line {line} has {width} cells, but line {lines[widths.index(usual)]} has {usual}")
    if not usual:
        raise FormatError("its rows are empty")


def canonical(token: str) -> str:
    """One spelling for each value: 1, 1.0, "1" and TRUE are all 1."""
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


def interpret(symbols: Symbols, invert: bool, wall: str | None) -> Reading:
    present = set(symbols.names.values())
    given = {*wall, canonical(wall)} & present if wall else None
    starts, goals, scenery = _ends(present - (given or set()), symbols, settled=bool(wall))
    plain = present - starts - goals - scenery
    if given is not None and not given:
        raise FormatError(f"no cell is {wall!r}, which wall (--wall) names; its symbols are {shown(present)}")
    walls = given or _guess_walls(plain, symbols)
    if invert:
        walls = plain - walls
    is_wall = np.zeros(symbols.codes.shape, bool)
    for code, name in symbols.names.items():
        if name in walls:
            is_wall |= symbols.codes == code
    origin = Origin(f"{shown(walls)} {'are walls' if len(walls) > 1 else 'is wall'}")
    return Reading(is_wall, origin, symbols.cells_of(starts), symbols.cells_of(goals))


def _ends(present: set[str], symbols: Symbols, settled: bool) -> tuple[set[str], set[str], set[str]]:
    """The symbols for starts, for goals, and for things to walk over."""
    letters = {name.upper() for name in present & MARKS}
    if "P" in letters and "." in present and " " in present and ("%" in present or not letters & set(GOALS)):
        return present & set("Pp"), {"."}, present & set("Go1234" if "%" in present else "o")  # Pac-Man's ghosts, pills
    chosen = []
    for role, choices in (("start", STARTS), ("goal", GOALS)):
        used = [letter for letter in choices if letter in letters]
        if len(used) > 1 and not settled:
            line = symbols.line_of({used[1], used[1].lower()})
            raise FormatError(f"line {line}: {shown(set(used))} could each mark the {role}; if one is a wall, {HINT}")
        if len(used) > 1:  # as in FrozenLake, where F is floor and G the goal
            single = [each for each in used if len(as_array(symbols.cells_of({each, each.lower()}))) == 1]
            used = single if len(single) == 1 else []
        chosen.append(present & {BOTH_ENDS, *used[:1], *map(str.lower, used[:1])})
    return chosen[0], chosen[1], set()


def _guess_walls(plain: set[str], symbols: Symbols) -> set[str]:
    if {"", "0"} <= plain:
        raise FormatError(f"line {symbols.line_of({''})} has an empty cell among its numbers")
    walls = plain & WALLS
    if "░" in walls and len(walls) > 1:  # the lightest shade is floor beside a darker one
        plain, walls = plain - {"░"}, walls - {"░"}
    unknown = plain - walls - FLOORS | (plain & set("-_") if " " in plain else set())  # lines, on a floor of spaces?
    if not walls and unknown == {"+"}:
        return unknown
    if not walls and len(unknown) == 1 and "0" in plain and NUMBER.fullmatch(min(unknown)):
        return unknown  # zero and one other number
    if unknown:
        mean = "means" if len(unknown) == 1 else "mean"
        raise FormatError(f"line {symbols.line_of(unknown)}: cannot tell what {shown(unknown)} {mean}; {HINT}")
    if len({"█" if name in BLOCKS else name for name in walls}) > 1:
        raise FormatError(f"cannot tell which of {shown(walls)} are walls; {HINT}")
    if not walls and len(plain) > 1 and not plain <= set("-.~"):
        raise FormatError(f"cannot tell which of {shown(plain)} is the wall; {HINT}")
    return walls
