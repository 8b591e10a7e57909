"""The link between a robot map's cells and the world."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import EndpointError
from ._grid.codes import Cell


@dataclass(frozen=True)
class Frame:
    """The link between a map's cells and the world. `Maze.frame` is one, for a ROS map.

    Parameters
    ----------
    resolution : float
        Meters per cell.
    origin : (x, y, yaw)
        The map's lower left corner, and its turn in radians.
    shape : (rows, cols)
        The map's shape.

    Examples
    --------
    >>> Frame(0.5, (0, 0, 0), (4, 4)).to_cell(0.2, 0.2)
    (3, 0)
    """

    resolution: float
    origin: tuple[float, float, float]
    shape: Cell

    def to_cell(self, x: float, y: float) -> Cell:
        """Find the cell that holds a point.

        Parameters
        ----------
        x, y : float
            The point, in meters.

        Returns
        -------
        tuple of int

        Examples
        --------
        >>> Frame(0.5, (0, 0, 0), (4, 4)).to_cell(1.2, 1.9)
        (0, 2)
        """
        left, bottom, yaw = self.origin
        along = ((x - left) * math.cos(yaw) + (y - bottom) * math.sin(yaw)) / self.resolution
        up = ((y - bottom) * math.cos(yaw) - (x - left) * math.sin(yaw)) / self.resolution
        along, up = round(along, 9), round(up, 9)  # 0.15 / 0.05 is a shade under 3
        if not (0 <= up < self.shape[0] and 0 <= along < self.shape[1]):
            height, width = (side * self.resolution for side in self.shape)
            raise EndpointError(
                f"point {x, y} is off the map, which spans {width:g} x {height:g} m from {left, bottom}"
            )
        return self.shape[0] - 1 - int(up), int(along)

    def to_world(self, cells: ArrayLike) -> NDArray[np.float64]:
        """Find the centers of cells in the world.

        Parameters
        ----------
        cells : (row, col) or array of them
            Such as a solution's path.

        Returns
        -------
        ndarray of float64
            The (x, y) of each, in meters.

        Examples
        --------
        >>> Frame(0.5, (0, 0, 0), (4, 4)).to_world((3, 0)).tolist()
        [0.25, 0.25]
        """
        given = np.asarray(cells, np.float64)
        if given.shape[-1:] != (2,):
            raise EndpointError(f"cells has shape {given.shape}; it must be a (row, col) or an array of them")
        left, bottom, yaw = self.origin
        along, up = (given[..., 1] + 0.5) * self.resolution, (self.shape[0] - 0.5 - given[..., 0]) * self.resolution
        cos, sin = math.cos(yaw), math.sin(yaw)
        return np.stack([left + along * cos - up * sin, bottom + along * sin + up * cos], axis=-1)
