"""Races the working tree against a commit: both are loaded in one process, and take turns at each job."""

import importlib
import math
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import chain, product
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

import mazefast

from . import cliffs, grids, variety
from .measure import geometric_mean, heading, row, take_turns, times_as_fast

ROOT = Path(__file__).parent.parent
ADAPTERS = ("pyastar2d", "skimage", "pathfinding")
# A job is set up for one version of the package. It gives the call to time, and a number that both must agree on.
Job = Callable[[ModuleType], tuple[Callable[[], Any], Callable[[Any], float]]]


def load(commit: str) -> ModuleType:
    """The package as it was at a commit. Its build is kept in build/race."""
    name = subprocess.check_output(["git", "rev-parse", "--short", commit], cwd=ROOT, text=True).strip()
    built = ROOT / "build" / "race" / name
    if not built.exists():
        install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", built]
        with tempfile.TemporaryDirectory() as folder:
            subprocess.check_call(["git", "archive", "-o", f"{folder}/source.tar", name], cwd=ROOT)
            subprocess.check_call([*install, f"{folder}/source.tar"])
    ours = _unload()
    sys.path.insert(0, str(built))
    try:
        theirs = _import_all()
    finally:
        sys.path.remove(str(built))
        _unload()
        sys.modules.update(ours)
    assert Path(theirs.__file__).is_relative_to(built)
    assert theirs.backend() == mazefast.backend()
    return theirs


def _unload() -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] == "mazefast"}


def _import_all() -> ModuleType:
    """Import all that the jobs use, since only one version of the package can be imported from afterwards."""
    for adapter in (*ADAPTERS, "pathfinding.core.grid", "pathfinding.finder.a_star"):
        importlib.import_module(f"mazefast.compat.{adapter}")
    package = sys.modules["mazefast"]
    vars(package).update({name: getattr(package, name) for name in package.__all__})
    return package


def cost_of(solution: Any) -> float:
    return solution.cost


def total_distance(distance: np.ndarray) -> float:
    return float(distance[np.isfinite(distance)].sum())


def query(*arguments: Any, **options: Any) -> Job:
    return lambda package: (partial(package.solve, *arguments, **options), cost_of)


def reused_query(grid: np.ndarray, ends: tuple[Any, Any], closest: bool, **options: Any) -> Job:
    return lambda package: (partial(package.Maze(grid, **options).solve, *ends, closest=closest), cost_of)


def single_queries(grid: np.ndarray, pairs: list[Any]) -> Job:
    return lambda package: (lambda: [package.solve(grid, *ends).cost for ends in pairs], sum)


def field(grid: np.ndarray | None, source: grids.Cell, **options: Any) -> Job:
    return lambda package: (lambda: package.Maze(grid, **options).field(source).distance, total_distance)


def queries(grid: Any, pairs: list[Any], prepared: bool = False, changes: Any = None, **options: Any) -> Job:
    def job(package: ModuleType) -> Any:
        maze = package.Maze(grid, **options)
        solve = (maze.prepare() if prepared else maze).solve
        if changes:
            maze.update(**changes)
            maze.prepare()
        return lambda: [solve(start, goal).cost for start, goal in pairs], sum

    return job


def _single_queries() -> Iterator[tuple[str, Job]]:
    for number, case in enumerate(chain(grids.generated(), grids.real())):
        for method in ("auto", "bfs", "dfs")[: 3 if number < 3 else 1]:
            yield f"{case.name}, {method}", query(case.grid, case.start, case.goal, method=method)
        yield f"{case.name}, random ends", single_queries(case.grid, grids.connected_pairs(case, 8))
        if number not in (3, 4, 5):
            yield f"{case.name}, a post down", query(grids.with_a_post_down(case).grid, case.start, case.goal)
        if number < 6:
            yield f"{case.name}, field", field(case.grid, case.start)
    vast = cache(lambda: mazefast.generate(16384, 16384, seed=1).walls)
    yield "32769 x 32769 maze", lambda package: query(vast(), (1, 1), (32767, 32767))(package)
    vast.cache_clear()
    for rooms, count in ((5, 100), (20, 100), (200, 1)):
        grid, ends = mazefast.generate(rooms, rooms, seed=1).walls.astype(np.uint8), ((1, 1), (2 * rooms - 1,) * 2)
        yield (
            f"{len(grid)} x {len(grid)} maze, {count} calls",
            lambda package, grid=grid, ends=ends, count=count: (
                lambda: [package.solve(grid, *ends).cost for _ in range(count)],
                sum,
            ),
        )
    for name, cost in grids.terrains():
        for diagonal in (False, True):
            ends = (0, 0), (len(cost) - 1,) * 2
            yield f"{name}, {4 + 4 * diagonal} neighbors", query(None, *ends, cost=cost, diagonal=diagonal)
    walls, cost = grids.priced_maze()
    yield "smooth costs in a maze", query(walls, (1, 1), (len(walls) - 2,) * 2, cost=cost)
    for name, cost in grids.terrains():
        yield f"{name}, field", field(None, (1000, 1000), cost=cost, diagonal=True)
        yield f"{name}, near ends", query(None, (1000, 1000), (1010, 1010), cost=cost)


def _neighboring_cases() -> Iterator[tuple[str, Job]]:
    """The queries of the suites `variety` and `cliffs`."""
    names = [case.name for case in grids.generated(1, 65, 65)]
    for variant, cases in variety.variants():
        for name, case in zip(names, cases, strict=True):
            yield f"variety: {name}, {variant}", query(case.grid, case.start, case.goal)
    for case, diagonal in product(cliffs.odd_grids(), (None, True)):
        for (costs, cost), ends in product(cliffs.odd_costs(case.grid.shape), cliffs.odd_ends(case)):
            name, (grid, start, goal, closest) = f"cliffs: {case.name}, {diagonal=}, {costs}, {ends[0]}", ends[1:]
            yield f"{name}, once", query(grid, start, goal, cost=cost, diagonal=diagonal, closest=closest)
            yield f"{name}, reused", reused_query(grid, (start, goal), closest, cost=cost, diagonal=diagonal)


def _tiles_and_waves() -> Iterator[tuple[str, Job]]:
    for case in list(grids.generated())[3:]:
        yield f"{case.name}, 8 neighbors, field", field(case.grid, case.start, diagonal=True)
    case = grids.corner_to_corner("", np.random.default_rng(1).random((513, 8193)) < 0.3)
    yield "513 x 8193 of clutter", query(case.grid, case.start, case.goal)
    rng = np.random.default_rng(1)
    cost = np.where(rng.random((grids.SIDE,) * 2) < 0.02, np.float32(50), np.float32(1))
    for diagonal in (False, True):
        ends = (0, 0), (len(cost) - 1,) * 2
        yield f"2% dear, {4 + 4 * diagonal} neighbors", query(None, *ends, cost=cost, diagonal=diagonal)
    for name, walls in grids.lanes():
        yield f"costs in {name}", query(walls, (1, 1), (997, 997), cost=rng.uniform(1, 9, walls.shape), diagonal=True)
    for name, walls, cost in grids.volumes():
        case = grids.corner_to_corner(name, np.zeros(cost.shape, bool) if walls is None else walls)
        for count, diagonal in ((6, False), (26, "squeeze")):
            options = {"cost": cost, "diagonal": diagonal}
            yield f"volume, {name}, {count} neighbors", query(walls, case.start, case.goal, **options)
            yield f"volume, {name}, {count} neighbors, field", field(walls, case.start, **options)


def _repeated_queries() -> Iterator[tuple[str, Job]]:
    for name, maze, pairs in grids.moving_ai():
        yield f"{name}, unprepared", queries(maze.walls, pairs, diagonal=True)
        yield f"{name}, prepared", queries(maze.walls, pairs, True, diagonal=True)
    for name, grid, options, ends in grids.short_queries():
        yield f"20 steps, {name}, 100 calls", queries(grid, [ends] * 100, **options)
    clutter = np.random.default_rng(1).random((512, 512)) < 0.1
    starts, goals = np.transpose(grids.random_pairs(clutter, 500), (1, 0, 2))
    for workers in (1, 2):
        yield (
            f"solve_many, {workers} of 2 workers",
            lambda package, workers=workers: (
                partial(package.Maze(clutter, diagonal=True).solve_many, starts, goals, workers=workers),
                lambda batch: total_distance(batch.cost),
            ),
        )
    for name, cost in list(grids.terrains())[1:3]:
        pairs, changes = grids.random_pairs(cost == 0, 4), grids.scattered_changes(cost)
        yield f"{name}, prepared", queries(None, pairs, True, cost=cost, diagonal=True)
        yield f"{name}, prepared, edited, prepared again", queries(None, pairs, True, changes, cost=cost, diagonal=True)
    for walls, cost, door, pairs in grids.game_level():
        yield (
            "two frames of a game",
            lambda package, level=(walls, cost), frames=(door, pairs): (
                partial(grids.play_two_frames, package.Maze(level[0], cost=level[1]).prepare(), *frames),
                sum,
            ),
        )
    walls = mazefast.generate(200, 200, seed=1, loops=0.3).walls
    yield "prepare", lambda package: (lambda: package.Maze(walls).prepare().solve((1, 1), (399, 399)), cost_of)


def _stacks() -> Iterator[tuple[str, Job]]:
    """A release without batches runs a Python loop."""
    count, ends = 100_000, ((1, 1), (19, 19))
    stack = cache(partial(mazefast.generate_batch, count, 10, 10, seed=0))

    def whole(workers: int, package: ModuleType) -> np.ndarray:
        if not hasattr(package, "solve_batch"):
            return np.stack([package.generate(10, 10, seed=seed).solve().marked() for seed in range(count)])
        mazes = package.generate_batch(count, 10, 10, seed=0, workers=workers)
        return package.solve_batch(mazes, *ends, workers=workers).marked()

    def solved(workers: int, package: ModuleType) -> Any:
        if not hasattr(package, "solve_batch"):
            return [package.solve(grid, *ends).cost for grid in stack()]
        return package.solve_batch(stack(), *ends, workers=workers).cost

    for workers in (1, 2):
        for name, call in (("generated, solved and marked", whole), ("solved", solved)):
            yield (
                f"100,000 mazes {name}, {workers} of 2 workers",
                lambda package, call=call, workers=workers: (partial(call, workers, package), np.sum),
            )


def _files_and_adapters(folder: Path) -> Iterator[tuple[str, Job]]:
    def wall_count(maze: Any) -> float:
        return maze.walls.sum()

    for method in ("dfs", "prim", "kruskal", "wilson", "division"):
        for side in (100, 1000):
            yield (
                f"generate {method}, {side} x {side}",
                lambda package, method=method, side=side: (
                    partial(package.generate, side, side, method=method, seed=1),
                    wall_count,
                ),
            )
    walls, text, picture = mazefast.generate(1000, 1000, seed=1).walls, folder / "maze.txt", folder / "maze.png"
    np.savetxt(text, walls, "%d")
    yield "load text", lambda package: (partial(package.load, text), wall_count)
    yield (
        "save a picture",
        lambda package: (
            partial(package.save, picture, package.solve(walls, (1, 1), (1999, 1999))),
            lambda _: wall_count(package.load(picture)),
        ),
    )
    for name, weights in grids.adapter_weights(1001):
        for adapter in ADAPTERS:
            yield f"{adapter} adapter, {name}", partial(_adapter_job, adapter, weights)


def _adapter_job(adapter: str, weights: np.ndarray, package: ModuleType) -> Any:
    module, ends = getattr(package.compat, adapter), ((1, 1), (len(weights) - 2,) * 2)
    if adapter == "pyastar2d":
        return partial(module.astar_path, weights, *ends), lambda path: weights[tuple(path.T)].sum(dtype=float)
    if adapter == "skimage":
        return partial(module.route_through_array, weights.astype(float), *ends), lambda found: found[1]
    matrix = np.where(np.isinf(weights), 0, weights).astype(int).tolist()

    def find() -> list[Any]:
        grid = module.core.grid.Grid(matrix=matrix)
        return module.finder.a_star.AStarFinder().find_path(grid.node(*ends[0]), grid.node(*ends[1]), grid)[0]

    return find, lambda path: sum(node.weight for node in path)


@cache
def _versions(commit: str) -> tuple[ModuleType, ModuleType]:
    return _import_all(), load(commit)


def times_of(job: Job, commit: str) -> list[float]:
    """The working tree's time and the commit's."""
    calls, readers = zip(*map(job, _versions(commit)), strict=True)
    times, results = take_turns(list(calls))
    ours, theirs = (read(result) for read, result in zip(readers, results, strict=True))
    assert math.isclose(ours, theirs, rel_tol=1e-9), (ours, theirs)
    return times


def run(commit: str, only: str) -> None:
    heading(f"Against {commit} (ms)", "job", "working tree", commit, "ratio")
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        searches = _single_queries(), _neighboring_cases(), _tiles_and_waves(), _repeated_queries(), _stacks()
        for name, job in chain(*searches, _files_and_adapters(Path(folder))):
            if re.search(only, name):
                ours, theirs = times_of(job, commit)
                ratios.append(theirs / ours)
                row(name, 1000 * ours, 1000 * theirs, times_as_fast(theirs, ours))
    print(geometric_mean(ratios))
