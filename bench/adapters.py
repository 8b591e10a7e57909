"""Each adapter against the library that it stands in for, on the same arguments."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pathfinding.core.grid
import pathfinding.finder.a_star
import pyastar2d
import skimage.graph
import tcod.path
from mazelib.solve.ShortestPath import ShortestPath

from mazefast.compat import mazelib as our_mazelib
from mazefast.compat import pyastar2d as our_pyastar2d
from mazefast.compat import skimage as our_skimage
from mazefast.compat import tcod as our_tcod
from mazefast.compat.pathfinding.core.grid import Grid as OurGrid
from mazefast.compat.pathfinding.finder.a_star import AStarFinder as OurFinder

from . import grids, peers
from .grids import Cell
from .measure import Entry, heading, race, row, times_as_fast

SIDES = 12, 100, 1001
Job = tuple[
    str, tuple[Any, Any], Callable[[Any], Any], Callable[[Any], float]
]  # its name, ours and theirs, and Entry's


def _skimage_jobs(costs: np.ndarray, start: Cell, goal: Cell) -> Iterator[Job]:
    both = our_skimage, skimage.graph
    yield "route_through_array", both, lambda each: each.route_through_array(costs, start, goal), lambda found: found[1]
    yield (
        "MCP_Geometric, field",
        both,
        lambda each: each.MCP_Geometric(costs).find_costs([start])[0],
        peers.total_distance,
    )

    def path_by(each: Any) -> float:
        cost = (finder := each.MCP_Geometric(costs)).find_costs([start], [goal])[0][goal]
        return finder.traceback(goal) and cost

    yield "MCP_Geometric, path", both, path_by, float
    if np.isfinite(costs).all():
        yield "shortest_path", both, lambda each: each.shortest_path(costs), lambda found: found[1]


def _tcod_jobs(costs: np.ndarray, start: Cell, goal: Cell) -> Iterator[Job]:
    both = our_tcod.path, tcod.path

    def price(path: Any) -> float:
        cells = np.reshape(path, (-1, 2))
        return float(costs[tuple(cells[1:].T)] @ (1 + np.abs(np.diff(cells, axis=0)).sum(axis=1)))

    def pathfinder(each: Any) -> np.ndarray:
        finder = each.Pathfinder(each.SimpleGraph(cost=costs, cardinal=2, diagonal=3))
        finder.add_root(start)
        return finder.path_to(goal)

    def dijkstra(each: Any) -> list[Cell]:
        (finder := each.Dijkstra(costs, 0)).set_goal(*start)
        return finder.get_path(*goal)

    def spread(each: Any) -> np.ndarray:
        distance = each.maxarray(costs.shape)
        distance[start] = 0
        each.hillclimb2d(each.dijkstra2d(distance, costs, 2, 3, out=distance), goal, True, True)
        return distance

    yield "Pathfinder", both, pathfinder, price
    yield "AStar", both, lambda each: each.AStar(costs, 1.5).get_path(*start, *goal), lambda path: price([start, *path])
    yield "Dijkstra", both, dijkstra, lambda path: price([start, *path])
    yield "dijkstra2d, hillclimb2d", both, spread, peers.total_distance


def _jobs(weights: np.ndarray, start: Cell, goal: Cell) -> Iterator[Job]:
    price, whole = peers.price_of(weights), np.where(np.isinf(weights), 0, np.rint(weights)).astype(np.int16)
    yield "pyastar2d", (our_pyastar2d, pyastar2d), lambda each: each.astar_path(weights, start, goal), price
    yield from _skimage_jobs(weights.astype(float), start, goal)
    yield from _tcod_jobs(whole, start, goal)
    kinds = (
        (OurGrid, OurFinder),
        (pathfinding.core.grid.Grid, pathfinding.finder.a_star.AStarFinder),
    )
    matrix, whole_price = whole.tolist(), peers.price_of(whole)
    yield (
        "pathfinding",
        kinds,
        lambda each: peers.find_with(*each, matrix, start, goal),
        lambda path: whole_price([(y, x) for x, y in path]),
    )
    if whole.max() == 1 and len(whole) <= SIDES[1] + 1:  # beyond that the original takes minutes
        walls = (whole == 0).astype(np.int8)
        yield (
            "mazelib",
            (our_mazelib.ShortestPath, ShortestPath),
            lambda each: each().solve(walls, (1, 0), (goal[0], goal[1] + 1)),
            lambda found: len(found[0]),
        )


def _callbacks() -> None:
    heading("tcod's EdgeCostCallback, with ends 10 steps apart (ms)", "grid", "the adapter", "tcod", "ratio")
    for side in (30, 300):
        finders = [each.AStar(each.EdgeCostCallback(lambda *_: 1, (side, side))) for each in (our_tcod.path, tcod.path)]
        ours, theirs = (Entry("", partial(finder.get_path, 5, 5, 5, 15), len) for finder in finders)
        seconds, times = race(ours, [theirs])
        row(f"{side} x {side}", 1000 * seconds, 1000 * times[""], times_as_fast(times[""], seconds))


def run() -> None:
    _callbacks()
    heading(
        "Adapters: times as fast as the original (and the adapter's ms)",
        "call",
        "grid",
        *(f"{side} x {side}" for side in SIDES),
    )
    table: dict[tuple[str, str], list[str]] = {}
    for side in SIDES:
        for grid, weights in grids.adapter_weights(side):
            for name, libraries, call, answer in _jobs(weights, (1, 1), (len(weights) - 2,) * 2):
                ours, theirs = (Entry(name, partial(call, each), answer) for each in libraries)
                seconds, times = race(ours, [theirs], rounding=1e-6)
                cell = (
                    f"{times_as_fast(times[name], seconds)} ({1000 * seconds:.3g})" if times else "its answer is worse"
                )
                table.setdefault((name, grid), []).append(cell)
    for key, cells in sorted(table.items(), key=lambda item: [name for name, _ in table].index(item[0][0])):
        row(*key, *cells, *["-"] * (len(SIDES) - len(cells)))
