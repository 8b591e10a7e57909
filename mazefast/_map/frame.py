"""The link between a map's cells and the world."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._errors import EndpointError
from .._grid.codes import Cell, Floats


@dataclass(frozen=True)
class Frame:
    """The link between a map's cells and the world. `Maze.frame` is one, for a ROS map or a GeoTIFF.

    Parameters
    ----------
    resolution : float
        A cell's width in the world's units: meters, for a ROS map.
    origin : (x, y, yaw)
        The map's lower left corner, and its turn in radians.
    shape : (rows, cols)
        The map's shape.
    transform : (a, b, c, d, e, f), optional
        A raster's affine transform, which takes the place of `resolution` and `origin`: the point that lies `col`
        cells across and `row` cells down from its first corner is (a col + b row + c, d col + e row + f).
    crs : str, optional
        A raster's coordinate reference system, as WKT.

    Examples
    --------
    >>> Frame(0.5, (0, 0, 0), (4, 4)).to_cell(0.2, 0.2)
    (3, 0)
    """

    __module__ = "mazefast"

    resolution: float
    origin: tuple[float, float, float]
    shape: Cell
    transform: tuple[float, ...] | None = None
    crs: str | None = field(default=None, repr=False)

    def to_cell(self, x: ArrayLike, y: ArrayLike) -> Any:
        """Find the cell that holds a point.

        Parameters
        ----------
        x, y : float or array_like
            The point, or several, in the world's units. A longitude may be given either way round, as 200 or -160.

        Returns
        -------
        tuple of int, or ndarray of int32
            The (row, col); for several points, an array with those as its last axis.

        Examples
        --------
        >>> Frame(0.5, (0, 0, 0), (4, 4)).to_cell(1.2, 1.9)
        (0, 2)
        """
        try:
            xs, ys = np.broadcast_arrays(np.asarray(x, np.float64), np.asarray(y, np.float64))
        except (ValueError, TypeError):
            raise EndpointError("x and y must be numbers, or arrays of them with one shape") from None
        with np.errstate(invalid="ignore", over="ignore"):
            down, across = cells_across(self, self._nearest_lap(xs), ys)
        # A ROS map counts from its bottom, so a point on a border belongs to the cell above.
        cells = np.stack([np.floor(down) if self.transform else np.ceil(down) - 1, np.floor(across)], axis=-1)
        if not (is_on := ((cells >= 0) & (cells < self.shape)).all(axis=-1)).all():
            point = float(xs[~is_on][0]), float(ys[~is_on][0])
            raise EndpointError(f"point {point} is off the map, which spans {extent_of(self)}")
        return tuple(map(int, cells)) if cells.ndim == 1 else cells.astype(np.int32)

    def _nearest_lap(self, xs: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return `xs`. On a map in degrees, a longitude beyond the map is taken the other way round the globe."""
        if not is_in_degrees(self):
            return xs
        west, east = (extreme(corners_of(self)[:, 0]) for extreme in (np.min, np.max))
        return np.where((np.abs(xs) <= 360) & ((xs < west) | (xs >= east)), west + (xs - west) % 360, xs)

    def to_world(self, cells: ArrayLike) -> NDArray[np.float64]:
        """Find the centers of cells in the world.

        Parameters
        ----------
        cells : (row, col) or array of them
            Such as a solution's path.

        Returns
        -------
        ndarray of float64
            The (x, y) of each.

        Examples
        --------
        >>> Frame(0.5, (0, 0, 0), (4, 4)).to_world((3, 0)).tolist()
        [0.25, 0.25]
        """
        given = np.asarray(cells, np.float64)
        if given.shape[-1:] != (2,):
            raise EndpointError(f"cells has shape {given.shape}; it must be a (row, col) or an array of them")
        if self.transform is not None:
            matrix = np.reshape(self.transform, (2, 3))
            return np.asarray((given[..., ::-1] + 0.5) @ matrix[:, :2].T + matrix[:, 2])
        left, bottom, yaw = self.origin
        along, up = (given[..., 1] + 0.5) * self.resolution, (self.shape[0] - 0.5 - given[..., 0]) * self.resolution
        cos, sin = math.cos(yaw), math.sin(yaw)
        return np.stack([left + along * cos - up * sin, bottom + along * sin + up * cos], axis=-1)


def cells_across(frame: Frame, xs: Floats, ys: Floats) -> tuple[Floats, Floats]:
    """Return how many cells down and across from the map's first corner some points lie."""
    left, bottom, yaw = frame.origin
    cos, sin, rows = frame.resolution * math.cos(yaw), frame.resolution * math.sin(yaw), frame.shape[0]
    a, b, c, d, e, f = frame.transform or (cos, sin, left - rows * sin, sin, -cos, bottom + rows * cos)
    down, across = (a * (ys - f) - d * (xs - c)) / (a * e - b * d), (e * (xs - c) - b * (ys - f)) / (a * e - b * d)
    return np.round(down, 9), np.round(across, 9)  # They are rounded because 0.15 / 0.05 is a shade under 3.


def transform_of(frame: Frame) -> tuple[float, ...]:
    corner, across, down = frame.to_world(np.array([(0, 0), (0, 1), (1, 0)]) - 0.5)
    return frame.transform or tuple(np.transpose([across - corner, down - corner, corner]).ravel().tolist())


def is_in_degrees(frame: Frame) -> bool:
    return bool(re.match(r'(?is)(COMPD_CS\["[^"]*",|COMPOUNDCRS\["[^"]*",)?GEOGC.*UNIT\["degree', frame.crs or ""))


def corners_of(frame: Frame) -> Floats:
    rows, cols = frame.shape
    return frame.to_world(np.array([(0, 0), (0, cols), (rows, 0), (rows, cols)]) - 0.5)


def extent_of(frame: Frame) -> str:
    rows, cols = frame.shape
    if frame.transform is None:
        return f"{cols * frame.resolution:g} x {rows * frame.resolution:g} m from {frame.origin[:2]}"
    xs, ys = corners_of(frame).T
    return f"x from {xs.min():.10g} to {xs.max():.10g} and y from {ys.min():.10g} to {ys.max():.10g}"
