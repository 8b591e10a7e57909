"""Raster files, through rasterio. It is given their paths, so that masks, .aux.xml and world files count."""

import io
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from ..._errors import FormatError
from ..._grid.codes import Mask
from ..._grid.layout import Window
from ..._libraries import quietly, require
from ..._map.earth import frame_of
from ..._map.view import MapView
from .. import source
from ..inputs import remember
from ..reading import Options
from ..source import check_claim, normalized, size_of
from ..values import chosen_layer
from . import band, local
from .band import Band

SUFFIXES = {"GTiff": ".tif", "HFA": ".img", "GPKG": ".gpkg", "AAIGrid": ".asc"}


def read(stream: IO[bytes], path: Path | None, options: Options) -> MapView:
    with opened(stream, path) as raster:
        return band.read(band_of(raster, options.layer), options)


def is_ascii_grid(text: str) -> bool:
    return local.driver_for(text[: local.HEAD_BYTES].lstrip().encode(errors="replace")) == "AAIGrid"


def read_ascii_grid(text: str, path: Path | None, options: Options) -> MapView:
    """GDAL gets the file itself if that is plain ASCII. Otherwise it gets the text, and we read the .prj."""
    text = text.lstrip()
    stream = io.BytesIO(text.encode(errors="replace"))
    with ExitStack() as stack:
        file = stack.enter_context(open(path, "rb")) if path and path.is_file() else stream
        is_same = normalized(file.read().decode("latin-1")) == text
        raster = stack.enter_context(opened(file if is_same else stream, path if is_same else None))
        _check_numbers(text, raster.height * raster.width)
        plane = band_of(raster, options.layer)
        for name in local.sidecars(path, {path.stem + ".prj"})[:1] if path and not is_same else ():
            with source.opened(name) as (prj, _):
                crs = require("rasterio.crs", "reading a raster").CRS.from_wkt(source.as_text(prj, None))
            plane.frame = frame_of(raster.transform, crs, raster.shape)
        return band.read(plane, options)


def band_of(raster: Any, layer: str | int | None) -> Band:
    """Return a band, which can be read while the raster is open."""
    numbers = bands_of(raster)
    number = numbers[chosen_layer(layer, [raster.descriptions[each - 1] for each in numbers], "band")]
    is_masked = raster.mask_flag_enums[number - 1][0].name != "all_valid"
    # GDAL itself takes an alpha band for a mask only if it is of 8 or 16 unsigned bits.
    alphas = [each for each, kind in enumerate(raster.colorinterp, 1) if kind.name == "alpha"]
    tiles = local.tiles_of(Path(raster.name), number) if raster.driver == "VRT" else None

    def read_window(part: Window) -> tuple[NDArray[Any], Mask]:
        window = (first_row, _), (first_col, _) = tuple((span.start, span.stop) for span in part)
        stored = raster.read(number, window=window)
        no_data = np.full(stored.shape, tiles is not None)
        for top, bottom, left, right in tiles or ():
            rows = slice(max(top - first_row, 0), max(bottom - first_row, 0))
            no_data[rows, max(left - first_col, 0) : max(right - first_col, 0)] = False
        if is_masked:
            no_data |= raster.read_masks(number, window=window) == 0
        for alpha in alphas:
            no_data |= ~(raster.read(alpha, window=window) > 0)
        return stored, no_data

    return Band(
        raster.shape,
        read_window,
        frame_in(raster),
        raster.scales[number - 1],
        raster.offsets[number - 1],
        raster.units[number - 1],
    )


def bands_of(raster: Any) -> list[int]:
    """A GeoPackage keeps one band of bytes as three that are alike."""
    numbers = [number for number, kind in enumerate(raster.colorinterp, 1) if kind.name != "alpha"]
    if raster.driver == "GPKG" and all(np.array_equal(raster.read(1), raster.read(each)) for each in numbers[1:]):
        return numbers[:1]
    return numbers


def frame_in(raster: Any) -> Any:
    if raster.transform.is_identity and (raster.gcps[0] or raster.rpcs):
        raise FormatError("it is placed only by control points, so its cells have no one size; warp it with gdalwarp")
    return frame_of(raster.transform, raster.crs, raster.shape)


@contextmanager
def opened(stream: IO[bytes], path: Path | None, *, by_blocks: bool = False) -> Iterator[Any]:
    """Open a raster. One that is to be read `by_blocks` may have any number of cells."""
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
            check_claim(raster.shape, size, any_size=by_blocks)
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
