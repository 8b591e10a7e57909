"""What takes a process of its own: Ctrl-C, running out of memory, and the choice of back end."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mazefast
from mazefast._generate.mazes import ANY_SHAPE
from mazefast._grid.methods import METHODS

PACKAGE = Path(mazefast.__file__).parent


def python(code, folder, **environment):
    return subprocess.run(
        [sys.executable, "-c", code],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": str(PACKAGE.parent), **environment},
        capture_output=True,
        text=True,
        timeout=200,
    )


# Each call runs again and again until a signal's handler is entered from inside a kernel, which happens only if
# the kernel asks. A kernel that never asks runs into the time limit.
HEARD = """
import signal, sys, traceback, numpy as np, mazefast
from mazefast import Maze
rng = np.random.default_rng(0)
maze, clutter = mazefast.generate(900, 900, seed=1), rng.random((1500, 1500)) < 0.2
clutter[:-1, 1400] = clutter[1:, 1450] = True
clutter[0, 1440:1460] = clutter[-1, 1390:1410] = clutter[:9, :9] = clutter[-9:, -9:] = False
ends, cost = ((0, 0), (1499, 1499)), rng.uniform(1, 9, clutter.shape)
four, eight, priced = Maze(clutter), Maze(clutter, diagonal=True), Maze(clutter, cost=cost)
wide, field = Maze(clutter, cost=cost ** 6), maze.field(maze.start)
hexes = Maze(None, cost=cost[:300, :300], moves="hex-odd-r")
guided, pores = Maze(hexes).prepare(), rng.random((130, 130, 130)) < 0.2
pores[1, 1, 1] = False
six, cubes = Maze(pores), Maze(pores, diagonal=True)
line = [(0, col) for col in range(300)]
corridor, room = Maze(np.zeros((1, 900))), Maze(np.zeros((40, 300)))

def handle(number, frame):
    if frame.f_globals["__name__"].startswith("mazefast"):
        raise KeyboardInterrupt

signal.signal(signal.SIGALRM, handle)
for call in {calls!r}:
    names = []
    while not any("_kernels" in name for name in names):
        try:
            signal.setitimer(signal.ITIMER_REAL, rng.uniform(1e-4, 0.01))
            eval(call)
            signal.setitimer(signal.ITIMER_REAL, 0)
        except KeyboardInterrupt as error:
            names = [frame.filename for frame in traceback.extract_tb(error.__traceback__)]
    print(call, four.solve((0, 0), (3, 4)).steps, priced.solve((0, 0), (0, 1)).cost == cost[0, 1], flush=True)
"""
LONG_CALLS = [
    *(f"four.solve(*ends, method={name!r})" for name in METHODS if name not in ("auto", "bidfs", "greedy")),
    *(f"eight.solve(*ends, method={name!r})" for name in ("bfs", "dfs", "bidfs", "astar", "jps", "greedy")),
    *(
        f"{name}.{call}"
        for name in ("maze", "four", "priced", "wide")
        for call in ("solve((1, 1), (1499, 1499))", "field((1, 1))")
    ),
    *(f"mazefast.generate(900, 900, method={name!r})" for name in (*ANY_SHAPE, "division", "eller")),
    "four.solve(ends[0], (5, 1400), closest=True)",
    "four.regions()",
    "four.solve(*ends, rules=mazefast.rules.turns(3))",
    "Maze(four).solve_any_angle(*ends)",
    *(f"{name}.continuous_field((1, 1))" for name in ("maze", "priced")),
    "corridor.solve_agents(line, line[::-1], time_limit=1)",
    "room.solve_agents(line, line[::-1], improve=10**5)",
    *(f"{name}.field((1, 1, 1))" for name in ("six", "cubes")),
    "mazefast.solve(clutter, *ends, cost=cost)",
    *(f"{name}.solve_many([(0, 0)] * 99, (299, 299), workers=1)" for name in ("hexes", "guided")),
    "Maze(maze).prepare()",
    "type(field).nearest.func(field)",
    "four.solve_many([ends[0]] * 99, ends[1], workers=1)",
]


@pytest.mark.compiled
@pytest.mark.skipif(os.name == "nt", reason="sets a timer")
def test_each_kernel_hears_ctrl_c_and_leaves_the_maze_working(tmp_path):
    finished = python(HEARD.format(calls=LONG_CALLS), tmp_path)
    assert finished.stdout.splitlines() == [f"{call} 7 True" for call in LONG_CALLS], finished.stderr


# The batch would take hours, so the process ends only if every thread stops. The signal comes once a chunk has begun.
INTERRUPTED = """
import os, signal, threading, numpy as np, mazefast
from concurrent.futures import ThreadPoolExecutor
from mazefast._backend import kernels
maze = mazefast.Maze(None, cost=np.random.default_rng(0).uniform(1, 9, ({side}, {side})))
ends = (0, 0), ({side} - 1, {side} - 1)
search_many, once = kernels.search_many, threading.Lock()

def begin(*arguments):
    if once.acquire(blocking=False):
        threading.Thread(target=os.kill, args=(os.getpid(), signal.SIGINT)).start()
    return search_many(*arguments)

kernels.search_many = begin
signal.signal(signal.SIGINT, signal.default_int_handler)
with ThreadPoolExecutor(2) as pool:
    list(pool.map(threading.Barrier(2).wait, (None, None)))
    try:
        maze.solve_many([ends[0]] * 10**6, ends[1], {options})
    except KeyboardInterrupt:
        maze.update((0, 1), cost=0.5)
        print("stopped", maze.solve((0, 0), (0, 1)).cost)
"""


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
@pytest.mark.parametrize("options", ["workers=1", "workers=2", "executor=pool"])
def test_ctrl_c_stops_a_batch_and_leaves_the_maze_working(options, backend, tmp_path):
    finished = python(INTERRUPTED.format(side=1000 if backend == "c" else 100, options=options), tmp_path)
    assert finished.stdout == "stopped 0.5\n", finished.stderr


@pytest.mark.once
@pytest.mark.skipif(os.name == "nt", reason="needs a shell")
@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ("solve - <&-", 2, "standard input is closed"),
        ("check - <&-", 2, "standard input is closed"),
        ("generate 2x2 >&-", 2, "standard output is closed"),
        ("solve nowhere.txt 2>&-", 2, ""),
        ("generate 2x2 -o maze.txt >&- && $0 -m mazefast solve maze.txt -o way.txt >&-", 0, ""),
    ],
)
def test_closed_streams_give_no_traceback(arguments, status, said, tmp_path):
    command = ["sh", "-c", f"$0 -m mazefast {arguments}", sys.executable]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=200)
    assert finished.returncode == status
    assert said in finished.stderr
    assert "Traceback" not in finished.stderr
    assert not finished.stdout


@pytest.mark.once
def test_the_version(tmp_path):
    finished = python("from mazefast._cli import main; main(['--version'])", tmp_path)
    assert (finished.returncode, finished.stdout) == (0, f"mazefast {mazefast.__version__}\n")


STARVED = """
import resource, threading, numpy as np, mazefast
maze = mazefast.Maze(np.broadcast_to(np.uint8(0), (12000, 12000)), diagonal={diagonal})
ends = (0, 0), (11999, 11999)
maze.update([(0, 6000), (6000, 6000), (11999, 6000)], wall=True)  # a straight way would need no memory
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 15_000_000, -1))
calls = [lambda name=name: maze.solve(*ends, method=name) for name in ("bfs", "bidfs", "astar", "dijkstra", "jps")]
calls += [maze.regions, maze.prepare, lambda: maze.field(ends[0]), lambda: maze.inflated(2), lambda: maze.walls]
calls += [lambda: maze.update((5, 5), cost=2), lambda: mazefast.generate(9000, 9000)]
calls += [lambda: maze.solve_many(ends, ends[::-1], workers=1)]
calls += [lambda: threading.stack_size(1 << 26) + len(maze.solve_many(ends, ends[::-1], workers=2))]
for number, call in enumerate(calls):
    try:
        call()
        print(number, "ran")
    except MemoryError:
        pass
    except RuntimeError as error:
        assert "can't start new thread" in str(error)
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
    assert auto.stdout == quiet.stdout == "python 2\n"
    assert not quiet.stderr
    assert auto.stderr.count("RuntimeWarning: mazefast") == 1
    assert "compiler" in auto.stderr
    assert "kernels are missing" in strict.stderr
    assert "auto, c or python" in wrong.stderr


@pytest.mark.once
def test_numpy_alone_solves_arrays_and_text(tmp_path):
    code = "import sys, mazefast as m; m.parse('S E').solve(); print({'PIL', 'scipy', 'yaml'} & {*sys.modules})"
    assert python(code, tmp_path).stdout == "set()\n"


# Another thread writes bad costs into an array while it is searched in place, or copied.
WRITTEN_INTO = """
import sys, threading, numpy as np, mazefast
sys.setswitchinterval(1e-5)
rng = np.random.default_rng(1)
base, maze = rng.integers(1, 9, (401, 401)).astype(np.float32), mazefast.generate(200, 200, seed=1).walls
for number in range(120):
    cost, bad = base.copy(), (-1, np.nan, 1e30, -np.inf)[number % 4]
    grid, options = ((None, {}), (maze, {}), (None, {"trace": True}), (None, {"closest": True}))[number // 4 % 4]
    writer = threading.Timer(rng.uniform(0, 2e-3), cost.__setitem__, (np.s_[150:300, 100:], bad))
    writer.start()
    try:
        assert mazefast.solve(grid, (1, 1), (399, 399), cost=cost, **options).cost > 0
    except mazefast.MazeError:
        pass
    writer.join()
print("ended")
"""


@pytest.mark.compiled
def test_a_search_ends_though_another_thread_writes_into_its_costs(tmp_path):
    finished = python(WRITTEN_INTO, tmp_path)
    assert finished.stdout == "ended\n", finished.stderr


@pytest.mark.once
def test_importing_loads_no_reader_or_writer(tmp_path):
    code = "import sys, mazefast; print([name for name in sys.modules if '._read' in name or '._write' in name])"
    assert python(code, tmp_path).stdout == "[]\n"
