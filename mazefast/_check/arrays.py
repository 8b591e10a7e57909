"""Checks on grids and costs."""

import ctypes
import math
import numbers
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import MazeError
from .._grid.codes import Cell, Mask
from .._grid.movement import Movement
from .data_array import is_georeferenced, masked_values

MAX_SIDE = 2**28
MAX_CELLS = 2**36


def first_where(mask: Mask) -> Cell:
    return tuple(map(int, np.unravel_index(mask.argmax(), mask.shape)))


def check_size(shape: Cell, name: str) -> None:
    if max(shape) > MAX_SIDE or math.prod(shape) > MAX_CELLS:
        size = " x ".join(map(str, shape))
        raise MazeError(f"{name} is {size}; the limit is {MAX_CELLS:,} cells and {MAX_SIDE:,} a side")


def image_hint(shape: Cell) -> str:
    is_like_one = len(shape) == 3 and shape[2] in (3, 4)
    return "; it looks like a color image, so threshold it first or give its file to load()" * is_like_one


def as_bytes(value: Any) -> Any:
    """Convert a list of lists of bytes or bools, twenty times as fast as numpy would. Return anything else as it is."""
    if type(value) is list and set(map(type, value)) == {list} and len(set(map(len, value))) == 1:
        with suppress(TypeError, ValueError, IndexError, DeprecationWarning):
            if (kind := type(value[0][0])) in (int, bool):
                cells = np.frombuffer(bytearray().join(map(bytearray, value)), np.uint8).reshape(len(value), -1)
                return cells.view(bool) if kind is bool and cells.max() <= 1 else cells
    return value


def with_mask(value: Any) -> NDArray[Any]:
    """Convert a value as `np.asarray` does, but keep its mask, also within a list of rows or a Dask array."""
    if is_georeferenced(value):
        return masked_values(value)
    if hasattr(value, "__dask_graph__") and value.__dask_graph__() is not None:
        value = value.compute()
    if isinstance(value, (list, tuple)) and _holds_masks(value):
        return np.ma.asarray(np.ma.stack([with_mask(row) for row in value]))
    return np.ma.asarray(value) if _is_masked(value) else np.asarray(value)


def _is_masked(value: Any) -> bool:
    return hasattr(value, "filled") and np.ma.isMaskedArray(value)  # the first test spares an import of numpy.ma


def _holds_masks(rows: list[Any] | tuple[Any, ...]) -> bool:
    """Return True if a row is a masked or Dask array, also in nested lists. Lists of numbers are not scanned."""
    if not rows or isinstance(rows[0], numbers.Number):
        return False
    if type(rows[0]) in (list, tuple) and set(map(type, rows)) <= {list, tuple}:
        return bool(rows[0]) and not isinstance(rows[0][0], numbers.Number) and any(map(_holds_masks, rows))
    return any(_is_masked(row) or hasattr(row, "__dask_graph__") for row in rows)


def filled(array: NDArray[Any], truth: bool = True) -> NDArray[Any]:
    """Return a plain array in which a masked number is infinite, and a masked bool has the given truth."""
    if not _is_masked(array):
        return array
    if not np.ma.is_masked(array) or array.dtype.kind not in "biufc":
        return np.asarray(array)
    return np.where(np.ma.getmaskarray(array), truth if array.dtype == bool else np.inf, np.asarray(array))


def as_any_array(value: Any, *, masked_truth: bool = False) -> NDArray[Any]:
    """Convert any value. A ragged one becomes an array of one object, which the caller refuses in its own words."""
    try:
        return filled(with_mask(value), masked_truth)
    except ValueError:
        return np.asarray(None)


def refuse_bools(cost: NDArray[Any], name: str = "cost") -> None:
    if cost.dtype == bool:
        raise MazeError(
            f"{name} holds bools, so every false cell would be free, not a wall; give a mask of walls as the grid, "
            "such as ~mask, or convert it with .astype(int) if 0 and 1 are its costs"
        )


def as_matrix(value: Any, name: str, *, volumes: bool = False) -> NDArray[Any]:
    """Convert a grid of numbers, without a copy if it is an array already. A masked cell becomes a wall."""
    try:
        array = with_mask(as_bytes(value))
    except (ValueError, TypeError) as error:
        raise MazeError(_why_ragged(value, name) or f"{name} cannot be read as an array: {error}") from None
    if array.ndim > 2 and is_georeferenced(value):
        if array.size > math.prod(array.shape[-2:]):
            raise MazeError(f"{name} is a DataArray with the axes {value.dims}; select one map from it")
        array = array.reshape(array.shape[-2:])
    if array.size == 0:
        raise MazeError(f"{name} is empty: its shape is {array.shape}")
    if array.dtype.kind not in "biufc":
        raise MazeError(_why_not_numbers(value, array, name))
    if array.ndim != 2 and not (volumes and array.ndim == 3):
        hint = "; for a single row, put it in a list" if array.ndim == 1 else image_hint(array.shape)
        raise MazeError(
            f"{name} must be 2-D{' or 3-D' * volumes}, but it is {array.ndim}-D with shape {array.shape}{hint}"
        )
    check_size(array.shape, name)
    return filled(array)


def as_grid(value: Any, name: str) -> NDArray[Any]:
    """Convert a flat grid or a volume."""
    return as_matrix(value, name, volumes=True)


def _why_ragged(value: Any, name: str) -> str | None:
    if not isinstance(value, (list, tuple)):
        return None
    lengths = [len(row) if hasattr(row, "__len__") else None for row in value]
    for number, length in enumerate(lengths):
        if length is None:
            return f"{name} is ragged: row {number} is {value[number]!r}, not a row of cells"
        if length != lengths[0]:
            return f"{name} is ragged: row {number} has {length} cells, but row 0 has {lengths[0]}"
    for number, row in enumerate(value):
        for col, item in enumerate(row):
            if hasattr(item, "__len__"):
                return f"{name} is ragged: cell {number, col} is {item!r:.40}, not a number"
    return None


def _why_not_numbers(value: Any, array: NDArray[Any], name: str) -> str:
    if array.ndim == 0:
        hint = "; use load() for a file or parse() for text" if isinstance(value, str) or hasattr(value, "stem") else ""
        return f"{name} must be a 2-D array of numbers, not {type(value).__name__}{hint}"
    kind = "text" if array.dtype.kind in "UST" else "objects" if array.dtype.kind == "O" else f"{array.dtype} values"
    items = array if isinstance(value, np.ndarray) else np.asarray(value, object)
    for cell, item in np.ndenumerate(items):
        if not isinstance(item, (numbers.Number, np.bool_)):
            shown = item.item() if isinstance(item, np.generic) else item
            hint = "; parse() reads mazes written as text" if kind == "text" else ""
            return f"{name} holds {kind}, not numbers: {shown!r:.40} at {cell}{hint}"
    return f"{name} holds {kind}, not plain numbers; convert it with .astype(float)"


def greatest_safe_cost(cells: int, movement: Movement) -> float:
    """Return the greatest cost at which no sum along a path can overflow."""
    sizes = (movement.uneven.sides.max(),) if movement.uneven else movement.spacing or (1,)
    return sys.float_info.max / (2 * cells) / max(1, *map(float, sizes)) / (64 if movement.moves else 1)


def check_costs(cost: NDArray[Any], safe: float, locate: Callable[[Mask], Cell] = first_where) -> None:
    """Refuse costs that are negative, NaN or above `safe`. `locate` gives the first bad cell's position on the map."""
    refuse_bools(cost)
    if cost.dtype.kind == "c":
        raise MazeError("cost holds complex numbers; costs must be real")

    def refuse(bad: Mask, why: str) -> MazeError:
        value = cost[first_where(bad)]
        return MazeError(f"cost at {locate(bad)} is {'NaN' if np.isnan(value) else value}; {why}, and inf makes a wall")

    least, greatest = float(cost.min()), float(cost.max())
    if not least >= 0:
        raise refuse(~(cost >= 0), "costs must be zero or more, never negative")
    if greatest > safe and float(np.finfo(cost.dtype).max) > safe:
        huge = (cost > safe) & (cost < np.inf)
        if huge.any():
            raise refuse(huge, "sums of such costs would overflow")


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array


def aligned(value: Any) -> Any:
    """Copy an array that is not aligned, as one from Dask or from a user's own buffer may not be."""
    return value.copy() if isinstance(value, np.ndarray) and not value.flags.aligned else value


def machine_memory() -> int:
    if sys.platform == "win32":
        status = (ctypes.c_uint64 * 8)(64)  # a MEMORYSTATUSEX, which begins with its own size
        ctypes.windll.kernel32.GlobalMemoryStatusEx(status)
        return int(status[1])
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def new_stack(shape: Cell, dtype: Any) -> NDArray[Any]:
    """Make an empty array, or refuse one that is larger than the memory: filling it could end the process."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    with suppress(MemoryError, ValueError):
        if size <= machine_memory():
            return np.empty(shape, dtype)
    raise MazeError(f"a stack of shape {shape} needs {size:,} bytes, which is more memory than there is; split it up")
