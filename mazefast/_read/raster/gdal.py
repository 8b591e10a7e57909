"""Raster files, through rasterio. It is given their paths, so that masks, .aux.xml and world files count."""

import io
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np

from ..._errors import FormatError, warn
from ..._libraries import quietly, require
from ..inputs import remember
from ..reading import Options, Reading
from ..source import check_claim, normalized, size_of
from ..values import chosen_layer
from . import band, local
from .band import Band
from .ground import frame_of

SUFFIXES = {"GTiff": ".tif", "HFA": ".img", "GPKG": ".gpkg", "AAIGrid": ".asc"}


def read(stream: IO[bytes], path: Path | None, options: Options) -> Reading:
    return band.read(read_band(stream, path, options.layer), options)


def is_ascii_grid(text: str) -> bool:
    return local.driver_for(text[: local.HEAD_BYTES].lstrip().encode(errors="replace")) == "AAIGrid"


def read_ascii_grid(text: str, path: Path | None, options: Options) -> Reading:
    """As in any text, the lower of two values is open. GDAL gets the file itself, unless it would not know it."""
    text = text.lstrip()
    stream = io.BytesIO(text.encode(errors="replace"))
    with ExitStack() as stack:
        file = stack.enter_context(open(path, "rb")) if path and path.is_file() else stream
        is_same = normalized(file.read().decode("latin-1")) == text
        if not is_same and path and local.sidecars(path, {path.stem + ".prj"}):
            warn(f"{path} is not plain ASCII, so it is read without its .prj")
        plane = read_band(file if is_same else stream, path if is_same else None, options.layer)
    _check_numbers(text, plane.stored.size)
    return band.read(plane, options, max)


def read_band(stream: IO[bytes], path: Path | None, layer: str | int | None) -> Band:
    with opened(stream, path) as raster:
        numbers = bands_of(raster)
        number = numbers[chosen_layer(layer, [raster.descriptions[each - 1] for each in numbers], "band")]
        is_whole = raster.mask_flag_enums[number - 1][0].name == "all_valid"
        values, no_data = raster.read(number), False if is_whole else raster.read_masks(number) == 0
        return Band(values, no_data, frame_in(raster), raster.scales[number - 1], raster.offsets[number - 1])


def bands_of(raster: Any) -> list[int]:
    """A GeoPackage keeps one band of bytes as three that are alike."""
    numbers = [number for number, kind in enumerate(raster.colorinterp, 1) if kind.name != "alpha"]
    if raster.driver == "GPKG" and all(np.array_equal(raster.read(1), raster.read(each)) for each in numbers[1:]):
        return numbers[:1]
    return numbers


def frame_in(raster: Any) -> Any:
    if raster.transform.is_identity and (raster.gcps[0] or raster.rpcs):
        warn("this raster is placed only by control points, so it is read without its place; reproject it first")
        return None
    return frame_of(raster.transform, raster.crs, raster.shape)


@contextmanager
def opened(stream: IO[bytes], path: Path | None) -> Iterator[Any]:
    rasterio, driver, path = require("rasterio", "reading a raster"), _driver_of(stream), on_disk(stream, path)
    options = {"DATATYPE": "Float64"} if driver == "AAIGrid" else {}
    try:
        with ExitStack() as stack:
            stack.enter_context(rasterio.Env())
            sources = set() if path is None else local.local_files(path)
            if path is not None:
                file, size = path, sum(each.stat().st_size for each in sources)
            elif driver in SUFFIXES:
                size = size_of(stream)
                file = stack.enter_context(rasterio.MemoryFile(stream.read(), ext=SUFFIXES[driver])).name
            else:
                raise FormatError("this is a .vrt, whose cells are in other files; give load() its path")
            with quietly("rasterio._env"):  # of a raster that has no place
                raster = stack.enter_context(rasterio.open(file, driver=driver, **options))
            for each in (*sources, *raster.files):
                remember(each)
            if not raster.count:
                tables = ", ".join(name.rpartition(":")[2] for name in raster.subdatasets)
                raise FormatError(f"it holds several rasters ({tables}); save one on its own with gdal_translate")
            check_claim(raster.shape, size)
            yield raster
    except (rasterio.errors.RasterioError, rasterio.errors.CRSError, UnicodeError) as error:
        raise FormatError(f"this raster is truncated or damaged: {error.__cause__ or error}") from None
    finally:
        stream.seek(0)


def on_disk(stream: IO[bytes], path: Path | None) -> Path | None:
    """The file that holds just these bytes. An open file's name may be that of an archive, or of a member of one."""
    if path is None or not path.is_file():
        return None
    if isinstance(stream, io.BytesIO) and (
        path.stat().st_size != size_of(stream) or path.read_bytes() != stream.getvalue()
    ):
        return None
    return path.absolute()


def _driver_of(stream: IO[bytes]) -> str:
    stream.seek(0)
    driver = local.driver_for(stream.read(local.HEAD_BYTES))
    stream.seek(0)
    if driver is None:
        raise FormatError("it begins as a raster does, but its header is damaged")
    return driver


def _check_numbers(text: str, cells: int) -> None:
    """In an ASCII grid, GDAL reads a word as 0, and passes over any numbers too many."""
    count = 0
    for number, line in enumerate(text.split("\n"), 1):
        if count or not re.fullmatch(r"(?i)\s*(n(cols|rows)|[xy]ll\w+|cellsize|d[xy]|nodata_value)\s+\S+\s*", line):
            if word := re.search(r"[^-+.,0-9eE\s]\S*", re.sub("(?i)nan", "", line)):
                raise FormatError(f"line {number}: {word[0][:20]!r} is not a number")
            count += len(line.split())
    if count != cells:
        raise FormatError(f"it has {count:,} values, but its header says {cells:,}")
