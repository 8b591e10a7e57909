"""Where a raster lies on the Earth, and how a traveler moves on it there."""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from .._check.options import MapOptions
from .._errors import FormatError
from .._grid.codes import Cell, Floats
from .._grid.uneven import MEASURED_STEPS, WHOLE_AXIS, UnevenCells
from .._libraries import require
from .frame import Frame

MAX_SCALE_ERROR = 0.03  # A projection that is this true all over keeps its cell size, as in GIS tools.
ALIKE = 3e-4  # Lengths that differ by less than this share are taken as equal.
MAX_SHEAR = 1e-6  # Rounding leaves this much in the transform of a rotated raster.
MAX_BLOCK_CHANGE = 0.005  # Blocks are made smaller until lengths change by less than this share from one to the next.
BLOCKS_A_SIDE = 32, 128, 512
NARROWEST = 1e-6  # A cell at a pole is taken to be this share of its height wide, since no step may be free.
STEPS = np.array(MEASURED_STEPS)


def frame_of(transform: Any, crs: Any, shape: Cell) -> Frame | None:
    """Return the frame for rasterio's `Affine` and `CRS`, or None if they place nothing."""
    if transform.is_identity and not crs:
        return None
    a, b, c, d, e, f = terms = tuple(map(float, transform))[:6]
    if not abs(a * e - b * d) > 0:
        raise FormatError("its transform gives its cells no area")
    lower_left = c + b * shape[0], f + e * shape[0], math.atan2(d, a)
    return Frame(math.hypot(a, d), lower_left, shape, terms, crs.to_wkt() if crs else None)


class Surveyor:
    """Measures geodesics between the cells of a raster, on the ellipsoid of its coordinate reference system."""

    def __init__(self, frame: Frame) -> None:
        pyproj = require("pyproj", "measuring a raster")
        self.frame, self.crs = frame, pyproj.CRS.from_wkt(frame.crs).to_2d()
        self.ellipsoid = self.crs.get_geod()  # A local system has none.
        if self.ellipsoid:
            globe = self.crs.geodetic_crs
            globe = globe.source_crs if globe.is_derived else globe  # A rotated pole is not the ellipsoid's.
            self._to_angles = pyproj.Transformer.from_crs(self.crs, globe, always_xy=True)
            self._degrees = math.degrees(globe.axis_info[0].unit_conversion_factor)

    def between(self, cells: Any, others: Any) -> Floats:
        """Return the meters between pairs of cells, or NaN where one is off the globe."""
        return np.asarray(self.ellipsoid.inv(*self._degrees_at(cells), *self._degrees_at(others))[2])

    def _degrees_at(self, cells: Any) -> tuple[Floats, Floats]:
        angles = self._to_angles.transform(*np.moveaxis(self.frame.to_world(cells), -1, 0))
        east, north = np.nan_to_num(angles, nan=np.nan, posinf=np.nan) * self._degrees
        return east, np.where(np.abs(north) < 90.001, np.clip(north, -90, 90), np.nan)

    def sides(self, rows: Any, cols: Any) -> Floats:
        """Return the lengths of STEPS from a lattice of cells. Those that would leave the last row end on it."""
        cells = (
            np.stack(np.meshgrid(rows, cols, indexing="ij"), axis=-1)[:, :, None].repeat(len(STEPS), 2).astype(float)
        )
        cells[:, :, 1:, 0] = np.minimum(cells[:, :, 1:, 0], max(self.frame.shape[0] - 2, -0.5))
        sides = self.between(cells, cells + STEPS)
        return np.asarray(np.maximum(sides, NARROWEST * sides.max(axis=-1, keepdims=True)))

    def is_mercator(self) -> bool:
        projection = (self.crs.source_crs if self.crs.is_bound else self.crs).coordinate_operation
        return bool(projection) and projection.method_name.startswith(("Mercator", "Popular Visualisation"))


def options_on_earth(frame: Frame) -> tuple[MapOptions, str]:
    """Return the options under which a raster is searched as GIS tools do, and a remark on the size of its cells."""
    assert frame.transform is not None
    options, surveyor = MapOptions(diagonal="squeeze", step_cost="mean"), Surveyor(frame) if frame.crs else None
    (rows, cols), (a, b, _, d, e, _) = frame.shape, frame.transform
    unit = surveyor.crs.axis_info[0].unit_conversion_factor if surveyor else 1
    stated = unit * np.linalg.norm(STEPS @ [[b, e], [a, d]], axis=1)
    is_sheared = abs(a * b + d * e) > MAX_SHEAR * abs(a * e - b * d)
    sample = np.full((1, 1, len(STEPS)), np.nan)
    if surveyor and surveyor.ellipsoid:
        sample = surveyor.sides(np.linspace(0, rows - 1, 17), np.linspace(0, cols - 1, 9))
        if surveyor.crs.is_geographic and np.isnan(sample).any():
            raise FormatError("it is in degrees, but it reaches beyond a pole; check its CRS")
        is_true = not (surveyor.crs.is_geographic or surveyor.is_mercator() or is_sheared)
        if not np.isnan(sample).all() and not (is_true and _are_within(MAX_SCALE_ERROR, sample, stated)):
            return _measured(surveyor, sample, options)
    if is_sheared:
        raise FormatError("its cells are sheared, and it has no CRS to measure them by; reproject it first")
    width, height = stated[:2].tolist()
    remark = f"cells are {width:.4g} x {height:.4g}{' m' if surveyor else ', with no CRS'}"
    return options._replace(spacing=(height, width)), remark


def _are_within(share: float, lengths: Floats, others: Any) -> bool:
    return not (np.abs(lengths / others - 1) > share).any()


def _measured(surveyor: Surveyor, sample: Floats, options: MapOptions) -> tuple[MapOptions, str]:
    (rows, cols), (width, height) = surveyor.frame.shape, sample[len(sample) // 2, sample.shape[1] // 2, :2].tolist()
    if np.isnan(sample).any() or not _are_within(ALIKE, sample, sample[:, :1]):
        return options._replace(spacing=_by_block(surveyor)), "each step has its length on the Earth, in meters"
    if _are_within(ALIKE, sample, np.linalg.norm(STEPS * (height, width), axis=1)):
        options, remark = options._replace(spacing=(height, width)), f"cells are {width:.4g} x {height:.4g} m"
    else:
        by_row = UnevenCells(surveyor.sides(np.arange(rows), [(cols - 1) / 2]), (0, WHOLE_AXIS))
        options, remark = options._replace(spacing=by_row), "each row has its own lengths, in meters"
    first, beyond, last = ([(rows - 1) / 2, col] for col in (0, cols, cols - 1))
    gap, overlap = surveyor.between([first, first], [beyond, last]) < width / 2
    if cols > 2 and gap:
        return options._replace(wrap=(False, True)), f"{remark}, its sides meet round the globe"
    if cols > 2 and overlap:  # Its last column is its first again, as in many grids of heights and weather.
        links = [((row, one), (row, cols - 1 - one), 0) for row in range(rows) for one in (0, cols - 1)]
        return options._replace(links=links), f"{remark}, its sides meet round the globe"
    return options, remark


def _by_block(surveyor: Surveyor) -> UnevenCells:
    shape = surveyor.frame.shape
    for count in BLOCKS_A_SIDE:
        shifts = tuple(((side - 1) // count).bit_length() for side in shape)
        firsts = [np.arange(0, side, 1 << shift) for side, shift in zip(shape, shifts, strict=True)]
        middles = [(first + np.r_[first[1:], side] - 1) / 2 for first, side in zip(firsts, shape, strict=True)]
        sides = surveyor.sides(*middles)
        if _are_within(MAX_BLOCK_CHANGE, sides[1:], sides[:-1]) and _are_within(
            MAX_BLOCK_CHANGE, sides[:, 1:], sides[:, :-1]
        ):
            break
    if np.isnan(sides).all():
        raise FormatError("nearly all of it is off the globe; check its CRS")
    return UnevenCells(_filled_in(sides), shifts)


def _filled_in(sides: Floats) -> Floats:
    """Give each block that is off the globe the lengths of one beside it that is not."""
    for lines in (sides, sides[::-1], sides.swapaxes(0, 1), sides.swapaxes(0, 1)[::-1]):
        for before, line in pairwise(lines):
            np.copyto(line, before, where=np.isnan(line))
    return sides
