"""Isochrones: the outline of all cells within each level of a field."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from .._check.arrays import as_any_array
from .._errors import MazeError
from .._grid.codes import Floats
from .._libraries import require
from .._map.frame import Frame
from .._write.geo import CACHE_BYTES, DECIMALS, LONGEST_LEG, tiled_tiff
from ._layer import Layer, windows_of


def check_levels(levels: Any, frame: Frame | None) -> list[float]:
    values = as_any_array(levels)
    if values.dtype.kind not in "iuf" or values.ndim > 1 or not values.size or not np.isfinite(values).all():
        raise MazeError(f"levels is {levels!r:.40}; it must be a finite number, or a list of them")
    if frame is None or frame.crs is None:
        raise MazeError("isochrones are in longitude and latitude, so the raster must have a CRS")
    return [float(level) for level in values.ravel()]


def outlines(distance: Layer, levels: Any) -> dict[str, Any]:
    """GDAL traces a file row by row, so each level's cells are written to one, and no process holds them all."""
    levels, frame = check_levels(levels, distance.frame), distance.frame
    rasterio, features = (require(name, "drawing isochrones") for name in ("rasterio", "rasterio.features"))
    assert frame is not None
    with tempfile.TemporaryDirectory(prefix="mazefast-") as folder:
        path, unplaced = Path(folder) / "levels.tif", Frame(1, (0, 0, 0), frame.shape, (1, 0, 0, 0, -1, 0))
        with tiled_tiff(path, (len(levels), *distance.shape), np.uint8, unplaced) as write:
            for window in windows_of(distance.chunks).values():
                write(window, (distance.read(window) <= np.reshape(levels, (-1, 1, 1))).view(np.uint8))
        with rasterio.Env(GDAL_CACHEMAX=CACHE_BYTES), rasterio.open(path) as raster:
            bands = (rasterio.band(raster, number) for number in raster.indexes)
            areas = [[area["coordinates"] for area, _ in features.shapes(band, band)] for band in bands]
    return {
        "type": "FeatureCollection",
        "features": [
            {"type": "Feature", "geometry": _in_degrees(polygons, frame), "properties": {"level": level}}
            for level, polygons in zip(levels, areas, strict=True)
        ],
    }


def _in_degrees(polygons: list[Any], frame: Frame) -> dict[str, Any] | None:
    """Return polygons as RFC 7946 has them: cut at the antimeridian, and with the inside on the left of each ring."""
    if not polygons:
        return None
    placed = [[_in_world(np.array(ring), frame).tolist() for ring in polygon] for polygon in polygons]
    geometry = {"type": "MultiPolygon", "coordinates": placed}
    geometry = require("rasterio.warp", "drawing isochrones").transform_geom(frame.crs, "EPSG:4326", geometry)
    polygons = geometry["coordinates"] if geometry["type"] == "MultiPolygon" else [geometry["coordinates"]]
    turned = [[_turned(np.array(ring), number == 0) for number, ring in enumerate(rings)] for rings in polygons]
    return {"type": "MultiPolygon", "coordinates": turned}


def _in_world(ring: Floats, frame: Frame) -> Floats:
    """Place a ring that was traced as (col, -row). Long sides get more points, since they bend in degrees."""
    corners = ring[:, ::-1] * (-1, 1) - 0.5
    positions = np.r_[0, np.cumsum(np.ceil(np.abs(np.diff(corners, axis=0)).max(axis=1) / LONGEST_LEG))]
    points = [np.interp(np.arange(positions[-1] + 1), positions, axis) for axis in corners.T]
    return frame.to_world(np.transpose(points))


def _turned(ring: Floats, is_outer: bool) -> list[Any]:
    xs, ys = (ring - ring[0]).T
    is_counterclockwise = np.dot(xs[:-1], ys[1:]) > np.dot(xs[1:], ys[:-1])
    return list((ring if is_counterclockwise == is_outer else ring[::-1]).round(DECIMALS).tolist())
