"""One query, four neighbors, unit costs: from a plain numpy array to the finished path."""

import math
import os
import pickle
import subprocess
import sys
from functools import partial
from itertools import chain

import mazefast

from . import baselines, grids, peers
from .grids import Case, check_walk
from .measure import Entry, best_time, fastest, geometric_mean, heading, peak_memory, race, row, times_as_fast

FALLBACK = """
import pickle, sys
from bench import measure, solve
entry = solve.ours(pickle.load(sys.stdin.buffer))
seconds, path = measure.best_time(entry.call)
print(seconds, entry.answer(path))
"""


def ours(case: Case, **options: str) -> Entry:
    call = partial(mazefast.solve, case.grid, case.start, case.goal, **options)
    return Entry("mazefast", lambda: call().path, peers.steps_of)


def run() -> dict[str, tuple[float, str, float]]:
    cases, results = list(chain(grids.generated(), grids.real())), {}
    heading("One query (ms)", "grid", "mazefast", "ratio", *peers.NAMES, "numba", "ratio to it", "one read")
    to_numba = []
    for case in cases:
        seconds, times = race(ours(case), peers.unit_cost(case))
        results[case.name] = seconds, *fastest(times)
        others = (1000 * times.get(name, math.nan) for name in peers.NAMES)
        again, loop = race(ours(case), [baselines.search(case)])
        to_numba.append(loop["numba"] / again)
        speeds = 1000 * seconds, times_as_fast(fastest(times)[1], seconds), *others, 1000 * loop["numba"]
        row(case.name, *speeds, times_as_fast(to_numba[-1], 1), 1000 * best_time(case.grid.max)[0])
    to_peers = geometric_mean(theirs / seconds for seconds, _, theirs in results.values())
    print(f"{to_peers} the fastest peer, and {geometric_mean(to_numba).split(': ')[1]} numba.")

    heading("Methods by name (ms, and ratio to the fastest peer above)", "grid", "bfs", "ratio", "dfs", "ratio")
    for case in cases[:3]:
        times, paths = zip(*(best_time(ours(case, method=method).call) for method in ("bfs", "dfs")), strict=True)
        for path in paths:
            check_walk(case.grid, path, case.start, case.goal)
        assert len(paths[0]) == len(ours(case).call())
        row(case.name, *chain(*((1000 * each, times_as_fast(results[case.name][2], each)) for each in times)))

    heading("Peak memory beyond the grid and the path (bytes per cell)", "grid", "auto", "bfs", "fastest peer")
    for case in cases:
        peaks = [peak_memory(ours(case, method=method).call) for method in ("auto", "bfs")]
        rivals = [peak_memory(each.call)[0] for each in peers.unit_cost(case) if each.name == results[case.name][1]]
        row(
            case.name,
            *(max(peak - path.nbytes, 0) / case.grid.size for peak, path in peaks),
            min(rivals) / case.grid.size,
        )

    _small_and_pure()
    return results


def _small_and_pure() -> None:
    heading("Small mazes and pure Python (µs)", "job", "mazefast", "ratio", "fastest peer", "its time")
    tiny = grids.corner_to_corner("11 x 11", mazefast.generate(5, 5, seed=1).walls)
    seconds, times = race(_repeated(ours(tiny)), map(_repeated, chain(peers.unit_cost(tiny), peers.pure_python(tiny))))
    name, theirs = fastest(times)
    row("11 x 11 maze", 1e4 * seconds, times_as_fast(theirs, seconds), name, 1e4 * theirs)

    case = grids.corner_to_corner("401 x 401", mazefast.generate(200, 200, seed=1).walls)
    seconds, times = race(ours(case), peers.pure_python(case))
    name, theirs = fastest(times)
    row("401 x 401 maze", 1e6 * seconds, times_as_fast(theirs, seconds), name, 1e6 * theirs)
    environment = {**os.environ, "MAZEFAST_BACKEND": "python"}
    printed = subprocess.check_output([sys.executable, "-c", FALLBACK], input=pickle.dumps(case), env=environment)
    seconds, steps = map(float, printed.split())
    assert steps == peers.steps_of(ours(case).call())
    row("401 x 401 maze, on the fallback", 1e6 * seconds, times_as_fast(theirs, seconds), name, 1e6 * theirs)


def _repeated(entry: Entry) -> Entry:
    """A hundred calls, so that the clock's own cost does not count."""
    return Entry(entry.name, lambda: [entry.call() for _ in range(100)][-1], entry.answer)
