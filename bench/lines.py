"""Straight lines: any-angle paths, waypoints, sight, and continuous fields."""

import importlib.util
import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import eikonalfm
import numpy as np
import skfmm
import tcod.map

import mazefast

from . import grids
from .measure import best_time, geometric_mean, heading, row, take_turns, timed, times_as_fast

FINER = 11


def _each(call: Any, pairs: list[Any]) -> list[Any]:
    return [call(*pair) for pair in pairs]


def _any_angle() -> None:
    if importlib.util.find_spec("semita") is None:
        print("<!-- the Moving AI maps are left out: semita needs Python 3.12 -->")
        return
    import semita

    columns = (
        "semita",
        "warm",
        "ratio",
        "cold",
        "set-up, in semita queries",
        "length over eight-way",
        "waypoints over search",
    )
    heading("Any-angle paths on Moving AI maps (µs per query)", "map", *columns)
    ratios = []
    for name, maze, pairs in grids.moving_ai():
        set_up = min(timed(partial(mazefast.Maze(maze).solve_any_angle, *pairs[len(pairs) // 2]))[0] for _ in range(5))
        cold, _ = timed(partial(_each, maze.solve_any_angle, pairs))
        calls = [
            partial(_each, call, pairs)
            for call in (maze.solve_any_angle, partial(semita.cheapest_path, ~maze.walls), maze.solve)
        ]
        (warm, peer, search), (lines, _, solutions) = take_turns(calls)
        assert all(line.cost <= solution.cost * (1 + 1e-12) for line, solution in zip(lines, solutions, strict=True))
        length = sum(line.cost for line in lines) / sum(solution.cost for solution in solutions)
        pulling, _ = best_time(lambda solutions=solutions: [solution.waypoints() for solution in solutions])
        ratios.append(peer / warm)
        unit = 1e6 / len(pairs)
        row(
            name,
            unit * peer,
            unit * warm,
            times_as_fast(peer, warm),
            unit * cold,
            set_up / peer * len(pairs),
            length,
            pulling / search,
        )
    if ratios:
        print(geometric_mean(ratios))


def _waypoints_and_sight() -> None:
    heading(
        "Waypoints and sight (ms)", "grid", "search", "waypoints", "visible", "ratio to tcod's symmetric shadowcast"
    )
    for case in grids.generated():
        maze = mazefast.Maze(case.grid)
        search, solution = best_time(partial(maze.solve, case.start, case.goal))
        eye = maze.nearest_open((1000, 900))
        theirs = partial(tcod.map.compute_fov, case.grid == 0, eye, algorithm=tcod.constants.FOV_SYMMETRIC_SHADOWCAST)
        (sight, peer), _ = take_turns([partial(maze.visible, eye), theirs])
        row(case.name, 1000 * search, 1000 * best_time(solution.waypoints)[0], 1000 * sight, times_as_fast(peer, sight))


def _grounds() -> Iterator[tuple[str, np.ndarray | None, np.ndarray | None]]:
    yield from ((name, None, cost) for name, cost in list(grids.terrains())[:3])
    yield "one-cell maze", next(grids.generated()).grid, None
    yield from ((f"200³, {name}", walls, cost) for name, walls, cost in grids.volumes())


def _marching(walls: np.ndarray | None, cost: np.ndarray | None, source: grids.Cell, order: int = 1) -> Any:
    """scikit-fmm's call, with its input made."""
    level = np.ones((cost if walls is None else walls).shape)
    level[source] = 0
    level = level if walls is None else np.ma.MaskedArray(level, walls)
    if cost is None:
        return partial(skfmm.distance, level, order=order)
    return partial(skfmm.travel_time, level, 1 / cost.astype(float), order=order)


def _continuous(walls: np.ndarray | None, cost: np.ndarray | None, source: grids.Cell) -> np.ndarray:
    return mazefast.Maze(walls, cost=cost).continuous_field(source).distance


def _eikonalfm(walls: np.ndarray | None, cost: np.ndarray | None, source: grids.Cell) -> Any:
    """eikonalfm's call, with its input made. It knows no walls, so they are very slow ground."""
    speed = np.where(walls, 1e-9, 1.0) if cost is None else 1 / cost.astype(float)
    return partial(eikonalfm.fast_marching, speed, source, (1.0,) * speed.ndim, 1)


def _fields() -> None:
    columns = "mazefast", "ratio", "scikit-fmm", "eikonalfm", "their distances over ours"
    heading("A continuous field, against the peers' order 1 (ms)", "map", *columns)
    for name, walls, cost in _grounds():
        source = (len(cost) // 2,) * cost.ndim if walls is None else grids.corner_to_corner("", walls).start
        seconds, ours = best_time(partial(_continuous, walls, cost, source))
        times, fields = zip(*(best_time(peer(walls, cost, source)) for peer in (_marching, _eikonalfm)), strict=True)
        reached = ours < np.inf
        assert np.array_equal(reached, ~np.ma.getmaskarray(fields[0]))
        shares = ", ".join(f"{theirs[reached].sum() / ours[reached].sum():.3g}" for theirs in fields)
        row(name, 1000 * seconds, times_as_fast(min(times), seconds), *(1000 * each for each in times), shares)


def _crops() -> Iterator[tuple[str, np.ndarray]]:
    yield from ((name, cost[900:1101, 900:1101]) for name, cost in list(grids.terrains())[1:3])
    for file in grids.data_files("rasters/srtm.tif"):
        maze = mazefast.load(file, cost=True)
        yield "slopes of srtm.tif", 1 + 20 * np.hypot(*np.gradient(maze.cost[100:301, 100:301], *maze.spacing))


def _errors() -> None:
    title = f"Mean error beyond 20 cells, against scikit-fmm's order 2 on cells {FINER} times finer (%)"
    heading(title, "costs", "continuous field", "its paths", "eight-way field", "scikit-fmm, order 1", "order 2")
    source, rng = (100, 100), np.random.default_rng(1)
    for name, cost in _crops():
        fine = np.kron(cost, np.ones((FINER, FINER)))
        truth = (
            _marching(None, fine, (100 * FINER + FINER // 2,) * 2, 2)()[FINER // 2 :: FINER, FINER // 2 :: FINER]
            / FINER
        )
        is_far = np.hypot(*np.indices(cost.shape) - 100) > 20
        maze = mazefast.Maze(None, cost=cost, diagonal=True, step_cost="mean")
        field, cells = maze.continuous_field(source), rng.choice(np.argwhere(is_far), 200)
        others = maze.field(source).distance, *(_marching(None, cost, source, order)() for order in (1, 2))
        errors = [np.abs(each[is_far] / truth[is_far] - 1).mean() for each in (field.distance, *others)]
        errors.insert(1, math.fsum(abs(field.path_from(cell).cost / truth[*cell] - 1) for cell in cells) / len(cells))
        row(name, *(100 * float(error) for error in errors))


def run() -> None:
    _any_angle()
    _waypoints_and_sight()
    _errors()
    _fields()
