"""The adapter for pathfinding, against the original."""

import copy
import importlib
import math
from itertools import pairwise, product

import numpy as np
import pytest

from mazefast.compat.pathfinding.core.grid import Grid
from mazefast.compat.pathfinding.finder.a_star import AStarFinder

from support import oracle
from support.weights import cases

FINDERS = {
    "a_star": "AStarFinder",
    "dijkstra": "DijkstraFinder",
    "breadth_first": "BreadthFirstFinder",
    "bi_a_star": "BiAStarFinder",
}


def both_pathfindings(module, name):
    pytest.importorskip("pathfinding")
    return [getattr(importlib.import_module(f"{root}pathfinding.{module}"), name) for root in ("mazefast.compat.", "")]


@pytest.mark.parametrize("movement", [1, 2, 3, 4])
@pytest.mark.parametrize("module", FINDERS)
def test_pathfinding(module, movement):
    kinds = list(
        zip(both_pathfindings("core.grid", "Grid"), both_pathfindings(f"finder.{module}", FINDERS[module]), strict=True)
    )
    rule = {1: "squeeze", 2: False, 3: "cut", 4: True}[movement]
    for weights, start, goal in cases(60, 0):
        costs = []
        for grid_type, finder in kinds:
            grid = grid_type(matrix=weights.tolist())
            ends = grid.node(*start[::-1]), grid.node(*goal[::-1])
            path, runs = finder(diagonal_movement=movement).find_path(*ends, grid)
            assert type(path) is list
            assert type(runs) is int
            assert runs > 0
            assert not path or (path[0] is ends[0] and path[-1] is ends[1])
            steps = [grid.calc_cost(*pair, module != "bi_a_star") for pair in pairwise(path)]
            costs.append((len(steps) if module == "breadth_first" else sum(steps)) if path else math.inf)
        if module != "bi_a_star":
            assert costs[0] == pytest.approx(costs[1])
        elif weights[start] and weights[goal]:  # the original's paths are not always shortest
            assert costs[0] == pytest.approx(oracle.cheapest(weights == 0, start, goal, rule))
            assert costs[0] <= costs[1] + 1e-9 or start == goal
            assert math.isinf(costs[0]) == math.isinf(costs[1]) or start == goal


@pytest.mark.parametrize("inverse", [False, True])
def test_pathfinding_grids_look_alike(inverse):
    for weights, start, goal in cases(30, 0):
        views = []
        for grid_type in both_pathfindings("core.grid", "Grid"):
            grid = grid_type(matrix=weights * 1.3 - 1, inverse=inverse, grid_id=7)
            node = grid.node(*start[::-1])
            views.append(
                [
                    grid.grid_str([(0, 0), grid.node(-1, -1)], node, grid.node(*goal[::-1])),
                    grid.grid_str(border=False, show_weight=True),
                    [(tuple(each), each.walkable, each.weight) for row in grid.nodes for each in row],
                    [list(map(tuple, grid.neighbors(node, movement))) for movement in (1, 2, 3, 4)],
                    (grid.width, grid.height, grid.min_weight, grid.walkable(-1, 0), grid.inside(1, 1), repr(grid)),
                ]
            )
        assert views[0] == views[1]


def test_changing_a_node_takes_effect():
    grid, finder = Grid(3, 2), AStarFinder()

    def route():
        grid.cleanup()
        return [tuple(node) for node in finder.find_path(grid.node(0, 0), grid.node(2, 0), grid)[0]]

    assert route() == [(0, 0), (1, 0), (2, 0)]
    grid.node(1, 0).weight = 9
    assert len(route()) == 5
    grid.nodes[1][1].walkable = False
    assert len(route()) == 3
    grid = copy.deepcopy(grid)
    grid.update_node(1, 0, walkable=False)
    assert route() == []


def costs_by_both(build, module="dijkstra", name="DijkstraFinder", **options):
    """`build(Grid, World, GridNode)` gives the arguments of `find_path`."""
    parts = ("core.grid", "Grid"), ("core.world", "World"), ("core.node", "GridNode"), (f"finder.{module}", name)
    costs = []
    for *types, finder in zip(*(both_pathfindings(*part) for part in parts), strict=True):
        start, end, place = build(*types)
        path, runs = finder(**options).find_path(start, end, place)
        assert all(b in place.neighbors(a, options.get("diagonal_movement", 2)) for a, b in pairwise(path))
        assert runs
        costs.append(path[-1].g if path else math.inf)
    return costs


@pytest.mark.parametrize("movement", [0, 1, 2, 3, 4])
def test_wrapping_connections_and_replaced_nodes(movement):
    for number, (weights, start, goal) in enumerate(cases(60, 0)):
        spots = np.random.default_rng(number).permutation(np.argwhere(weights))[:4, ::-1].tolist()

        def build(grid_type, _, node_type, number=number, weights=weights, ends=(start, goal), spots=spots):
            grid = grid_type(matrix=weights.tolist())
            grid.passable_left_right_border, grid.passable_up_down_border = number & 1, number & 2
            if number & 4 and len(spots) == 4:
                grid.node(*spots[0]).connect(grid.node(*spots[1]))
                grid.node(*spots[1]).connections = [grid.node(*spots[2])]
                grid.nodes[spots[3][1]][spots[3][0]] = node_type(x=spots[3][0], y=spots[3][1], walkable=False)
            return *(grid.node(*end[::-1]) for end in ends), grid

        mine, theirs = costs_by_both(build, diagonal_movement=movement)
        assert mine == pytest.approx(theirs)


def test_a_node_may_be_copied_and_put_back():
    def build(grid_type, *_):
        grid = grid_type(3, 2)
        old = grid.nodes[0][1]
        grid.nodes[0][1] = copy.copy(old)
        grid.nodes[0][1].walkable = False
        assert "#" in grid.grid_str([(9, 9)])
        assert old.walkable
        grid.nodes[0][1] = old
        return grid.node(0, 0), grid.node(2, 0), grid

    assert costs_by_both(build) == [2, 2]


def test_a_world_of_grids():
    for (upper, start, stairs), (lower, landing, goal) in pairwise(cases(40, 0)):

        def build(grid_type, world_type, _, floors=(upper, lower), cells=(start, stairs, landing, goal)):
            grids = {
                name: grid_type(matrix=floor.tolist(), grid_id=name) for name, floor in zip("ab", floors, strict=True)
            }
            nodes = [grids[name].node(*cell[::-1]) for name, cell in zip("aabb", cells, strict=True)]
            if nodes[2].walkable:
                nodes[1].connect(nodes[2])
            return nodes[0], nodes[3], world_type(grids)

        mine, theirs = costs_by_both(build)
        assert mine == pytest.approx(theirs)


@pytest.mark.parametrize("matrix", [[[1, np.nan, 1], [1, 1, 1]], [[1, np.inf, 1]], [[1, 1e308, 1], [1, 2, 1, 5]]])
def test_odd_weights(matrix):
    mine, theirs = costs_by_both(
        lambda grid_type, *_: ((grid := grid_type(matrix=matrix)).node(0, 0), grid.node(2, 0), grid)
    )
    assert mine == theirs


def test_best_first_finds_a_path_when_the_original_does():
    for weights, start, goal in cases(40, 0):

        def build(grid_type, *_, weights=weights, ends=(start, goal)):
            grid = grid_type(matrix=weights.tolist())
            return *(grid.node(*end[::-1]) for end in ends), grid

        mine, theirs = costs_by_both(build, "best_first", "BestFirst")
        assert mine <= theirs
        assert math.isinf(mine) == math.isinf(theirs)


@pytest.mark.parametrize("module", FINDERS)
@pytest.mark.parametrize(
    ("limits", "error"),
    [
        ({"max_runs": 3}, "ExecutionRunsException"),
        ({"time_limit": -0.1}, "ExecutionTimeException"),
        ({"max_runs": 99, "time_limit": 999}, None),
    ],
)
def test_limits(module, limits, error):
    parts = ("core.grid", "Grid"), (f"finder.{module}", FINDERS[module]), ("finder.finder", error or "Finder")
    runs = []
    for grid_type, kind, exception in zip(*(both_pathfindings(*part) for part in parts), strict=True):
        grid, finder = grid_type(9, 1), kind(**limits)
        if error:
            with pytest.raises(exception):
                finder.find_path(grid.node(0, 0), grid.node(8, 0), grid)
        runs.append(finder.runs if error else len(finder.find_path(grid.node(0, 0), grid.node(8, 0), grid)[0]))
    assert runs[0] == runs[1]


@pytest.mark.once
def test_helpers():
    def both(name, *arguments):
        mine, theirs = (each(*arguments) for each in both_pathfindings("core.util", name))
        assert mine == theirs

    for end in product(range(-9, 10), repeat=2):
        both("bresenham", [1, -2], end)
        both("raytrace", [1, -2], end)
        both("expand_path", [(0, 0), end, [3, 3]][: end[0] % 4])
    for weights, start, goal in cases(40, 0):
        grid = Grid(matrix=weights)
        nodes = AStarFinder().find_path(grid.node(*start[::-1]), grid.node(*goal[::-1]), grid)[0]
        if len(nodes) > 1:
            both("smoothen_path", grid, list(map(list, nodes)), start > goal)
            both("bi_backtrace", nodes[-1], nodes[1])
            assert both_pathfindings("core.util", "backtrace")[0](nodes[-1]) == nodes


def test_what_is_not_supported_is_named():
    class Tolls(Grid):
        def calc_cost(self, node_a, node_b, weighted=False):
            return 5

    def search(grid):
        return AStarFinder().find_path(grid.node(0, 0), grid.node(1, 1), grid)[0]

    patched, joined, cropped = (Grid(2, 2) for _ in range(3))
    patched.walkable = lambda x, y: True
    joined.node(0, 0).connect(Grid(2, 2).node(1, 1))
    cropped.nodes[0].pop()
    for name, attempt in {
        "heuristic": lambda: AStarFinder(heuristic=lambda dx, dy: dx),
        "GridNode.closed": lambda: search(Grid(2, 2))[0].closed,
        "calc_cost": lambda: search(Tolls(2, 2)),
        "walkable": lambda: search(patched),
        "World": lambda: search(joined),
        "shape": lambda: search(cropped),
        "Graph": lambda: importlib.import_module("mazefast.compat.pathfinding.core.graph").Graph(),
    }.items():
        with pytest.raises(NotImplementedError, match=name):
            attempt()


@pytest.mark.parametrize(
    ("module", "name"),
    [("bi_a_star", "BiAStarFinder"), ("bi_breadth_first", "BiBreadthFirstFinder"), ("a_star", "AStarFinder")],
)
def test_a_goal_that_is_not_walkable_is_reached_only_from_both_ends(module, name):
    pytest.importorskip("pathfinding")
    paths = []
    for package in "mazefast.compat.pathfinding", "pathfinding":
        grid = importlib.import_module(f"{package}.core.grid").Grid(matrix=[[1, 1, 1, 0]])
        finder = getattr(importlib.import_module(f"{package}.finder.{module}"), name)()
        paths.append([node.x for node in finder.find_path(grid.node(0, 0), grid.node(3, 0), grid)[0]])
    assert paths[0] == paths[1] == ([0, 1, 2, 3] if name.startswith("Bi") else [])
