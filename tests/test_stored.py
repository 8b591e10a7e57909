"""Files that releases wrote, named by format version. They must open for ever, so never write them again."""

import io
import math
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import mazefast
from mazefast import Maze, MazeError
from mazefast.compat.pathfinding.finder.a_star import AStarFinder

from support import agents, oracle

STORED = Path(__file__).parent / "stored"
MAZE = mazefast.generate(3, 4, seed=1, loops=0.5)
ENDS = (1, 1), (5, 7)
CUT = MAZE.walls | (np.arange(9) == 4)
STARTS, GOALS = [(1, 1), (1, 1), (5, 5)], [(5, 3), (5, 7), (5, 5)]


@pytest.fixture
def kept():
    return {name: each for file in STORED.glob("*.pickle") for name, each in pickle.loads(file.read_bytes()).items()}


def check_maze(maze, walls, cost=None, diagonal=False, ends=(None, None), frame=None):
    assert np.array_equal(maze.walls, walls)
    assert maze.shape == walls.shape
    assert maze.cost is None if cost is None else np.array_equal(maze.cost, cost)
    assert (maze.diagonal, maze.start, maze.goal, maze.frame) == (diagonal, *ends, frame)


@pytest.mark.parametrize("name", sorted(file.name for file in STORED.glob("1-*") if file.suffix != ".pickle"))
def test_a_saved_file_opens(name):
    is_map = name.endswith(".map")
    check_maze(mazefast.load(STORED / name), MAZE.walls, diagonal=is_map, ends=(None, None) if is_map else ENDS)


def test_mazes(kept, backend):
    cost = np.full(MAZE.shape, 2.5)
    check_maze(kept["prepared"], MAZE.walls, ends=ENDS)
    check_maze(kept["priced"], MAZE.walls, cost, "cut", ENDS)
    oracle.check(kept["prepared"].solve(), MAZE.walls, *ENDS)
    oracle.check(kept["priced"].solve(), MAZE.walls, *ENDS, "cut", cost)
    rng = np.random.default_rng(1)
    grid = rng.random((20, 30)) < 0.2
    for _ in range(30):
        ends = oracle.open_cells(rng, grid, 2)
        solution = kept["prepared_clutter"].solve(*ends)
        oracle.check(solution, grid, *ends, True)
        assert solution.method == "index" or backend == "python"


def test_a_frame_and_its_ros_maze(kept):
    frame = kept["frame"]
    assert (frame.resolution, frame.origin, frame.shape) == (0.5, (-2, 1, 0.25), (7, 9))
    cos, sin = math.cos(0.25), math.sin(0.25)
    corner = -2 + (cos - sin) / 4, 1 + (sin + cos) / 4
    assert frame.to_world((6, 0)) == pytest.approx(corner)
    assert frame.to_cell(*corner) == (6, 0)
    check_maze(kept["ros"], MAZE.walls, frame=frame)


def test_a_pictured_maze_is_still_drawn_on_its_picture(kept):
    walls = MAZE.walls.copy()
    walls[0, 1] = walls[-1, -2] = False
    gaps = [(0, col) for col in range(6, 12)], [(41, col) for col in range(42, 48)]
    check_maze(kept["pictured"], walls.repeat(6, 0).repeat(6, 1), ends=gaps)
    stream = io.BytesIO()
    stream.name = "route.png"
    mazefast.save(stream, kept["pictured"].solve())
    drawn = Image.open(stream)
    assert drawn.size == (54, 42)
    assert drawn.getpixel((53, 0)) == (0, 0, 0)


def test_solutions(kept):
    traced, again = kept["solution"], Maze(MAZE).solve(method="dfs", trace=True)
    assert np.array_equal(traced.trace, again.trace)
    assert np.array_equal(traced.marked(), again.marked())
    for name, method in (("solution", "dfs"), ("tiny", "bibfs"), ("stale", "bibfs")):
        oracle.check(kept[name], MAZE.walls, *ENDS, method=method)
        assert kept[name].method == method
        assert (kept[name].trace is None) == (name != "solution")
    check_maze(kept["tiny"].maze, MAZE.walls, ends=ENDS)
    assert np.array_equal(kept["tiny"].waypoints()[[0, -1]], ENDS)
    with pytest.raises(MazeError, match="stale"):
        kept["stale"].marked()
    near = kept["closest"]
    assert (near.found, near.steps, near.cost, near.method, tuple(near.path[-1])) == (False, 6, 6, "bibfs", (5, 3))


@pytest.mark.parametrize(
    ("method", "diagonal", "cost"),
    [
        ("jps", "squeeze", None),
        ("dijkstra", False, 1 + np.indices(CUT.shape).sum(axis=0) % 3),
        ("astar", False, np.full(CUT.shape, 2)),
        ("index", False, None),
    ],
)
def test_batches(method, diagonal, cost, kept):
    batch = kept[f"by_{method}"]
    assert batch.found.tolist() == [True, False, True]
    assert batch.cost.tolist() == [each.cost for each in batch]
    for solution, start, goal in zip(batch, STARTS, GOALS, strict=True):
        oracle.check(solution, CUT, start, goal, diagonal, cost)
        check_maze(solution.maze, CUT, cost, diagonal)
        assert (solution.method, solution.trace) == (method, None)
    oracle.check(kept["solutions"][0], MAZE.walls, *ENDS)


def test_a_batch_without_paths(kept):
    batch = kept["no_paths"]
    assert [(each.found, each.steps, each.cost, each.method) for each in batch] == [
        (True, 6, 6, "bibfs"),
        (False, None, math.inf, "bibfs"),
        (True, 0, 0, "bibfs"),
    ]
    with pytest.raises(MazeError, match="paths=False"):
        batch[0].marked()


def test_fields(kept):
    inward, outward, cost = kept["field"], kept["outward"], np.full(MAZE.shape, 2.5)
    assert np.allclose(inward.distance, oracle.distances(MAZE.walls, ENDS[1], "cut", cost, inward=True))
    oracle.check(inward.path_from(ENDS[0]), MAZE.walls, *ENDS, "cut", cost)
    expected = oracle.distances(CUT, ENDS)
    expected[expected > 5] = np.inf
    assert np.array_equal(outward.distance, expected)
    assert np.array_equal(outward.nearest, np.where(np.isinf(expected), -1, np.arange(9) > 4))
    assert outward.direction[2, 1].tolist() == [-1, 0]
    oracle.check(outward.path_from((5, 2)), CUT, (1, 1), (5, 2))
    assert (inward.path_from(ENDS[0]).method, outward.path_from((5, 2)).method) == ("dijkstra", "bfs")


def test_an_adapters_grid(kept):
    grid = kept["pathfinding_grid"]
    assert len(AStarFinder().find_path(grid.node(1, 1), grid.node(7, 5), grid)[0]) == 11


HEIGHTS = np.indices(MAZE.shape).sum(axis=0) % 3 + 1
HEXAGONS = {
    "moves": "hex-even-q",
    "spacing": 2,
    "step_cost": "mean",
    "wrap": (True, False),
    "links": [((1, 1), (5, 5), 0.5)],
}


def test_version_2_kinds_of_map(kept):
    oracle.check(kept["hexagons"].solve(*ENDS), MAZE.walls, *ENDS, cost=HEIGHTS, **HEXAGONS)
    assert (kept["hexagons"].wrap, kept["hexagons"].links) == (HEXAGONS["wrap"], HEXAGONS["links"])
    sloped = {"moves": [(0, 1), (1, 0), (2, 2)], "step_cost": lambda a, b, length: length * HEIGHTS[b] + HEIGHTS[a]}
    oracle.check(kept["sloped"].solve(*ENDS), MAZE.walls, *ENDS, **sloped)
    volume, ends = np.stack([MAZE.walls, MAZE.walls, ~MAZE.walls]), ((0, 1, 1), (1, 5, 7))
    for solution in (kept["volume"].solve(), kept["volume_solution"]):
        oracle.check(solution, volume, *ends, "cut", spacing=(3, 1, 1))
    check_maze(mazefast.load(STORED / "2-volume.npy"), volume, ends=ends)
    check_maze(mazefast.load(STORED / "2-shaded.png"), MAZE.walls, ends=ENDS)
    raster = kept["raster"]
    assert raster.spacing == (20, 30)
    assert raster.frame.to_cell(500075, 5199970) == (1, 2)
    assert "32633" in raster.frame.crs


def test_version_2_results_and_preparations(kept):
    each = [oracle.distances(MAZE.walls, cell, cost=HEIGHTS, inward=True, **HEXAGONS) for cell in ((5, 7), (1, 7))]
    expected, field = np.minimum(each[0], each[1] - 2), kept["linked_field"]
    assert np.array_equal(field.distance, np.where(expected <= 12, expected, np.inf))
    assert field.step_from((1, 1)).tolist() == [5, 5]
    assert field.nearest[1, 7] == 1
    assert [solution.method for solution in kept["named_batch"]] == ["dijkstra"] * 2
    oracle.check(kept["named_batch"][0], MAZE.walls, *ENDS, cost=HEIGHTS)
    oracle.check(kept["labeled"].solve((2, 2), (11, 15)), np.kron(MAZE.walls, np.ones((2, 2))), (2, 2), (11, 15), True)
    cost = np.kron(HEIGHTS, np.ones((5, 4))) + 1
    cost[9, 9] = 1
    oracle.check(kept["landmarked"].solve((0, 0), (30, 30)), cost == 0, (0, 0), (30, 30), cost=cost)


def test_version_2_stacks_and_pictures(kept):
    stack = kept["stack"]
    oracle.check(stack[0], MAZE.walls, *ENDS, "cut", cost=HEIGHTS)
    assert stack.found.tolist() == [True, False]
    assert np.array_equal(stack.marked() == 1, [MAZE.walls, CUT])
    assert np.array_equal(stack[1].maze.cost, HEIGHTS)
    assert stack[1].maze.diagonal == "cut"
    assert kept["with_a_margin"].solve((0, 0)).path[[0, -1]].tolist() == [[0, 0], [33, 34]]
    check_maze(mazefast.load(STORED / "2-solution.png"), MAZE.walls, ends=ENDS)


@pytest.mark.parametrize("name", ["adapters_2", "public_adapters"])
def test_the_adapters_objects(kept, name):
    pathfinder, dijkstra, astar, mcp = kept[name]
    assert pathfinder.path_to((0, 2)).tolist() == [[0, 0], [1, 1], [0, 2]]
    assert dijkstra.get_path(0, 2) == astar.get_path(0, 0, 0, 2) == [(1, 1), (0, 2)]
    assert mcp.find_costs([(0, 0)])[0][1, 0] == 4


def test_a_stack_and_a_frame_under_their_public_names(kept):
    for each in (kept["stack"], kept["public_stack"]):
        oracle.check(each[0], MAZE.walls, *ENDS, "cut", cost=HEIGHTS)
        assert np.array_equal(each.marked() == 1, [MAZE.walls, CUT])
    assert kept["public_frame"] == kept["frame"]


def test_a_new_pickle_names_only_public_modules(kept):
    for name, each in kept.items():
        assert not re.search(rb"mazefast[\w.]*\._", pickle.dumps(each, 2)), name


def test_a_plan_and_a_crowd(kept):
    ends = [(0, 0), (0, 2)]
    agents.check_plan(kept["plan"], kept["plan"].maze.walls, ends, ends[::-1])
    assert (kept["plan"].cost, kept["plan"].lower_bound) == (9, 4)
    assert [kept["crowd"].step().tolist() for _ in range(2)] == [[[0, 1], [0, 2]], [[1, 1], [0, 2]]]


def test_a_polyline_and_a_continuous_field(kept):
    assert kept["polyline"].points.tolist() == [[1, 0], [0.5, 0.5], [0, 2]]
    assert kept["continuous"].distance[0].tolist() == [0, 20, 40, 60, 80]
    assert kept["continuous"].path_from((3, 4)).cost == pytest.approx(100)


def test_rules_and_stops(kept):
    assert (kept["turning"].cost, kept["turning"].states) == (12, [(0, 1), (0, 1), (1, 0)])
    assert (kept["tour"].order, kept["tour"].steps) == ([0, 2, 1], 3)
    assert (kept["best_paths"].count, kept["best_paths"].cells.tolist()) == (2, [[True, True, False]] * 2)


def test_how_a_maze_was_read(kept):
    assert kept["read"].reading == "'#' is wall, line 1 set aside"
    assert kept["pictured"].reading is None


def test_stats_a_greedy_path_and_a_white_outside(kept):
    assert (kept["stats"], kept["greedy"].method) == ((3, 2, 0, 2, 0, 0, 0), "greedy")
    check_maze(
        mazefast.load(STORED / "2-masked.png"),
        mazefast.generate(3, 3, seed=1, mask=np.tri(3)).walls,
        ends=((1, 1), (5, 5)),
    )


def test_version_2_whole_mazes_and_notes():
    whole = mazefast.load(STORED / "2-whole.npz")
    oracle.check(whole.solve(), MAZE.walls, *ENDS, cost=HEIGHTS, **HEXAGONS)
    oracle.check(
        mazefast.load(STORED / "2-sloped.npz").solve(), MAZE.walls, *ENDS, step_cost=lambda a, b, _: HEIGHTS[a]
    )
    for name in "2-options.npy", "2-hexagons.png", "2-hexagons.svg":
        maze = mazefast.load(STORED / name)
        oracle.check(maze.solve(), MAZE.walls, *ENDS, **HEXAGONS)
        assert (maze.moves, maze.links) == (HEXAGONS["moves"], HEXAGONS["links"])
    with pytest.raises(MazeError, match="without the maze's diagonal steps"):
        mazefast.load(STORED / "2-drawing.txt")
    assert np.array_equal(mazefast.load(STORED / "2-drawing.txt", literal=True).walls, MAZE.walls)


def test_version_2_printed_page():
    pytest.importorskip("pypdfium2")
    check_maze(mazefast.load(STORED / "2-lines.pdf"), MAZE.walls, ends=ENDS)


def test_version_3_results(kept):
    maze, walls = Maze(MAZE), MAZE.walls
    check_maze(kept["3 maze"], walls, HEIGHTS, "cut", ENDS)
    oracle.check(kept["3 solution"], walls, *ENDS, method="dfs")
    assert np.array_equal(kept["3 solution"].trace, maze.solve(method="dfs", trace=True).trace)
    assert kept["3 turning"].states == maze.solve(rules=mazefast.rules.turns(2)).states
    assert kept["3 tour"].order == maze.tour([(1, 1), (5, 7), (1, 7)]).order
    assert kept["3 solutions"].steps.tolist() == [oracle.cheapest(walls, *ENDS), 0]
    for solution in kept["3 stack"][1], kept["3 stack"][1].maze.solve():
        oracle.check(solution, walls, *ENDS, cost=HEIGHTS, spacing=2)
    distances = oracle.distances(walls, ENDS[1])
    assert np.array_equal(kept["3 field"].distance, np.where(distances <= 4, distances, np.inf))
    assert np.allclose(kept["3 continuous"].distance, maze.continuous_field(ENDS[1]).distance)
    assert (kept["3 line"].cost, kept["3 best"].count) == (maze.solve_any_angle().cost, maze.best_paths().count)
    assert np.array_equal(kept["3 plan"].positions[[0, -1]], [ENDS, ENDS[::-1]])
    assert np.abs(kept["3 crowd"].positions - ENDS).sum(axis=1).tolist() == [1, 1]
    rule = mazefast.rules.turns(2) & mazefast.rules.breaks(1)
    assert maze.solve(rules=kept["3 rules"]).cost == maze.solve(rules=rule).cost


def test_version_3_uneven_cells(kept):
    for maze in kept["3 uneven"], mazefast.load(STORED / "3-uneven.npz"):
        meters = [maze.solve((row, 0), (row, 1)).cost / 2 for row in range(3)]
        assert meters == pytest.approx([55800, 96486, 111319], abs=2)  # a degree east at 60, 30 and 0 degrees north


def test_version_3_doubts_real_walls_and_diagonals(kept):
    check_maze(mazefast.load(STORED / "3-ruled.png"), MAZE.walls, ends=ENDS)
    for opened in lambda name: kept[f"3 {name}"], lambda name: mazefast.load(STORED / f"3-{name}.npz"):
        with pytest.raises(MazeError, match="faint stroke"):
            opened("doubtful").solve((30, 30), (30, 170))
        with pytest.raises(MazeError, match="overlap"):
            opened("inflated").crowd([(0, 0)], [(1, 1)])
        assert opened("inflated").nearest_open((2, 4)) == (2, 3)
        assert opened("diagonals").solve((0, 0), (3, 3)).cost == 4.5


def test_version_3_a_limit_and_a_held_agent(kept):
    field, crowd = kept["3 limited"], kept["3 held"]
    field.maze.update((0, 8), wall=True)
    field.refresh()
    assert field.distance[0, 2:5].tolist() == [2, 3, math.inf]
    held = crowd.positions[1].tolist()
    assert [crowd.step() for _ in range(20)][-1].tolist() == [[0, 7], held]
