"""Each adapter against the library that it stands in for."""

import copy
import importlib
import math
import random
from itertools import pairwise

import numpy as np
import oracle
import pytest

from mazefast.compat import mazelib as our_mazelib
from mazefast.compat import pathfinding as ours
from mazefast.compat import pyastar2d as our_pyastar2d
from mazefast.compat import skimage as our_skimage

FINDERS = {
    "a_star": "AStarFinder",
    "dijkstra": "DijkstraFinder",
    "breadth_first": "BreadthFirstFinder",
    "bi_a_star": "BiAStarFinder",
}


def cases(count, wall):
    """Weights, and two cells that may be walls."""
    for seed in range(count):
        rng = np.random.default_rng(seed)
        grid = oracle.random_grid(rng, rng.integers(1, 16, 2))
        weights = np.where(grid, wall, rng.integers(1, 10, grid.shape) if seed % 3 else 2.0)
        yield weights, *map(tuple, rng.integers(grid.shape, size=(2, 2)).tolist())


@pytest.mark.parametrize("diagonal", [False, True])
def test_pyastar2d(diagonal):
    original, outcomes = pytest.importorskip("pyastar2d"), set()
    for weights, start, goal in cases(200, np.inf):
        theirs = original.astar_path(weights.astype(np.float32), start, goal, diagonal)
        mine = our_pyastar2d.astar_path(weights, start, goal, allow_diagonal=diagonal)
        outcomes.add(type(mine))
        assert type(mine) is type(theirs)
        if theirs is not None:
            assert mine.dtype == theirs.dtype and np.array_equal(mine[[0, -1]], theirs[[0, -1]])
            assert weights[tuple(mine[1:].T)].sum() == weights[tuple(theirs[1:].T)].sum()
            oracle.walk(np.zeros(weights.shape), mine, diagonal and "squeeze")
    assert len(outcomes) == 2


def test_pyastar2d_refusals():
    for weights, goal in ((np.zeros((2, 2)), (1, 1)), (np.ones((2, 2)), (2, 0)), ([[1, np.nan]], (0, 1))):
        with pytest.raises(ValueError, match=r"at least 1|outside|NaN"):
            our_pyastar2d.astar_path(weights, (0, 0), goal)
    with pytest.raises(NotImplementedError, match="ORTHOGONAL_X"):
        our_pyastar2d.astar_path(np.ones((2, 2)), (0, 0), (1, 1), False, our_pyastar2d.Heuristic.ORTHOGONAL_X)
    assert our_pyastar2d.astar_path(np.ones((1, 2), np.float16), (0, 0), (0, 1)).tolist() == [[0, 0], [0, 1]]


def outcome_of(call, *arguments):
    try:
        return call(*arguments)
    except ValueError:
        return None


@pytest.mark.parametrize("wall", [-1, np.inf, 0])
@pytest.mark.parametrize("geometric", [False, True])
@pytest.mark.parametrize("fully_connected", [False, True])
def test_skimage(fully_connected, geometric, wall):
    original = pytest.importorskip("skimage.graph")
    for weights, start, goal in cases(100, wall):
        arguments = weights, list(start), np.subtract(goal, weights.shape), fully_connected, geometric
        mine, theirs = (outcome_of(each.route_through_array, *arguments) for each in (our_skimage, original))
        if not 0 <= weights[start] < np.inf or theirs is None:  # the original sets out from an impassable start
            assert mine is None
        else:
            assert mine[1] == pytest.approx(theirs[1]) and (mine[0][0], mine[0][-1]) == (start, goal)
            assert [type(each) for each in (*mine, mine[0][0])] == [type(each) for each in (*theirs, theirs[0][0])]
            oracle.walk(weights < 0, np.int32(mine[0]), fully_connected and "squeeze")
    with pytest.raises(NotImplementedError, match="3-D"):
        our_skimage.route_through_array(np.ones((2, 2, 2)), (0, 0, 0), (1, 1, 1))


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
            assert type(path) is list and type(runs) is int and runs > 0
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
    grid, finder = ours.Grid(3, 2), ours.AStarFinder()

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


def test_what_pathfinding_does_not_support_is_named():
    grid = ours.Grid(2, 2)

    class Tolls(ours.Grid):
        def calc_cost(self, node_a, node_b, weighted=False):
            return 5

    for name, attempt in {
        "time_limit": lambda: ours.AStarFinder(time_limit=1),
        "max_runs": lambda: ours.DijkstraFinder(max_runs=9),
        "weight": lambda: ours.AStarFinder(weight=2),
        "heuristic": lambda: ours.AStarFinder(heuristic=lambda dx, dy: dx),
        "connect": lambda: grid.node(0, 0).connect(grid.node(1, 1)),
        "GridNode.g": lambda: grid.node(0, 0).g,
        "set_passable_up_down_border": grid.set_passable_up_down_border,
        "passable_left_right_border": lambda: setattr(grid, "passable_left_right_border", True),
        "calc_cost": lambda: ours.AStarFinder().find_path(grid.node(0, 0), grid.node(1, 1), Tolls(2, 2)),
    }.items():
        with pytest.raises(NotImplementedError, match=name):
            attempt()


@pytest.mark.parametrize("outer", [(True, True), (False, False), (True, False), (False, True)])
def test_mazelib(outer):
    mazelib = pytest.importorskip("mazelib")
    from mazelib.generate.Prims import Prims
    from mazelib.solve.BacktrackingSolver import BacktrackingSolver

    for seed in range(12):
        random.seed(seed)
        maze = mazelib.Maze(seed)
        maze.generator = Prims(5, 7)
        maze.generate()
        maze.generate_entrances(*outer)
        answers = []
        for solver in (our_mazelib.ShortestPath(), BacktrackingSolver()):
            maze.solver = solver
            maze.solve()
            answers.append(maze.solutions)
        assert answers[0] == answers[1]


def test_mazelib_with_no_way_through():
    grid = np.array([[1] * 5, [1, 0, 1, 0, 1], [1] * 5], np.int8)
    assert our_mazelib.ShortestPath().solve(grid, (1, 0), (1, 4)) == []


# The calls that each library's introduction makes, on grids with one best path.
PROGRAMS = {
    "pyastar2d": """
import numpy as np
import pyastar2d
weights = np.array([[1, 8, 8], [8, 1, 8], [8, 8, 1]], dtype=np.float32)
print(repr(pyastar2d.astar_path(weights, (0, 0), (2, 2), allow_diagonal=True)))
""",
    "skimage": """
import numpy as np
from skimage.graph import route_through_array
image = np.array([[2, 3, 9], [30, 20, 4]])
print(route_through_array(image, [0, 0], [1, 2], fully_connected=False))
indices, weight = route_through_array(image, (0, 0), (-1, -1), geometric=False)
print(np.stack(indices, axis=-1), weight)
""",
    "pathfinding": """
from pathfinding.core.diagonal_movement import DiagonalMovement
from pathfinding.core.grid import Grid
from pathfinding.finder.a_star import AStarFinder
grid = Grid(matrix=[[1, 1, 1], [0, -1, 1], [1, 1, 1]])
start, end = grid.node(0, 0), grid.node(0, 2)
path, runs = AStarFinder(diagonal_movement=DiagonalMovement.always).find_path(start, end, grid)
print(runs > 0, [(node.x, node.y) for node in path], grid.grid_str(path=path, start=start, end=end))
grid.cleanup()
""",
    "mazelib": """
from mazelib import Maze
from mazelib.generate.Prims import Prims
from mazelib.solve.ShortestPath import ShortestPath
maze = Maze(5)
maze.generator = Prims(6, 7)
maze.generate()
maze.solver = ShortestPath()
maze.generate_entrances()
maze.solve()
print(maze.tostring(True, True))
""",
}
NEW_IMPORTS = {
    "import pyastar2d": "from mazefast.compat import pyastar2d",
    "from skimage.graph": "from mazefast.compat.skimage",
    "from pathfinding": "from mazefast.compat.pathfinding",
    "from mazelib.solve.ShortestPath": "from mazefast.compat.mazelib",
}


@pytest.mark.parametrize("library", PROGRAMS)
def test_a_program_prints_the_same_with_only_its_imports_changed(library, capsys):
    pytest.importorskip(library)
    program = changed = PROGRAMS[library]
    for old, new in NEW_IMPORTS.items():
        changed = changed.replace(old, new)
    exec(program, {})
    expected = capsys.readouterr().out
    exec(changed, {})
    assert changed != program and capsys.readouterr().out == expected
