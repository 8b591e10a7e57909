"""A raster that is read by windows, whether it is a file, a DataArray or a plain array."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._check.data_array import is_data_array, map_axes, packing_of, unpacked
from .._check.values import dimensions
from .._errors import FormatError, MazeError
from .._grid.codes import Cell, Mask
from .._grid.layout import Window
from .._libraries import require
from .._map.data_array import frame_of_array, lie_alike
from .._map.frame import Frame
from .._read import source
from .._read.raster import gdal
from .._read.raster.band import Band
from .._read.raster.xarray import plane_of

BLOCK_SIDE, STRIP_ROWS = 1024, 256
Chunks = tuple[tuple[int, ...], ...]
Decode = Callable[[Cell, NDArray[Any], NDArray[Any], Mask], Any]  # a window's corner, stored and true values, no data


def as_floats(corner: Cell, stored: NDArray[Any], values: NDArray[Any], no_data: Mask) -> NDArray[Any]:
    """Return the true values, with NaN for no data."""
    return np.where(no_data, np.array([np.nan], np.result_type(values.dtype, np.float32)), values)


@dataclass(frozen=True)
class RasterFile:
    """A band of a file. It holds nothing open, so any worker that sees the file can read it."""

    path: Path
    layer: str | int | None

    def __getitem__(self, window: Window) -> NDArray[Any]:
        with source.opened(self.path) as (stream, path), gdal.opened(stream, path, by_blocks=True) as raster:
            return np.ma.masked_array(*gdal.band_of(raster, self.layer).read(window))


@dataclass(frozen=True)
class Coding:
    scale: Any = 1
    offset: Any = 0
    no_data: Any = None  # the stored value that stands for it
    decode: Decode = as_floats

    def missing_in(self, cells: NDArray[Any]) -> tuple[NDArray[Any], Mask]:
        stored = np.ma.getdata(cells)
        if stored.dtype.kind not in "biuf":
            raise FormatError(f"the raster holds {stored.dtype} values, not real numbers")
        missing = np.ma.getmaskarray(cells) | (stored != stored)
        return stored, missing if self.no_data is None or stored.dtype == bool else missing | (stored == self.no_data)

    def apply(self, window: Window, cells: NDArray[Any]) -> Any:
        stored, missing = self.missing_in(cells)
        corner = tuple(span.start for span in window)
        return self.decode(corner, stored, unpacked(stored, self.scale, self.offset), missing)


@dataclass(frozen=True)
class Layer:
    cells: Any  # a RasterFile, a Dask array or a numpy array
    shape: Cell
    frame: Frame | None
    coding: Coding
    unit: str | None = None

    @classmethod
    def of(cls, raster: Any, name: str, layer: str | int | None = None) -> "Layer":
        if is_data_array(raster):
            plane = plane_of(raster, layer).transpose(*map_axes(raster))
            coding = Coding(*packing_of(plane), plane.rio.nodata)
            return cls(plane.data, plane.shape, frame_of_array(raster), coding, plane.attrs.get("units"))
        if isinstance(raster, np.ndarray):
            return cls(raster, raster.shape, None, Coding())
        if not isinstance(raster, (str, os.PathLike)):
            raise MazeError(f"{name} is a {type(raster).__name__}; it must be a raster's path or a DataArray")
        with source.opened(raster) as (stream, path), gdal.opened(stream, path, by_blocks=True) as opened:
            band = gdal.band_of(opened, layer)
        cells = RasterFile(Path(raster).absolute(), layer)
        return cls(cells, band.shape, band.frame, Coding(band.scale, band.offset), band.unit)

    @property
    def chunks(self) -> Chunks:
        """The sizes of its blocks along each axis."""
        usual = [np.diff([*range(0, side, BLOCK_SIDE), side]).tolist() for side in self.shape]
        return tuple(tuple(filter(None, sizes)) for sizes in getattr(self.cells, "chunks", usual))

    def decoded_by(self, decode: Decode) -> "Layer":
        return replace(self, coding=replace(self.coding, decode=decode))

    def read(self, window: Window) -> Any:
        return self.coding.apply(window, _in_memory(self.cells[window]))

    def read_whole(self) -> NDArray[Any]:
        """Read a file by strips, so that little is held beside the result."""
        if not isinstance(self.cells, RasterFile):
            return np.asarray(self.read(tuple(slice(0, side) for side in self.shape)))
        whole = np.empty(0)
        for top in range(0, self.shape[0], STRIP_ROWS):
            strip = self.read((slice(top, min(top + STRIP_ROWS, self.shape[0])), slice(0, self.shape[1])))
            whole = whole if top else np.empty(self.shape, strip.dtype)
            whole[top : top + STRIP_ROWS] = strip
        return whole

    def lazily(self, window: Window) -> Any:
        """Return a Dask task that reads a window."""
        delayed = require("dask", "solving a raster by blocks").delayed
        if isinstance(self.cells, RasterFile):
            return delayed(partial(self.read, window))()
        return delayed(partial(self.coding.apply, window))(self.cells[window])

    def as_band(self) -> Band:
        def read(window: Window) -> tuple[NDArray[Any], Mask]:
            return self.coding.missing_in(_in_memory(self.cells[window]))

        return Band(self.shape, read, self.frame, self.coding.scale, self.coding.offset)

    def check_fits(self, name: str, shape: Cell, frame: Frame | None) -> None:
        if self.shape != shape:
            fault = f"is {dimensions(self.shape)}, but the map is {dimensions(shape)}"
        elif self.frame and frame and not lie_alike(frame, self.frame):
            fault = "lies in another place than the map"
        else:
            return
        raise MazeError(f"{name} {fault}; match it to the map's cells, as gdalwarp or rio.reproject_match does")


def _in_memory(cells: Any) -> Any:
    return cells.compute() if hasattr(cells, "compute") else cells


def windows_of(chunks: Chunks) -> dict[Cell, Window]:
    """Return each block's window, by its row and column of blocks."""
    bounds = [np.cumsum([0, *sizes]).tolist() for sizes in chunks]
    return {
        block: tuple(slice(*edges[number : number + 2]) for edges, number in zip(bounds, block, strict=True))
        for block in np.ndindex(*map(len, chunks))
    }
