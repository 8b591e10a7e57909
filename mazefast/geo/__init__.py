"""Travel over rasters: times to the nearest source, catchments, isochrones and hikes. It needs the extra `geo`."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._check.data_array import is_data_array, map_axes
from .._check.options import check_movement
from .._check.values import check_number
from .._errors import MazeError
from .._internal import grid_map_of, maze_on
from .._libraries import require
from .._map.earth import options_on_earth
from .._map.frame import Frame, transform_of
from .._map.source import SourceInfo
from .._map.view import MapView
from .._maze import Maze
from .._queries.field import flood_window
from .._queries.field_data import FieldQuestion
from .._read.classes import check_classes
from .._read.raster.xarray import plane_of
from .._read.reading import Options
from ._block import arrays_of
from ._features import sources_from
from ._layer import Layer
from ._outlines import outlines
from ._rounds import BlockField, Question
from ._slopes import FLAT_PACE, heights_of, sloped_map
from ._travel import open_map, open_sources, place_of, with_slopes

__all__ = ["cost_distance", "hiking", "isochrones"]

Raster = str | os.PathLike[str] | Any


def cost_distance(
    raster: Raster,
    sources: Any,
    *,
    cost: Mapping[Any, float] | None = None,
    elevation: Raster | None = None,
    snap: float = 0,
    limit: float | None = None,
    outward: bool = False,
) -> Any:
    """Measure the cost from every cell of a raster to the nearest source, and say which source that is.

    Parameters
    ----------
    raster : path or xarray.DataArray
        The cost of a meter in each cell, such as minutes. No data is a wall.
    sources : list of (x, y), features, or a raster of labels
        Points in the raster's coordinates; or anything with ``__geo_interface__``, or GeoJSON, as a dict or a file.
        Features are converted from their `crs`, and GeoJSON from longitude and latitude. A line or an area counts with
        every cell that it touches. In a raster of labels, each cell that is not 0 is a source.
    cost : dict, optional
        The raster holds classes, and this gives the cost of each, as in ``{41: 0.012, 11: inf}``.
    elevation : path or xarray.DataArray, optional
        Heights on the same cells. Each step is then slowed by Tobler's hiking function, relative to flat ground.
    snap : float
        A source on no data or off the map is moved to the nearest open cell, if that is within so many meters.
    limit : float, optional
        The greatest cost wanted.
    outward : bool
        Measure journeys from the sources, not to them. That matters only with `elevation`.

    Returns
    -------
    xarray.Dataset
        On the raster's coordinates. `distance` is NaN where a cell has none. `nearest` is the source's number, counted
        from 0, or its label; and -1 where there is none.

    Raises
    ------
    EndpointError
        If sources have no open cell. It lists their numbers.

    Notes
    -----
    A chunked DataArray, or a file of over 2**24 cells, is solved block by block on the current Dask scheduler. The
    distances are the same. The call settles the seams between the blocks, and the result's arrays are lazy.

    Examples
    --------
    Two clinics stand on a road of five cells, each 100 m long, where a meter takes 0.01 minutes.

    >>> import xarray
    >>> road = xarray.DataArray([[0.01] * 5] * 2, {"y": [150, 50], "x": [50, 150, 250, 350, 450]})
    >>> travel = geo.cost_distance(road, [(50, 150), (350, 150)])
    >>> travel.distance[0].values.tolist(), travel.nearest[0].values.tolist()
    ([0.0, 1.0, 1.0, 0.0, 1.0], [0, 0, 1, 1, 1])
    """
    require("rioxarray", "cost_distance")
    bound, reach = math.inf if limit is None else check_number(limit, "limit"), check_number(snap, "snap")
    opened = open_map(raster, Options(cost=True, classes=check_classes(cost)))
    shape, frame = place_of(opened)
    if frame is None:
        raise MazeError("the raster has no coordinates; for a plain array, use Maze(None, cost=array).field()")
    if heights := None if elevation is None else heights_of(elevation):
        heights.check_fits("elevation", shape, frame)
    question = Question(sources_from(sources, shape, frame), heights, reach, bound, bool(outward))
    if not isinstance(opened, Maze):
        return _dataset(raster, frame, *BlockField(opened, question).lazy_arrays())
    maze = with_slopes(opened, heights) if heights else opened
    (cells, labels), grid_map = open_sources(maze, question), grid_map_of(maze)
    field = flood_window(grid_map, grid_map.layout.whole, FieldQuestion(cells, None, bound, question.outward))
    return _dataset(raster, frame, *arrays_of(field, labels))


def _dataset(raster: Raster, frame: Frame, distance: Any, nearest: Any) -> Any:
    xarray, rasterio = require("xarray", "cost_distance"), require("rasterio", "cost_distance")
    axes, coordinates, transform = ("y", "x"), dict[str, Any](), rasterio.Affine(*transform_of(frame))
    if is_data_array(raster):
        axes = map_axes(raster)
        coordinates = {axis: plane_of(raster, None)[axis].variable for axis in axes}
    elif not (transform.b or transform.d):  # A rotated raster has no coordinate for each row and column.
        rows, cols = (np.arange(side) + 0.5 for side in frame.shape)
        coordinates = {"y": transform.f + transform.e * rows, "x": transform.c + transform.a * cols}
    dataset = xarray.Dataset({"distance": (axes, distance), "nearest": (axes, nearest)}, coordinates)
    dataset.rio.set_spatial_dims(axes[1], axes[0], inplace=True).rio.write_transform(transform, inplace=True)
    for name, no_data in (("distance", np.nan), ("nearest", -1)):
        dataset[name].attrs["_FillValue"] = no_data
    if frame.crs:
        dataset.rio.write_crs(frame.crs, inplace=True).rio.write_coordinate_system(inplace=True)
    return dataset


def isochrones(distance: Raster, levels: ArrayLike) -> dict[str, Any]:
    """Outline the area within each of some levels of a field.

    Parameters
    ----------
    distance : xarray.DataArray or path
        The `distance` of `cost_distance`, or a GeoTIFF of it.
    levels : float or list of them
        In the units of `distance`.

    Returns
    -------
    dict
        A GeoJSON FeatureCollection in longitude and latitude. Each level has a feature, with the property "level".
        Its MultiPolygon follows the edges of the cells that are within that level, so it holds the lower levels too.

    Examples
    --------
    >>> import xarray
    >>> land = xarray.DataArray([[0.01] * 5] * 2, {"y": [0.015, 0.005], "x": [0.005, 0.015, 0.025, 0.035, 0.045]})
    >>> minutes = geo.cost_distance(land.assign_attrs(crs="EPSG:4326"), [(0.005, 0.005)]).distance
    >>> [feature["properties"] for feature in geo.isochrones(minutes, [15, 30])["features"]]
    [{'level': 15.0}, {'level': 30.0}]
    """
    return outlines(Layer.of(getattr(distance, "data_vars", {}).get("distance", distance), "distance"), levels)


def hiking(elevation: Raster) -> Maze:
    """Make a maze on which a step costs the seconds that a walker takes for it, by Tobler's hiking function.

    Parameters
    ----------
    elevation : path or xarray.DataArray
        Heights in meters, or in feet if the raster says so. They may be below the sea. No data is a wall.

    Returns
    -------
    Maze
        Its routes are drawn on shaded relief. It takes 32 bytes for each cell.

    Notes
    -----
    The speed is 6 km/h * exp(-3.5 * abs(slope + 0.05)): about 5 km/h on the flat, and quickest a little downhill.

    References
    ----------
    Tobler, "Three Presentations on Geographical Analysis and Modeling", NCGIA Technical Report 93-1, 1993.

    Examples
    --------
    This slope rises 10 m in 100, so the way up takes longer.

    >>> import xarray
    >>> slope = geo.hiking(xarray.DataArray([[-5, 5]] * 2, {"y": [150, 50], "x": [50, 150]}))
    >>> round(slope.solve((0, 0), (0, 1)).cost), round(slope.solve((0, 1), (0, 0)).cost)
    (101, 71)
    """
    heights = heights_of(elevation)
    if heights.frame is None:
        raise MazeError(
            "elevation has no coordinates, so its slopes are unknown; give a GeoTIFF or a DataArray with them"
        )
    moves, remark = options_on_earth(heights.frame)
    no_walls = np.broadcast_to(False, heights.shape)
    grid_map = sloped_map(heights.read_whole(), FLAT_PACE, no_walls, check_movement(heights.shape, moves))
    return maze_on(
        MapView(grid_map, SourceInfo(f"values are heights, walls are no data, {remark}", frame=heights.frame))
    )
