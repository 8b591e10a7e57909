"""The tables of readers. The first that recognizes a file reads it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from .._check.data_array import is_data_array
from .._errors import FormatError
from .._map.view import MapView
from . import matlab, movingai, notes, npy, npz, rooms, ros, sheet, tiff, tiled, unread
from .picture import image, vector
from .picture import maze as picture
from .raster import gdal, local, xarray
from .reading import Options, Reading
from .source import as_text, normalized
from .text import costs, grid, several

HEAD_BYTES = local.HEAD_BYTES
RASTER_OPTIONS = "invert", "wall", "threshold", "cost", "layer"


@dataclass(frozen=True)
class Reader:
    kind: str  # for messages
    recognizes: Callable[[Any], object]  # a file's head, or the whole of a text
    read: Callable[[Any, Path | None, Options], Reading | MapView]  # It takes a stream or a text, and its path.
    takes: tuple[str, ...]  # the options that it honors

    def checked(self, options: Options) -> Options:
        for name, value in vars(options).items():
            if name not in (*self.takes, "literal", "floor", "classes") and value is not None and value is not False:
                raise FormatError(f"this is {self.kind}, to which {name} (--{name}) does not apply")
        return options


def read_text(text: str, path: Path | None, options: Options) -> Reading | MapView:
    text = normalized(text)
    reader = next(reader for reader in TEXT_READERS if reader.recognizes(text))
    return reader.read(text, path, reader.checked(options))


def _read_text_file(stream: IO[bytes], path: Path | None, options: Options) -> Reading | MapView:
    unread.check_bytes(stream.read(HEAD_BYTES))
    return read_text(as_text(stream, options.encoding), path or Path("-"), replace(options, encoding=None))


def _read_sheet(stream: IO[bytes], path: Path | None, options: Options) -> Reading | MapView:
    return read_text(sheet.as_csv(stream, options.layer, is_trimmed=options.cost), path, replace(options, layer=None))


def _read_cells(text: str, path: Path | None, options: Options) -> Reading:
    unread.check_text(text)
    text = notes.without_footer(text, options)
    text, remark = (text, "") if options.literal and not options.layer else several.the_maze_in(text, options.layer)
    reading = (costs.read if options.cost else grid.read)(text, path, options)
    return replace(reading, source=replace(reading.source, summary=reading.source.summary + remark))


DATA_ARRAY = Reader("a DataArray", is_data_array, xarray.read, RASTER_OPTIONS)
FILE_READERS = (
    Reader("a TIFF", tiff.looks_like, tiff.read, RASTER_OPTIONS),
    Reader(
        "a raster",
        lambda head: local.driver_for(head) not in (None, "AAIGrid"),
        gdal.read,
        (*RASTER_OPTIONS, "encoding"),
    ),
    Reader("a picture", image.format_of, picture.read, ("invert", "wall", "threshold", "cost")),
    Reader("a PDF", lambda head: head.startswith(b"%PDF-"), vector.read_pdf, ("invert", "wall", "threshold")),
    Reader("an array", npy.looks_like, npy.read, ("invert", "wall", "cost")),
    Reader("a whole maze", npz.looks_like, npz.read, ()),
    Reader("a MATLAB file", matlab.looks_like, matlab.read, ("invert", "wall", "cost", "layer")),
    Reader("a spreadsheet", sheet.looks_like, _read_sheet, ("invert", "wall", "cost", "layer")),
    Reader("a micromouse maze", rooms.is_micromouse, rooms.read_micromouse, ()),
    Reader("text", bool, _read_text_file, ("invert", "wall", "threshold", "cost", "encoding", "layer", "unknown")),
)
TEXT_READERS = (
    Reader("a Moving AI map", movingai.looks_like, movingai.read, ("invert", "wall")),
    Reader("a Moving AI volume", movingai.is_volume, movingai.read_volume, ("invert",)),
    Reader("an ASCII raster", gdal.is_ascii_grid, gdal.read_ascii_grid, RASTER_OPTIONS),
    Reader("a Tiled map", tiled.looks_like, tiled.read, ("invert", "wall", "cost", "layer")),
    Reader("an SVG", vector.is_svg, vector.read_svg, ("invert", "wall", "threshold")),
    Reader("a ROS map", ros.looks_like, ros.read, ("wall", "unknown")),
    Reader("pyamaze's list of rooms", rooms.is_pyamaze, rooms.read_pyamaze, ()),
    Reader("a hex digit for each room", rooms.is_hex, rooms.read_hex, ()),
    Reader("text", lambda text: True, _read_cells, ("invert", "wall", "cost", "layer")),
)
