"""An exact field on a raster of any size, block by block, on whichever Dask scheduler is current.

A first pass reads each block's rim. Then come rounds. Each floods a few blocks, side by side, from the cells of their
rims that have gained since they were last flooded; those nearest a source go first. A block is flooded with its halo,
the cells just outside it, so what gains there is news for a neighbor. When no cell gains, the rims are exact, and each
block's own distances follow from its rim alone. Only the rims are kept, so a task that is lost is simply run again.
"""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from .._grid.codes import Cell, Floats, Mask
from .._grid.layout import Window
from .._grid.movement import Movement
from .._libraries import require
from . import _block
from ._block import Job, Seeds, rim_of
from ._layer import Layer, windows_of
from ._seams import Seams
from ._sources import Ground, Labels, Sources, settled

Progress = Callable[[int, int], None]  # It is told how many more tasks are done, and how many are known to be left.
BLOCKS_PER_THREAD = 2  # in a round, at the least
SHARE_OF_WAITING = 4  # A round takes at least one in so many of the waiting blocks.


@dataclass(frozen=True)
class BlockRaster:
    costs: Layer  # with inf for a wall
    movement: Movement
    summary: str


@dataclass(frozen=True)
class Question:
    sources: Sources
    heights: Layer | None
    snap: float
    limit: float
    outward: bool
    has_labels: bool = True


class BlockField:
    """A field whose seams are solved. Its blocks are made on demand."""

    def __init__(self, raster: BlockRaster, question: Question, progress: Progress = lambda done, left: None) -> None:
        self.dask = require("dask", "solving a raster by blocks")
        self.raster, self.question, self.progress = raster, question, progress
        self.windows, self.threads = windows_of(raster.costs.chunks), self._count_threads()
        self.seams = Seams(raster.costs.chunks, any(raster.movement.wrap), question.heights is not None)
        self.with_sources = self._survey()
        self.seams.waiting = dict.fromkeys(self.with_sources, 0.0)
        self.flooded: set[Cell] = set()
        self.rounds = self.floods = 0
        while self.seams.waiting:
            self._run_round()

    def _count_threads(self) -> int:
        scheduler = self.dask.base.get_scheduler()
        if hasattr(client := getattr(scheduler, "__self__", None), "nthreads"):
            return max(sum(client.nthreads().values()), 1)  # type: ignore[union-attr]
        if scheduler is self.dask.local.get_sync:
            return 1
        return int(self.dask.config.get("num_workers", None) or require("dask.system", "counting cores").CPU_COUNT)

    def _task(self, work: Callable[..., Any], window: Window, *arguments: Any, with_zones: bool, **options: Any) -> Any:
        """Return a task that calls `work` with the arguments, and then with the window of each layer."""
        layers = self.raster.costs, self.question.heights, self.question.sources.zones if with_zones else None
        parts = (layer and layer.lazily(window) for layer in layers)
        return self.dask.delayed(partial(work, *arguments), **options)(*parts)

    def _in_batches(self, make: Callable[[Any], Any], items: list[Any], size: int) -> Iterator[Any]:
        for first in range(0, len(items), size):
            yield from self.dask.compute(*map(make, items[first : first + size]))

    def _survey(self) -> set[Cell]:
        """Read the rims, and settle the sources. Return the blocks that have any."""
        sources, tallies, count = self.question.sources, [], len(self.windows)

        def task(window: Window) -> Any:
            return self._task(_block.survey, window, window, sources.within(window), with_zones=True)

        surveys = self._in_batches(task, list(self.windows.values()), 32 * self.threads)
        for window, survey in zip(self.windows.values(), surveys, strict=True):
            self.seams.keep(window, survey)
            tallies.append(survey.sources)
            self.progress(1, 3 * count - len(tallies))
        ground = Ground(self.seams.shape, self.raster.costs.frame, self.raster.movement, self._walls_in)
        self.question = replace(self.question, sources=settled(sources, tallies, self.question.snap, ground))
        blocks = zip(self.windows.items(), tallies, strict=True)
        moved = replace(self.question.sources, shapes=())
        return {block for (block, window), each in blocks if len(each.placed) or len(moved.within(window).points)}

    def _walls_in(self, windows: list[Window]) -> Iterator[Mask]:
        return self._in_batches(lambda window: self._task(_walls, window, with_zones=False), windows, 32 * self.threads)

    def _job(self, block: Cell, rows: range, cols: range, has_sources: bool, limit: float) -> Job:
        window, question, movement = self.windows[block], self.question, self.raster.movement
        movement = replace(movement, wrap=(), links=(), uneven=movement.uneven and movement.uneven.cut_to(rows, cols))
        sources = question.sources.within(window) if has_sources else None
        return Job(window, movement, sources, limit, question.outward, question.has_labels)

    def _run_round(self) -> None:
        seams, waiting = self.seams, self.seams.waiting
        count = max(BLOCKS_PER_THREAD * self.threads, len(waiting) // SHARE_OF_WAITING // self.threads * self.threads)
        blocks = heapq.nsmallest(count, waiting, key=waiting.__getitem__)
        tasks, cells = zip(*map(self._spreading, blocks), strict=True)
        for block, known, (gains, distances, labels) in zip(blocks, cells, self.dask.compute(*tasks), strict=True):
            window, gained = self.windows[block], known[gains]
            is_own = ((gained >= 0) & (gained < [span.stop - span.start for span in window])).all(axis=1)
            for part, are_fresh in ((is_own, False), (~is_own, True)):
                seams.lower(window, gained[part], distances[part], labels[part], are_fresh=are_fresh)
        if self.raster.movement.links:
            seams.join_twins()
        self.rounds, self.floods = self.rounds + 1, self.floods + len(blocks)
        self.progress(len(blocks), 2 * len(self.windows) - len(self.flooded) + len(self.flooded & waiting.keys()))

    def _spreading(self, block: Cell) -> tuple[Any, Any]:
        """Return a task that floods a block from its fresh cells, and the cells that it will report on."""
        seams, window = self.seams, self.windows[block]
        seeds, halo = seams.take_fresh(window), seams.halo_of(window)
        known = seams.values_at(window, np.concatenate([rim_of(window), halo.cells]))
        has_sources = block in self.with_sources and block not in self.flooded
        # Past the greatest distance on these seams, nothing can gain there.
        limit = min(self.question.limit, known.distances.max(initial=0))
        job = self._job(block, *seams.grown(window), has_sources, limit)
        del seams.waiting[block]
        self.flooded.add(block)
        return self._task(_block.spread, window, job, seeds, halo, known, with_zones=has_sources), known.cells

    def _finishing(self, block: Cell) -> Any:
        """Return a task that gives a block's distances and labels."""
        window = self.windows[block]
        rim = self.seams.values_at(window, rim_of(window))
        seeds, has_sources = Seeds._make(column[rim.distances < np.inf] for column in rim), block in self.with_sources
        if not (has_sources or len(seeds.cells)):
            return self.dask.delayed(partial(_unreached, window), nout=2)()
        rows, cols = (range(span.start, span.stop) for span in window)
        job = self._job(block, rows, cols, has_sources, self.question.limit)
        return self._task(_block.finish, window, job, seeds, with_zones=has_sources, nout=2)

    def blocks(self) -> Iterator[tuple[Window, tuple[Floats, Labels]]]:
        """Yield each block's window, distances and labels. Only a few are in memory at once."""
        finished = self._in_batches(self._finishing, list(self.windows), BLOCKS_PER_THREAD * self.threads)
        for done, (window, arrays) in enumerate(zip(self.windows.values(), finished, strict=True), 1):
            yield window, arrays
            self.progress(1, len(self.windows) - done)

    def lazy_arrays(self) -> tuple[Any, Any]:
        """Return the distances and the labels as Dask arrays."""
        arrays, chunks = require("dask.array", "solving a raster by blocks"), self.raster.costs.chunks
        tasks = {block: self._finishing(block) for block in self.windows}

        def joined(part: int, dtype: Any) -> Any:
            return arrays.block(
                [
                    [arrays.from_delayed(tasks[i, j][part], (rows, cols), dtype) for j, cols in enumerate(chunks[1])]
                    for i, rows in enumerate(chunks[0])
                ]
            )

        return joined(0, np.float64), joined(1, np.int32)


def _walls(costs: Any, heights: Any, zones: None) -> Mask:
    return _block.walls_of(costs, heights)


def _unreached(window: Window) -> tuple[Floats, Labels]:
    shape = [span.stop - span.start for span in window]
    return np.full(shape, np.nan), np.full(shape, -1, np.int32)
