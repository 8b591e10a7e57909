"""numpy's .npy. A file is mapped, not read, so it may be larger than memory."""

import math
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy_format

from .._core.build import build_terrain
from .._core.checks import as_matrix
from .._core.origin import Origin
from .._errors import FormatError, MazeError
from .._grid.codes import WALL, Mask
from .._grid.rules import Rules
from . import notes
from .reading import Options, Reading, as_costs
from .source import size_of

MAGIC = b"\x93NUMPY"
NOTE_LEAD = f"\n{notes.KEY} ".encode()  # the note follows the array's data, where numpy never looks


def looks_like(head: bytes) -> bool:
    return head.startswith(MAGIC)


def read(stream: IO[bytes], path: Path | None, options: Options) -> Reading:
    size = size_of(stream)
    try:
        old = npy_format.read_magic(stream)[0] == 1
        shape, fortran, dtype = (npy_format.read_array_header_1_0 if old else npy_format.read_array_header_2_0)(stream)
    except MemoryError:
        raise
    except Exception:  # the header is Python source, and numpy passes on whatever parsing it raises
        raise FormatError("its .npy header is cut short or damaged") from None
    if dtype.hasobject:
        raise FormatError("it holds pickled objects, which are never loaded; save an array of numbers")
    begin, length = stream.tell(), math.prod(shape) * dtype.itemsize
    if min(shape, default=1) <= 0 or not length:
        raise FormatError(f"the array is empty: its shape is {shape}")
    if begin + length > size:
        raise FormatError(f"it is truncated: shape {shape} needs {length:,} bytes, but it holds {size - begin:,}")
    grid: Any
    if hasattr(stream, "getbuffer"):
        grid = np.frombuffer(stream.getbuffer(), dtype, math.prod(shape), begin)
    else:
        grid = np.memmap(path or stream, dtype, "r", begin, math.prod(shape))
    grid = grid.reshape(shape, order="F" if fortran else "C")
    stream.seek(begin + length)
    note = notes.read(stream.read()) if stream.read(len(NOTE_LEAD)) == NOTE_LEAD else {}
    if note.get("solved"):  # the array is `Solution.marked()`
        grid = grid == WALL
    if options.cost:
        return as_costs(grid, False, Origin("values are costs"))
    if options.invert:
        return Reading(_inverted(grid), Origin("zeros are walls"))
    return notes.with_ends(grid, note, "non-zero cells are walls")


def _inverted(grid: Any) -> Mask:
    try:
        return ~build_terrain(as_matrix(grid, "grid", volumes=True), None, Rules()).walls()
    except MazeError as error:
        raise FormatError(str(error)) from None
