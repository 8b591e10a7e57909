"""Batches of queries, split into chunks for threads or an executor."""

import pickle
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from .._backend import kernels
from .._errors import EndpointError, MazeError
from .._grid.codes import Cells, Chunk
from .._grid.grid_map import GridMap
from .map.lock import SharedMap
from .pickling import map_from, map_state
from .threads import check_workers, run_all
from .validate.arrays import aligned
from .validate.cells import check_cells, refuse_set

CHUNKS_PER_THREAD = 16  # enough that no thread idles long at the end
CHUNKS_PER_WORKER = 2  # on an executor each chunk unpacks the map, so they are few
Pairs = tuple[Cells, Cells]


def solve_pairs(
    shared: SharedMap, starts: Any, goals: Any, paths: bool, workers: Any, executor: Any
) -> tuple[int, Pairs, list[Chunk]]:
    """The version of the map that was searched, the pairs, and their answers."""
    workers = check_workers(workers)
    if executor is None:
        return shared.with_read_lock(_on_threads, shared, starts, goals, paths, workers)
    if not hasattr(executor, "submit"):
        raise MazeError(
            f"executor must be a concurrent.futures.Executor or a Dask Client, not {type(executor).__name__}"
        )
    # The executor works on a copy, with no lock held: edits may be waiting in its own queue.
    pairs, state = shared.with_read_lock(lambda grid_map: (_paired(grid_map, starts, goals), map_state(grid_map)))
    pickled = pickle.dumps(state, pickle.HIGHEST_PROTOCOL)
    return state["edits"], pairs, _on_executor(executor, pickled, _split(pairs, workers * CHUNKS_PER_WORKER), paths)


def _paired(grid_map: GridMap, starts: Any, goals: Any) -> Pairs:
    refuse_set(starts, "starts")
    refuse_set(goals, "goals")
    first, last = check_cells(starts, "starts", grid_map), check_cells(goals, "goals", grid_map)
    if len(first) != len(last):
        if np.ndim(starts if len(first) == 1 else goals) != 1 or 1 not in (len(first), len(last)):
            raise EndpointError(
                f"there are {len(first)} starts but {len(last)} goals; give as many of each, or one cell"
            )
        first, last = (each.copy() for each in np.broadcast_arrays(first, last))
    return first, last


def _split(pairs: Pairs, count: int) -> list[Pairs]:
    first, last = pairs
    bounds = np.linspace(0, len(first), min(count, len(first)) + 1).astype(np.int64)
    return [(first[begin:end], last[begin:end]) for begin, end in pairwise(bounds)]


def _on_threads(
    grid_map: GridMap, shared: SharedMap, starts: Any, goals: Any, paths: bool, workers: int
) -> tuple[int, Pairs, list[Chunk]]:
    def work(some: Pairs, cancelled: bytearray) -> Chunk:
        with shared.spare_workspace() as space:
            return kernels.search_many(space, grid_map, *some, paths, cancelled)

    pairs = _paired(grid_map, starts, goals)
    return grid_map.version, pairs, run_all(work, _split(pairs, workers * CHUNKS_PER_THREAD), workers)


def _on_executor(executor: Any, pickled: bytes, pieces: list[Pairs], paths: bool) -> list[Chunk]:
    submit, cancelled, futures = executor.submit, bytearray(1), []
    if hasattr(executor, "scatter"):  # a Dask Client
        submit = partial(submit, pure=False)  # with no workers yet, only a task can hold the map, and call some up
        pickled = executor.scatter([pickled], hash=False)[0] if executor.nthreads() else submit(bytes, pickled)
    try:
        for piece in pieces:
            futures.append(submit(solve_chunk, pickled, *piece, paths, cancelled))
        return [_wait_for(future) for future in futures]
    except BaseException:
        cancelled[0] = 1  # threads of this process see it
        for future in futures:
            future.cancel()
        raise


def solve_chunk(pickled: bytes, starts: Cells, goals: Cells, paths: bool, cancelled: bytearray) -> Chunk:
    grid_map = map_from(pickle.loads(pickled))
    return kernels.search_many(kernels.Workspace(True), grid_map, aligned(starts), aligned(goals), paths, cancelled)


def _wait_for(future: Any) -> Any:
    """Wait in short spells, because on Windows a wait with no time limit does not hear Ctrl-C."""
    while True:
        try:
            return future.result(0.1)
        except TimeoutError:
            if future.done():
                return future.result()
