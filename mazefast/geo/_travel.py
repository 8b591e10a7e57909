"""Choosing how a raster is solved, and the direct way for one that fits in memory."""

import math
import os
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._check.arrays import check_costs, greatest_safe_cost
from .._check.data_array import is_data_array
from .._check.options import check_movement
from .._check.walls import infinite_on
from .._errors import MazeError
from .._grid.codes import Cell, Cells, Mask
from .._internal import are_open, ask, costs_of, grid_map_of, maze_on
from .._map.earth import options_on_earth
from .._map.view import MapView
from .._maze import Maze
from .._read import checked_options, load_with, source
from .._read.raster import gdal, local
from .._read.raster.band import Meaning, summary_of
from .._read.readers import DATA_ARRAY
from .._read.reading import Options
from ._layer import Layer
from ._rounds import BlockRaster, Question
from ._slopes import sloped_map
from ._sources import Ground, Labels, settled, tally

MAX_DIRECT_CELLS = 1 << 24  # A field and its labels take about 500 MB on this many.


def open_map(raster: Any, options: Options) -> Maze | BlockRaster:
    """Load a map whole, unless it is a chunked DataArray or a large raster file."""
    is_chunked = is_data_array(raster) and raster.chunks is not None
    if not (is_chunked or _is_large_file(raster, options)):
        return load_with(raster, options)
    layer = Layer.of(raster, "raster", (options := DATA_ARRAY.checked(checked_options(options))).layer)
    if layer.frame is None:
        raise MazeError("the raster has no coordinates, so its cells have no size; give it x and y")
    moves, remark = options_on_earth(layer.frame)
    movement = check_movement(layer.shape, moves)
    decode = partial(
        _costs_in, Meaning.of(layer.as_band(), options), greatest_safe_cost(math.prod(layer.shape), movement)
    )
    return BlockRaster(layer.decoded_by(decode), movement, f"{summary_of(options)}, {remark}")


def _is_large_file(file: Any, options: Options) -> bool:
    """Return True for a raster with a place, of which one band is to be read, if that has too many cells to load."""
    if not (isinstance(file, (str, os.PathLike)) and os.path.isfile(file) and find_spec("rasterio")):
        return False
    with source.opened(file) as (stream, path):
        if local.driver_for(stream.read(local.HEAD_BYTES)) in (None, "AAIGrid"):
            return False
        with gdal.opened(stream, path, by_blocks=True) as raster:
            is_picture = raster.count > 1 or raster.colorinterp[0].name == "palette"
            is_band = options.cost or options.wall is not None or options.layer is not None or not is_picture
            return bool(is_band and math.prod(raster.shape) > MAX_DIRECT_CELLS and gdal.frame_in(raster))


def _costs_in(meaning: Meaning, safe: float, corner: Cell, *window: Any) -> NDArray[Any]:
    """Return a window's costs as floats, with inf for a wall. Every window of a raster gets the same type."""
    walls, costs = meaning.walls_and_costs(corner, *window)
    if costs is None:
        return infinite_on(walls, np.ones(walls.shape, np.float32))
    costs = costs.astype(np.result_type(costs.dtype, np.float32), copy=False)
    if costs.dtype != np.float32:
        check_costs(costs, safe, lambda mask: tuple((np.argwhere(mask)[0] + corner).tolist()))
    return costs


def place_of(opened: Maze | BlockRaster) -> tuple[Cell, Any]:
    """Return a map's shape and its frame."""
    held = opened if isinstance(opened, Maze) else opened.costs
    return held.shape, held.frame


def with_slopes(maze: Maze, heights: Layer) -> Maze:
    def sloped(view: MapView) -> MapView:
        costs = 1.0 if view.grid_map.costs is None else costs_of(maze)
        grid_map = sloped_map(heights.read_whole(), costs, view.walls(), view.grid_map.movement)
        return MapView(grid_map, replace(view.source, picture=None))

    return maze_on(ask(maze, sloped))


def open_sources(maze: Maze, question: Question) -> tuple[Cells, Labels]:
    """Return the open cells of the sources on a map in memory, and their labels."""
    sources, whole, grid_map = question.sources, grid_map_of(maze).layout.whole, grid_map_of(maze)
    zones = None if sources.zones is None else sources.zones.read_whole()

    def walls_in(windows: list[Any]) -> list[Mask]:
        return list(map(grid_map.walls, windows))

    cells, labels = sources.cells_in(whole, zones)
    found = tally(cells, labels, are_open(maze, cells), whole)
    mended = settled(sources, [found], question.snap, Ground(maze.shape, maze.frame, grid_map.movement, walls_in))
    if len(mended.points) > len(sources.points):
        cells, labels = mended.cells_in(whole, zones)
    return cells[is_open := are_open(maze, cells)], labels[is_open]
