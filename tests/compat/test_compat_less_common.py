"""tcod's custom graphs and callbacks, and every finder of pathfinding, against the originals."""

import importlib
import math
from itertools import pairwise

import numpy as np
import pytest

from mazefast.compat import pyastar2d
from mazefast.compat.tcod import path as ours

FINDERS = {
    "a_star": "AStarFinder",
    "best_first": "BestFirst",
    "bi_a_star": "BiAStarFinder",
    "bi_best_first": "BiBestFirstFinder",
    "bi_breadth_first": "BiBreadthFirstFinder",
    "bi_dijkstra": "BiDijkstraFinder",
    "breadth_first": "BreadthFirstFinder",
    "dijkstra": "DijkstraFinder",
    "ida_star": "IDAStarFinder",
    "msp": "MinimumSpanningTree",
}


@pytest.mark.parametrize(("shape", "order"), [((7, 9), "C"), ((7, 9), "F"), ((3, 4, 5), "C")])
@pytest.mark.parametrize("seed", range(5))
def test_a_custom_graph(shape, order, seed):
    rng, root = np.random.default_rng(seed), (1,) * len(shape)
    cost, stairs, edge_map = rng.integers(0, 5, shape), rng.random(shape) < 0.3, rng.integers(0, 4, (3,) * len(shape))
    finders = []
    for library in ours, pytest.importorskip("tcod.path"):
        graph = library.CustomGraph(shape, order=order)
        graph.add_edges(edge_map=edge_map, cost=cost)
        graph.add_edge((*[0] * (len(shape) - 1), 2), 1, cost=cost, condition=stairs)
        finders.append(library.Pathfinder(graph))
        finders[-1].add_root(root)
        finders[-1].resolve()
    distance = finders[0].distance
    assert np.array_equal(distance, finders[1].distance)
    far = np.unravel_index(np.where(distance < 2**31 - 1, distance, -1).argmax(), shape)
    path = finders[0].path_to(far)
    assert path[[0, -1]].tolist() == [list(root), list(far)]
    assert (np.diff(distance[tuple(path.T)]) > 0).all()


@pytest.mark.parametrize("diagonal", [0, 1.5])
def test_costs_from_a_callback(diagonal):
    heights, theirs = np.random.default_rng(1).integers(0, 6, (8, 6)), pytest.importorskip("tcod.path")
    heights[0] = heights[:, 4] = 3

    def climb(x, y, next_x, next_y):
        return float(heights[next_x, next_y] and 1 + max(heights[next_x, next_y] - heights[x, y], 0))

    def cost_of(path):
        return sum(climb(*a, *b) * (diagonal if math.dist(a, b) > 1 else 1) for a, b in pairwise([(0, 0), *path]))

    expected = cost_of(theirs.AStar(theirs.EdgeCostCallback(climb, (8, 6)), diagonal).get_path(0, 0, 7, 4))
    dijkstra = ours.Dijkstra(ours.EdgeCostCallback(climb, (8, 6)), diagonal)
    dijkstra.set_goal(0, 0)
    for path in dijkstra.get_path(7, 4), ours.AStar(dijkstra.cost, diagonal).get_path(0, 0, 7, 4):
        assert path[-1] == (7, 4)
        assert all(climb(*a, *b) for a, b in pairwise(path))
        assert cost_of(path) <= expected


def test_names_that_programs_look_for():
    assert importlib.import_module("mazefast.compat.pyastar2d.astar_wrapper").astar_path is pyastar2d.astar_path


@pytest.mark.parametrize("module", FINDERS)
@pytest.mark.parametrize("diagonal", [1, 2])
def test_max_runs_never_stops_a_search_that_the_original_finishes(module, diagonal):
    pytest.importorskip("pathfinding")

    def search(package, floor, **options):
        grid = importlib.import_module(f"{package}.core.grid").Grid(matrix=floor)
        kind = getattr(importlib.import_module(f"{package}.finder.{module}"), FINDERS[module])
        ends = grid.node(0, 0), grid.node(len(floor) - 1, len(floor) - 1)
        return kind(diagonal_movement=diagonal, **options).find_path(*ends, grid)

    for seed in range(8):
        floor = np.random.default_rng(seed).random((4, 4) if module == "ida_star" else (20, 20)) > 0.25
        floor[0, 0] = floor[-1, -1] = True
        floor[0] |= module == "ida_star"  # its original never ends if there is no path
        floor[:, -1] |= module == "ida_star"
        expected, runs = search("pathfinding", floor)
        path, _ = search("mazefast.compat.pathfinding", floor, max_runs=runs + 1)
        assert bool(path) == bool(expected)


@pytest.mark.parametrize("seed", range(40))
def test_path2d_costs_what_that_of_tcod_does(seed):
    path2d = ours.path2d
    theirs, rng = pytest.importorskip("tcod.path").path2d, np.random.default_rng(seed)
    cost, steps = rng.integers(0, 4, (9, 12)), {"cardinal": 2, "diagonal": [None, 3][seed % 2]}
    starts, ends = ([tuple(cell) for cell in rng.integers(-1, 9, (rng.integers(1, 4), 2)).tolist()] for _ in range(2))
    paths = [find(cost, start_points=starts, end_points=ends, **steps, check_bounds=False) for find in (path2d, theirs)]
    assert bool(len(paths[0])) == bool(len(paths[1]))
    if len(paths[0]):
        assert (tuple(paths[0][0]) in starts, tuple(paths[0][-1]) in ends) == (True, True)
        counts = [sum(min(cell) >= 0 for cell in cells) for cells in (starts, ends)]
        ways = paths if counts[1] == 1 < counts[0] else [path[::-1] for path in paths]
        prices = [
            np.r_[cost[*way[1:-1].T], 1] @ (1 + np.abs(np.diff(way, axis=0)).sum(1)) if len(way) > 1 else 0
            for way in ways
        ]
        assert prices[0] == prices[1]
    with pytest.raises(IndexError, match="End point"):
        path2d(cost, start_points=[(0, 0)], end_points=[(9, 0)], cardinal=1)
