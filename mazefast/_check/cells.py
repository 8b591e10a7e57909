"""Checks on starts, goals and other cells."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import EndpointError
from .._grid.codes import Cell, Cells, Ends
from .._grid.grid_map import GridMap
from .arrays import as_any_array, image_hint

WHOLE_TYPES = frozenset((int, np.int32, np.int64, np.intp, np.intc, np.int_))


def cell_words(ndim: int) -> str:
    return "(row, col)" if ndim == 2 else "(layer, row, col)"


def check_ends(
    value: Any, name: str, grid_map: GridMap, *, on_walls: bool = False, given: bool = True, may_be_empty: bool = False
) -> Ends:
    """Return one open cell as a tuple, or several as an array. `given` is false for a maze's own ends."""
    shape = grid_map.layout.shape
    listed = value.tolist() if type(value) is np.ndarray and value.ndim == 1 else value
    if type(listed) in (tuple, list) and len(listed) == len(shape) and WHOLE_TYPES.issuperset(map(type, listed)):
        cell = tuple(map(int, listed))
        if min(cell) >= 0 and all(map(int.__lt__, cell, shape)) and (on_walls or grid_map.is_open(cell)):
            return cell
    cells = check_cells(value, name, grid_map, on_walls=on_walls, given=given)
    if not (len(cells) or may_be_empty):
        raise EndpointError(
            f"{name} is empty; give a {cell_words(len(shape))}, a list of them, or a mask with a true cell"
        )
    return as_ends(cells)


def check_cells(value: Any, name: str, grid_map: GridMap, *, on_walls: bool = False, given: bool = True) -> Cells:
    """Return any number of open cells as an array with a row for each."""
    layout = grid_map.layout
    checked = parse_cells(value, name, layout.shape)
    cells = checked.reshape(-1, len(layout.shape))
    if on_walls or (is_open := layout.at(grid_map.passable_bits, cells)).all():
        return cells
    number = int(is_open.argmin())
    cell = tuple(cells[number].tolist())
    if grid_map.inflation and not grid_map.inflation.walls(tuple(slice(at, at + 1) for at in cell)).any():
        raise EndpointError(
            f"{_label(name, checked, number)} {cell} is inside the inflation: it is floor, but the unit does not fit "
            "there; Maze.nearest_open() gives a cell where it does"
        )
    if grid_map.is_raster:
        hints = " or on no data; Maze.nearest_open() moves one cell, or a list of them, to the nearest that is open"
        raise EndpointError(f"{_label(name, checked, number)} {cell} is on a wall{hints}")
    if grid_map.open_bits is not grid_map.passable_bits and layout.at(grid_map.open_bits, cell):
        hints = "; its cost is inf"
    elif given and not grid_map.version and grid_map.costs is None and not is_open.any():
        hints = "; if walls and floor are swapped, pass np.logical_not(grid), or read a file with invert (--invert)"
    else:
        hints = ""
    if given and _fits(cell[::-1], layout.shape) and grid_map.is_open(cell[::-1]):
        hints += f"; cells are {cell_words(len(cell))}, and {cell[::-1]} is open"
    raise EndpointError(f"{_label(name, checked, number)} {cell} is on a wall{hints}")


def as_cell(value: Any, name: str, shape: Cell) -> Cell:
    cell = parse_cells(value, name, shape)
    if cell.ndim != 1:
        raise EndpointError(f"{name} must be one {cell_words(len(shape))}, not {len(cell)} cells")
    return tuple(cell.tolist())


def _label(name: str, cells: NDArray[Any], number: int) -> str:
    return name if cells.ndim == 1 else f"{name}[{number}]"


def _fits(cell: Cell, shape: Cell) -> bool:
    return all(along < side for along, side in zip(cell, shape, strict=True))


def _refuse_index_arrays(value: Any, name: str, ndim: int) -> None:
    """Refuse a tuple of one array per axis, as `np.nonzero` gives. Arrays as long as a cell would be ambiguous."""
    if type(value) is tuple and [getattr(each, "ndim", 0) for each in value[: ndim + 1]] == [1] * ndim:
        if value[0].dtype == bool:  # These are the rows of a mask.
            return
        advice = "for the cells of a mask, use np.argwhere(mask), not np.nonzero or np.where"
        if all(len(each) == ndim for each in value):
            raise EndpointError(f"{name} is a tuple of arrays; if each is a cell, put them in a list; {advice}")
        raise EndpointError(f"{name} is a tuple of index arrays, not a list of cells; {advice}")


def is_unordered(value: Any) -> bool:
    return isinstance(value, (set, frozenset)) and len(value) > 1


def refuse_set(value: Any, name: str) -> None:
    """Refuse a set where order matters, because the items are paired with others or answered in order."""
    if is_unordered(value):
        raise EndpointError(f"{name} is a set, which has no order; give a list")


def parse_cells(value: Any, name: str, shape: Cell) -> Cells:
    """Read one cell, a list of cells or a mask, all inside the grid. Every argument that names cells comes here.

    One cell gives an array with one axis. Anything else gives a row for each cell, a mask's in reading order.
    """
    ndim, words = len(shape), cell_words(len(shape))
    _refuse_index_arrays(value, name, ndim)
    try:
        given = as_any_array(sorted(value) if isinstance(value, (set, frozenset)) else value)
    except (ValueError, TypeError):
        given = np.asarray(None)
    if given.ndim == 1:
        refuse_set(value, name)
    if given.shape in ((0,), (0, ndim)):
        return np.empty((0, ndim), np.int32)
    if given.dtype == bool and given.ndim > 1:
        if given.shape != shape:
            raise EndpointError(f"{name} is a mask with shape {given.shape}, but the grid has shape {shape}")
        return np.transpose(np.unravel_index(np.flatnonzero(given), shape)).astype(np.int32, order="C")
    if given.dtype.kind not in "iuf" or given.ndim not in (1, 2) or given.shape[-1] != ndim:
        hint = f"; the grid has shape {shape}{image_hint(shape)}" if ndim == 3 and given.shape[-1:] == (2,) else ""
        raise EndpointError(
            f"{name} is {_first_odd(value, ndim)}; it must be a {words} of whole numbers, a list of them, or a mask "
            f"of bools{hint}"
        )
    cells = given.reshape(-1, ndim)
    for bad in (cells != np.trunc(cells) if cells.dtype.kind == "f" else None, (cells < 0) | (cells >= shape)):
        if bad is not None and bad.any():
            number = int(bad.argmax()) // ndim
            cell = tuple(cells[number].tolist())
            why = f"is outside the {' x '.join(map(str, shape))} grid; "
            if any(along % 1 for along in cell):
                why = "is not a cell: its row and column must be whole numbers"
            elif min(cell) < 0:
                why += "negative indices do not wrap"
            elif _fits(cell[::-1], shape):
                why += f"cells are {words}, and {cell[::-1]} would fit"
            else:
                why += f"cells are {words}, counted from 0"
            raise EndpointError(f"{_label(name, given, number)} {cell} {why}")
    return given.astype(np.int32, order="C")


def _first_odd(value: Any, ndim: int) -> str:
    """Show a malformed value. Of a list of cells, show only the first item that is not a cell."""
    if isinstance(value, (list, tuple)) and value and isinstance(value[0], (list, tuple)):
        for number, cell in enumerate(value):
            if not (isinstance(cell, (list, tuple)) and len(cell) == ndim and WHOLE_TYPES.issuperset(map(type, cell))):
                return f"a list with {cell!r:.40} at [{number}]"
    return " ".join(f"{value!r:.60}".split())


def as_ends(cells: Cells) -> Ends:
    return tuple(cells[0].tolist()) if len(cells) == 1 else cells


def as_array(ends: Ends | None) -> Cells:
    return np.empty((0, 2), np.int32) if ends is None else np.array(ends, np.int32, ndmin=2)


def as_public(ends: Ends | None) -> Cell | list[Cell] | None:
    return list(map(tuple, ends.tolist())) if isinstance(ends, np.ndarray) else ends


def open_among(cells: Cells, grid_map: GridMap) -> Ends:
    return as_ends(cells[grid_map.layout.at(grid_map.passable_bits, cells)])
