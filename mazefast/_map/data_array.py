"""The frame of a georeferenced DataArray, and the options that come with it."""

from typing import Any

import numpy as np

from .._check.data_array import is_georeferenced, is_in_degrees, map_axes
from .._check.options import MapOptions
from .._errors import FormatError, MazeError
from .._libraries import quietly, require
from .earth import frame_of, options_on_earth
from .frame import Frame

MAX_DRIFT = 0.1  # Coordinates may be this share of a cell off an even spacing.


def frame_of_array(array: Any) -> Frame | None:
    axes = map_axes(array)
    with quietly():  # It warns of a rotated one, which is refused below.
        transform = array.rio.transform(recalc=True)
    if transform.b or transform.d:
        raise FormatError("this DataArray is rotated, so xarray cannot follow its place; give load() its file")
    for axis in axes:
        along = np.asarray(array[axis], np.float64)
        even, step = np.linspace(along[0], along[-1], len(along), retstep=True)
        if np.abs(along - even).max() > MAX_DRIFT * abs(step):
            raise FormatError(f"this DataArray's {axis!r} is not evenly spaced; resample it first")
    crs = array.rio.crs
    if not crs and is_in_degrees(array):
        crs = require("rasterio", "measuring a raster").CRS.from_epsg(4326)
    return frame_of(transform, crs, tuple(array.sizes[axis] for axis in axes))


def placed(grid: Any, options: MapOptions, frame: Frame | None = None) -> tuple[MapOptions, Frame | None]:
    """Return the options and the frame for a map whose grid or costs may be georeferenced.

    `frame` is that of the maze being copied, if it has one. Its options then stand. The caller's own always do.
    """
    frames = [frame_of_array(each) for each in (*_maps_in(grid), *_maps_in(options.cost)) if is_georeferenced(each)]
    found = [each for each in (frame, *frames) if each is not None]
    if not all(lie_alike(found[0], other) for other in found[1:]):
        raise MazeError("the arrays lie in different places; match one to the other, as rio.reproject_match does")
    if frame is not None or not found:
        return options, frame
    usual = options_on_earth(found[0])[0]._replace(**{} if options.moves is None else {"diagonal": None})
    return MapOptions(*(each if given is None else given for given, each in zip(options, usual, strict=True))), found[0]


def _maps_in(value: Any) -> Any:
    """A batch may be given a list of DataArrays."""
    return value if isinstance(value, (list, tuple)) and value and getattr(value[0], "ndim", 0) > 1 else (value,)


def lie_alike(one: Frame, other: Frame) -> bool:
    corners = np.array([(0, 0), (0, one.shape[1]), one.shape])
    return bool(np.abs(one.to_world(corners) - other.to_world(corners)).max() <= MAX_DRIFT * one.resolution)
