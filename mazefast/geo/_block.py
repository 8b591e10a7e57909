"""The work on one block of a raster. These functions run on Dask's workers, and keep nothing between calls."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._grid.codes import Cells, Floats, Mask
from .._grid.grid_map import GridMap
from .._grid.layout import Window
from .._grid.movement import Movement
from .._map.build import map_from_arrays
from .._queries.field import flood_window
from .._queries.field_data import DenseField, FieldQuestion
from ._slopes import sloped_map
from ._sources import Labels, Sources, Tally, tally

Raster = NDArray[Any]


class Seeds(NamedTuple):
    """Cells of the seams whose distances are known, counted from a block's corner."""

    cells: Cells
    distances: Floats
    labels: Labels


class Survey(NamedTuple):
    costs: Raster  # of the block's rim
    heights: Raster | None
    sources: Tally


class Halo(NamedTuple):
    """The cells just outside a block, counted from its corner."""

    cells: Cells
    costs: Raster
    heights: Raster | None


@dataclass(frozen=True)
class Job:
    window: Window
    movement: Movement  # with no wrapping, and with the lengths of the cells that the job covers
    sources: Sources | None  # None if the seams have their distances already
    limit: float
    outward: bool
    has_labels: bool


def rim_of(window: Window) -> Cells:
    """Return the cells along a window's edges, counted from its corner."""
    rows, cols = (span.stop - span.start for span in window)
    across = np.meshgrid(np.unique([0, rows - 1]), np.arange(cols), indexing="ij")
    down = np.meshgrid(np.arange(1, rows - 1), np.unique([0, cols - 1]), indexing="ij")
    return np.concatenate([np.stack(each, -1).reshape(-1, 2) for each in (across, down)]).astype(np.int32)


def walls_of(costs: Raster, heights: Raster | None) -> Mask:
    return np.isinf(costs) if heights is None else np.isinf(costs) | np.isnan(heights)


def survey(window: Window, sources: Sources, costs: Raster, heights: Raster | None, zones: Labels | None) -> Survey:
    rim, (cells, labels), walls = tuple(rim_of(window).T), sources.cells_in(window, zones), walls_of(costs, heights)
    found = tally(cells, labels, ~walls[tuple(cells.T)], window)
    return Survey(np.where(walls[rim], np.inf, costs[rim]), None if heights is None else heights[rim], found)


def spread(
    job: Job, seeds: Seeds, halo: Halo, known: Seeds, costs: Raster, heights: Raster | None, zones: Labels | None
) -> tuple[Mask, Floats, Labels]:
    """Flood a block and its halo from some seeds. Return which of the `known` cells gain, and their new values."""
    corner = np.maximum(-halo.cells.min(axis=0, initial=0), 0).astype(np.int32)
    seeds = _with_sources(job, seeds, costs, heights, zones)
    costs = _with_halo(costs, corner, halo.cells, halo.costs)
    heights = None if heights is None else _with_halo(heights, corner, halo.cells, halo.heights)
    field = _flood(job, seeds._replace(cells=seeds.cells + corner), costs, heights)
    cells = field.grid_map.layout.flat(known.cells + corner)
    gains = field.distances[cells] < known.distances * (1 - 1e-13)  # Equal ways differ in their rounding.
    labels = seeds.labels[field.labels_at(cells[gains])] if job.has_labels else np.zeros(gains.sum(), np.int32)
    return gains, field.distances[cells[gains]], labels


def finish(
    job: Job, seeds: Seeds, costs: Raster, heights: Raster | None, zones: Labels | None
) -> tuple[Floats, Labels]:
    """Flood a block from its rim and its sources. Return its distances, with NaN for none, and its labels."""
    seeds = _with_sources(job, seeds, costs, heights, zones)
    field = _flood(job, seeds, costs, heights)
    return arrays_of(field, seeds.labels if job.has_labels else None)


def arrays_of(field: DenseField, labels: Labels | None) -> tuple[Floats, Labels]:
    """Return a field's distances, with NaN for none; and each cell's label, if the sources' `labels` are given."""
    unpadded = field.grid_map.layout.unpadded
    distance = np.where(unpadded(field.distances) < np.inf, unpadded(field.distances), np.nan)
    if labels is None:
        return distance, np.broadcast_to(np.int32(-1), distance.shape)
    return distance, np.append(labels, np.int32(-1))[unpadded(field.labels())]


def _with_sources(job: Job, seeds: Seeds, costs: Raster, heights: Raster | None, zones: Labels | None) -> Seeds:
    if job.sources is None:
        return seeds
    cells, labels = job.sources.cells_in(job.window, zones)
    index = tuple(cells.T)
    is_open = ~walls_of(costs[index], None if heights is None else heights[index])
    own = Seeds(cells[is_open], np.zeros(is_open.sum()), labels[is_open])
    return Seeds._make(np.r_[pair] for pair in zip(own, seeds, strict=True))


def _with_halo(values: Raster, corner: Cells, cells: Cells, around: Any) -> Raster:
    shape = np.maximum(cells.max(axis=0, initial=0) + 1, values.shape) + corner
    padded = np.empty(shape, values.dtype)
    padded[corner[0] :, corner[1] :][: values.shape[0], : values.shape[1]] = values
    padded[tuple((cells + corner).T)] = around
    return padded


def _flood(job: Job, seeds: Seeds, costs: Raster, heights: Raster | None) -> DenseField:
    if heights is None:
        grid_map: GridMap = map_from_arrays(None, costs, job.movement)
    else:
        grid_map = sloped_map(heights, costs, costs == np.inf, job.movement)
    question = FieldQuestion(seeds.cells, seeds.distances, job.limit, job.outward)
    return flood_window(grid_map, grid_map.layout.whole, question)
