"""Georeferenced output, through rasterio: a route as GeoJSON, and a field as a GeoTIFF."""

import json
import math
import os
from itertools import pairwise
from pathlib import Path
from typing import IO, Any

import numpy as np

from .._errors import FormatError
from .._grid.codes import Floats
from .._libraries import quietly, require
from .data import facts_of
from .heat import AnyField
from .scene import Scene

DECIMALS = 7  # of a degree: about a centimeter
LONGEST_LEG = 16  # cells; a line that is straight on the raster bends in degrees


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
    rasterio, frame = require("rasterio", "writing a .tif"), field.maze.frame
    bands = np.where(np.isinf(field.distance), np.nan, field.distance).reshape(-1, *field.distance.shape[-2:])
    count, height, width = bands.shape
    profile = {"count": count, "height": height, "width": width, "dtype": "float64", "nodata": np.nan}
    if frame is not None:
        corner, across, down = frame.to_world(np.array([(0, 0), (0, 1), (1, 0)]) - 0.5)
        transform = frame.transform or np.transpose([across - corner, down - corner, corner]).ravel()
        profile |= {"transform": rasterio.Affine(*transform), "crs": frame.crs}
    with quietly(), rasterio.MemoryFile() as file:  # rasterio warns if a raster has no georeference
        with file.open(driver="GTiff", compress="deflate", predictor=3, bigtiff="if_safer", **profile) as raster:
            raster.write(bands)
        with file.open() as raster:
            if len(raster.files) > 1:  # GDAL has put the CRS in a second file.
                raise FormatError("a .tif cannot hold this raster's CRS; save the field's distance with rasterio")
        stream.write(file.getbuffer())


def remove_sidecars(file: str | os.PathLike[str]) -> None:
    """Remove the overviews, mask and statistics of the raster that a file used to hold, as GDAL does on writing."""
    for ending in (".ovr", ".msk", ".msk.ovr", ".aux.xml"):
        stale = Path(os.fspath(file) + ending)
        try:
            stale.unlink(missing_ok=True)
        except OSError as error:
            raise FormatError(f"{stale} is now out of date, but cannot be removed: {error.strerror}") from None
