"""numpy's .npy. A file is mapped, not read, so it may be larger than memory."""

from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy_format

from .._check.arrays import as_grid
from .._errors import FormatError, MazeError
from .._grid.codes import WALL, Mask
from .._grid.movement import Movement
from .._map.build import map_from_arrays
from .._map.source import SourceInfo
from . import notes
from .reading import Options, Reading, as_costs
from .values import named_reading, some_of

MAGIC = b"\x93NUMPY"
NOTE_LEAD = f"\n{notes.KEY} ".encode()  # the note follows the array's data, where numpy never looks


def looks_like(head: bytes) -> bool:
    return head.startswith(MAGIC)


def read(stream: IO[bytes], path: Path | None, options: Options) -> Reading:
    grid: Any
    try:  # numpy reads the header, and checks it against the file's size
        if path is None or hasattr(stream, "getbuffer"):
            grid = npy_format.read_array(stream)
        else:
            grid = npy_format.open_memmap(path, "r")
            stream.seek(grid.offset + grid.nbytes)
    except Exception as error:  # the header is Python source, and numpy passes on whatever parsing it raises
        if "bject" in str(error):
            raise FormatError("it holds pickled objects, which are never loaded; save an array of numbers") from None
        raise FormatError(f"this .npy is truncated, or its header is damaged: {error}") from None
    if not grid.size:
        raise FormatError(f"the array is empty: its shape is {grid.shape}")
    note = notes.read(stream.read()) if stream.read(len(NOTE_LEAD)) == NOTE_LEAD else {}
    notes.refuse_lacking(note.get("lacks"), options)
    if note.get("solved"):  # the array is `Solution.marked()`, in which a path hides any wall that it broke
        grid = notes.walls_in(note) if "walls" in note else grid == WALL
    saved = notes.with_walls(grid, note, "non-zero cells are walls")
    if not (options.cost or options.invert or options.wall):
        if not note:
            check_has_floor(grid)
        return saved
    reading = from_array(grid, options)
    return replace(reading, source=replace(reading.source, frame=saved.source.frame), options=saved.options)


def from_array(grid: Any, options: Options, remark: str = "") -> Reading:
    if options.wall is not None:
        return named_reading(grid, options, remark)
    if options.cost:
        return as_costs(grid, False, SourceInfo(f"{remark}values are costs"))
    if options.invert:
        return Reading(_inverted(grid), SourceInfo(f"{remark}zeros are walls"))
    check_has_floor(grid)
    return Reading(grid, SourceInfo(f"{remark}non-zero cells are walls"))


def check_has_floor(grid: Any) -> None:
    if grid.dtype.kind in "iuf" and grid.flat[0] and grid.all():
        raise FormatError(
            f"no cell is 0, so all would be walls; it has {some_of(np.unique(grid).tolist())}: "
            "list those that are walls with wall (--wall), or give cost (--cost)"
        )


def _inverted(grid: Any) -> Mask:
    try:
        return ~map_from_arrays(as_grid(grid, "grid"), None, Movement()).walls()
    except MazeError as error:
        raise FormatError(str(error)) from None
