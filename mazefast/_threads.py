"""Sharing a list of jobs among threads, or among an executor's workers."""

import math
import os
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ._check.values import check_count

T = TypeVar("T")
PARTS_PER_THREAD, SMALLEST_PART, LARGEST_PART = 8, 1 << 16, 1 << 21  # the last two in cells


def check_workers(workers: Any) -> int:
    if workers is not None:
        return check_count(workers, "workers")
    if hasattr(os, "process_cpu_count"):
        return int(os.process_cpu_count() or 1)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_threads(work: Callable[[Any, bytearray], T], jobs: Sequence[Any], workers: int) -> list[T]:
    """Call `work(job, cancelled)` for each job. After a failure or Ctrl-C, `cancelled[0]` tells the others to stop."""
    if min(workers, len(jobs)) < 2:
        return [work(job, bytearray(1)) for job in jobs]
    from concurrent.futures import ThreadPoolExecutor  # slow to import, and only batches need it

    with ThreadPoolExecutor(workers) as pool:
        return submit_all(lambda job, cancelled: pool.submit(work, job, cancelled), jobs)


def raise_if_cancelled(cancelled: bytearray) -> None:
    if cancelled[0]:
        raise InterruptedError("the batch was cancelled")


def submit_all(submit: Callable[[Any, bytearray], Any], jobs: Sequence[Any]) -> list[Any]:
    """Call `submit(job, cancelled)` for each job, and return the results of those futures."""
    cancelled, futures = bytearray(1), []
    try:
        for job in jobs:
            futures.append(submit(job, cancelled))
        return [_result_of(future) for future in futures]
    except BaseException:
        cancelled[0] = 1  # threads of this process see it
        for future in futures:
            future.cancel()
        raise


def _result_of(future: Any) -> Any:
    """Wait in short spells, because on Windows a wait with no time limit does not hear Ctrl-C."""
    while True:
        try:
            return future.result(0.1)
        except TimeoutError:
            if future.done():
                return future.result()


def in_parts(work: Callable[[slice, bytearray], T], shape: tuple[int, ...], workers: int) -> list[T]:
    """Run `work` on slices of a stack, which are small enough to share out evenly and to convert in the cache."""
    count = max(min(workers * PARTS_PER_THREAD, math.prod(shape) // SMALLEST_PART), math.prod(shape) // LARGEST_PART, 1)
    return on_threads(work, even_slices(shape[0], count), workers)


def even_slices(length: int, most: int) -> list[slice]:
    count = min(most, length)
    return [slice(length * part // count, length * (part + 1) // count) for part in range(count)]
