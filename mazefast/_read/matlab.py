"""MATLAB's .mat, through SciPy."""

import struct
import zlib
from pathlib import Path
from typing import IO, Any

from .._errors import FormatError, MazeError
from .._grid.codes import Cell
from .._libraries import quietly, require
from .npy import from_array
from .reading import Options, Reading
from .source import check_claim, size_of
from .values import chosen_layer

NUMERIC = "double", "single", "logical", "sparse", "int", "uint"
HEADER_BYTES, COMPRESSED, NUMBER_TYPES = 128, 15, {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16}  # the last is for a name


def looks_like(head: bytes) -> bool:
    return head.startswith(b"MATLAB 5.0 MAT-file")


def read(stream: IO[bytes], path: Path | None, options: Options) -> Reading:
    scipy, size = require("scipy.io", "reading a MATLAB file"), size_of(stream)
    try:
        with quietly():
            variables = dict(scipy.matlab.varmats_from_mat(stream))
            shapes = {name: shape for name, alone in variables.items() if (shape := _shape_of_numbers(scipy, alone))}
            names = [name for name, shape in shapes.items() if min(shape[:2]) > 1 or name == options.layer]
            if not names:
                raise FormatError("none of its variables is a matrix of numbers; save the grid as one")
            name = names[chosen_layer(options.layer, names, "matrix variable")]
            check_claim(shapes[name], size)
            alone = variables[name]
            _check_parts(alone.getvalue())
            grid = scipy.loadmat(alone, spmatrix=False)[name]  # as stored, so that it is checked before any use
            if hasattr(grid, "toarray"):
                grid.check_format()
                if not grid.nnz and grid.indptr.any():  # SciPy's check passes over a matrix that claims to be empty
                    raise ValueError("indptr points outside an empty matrix")
                grid = grid.toarray()
    except (MazeError, MemoryError):
        raise
    except Exception as error:  # SciPy's parser fails in many ways
        raise FormatError(f"this MATLAB file is truncated or damaged: {error}") from None
    return from_array(grid, options, f"in {name!r}, ")


def _shape_of_numbers(scipy: Any, alone: IO[bytes]) -> Cell | None:
    """Return the shape of a file's one variable, if that is a matrix of numbers."""
    try:
        ((_, shape, kind),) = scipy.whosmat(alone)
    except TypeError:  # a string, a table or another object has no shape
        return None
    return shape if kind.startswith(NUMERIC) else None


def _check_parts(file: bytes) -> None:
    """Check the types of the parts in a file of one variable. SciPy ends the process on a type it does not know."""
    tag = struct.Struct("<II" if file[:HEADER_BYTES].endswith(b"IM") else ">II")
    matrix, offset = file[HEADER_BYTES:], tag.size
    if tag.unpack_from(matrix)[0] == COMPRESSED:
        matrix = zlib.decompressobj().decompress(matrix[tag.size :])
    offset += 2 * tag.size  # skip the matrix's flags
    while offset + tag.size <= len(matrix):
        kind, size = tag.unpack_from(matrix, offset)
        if kind & 0xFFFF not in NUMBER_TYPES:
            raise ValueError(f"a part of its matrix has the type {kind & 0xFFFF}")
        offset += tag.size + (0 if kind >> 16 else -(-size // 8) * 8)  # a small part lies within its tag
