"""ROS map_server occupancy maps: a YAML file and the image that it names."""

import math
import re
from pathlib import Path
from typing import Any

import numpy as np

from .._errors import FormatError
from .._libraries import require
from .._map.frame import Frame
from .._map.source import SourceInfo
from .picture import image
from .reading import Options, Reading
from .source import opened

MAX_CHARACTERS = 1 << 16
MAX_BRACKETS = 100  # deeper nesting makes the YAML parser slow
FIELDS = ("image", "resolution", "origin", "negate", "occupied_thresh", "free_thresh")
UNKNOWN_GRAY = 205  # as map_saver writes it
MODES = ("trinary", "scale", "raw")


def looks_like(text: str) -> bool:
    head = text[:MAX_CHARACTERS]
    return ":" in head and re.search(r"""(^|[\s{,"'])(image|resolution|occupied_thresh)["']? ?:""", head) is not None


def read(text: str, path: Path | None, options: Options) -> Reading:
    if path is None:
        raise FormatError("this is a ROS map, whose image is another file; read it with load()")
    fields = _fields(text)
    resolution, occupied, free = (_number(fields[name], name) for name in ("resolution", *FIELDS[-2:]))
    if resolution <= 0:
        raise FormatError(f"resolution is {resolution:g}; it must be more than 0")
    if not 0 <= free <= occupied <= 1:
        raise FormatError(f"free_thresh is {free:g} and occupied_thresh {occupied:g}; they must rise from 0 to 1")
    if not isinstance(fields["origin"], list) or len(fields["origin"]) != 3:
        raise FormatError("origin must be [x, y, yaw]")
    x, y, yaw = (_number(value, "origin") for value in fields["origin"])
    negate, mode, name = fields["negate"], fields.get("mode", "trinary"), fields["image"]
    if negate not in (0, 1, "0", "1"):
        raise FormatError("negate must be 0 or 1")
    if not isinstance(mode, str) or (mode := mode.lower()) not in MODES:
        raise FormatError("mode must be trinary, scale or raw")
    if not isinstance(name, str) or "\0" in name or "\n" in name:
        raise FormatError("image must be a file's name")
    with opened(path.parent / name) as (stream, _):
        pixels, alpha = image.split(image.decode(stream, upright=False), stretch=False)

    channels = 1 if pixels.ndim == 2 else 3
    gray = np.arange(255 * channels + 1) / channels  # by the sum of a pixel's channels
    shade = gray.astype(np.float32) / np.float32(255)  # Nav2 compares in single precision
    occupancy, low, high = shade if int(negate) else 1 - shade, np.float32(free), np.float32(occupied)
    is_unknown = np.zeros(len(gray), bool)
    if mode == "raw":
        is_wall, is_unknown, alpha = np.round(gray) > min(100 * occupied, 99), np.round(gray) > 100, None
    elif mode == "scale":
        is_wall = (occupancy > low) & (100 * (occupancy - low) >= 99.5 * (high - low))  # it rounds to 100 percent
    else:
        is_wall, is_unknown = occupancy > low, (occupancy > low) & (occupancy < high)
        is_unknown[UNKNOWN_GRAY * channels] |= not int(negate)
    sums = pixels if channels == 1 else pixels.sum(axis=2, dtype=np.uint16)
    walls, unknown = is_wall[sums], is_unknown[sums]
    words = (
        "occupied cells are walls and unknown ones open" if options.unknown else "occupied and unknown cells are walls"
    )
    if options.wall is not None:
        walls, unknown, words = (
            image.walls_named(pixels, options.wall),
            np.zeros_like(walls),
            f"walls are {options.wall}",
        )
    unknown = unknown if alpha is None else unknown | (alpha < 255)
    frame = Frame(resolution, (x, y, yaw), walls.shape)
    source = SourceInfo(f"ROS map at {resolution:g} m a cell, {words}", picture=pixels, frame=frame)
    return Reading(walls & ~unknown if options.unknown else walls | unknown, source, options={"spacing": resolution})


def _fields(text: str) -> dict[str, Any]:
    yaml = require("yaml", "reading a ROS map")
    if len(text) > MAX_CHARACTERS or text.count("[") + text.count("{") > MAX_BRACKETS:
        raise FormatError("it is too long or too deeply nested for a ROS map's YAML")
    text = re.sub(r"\A%YAML:.*", "", text).replace("\t", " ")  # OpenCV's heading, and tabs, which yaml-cpp takes
    try:
        if any(isinstance(token, yaml.ScalarToken) and token.value == "<<" for token in yaml.scan(text)):
            raise yaml.MarkedYAMLError(problem="merge keys (<<) are not read")  # they can multiply into gigabytes
        fields: Any = next(yaml.safe_load_all(text), None)
    except (yaml.YAMLError, RecursionError, ValueError, LookupError, AttributeError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f"line {mark.line + 1}: " if mark else ""
        raise FormatError(f"{where}bad YAML: {getattr(error, 'problem', None) or type(error).__name__}") from None
    missing = [name for name in FIELDS if not isinstance(fields, dict) or name not in fields]
    if missing:
        raise FormatError(f"a ROS map needs {', '.join(missing)}")
    return dict(fields)


def _number(value: Any, name: str) -> float:
    try:
        number = math.nan if isinstance(value, bool) else float(value)  # YAML 1.1 reads 5e-2 as a string
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise FormatError(
            f"{name} must be a finite number" + (f", not {value!r:.40}" if isinstance(value, str) else "")
        )
    return number
