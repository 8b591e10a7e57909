"""numpy's .npy. A file is mapped, not read, so it may be larger than memory."""

import math
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy_format

from .._core.maze import Maze
from .._errors import FormatError
from .._grid.codes import WALL
from .._write.scene import Scene
from . import notes
from .source import size_of

MAGIC = b"\x93NUMPY"
NOTE_LEAD = f"\n{notes.KEY} ".encode()  # the note follows the array's data, where numpy never looks


def read(stream: IO[bytes], path: Path | None, invert: bool) -> Maze:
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
    if invert:
        return notes.maze_with(~notes.maze_with(grid, {}, "").walls, {}, "zeros are walls")
    return notes.maze_with(grid, note, "non-zero cells are walls")


def write(stream: IO[bytes], scene: Scene) -> None:
    np.save(stream, scene.marks)
    stream.write(NOTE_LEAD + notes.write(scene, solved=scene.solution is not None).encode())
