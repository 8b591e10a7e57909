"""Georeferenced rasters, through rasterio, which does all that concerns TIFF and projections."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from .._core.origin import Origin
from .._errors import FormatError, require, warn
from .._frame import Frame
from .reading import Options, Reading, as_costs
from .source import check_cells

MOST_STRETCH = 0.01  # the share by which cells' true sizes may differ from `spacing` without a warning
MOST_SCALE_ERROR = 0.03  # past this, as in Web Mercator, a projection's meters are not taken for the ground's
MOST_SHEAR = 1e-6  # what rounding leaves in the transform of a rotated raster


@contextmanager
def _opened(stream: IO[bytes]) -> Iterator[Any]:
    rasterio = require("rasterio", "reading a GeoTIFF")
    try:
        with rasterio.Env(GDAL_CACHEMAX=64), rasterio.open(stream, driver="GTiff") as raster:
            check_cells(*raster.shape)
            yield raster
    except rasterio.errors.RasterioError as error:
        raise FormatError(f"this GeoTIFF is truncated or damaged: {error.__cause__ or error}") from None
    finally:
        stream.seek(0)


def read(stream: IO[bytes], options: Options) -> Reading:
    with _opened(stream) as raster:
        bands = [kind for kind in raster.colorinterp if kind.name != "alpha"]
        if len(bands) != 1:
            raise FormatError(f"it has {len(bands)} bands, and only one can be costs; save that one on its own")
        values, missing, frame = raster.read(1), _missing(raster), _frame_of(raster)
        if (raster.scales[0], raster.offsets[0]) != (1, 0):
            values = values * raster.scales[0] + raster.offsets[0]
        if options.threshold is not None:
            walls = missing | (values != values) | ((values < options.threshold) != options.invert)
            words = f"values {'from' if options.invert else 'below'} {options.threshold:g} and no data are walls"
            return Reading(walls, Origin(words, frame=frame))
        spacing, words = _spacing_of(raster, frame)
    reading = as_costs(values, missing, Origin(f"values are costs, no data is wall, {words}", frame=frame))
    return replace(reading, spacing=spacing)


def placed(reading: Reading, stream: IO[bytes], options: Options) -> Reading:
    """A raster that was read as a picture, with its frame. A picture knows nothing of cells with no data."""
    stream.seek(0)
    with _opened(stream) as raster:
        if raster.count == 1 and np.any(missing := _missing(raster)) and not np.all(missing):
            values = raster.read(1)
            walls = missing | ((values < values[~missing].max()) != options.invert)
            words = f"no data and the {'higher' if options.invert else 'lower'} of two values are walls"
            return Reading(walls, Origin(words, frame=_frame_of(raster)))
        return replace(reading, origin=replace(reading.origin, frame=_frame_of(raster)))


def has_many_values(stream: IO[bytes]) -> bool:
    with _opened(stream) as raster:
        return are_many(np.moveaxis(raster.read(), 0, -1)[None, ~np.broadcast_to(_missing(raster), raster.shape)])


def are_many(pixels: NDArray[Any]) -> bool:
    """Whether an array of rows and columns, and perhaps bands, holds more than two different pixels."""
    rest = pixels.reshape(pixels.shape[0] * pixels.shape[1], math.prod(pixels.shape[2:]))
    for _ in range(2):
        rest = rest[(rest != rest[:1]).any(axis=1)]
    return len(rest) > 0


def _missing(raster: Any) -> Any:
    return raster.read_masks(1) == 0 if raster.mask_flag_enums[0][0].name != "all_valid" else False


def _frame_of(raster: Any) -> Frame:
    a, b, c, d, e, f = transform = tuple(raster.transform)[:6]
    if not abs(a * e - b * d) > 0:
        raise FormatError("its transform gives its cells no area")
    lower_left = c + b * raster.height, f + e * raster.height, math.atan2(d, a)
    return Frame(math.hypot(a, d), lower_left, raster.shape, transform, raster.crs.to_wkt() if raster.crs else None)


def _spacing_of(raster: Any, frame: Frame) -> tuple[tuple[float, float], str]:
    """A cell's height and width in meters, and how they were found."""
    rows, cols = raster.shape
    if raster.crs and raster.crs.is_geographic:
        return _at_the_middle(raster, frame, "in degrees")
    a, b, _, d, e, _ = tuple(raster.transform)[:6]
    if abs(a * b + d * e) > MOST_SHEAR * abs(a * e - b * d):
        raise FormatError("its cells are sheared, not rectangles; reproject it first")
    unit = raster.crs.units_factor[1] if raster.crs else 1
    height, width = unit * math.hypot(b, e), unit * math.hypot(a, d)
    with suppress(FormatError):  # a local CRS has no place on the Earth
        measured = _on_the_ground(raster, frame, rows / 2, cols / 2) if raster.crs else (height, width)
        if max(abs(measured[0] / height - 1), abs(measured[1] / width - 1)) > MOST_SCALE_ERROR:
            return _at_the_middle(raster, frame, "in a projection that stretches lengths")
    return (height, width), f"cells are {width:.4g} x {height:.4g}{' m' if raster.crs else ', with no CRS'}"


def _at_the_middle(raster: Any, frame: Frame, kind: str) -> tuple[tuple[float, float], str]:
    rows, cols = raster.shape
    height, width = _on_the_ground(raster, frame, rows / 2, cols / 2)
    edges = [_on_the_ground(raster, frame, row, cols / 2)[1] for row in (0, rows - 1)]
    if (stretch := max(abs(edge / width - 1) for edge in edges)) > MOST_STRETCH:
        warn(
            f"this raster is {kind}, and its cells' width changes by {stretch:.0%} between its middle and its edge, "
            "so lengths there are off by as much; reproject it first"
        )
    return (height, width), f"{kind}, so cells are taken as {width:.4g} x {height:.4g} m, as at its middle"


def _on_the_ground(raster: Any, frame: Frame, row: float, col: float) -> tuple[float, float]:
    """A cell's height and width, measured between its sides in coordinates centered on the Earth."""
    xs, ys = frame.to_world([(row - 0.5, col), (row + 0.5, col), (row, col - 0.5), (row, col + 0.5)]).T
    warp = require("rasterio.warp", "reading a GeoTIFF")
    try:
        top, bottom, left, right = np.transpose(warp.transform(raster.crs, "EPSG:4978", xs, ys, np.zeros(4)))
    except Exception as error:  # PROJ's errors share no public class
        raise FormatError(f"its cells cannot be measured in meters ({error}); reproject it first") from None
    return math.dist(top, bottom), math.dist(left, right)
