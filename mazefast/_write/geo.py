"""Georeferenced output, through rasterio: a route as GeoJSON, and a field as a GeoTIFF."""

import json
import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import IO, Any

import numpy as np

from .._errors import FormatError
from .._grid.codes import Cell, Floats
from .._grid.layout import Window
from .._libraries import quietly, require
from .._map.frame import Frame, transform_of
from .data import facts_of
from .heat import AnyField
from .scene import Scene

DECIMALS = 7  # of a degree: about a centimeter
LONGEST_LEG = 16  # cells; a line that is straight on the raster bends in degrees
CACHE_BYTES = 64 << 20
NO_DATA = {"f": np.nan, "i": -1, "u": 0}  # by the kind of number
LAYOUT: dict[str, Any] = {
    "driver": "GTiff",
    "tiled": True,
    "interleave": "band",
    "compress": "deflate",
    "zlevel": 1,
    "bigtiff": "if_safer",
}


def write_geojson(stream: IO[bytes], scene: Scene) -> None:
    write_features(stream, [scene], None)


def write_features(stream: IO[bytes], scenes: list[Scene], titles: list[str] | None) -> None:
    """Write routes as RFC 7946 GeoJSON: WGS 84 longitude and latitude, with lines cut at the antimeridian."""
    features = [_feature(scene, {"title": titles[number]} if titles else {}) for number, scene in enumerate(scenes)]
    stream.write(json.dumps({"type": "FeatureCollection", "features": features}).encode() + b"\n")


def _feature(scene: Scene, properties: dict[str, str]) -> dict[str, Any]:
    frame, route = scene.maze.frame, scene.result
    if route is None:
        raise FormatError("a .geojson holds a route, so save a Solution, not its Maze")
    if frame is None or frame.crs is None:
        raise FormatError("a .geojson is in longitude and latitude, so the maze must come from a GeoTIFF with a CRS")
    warp, geometry = require("rasterio.warp", "writing a .geojson"), None
    if len(scene.path):
        cells = scene.points_along(LONGEST_LEG) if scene.is_line else scene.path
        points = frame.to_world(cells if len(cells) > 1 else cells.repeat(2, axis=0))
        try:
            degrees = np.asarray_chkfinite(warp.transform(frame.crs, "EPSG:4326", *points.T))
        except Exception as error:  # PROJ's errors share no public class
            raise FormatError(f"the route cannot be put in longitude and latitude: {error!s:.100}") from None
        geometry = _line_through(*degrees)
    return {"type": "Feature", "geometry": geometry, "properties": properties | facts_of(route)}


def _line_through(longitudes: Floats, latitudes: Floats) -> dict[str, Any]:
    longitudes = np.unwrap(longitudes, period=360)
    laps = np.floor((longitudes + 180) / 360)  # how many times round the globe each point lies
    points, parts = np.column_stack([longitudes - 360 * laps, latitudes]).round(DECIMALS).tolist(), []
    for begin, end in pairwise([0, *(np.flatnonzero(np.diff(laps)) + 1).tolist(), len(points)]):
        parts.append(points[begin:end])
        if begin:
            edge = math.copysign(180, laps[begin] - laps[begin - 1])
            share = (edge - points[begin - 1][0]) / (longitudes[begin] - longitudes[begin - 1])
            latitude = round(float(latitudes[begin - 1] + share * (latitudes[begin] - latitudes[begin - 1])), DECIMALS)
            parts[-2].append([edge, latitude])
            parts[-1].insert(0, [-edge, latitude])
    parts = [part for part in parts if part.count(part[0]) < len(part)] or parts[:1]  # an end may lie on the cut
    if len(parts) == 1:
        return {"type": "LineString", "coordinates": parts[0]}
    return {"type": "MultiLineString", "coordinates": parts}


def write_field(stream: IO[bytes], field: AnyField) -> None:
    """Write a field as a float64 GeoTIFF, with NaN where a cell has no distance. A volume gets one band per layer."""
    bands = np.where(np.isinf(field.distance), np.nan, field.distance).reshape(-1, *field.distance.shape[-2:])
    with quietly(), require("rasterio", "writing a .tif").MemoryFile() as file:  # It warns if a raster has no place.
        with file.open(**_profile(bands.shape, bands.dtype, field.maze.frame)) as raster:
            raster.write(bands)
        with file.open() as raster:
            _check_whole(raster, len(file))
        stream.write(file.getbuffer())


@contextmanager
def tiled_tiff(path: Path, shape: Cell, dtype: Any, frame: Frame | None) -> Iterator[Callable[[Window, Any], None]]:
    """Yield a function that writes a window of all the bands. `shape` is (bands, rows, cols), or (rows, cols)."""
    rasterio = require("rasterio", "writing a .tif")

    def write(window: Window, values: Any) -> None:
        bands = values.reshape(-1, *values.shape[-2:])
        raster.write(bands, window=rasterio.windows.Window.from_slices(*window[-2:]))

    try:
        with quietly("rasterio._env"), rasterio.Env(GDAL_CACHEMAX=CACHE_BYTES):
            with rasterio.open(path, "w", **_profile((1, *shape)[-3:], np.dtype(dtype), frame)) as raster:
                yield write
            with rasterio.open(path, driver="GTiff") as written:
                _check_whole(written, path.stat().st_size)
    except rasterio.errors.RasterioError as error:
        raise OSError(str(error.__cause__ or error)) from None
    finally:
        remove_sidecars(path)


def _profile(shape: Cell, dtype: np.dtype[Any], frame: Frame | None) -> dict[str, Any]:
    profile = dict(zip(("count", "height", "width"), shape, strict=True)) | LAYOUT | {"dtype": dtype.name}
    profile |= {"nodata": NO_DATA[dtype.kind], "predictor": 3 if dtype.kind == "f" else 2}
    if frame is not None:
        profile |= {"transform": require("rasterio", "writing a .tif").Affine(*transform_of(frame)), "crs": frame.crs}
    return profile


def _check_whole(raster: Any, size: int) -> None:
    """GDAL writes its last tiles as it closes the file, and reports no failure then."""
    if len(raster.files) > 1:  # GDAL has put the CRS in a second file.
        raise FormatError("a .tif cannot hold this raster's CRS; save the field's distance with rasterio")
    for (row, col), _ in raster.block_windows():
        parts = [raster.get_tag_item(f"BLOCK_{name}_{col}_{row}", "TIFF", raster.count) for name in ("OFFSET", "SIZE")]
        if not all(parts) or sum(map(int, parts)) > size:
            raise OSError("it was cut short; the disk may be full")


def remove_sidecars(file: str | os.PathLike[str]) -> None:
    """Remove the overviews, mask and statistics of the raster that a file used to hold, as GDAL does on writing."""
    for ending in (".ovr", ".msk", ".msk.ovr", ".aux.xml"):
        stale = Path(os.fspath(file) + ending)
        try:
            stale.unlink(missing_ok=True)
        except OSError as error:
            raise FormatError(f"{stale} is now out of date, but cannot be removed: {error.strerror}") from None
