"""`load` and `parse`: they tell the format from the content and hand over to its reader."""

from __future__ import annotations

import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from .._check.cells import check_ends
from .._check.data_array import is_data_array
from .._check.options import MapOptions
from .._check.values import check_choice, check_number
from .._check.walls import check_wall, infinite_on
from .._errors import FormatError, MazeError
from .._internal import maze_on
from .._map.build import map_from_arguments
from .._map.view import MapView
from .._maze import Maze
from .classes import check_classes, costs_of_classes
from .readers import DATA_ARRAY, FILE_READERS, HEAD_BYTES, read_text
from .reading import Options, Reading
from .source import Source, decode, opened


def load(
    file: Source | Any,
    *,
    invert: bool = False,
    wall: str | ArrayLike | None = None,
    threshold: float | None = None,
    encoding: str | None = None,
    cost: bool | Mapping[Any, float] = False,
    layer: str | int | Sequence[str | int] | None = None,
    literal: bool = False,
    unknown: Literal["wall", "open"] = "wall",
) -> Maze:
    """Read a maze from text, a spreadsheet, a picture, a raster, an array's file, or a game's or a robot's map.

    Parameters
    ----------
    file : path, open file or georeferenced xarray.DataArray
        Its content tells the format. Each of the options overrides a guess about it.
    invert : bool
        Swap walls and open cells. In a picture, the light pixels are then the walls.
    wall : str, number or list of numbers, optional
        The values that are walls, as in `Maze`; all others are open. In text, a string lists the symbols. In a
        picture, the values are gray levels, or colors such as "#ff0000".
    threshold : float, optional
        The gray level, 0 to 255, that divides a picture's dark pixels from its light ones. In a raster, cells
        with a lower value than this are walls.
    encoding : str, optional
        That of a text file, such as "cp437". By default chardet tells it.
    cost : bool or dict
        The file's values are costs, and no data, NaN and wall symbols are walls. With a dict such as ``{41: 2.0}``
        they are classes, and it gives the cost of each.
    layer : str or int, optional
        A raster's band, a TIFF's channel or time point, a workbook's sheet, a Tiled map's layer or a MATLAB file's
        variable: by name, or counted from 1. In a text with several mazes, the number of one. A Tiled map takes a list.
    literal : bool
        Make no guess. Dark pixels and wall symbols are walls, and nothing is removed, walled off or taken for an end.
        Ends that the format itself states are kept. It also reads a drawing that cannot give its maze back.
    unknown : {"wall", "open"}
        What a ROS map's unknown cells are.

    Returns
    -------
    Maze

    Raises
    ------
    FormatError
        If the file cannot be read, or could be read in two ways.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("level.csv").write_text("S,1,E\\n0,0,0")
    >>> maze = load("level.csv")
    >>> maze.start, maze.goal, maze.solve().steps
    ((0, 0), (0, 2), 4)

    `Maze.reading` tells what was guessed.

    >>> maze.reading
    "'1' is wall"

    A table of costs could mean other things too, so say what it is.

    >>> _ = Path("land.csv").write_text("1,9,1\\n1,2,1")
    >>> load("land.csv", cost=True).solve((0, 0), (0, 2)).cost
    5.0
    """
    encoding = "utf-8" if isinstance(file, io.TextIOBase) else encoding  # which is how `opened` copies text
    is_open, classes = check_choice(unknown, "unknown", ("wall", "open")) == "open", check_classes(cost)
    has_costs = classes is not None or bool(cost)
    options = Options(bool(invert), _as_text(wall), threshold, has_costs, encoding, layer, bool(literal))
    return load_with(file, replace(options, unknown="open" if is_open else None, classes=classes))


def load_with(file: Source | Any, options: Options) -> Maze:
    options = checked_options(options)
    if is_data_array(file):
        return _built(DATA_ARRAY.read(file, None, DATA_ARRAY.checked(options)), options)
    with opened(file) as (stream, path):
        head = stream.read(HEAD_BYTES)
        stream.seek(0)
        reader = next(reader for reader in FILE_READERS if reader.recognizes(head))
        return _built(reader.read(stream, path, reader.checked(options)), options)


def parse(
    text: str | Sequence[str],
    *,
    invert: bool = False,
    wall: str | ArrayLike | None = None,
    cost: bool | Mapping[Any, float] = False,
    layer: str | int | Sequence[str | int] | None = None,
    literal: bool = False,
) -> Maze:
    """Read a maze from text, as `load` would from a file that held it.

    Parameters
    ----------
    text : str, or list of its lines
        Rows of symbols, a table, a list of lists, line art or a Moving AI map.
    invert, wall, cost, layer, literal
        As in `load`.

    Returns
    -------
    Maze

    Examples
    --------
    >>> parse('''
    ...     #####
    ...     S   #
    ...     ###E#''').solve().steps
    4
    """
    if isinstance(text, np.ndarray) and text.dtype.kind == "U":
        text = text.tolist()
    if isinstance(text, (list, tuple)) and all(isinstance(line, str) for line in text):
        text = "".join(line.removesuffix("\n") + "\n" for line in text)
    elif isinstance(text, (list, tuple)) and all(_is_row_of_symbols(row) for row in text):
        text = repr(list(map(list, text)))
    if not isinstance(text, (str, bytes)):
        raise FormatError(f"parse() takes text, not {type(text).__name__}; Maze() takes arrays, and load() files")
    classes = check_classes(cost)
    options = Options(bool(invert), _as_text(wall), None, classes is not None or bool(cost), None, layer, bool(literal))
    options = checked_options(replace(options, classes=classes))
    return _built(read_text(decode(text) if isinstance(text, bytes) else text, None, options), options)


def _is_row_of_symbols(row: object) -> bool:
    return isinstance(row, (list, tuple)) and all(type(cell) in (str, int) for cell in row)


def _as_text(wall: Any) -> str | None:
    """Write `wall` as the command takes it. Numbers get a decimal point, which tells 10.0 from the symbols 1 and 0."""
    if wall is None or isinstance(wall, str):
        return wall
    return ",".join(value if isinstance(value, str) else repr(float(value)) for value in check_wall(wall).tolist())


def checked_options(options: Options) -> Options:
    if options.wall == "":
        raise MazeError("wall (--wall) is empty; it must name the symbols or the values that are walls")
    level = None if options.threshold is None else check_number(options.threshold, "threshold", least=-math.inf)
    if options.cost and (options.invert or level is not None):
        other = "invert" if options.invert else "threshold"
        raise MazeError(
            f"cost (--cost) reads values and {other} (--{other}) makes walls of them; give one or the other"
        )
    return replace(options, threshold=level)


def _built(reading: Reading | MapView, options: Options) -> Maze:
    if isinstance(reading, MapView):  # A raster's reader builds the map itself, strip by strip.
        return maze_on(reading)
    if options.classes is not None and reading.cost is not None:
        walls = reading.walls != 0
        reading.cost = infinite_on(walls, costs_of_classes(reading.cost, walls, options.classes))
    try:
        grid_map = map_from_arguments(reading.walls, MapOptions(reading.cost, **reading.options))
        grid_map.inflation = reading.inflation
        start, goal = (  # an edit before the maze was saved may have put a wall on an end
            None if ends is None else check_ends(ends, name, grid_map, on_walls=True)
            for ends, name in ((reading.start, "start"), (reading.goal, "goal"))
        )
        return maze_on(MapView(grid_map, reading.source, (start, goal)))
    except MazeError as error:
        raise FormatError(str(error)) from None
