"""The tables of readers. The first that recognizes a file reads it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from .._errors import FormatError, MazeError
from . import movingai, npy, ros, tiff
from .picture import image
from .picture import maze as picture
from .reading import Options, Reading
from .source import as_text, normalized
from .text import costs, grid


@dataclass(frozen=True)
class Reader:
    kind: str  # for messages
    recognizes: Callable[[Any], object]  # a file's first 64 bytes, or the whole of a text
    read: Callable[[Any, Path | None, Options], Reading]  # a stream or a text, and its path
    takes: tuple[str, ...]  # the options that it honors

    def checked(self, options: Options) -> Options:
        for name, value in vars(options).items():
            if name not in self.takes and value is not None and value is not False:
                raise FormatError(f"this is {self.kind}, to which {name} (--{name}) does not apply")
        return options


def read_text(text: str, path: Path | None, options: Options) -> Reading:
    if options.wall is not None and not (isinstance(options.wall, str) and options.wall):
        raise MazeError(f"wall is {options.wall!r}; it must be a string of the symbols that are walls, such as '#*'")
    text = normalized(text)
    reader = next(reader for reader in TEXT_READERS if reader.recognizes(text))
    return reader.read(text, path, reader.checked(options))


def _read_text_file(stream: IO[bytes], path: Path | None, options: Options) -> Reading:
    return read_text(as_text(stream), path or Path("-"), options)


def _read_cells(text: str, path: Path | None, options: Options) -> Reading:
    return (costs.read if options.cost else grid.read)(text, path, options)


FILE_READERS = (
    Reader("a picture", tiff.looks_like, tiff.read, ("invert", "threshold", "cost")),
    Reader("a picture", image.format_of, picture.read, ("invert", "threshold", "cost")),
    Reader("an array", npy.looks_like, npy.read, ("invert", "cost")),
    Reader("text", bool, _read_text_file, ("invert", "wall", "cost")),
)
TEXT_READERS = (
    Reader("a Moving AI map", movingai.looks_like, movingai.read, ("invert", "wall")),
    Reader("a ROS map", ros.looks_like, ros.read, ()),
    Reader("text", lambda text: True, _read_cells, ("invert", "wall", "cost")),
)
