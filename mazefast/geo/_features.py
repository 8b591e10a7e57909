"""Reading what a user gives as sources: points, features in any coordinate system, or a raster of labels."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from .._check.arrays import as_any_array
from .._check.data_array import is_data_array
from .._errors import EndpointError, FormatError, MazeError
from .._grid.codes import Cell, Floats
from .._libraries import require
from .._map.frame import Frame, cells_across, corners_of, is_in_degrees
from .._read import source
from ._layer import Layer
from ._sources import Shape, Sources, as_labels

GEOJSON_SUFFIXES = ".geojson", ".json"
DEPTHS = {"Point": 0, "LineString": 1, "Polygon": 2}  # of the lists round their points
LONGITUDE_AND_LATITUDE = "OGC:CRS84"


def sources_from(given: Any, shape: Cell, frame: Frame | None) -> Sources:
    is_path = isinstance(given, (str, os.PathLike))
    is_grid = isinstance(given, np.ndarray) and given.shape == shape and (shape[1] != 2 or given.dtype == bool)
    if is_grid or is_data_array(given) or (is_path and Path(given).suffix.lower() not in GEOJSON_SUFFIXES):
        (zones := Layer.of(given, "sources")).check_fits("the raster of sources", shape, frame)
        return Sources(np.empty((0, len(shape))), np.empty(0, np.int32), 0, zones=zones.decoded_by(as_labels))
    listing = Listing(shape, frame)
    listing.add(given)
    return listing.sources()


@dataclass
class Listing:
    """Gathers sources, and numbers them in the order given."""

    shape: Cell
    frame: Frame | None
    count: int = 0
    points: list[Floats] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)

    def sources(self) -> Sources:
        points = np.reshape(self.points, (-1, len(self.shape)))
        return Sources(points, np.array(self.numbers, np.int32), self.count, tuple(self.shapes))

    def add_cell(self, cell: Cell) -> None:
        self._add_points(np.add([cell], 0.5))
        self.count += 1

    def add(self, given: Any) -> None:
        """Add the path of a GeoJSON file, anything with `__geo_interface__`, or points as (x, y)."""
        if self.frame is None:
            raise MazeError("the map has no coordinates of its own, so it cannot place points of the world")
        if isinstance(given, (str, os.PathLike)):
            with source.opened(given) as (stream, _):
                try:
                    self._add_features(json.loads(source.as_text(stream)), None)
                except (json.JSONDecodeError, RecursionError) as error:
                    raise FormatError(f"it is not GeoJSON: {error}") from None
        elif isinstance(given, Mapping):
            self._add_features(given, None)
        elif hasattr(given, "__geo_interface__"):
            self._add_features(given.__geo_interface__, getattr(given, "crs", None) or "")
        elif np.iterable(given) and any(
            hasattr(each, "__geo_interface__") or isinstance(each, Mapping) for each in given
        ):
            for each in given:
                self.add(each)
        else:
            self._add_pairs(given)

    def _add_pairs(self, given: Any) -> None:
        pairs = as_any_array(given)
        if pairs.size and (pairs.dtype.kind not in "iuf" or pairs.ndim > 2 or pairs.shape[-1:] != (2,)):
            raise EndpointError(f"sources is {given!r:.60}; give points as (x, y), features, or a raster of labels")
        for point in self._in_cells(pairs.reshape(-1, 2).astype(float), None):
            self._add_points(point[None])
            self.count += 1

    def _add_points(self, points: Floats) -> None:
        self.points += list(points)
        self.numbers += [self.count] * len(points)

    def _add_features(self, document: Any, crs: Any) -> None:
        """`crs` is "" for the map's own, and None for what a GeoJSON document says."""
        try:
            sources = [list(_simple_parts(geometry)) for geometry in _geometries_in(document)]
            runs = [_runs_in(part) for parts in sources for part in parts]
            crs = _crs_of(document, runs) if crs is None else crs
        except (KeyError, TypeError, ValueError, IndexError, AttributeError) as error:
            raise FormatError(f"the sources are not sound GeoJSON: {type(error).__name__}: {error}") from None
        convert = self._converter(crs)
        for parts in sources:
            for part in parts:
                self._add_part(part, convert)
            self.count += 1

    def _converter(self, crs: Any) -> Any:
        assert self.frame is not None
        if crs == "" or not self.frame.crs:  # On a map with no CRS, coordinates can only be its own.
            return None
        pyproj = require("pyproj", "converting coordinates")
        try:
            return pyproj.Transformer.from_crs(crs, pyproj.CRS.from_wkt(self.frame.crs).to_2d(), always_xy=True)
        except pyproj.exceptions.ProjError as error:
            raise FormatError(f"the sources cannot be put in the raster's coordinates: {error!s:.100}") from None

    def _add_part(self, part: Any, convert: Any) -> None:
        assert self.frame is not None
        runs = _runs_in(part)
        if part["type"].endswith("Point"):
            self._add_points(self._in_cells(runs[0], convert))
            return
        for lap in (-360, 0, 360) if is_in_degrees(self.frame) else (0,):
            placed = [self._in_cells(run, convert, lap) for run in runs]
            if np.isfinite(every := np.concatenate(placed)).all():
                low, high = (np.clip(each, -1, self.shape).astype(int) for each in (every.min(0) - 1, every.max(0) + 2))
                lines, box = [run[:, ::-1].tolist() for run in placed], tuple(map(slice, low.tolist(), high.tolist()))
                kind = "Polygon" if part["type"] == "Polygon" else "MultiLineString"
                self.shapes.append(Shape(self.count, {"type": kind, "coordinates": lines}, box))

    def _in_cells(self, points: Floats, convert: Any, lap: float | None = None) -> Floats:
        """With no `lap`, each longitude is taken the way round the globe that is nearer to the map."""
        assert self.frame is not None
        xs, ys = np.array(convert.transform(*points.T.tolist()) if convert else points.T)
        with np.errstate(invalid="ignore", over="ignore"):
            if lap is None and is_in_degrees(self.frame):
                laps = np.floor((xs - corners_of(self.frame)[:, 0].mean() + 180) / 360)
                xs = xs - 360 * np.where(np.abs(xs) <= 360, laps, 0)
            return np.transpose(cells_across(self.frame, xs + (lap or 0), ys))


def _geometries_in(document: Any) -> list[Any]:
    """Return a geometry for each source. Each feature is one, and so is each member of a bare collection."""
    if document["type"] == "FeatureCollection":
        return [feature["geometry"] for feature in document["features"]]
    if document["type"] == "Feature":
        return [document["geometry"]]
    return list(document["geometries"] if document["type"] == "GeometryCollection" else _simple_parts(document))


def _simple_parts(geometry: Any) -> Iterator[Any]:
    """Yield the points, lines and polygons that a geometry is made of."""
    if geometry is None:
        return
    if geometry["type"] == "GeometryCollection":
        for member in geometry["geometries"]:
            yield from _simple_parts(member)
    elif geometry["type"].removeprefix("Multi") not in DEPTHS:
        raise ValueError(f"{geometry['type']!r:.40} is not a kind of geometry")
    elif geometry["type"].startswith("Multi"):
        yield from (
            {"type": geometry["type"][5:], "coordinates": each} for each in geometry["coordinates"] if len(each)
        )
    elif len(geometry["coordinates"]):
        yield geometry


def _runs_in(part: Any) -> list[Floats]:
    """Return the (x, y) of a point, of a line, or of each ring of a polygon."""
    runs = [[part["coordinates"]]], [part["coordinates"]], part["coordinates"]
    return [np.array([(point[0], point[1]) for point in run], float) for run in runs[DEPTHS[part["type"]]]]


def _crs_of(document: Any, runs: list[list[Floats]]) -> str:
    """GeoJSON is in degrees unless it names a CRS. Numbers too large for degrees can only be the map's own."""
    if document.get("crs"):
        return str(document["crs"]["properties"]["name"])
    are_degrees = [(np.abs(run) <= 360).all() for some in runs for run in some]
    return LONGITUDE_AND_LATITUDE if any(are_degrees) else ""
