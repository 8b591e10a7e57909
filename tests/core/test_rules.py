"""Paths with rules, every best path, and several stops."""

import importlib
import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, pairwise, permutations

import numpy as np
import pytest

from mazefast import Maze, MazeError, rules, solve

from support import oracle, states

NAMES = "turns", "runs", "keys", "breaks", "moving"
MAPS = [
    {},
    {"cost": "whole"},
    {"cost": "floats", "step_cost": "mean"},
    {"diagonal": "squeeze", "spacing": (1, 2)},
    {"diagonal": True, "cost": "whole"},
    {"moves": "hex-odd-r"},
    {"moves": "hex-even-q", "cost": "floats"},
    {"wrap": True},
    {"volume": True},
]


def rule_of(name, rng, grid, options):
    """The same rule, for mazefast and for the oracle."""
    if name == "turns":
        is_plain = grid.ndim == 2 and "moves" not in options
        cost, facing = rng.choice([1, 3, 2.5, 1000, 10**6]), "S" if is_plain and rng.random() < 0.5 else None
        return rules.turns(cost, facing), states.turns(cost, facing and (1, 0))
    if name == "runs":
        bounds = [(1, 2), (2, 4), (2, None), (3, 3)][rng.integers(4)]
        return rules.runs(*bounds), states.runs(*bounds)
    if name == "keys":
        pairs = [(key, doors) for key, *doors in (oracle.open_cells(rng, grid, 4) for _ in range(2))]
        collect = rng.random() < 0.5
        return rules.keys(pairs, collect), states.keys(pairs, collect)
    if name == "breaks":
        return rules.breaks(count := rng.integers(3)), states.breaks(grid, count)
    frames = rng.random((rng.integers(1, 4), *grid.shape)) < 0.2
    frames[0] = frames[0] & grid
    return rules.moving(frames), states.moving(frames)


@pytest.mark.parametrize("kind", range(len(MAPS)))
@pytest.mark.parametrize("names", [(), *combinations(NAMES, 1), *combinations(NAMES, 2)], ids="-".join)
def test_costs_counts_and_cells_agree_with_a_plain_search(names, kind):
    rng, options = np.random.default_rng([kind, *map(NAMES.index, names)]), dict(MAPS[kind])
    if "breaks" in names and options.get("diagonal"):
        options["diagonal"] = "squeeze"
    grid = rng.random((3, 4, 4) if options.pop("volume", None) else (6, 7)) < 0.2
    if "cost" in options:
        options["cost"] = (
            rng.integers(1, 4, grid.shape) if options["cost"] == "whole" else rng.uniform(1, 4, grid.shape)
        )
    made = [rule_of(name, rng, grid, options) for name in names]
    ours = made[0][0] & made[1][0] if len(made) == 2 else made[0][0] if made else None
    maze, graph = Maze(grid, **options), states.Graph(grid, [plain for _, plain in made], **options)
    for count in 1, 1, 2:
        starts, goals = oracle.open_cells(rng, grid, count), oracle.open_cells(rng, grid, count)
        cost, number, cells = graph.best(starts, goals)
        solution, best = maze.solve(starts, goals, rules=ours), maze.best_paths(starts, goals, rules=ours)
        assert (solution.cost, best.cost) == pytest.approx((cost, cost), rel=1e-9)
        assert (best.count, set(map(tuple, np.argwhere(best.cells).tolist()))) == (number, cells)
        assert solution.found == best.found == (cost < math.inf)
        if solution:
            assert tuple(solution.path[0]) in starts
            assert graph.walk(solution.path, goals) == pytest.approx(cost, rel=1e-9)
            assert len(solution.states) == len(solution.path) if made else solution.states is None


@pytest.mark.parametrize("seed", range(10))
def test_free_cells_and_costs_too_great_for_32_bits(seed):
    rng = np.random.default_rng(seed)
    grid, cost = (
        rng.random((7, 7)) < 0.15,
        (rng.integers(0, 2, (7, 7)) if seed % 2 else rng.integers(2**30, 2**31, (7, 7))),
    )
    (start, goal), turn = oracle.open_cells(rng, grid, 2), seed % 3
    graph = states.Graph(grid, [states.turns(turn)], cost=cost)
    solution = solve(grid, start, goal, cost=cost, rules=rules.turns(turn))
    assert solution.cost == pytest.approx(graph.best([start], [goal])[0], rel=1e-12)
    assert not solution or graph.walk(solution.path, [goal]) == pytest.approx(solution.cost, rel=1e-12)


def test_a_count_is_exact_past_any_float_and_sums_that_differ_by_rounding_tie():
    best = Maze(None, cost=np.full((60, 70), 0.1), spacing=(0.7, 0.3)).best_paths((0, 0), (59, 69))
    assert best.count == math.comb(59 + 69, 59)
    assert best.cells.all()
    copy = pickle.loads(pickle.dumps(best))
    assert (copy.count, copy.cost, repr(copy)) == (best.count, best.cost, repr(best))
    assert best._repr_png_().startswith(b"\x89PNG")


def test_a_free_cycle_is_refused_only_on_a_best_path():
    maze = Maze(None, cost=[[1, 1, 1, 0, 0, 1]])
    assert maze.best_paths((0, 0), (0, 1)).count == 1
    with pytest.raises(MazeError, match=r"a cycle through \(0, [34]\) costs nothing"):
        maze.best_paths((0, 0), (0, 5))


def test_an_obstacle_cannot_swap_places_with_the_walker():
    frames = np.eye(4, dtype=bool)[::-1, None]
    assert not solve([[0] * 4], (0, 0), (0, 3), rules=rules.moving(frames))


def test_an_automaton_is_tabulated_once_and_sees_letters():
    calls, ground = [], np.array([list("..~."), list("....")])

    def step(is_wet, move, kind):
        calls.append(kind)
        return is_wet or kind == "~", 5 * (move == (0, -1))

    wet, maze = rules.Automaton(step, False, ground, accept=bool), Maze(ground == "#")
    solution = maze.solve((1, 0), (1, 1), rules=wet)
    assert (solution.cost, solution.states[0], solution.states[-1]) == (10, False, True)
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda goal: maze.solve((1, 0), goal, rules=wet).cost, [(1, 2), (0, 3)])) == [4, 4]
    assert sorted(calls) == ["."] * 8 + ["~"] * 8
    assert pickle.loads(pickle.dumps(solution)).states == solution.states


def test_waypoints_skip_no_key():
    solution = solve(np.zeros((3, 3)), (0, 0), (0, 2), rules=rules.keys([((2, 0), [])], collect=True))
    assert [2, 0] in solution.waypoints().tolist()


def plain(state, move, kind):
    return state, 0


@pytest.mark.parametrize(
    ("make", "options", "message"),
    [
        (lambda: rules.Automaton(lambda n, move, kind: (n + 1, 0), 0), {}, "has made 65,537 states"),
        (lambda: rules.Automaton(lambda n, move, kind: (n, -1), 0), {}, "not negative"),
        (lambda: rules.Automaton(lambda n, move, kind: 0, 0), {}, "it must give None"),
        (lambda: rules.Automaton(plain, []), {}, "not hashable"),
        (lambda: rules.Automaton(plain, 0, [[1]]), {}, "kinds has shape"),
        (lambda: rules.keys([((0, 0), [])] * 50), {}, "50 keys have 1,125,899,906,842,624 states"),
        (lambda: rules.keys([((0, 0), (1, 1))]), {}, r"the door of key 0 at \(1, 1\) is a wall"),
        (lambda: rules.runs(1, 1500) & rules.breaks(9000), {}, "together these rules have 54,015,001 states"),
        (lambda: rules.runs(3, 2), {}, "most is 2"),
        (lambda: rules.turns(1, "up"), {}, "facing is 'up'"),
        (lambda: rules.turns(1) and rules.runs(), {}, "combine rules with &"),
        (lambda: [rules.turns(1)], {}, "joined with &"),
        (lambda: rules.moving(np.zeros((2, 9, 9), bool)), {}, "each frame has shape"),
        (lambda: rules.breaks(1), {"diagonal": True}, "breaks cannot honor a diagonal"),
        (lambda: rules.breaks(1), {"step_cost": lambda here, there, length: length}, "cannot honor a step_cost"),
        (lambda: rules.turns(1), {"links": [((0, 0), (0, 2), 1)]}, "cannot honor links"),
    ],
)
def test_refusals(make, options, message):
    with pytest.raises(MazeError, match=message):
        Maze([[0, 0, 0], [0, 1, 0]], **options).solve((0, 0), (1, 2), rules=make())


@pytest.mark.parametrize("option", [{"method": "dfs"}, {"trace": True}, {"closest": True}])
def test_options_that_rules_cannot_honor(option):
    with pytest.raises(MazeError, match=f"rules cannot honor {next(iter(option))}"):
        solve([[0, 0]], (0, 0), (0, 1), rules=rules.turns(1), **option)


@pytest.mark.parametrize("seed", range(24))
def test_distances_and_tours(seed):
    rng = np.random.default_rng(seed)
    grid = rng.random((12, 14) if seed % 2 else (40, 44)) < 0.15
    options = oracle.random_options(rng, grid)
    stops, closed = oracle.open_cells(rng, grid, 1 + seed % 6, options.get("cost")), seed % 4 < 2
    maze = Maze(grid, **options)
    matrix = np.array([oracle.distances(grid, stop, **options)[tuple(np.transpose(stops))] for stop in stops])
    assert np.allclose(maze.distances(stops), matrix, rtol=1e-10, atol=0)

    def cost_of(order):
        return sum(matrix[leg] for leg in pairwise([*order, *[0] * closed]))

    tour = maze.tour(stops, closed=closed)
    assert tour.cost == pytest.approx(min(cost_of([0, *rest]) for rest in permutations(range(1, len(stops)))))
    assert tour.found == (tour.cost < math.inf)
    if tour:
        assert (tour.order[0], sorted(tour.order)) == (0, list(range(len(stops))))
        assert cost_of(tour.order) == pytest.approx(tour.cost)
        assert set(stops) <= set(map(tuple, tour.path.tolist()))
        assert tuple(tour.path[-1]) == stops[0 if closed else tour.order[-1]]


def test_a_tour_of_many_stops():
    ring = [(0, col) for col in range(8)] + [(1, col) for col in range(8)]
    assert Maze(np.zeros((2, 8))).tour(np.random.default_rng(0).permutation(ring), closed=True).cost == 16
    with pytest.raises(MazeError, match=r"exact up to 20.*A delivery round"):
        Maze(np.zeros((2, 8))).tour(ring * 2)


def test_one_rule_of_keys_serves_maps_of_two_shapes():
    locks = rules.keys([((0, 0), (0, 2))])
    assert [Maze(np.zeros(shape)).solve((0, 1), (0, 3), rules=locks).steps for shape in ((1, 4), (1, 9))] == [4, 4]
    assert Maze(np.zeros((1, 4)), wrap=True).solve((0, 1), (0, 3), rules=locks).steps == 2


def test_distances_across_a_wall_take_no_more_than_a_field_for_each_stop(monkeypatch):
    walls = np.zeros((120, 120), bool)
    walls[:-1, 60] = True
    cost, stops = 1 + np.random.default_rng(1).random(walls.shape), [(row, 59 + row % 2 * 2) for row in range(8)]
    searches, search = [], kernels_in_use().search
    monkeypatch.setattr(kernels_in_use(), "search", lambda *arguments: searches.append(1) or search(*arguments))
    expected = [oracle.distances(walls, stop, cost=cost)[tuple(np.transpose(stops))] for stop in stops]
    assert np.allclose(Maze(walls, cost=cost).distances(stops), expected)
    assert 0 < len(searches) < len(stops)


def kernels_in_use():
    return importlib.import_module("mazefast._backend").kernels


def test_a_whole_cost_is_exact_beyond_what_a_float32_holds():
    dear = 2**24 + 1
    maze = Maze(None, cost=np.array([[1, dear, dear], [dear, dear + 2, 1]]))
    assert maze.solve((0, 0), (1, 2), rules=rules.turns(2)).cost == 2 * dear + 3
    assert Maze(np.zeros((2, 2))).solve((0, 0), (1, 1), rules=rules.turns(dear)).cost == dear + 2
    assert Maze(None, cost=np.full((1, 302), 60_001)).solve((0, 0), (0, 301), rules=rules.turns(1)).cost == 301 * 60_001
