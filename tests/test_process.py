"""What takes a process of its own: Ctrl-C, running out of memory, and the choice of back end."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mazefast

PACKAGE = Path(mazefast.__file__).parent


def python(code, folder, **environment):
    return subprocess.run(
        [sys.executable, "-c", code],
        cwd=folder,
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        timeout=200,
    )


# The batch would take hours, so it ends only if the kernels hear the signal.
INTERRUPTED = """
import os, signal, threading, time, numpy as np, mazefast
grid = np.zeros(({side}, {side}), bool)
grid[-2, -2:] = grid[-2:, -2] = True
maze, ends = mazefast.Maze(grid), ((0, 0), ({side} - 1, {side} - 1))
began = time.perf_counter()
maze.solve(*ends, method="dijkstra")
whole = time.perf_counter() - began
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(whole / 20, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    {call}
except KeyboardInterrupt:
    print("stopped", maze.solve((0, 0), (3, 4), method="dijkstra").steps)
"""


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_stops_a_batch_and_leaves_the_maze_working(workers, backend, tmp_path):
    call = f"maze.solve_many([ends[0]] * 10**6, ends[1], workers={workers})"
    finished = python(INTERRUPTED.format(side=2000 if backend == "c" else 200, call=call), tmp_path)
    assert finished.stdout == "stopped 7\n", finished.stderr


STARVED = """
import resource, threading, numpy as np, mazefast
maze = mazefast.Maze(np.broadcast_to(np.uint8(0), (12000, 12000)), diagonal={diagonal})
ends = (0, 0), (11999, 11999)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 30_000_000, -1))
calls = [lambda name=name: maze.solve(*ends, method=name) for name in ("bfs", "bidfs", "astar", "dijkstra", "jps")]
calls += [maze.regions, maze.prepare, lambda: maze.field(ends[0]), lambda: maze.inflated(2), lambda: maze.walls]
calls += [lambda: maze.update((5, 5), cost=2), lambda: mazefast.generate(9000, 9000)]
calls += [lambda workers=workers: maze.solve_many(ends, ends[::-1], workers=workers) for workers in (1, 2)]
calls += [lambda: threading.stack_size(1 << 26) + len(maze.solve_many(ends, ends[::-1], workers=2))]
for number, call in enumerate(calls):
    try:
        call()
        print(number, "ran")
    except MemoryError:
        pass
resource.setrlimit(resource.RLIMIT_AS, (-1, -1))
print(maze.solve((0, 0), (0, 9), method="bfs").steps, maze.cost)
"""


@pytest.mark.compiled
@pytest.mark.skipif(sys.platform != "linux" or "LD_PRELOAD" in os.environ, reason="needs Linux, without a sanitizer")
@pytest.mark.parametrize("diagonal", [False, True])
def test_running_out_of_memory_leaves_the_maze_working(diagonal, tmp_path):
    finished = python(STARVED.format(diagonal=diagonal), tmp_path)
    assert finished.stdout == "9 None\n", finished.stderr


@pytest.mark.once
def test_an_unbuilt_package_warns_once_or_fails_as_told(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "mazefast", ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    code = "import mazefast; print(mazefast.backend(), mazefast.generate(1, 2).solve().steps)"
    auto, quiet, strict, wrong = (
        python(code, tmp_path, MAZEFAST_BACKEND=name) for name in ("auto", "python", "c", "x")
    )
    assert auto.stdout == quiet.stdout == "python 2\n" and not quiet.stderr
    assert auto.stderr.count("RuntimeWarning: mazefast") == 1 and "compiler" in auto.stderr
    assert "kernels are missing" in strict.stderr and "auto, c or python" in wrong.stderr


@pytest.mark.once
def test_numpy_alone_solves_arrays_and_text(tmp_path):
    code = "import sys, mazefast as m; m.parse('S E').solve(); print({'PIL', 'scipy', 'yaml'} & {*sys.modules})"
    assert python(code, tmp_path).stdout == "set()\n"
