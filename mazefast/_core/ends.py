"""Starts and goals: checking those that are given, and finding those that are not."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import EndpointError
from .._grid.codes import Cell, Ends, Path
from .build import Terrain

WHOLE_TYPES = frozenset((int, np.int32, np.int64, np.intp, np.intc, np.int_))


def check_ends(value: Any, name: str, terrain: Terrain, *, on_walls: bool = False) -> Ends:
    """One cell as a tuple of ints, or several as an array."""
    if (type(value) is tuple or type(value) is list) and len(value) == 2:
        row, col = value
        if type(row) in WHOLE_TYPES and type(col) in WHOLE_TYPES:
            row, col = int(row), int(col)
            rows, cols = terrain.layout.shape
            if 0 <= row < rows and 0 <= col < cols and terrain.is_open(row, col):
                return row, col
    cells = check_cells(value, name, terrain, on_walls=on_walls)
    if not len(cells):
        raise EndpointError(f"{name} is empty; give a (row, col) or a list of them")
    return as_ends(cells)


def check_cells(value: Any, name: str, terrain: Terrain, *, on_walls: bool = False) -> Path:
    """A cell or a list of cells, all inside the grid and open, as an (n, 2) array."""
    given = inside(value, name, terrain.layout.shape)
    cells = given.reshape(-1, 2)
    is_open = terrain.layout.at(terrain.bits, cells[:, 0], cells[:, 1])
    if on_walls or is_open.all():
        return cells
    place = int(is_open.argmin())
    row, col = cells[place].tolist()
    rows, cols = terrain.layout.shape
    if terrain.ground is not terrain.bits and terrain.layout.at(terrain.ground, *cells[place : place + 1].T)[0]:
        hints = "; its cost is inf"
    elif not is_open.any():
        hints = "; 0 is open and anything else is a wall, so invert (--invert) a grid that is the other way round"
    else:
        hints = ""
    if col < rows and row < cols and terrain.is_open(col, row):
        hints += f"; cells are (row, col), and {col, row} is open"
    raise EndpointError(f"{_label(name, given, place)} {row, col} is on a wall{hints}")


def as_cell(value: Any, name: str, shape: Cell) -> Cell:
    cell = inside(value, name, shape)
    if cell.ndim != 1:
        raise EndpointError(f"{name} must be one (row, col), not {len(cell)} cells")
    return int(cell[0]), int(cell[1])


def _label(name: str, cells: NDArray[Any], place: int) -> str:
    return name if cells.ndim == 1 else f"{name}[{place}]"


def inside(value: Any, name: str, shape: Cell) -> Path:
    try:
        given = np.asarray(sorted(value) if isinstance(value, (set, frozenset)) else value)
    except (ValueError, TypeError):
        given = np.asarray(None)
    if given.shape in ((0,), (0, 2)):
        return np.empty((0, 2), np.int32)
    if given.dtype.kind not in "iuf" or given.ndim not in (1, 2) or given.shape[-1] != 2:
        raise EndpointError(
            f"{name} is {_first_odd(value)}; it must be a (row, col) of whole numbers, or a list of them"
        )
    cells = given.reshape(-1, 2)
    for bad in (cells != np.trunc(cells) if cells.dtype.kind == "f" else None, (cells < 0) | (cells >= shape)):
        if bad is not None and bad.any():
            place = int(bad.argmax()) // 2
            row, col = cells[place].tolist()
            if row % 1 or col % 1:
                why = "is not a cell: its row and column must be whole numbers"
            else:
                why = f"is outside the {shape[0]} x {shape[1]} grid; "
                if row < 0 or col < 0:
                    why += "negative indices do not wrap"
                elif col < shape[0] and row < shape[1]:
                    why += f"cells are (row, col), and {col, row} would fit"
                else:
                    why += "cells are (row, col), counted from 0"
            raise EndpointError(f"{_label(name, given, place)} {row, col} {why}")
    return given.astype(np.int32, order="C")


def _first_odd(value: Any) -> str:
    """What to show of a malformed value: in a list of cells, the first that is not one."""
    if isinstance(value, (list, tuple)) and value and isinstance(value[0], (list, tuple)):
        for place, cell in enumerate(value):
            if not (isinstance(cell, (list, tuple)) and len(cell) == 2 and all(type(n) in WHOLE_TYPES for n in cell)):
                return f"a list with {cell!r:.40} at [{place}]"
    return " ".join(f"{value!r:.60}".split())


def as_ends(cells: Path) -> Ends:
    return (int(cells[0, 0]), int(cells[0, 1])) if len(cells) == 1 else cells


def as_array(ends: Ends | None) -> Path:
    return np.array(() if ends is None else ends, np.int32).reshape(-1, 2)


def as_public(ends: Ends | None) -> Cell | list[Cell] | None:
    return [(row, col) for row, col in ends.tolist()] if isinstance(ends, np.ndarray) else ends


def find_openings(terrain: Terrain) -> list[Path] | None:
    """The gaps in the outer wall, in reading order; None if the border is not mostly wall."""
    rows, cols = terrain.layout.shape
    down, across = np.arange(rows, dtype=np.int32), np.arange(cols, dtype=np.int32)
    clockwise: list[tuple[Any, Any]] = [(0, across), (down[1:], cols - 1)]
    if min(rows, cols) > 1:
        clockwise += [(rows - 1, across[-2::-1]), (down[-2:0:-1], 0)]
    sides = [np.stack(np.broadcast_arrays(*side), axis=1).astype(np.int32) for side in clockwise]
    open_sides = [terrain.layout.at(terrain.bits, *side.T) for side in sides]
    border, is_open = np.concatenate(sides), np.concatenate(open_sides)
    if 2 * is_open.sum() > len(border):
        return None
    gaps = _gaps(border, is_open, min(rows, cols) > 1)
    if len(gaps) > 2:  # a side that is riddled with gaps has had its wall cropped off; the grid's edge stands in
        walled = [
            side & (len(_runs(side)) < 2 or side.mean() < (0.2 if len(_runs(side)) > 4 else 0.6)) for side in open_sides
        ]
        if len(fewer := _gaps(border, np.concatenate(walled), min(rows, cols) > 1)) == 2:
            return fewer
    return gaps


def _gaps(border: Path, is_open: NDArray[np.bool_], is_ring: bool) -> list[Path]:
    if is_ring:  # begin at a wall, so that no gap is split
        first = int(is_open.argmin())
        border, is_open = np.roll(border, -first, axis=0), np.roll(is_open, -first)
    gaps = [border[begin:end] for begin, end in _runs(is_open)]
    return sorted((gap[np.lexsort(gap.T[::-1])] for gap in gaps), key=lambda gap: gap[0].tolist())


def _runs(flags: NDArray[np.bool_]) -> NDArray[np.intp]:
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def from_openings(terrain: Terrain, start: Ends | None, goal: Ends | None) -> tuple[Ends | None, Ends | None]:
    """Fill in what is missing from the gaps in the outer wall, where they leave no doubt."""
    gaps = find_openings(terrain) or []
    if len(gaps) > 2:
        return start, goal
    known = {tuple(cell) for ends in (start, goal) for cell in as_array(ends).tolist()}
    free = [as_ends(gap) for gap in gaps if known.isdisjoint(map(tuple, gap.tolist()))]
    if len(free) < (start is None) + (goal is None):
        return start, goal
    return free[0] if start is None else start, free[-1] if goal is None else goal


def missing_ends(terrain: Terrain, start: Ends | None, goal: Ends | None, openings: int | None) -> EndpointError:
    """`openings` is how many a picture's reader counted, if the maze came from one."""
    missing = [name for name, ends in (("start", start), ("goal", goal)) if ends is None]
    if openings is None and (gaps := find_openings(terrain)) is not None:
        openings = len(gaps)
    wall = "no outer wall" if openings is None else f"{openings} opening{'s' * (openings != 1)} in its outer wall"
    return EndpointError(
        f"the maze marks no {' or '.join(missing)} and has {wall}; give a {' and a '.join(missing)} as (row, col)"
    )
