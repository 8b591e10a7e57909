"""Travel time on a large raster by blocks, against one field in memory and against xarray-spatial; and hiking."""

import math
import resource
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import dask
import numpy as np
import rasterio
import xarray
from scipy import ndimage

import mazefast
from mazefast import geo

from .measure import heading, peak_memory, row, timed, times_as_fast

SIDE, CHUNK, CELL = 6144, 1024, 30
PLACE = {"crs": "EPSG:32633", "transform": rasterio.Affine(CELL, 0, 400000, 0, -CELL, 5200000)}


def _land(side: int, seed: int = 1) -> np.ndarray:
    return np.exp(ndimage.zoom(np.random.default_rng(seed).normal(size=(side // 64,) * 2), 64, order=1)).astype("f4")


def _array(values: np.ndarray) -> Any:
    middles = CELL * (np.arange(len(values)) + 0.5)
    return xarray.DataArray(values, {"y": 5200000 - middles, "x": 400000 + middles})


def _in_memory(land: np.ndarray, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    field = mazefast.Maze(None, cost=land, diagonal="squeeze", step_cost="mean", spacing=CELL).field(cells)
    return field.distance, field.nearest


def _by_blocks(raster: Any, cells: np.ndarray, workers: int) -> Any:
    points = np.stack([raster.x[cells[:, 1]], raster.y[cells[:, 0]]], axis=1)
    with dask.config.set(scheduler="threads", num_workers=workers):
        return geo.cost_distance(raster, points).compute()


def _by_xarray_spatial(raster: Any, cells: np.ndarray, workers: int) -> np.ndarray:
    """It gives the distances alone."""
    from xrspatial import cost_distance

    targets = np.zeros(raster.shape, np.float32)
    targets[tuple(cells.T)] = 1
    with dask.config.set(scheduler="threads", num_workers=workers):
        return cost_distance(_array(targets).chunk(CHUNK), raster).values


def blocks(with_peer: bool = True) -> None:
    columns = "in memory", "one worker", "over memory", "two workers", "ratio to one", "xarray-spatial, two", "ratio"
    heading(f"Distances and nearest sources on {SIDE} x {SIDE}, in chunks of {CHUNK} (s)", "sources", *columns)
    land = _land(SIDE)
    raster = _array(land).chunk(CHUNK)
    if with_peer:
        _by_xarray_spatial(_array(land[:64, :64]).chunk(32), np.array([[1, 1]]), 1)  # It compiles its kernels.
    for count in (200, 1):
        cells, times = np.random.default_rng(count).integers(SIDE, size=(count, 2)), [math.inf] * 3
        for _ in range(2):
            seconds, (distance, nearest) = timed(partial(_in_memory, land, cells))
            times[0] = min(times[0], seconds)
            for workers in (1, 2):
                seconds, travel = timed(partial(_by_blocks, raster, cells, workers))
                times[workers] = min(times[workers], seconds)
                assert np.allclose(travel.distance.values[::7], distance[::7], rtol=1e-9)
                assert (travel.nearest.values == nearest).mean() > 0.9999
        peer = math.nan
        if with_peer:
            peer, theirs = timed(partial(_by_xarray_spatial, raster, cells, 2))
            assert np.allclose(theirs[::7], distance[::7], rtol=1e-3)
        memory, one, two = times
        row(str(count), memory, one, one / memory, two, times_as_fast(one, two), peer, times_as_fast(peer, two))


def _write(file: Path, side: int, tile: np.ndarray) -> Path:
    shape = {"width": side, "height": side, "count": 1, "dtype": "float32", "tiled": True}
    with rasterio.Env(GDAL_CACHEMAX=1 << 26), rasterio.open(file, "w", **shape, **PLACE) as raster:
        for top, left in np.ndindex(-(-side // len(tile)), -(-side // len(tile))):
            part = tile[:: (-1) ** top, :: (-1) ** left][: side - top * len(tile), : side - left * len(tile)]
            raster.write(part, 1, window=rasterio.windows.Window(left * len(tile), top * len(tile), *part.shape[::-1]))
    return file


def _recipe(file: Path) -> mazefast.Maze:
    with rasterio.open(file) as raster:
        heights = raster.read(1).astype(float)

    def seconds(here: Any, there: Any, meters: float) -> Any:
        return meters / (6 / 3.6 * np.exp(-3.5 * np.abs((heights[there] - heights[here]) / meters + 0.05)))

    return mazefast.Maze(mazefast.load(file, threshold=-500), step_cost=seconds)


def hiking(folder: Path) -> None:
    heading("A hiker's map and one field on 2048 x 2048", "way", "s", "peak bytes per cell")
    file, fields = _write(folder / "heights.tif", 2048, 100 * np.log(_land(2048))), []
    for name, make in (("`geo.hiking`", geo.hiking), ("a `step_cost` function", _recipe)):

        def job(make: Any = make) -> np.ndarray:
            return make(file).field((1000, 1000)).distance

        peak, distance = peak_memory(job)
        fields.append(distance)
        row(name, min(timed(job)[0] for _ in range(3)), peak / distance.size)
    assert np.allclose(*fields, rtol=1e-5)


def command(folder: Path, side: int = 20_000) -> None:
    heading("`mazefast field` with times and catchments, from 200 sources", "raster", "s", "peak MB", "MB written")
    cells = [f"{row},{col}" for row, col in np.random.default_rng(1).integers(side, size=(200, 2))]
    outputs, file = (folder / "time.tif", folder / "zones.tif"), _write(folder / "cost.tif", side, _land(2048))
    words = ["field", file, "--cost", "--from", *cells, "-o", outputs[0], "--nearest", outputs[1]]
    seconds, _ = timed(partial(subprocess.check_output, [sys.executable, "-m", "mazefast", *words]))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000
    row(f"{side:,} x {side:,}", seconds, peak, sum(each.stat().st_size for each in outputs) / 1e6)


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        command(Path(folder))  # first, since a child's peak memory begins at its parent's
        hiking(Path(folder))
    blocks()
