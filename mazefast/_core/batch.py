"""Batches of queries, split into chunks for threads or an executor."""

import os
import pickle
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from .._backend import kernels
from .._errors import EndpointError, MazeError
from .._grid.codes import Path
from .build import Terrain
from .checks import check_count
from .ends import check_cells
from .solution import Chunk, Solutions

if TYPE_CHECKING:
    from .maze import Maze

CHUNKS_PER_THREAD = 16  # enough that no thread idles long at the end
CHUNKS_PER_WORKER = 2  # on an executor each chunk carries the map, so they are few


def usable_cores() -> int:
    if hasattr(os, "process_cpu_count"):
        return int(os.process_cpu_count() or 1)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def solve_batch(
    terrain: Terrain, maze: "Maze", starts: Any, goals: Any, paths: bool, workers: Any, executor: Executor | None
) -> Solutions:
    edits = maze._edits
    workers = usable_cores() if workers is None else check_count(workers, "workers")
    if executor is not None and not hasattr(executor, "submit"):
        raise MazeError(f"executor must be a concurrent.futures.Executor, not {type(executor).__name__}")
    first, last = check_cells(starts, "starts", terrain), check_cells(goals, "goals", terrain)
    if len(first) != len(last):
        if np.ndim(starts if len(first) == 1 else goals) != 1 or 1 not in (len(first), len(last)):
            raise EndpointError(
                f"there are {len(first)} starts but {len(last)} goals; give as many of each, or one cell"
            )
        first, last = (each.copy() for each in np.broadcast_arrays(first, last))
    cancelled = bytearray(1)

    def here(some_starts: Path, some_goals: Path) -> Chunk:
        return maze._with_space(kernels.search_many, terrain, some_starts, some_goals, paths, cancelled)

    def split(count: int) -> list[tuple[Path, Path]]:
        bounds = np.linspace(0, len(first), min(count, len(first)) + 1).astype(np.int64)
        return [(first[begin:end], last[begin:end]) for begin, end in pairwise(bounds)]

    if executor is not None:
        pickled = pickle.dumps(maze, pickle.HIGHEST_PROTOCOL)
        pieces = split(workers * CHUNKS_PER_WORKER)
        chunks = _gather([executor.submit(solve_chunk, pickled, *piece, paths) for piece in pieces])
    elif min(workers, len(first)) <= 1:
        chunks = [here(*piece) for piece in split(CHUNKS_PER_THREAD)]
    else:
        with ThreadPoolExecutor(workers, "mazefast") as pool:
            try:
                futures = [pool.submit(here, *piece) for piece in split(workers * CHUNKS_PER_THREAD)]
            except RuntimeError as error:
                raise MemoryError(f"there is no room for {workers} threads ({error}); ask for fewer workers") from None
            else:
                chunks = _gather(futures)
            finally:
                cancelled[0] = 1
    return Solutions(maze, edits, first, last, paths, chunks)


def solve_chunk(pickled: bytes, starts: Path, goals: Path, paths: bool) -> Chunk:
    terrain = pickle.loads(pickled)._terrain
    return kernels.search_many(kernels.workspace(True), terrain, starts, goals, paths, bytearray(1))


def _gather(futures: list[Future[Chunk]]) -> list[Chunk]:
    try:
        return [_wait_for(future) for future in futures]
    except BaseException:
        for future in futures:
            future.cancel()
        raise


def _wait_for(future: Future[Chunk]) -> Chunk:
    """Wait in short spells, because on Windows a wait with no time limit does not hear Ctrl-C."""
    while True:
        try:
            return future.result(0.1)
        except TimeoutError:
            if future.done():
                return future.result()
