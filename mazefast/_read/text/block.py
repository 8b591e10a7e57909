"""Finding the grid in a text: the block of lines that are alike. What stands round it is set aside, outermost first."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, takewhile

from ..._errors import FormatError
from .captions import LONGEST_CAPTION, SEPARATOR, WORD, are_both_cells, are_numbers, cells_in, unpadded
from .symbols import BLOCKS, MARKERS, WALLS, is_box
from .table import is_mostly_blank, is_row_of_values

Line = tuple[int, str]  # its number and its text

SAMPLE_LINES, SAMPLE_CHARACTERS = 60, 2000  # the sample from which a large text's symbols are judged
LONGEST_VOTE = 20  # lines vote on the grid's width with their length, up to this
ROW_VOTES = 3  # how many times more a line counts if it is neither words nor a few numbers
SHORTEST_LINE = 3  # the fewest characters in a rule, a legend or an outer wall
MIN_UNLIKE_LINES = 3  # in a text of more lines than this, one line alone is no grid
SHORTEST_RULER = 5  # digits
WORDY = 0.4  # a line is prose, even if as wide as the grid, when this share of it is words
FOREIGN = 0.25  # a line may be a legend if no row has this share of its symbols
SOLID = 0.8  # a line is an outer wall if one symbol makes up this share of it
GRID_SYMBOLS = WALLS | MARKERS | set(" .0_|+")
FILLED = re.compile(r"""[^\s"'`)]""")
RULE = re.compile(r"[-=~ ]+")


@dataclass
class Block:
    rows: list[Line]
    above: list[Line]
    below: list[Line]

    def check_size(self, shape: tuple[int, ...], is_walled: bool) -> str:
        """Check that numbers above the grid are its size, a count or cells in it. Return a remark if slightly off.

        A size may be given either way round, or in rooms.
        """
        (rows, cols), lines = shape, [line for line in self.above if are_numbers(line[1])]
        stated = [int(number) for _, line in lines for number in re.findall("[0-9]+", line)]
        sizes = [sorted((rows, cols)), *[sorted((rows // 2, cols // 2))] * (rows & cols & 1)]
        pairs = [sorted(pair) for pair in pairwise(stated)]
        are_cells = len(stated) > 3 and all(
            low <= min(rows, cols) and high <= max(rows, cols) for low, high in pairs[::2]
        )
        is_count = len(stated) == 1 and (stated[0] <= rows or stated[0] == cols)
        if stated and not (are_cells or is_count or any(pair in sizes for pair in pairs)):
            said = " x ".join(map(str, stated[:2]))
            if not (is_walled and pairs and math.dist(pairs[0], sizes[0]) == 1):
                raise FormatError(f"line {lines[0][0]} gives the size as {said}, but the grid is {rows} x {cols}")
            return f", though its size is given as {said}"
        return ""

    def remark(self) -> str:
        """Return a remark for the summary that names the lines set aside."""
        spans = [sorted({lines[0][0], lines[-1][0]}) for lines in (self.above, self.below) if lines]
        named = " and ".join("-".join(map(str, span)) for span in spans)
        return f", line{'s' * (len(self.above + self.below) > 1)} {named} set aside" if spans else ""

    def hint(self) -> str:
        """Return a hint about numbers beside the grid, for a maze that turns out to lack its ends."""
        numbers = [number for number, line in self.above + self.below if re.search("[0-9][^0-9]+[0-9]", line)]
        return f"numbers beside the grid, as in line {numbers[0]}, are not read as cells" if numbers else ""


def find(text: str, wall: str) -> Block:
    lines = list(enumerate(unpadded(text.split("\n"), SAMPLE_LINES), 1))
    filled = [line for line in lines if FILLED.search(line[1])]
    if not filled:
        raise FormatError("it is empty: there are only blank lines")
    model = Model([line for _, line in filled[:: len(filled) // SAMPLE_LINES + 1]], wall)
    first, last = model.preamble(filled), len(filled) - 1 - model.preamble(filled[::-1])
    while first < last and model.is_outside(filled[first], filled[first + 1], filled[first - 1 : first]):
        first += 1
    while first < last and model.is_outside(filled[last], filled[last - 1], filled[last + 1 : last + 2]):
        if last == len(filled) - 1 and model.is_cut_short(*filled[-2:]):
            break
        last -= 1
    if first == last and len(filled) > MIN_UNLIKE_LINES:
        raise FormatError("no two of its lines are alike, as the rows of a grid are")
    for outer, edge in ((first - 1, first), (last + 1, last)):
        if 0 <= outer < len(filled) and model.is_row_with_note(filled[outer], filled[edge]):
            raise FormatError(f"line {filled[outer][0]} seems to be a row with a note beside it; remove the note")
    for number, line in filled[first + 1 : last]:
        if model.is_note(line):
            raise FormatError(
                f"line {number}: {line.strip()[:40]!r} is not a row; keep one maze in a file, and no notes in it"
            )
    top, bottom = filled[first][0] - 1, filled[last][0] - 1
    while top and lines[top - 1][1] == " " * len(filled[first][1]):  # a full row of spaces may be floor
        top -= 1
    while bottom + 1 < len(lines) and lines[bottom + 1][1] == " " * len(filled[last][1]):
        bottom += 1
    return Block(lines[top : bottom + 1], filled[:first], filled[last + 1 :])


class Model:
    """A model of a typical row of the grid: its width and its symbols."""

    def __init__(self, lines: list[str], wall: str) -> None:
        self.wall = wall
        votes: Counter[int] = Counter()
        cell_votes: Counter[int] = Counter()  # a table's lines vary in length, but not in cells
        for line in lines:
            cells = cells_in(line) if SEPARATOR.search(line) else 0
            weight = 1 if self._words(line) or (are_numbers(line) and cells <= 2) else ROW_VOTES
            votes[len(line.rstrip())] += weight * min(len(line.strip()), LONGEST_VOTE)
            cell_votes[cells] += cells
        width, (length, count) = votes.most_common(1)[0][0], Counter(map(len, lines)).most_common(1)[0]
        self.length = max(length, width) if 2 * count > len(lines) else width  # with the spaces at its end
        self.width = max([width, *(len(line.rstrip()) for line in lines if len(line) == self.length)])
        rows = [line for line in lines if len(line.rstrip()) == self.width]
        rows = [line for line in rows if not self._words(line)] or rows
        self.row = rows[len(rows) // 2].strip()
        is_spaced = re.fullmatch(r"\S+( +\S+)+", self.row) and re.search("(?i)0|true|false", self.row)
        self.cells = cells_in(self.row) if is_spaced or is_row_of_values(self.row) else None
        if SEPARATOR.search(rows[len(rows) // 2].lstrip("\t")):
            self.cells = cell_votes.most_common(1)[0][0]
        unbroken = [
            line[:SAMPLE_CHARACTERS] for line in lines if cells_in(line) == 1 and len(line.strip()) == self.width
        ]
        self.is_packed = 2 * len(unbroken) >= len(rows) and len(set("".join(unbroken)) - MARKERS) > 1  # so no spaces
        self.has_other_walls = not (WALLS | set("|+")).isdisjoint(
            "".join(line[:SAMPLE_CHARACTERS] for line in lines if not self._words(line)).replace("1", "")
        )
        self.rows = [(line, _symbols_of(line)) for line in lines if self.fits(line)]

    def fits(self, line: str) -> bool:
        is_pair = are_both_cells(line, line) and (cells_in(line) == 2 or str(self.width) in line.split("x"))
        if is_pair and (self.is_packed or (self.cells or 0) > 2):
            return False
        return (
            len(line) in (self.width, self.length) or len(line.rstrip()) == self.width or cells_in(line) == self.cells
        )

    def known_besides(self, line: str) -> frozenset[str]:
        """Return the symbols of the rows other than `line`, with the markers and any named walls."""
        return MARKERS.union(
            self.wall,
            *(symbols for row, symbols in self.rows if row is not line and not (row == line and RULE.fullmatch(line))),
        )

    def shares_foreign(self, line: str) -> float:
        """Return the share of a line's symbols that no other row has."""
        known = self.known_besides(line)
        symbols = [_kind_of(char) for char in line.strip()[:SAMPLE_CHARACTERS] if char != " "]
        return sum(symbol not in known for symbol in symbols) / len(symbols)

    def preamble(self, lines: list[Line]) -> int:
        """Return how many lines with symbols of their own come before a blank line and an outer wall."""
        for count, (outer, inner) in enumerate(pairwise(lines), 1):
            if self.fits(outer[1]) or not self.shares_foreign(outer[1]) or _is_outer_wall(outer[1]):
                break
            if abs(outer[0] - inner[0]) > 1 and _is_outer_wall(inner[1]) and not self.shares_foreign(inner[1]):
                return count
        return 0

    def is_outside(self, outer: Line, next_inward: Line, beyond: list[Line]) -> bool:
        """Return True if the outermost remaining line stands outside the grid, and is not one of its rows."""
        line, inner, is_apart = outer[1], next_inward[1], abs(outer[0] - next_inward[0]) > 1
        if not line.strip(",;\t "):  # a spreadsheet's empty row, which on open ground is floor
            return not (self.fits(line) and self.fits(inner) and is_mostly_blank(SEPARATOR.split(inner)))
        if self.is_prose(line) or _is_ruler(line):
            return True
        if not self.fits(line) and any(are_both_cells(line, other) for _, other in beyond):
            return True
        if are_numbers(line) and self._could_be_cells(line):
            return self._is_count(line, inner)
        if self.cells == 2 and self.fits(line) and are_numbers(line):  # a row of two cells, unless it is their size
            numbers = set(re.findall("[0-9]+", line))
            return outer[0] < next_inward[0] and "2" in numbers and numbers.isdisjoint("01")
        foreign = self.shares_foreign(line)
        return (
            self._is_size(line, foreign)
            or self._is_rule(line, foreign)
            or (is_apart and not self.fits(line) and self._is_wall_row(inner))
            or self._is_legend(line, inner, foreign)
        )

    def is_row_with_note(self, outer: Line, edge: Line) -> bool:
        """Return True if a line that was set aside begins or ends with a whole row that the grid could use."""
        line, known = outer[1].rstrip(), self.known_besides(outer[1]) | {" "}
        if abs(outer[0] - edge[0]) > 1 or self._is_wall_row(edge[1]) or are_numbers(line) or RULE.fullmatch(line):
            return False
        if not self.cells and self.fits(line) and line.lstrip()[0] == line[-1] == self.row[0] == self.row[-1]:
            return True  # as in "### entrance ###"
        for text, width in ((line, self.width), (line[::-1], len(self.row))):
            part = "".join(takewhile(lambda char: _kind_of(char) in known, text))
            if self.cells:
                is_whole = cells_in(part.strip(" ")) >= self.cells
            else:
                is_whole = len(part) >= width and part[width : width + 1] in ("", " ", *MARKERS)
            if is_whole and part != text and sum(char not in MARKERS | set(" ,;\t") for char in part) > 1:
                return True
        return False

    def _is_wall_row(self, line: str) -> bool:
        return self.fits(line) and _is_outer_wall(
            "".join(cell.replace(" ", "") or " " for cell in SEPARATOR.split(line)) if self.cells else line
        )

    def _is_count(self, line: str, inner: str) -> bool:
        """Return True if zeros and ones that could be a short row are a count or a cell's coordinates instead."""
        if self.fits(line):
            return False
        if are_numbers(inner) and not self.fits(inner) and not self._could_be_cells(inner):
            return True
        count = len(re.findall("[0-9]+", line))
        is_short = count <= 2 and 2 * len(line.strip()) < self.width
        return is_short and (
            self._is_wall_row(inner) or self.shares_foreign(line) == 1 or (count == 2 and "0" in self.row)
        )

    def _is_size(self, line: str, foreign: float) -> bool:
        """Return True if a line is numbers, such as a size, that are unlike a row even if as wide as one."""
        if not are_numbers(line):
            return False
        return not self.fits(line) or (len(re.findall("[0-9]+", line)) <= 2 and foreign == 1)

    def _is_rule(self, line: str, foreign: float) -> bool:
        """Return True if a line is a rule such as -----, and cannot be line art's wall or the only floor."""
        has_floor = "|" not in self.row and not set(self.row).isdisjoint(". 0")
        return has_floor and foreign == 1 and len(line.strip()) >= SHORTEST_LINE and bool(RULE.fullmatch(line))

    def _is_legend(self, line: str, inner: str, foreign: float) -> bool:
        """Return True for a legend or banner, with symbols that rows lack. Less proof is needed past an outer wall."""
        fits, text = self.fits(line), line.strip()
        if foreign < FOREIGN or (len(text) < SHORTEST_LINE and len(set(inner)) > 1):  # a mark may be at a gap
            return False
        if not self._is_wall_row(inner):
            has_only_grid_symbols = set(map(_kind_of, text)) <= GRID_SYMBOLS | {"─"}
            return not (fits or has_only_grid_symbols or self._is_top(line) or self._is_short_row(line))
        if set(text) <= set(" .0") | MARKERS:  # floor
            return False
        is_caption = (
            self._words(line)
            or (are_numbers(line) and len(re.findall("[0-9]+", line)) > 1)
            or len(_symbols_of(line) - self.known_besides(line) - {" "}) > 2  # more than a mark for each end
        )
        return foreign == 1 or not fits or (not self.cells and bool(is_caption))

    def _could_be_cells(self, numbers: str) -> bool:
        if numbers.strip() in ("0", "1"):
            return True
        is_size = not {str(self.cells or self.width), str(len(self.rows))}.isdisjoint(re.findall("[0-9]{2,}", numbers))
        if is_size or (self.has_other_walls and "1" not in self.row):
            return False
        if self.cells:
            return set(re.findall("[0-9]+", numbers)) <= {"0", "1"}
        return set(numbers.strip()) <= set("01" if "0" in self.row else "1 ") or set(numbers) <= set("01")

    def _is_top(self, line: str) -> bool:
        """Return True if a line could be the top or bottom wall of line art, which may leave out its corners."""
        return self.row[0] == "|" and abs(len(line.rstrip()) - self.width) <= 2 and set(line) <= set("+o-. ")

    def _is_short_row(self, line: str) -> bool:
        """Return True for a row of walls and one mark that has lost its trailing spaces. "# 2" is a heading."""
        rest, markers = re.subn(r"[^\W_]", "", line)
        is_heading = re.fullmatch("#+ ?[0-9]", line.strip())
        return markers == 1 and len(line) < self.width and {" "} < {" ", *rest} <= set(self.row) and not is_heading

    def is_note(self, line: str) -> bool:
        """Return True if a line among the rows is clearly not a row."""
        if self.fits(line) or not self.shares_foreign(line):
            return False
        return self.is_prose(line) or (are_numbers(line) and not self._could_be_cells(line))

    def is_cut_short(self, before: Line, last: Line) -> bool:
        return last[0] == before[0] + 1 and self.fits(before[1]) and not self.shares_foreign(last[1])

    def is_prose(self, line: str) -> bool:
        fits, whole, line = self.fits(line), line, line.strip()
        if re.fullmatch("sep=.?", line):  # a spreadsheet's note of its separator
            return True
        if not (words := self._words(line)):
            return False
        if fits and re.search(r"[,;\t] ?([01]|true|false)[,;\t]", line, re.IGNORECASE):
            return False  # a row of a table, with a stray word in it
        is_wordy = sum(map(len, words)) >= WORDY * len(line.replace(" ", ""))
        return len(line) != len(self.row) or (" " in line and is_wordy) or (self.cells or 0) > cells_in(whole) == 1

    def _words(self, line: str) -> list[str]:
        if len(line) > LONGEST_CAPTION and len(line.rstrip(",;\t ")) > LONGEST_CAPTION:
            return []
        return [
            word
            for word in WORD.findall(line)
            if word.lower() not in ("true", "false", "nan", "inf")
            and len(set(word)) > 1
            and set(word) - MARKERS - WALLS - set(self.wall + "o")
        ]


def _kind_of(char: str) -> str:
    return "─" if is_box(char) else "█" if char in BLOCKS else char


def _symbols_of(line: str) -> set[str]:
    return set(map(_kind_of, set(line.strip()[:SAMPLE_CHARACTERS])))


def _is_ruler(line: str) -> bool:
    """Return True if a line numbers packed columns, as 0123456789012 does."""
    line = line.strip()
    return len(line) >= SHORTEST_RULER and line[0] in "01" and line in "0123456789" * (len(line) // 10 + 2)


def _is_outer_wall(line: str) -> bool:
    kinds = [char if char == "░" else _kind_of(char) for char in line.strip()[:SAMPLE_CHARACTERS]]  # ░ may be floor
    symbol, count = Counter(kinds or " ").most_common(1)[0]
    return bool(re.fullmatch(r" *\+[-+ ]+\+ *", line)) or (
        symbol not in " .0-_" and count >= max(SOLID * len(kinds), SHORTEST_LINE)
    )
