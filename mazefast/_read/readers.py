"""The tables of readers. The first that recognizes a file reads it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from .._errors import FormatError, MazeError
from . import movingai, npy, rooms, ros, sheet, tiff, unread
from .picture import image, vector
from .picture import maze as picture
from .reading import Options, Reading
from .source import as_text, normalized
from .text import costs, grid

HEAD_BYTES = 64


@dataclass(frozen=True)
class Reader:
    kind: str  # for messages
    recognizes: Callable[[Any], object]  # a file's head, or the whole of a text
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
    unread.check_bytes(stream.read(HEAD_BYTES))
    return read_text(as_text(stream, options.encoding), path or Path("-"), replace(options, encoding=None))


def _read_sheet(stream: IO[bytes], path: Path | None, options: Options) -> Reading:
    return read_text(sheet.as_csv(stream), path, options)


def _read_cells(text: str, path: Path | None, options: Options) -> Reading:
    unread.check_text(text)
    return (costs.read if options.cost else grid.read)(text, path, options)


FILE_READERS = (
    Reader("a TIFF", tiff.looks_like, tiff.read, ("invert", "threshold", "cost")),
    Reader("a picture", image.format_of, picture.read, ("invert", "threshold", "cost")),
    Reader("a PDF", lambda head: head.startswith(b"%PDF-"), vector.read_pdf, ("invert", "threshold")),
    Reader("an array", npy.looks_like, npy.read, ("invert", "cost")),
    Reader("a spreadsheet", sheet.looks_like, _read_sheet, ("invert", "wall", "cost")),
    Reader("a micromouse maze", rooms.is_micromouse, rooms.read_micromouse, ()),
    Reader("text", bool, _read_text_file, ("invert", "wall", "threshold", "cost", "encoding")),
)
TEXT_READERS = (
    Reader("a Moving AI map", movingai.looks_like, movingai.read, ("invert", "wall")),
    Reader("an SVG", vector.is_svg, vector.read_svg, ("invert", "threshold")),
    Reader("a ROS map", ros.looks_like, ros.read, ()),
    Reader("pyamaze's list of rooms", rooms.is_pyamaze, rooms.read_pyamaze, ()),
    Reader("a hex digit for each room", rooms.is_hex, rooms.read_hex, ()),
    Reader("text", lambda text: True, _read_cells, ("invert", "wall", "cost")),
)
