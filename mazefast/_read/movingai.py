"""The Moving AI benchmarks' .map, .3dmap and .scen files."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .._errors import FormatError
from .._grid.codes import Cell
from .._map.source import SourceInfo
from .reading import Options, Reading
from .source import HEAD, Source, as_text, check_cells, check_claim, normalized, opened

PASSABLE, BLOCKED = ".GS", "@OTW"
VOXEL = re.compile(r"\s*[0-9]{1,12}\s+[0-9]{1,12}\s+[0-9]{1,12}\s*")


def looks_like(text: str) -> bool:
    return re.match(r"\s*(type[ \t]+\w+\s+(height|width)|type[ \t]+octile)\b", text[:HEAD], re.IGNORECASE) is not None


def read(text: str, path: Path | None, options: Options) -> Reading:
    invert, wall, kind = options.invert, options.wall, text[:HEAD].split()[1].lower()
    if kind == "hex":
        raise FormatError(
            "its type is hex, but the format does not say which lines are shifted; change the type to tile, and "
            "then give the layout as Maze(load(file), moves=...)"
        )
    if kind not in ("octile", "tile"):
        raise FormatError(
            f"its type is {kind[:20]!r}, which does not say how to move; change it to octile for eight neighbors, or "
            "to tile for four"
        )
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    header: dict[str, int] = {}
    for number, line in (lines[1:] + [(lines[-1][0] + 1, "")] * 3)[:3]:
        match = re.fullmatch(r"(height|width)\s+0*([1-9][0-9]{0,11})", line.lower())
        if match and match[1] not in header:
            header[match[1]] = int(match[2])
        elif len(header) < 2 or line.lower() != "map":
            wanted = " or ".join(f"'{key} N'" for key in ("height", "width") if key not in header) or "'map'"
            raise FormatError(f"line {number}: a Moving AI header needs {wanted} here, not {line[:40]!r}")
    height, width, body = header["height"], header["width"], lines[4:]
    check_cells(height, width)
    for number, line in body:
        if len(line) != width:
            raise FormatError(f"line {number} has {len(line)} cells, but the header says width {width}")
    if len(body) != height:
        number = body[height][0] if len(body) > height else lines[-1][0]
        raise FormatError(f"line {number}: the map has {len(body)} rows, but the header says height {height}")
    cells = np.frombuffer("".join(line for _, line in body).encode("ascii", "replace"), np.uint8).reshape(height, -1)
    is_wall, is_known = np.zeros((2, 256), bool)
    is_wall[list((wall or BLOCKED).encode("ascii", "replace"))] = is_known[list((PASSABLE + BLOCKED).encode())] = True
    if not wall and not is_known[cells].all():
        row, col = divmod(int(is_known[cells].argmin()), width)
        raise FormatError(
            f"line {body[row][0]}: {body[row][1][col]!r} in column {col + 1} is no Moving AI terrain; "
            "list the walls with wall (--wall)"
        )
    if wall and not (is_wall & is_known).any() and not is_wall[cells].any():
        raise FormatError(f"no cell is {wall!r}, which wall (--wall) names; a Moving AI map's walls are {BLOCKED!r}")
    summary = f"Moving AI, {'all but ' * bool(invert)}{wall or BLOCKED!r} are walls"
    return Reading(is_wall[cells] != bool(invert), SourceInfo(summary), options={"diagonal": kind == "octile"})


def is_volume(text: str) -> bool:
    return re.match(r"\s*voxel([ \t]+[0-9]{1,12}){3}[ \t]*(\n|\Z)", text[:HEAD], re.IGNORECASE) is not None


def read_volume(text: str, path: Path | None, options: Options) -> Reading:
    """A .3dmap gives its size and then each solid voxel, all as x y z. The axes stay in that order."""
    (_, header), *lines = ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())
    shape = tuple(map(int, header.split()[1:]))
    check_claim(shape, len(text))
    for number, line in lines:
        if not VOXEL.fullmatch(line):
            raise FormatError(f"line {number}: {line[:40]!r} is not a voxel's x, y and z")
    solid = np.array(" ".join(line for _, line in lines).split(), np.int64).reshape(-1, 3)
    if (outside := (solid >= shape).any(axis=1)).any():
        number, line = lines[outside.argmax()]
        raise FormatError(f"line {number}: voxel {line.strip()} is outside the size in the header, {header.strip()}")
    walls = np.full(shape, options.invert)
    walls[tuple(solid.T)] = not options.invert
    return Reading(
        walls, SourceInfo(f"Moving AI, {'all but ' * options.invert}the listed voxels are walls, axes x, y, z")
    )


@dataclass(frozen=True)
class Scenario:
    line: int
    map_name: str
    shape: Cell
    start: Cell
    goal: Cell
    length: float


def read_scenarios(file: Source) -> list[Scenario]:
    with opened(file) as (stream, _):
        lines = [each for each in enumerate(normalized(as_text(stream)).split("\n"), 1) if each[1].strip()]
        if not lines or not lines[0][1].lower().lstrip().startswith("version"):
            raise FormatError("it is not a Moving AI scenario file, which begins 'version 1'")
        if len(lines) == 1:
            raise FormatError("it holds no scenarios")
        return [_scenario(*each) for each in lines[1:]]


def _scenario(number: int, line: str) -> Scenario:
    try:
        head, *whole, length = line.rsplit(None, 7)
        width, height, start_x, start_y, goal_x, goal_y = map(int, whole)
        _, name = head.split(None, 1)
        if not float(length) >= 0:
            raise ValueError
    except ValueError:
        raise FormatError(
            f"line {number} is not a scenario: bucket, map, width, height, start x and y, goal x and y, length"
        ) from None
    return Scenario(
        number, name.strip().replace("\\", "/"), (height, width), (start_y, start_x), (goal_y, goal_x), float(length)
    )
