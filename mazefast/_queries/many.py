"""Many queries on one map, split into chunks for threads or an executor."""

import pickle
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .._backend import kernels
from .._check.arrays import aligned
from .._check.cells import check_cells, refuse_set
from .._check.search import USUAL_SEARCH, SearchOptions, codes_for_map
from .._errors import EndpointError, MazeError
from .._grid.codes import Cells, Chunk, PathAnswer
from .._map.view import MapView
from .._stored import State, map_from
from .._threads import even_slices, on_threads, raise_if_cancelled, submit_all
from .doubt import check_answer
from .path import find_path

CHUNKS_PER_THREAD = 16  # enough that no thread idles long at the end
CHUNKS_PER_WORKER = 2  # on an executor each chunk unpacks the map, so they are few
Detail = tuple[bool, Cells | None, list[Any] | None]  # whether a goal was reached, the trace and the states
Part = tuple[Chunk, list[Detail]]


class BatchAnswer(NamedTuple):
    version: int
    starts: Cells
    goals: Cells
    has_paths: bool
    chunks: list[Chunk]  # a chunk's paths are rows of cells, or a 1-D array of each step's index into SQUARE_STEPS
    grids: tuple[Any, ...] | None = None  # the fields of `PackedGrids`, if each query had a grid of its own
    details: list[Detail] | None = None  # for each query, unless the search was the usual one


class Batch(NamedTuple):
    """Queries that have been checked."""

    starts: Cells
    goals: Cells
    options: SearchOptions | None  # None for the usual search
    has_paths: bool

    def split(self, most: int) -> list["Batch"]:
        return [
            self._replace(starts=self.starts[part], goals=self.goals[part])
            for part in even_slices(len(self.starts), most)
        ]

    def answered(self, version: int, parts: list[Part]) -> BatchAnswer:
        details = None if self.options is None else [detail for _, some in parts for detail in some]
        return BatchAnswer(
            version, self.starts, self.goals, self.has_paths, [chunk for chunk, _ in parts], None, details
        )


def check_batch(view: MapView, starts: Any, goals: Any, options: SearchOptions, has_paths: bool) -> Batch:
    codes_for_map(options, view.grid_map)
    refuse_set(starts, "starts")
    refuse_set(goals, "goals")
    first = check_cells(starts, "starts", view.grid_map)
    last = check_cells(goals, "goals", view.grid_map, on_walls=options.closest)
    if len(first) != len(last):
        if np.ndim(starts if len(first) == 1 else goals) != 1 or 1 not in (len(first), len(last)):
            raise EndpointError(
                f"there are {len(first)} starts but {len(last)} goals; give as many of each, or one cell"
            )
        first, last = (each.copy() for each in np.broadcast_arrays(first, last))
    for ends in zip(first[:, None], last[:, None], strict=True) if view.source.unsure or view.source.doubt else ():
        check_answer(view, view, ends, are_given=False)
    return Batch(first, last, None if options == USUAL_SEARCH else options, has_paths)


def solve_on_threads(view: MapView, batch: Batch, workers: int) -> BatchAnswer:
    def work(part: Batch, cancelled: bytearray) -> Part:
        try:
            space = view.spare_spaces.pop()
        except IndexError:
            space = kernels.Workspace(True)
        answers = _solve_part(MapView(view.grid_map, space=space), part, cancelled)
        view.spare_spaces.append(space)
        return answers

    return batch.answered(view.grid_map.version, on_threads(work, batch.split(workers * CHUNKS_PER_THREAD), workers))


def solve_on_executor(state: State, batch: Batch, workers: int, executor: Any) -> BatchAnswer:
    """Solve a batch on a copy of the map. No lock may be held, since edits may be waiting in the executor's queue."""
    if not hasattr(executor, "submit"):
        raise MazeError(
            f"executor must be a concurrent.futures.Executor or a Dask Client, not {type(executor).__name__}"
        )
    submit, pickled = executor.submit, pickle.dumps(state, pickle.HIGHEST_PROTOCOL)
    if hasattr(executor, "scatter"):  # a Dask Client
        submit = partial(submit, pure=False)  # with no workers yet, only a task can hold the map and start some
        pickled = executor.scatter([pickled], hash=False)[0] if executor.nthreads() else submit(bytes, pickled)
    parts = submit_all(partial(submit, _solve_on_copy, pickled), batch.split(workers * CHUNKS_PER_WORKER))
    return batch.answered(state["version"], parts)


def _solve_on_copy(pickled: bytes, part: Batch, cancelled: bytearray) -> Part:
    view = MapView(map_from(pickle.loads(pickled)), space=kernels.Workspace(True))
    return _solve_part(view, part._replace(starts=aligned(part.starts), goals=aligned(part.goals)), cancelled)


def _solve_part(view: MapView, part: Batch, cancelled: bytearray) -> Part:
    if part.options is None:
        return kernels.search_many(view.space, view.grid_map, part.starts, part.goals, part.has_paths, cancelled), []
    answers = []
    for start, goal in zip(part.starts.tolist(), part.goals.tolist(), strict=True):
        raise_if_cancelled(cancelled)
        answers.append(find_path(view, (tuple(start), tuple(goal)), part.options))
    return chunk_of(answers, part.has_paths), [(each.found, each.trace, each.states) for each in answers]


def chunk_of(answers: list[PathAnswer], has_paths: bool) -> Chunk:
    paths = np.concatenate([each.path if has_paths else each.path[:0] for each in answers])
    lengths = np.array([len(each.path) for each in answers], np.int64)
    return np.array([each.cost for each in answers]), lengths, paths, np.array([each.method for each in answers], "S")
