"""Where a raster lies, and how large its cells are on the ground."""

import math
from itertools import product
from typing import Any

import numpy as np

from ..._errors import FormatError, warn
from ..._grid.codes import Cell, Floats
from ..._libraries import require
from ..._map.frame import Frame

MAX_SCALE_ERROR = 0.03  # past this, as in Web Mercator, a projection's meters are not taken for the ground's
MAX_STRETCH = 0.01  # the share by which steps may differ from a measured `spacing` without a warning
MAX_SHEAR = 1e-6  # what rounding leaves in the transform of a rotated raster
STEPS = np.array([(1, 0), (0, 1), (1, 1), (1, -1)])


def frame_of(transform: Any, crs: Any, shape: Cell) -> Frame | None:
    """From rasterio's `Affine` and `CRS`."""
    if transform.is_identity and not crs:
        return None
    a, b, c, d, e, f = terms = tuple(map(float, transform))[:6]
    if not abs(a * e - b * d) > 0:
        raise FormatError("its transform gives its cells no area")
    lower_left = c + b * shape[0], f + e * shape[0], math.atan2(d, a)
    return Frame(math.hypot(a, d), lower_left, shape, terms, crs.to_wkt() if crs else None)


def spacing_of(frame: Frame) -> tuple[tuple[float, float], str]:
    """A cell's height and width in meters, and how they were found."""
    assert frame.transform is not None
    crs = require("rasterio.crs", "reading a raster").CRS.from_wkt(frame.crs) if frame.crs else None
    (rows, cols), (a, b, _, d, e, _) = frame.shape, frame.transform
    middle = _steps_at(frame, rows / 2, cols / 2)
    if crs and crs.is_geographic:
        if middle is None:
            raise FormatError("it is in degrees, but its middle is not on the globe; check its CRS")
        return _as_measured(frame, middle, "in degrees")
    if abs(a * b + d * e) > MAX_SHEAR * abs(a * e - b * d):
        raise FormatError("its cells are sheared, not rectangles; reproject it first")
    unit = crs.units_factor[1] if crs else 1
    height, width = spacing = unit * math.hypot(b, e), unit * math.hypot(a, d)
    if middle is not None and np.abs(middle[:2] / spacing - 1).max() > MAX_SCALE_ERROR:
        return _as_measured(frame, middle, "in a projection that stretches lengths")
    _warn_of_stretch(frame, spacing, MAX_SCALE_ERROR, "in a projection that stretches lengths")
    return spacing, f"cells are {width:.4g} x {height:.4g}{' m' if crs else ', with no CRS'}"


def _as_measured(frame: Frame, middle: Floats, kind: str) -> tuple[tuple[float, float], str]:
    height, width = middle[:2].tolist()
    _warn_of_stretch(frame, (height, width), MAX_STRETCH, kind)
    return (height, width), f"{kind}, so cells are taken as {width:.4g} x {height:.4g} m, as at its middle"


def _warn_of_stretch(frame: Frame, spacing: tuple[float, float], allowed: float, kind: str) -> None:
    """Steps are measured at the corners, halfway along the sides and in the middle."""
    places = product(*((0, side / 2, side - 1) for side in frame.shape))
    measured = [steps for place in places if (steps := _steps_at(frame, *place)) is not None]
    assumed = np.linalg.norm(STEPS * spacing, axis=1)
    if (error := max((np.abs(steps / assumed - 1).max() for steps in measured), default=0)) > allowed:
        warn(
            f"this raster is {kind}, so lengths on it are off by up to {error:.0%}; reproject it first"
            + "; its sides meet round the globe, and wrap (--wrap) joins them" * spans_the_globe(frame)
        )


def spans_the_globe(frame: Frame) -> bool:
    rows, cols = frame.shape
    points = _geocentric(frame, [((rows - 1) / 2, col) for col in (-0.5, 0.5, cols - 0.5)])
    return points is not None and math.dist(points[0], points[2]) < math.dist(points[0], points[1]) / 2


def _steps_at(frame: Frame, row: float, col: float) -> Floats | None:
    """The length on the ground of each of STEPS."""
    points = _geocentric(frame, np.concatenate([STEPS / 2, STEPS / -2]) + np.array([row, col]))
    return None if points is None else np.array(list(map(math.dist, *np.split(points, 2))))


def _geocentric(frame: Frame, cells: Any) -> Floats | None:
    """Meters from the Earth's center. None for a local CRS, or beyond the edge of a projection."""
    if frame.crs is None:
        return None
    warp, (xs, ys) = require("rasterio.warp", "reading a raster"), frame.to_world(cells).T
    try:
        points: Floats = np.asarray_chkfinite(warp.transform(frame.crs, "EPSG:4978", xs, ys, np.zeros(len(xs))))
    except Exception:  # PROJ's errors share no public class
        return None
    return points.T
