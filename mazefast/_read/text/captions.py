"""The words and numbers that stand round a grid, and the empty cells with which a spreadsheet pads them."""

import re
from collections import Counter
from itertools import takewhile

from .meaning import MAX_MARKER_CELLS

LONGEST_CAPTION = 300  # characters; a longer line is not searched for words
PADDING = ",;\t "
SEPARATOR = re.compile("[,;\t]")
WORD = re.compile(r"[^\W\d_]{2,}")
SIZE_WORDS = r"(?:(?:size|rows?|col(?:umn)?s?|height|width|[nmhw]) *[:=]? *)?"
NUMBER = rf"{SIZE_WORDS}(?:0|[1-9][0-9]{{0,11}})(?![0-9])"
NUMBERS = re.compile(rf"[(\[]?{NUMBER}(?:[ \t,;x\xd7()\[\]]+{NUMBER}){{0,7}}[)\]]?", re.IGNORECASE)


def cells_in(line: str) -> int:
    if line.startswith("\t") and not SEPARATOR.search(line.lstrip()) and len(words := line.split()) > 2:  # an indent
        return len(words)
    return next((line.count(each) + 1 for each in ";,\t" if each in line), 0) or len(line.split())


def are_numbers(line: str) -> bool:
    return len(line) < LONGEST_CAPTION and NUMBERS.fullmatch(line.strip(PADDING)) is not None


def are_both_cells(line: str, other: str) -> bool:
    """Return True if two lines are pairs of numbers in one form, such as "1 1" and "7 11" for start and goal."""
    if not are_numbers(line):
        return False
    shape, other_shape = (re.sub("[0-9]+", "0", each.rstrip(PADDING)) for each in (line, other))
    return shape == other_shape and shape.count("0") == 2


def unpadded(lines: list[str], sample_size: int) -> list[str]:
    """Return the lines with a spreadsheet's padding cut from the captions, where it would pass for floor.

    Captions are trimmed only if they lie beyond a full row, hold more than two cells in all, or give the width.
    """
    rows = [row for line in lines[:: len(lines) // sample_size + 1] if SEPARATOR.search(line) and (row := _split(line))]
    if not rows:
        return lines
    margin = min(len(list(takewhile("".__eq__, row))) for row in rows)
    width = max(map(len, rows)) - margin
    counts = Counter(cell for row in rows if len(row) == margin + width or "" in row[margin:] for cell in row[margin:])
    common = {
        cell for cell, count in counts.items() if count > MAX_MARKER_CELLS and counts[""]
    }  # these may be lone walls
    for indices in (range(len(lines)), range(len(lines))[::-1]):
        said: list[str] = []
        previous = ""
        for count, index in enumerate(indices):
            cells = _split(line := lines[index].replace('"', ""))[margin:]
            is_unlike = set(cells) - common or (are_both_cells(line, previous) and cells_in(line) == cells_in(previous))
            if len(cells) < width and all(cells) and is_unlike and (are_numbers(line) or WORD.search(line)):
                said, previous = said + cells, line
            elif cells or (common and SEPARATOR.search(line)):
                if (len(cells) == width and all(cells)) or len(said) > 2 or (len(said) == 2 and str(width) in said):
                    for padded in indices[:count]:
                        if SEPARATOR.search(lines[padded]):
                            lines[padded] = lines[padded].replace('"', "").strip(PADDING)
                break
    return lines


def _split(line: str) -> list[str]:
    """Return the cells of a table's line, up to the last filled one and at most LONGEST_CAPTION of them."""
    text = line.replace('"', "").rstrip(PADDING)
    return [cell.strip() for cell in SEPARATOR.split(text, LONGEST_CAPTION)[:LONGEST_CAPTION]] if text else []
