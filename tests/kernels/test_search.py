"""Every method against the oracle."""

import json

import numpy as np
import pytest

import mazefast
from mazefast import Maze, solve
from mazefast._grid.methods import METHODS, METHODS_WITH_COSTS

from support import oracle


@pytest.mark.parametrize("diagonal", oracle.RULES)
@pytest.mark.parametrize("method", METHODS)
def test_unit_costs(method, diagonal, backend):
    for seed in range(30 if backend == "c" else 8):
        rng = np.random.default_rng(seed)
        grid = oracle.random_grid(rng)
        maze = Maze(grid, diagonal=diagonal)
        for _ in range(2):  # the second query reuses the first one's work space
            start, goal = oracle.random_ends(rng, grid), oracle.random_ends(rng, grid)
            solution = maze.solve(start, goal, method=method)
            oracle.check(solution, grid, start, goal, diagonal, method=method)
        assert np.array_equal(solve(grid, start, goal, method=method, diagonal=diagonal or None).path, solution.path)


@pytest.mark.parametrize("kind", oracle.COST_KINDS)
@pytest.mark.parametrize("diagonal", oracle.RULES)
def test_costs(diagonal, kind, backend):
    for seed in range(20 if backend == "c" else 5):
        rng = np.random.default_rng(seed)
        grid = oracle.random_grid(rng)
        cost = oracle.random_cost(rng, grid, kind)
        maze = Maze(grid, cost=cost, diagonal=diagonal)
        for method in METHODS_WITH_COSTS:
            start, goal = oracle.random_ends(rng, grid, cost), oracle.random_ends(rng, grid, cost)
            oracle.check(maze.solve(start, goal, method=method), grid, start, goal, diagonal, cost, method=method)


@pytest.mark.parametrize("width", [7, 8, 9, 63, 64, 65])
@pytest.mark.parametrize("method", METHODS)
def test_nothing_leaks_round_the_end_of_a_row(method, width):
    grid = np.zeros((5, width), np.uint8)
    grid[:, width // 2] = 1
    for diagonal in (False, "squeeze"):
        assert not solve(grid, (2, 0), (1, width - 1), method=method, diagonal=diagonal)
        assert not solve(grid.T, (0, 2), (width - 1, 1), method=method, diagonal=diagonal)
    grid[4] = 0
    oracle.check(solve(grid, (0, 0), (0, width - 1), method=method), grid, (0, 0), (0, width - 1), method=method)


@pytest.mark.compiled
@pytest.mark.parametrize("diagonal", oracle.RULES)
def test_auto_on_maps_large_enough_to_be_sampled(diagonal, accelerated):
    rng = np.random.default_rng(1)
    maze = mazefast.generate(70, 90, seed=1, loops=0.3).walls
    grids = [maze, maze[:19, :25].repeat(14, 0).repeat(14, 1), *(rng.random((150, 300)) < p for p in (0.002, 0.3))]
    used = set()
    for grid in grids:
        shared = Maze(grid, diagonal=diagonal)
        for _ in range(12):
            start, goal = oracle.open_cells(rng, grid, 2)
            solution = shared.solve(start, goal)
            oracle.check(solution, grid, start, goal, diagonal)
            used.add(solution.method)
    assert diagonal or not accelerated or used == {"bibfs", "astar", "jps"}


@pytest.mark.parametrize("method", METHODS)
def test_a_corridor_of_over_100000_cells(method):
    grid = np.zeros((451, 450), np.uint8)
    grid[1::4, :-1] = grid[3::4, 1:] = 1
    solution = solve(grid, (0, 0), (450, 0), method=method)
    assert solution.steps == 226 * 450 + 225 - 1 == oracle.walk(grid, solution.path)


def h_tree(levels):
    """A tree whose 4 ** levels leaves are all equally far from its center."""
    grid = np.pad(np.zeros((1, 1), np.uint8), 1, constant_values=1)
    for _ in range(2 * levels):
        rows, cols = grid.shape
        grid = np.hstack([grid, np.ones((rows, 1), np.uint8), grid])
        grid[rows // 2, cols // 2 : cols + 2 + cols // 2] = 0
        grid = grid.T
    return grid


@pytest.mark.parametrize("method", METHODS)
def test_a_frontier_far_wider_than_the_side(method, backend):
    grid = h_tree(8 if backend == "c" else 6)
    center, corner = (len(grid) // 2,) * 2, (len(grid) - 2,) * 2
    levels = oracle.distances(grid, center)
    assert np.bincount(levels[np.isfinite(levels)].astype(int)).max() > 15 * len(grid)
    oracle.check(solve(grid, center, corner, method=method), grid, center, corner, method=method)


@pytest.mark.parametrize("diagonal", oracle.RULES)
@pytest.mark.parametrize("method", ["auto", "astar", "dijkstra", "jps"])
def test_no_zigzag_across_an_empty_room(method, diagonal):
    grid = np.zeros((60, 90), np.uint8)
    for start, goal in [((0, 0), (59, 89)), ((50, 3), (2, 20)), ((40, 80), (30, 1)), ((1, 60), (58, 55))]:
        for cost in [None] + [np.full(grid.shape, 0.3)] * (method != "jps"):
            assert oracle.turns(solve(grid, start, goal, method=method, diagonal=diagonal, cost=cost).path) <= 2


def recursive_dfs(grid, start, goal, order):
    steps, seen, trace = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}, set(), []

    def visit(row, col):
        if not (0 <= row < len(grid) and 0 <= col < len(grid[0])) or grid[row][col] or (row, col) in seen:
            return []
        seen.add((row, col))
        trace.append([row, col, 2])
        if (row, col) == goal:
            return [[row, col]]
        for letter in order:
            if rest := visit(row + steps[letter][0], col + steps[letter][1]):
                return [[row, col], *rest]
        trace.append([row, col, 3])
        return []

    return visit(*start), trace


def test_dfs_is_the_textbook_recursion():
    for seed in range(100):
        rng = np.random.default_rng(seed)
        grid, order = oracle.random_grid(rng, (11, 13)), "".join(rng.permutation(list("NESW")))
        start, goal = oracle.open_cells(rng, grid, 2)
        path, trace = recursive_dfs(grid, start, goal, order)
        traced = solve(grid, start, goal, method="dfs", order=order, trace=True)
        assert (traced.path.tolist(), traced.trace.tolist()) == (path, trace)
        assert solve(grid, start, goal, method="dfs", order=order).path.tolist() == path


def test_dfs_by_goal_heads_straight_for_it():
    solution = solve(np.zeros((9, 9)), (8, 8), (1, 2), method="dfs", order="goal", trace=True)
    assert solution.steps == 13 == len(solution.trace) - 1


def test_textbook_mazes(data):
    for case in json.loads((data / "textbook.json").read_text()):
        grid, ends = [list(map(int, row)) for row in case["grid"]], (case["start"], case["goal"])
        solution = solve(grid, *ends, method="dfs", order=case["order"], trace=True)
        assert solution.path.tolist() == case["dfs_path"]
        assert solution.trace.tolist() == case["dfs_trace"]
        assert ["".join(map(str, row)) for row in solution.marked()] == case["dfs_marked"]
        assert solve(grid, *ends).steps == case["shortest_steps"]


@pytest.mark.compiled
@pytest.mark.parametrize("method", ["dfs", "bidfs"])
def test_both_back_ends_search_depth_first_alike(method, use_backend):
    for seed in range(150):
        rng = np.random.default_rng(seed)
        grid = oracle.random_grid(rng)
        ends = oracle.random_ends(rng, grid), oracle.random_ends(rng, grid)
        options = {"order": ["goal", "NWSE", "ESWN"][seed % 3], "diagonal": oracle.RULES[seed % 4], "trace": True}
        answers = []
        for name in ("c", "python"):
            use_backend(name)
            solution = solve(grid, *ends, method=method, **options)
            answers.append((solution.path.tolist(), solution.trace.tolist(), solution.cost))
        assert answers[0] == answers[1]


@pytest.mark.parametrize("method", METHODS)
def test_a_trace_enters_open_cells_once_and_marks_them(method):
    for seed in range(40):
        rng = np.random.default_rng(seed)
        grid, diagonal = oracle.random_grid(rng), oracle.RULES[seed % 4]
        start, goal = oracle.open_cells(rng, grid, 2)
        solution = solve(grid, start, goal, method=method, diagonal=diagonal, trace=True)
        oracle.check(solution, grid, start, goal, diagonal, method=method)
        assert solution.trace.dtype == np.int32
        assert set(solution.trace[:, 2]) <= {2, 3}
        entered = [(row, col) for row, col, state in solution.trace.tolist() if state == 2]
        path = set(map(tuple, solution.path.tolist()))
        assert len(set(entered)) == len(entered)
        assert entered[0] == start
        assert path <= set(entered) or solution.method == "jps"
        expected = grid.copy()
        for cells, value in ((entered, 3), (path, 2)):
            for cell in cells:
                assert not grid[cell]
                expected[cell] = value
        assert np.array_equal(solution.marked(), expected)
    assert solve(grid, start, goal, method=method).trace is None


@pytest.mark.parametrize("method", METHODS)
def test_closest_leads_to_the_nearest_cell_in_reach(method):
    for seed in range(40):
        rng = np.random.default_rng(seed)
        grid, diagonal = oracle.random_grid(rng), oracle.RULES[seed % 4]
        (start,), goals = oracle.open_cells(rng, grid, 1), rng.integers(grid.shape, size=(1 + seed % 2, 2))
        solution = solve(grid, start, goals, method=method, diagonal=diagonal, closest=True)
        reachable = np.argwhere(np.isfinite(oracle.distances(grid, start, diagonal)))
        least = ((reachable[:, None] - goals) ** 2).sum(axis=2).min()
        assert solution.found == (least == 0)
        assert tuple(solution.path[0]) == start
        assert ((solution.path[-1] - goals) ** 2).sum(axis=1).min() == least
        assert solution.cost == pytest.approx(oracle.walk(grid, solution.path, diagonal))


@pytest.mark.compiled
@pytest.mark.parametrize("method", ["bfs", "bibfs"])
@pytest.mark.parametrize("width", [1499, 1500, 1501, 1503, 1504])
def test_a_search_across_a_map_large_enough_to_be_folded(width, method):
    rng = np.random.default_rng(width)
    huge = np.ones((23_000, width), np.uint8)
    for density in (0, 0.2, 0.3, 0.4):
        grid = huge[:40]
        grid[:] = rng.random(grid.shape) < density
        start, goal = (int(rng.integers(40)), int(rng.choice([0, 29, 30]))), (0, width - 1)
        grid[start] = grid[goal] = 0
        for ends in ((start, goal), (goal, start)):
            oracle.check(solve(huge, *ends, method=method), grid, *ends, method=method)


@pytest.mark.parametrize("density", [0.1, 0.3, 0.38])
def test_astar_again_and_again_in_clutter_many_words_wide(density):
    rng = np.random.default_rng(5)
    grid = rng.random((50, 320)) < density
    maze = Maze(grid)
    for _ in range(30):
        start, goal = oracle.open_cells(rng, grid, 2)
        oracle.check(maze.solve(start, goal, method="astar"), grid, start, goal)


@pytest.mark.parametrize("diagonal", oracle.RULES)
@pytest.mark.parametrize("priced", [False, True])
def test_an_end_in_a_small_room_with_and_without_a_door(diagonal, priced, backend):
    side = 260 if backend == "c" else 30
    grid = np.zeros((side, side), np.uint8)
    grid[-3, -2:] = grid[-2:, -3] = 1  # the corner is missing, so only a squeeze gets in
    cost = 1 + np.indices(grid.shape)[0] % 3 if priced else None
    for wall in (1, 0):
        grid[-1, -3] = wall
        for ends in ((0, 0), (side - 1, side - 1)), ((side - 1, side - 1), (0, 0)):
            oracle.check(solve(grid, *ends, diagonal=diagonal, cost=cost), grid, *ends, diagonal, cost)
