"""Where is "auto" slow? A seeded matrix of grids, rules, costs and ends, asked once and of a reused Maze."""

import math
import pickle
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

import mazefast

from . import grids, peers
from .measure import Entry, heading, row, take_turns, timed

SIDE, SHOWN = 513, 10
SUSPECT = 1.3  # a share above this may be noise, so the two are timed again in turns
HOPELESS = 3  # a call this many times slower than "auto" is not timed again


class Row(NamedTuple):
    name: str
    seconds: float
    against: str
    their_seconds: float


def odd_grids() -> Iterator[grids.Case]:
    for case in grids.generated(1, SIDE, SIDE):
        if case.name != "Kruskal maze":
            yield case
    yield grids.corner_to_corner("5% random walls", np.random.default_rng(1).random((SIDE, SIDE)) < 0.05)


def odd_costs(shape: grids.Cell) -> Iterator[tuple[str, np.ndarray | None]]:
    rng = np.random.default_rng(1)
    yield "no costs", None
    yield "costs 1..9", rng.integers(1, 10, shape).astype(np.float32)
    yield "2% dear", np.where(rng.random(shape) < 0.02, np.float32(50), np.float32(1))


def odd_ends(case: grids.Case) -> Iterator[tuple[str, np.ndarray, Any, Any, bool]]:
    """Each with its grid, and whether the closest cell will do."""
    grid, rng = case.grid, np.random.default_rng(1)
    steps = mazefast.Maze(grid).field(case.start).distance
    in_reach = np.argwhere(steps < np.inf)
    yield "near", grid, case.start, tuple(np.argwhere(steps == 30)[-1].tolist()), False
    yield "far", grid, case.start, case.goal, False
    corners = in_reach[np.argsort(in_reach.sum(axis=1))]
    yield "doors", grid, corners[:2], corners[-2:], False
    yield "many", grid, case.start, rng.choice(corners[len(corners) // 2 :], 50), False
    walled, (goal_row, goal_col) = grid.copy(), case.goal
    walled[goal_row - 6, goal_col - 6 :] = walled[goal_row - 6 :, goal_col - 6] = 1
    yield "walled in", walled, case.start, case.goal, False
    walls = np.argwhere(grid)
    yield "on a wall", grid, case.start, tuple(walls[len(walls) // 2].tolist()), True


def _least(call: Callable[[], Any], hopeless: float = math.inf) -> tuple[float, Any]:
    seconds, result = timed(call)
    for _ in range(min(int(0.004 / seconds) + 2, 40) if seconds < hopeless or seconds < 1e-3 else 0):
        seconds = min(seconds, timed(call)[0])
    return seconds, result


def _fastest_peer(case: grids.Case, cost: np.ndarray | None, seconds: float, expected: float) -> tuple[float, str]:
    entries: Iterator[Entry] = peers.unit_cost(case)
    if cost is not None:
        entries = peers.weighted(np.where(case.grid, np.float32(np.inf), cost), case.start, case.goal, False)
    timings = ((entry, *_least(entry.call, HOPELESS * seconds)) for entry in entries)
    right = [(spent, entry.name) for entry, spent, found in timings if entry.answer(found) <= 1.01 * expected]
    return min(right, default=(math.inf, "none"))


def _table(title: str, column: str, rows: list[Row]) -> None:
    rows.sort(key=lambda each: each.their_seconds / each.seconds)
    heading(f"{title} (µs)", "query", '"auto"', column, "its time", "share of it")
    for each in rows[:SHOWN]:
        row(each.name, 1e6 * each.seconds, each.against, 1e6 * each.their_seconds, each.seconds / each.their_seconds)
    shares = np.array([each.seconds / each.their_seconds for each in rows])
    print(f"\nOf {len(rows)} queries, {(shares > 1).sum()} have a share over 1, and {(shares > 2).sum()} over 2.")


def _winding_ways() -> None:
    """No accelerator takes a map with a link, so one that leads nowhere shows the general search."""
    heading("Long and winding ways with costs (ms)", "map", "plain", "prepared, as a share", "general search")
    rng = np.random.default_rng(1)
    ways = [(name, walls, (997, 997)) for name, walls in grids.lanes()]
    for name, walls, goal in [*ways, ("32 x 16000", np.zeros((32, 16000)), (20, 15000))]:
        plain = mazefast.Maze(walls, cost=rng.uniform(1, 9, walls.shape), diagonal=True)
        mazes = plain, mazefast.Maze(plain).prepare(), mazefast.Maze(plain, links=[((1, 1), (1, 2), 9)])
        times, solutions = take_turns([partial(maze.solve, (1, 1), goal) for maze in mazes])
        assert all(math.isclose(each.cost, solutions[0].cost, rel_tol=1e-9) for each in solutions), name
        row(name, 1000 * times[0], times[1] / times[0], 1000 * times[2])


def _edits() -> None:
    heading("Edits on 1001 x 1001 with costs and 20% walls (µs each)", "edit", "plain", "prepared, as a share")
    rng = np.random.default_rng(1)
    walls, cost = rng.random((1001, 1001)) < 0.2, rng.uniform(1, 9, (1001, 1001))
    plain = mazefast.Maze(walls, cost=cost, diagonal=True)
    prepared, doors = pickle.dumps(mazefast.Maze(plain).prepare()), np.argwhere(walls)[::397][:500]
    squares = {side: [np.s_[k : k + side, k : k + side] for k in range(0, 800, 200)] for side in (4, 20, 101)}
    for name, places, change in [
        ("500 doors, one by one", doors, {"wall": False}),
        ("500 doors at once", [doors], {"wall": False}),
        ("a wall", np.argwhere(~walls)[::9999], {"wall": True}),
        ("clear 4 x 4", squares[4], {"wall": False}),
        ("clear 20 x 20", squares[20], {"wall": False}),
        ("lower 4 x 4", squares[4], {"cost": 1}),
        ("lower 101 x 101", squares[101], {"cost": 1}),
    ]:
        times = np.zeros((5, 2))
        for turn, kind in np.ndindex(times.shape):
            maze = pickle.loads(prepared) if kind else mazefast.Maze(plain)
            times[turn, kind] = sum(timed(partial(maze.update, where, **change))[0] for where in places)
        row(name, 1e6 * times[:, 0].min() / len(places), times[:, 1].min() / times[:, 0].min())


def run() -> None:
    _winding_ways()
    _edits()
    _queries()


def _queries() -> None:
    by_name, by_reuse, by_peer = [], [], []
    for case, diagonal in product(odd_grids(), (False, True)):
        for (costs, cost), (ends, grid, start, goal, closest) in product(odd_costs(case.grid.shape), odd_ends(case)):
            name, times = f"{case.name}, {4 + 4 * diagonal} neighbors, {costs}, {ends}", {}
            methods = [
                "astar",
                "dijkstra",
                *["jps"] * (cost is None),
                *["bfs", "bibfs"] * (cost is None and not diagonal),
            ]
            once = partial(mazefast.solve, grid, cost=cost, diagonal=diagonal or None)
            for way, solve in (("once", once), ("reused", mazefast.Maze(grid, cost=cost, diagonal=diagonal).solve)):
                ask = partial(solve, start, goal, closest=closest) if closest else partial(solve, start, goal)
                times[way], solution = _least(ask)
                named = [(*_least(partial(ask, method=method), HOPELESS * times[way]), method) for method in methods]
                assert all(math.isclose(other.cost, solution.cost, rel_tol=1e-9) for _, other, _ in named), name
                best, _, method = min(named, key=lambda each: each[0])
                if times[way] > SUSPECT * best:
                    (times[way], best), _ = take_turns([ask, partial(ask, method=method)])
                by_name.append(Row(f"{name}, {way}", times[way], method, best))
            by_reuse.append(Row(name, times["reused"], "solve()", times["once"]))
            if ends in ("near", "far") and not diagonal:
                seconds, peer = _fastest_peer(replace(case, start=start, goal=goal), cost, times["once"], solution.cost)
                by_peer.append(Row(name, times["once"], peer, seconds))
    _table("Slowest against the best method by name", "method", by_name)
    _table("Slowest on a reused Maze against a single call", "call", by_reuse)
    _table("Slowest single calls against the fastest peer", "peer", by_peer)
