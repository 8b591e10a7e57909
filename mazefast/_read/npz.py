"""mazefast's .npz, which holds a whole maze. numpy opens it without pickle.

It is stored data, to which members may be added. "version" rises only if older releases would misread a file.

- "version": 1.
- "walls": bools. A cell that is closed only by its cost is false here.
- "note": JSON as in notes.py, with "source" for how the maze was read, and the "gaps" of its picture.
- "cost"; or, for a step_cost function, "step_offsets" and "step_costs", which has each step's cost from every cell.
- "sides" and "shifts", if cells differ in size: see _grid/uneven.py. They take the place of the note's spacing.
- "real_walls", with each row packed into bits, and "unit_size", if the maze is inflated.
- "picture" and "outside", if the maze came from a picture.
- "faint", "weak" and "width", if that picture could be read otherwise: see `Unsure`.
- "path", if a solution was saved.
"""

import re
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy_format

from .._check.cells import parse_cells
from .._check.options import StepCosts
from .._errors import FormatError
from .._grid.grid_map import Inflation
from .._grid.uneven import WHOLE_AXIS, UnevenCells
from .._map.source import Unsure
from . import notes
from .reading import Options, Reading
from .source import check_claim, size_of

VERSION = 1
SOURCE_FIELDS = {"summary": str, "ends_from": str, "has_guesses": bool, "hint": str, "doubt": str}


def looks_like(head: bytes) -> bool:
    return re.match(rb"PK\x03\x04.{26}[^\0]{1,60}?\.npy", head, re.DOTALL) is not None


def read(stream: IO[bytes], path: Path | None, options: Options) -> Reading:
    try:
        return _maze_in(_arrays_in(stream))
    except (FormatError, MemoryError):
        raise
    except Exception as error:  # zip, zlib and numpy each fail in their own ways
        raise FormatError(f"this .npz is truncated or damaged: {error!s:.200}") from None


def _arrays_in(stream: IO[bytes]) -> dict[str, Any]:
    size, arrays = size_of(stream), {}
    with zipfile.ZipFile(stream) as archive:
        if not {"version.npy", "walls.npy", "note.npy"} <= set(archive.namelist()):
            raise FormatError("it is a .npz archive that mazefast did not save; save one array of it with numpy.save")
        for member in archive.infolist():
            check_claim((member.file_size,), size, per_cell=8 * 60)  # the widest has 60 steps of eight bytes
            with archive.open(member) as file:
                arrays[member.filename.removesuffix(".npy")] = npy_format.read_array(file)
    return arrays


def _maze_in(arrays: dict[str, Any]) -> Reading:
    if int(arrays["version"]) > VERSION:
        raise FormatError("it was saved by a newer mazefast; upgrade to open it")
    walls, note = arrays["walls"], notes.read(str(arrays["note"]))
    reading = replace(notes.with_walls(walls, note, ""), cost=arrays.get("cost"))
    if "step_costs" in arrays:
        offsets, planes = arrays["step_offsets"].tolist(), arrays["step_costs"].reshape(-1, *walls.shape)
        reading.options["step_cost"] = StepCosts(zip(map(tuple, offsets), planes, strict=True))
    if "sides" in arrays:
        sides, shifts = np.ascontiguousarray(arrays["sides"], float), tuple(map(int, arrays["shifts"]))
        blocks = tuple((side - 1 >> shift) + 1 for side, shift in zip(walls.shape, shifts, strict=True))
        if sides.shape != (*blocks, 4) or max(shifts) > WHOLE_AXIS or not ((sides > 1e-30) & (sides < 1e30)).all():
            raise ValueError("the lengths of its steps do not fit its walls")
        reading.options["spacing"] = UnevenCells(sides, shifts)
    if "real_walls" in arrays:
        real = np.unpackbits(arrays["real_walls"], axis=-1, count=walls.shape[-1]).reshape(walls.shape)
        reading.inflation = Inflation(np.packbits(real, axis=-1), int(arrays["unit_size"]))
    picture, outside, stated = arrays.get("picture"), arrays.get("outside"), note["source"]
    if picture is not None and (picture.dtype != np.uint8 or picture.shape not in (walls.shape, (*walls.shape, 3))):
        raise ValueError("its picture does not fit its walls")
    reading.source = replace(
        reading.source,
        **{name: kind(stated[name]) for name, kind in SOURCE_FIELDS.items() if name in stated},
        openings=None if stated["openings"] is None else int(stated["openings"]),
        gaps=tuple(parse_cells(gap, "a gap", walls.shape).reshape(-1, 2) for gap in note["gaps"]),
        picture=picture,
        outside=None if outside is None else outside.reshape(walls.shape).astype(bool),
    )
    if "faint" in arrays:
        faint, weak = (
            arrays[name].astype(np.uint8).reshape(len(walls), -(-walls.shape[1] // 8)) for name in Unsure._fields[:2]
        )
        reading.source = replace(reading.source, unsure=Unsure(faint, weak, int(arrays["width"])))
    reading.source = replace(reading.source, summary=reading.source.summary or "walls as mazefast saved them")
    return reading
