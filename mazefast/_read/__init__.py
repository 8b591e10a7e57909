"""`load` and `parse`: they tell the format from the content and hand over to its reader."""

from pathlib import Path

from .._core.checks import check_number
from .._core.maze import Maze
from .._errors import FormatError, MazeError
from . import movingai, npy, ros
from .picture import image
from .picture import maze as picture
from .source import Source, as_text, decode, normalised, opened
from .text import grid as text


def load(file: Source, *, invert: bool = False, wall: str | None = None, threshold: float | None = None) -> Maze:
    """Read a maze from a path or an open file: text, a picture, .npy, a Moving AI map or a ROS map's YAML.

    Each option overrides a guess. `invert` swaps walls and open cells; in a picture it makes the light pixels the
    walls. `wall` lists the symbols that are walls in text. `threshold` is the grey level, 0 to 255, that divides a
    picture's dark pixels from its light ones.
    """
    with opened(file) as (stream, path):
        head = stream.read(64)
        stream.seek(0)
        if image.format_of(head):
            _refuse("a picture", wall=wall)
            return picture.read(
                stream, invert, None if threshold is None else check_number(threshold, "threshold", 255)
            )
        if head.startswith(npy.MAGIC):
            _refuse("an array", wall=wall, threshold=threshold)
            return npy.read(stream, path, invert)
        _refuse("text", threshold=threshold)
        return _from_text(as_text(stream), invert, wall, path.parent if path else Path())


def parse(text: str, *, invert: bool = False, wall: str | None = None) -> Maze:
    """Read a maze from text, as `load` would from a file that held it.

    >>> parse('''
    ...     #####
    ...     S   #
    ...     ###E#''').solve().steps
    4
    """
    if not isinstance(text, (str, bytes)):
        raise FormatError(f"parse() takes text, not {type(text).__name__}; Maze() takes arrays, and load() files")
    return _from_text(decode(text) if isinstance(text, bytes) else text, invert, wall, None)


def _from_text(content: str, invert: bool, wall: str | None, folder: Path | None) -> Maze:
    if wall is not None and not (isinstance(wall, str) and wall):
        raise MazeError(f"wall is {wall!r}; it must be a string of the symbols that are walls, such as '#*'")
    content = normalised(content)
    if movingai.looks_like(content):
        return movingai.read(content, invert, wall)
    if ros.looks_like(content):
        _refuse("a ROS map", wall=wall, invert=invert or None)
        return ros.read(content, folder)
    return text.read(content, invert, wall)


def _refuse(kind: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise FormatError(f"this is {kind}, to which {name} (--{name}) does not apply")
