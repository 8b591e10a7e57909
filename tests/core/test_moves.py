"""Every kind of map and their mixtures: volumes, hexagons, lists of moves, wrapping, links and costs."""

import math
import pickle

import numpy as np
import pytest
from scipy.sparse import csgraph

from mazefast import Maze, MazeError, solve
from mazefast._grid.methods import METHODS, METHODS_WITH_COSTS

from support import oracle


def random_map(seed):
    rng = np.random.default_rng(seed)
    if seed % 4 == 0:
        grid = (rng.random(rng.integers(1, [6, 9, 12])) < rng.choice([0, 0.2, 0.5])).astype(np.uint8)
        grid.flat[rng.integers(grid.size)] = 0
    else:
        grid = oracle.random_grid(rng, rng.integers(8, 40, 2) if seed % 4 == 1 else None)
    options = oracle.random_options(rng, grid)
    return rng, grid, options, Maze(grid, **options)


def methods_for(options):
    is_priced = "cost" in options or callable(options.get("step_cost"))
    return METHODS_WITH_COSTS if is_priced else [method for method in METHODS if method != "jps"]


@pytest.mark.parametrize("seed", range(160))
def test_queries(seed):
    rng, grid, options, maze = random_map(seed)
    for method in methods_for(options):
        ends = [oracle.random_ends(rng, grid, options.get("cost")) for _ in range(2)]
        solution = maze.solve(*ends, method=method, trace=rng.random() < 0.2)
        oracle.check(solution, grid, *ends, method=method, **options)
        assert solution.trace is None or (solution.marked()[tuple(solution.trace.T[:-1])] >= 2).all()
    starts, goals = (oracle.open_cells(rng, grid, 3, options.get("cost")) for _ in range(2))
    batch = pickle.loads(pickle.dumps(maze.prepare() if seed % 2 else maze)).solve_many(starts, goals)
    for solution, start, goal in zip(batch, starts, goals, strict=True):
        oracle.check(solution, grid, start, goal, **options)
        waypoints = solution.waypoints()
        assert len(waypoints) <= len(solution.path)
        assert not solution or tuple(waypoints[-1]) == goal


@pytest.mark.parametrize("seed", range(160, 280))
def test_fields(seed):
    rng, grid, options, maze = random_map(seed)
    sources, outward = oracle.open_cells(rng, grid, rng.choice([1, 3]), options.get("cost")), bool(rng.integers(2))
    initial = rng.integers(-3, 6, len(sources)) if seed % 3 == 0 else None
    each = np.array([oracle.distances(grid, cell, inward=not outward, **options) for cell in sources])
    each = (each.T + (0 if initial is None else initial)).T
    limit = None if rng.random() < 0.6 else rng.uniform(0, 9)
    expected = np.where(each.min(axis=0) <= (math.inf if limit is None else limit), each.min(axis=0), np.inf)
    field = maze.field(sources, limit=limit, outward=outward, initial=initial)
    maze.update(np.ones(grid.shape, bool), wall=True)  # a field keeps the map as it was
    for field in (field, pickle.loads(pickle.dumps(field))):  # noqa: B020
        assert np.array_equal(field.reached, np.argwhere(expected < np.inf))
        for cell in map(tuple, oracle.open_cells(rng, grid, 4, options.get("cost"))):
            journey = field.path_from(cell)
            assert journey.found == (expected[cell] < np.inf)
            if not journey:
                assert tuple(field.step_from(cell)) == cell
                assert field.nearest[cell] == -1
                continue
            toward, source = journey.path[:: -1 if outward else 1], field.nearest[cell]
            walked = oracle.walk(grid, journey.path, **options) + (0 if initial is None else initial[source])
            assert walked == pytest.approx(expected[cell], rel=1e-10, abs=1e-14)
            assert tuple(toward[-1]) == sources[source]
            assert np.array_equal(field.step_from(toward), [*toward[1:], toward[-1]])
            if "links" not in options:
                assert np.array_equal((toward + field.direction[tuple(toward.T)]) % grid.shape, field.step_from(toward))
        assert np.allclose(field.distance, expected, rtol=1e-10, atol=0 if initial is None else 1e-14)


@pytest.mark.parametrize("seed", range(280, 340))
def test_regions_closest_and_edits(seed):
    rng, grid, options, maze = random_map(seed)
    is_open = ~oracle.blocked(grid, options.get("cost"))
    edges = oracle.graph(grid, **options)
    edges.data[:] = 1
    labels = csgraph.connected_components(edges, connection="weak")[1][is_open.ravel()]
    firsts = np.unique(labels, return_index=True)[1][np.unique(labels, return_inverse=True)[1]]
    assert np.array_equal(maze.regions()[is_open], 1 + np.unique(firsts, return_inverse=True)[1])

    (start,), goal = oracle.open_cells(rng, grid, 1, options.get("cost")), tuple(rng.integers(grid.shape).tolist())
    in_reach = np.argwhere(oracle.distances(grid, start, **options) < np.inf)
    last = maze.solve(start, goal, closest=True).path[-1]
    gaps = [np.linalg.norm((cells - goal) * options.get("spacing", 1), axis=-1) for cells in (last, in_reach)]
    assert gaps[0] == pytest.approx(gaps[1].min())
    gaps = np.linalg.norm((np.argwhere(is_open) - goal) * options.get("spacing", 1), axis=-1)
    assert np.linalg.norm(np.subtract(maze.nearest_open(goal), goal) * maze.spacing) == pytest.approx(gaps.min())

    flipped = (rng.random(grid.shape) < 0.15) & (is_open | (grid != 0)) & np.isfinite(options.get("cost", 1))
    flipped[start] = False
    maze.prepare().update(flipped, wall=grid == 0)
    grid = grid ^ flipped
    goals = oracle.open_cells(rng, grid, 2, options.get("cost"))
    oracle.check(Maze(maze).solve(start, goals), grid, start, goals, **options)
    oracle.check(maze.solve(start, goals), grid, start, goals, **options)


def clearance_by_brute_force(walls, spacing, wrap):
    padded = walls
    for axis, wraps in enumerate(wrap):
        widths = [(side, side) if each == axis else (0, 0) for each, side in enumerate(walls.shape)]
        padded = np.pad(padded, widths, "wrap") if wraps else np.pad(padded, widths, constant_values=True)
    gaps = np.abs(np.argwhere(np.ones_like(walls))[:, None] - (np.argwhere(padded) - walls.shape))
    return np.linalg.norm(np.maximum(gaps - 0.5, 0) * spacing, axis=-1).min(axis=1, initial=np.inf).reshape(walls.shape)


@pytest.mark.parametrize("seed", range(24))
def test_clearance_and_room_for_agents(seed):
    rng = np.random.default_rng(seed)
    walls = rng.random((4, 5, 6) if seed % 3 == 0 else rng.integers(1, 18, 2)) < rng.choice([0, 0.02, 0.2])
    spacing = rng.uniform(0.5, 3, walls.ndim) if seed % 2 else np.full(walls.ndim, 2)
    wrap = rng.random(walls.ndim) < 0.3
    maze, expected = Maze(walls, spacing=spacing, wrap=wrap), clearance_by_brute_force(walls, spacing, wrap)
    assert np.allclose(maze.clearance(), expected)
    for radius in (0, 1, 2.2, *rng.choice(expected.ravel(), 2).clip(0, 99)):
        assert np.array_equal(maze.inflated(radius).walls, walls | (expected < radius - 1e-9))
    for size in (1, 2, 3, 7):
        blocked = np.zeros_like(walls)
        for offset in np.ndindex((size,) * walls.ndim):
            there = np.indices(walls.shape).T + offset
            blocked |= (((there >= walls.shape) & ~wrap).any(axis=-1) | walls[tuple((there % walls.shape).T)].T).T
        assert np.array_equal(maze.inflated(size=size).walls, blocked)


@pytest.mark.parametrize("method", ["auto", "astar"])
def test_the_estimate_allows_for_a_cheap_link_or_a_wrapped_edge(method):
    grid = np.zeros((40, 90), bool)
    assert Maze(grid, links=[((20, 0), (20, 89), 0.5)]).solve((20, 9), (20, 80), method=method).cost == 18.5
    assert Maze(grid, links=[((20, 89), (20, 0), 0.5)]).solve((20, 9), (20, 80), method=method).cost == 71
    assert Maze(grid, wrap=(False, True)).solve((20, 9), (20, 80), method=method).cost == 19


@pytest.mark.parametrize("method", ["bfs", "dfs", "auto"])
def test_a_path_between_cells_that_are_joined_twice_pays_the_less(method):
    assert Maze([[0, 0]], links=[((0, 0), (0, 1), 0.25)]).solve((0, 0), (0, 1), method=method).cost == 0.25


def test_the_options_can_be_read_back_and_are_copied():
    options = {"spacing": (2.0, 3.0), "step_cost": "mean", "moves": [(0, 1), (2, 1)], "wrap": (True, False)}
    options["links"] = [((0, 0), (1, 1), 4.0)]
    maze = Maze(Maze(np.zeros((3, 3)), **options))
    assert {name: getattr(maze, name) for name in options} == options
    plain = Maze(maze, spacing=1, step_cost="entered", diagonal=False, wrap=False, links=[])
    assert [getattr(plain, name) for name in options] == [(1, 1), "entered", None, False, None]


FLAT, VOLUME = np.zeros((5, 4)), np.zeros((2, 5, 6))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: solve(VOLUME, (0, 0), (1, 1)), r"\(layer, row, col\)"),
        (lambda: solve(FLAT, (0, 0, 0), (1, 1, 1)), r"must be a \(row, col\)"),
        (lambda: solve(np.zeros((5, 5, 3))), "color image"),
        (lambda: solve(VOLUME, (0, 0, 0), (2, 0, 0)), "outside the 2 x 5 x 6 grid"),
        (lambda: solve(VOLUME, (0, 0, 0), (1, 0, 0), method="jps"), "'jps' cannot honor a 3-D grid"),
        (lambda: Maze(np.broadcast_to(0, (5000,) * 3)), "limit is 68,719,476,736 cells"),
        (lambda: Maze(FLAT, moves=[(0, 1), (0, 0)]), r"zero offset \(0, 0\)"),
        (lambda: Maze(FLAT, moves=[(0, 1), (0, 1)]), r"more than once the offset \(0, 1\)"),
        (lambda: Maze(FLAT, moves=[(0, 33)]), "at most 32"),
        (lambda: Maze(FLAT, moves=[(1, col) for col in range(31)]), "62 offsets.*limit is 60"),
        (lambda: Maze(FLAT, moves=[(0.5, 1)]), "whole numbers"),
        (lambda: Maze(FLAT, moves="hex"), "hex-odd-r"),
        (lambda: Maze(VOLUME, moves="hex-odd-r"), "needs a 2-D grid"),
        (lambda: Maze(FLAT, moves="hex-odd-r", wrap=True), "even number of rows"),
        (lambda: Maze(FLAT, moves="hex-odd-r", spacing=(1, 2)), "moves=.*spacing="),
        (lambda: Maze(FLAT, moves="hex-odd-r", diagonal=True), "moves.*diagonal"),
        (lambda: Maze(FLAT, moves="hex-odd-r").solve((0, 0), (1, 1), method="jps"), "'jps' cannot honor moves"),
        (lambda: Maze(FLAT, moves="hex-odd-r").inflated(1), "inflated.*moves="),
        (lambda: Maze(FLAT, moves=[(0, 1)]).solve((0, 0), (0, 1), method="dfs", order="NESW"), "moves.*order="),
        (lambda: Maze(FLAT, spacing=(1, 2)).solve((0, 0), (1, 1), method="jps"), "'jps' cannot honor spacing"),
        (lambda: Maze(FLAT, wrap=(True,)), "each of the 2 axes"),
        (lambda: Maze(FLAT, links=[((0, 0), (5, 0), 1)]), r"links\[0\].*\(5, 0\) is outside"),
        (lambda: Maze(FLAT, links=[((0, 0), (1, 0), -1)]), r"links\[0\] costs -1"),
        (lambda: Maze(FLAT, links=[((0, 0), (1, 0))]), r"\(from, to, cost\)"),
        (lambda: Maze(np.zeros((2, 57)), links=[((0, 0), (1, col), 1) for col in range(57)]), "57 cells.*limit is 56"),
        (lambda: Maze(FLAT, links=[((0, 0), (1, 0), 1)]).field((0, 0)).direction, "step_from"),
        (lambda: Maze(FLAT).inflated(), "radius or size"),
        (lambda: Maze(FLAT).inflated(1, size=2), "radius or size"),
        (lambda: Maze(FLAT, spacing=0), "spacing is 0"),
        (lambda: Maze(FLAT, spacing=(1, 2, 3)), "each of the 2 axes"),
        (lambda: Maze(FLAT, step_cost="left"), "'entered', 'mean' or a function"),
        (lambda: Maze(FLAT, cost=FLAT, step_cost=max), "step_cost.*cost"),
        (lambda: Maze(FLAT, step_cost=lambda *_: np.nan), r"NaN for the step from \(0, 1\) to \(0, 0\)"),
        (lambda: Maze(FLAT, step_cost=lambda here, *_: FLAT[here] - 2), r"-2.0 for the step from \(0, 1\) to \(0, 0\)"),
        (lambda: Maze(FLAT, step_cost=lambda *_: FLAT), r"shape \(5, 4\) for the steps by \(0, -1\).*\(5, 3\)"),
        (lambda: Maze(FLAT, step_cost=lambda *_: 1).update((0, 0), cost=1), "step_cost.*cost="),
        (lambda: Maze(Maze(FLAT, step_cost=lambda *_: 1), diagonal=True), "give it again"),
        (lambda: Maze(FLAT).field([(0, 0), (1, 1)], initial=[1, 2, 3]), r"initial .*shape \(3,\)"),
        (lambda: Maze(FLAT).field([(0, 0), (1, 1)], initial=[1, np.nan]), r"nan for the source \(1, 1\)"),
        (lambda: Maze(FLAT).field(np.ones((2, 2), bool)), r"mask with shape \(2, 2\)"),
    ],
)
def test_bad_options_name_their_cause(call, message):
    with pytest.raises(MazeError, match=message):
        call()


@pytest.mark.once
@pytest.mark.parametrize("seed", range(40))
def test_landmarks_stay_true_on_every_kind_of_map(seed, backend, monkeypatch):
    if backend != "c":
        pytest.skip("the fallback builds no landmarks")
    monkeypatch.setattr("mazefast._map.landmarks.MIN_SIDE", 1)
    monkeypatch.setattr("mazefast._map.prepare.MAX_GUIDED_WORK", np.inf)
    rng = np.random.default_rng(seed)
    grid = rng.random((6, 8, 10) if seed % 4 == 0 else (20, 26)) < 0.25
    options = oracle.random_options(rng, grid)
    if not callable(options.get("step_cost")):
        options["cost"] = rng.uniform(1, 9, grid.shape)
    maze = Maze(grid, **options).prepare()
    assert maze._shared.grid_map.landmarks is not None
    for cell in map(tuple, rng.integers(grid.shape, size=(6, grid.ndim))):
        start, *goals = oracle.open_cells(rng, grid, 30)
        expected = oracle.distances(grid, start, **options)[tuple(np.transpose(goals))]
        assert np.allclose(maze.solve_many(start, goals, workers=1).cost, expected, rtol=1e-10, atol=0)
        oracle.check(maze.solve(goals[:2], goals[2:5]), grid, goals[:2], goals[2:5], **options)
        if "cost" in options and rng.random() < 0.5:
            options["cost"][cell] = 0.5
            maze.update(cell, cost=0.5)
        else:
            grid[cell] ^= True
            maze.update(cell, wall=grid[cell])
