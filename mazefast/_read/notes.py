"""The note that mazefast adds to what it saves, so that a file gives its maze back or says why it cannot.

It is stored data: a JSON object, to which keys may be added.

- "start" and "goal": each a list of cells.
- "options": other arguments of `Maze`. "frame": the fields of a `Frame`.
- "lacks": what the file does not hold of its maze. Such a file is read only with `literal`.
- In a .npy, "solved": the array is `Solution.marked()`.
- In a PNG of square cells: "scale", "shape", the number of "colors" if there are more than usual, and the color for
  "outside".
- Where the cells do not show the walls: "walls", as packed bits in zlib and base64, with their "shape". They count
  only while the drawing has its "checksum".
- "unseen": what the drawing alone does not show. Once it has been changed, it is read only with `literal`.
"""

import base64
import json
import math
import re
import zlib
from typing import Any

import numpy as np

from .._check.cells import as_array
from .._check.options import SAVED_OPTIONS
from .._errors import FormatError
from .._grid.codes import Mask
from .._map.frame import Frame
from .._map.source import SourceInfo
from .reading import Options, Reading
from .source import MAX_CELLS, normalized

Note = dict[str, Any]
TEXT_FOOTER = "(Drawn by mazefast, without the maze's {}.)"
SVG_TAGS = '<metadata id="mazefast">', "</metadata>\n"
DAMAGED = "mazefast's note in it is cut short or damaged"
KEY = "mazefast"
# The palette of a PNG, by the values of `Solution.marked`, then start and goal. No two are near in lightness, so they
# differ in a gray print, and to readers who confuse red with green.
COLORS = ((255, 255, 255), (24, 26, 32), (0, 158, 115), (247, 183, 163), (86, 170, 255), (176, 18, 0))
OUTSIDE = len(COLORS)  # the index of a second white, for walls round a masked maze
COLORS_IN_VERSION_1 = ((255, 255, 255), (74, 79, 87), (0, 158, 115), (247, 183, 163), (0, 98, 196), (213, 46, 0))


def read(text: str | bytes) -> Note:
    try:
        note = json.loads(text)
        if not set(note.setdefault("options", {}).keys()) <= set(SAVED_OPTIONS):
            raise FormatError("it was saved by a newer mazefast; upgrade to open it")
        return {**note, "start": as_array(note["start"] or None), "goal": as_array(note["goal"] or None)}
    except FormatError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        raise FormatError(DAMAGED) from None


def checksum(drawing: str | bytes) -> int:
    return zlib.crc32(normalized(drawing).strip().encode() if isinstance(drawing, str) else drawing)


def packed(walls: Mask) -> str:
    return base64.b64encode(zlib.compress(np.packbits(walls).tobytes(), 1)).decode()


def walls_in(note: Note) -> Mask:
    try:
        if not 0 < (count := math.prod(map(int, note["shape"]))) <= MAX_CELLS:
            raise ValueError
        bits = zlib.decompressobj().decompress(base64.b64decode(note["walls"]), size := (count + 7) // 8)
        return np.unpackbits(np.frombuffer(bits, np.uint8, size), count=count).reshape(note["shape"]).view(bool)
    except (ValueError, TypeError, KeyError, OverflowError, zlib.error):
        raise FormatError(DAMAGED) from None


def frame_in(note: Note, shape: tuple[int, ...]) -> Frame | None:
    if not note.get("frame"):
        return None
    try:
        resolution, (x, y, yaw), transform, crs = note["frame"]
        terms = transform and tuple(np.asarray_chkfinite(transform, float).reshape(6).tolist())
        return Frame(float(resolution), (float(x), float(y), float(yaw)), shape, terms, crs and str(crs))
    except (ValueError, TypeError, OverflowError):
        raise FormatError(DAMAGED) from None


def refuse_lacking(lacks: Any, options: Options) -> None:
    if lacks and not options.literal:
        raise FormatError(
            f"mazefast drew it without the maze's {lacks!s:.100}, so it would answer as another maze; load a .npz of "
            "that maze, or give literal (--literal) to read just what is drawn"
        )


def with_walls(walls: Any, note: Note, summary: str) -> Reading:
    start, goal = (note[end] if len(note.get(end, ())) else None for end in ("start", "goal"))
    source = SourceInfo(summary, frame=frame_in(note, np.shape(walls)))
    return Reading(walls, source, start, goal, options=note.get("options", {}))


def maze_behind(note: Note, walls: Mask | None, options: Options) -> Reading | None:
    """Return the maze that a drawing was made of, or None if the drawing is to be read as any picture is.

    `walls` is None if the drawing has been changed since.
    """
    refuse_lacking(note.get("lacks"), options)
    if walls is not None and not (options.literal or options.invert or options.wall) and options.threshold is None:
        return with_walls(walls, note, "walls as mazefast saved them")
    refuse_lacking(note.get("unseen"), options)
    return None


def walls_if_unchanged(note: Note, current_checksum: int) -> Mask | None:
    return walls_in(note) if "walls" in note and note.get("checksum") == current_checksum else None


def without_footer(text: str, options: Options) -> str:
    """Cut off the last line of a text, if it says what the drawing above it lacks."""
    before, after = map(re.escape, TEXT_FOOTER.split("{}"))
    if footer := re.search(rf"{before}(.*){after}\s*\Z", text[-300:]):
        refuse_lacking(footer[1], options)
        return text[: -len(footer[0])]
    return text
