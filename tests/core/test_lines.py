"""Any-angle paths, sight and continuous fields."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pytest

from mazefast import EndpointError, Maze, MazeError, generate

from support import lines, oracle


def random_map(rng):
    """Scattered walls meet at points, and bars put many corners on one line."""
    grid = rng.random(rng.integers(2, 11, 2)) < rng.choice([0.05, 0.15, 0.3, 0.4])
    for row, col in rng.integers(grid.shape, size=(rng.integers(3), 2)):
        grid[(np.s_[row, col : col + 4], np.s_[row : row + 4, col])[rng.integers(2)]] = True
    grid[0, 0] = False
    return grid


def check_line(line, grid, start, goal, expected, spacing=1):
    assert line.cost == pytest.approx(expected, rel=1e-12)
    assert bool(line) == line.found == (expected < np.inf) == (len(line.points) > 0)
    if line:
        gaps = np.diff(line.points, axis=0)
        assert line.points[[0, -1]].tolist() == [list(start), list(goal)]
        assert lines.are_clear(grid, line.points[:-1], line.points[1:]).all()
        assert lines.length_of(gaps, spacing).sum() == pytest.approx(expected, rel=1e-12)
        assert (gaps[1:, 0] * gaps[:-1, 1] != gaps[1:, 1] * gaps[:-1, 0]).all()


@pytest.mark.parametrize("seed", range(10))
def test_lengths_equal_those_of_a_full_visibility_graph(seed, backend):
    rng = np.random.default_rng(seed)
    for turn in range(200 if backend == "c" else 20):
        grid, spacing = random_map(rng), (1, 2.5) if turn % 3 == 0 else 1
        maze, cells = Maze(grid, spacing=spacing), rng.choice(np.argwhere(~grid), 5)
        expected = lines.shortest_lengths(grid, cells, spacing)
        for one, other in combinations(range(5), 2):
            ends = cells[one], cells[other]
            check_line(maze.solve_any_angle(*ends), grid, *ends, expected[one, other], spacing)
        assert maze.solve_any_angle(cells[:2], cells[2:]).cost == pytest.approx(expected[:2, 2:].min(), rel=1e-12)


@pytest.mark.parametrize("shape", [(5, 200), (200, 5), (40, 70)])
def test_runs_longer_than_a_word(shape):
    rng = np.random.default_rng(1)
    grid = rng.random(shape) < 25 / np.prod(shape)
    maze, cells = Maze(grid), rng.choice(np.argwhere(~grid), 8)
    expected = lines.shortest_lengths(grid, cells)
    for one, other in combinations(range(8), 2):
        check_line(maze.solve_any_angle(cells[one], cells[other]), grid, cells[one], cells[other], expected[one, other])
    everywhere = np.argwhere(np.ones(shape))
    assert np.array_equal(maze.visible(cells[0]).ravel(), lines.are_clear(grid, 0 * everywhere + cells[0], everywhere))


def test_a_line_follows_edits_and_does_not_depend_on_earlier_queries():
    rng = np.random.default_rng(2)
    grid = np.kron(rng.random((7, 7)) < 0.2, np.ones((2, 2), bool))
    maze, pairs = Maze(grid), rng.choice(np.argwhere(~grid), (30, 2))
    with ThreadPoolExecutor(3) as pool:
        warm = list(pool.map(lambda pair: maze.solve_any_angle(*pair), pairs))
    for line, pair in zip(warm, pairs, strict=True):
        assert np.array_equal(line.points, Maze(grid).solve_any_angle(*pair).points)
    maze.update(grid, wall=False)
    assert max(len(maze.solve_any_angle(*pair).points) for pair in pairs) == 2
    assert np.array_equal(pickle.loads(pickle.dumps(warm[0])), warm[0].points)


def test_a_line_takes_the_mazes_own_ends():
    maze = generate(6, 6, seed=1)
    line = maze.solve_any_angle()
    check_line(
        line, maze.walls, maze.start, maze.goal, lines.shortest_lengths(maze.walls, [maze.start, maze.goal])[0, 1]
    )


@pytest.mark.parametrize("seed", range(5))
def test_sight_has_the_same_geometry_and_is_symmetric(seed, backend):
    rng = np.random.default_rng(seed)
    for _ in range(200 if backend == "c" else 20):
        grid = random_map(rng)
        maze, cells, eye = Maze(grid, spacing=(2, 1)), np.argwhere(grid | True), rng.choice(np.argwhere(~grid))
        expected, radius = lines.are_clear(grid, 0 * cells + eye, cells), rng.integers(8)
        for seen in maze.sees(eye, cells), maze.sees(cells, eye), maze.visible(eye).ravel():
            assert np.array_equal(seen, expected)
        is_near = lines.length_of(cells - eye, (2, 1)) <= radius
        assert np.array_equal(maze.visible(eye, radius).ravel(), expected & is_near)
    assert maze.sees(eye, eye) is True


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"wrap": True}, "with wrap"),
        ({"moves": "hex-odd-r"}, "with (moves|hexagons)"),
        ({"links": [((0, 0), (1, 1), 1)]}, "with links"),
        ({"step_cost": lambda here, there, length: length}, "step_cost function"),
    ],
)
def test_maps_without_straight_lines_are_refused_by_name(options, message):
    maze, cell = Maze(np.zeros((4, 4)), **options), (0, 0)
    sight = {} if options.keys() & {"links", "step_cost"} else {"sees": 2, "visible": 1}
    for name, cells in {"solve_any_angle": 2, "continuous_field": 1, **sight}.items():
        with pytest.raises(MazeError, match=f"{name} does not take .*{message}"):
            getattr(maze, name)(*[cell] * cells)


def test_other_refusals():
    for maze in Maze(None, cost=[[1, 2]]), Maze(np.zeros((2, 2, 2))):
        with pytest.raises(MazeError, match="use continuous_field"):
            maze.solve_any_angle()
    with pytest.raises(MazeError, match="scale the costs"):
        Maze(None, cost=[[1, 1e200]]).continuous_field((0, 0))
    with pytest.raises(EndpointError, match="a has 2 cells but b has 3"):
        Maze([[0]]).sees([(0, 0)] * 2, [(0, 0)] * 3)
    for call in Maze([[0, 1]]).visible, Maze([[0, 1]]).continuous_field((0, 0)).path_from:
        with pytest.raises(EndpointError, match="on a wall"):
            call((0, 1))


def terrain(rng, shape, kind):
    grid = rng.random(shape) < rng.choice([0, 0.1, 0.3])
    cost = None if kind == "none" else oracle.random_cost(rng, grid, kind)
    grid |= cost is not None and np.isinf(cost)
    return grid, cost, np.where(grid, np.inf, 1 if cost is None else cost)


@pytest.mark.parametrize("spacing", [(1, 1), (1, 1.7)])
@pytest.mark.parametrize("kind", ["none", "digits", "smooth", "zeros"])
def test_a_flat_field_is_the_fixed_point_of_its_stencil(kind, spacing):
    rng = np.random.default_rng(len(kind))
    grid, cost, ground = terrain(rng, (13, 19), kind)
    sources = rng.choice(np.argwhere(~grid), 2)
    found = Maze(grid, cost=cost, spacing=spacing).continuous_field(sources).distance
    assert np.allclose(found, lines.continuous_distances(ground, sources, spacing, 100), rtol=1e-4, atol=1e-9)


@pytest.mark.compiled
@pytest.mark.parametrize("spacing", [1, (1, 1.7, 0.6)])
@pytest.mark.parametrize("shape", [(70, 75), (9, 17, 30)])
@pytest.mark.parametrize("kind", ["none", "digits", "zeros", "wide"])
def test_tiles_and_the_heap_agree(kind, shape, spacing, use_backend):
    rng = np.random.default_rng(len(kind))
    grid, cost, _ = terrain(rng, shape, kind)
    options = {"cost": cost, "spacing": spacing if spacing == 1 else spacing[: len(shape)]}
    sources = rng.choice(np.argwhere(~grid), 2)
    by_tiles = Maze(grid, **options).continuous_field(sources).distance
    use_backend("python")
    assert np.allclose(by_tiles, Maze(grid, **options).continuous_field(sources).distance, rtol=1e-8, atol=0)


@pytest.mark.parametrize("ndim", [2, 3])
@pytest.mark.parametrize("kind", ["none", *oracle.COST_KINDS])
def test_a_field_is_never_above_the_steps_and_its_paths_arrive(kind, ndim, backend):
    for seed in range(6 if backend == "c" else 1):
        rng = np.random.default_rng(seed)
        shape = {"c": ((60, 90), (12, 20, 25)), "python": ((14, 16), (4, 5, 6))}[backend][ndim - 2]
        (grid, cost, ground), spacing = terrain(rng, shape, kind), (2, 1, 3)[:ndim] if seed % 2 else 1
        sources = rng.choice(np.argwhere(~grid), 3)
        field = Maze(grid, cost=cost, spacing=spacing).continuous_field(sources)
        steps = oracle.distances(grid, sources, True, cost, step_cost="mean", spacing=spacing)
        assert np.array_equal(np.isinf(field.distance), np.isinf(steps))
        assert (field.distance <= steps * (1 + 1e-11)).all()
        for cell in rng.choice(np.argwhere(~grid), 6):
            line, distance = field.path_from(cell), field.distance[tuple(cell)]
            assert line.found == (distance < np.inf)
            if line:
                assert line.points[0].tolist() == cell.tolist()
                assert line.points[-1].tolist() in sources.tolist()
                assert line.cost == pytest.approx(lines.cost_under(line.points, ground, spacing), rel=1e-9)
                assert line.cost <= 1.25 * distance
                assert ndim == 3 or lines.are_clear(grid, line.points[:-1], line.points[1:]).all()


@pytest.mark.compiled
@pytest.mark.parametrize(("shape", "bound"), [((300, 300), 1.005), ((130, 130, 130), 1.0065)])
def test_even_ground(shape, bound):
    field = Maze(np.zeros(shape)).continuous_field((0,) * len(shape))
    straight = np.linalg.norm(np.indices(shape), axis=0)
    ratios = field.distance[straight > 100] / straight[straight > 100]
    assert 1 - 1e-12 < ratios.min() < ratios.max() < bound
    for cell in np.random.default_rng(0).integers(shape, size=(30, len(shape))):
        assert field.path_from(cell).cost == pytest.approx(np.linalg.norm(cell), rel=1e-12)


@pytest.mark.compiled
@pytest.mark.parametrize("axis", [(1, 0.4, 0.2), (1, 0.5, 0.5), (1, 0.7, 0.3)])
def test_a_straight_tilted_tube_has_a_tortuosity_near_one(axis):
    axis, places = np.divide(axis, np.linalg.norm(axis)), np.moveaxis(np.indices((100, 90, 70)), 0, -1) - 6
    solid = np.linalg.norm(np.cross(places, axis), axis=-1) > 4
    far = tuple(np.rint(6 + 90 * axis / axis[0]).astype(int))
    distance = Maze(solid).continuous_field((6, 6, 6)).distance[far]
    assert 1 <= distance / np.linalg.norm(np.subtract(far, 6)) < 1.035


def test_walls_that_meet_at_a_corner_do_not_leak():
    field = Maze(np.eye(20)[::-1]).continuous_field((0, 0))
    assert np.array_equal(field.distance < np.inf, np.indices((20, 20)).sum(axis=0) < 19)


def test_a_field_in_a_maze_with_a_limit_outlasts_edits_and_pickles():
    maze = generate(35, 35, seed=1, loops=0.2)
    whole, part = maze.continuous_field(maze.start), maze.continuous_field(maze.start, limit=40)
    assert np.array_equal(part.distance, np.where(whole.distance <= 40, whole.distance, np.inf))
    assert not part.path_from(maze.goal)
    line = whole.path_from(maze.goal)
    assert maze.solve_any_angle().cost < line.cost < maze.solve().cost
    maze.update(np.s_[:, :], wall=False)
    for field in whole, pickle.loads(pickle.dumps(whole)):
        assert np.array_equal(field.path_from(maze.goal).points, line.points)


@pytest.mark.parametrize("spacing", [(5, 1, 1), (30, 1, 1), (1, 9)])
def test_a_limit_changes_no_distance_within_it(spacing, backend):
    shape = (5, 8, 8)[-len(spacing) :]
    for seed in range(100 if backend == "c" else 2):
        rng = np.random.default_rng(seed)
        maze, source = Maze(None, cost=rng.integers(1, 100, shape), spacing=spacing), (0,) * len(shape)
        whole = maze.continuous_field(source).distance
        limit = np.quantile(whole, rng.random())
        assert np.array_equal(
            maze.continuous_field(source, limit=limit).distance, np.where(whole <= limit, whole, np.inf)
        )


@pytest.mark.parametrize(("rare", "usual", "spacing"), [(1, 1e15, None), (1e-200, 1, None), (0, 1, (1, 100))])
def test_the_way_down_is_found_where_rounding_hides_the_slope(rare, usual, spacing, backend):
    side = 60 if backend == "c" else 15
    for seed in range(10 if backend == "c" else 2):
        rng = np.random.default_rng(seed)
        cost = np.where(rng.random((side, side)) < 0.35, rare, usual * rng.random((side, side)))
        maze = Maze(None, cost=cost, spacing=spacing)
        field = maze.continuous_field((0, 0))
        for cell in rng.integers(0, side, (25, 2)).tolist():
            line = field.path_from(cell)
            assert line.points[[0, -1]].tolist() == [cell, [0, 0]]
            assert line.cost < np.inf


@pytest.mark.compiled
@pytest.mark.parametrize("diagonal", [False, True, "squeeze"])
def test_a_long_search_for_a_line_finds_out_whether_its_goal_is_in_reach(diagonal):
    walls = (np.random.default_rng(1).random((300, 300)) < 0.02) | np.eye(300, dtype=bool)[::-1]
    walls[0, 0] = walls[-1, -1] = walls[-2:, :3] = False
    open_maze = Maze(walls, diagonal=diagonal)
    assert 500 < open_maze.solve_any_angle((0, 0), (299, 299)).cost < 620
    assert not Maze(walls | np.eye(300, dtype=bool)[::-1], diagonal=diagonal).solve_any_angle((0, 0), (299, 299))
