"""Map loading for the commands that read Moving AI scenario files."""

from pathlib import Path

from .._check.cells import check_ends
from .._errors import EndpointError, FormatError
from .._internal import grid_map_of
from .._maze import Maze
from .._read import load
from .._read.movingai import Scenario


def map_for(path: Path, name: str, scenarios: list[Scenario]) -> Maze:
    beside, relative = path.parent / Path(name).name, path.parent / name  # the folders in `name` are often stale
    maze = load(relative if not beside.exists() and relative.is_file() else beside)
    for each in scenarios:
        if each.shape not in (maze.shape, (0, 0)):  # Some scenarios for many agents leave the size as 0 x 0.
            (height, width), (rows, cols) = each.shape, maze.shape
            raise FormatError(f"{path}: line {each.line} says {name} is {width} x {height}, but it is {cols} x {rows}")
        try:
            check_ends(each.start, "start", grid_map_of(maze))
            check_ends(each.goal, "goal", grid_map_of(maze))
        except EndpointError as error:
            raise FormatError(f"{path}: line {each.line}: {error}") from None
    return maze
