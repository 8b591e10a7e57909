"""`load` and `parse`: they tell the format from the content and hand over to its reader."""

import io
import math

from .._core.checks import check_number
from .._core.internal import maze_from
from .._core.maze import Maze
from .._errors import FormatError, MazeError
from .readers import FILE_READERS, HEAD_BYTES, read_text
from .reading import Options, Reading
from .source import Source, decode, opened


def load(
    file: Source,
    *,
    invert: bool = False,
    wall: str | None = None,
    threshold: float | None = None,
    encoding: str | None = None,
    cost: bool = False,
) -> Maze:
    """Read a maze from text, a spreadsheet, a picture, SVG, PDF, GeoTIFF, .npy, a Moving AI map or a ROS map.

    Parameters
    ----------
    file : path or open file
        Its content tells the format. Each of the options overrides a guess about it.
    invert : bool
        Swap walls and open cells. In a picture, the light pixels are then the walls.
    wall : str, optional
        The symbols that are walls in text.
    threshold : float, optional
        The gray level, 0 to 255, that divides a picture's dark pixels from its light ones. In a GeoTIFF, cells
        with a lower value than this are walls.
    encoding : str, optional
        That of a text file, such as "cp437". By default chardet tells it.
    cost : bool
        The file's values are costs, and no data, NaN and wall symbols are walls. A GeoTIFF also sets `spacing`.

    Returns
    -------
    Maze

    Raises
    ------
    FormatError
        If the file cannot be read, or could be read in two ways.

    Examples
    --------
    >>> import io
    >>> load(io.StringIO("S,1,E\\n0,0,0")).solve().steps
    4
    """
    options = Options(
        bool(invert),
        wall,
        None if threshold is None else check_number(threshold, "threshold", least=-math.inf),
        bool(cost),
        "utf-8" if isinstance(file, io.TextIOBase) else encoding,  # which is how `opened` copies text
    )
    if cost and (invert or threshold is not None):
        other = "invert" if invert else "threshold"
        raise MazeError(
            f"cost (--cost) reads values and {other} (--{other}) makes walls of them; give one or the other"
        )
    with opened(file) as (stream, path):
        head = stream.read(HEAD_BYTES)
        stream.seek(0)
        reader = next(reader for reader in FILE_READERS if reader.recognizes(head))
        return _built(reader.read(stream, path, reader.checked(options)))


def parse(text: str, *, invert: bool = False, wall: str | None = None) -> Maze:
    """Read a maze from text, as `load` would from a file that held it.

    Parameters
    ----------
    text : str
        Rows of symbols, a table, a list of lists, line art or a Moving AI map.
    invert, wall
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
    if not isinstance(text, (str, bytes)):
        raise FormatError(f"parse() takes text, not {type(text).__name__}; Maze() takes arrays, and load() files")
    return _built(read_text(decode(text) if isinstance(text, bytes) else text, None, Options(bool(invert), wall)))


def _built(reading: Reading) -> Maze:
    try:
        return maze_from(
            reading.origin,
            reading.walls,
            start=reading.start,
            goal=reading.goal,
            diagonal=reading.diagonal,
            cost=reading.cost,
            spacing=reading.spacing,
        )
    except MazeError as error:
        raise FormatError(str(error)) from None
