"""Many queries on one map: the Moving AI maps, the index, the size of the map, and threads."""

import importlib.util
import math
import pickle
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import tcod.path

import mazefast

from . import grids, peers
from .grids import Cell
from .measure import Entry, best_time, fastest, geometric_mean, heading, race, row, take_turns, timed, times_as_fast

Pairs = list[tuple[Cell, Cell]]


def _each(solve: Callable[[Cell, Cell], Any], pairs: Pairs) -> Entry:
    """Each result holds its whole path, and is dropped after its cost is read, as a program would."""
    return Entry("", lambda: [solve(start, goal).cost for start, goal in pairs], sum)


def _prepare(maze: mazefast.Maze) -> tuple[float, float]:
    """Its time, and the megabytes that the maze grows by: the index, and four bytes a cell for the regions."""
    size, seconds = len(pickle.dumps(maze)), timed(maze.prepare)[0]
    return seconds, (len(pickle.dumps(maze)) - size + 4 * math.prod(maze.shape)) / 1e6


def _moving_ai() -> None:
    if importlib.util.find_spec("semita") is None:
        print("<!-- the Moving AI maps are left out: semita needs Python 3.12 -->")
        return
    import semita

    columns = "semita", "unprepared", "ratio", "prepared", "ratio", "prepare (ms)", "MB", "pays after (queries)"
    heading("Moving AI maps, eight neighbors (µs per query)", "map", *columns)
    ratios = []
    for name, maze, pairs in grids.moving_ai():
        theirs = _each(partial(semita.cheapest_path, ~maze.walls), pairs)
        plain, times = race(_each(maze.solve, pairs), [theirs])
        building, megabytes = _prepare(maze)
        prepared, again = race(_each(maze.solve, pairs), [theirs])
        peer, plain, prepared = (each / len(pairs) for each in (min(times[""], again[""]), plain, prepared))
        ratios.append((peer / plain, peer / prepared, building / peer))
        pays = f"{math.ceil(building / (plain - prepared)):,}" if prepared < plain else "never"
        speeds = 1e6 * plain, times_as_fast(peer, plain), 1e6 * prepared, times_as_fast(peer, prepared)
        row(name, 1e6 * peer, *speeds, 1000 * building, megabytes, pays)
    if ratios:
        plain, prepared, building = zip(*ratios, strict=True)
        print(f"{geometric_mean(plain)} unprepared, {geometric_mean(prepared).split(': ')[1]} prepared.", end=" ")
        print(f"`prepare()` takes as long as {math.exp(np.log(building).mean()):,.0f} semita queries.")


def _large_maze() -> None:
    for case in grids.real("mazes/perfect2k.png"):
        columns = "prepared", "ratio", "fastest peer", "its time", "prepare (ms)", "MB", "pays after (queries)"
        heading("20 random pairs, four neighbors (µs per query)", "maze", *columns)
        maze, pairs, totals = mazefast.Maze(case.grid), grids.random_pairs(case.grid, 20), {}
        plain = best_time(_each(maze.solve, pairs).call)[0]
        building, megabytes = _prepare(maze)
        for start, goal in pairs:
            _, times = race(_each(maze.solve, [(start, goal)]), peers.unit_cost(replace(case, start=start, goal=goal)))
            totals = {name: totals.get(name, 0) + times[name] for name in times}
        # A thousand other pairs come before each timing, so that the twenty cannot stay in the cache.
        others = _each(maze.solve, grids.random_pairs(case.grid, 1000)).call
        seconds = min((others(), timed(_each(maze.solve, pairs).call)[0])[1] for _ in range(5))
        (peer, theirs), pays = fastest(totals), math.ceil(20 * building / (plain - seconds))
        row(
            case.name,
            5e4 * seconds,
            times_as_fast(theirs, seconds),
            peer,
            5e4 * theirs,
            1000 * building,
            megabytes,
            pays,
        )


def _clutter() -> None:
    shares = 0.01, 0.03, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4
    heading(
        "512 x 512 of random walls: prepared time over unprepared", "neighbors", *(f"{each:.0%}" for each in shares)
    )
    for diagonal in (False, True):
        ratios = []
        for share in shares:
            grid = np.random.default_rng(1).random((512, 512)) < share
            mazes = mazefast.Maze(grid, diagonal=diagonal).prepare(), mazefast.Maze(grid, diagonal=diagonal)
            (prepared, plain), answers = take_turns(
                [_each(maze.solve, grids.random_pairs(grid, 100)).call for maze in mazes]
            )
            assert np.allclose(*answers)
            ratios.append(prepared / plain)
        row(4 + 4 * diagonal, *ratios)


def _landmarks() -> None:
    columns = (
        "neighbors",
        "unprepared",
        "prepared",
        "ratio",
        "prepare (ms)",
        "MB",
        "pays after (queries)",
    )
    heading("Random pairs on terrain (ms per query)", "terrain", *columns)
    for (name, cost), diagonal in product(list(grids.terrains())[1:3], (False, True)):
        maze, pairs = mazefast.Maze(None, cost=cost, diagonal=diagonal), grids.random_pairs(cost == 0, 10)
        plain, expected = best_time(_each(maze.solve, pairs).call)
        building, megabytes = _prepare(maze)
        prepared, answers = best_time(_each(maze.solve, pairs).call)
        assert np.allclose(answers, expected)
        times = 100 * plain, 100 * prepared, times_as_fast(plain, prepared)
        row(name, 4 + 4 * diagonal, *times, 1000 * building, megabytes, math.ceil(10 * building / (plain - prepared)))


def _other_landmarks() -> None:
    heading("Random pairs on other maps with costs (ms per query)", "map", "unprepared", "prepared", "ratio")
    smooth, (walls, priced) = dict(grids.terrains(513))["smooth"], grids.priced_maze(513)
    for name, maze in (
        ("513 x 513 hexagons, smooth", mazefast.Maze(None, cost=smooth, moves="hex-odd-r")),
        ("513 x 513 wrapped, smooth", mazefast.Maze(None, cost=smooth, wrap=True)),
        ("513 x 513 maze with loops", mazefast.Maze(walls, cost=priced)),
        ("64³, 1..10", mazefast.Maze(None, cost=np.random.default_rng(1).uniform(1, 10, (64,) * 3))),
    ):
        pairs = grids.random_pairs(maze.walls, 20)
        calls = [_each(each.solve, pairs).call for each in (maze, mazefast.Maze(maze).prepare())]
        (plain, prepared), answers = take_turns(calls)
        assert np.allclose(*answers)
        row(name, 50 * plain, 50 * prepared, times_as_fast(plain, prepared))


def _two_frames_by_tcod(weights: np.ndarray, finder: Any, door: Cell, pairs: Pairs) -> list[Any]:
    paths = []
    for weight in (0, weights[door]):
        weights[door] = weight
        paths += [[start, *finder.get_path(*start, *goal)] for start, goal in pairs]
    return paths


def _game() -> None:
    heading("A game's frame (ms)", "job", "mazefast", "ratio", "against", "its time")
    for walls, cost, door, pairs in grids.game_level():
        weights = np.where(walls, np.float32(0), cost)
        finder, price = tcod.path.AStar(weights, 0), peers.price_of(cost)

        theirs = partial(_two_frames_by_tcod, weights, finder, door, pairs)
        ours = Entry("", partial(grids.play_two_frames, mazefast.Maze(walls, cost=cost).prepare(), door, pairs), sum)
        seconds, times = race(ours, [Entry("", theirs, lambda paths, price=price: sum(map(price, paths)))])
        row(
            "a door, and 300 paths on den520d",
            500 * seconds,
            times_as_fast(times[""], seconds),
            "tcod",
            500 * times[""],
        )
    mazes = (mazefast.Maze(None, cost=np.ones((side, side), np.uint8)) for side in (4096, 256))
    (large, small), _ = take_turns([lambda maze=maze: maze.field((99, 99), limit=6).reached for maze in mazes])
    row("a range of six steps on 4096 x 4096", 1000 * large, times_as_fast(small, large), "256 x 256", 1000 * small)


def _edits_of(maze: mazefast.Maze, source: Cell, side: int, count: int) -> list[Any]:
    """Blocks of open cells at random places, away from the source."""
    corners = (corner for corner, _ in grids.random_pairs(maze.walls, count) if math.dist(corner, source) > 8)
    return [(row, col) if side == 1 else np.s_[row : row + side, col : col + side] for row, col in corners]


def _refresh_times(maze: mazefast.Maze, source: Cell, side: int) -> tuple[float, float]:
    """The mean and the worst, over a new field's time. Each block is walled and then opened, three times over."""
    field, fresh, walls, times = maze.field(source), maze.field(source), maze.walls, []
    for where in _edits_of(maze, source, side, 30):
        for wall in (True, walls[where] if side > 1 else False) * 3:
            maze.update(where, wall=wall)
            mending = timed(field.refresh)[0]
            making, fresh = timed(partial(maze.field, source))
            times.append((mending, making))
        assert np.allclose(field.distance, fresh.distance)
    mending, making = np.reshape(times, (-1, 3, 2, 2)).min(axis=1).reshape(-1, 2).T
    return mending.mean() / making.mean(), (mending / making).max()


def _refresh() -> None:
    kinds = "four neighbors", "eight", "eight, with costs"
    heading("`refresh` against a new field: after one cell, after 5 x 5, and the worst", "map", *kinds)
    means = []
    for name, maze, pairs in grids.moving_ai():
        cost, cells = np.random.default_rng(1).integers(1, 10, maze.shape), []
        for options in ({"diagonal": False}, {"diagonal": True}, {"diagonal": True, "cost": cost}):
            small, large = (_refresh_times(mazefast.Maze(maze.walls, **options), pairs[-1][0], side) for side in (1, 5))
            means.append((1 / small[0], 1 / large[0]))
            cells.append(f"{1 / small[0]:.3g}x, {1 / large[0]:.3g}x, {1 / max(small[1], large[1]):.2g}x")
        row(name, *cells)
    if means:
        small, large = zip(*means, strict=True)
        print(f"{geometric_mean(small)} after one cell, {geometric_mean(large).split(': ')[1]} after 5 x 5.")


def _small_jobs() -> None:
    heading("Small jobs (µs)", "job", "time")
    ones, far = np.ones((4096, 4096), np.float32), [(99, 99), (4000, 4000)]
    cheap = ones.copy()
    cheap[3000, 3000] = 1e-3
    for name, maze, sources, limit in (
        ("wrapping", mazefast.Maze(None, cost=ones, wrap=True), (0, 0), 22),
        ("links", mazefast.Maze(None, cost=ones, links=[(*far, 6)]), far[0], 18),
        ("far-apart sources", mazefast.Maze(None, cost=ones), far, 16),
        ("one cheap cell", mazefast.Maze(None, cost=cheap), far[0], 22),
    ):
        seconds, cells = best_time(lambda m=maze, s=sources, most=limit: m.field(s, limit=most).reached)
        row(f"a limit that reaches {len(cells):,} cells of 4096 x 4096, {name}", 1e6 * seconds)
    for name, edits in (("wall", (True, False)), ("cost", (1, 2))):
        seconds, _ = best_time(lambda n=name, e=edits: [maze.update((5, 5), **{n: each}) for each in e * 50])
        row(f"`update` of one cell's {name}", 1e4 * seconds)
    for name, maze, pairs in grids.moving_ai(100):
        units, make = np.array([start for start, _ in pairs]), partial(mazefast.Maze(maze.walls).field, pairs[-1][1])
        (alone, stepped), _ = take_turns([make, lambda make=make, units=units: make().step_from(units)])
        row(f"a field and a step for 100 units on {name}", f"{1e6 * stepped:.0f}, {stepped / alone:.2f}x the field")


def _short_queries() -> None:
    heading("A 20-step query on a small and a large map (µs)", "map", "129 x 129", "8193 x 8193", "growth")
    for name, tile, options, (start, goal) in grids.short_queries():
        small = mazefast.Maze(tile, **options)
        padded = {key: np.pad(value, 4032, "wrap") if key == "cost" else value for key, value in options.items()}
        large = mazefast.Maze(np.pad(tile, 4032, "wrap" if name == "maze" else "constant"), **padded)
        far = tuple((row + 4032, col + 4032) for row, col in (start, goal))
        here, there = race(_each(small.solve, [(start, goal)] * 100), [_each(large.solve, [far] * 100)])
        row(name, 1e4 * here, 1e4 * there[""], f"{there[''] / here:.2f}x")


def _threads() -> None:
    heading("solve_many, 4,000 random pairs with paths (ms)", "map", "one worker", "two workers", "ratio")
    grid = np.random.default_rng(1).random((512, 512)) < 0.1
    maze, ends = mazefast.Maze(grid, diagonal=True), np.transpose(grids.random_pairs(grid, 4000), (1, 0, 2))
    for name in ("512 x 512, 10% walls", "the same, prepared"):
        entries = [
            Entry("", partial(maze.solve_many, *ends, workers=n), lambda each: each.cost[each.found].sum())
            for n in (1, 2)
        ]
        one, two = race(entries[0], entries[1:])
        row(name, 1000 * one, 1000 * two[""], times_as_fast(one, two[""]))
        maze.prepare()


def run() -> None:
    _moving_ai()
    _large_maze()
    _clutter()
    _landmarks()
    _other_landmarks()
    _game()
    _refresh()
    _small_jobs()
    _short_queries()
    _threads()
