"""Fields, regions, clearance and waypoints."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from scipy.sparse import csgraph

from mazefast import EndpointError, Maze, MazeError, solve

from support import oracle


@pytest.mark.parametrize("kind", [None, *oracle.COST_KINDS])
@pytest.mark.parametrize("diagonal", oracle.RULES)
def test_fields(diagonal, kind, backend):
    for seed in range(12 if backend == "c" else 4):
        rng = np.random.default_rng(seed)
        grid, outward = oracle.random_grid(rng), seed % 2 == 1
        cost = kind and oracle.random_cost(rng, grid, kind)
        sources = oracle.open_cells(rng, grid, 1 + seed % 4, cost)
        expected = oracle.distances(grid, sources, diagonal, cost, inward=not outward)
        limit = np.median(expected[np.isfinite(expected)]) * 1.000001 if seed % 3 == 2 else None
        if limit is not None:
            expected[expected > limit] = np.inf
        field = Maze(grid, cost=cost, diagonal=diagonal).field(sources, limit=limit, outward=outward)
        np.testing.assert_allclose(field.distance, expected, rtol=1e-12)
        assert (field.distance.dtype, field.direction.dtype) == (np.float64, np.int8)
        assert np.array_equal(field.nearest < 0, np.isinf(expected))
        assert not field.direction[np.isinf(expected)].any()
        for cell in oracle.open_cells(rng, grid, 6, cost):
            solution = field.path_from(cell)
            assert solution.found == np.isfinite(expected[cell])
            assert solution.cost == field.distance[cell]
            if solution:
                cells = [cell]
                while field.direction[cells[-1]].any():
                    cells.append(tuple(np.add(cells[-1], field.direction[cells[-1]])))
                assert cells[-1] == sources[field.nearest[cell]]
                assert np.array_equal(solution.path, cells[::-1] if outward else cells)
                assert oracle.walk(grid, solution.path, diagonal, cost) == pytest.approx(expected[cell], rel=1e-10)


@pytest.mark.parametrize("diagonal", oracle.RULES)
def test_a_flow_field_does_not_zigzag(diagonal):
    field = Maze(np.zeros((41, 61)), diagonal=diagonal).field((20, 30))
    assert max(oracle.turns(field.path_from(cell).path) for cell in itertools.product((0, 11, 40), (0, 23, 60))) == 1


def test_a_limit_includes_cells_exactly_at_it():
    assert Maze([[0, 0, 0, 0]]).field((0, 0), limit=2).distance.tolist() == [[0, 1, 2, np.inf]]


def test_bad_field_arguments():
    maze = Maze([[0, 1, 0]])
    for limit in (-1, np.nan, "far"):
        with pytest.raises(MazeError, match="limit"):
            maze.field((0, 0), limit=limit)
    with pytest.raises(EndpointError, match=r"cells\[1\] \(0, 1\) is on a wall"):
        maze.field([(0, 0), (0, 1)])
    with pytest.raises(EndpointError, match="on a wall"):
        maze.field((0, 0)).path_from((0, 1))


@pytest.mark.parametrize("diagonal", oracle.RULES)
def test_regions(diagonal):
    for seed in range(60):
        grid = oracle.random_grid(np.random.default_rng(seed))
        components = csgraph.connected_components(oracle.graph(grid, diagonal))[1].reshape(grid.shape)
        numbers = {}
        expected = [numbers.setdefault(component, len(numbers) + 1) for component in components[grid == 0]]
        regions = Maze(grid, diagonal=diagonal).regions()
        assert regions.dtype == np.int32
        assert regions[grid == 0].tolist() == expected
        assert not regions[grid == 1].any()


def test_nearest_open():
    for seed in range(60):
        rng = np.random.default_rng(seed)
        grid = rng.random((20, 37)) < rng.choice([0.5, 0.99])
        cell, candidates = rng.integers(grid.shape), np.argwhere(~grid)
        assert Maze(grid).nearest_open(cell) == tuple(candidates[((candidates - cell) ** 2).sum(axis=1).argmin()])
    with pytest.raises(MazeError, match="no open cell"):
        Maze([[1, 1]]).nearest_open((0, 0))


@pytest.mark.parametrize("radius", [0, 0.3, 0.5, 0.51, 0.71, 1, 1.5, 1.6, 2.5, 3.7, 10, 1e9, np.inf])
def test_inflated_keeps_true_clearance(radius):
    grid = np.random.default_rng(2).random((24, 31)) < 0.01
    squares = np.argwhere(np.pad(grid, 1, constant_values=True)) - 1
    gaps = np.maximum(np.abs(np.argwhere(np.ones_like(grid))[:, None] - squares) - 0.5, 0)
    clearance = np.hypot(gaps[..., 0], gaps[..., 1]).min(axis=1).reshape(grid.shape)
    inflated = Maze(grid, diagonal=True, cost=np.full(grid.shape, 2)).inflated(radius)
    assert np.array_equal(inflated.walls, grid | (clearance < radius))
    assert inflated.diagonal is True
    assert (inflated.cost == 2).all()


def share_within(a, b, cell):
    """The exact share of the line from a to b that lies in a cell's closed square; None if it misses."""
    low, high = Fraction(0), Fraction(1)
    for begin, end, center in zip(a, b, cell, strict=True):
        if begin == end:
            if begin != center:
                return None
        else:
            times = sorted(Fraction(2 * (center - begin) + side, 2 * (end - begin)) for side in (-1, 1))
            low, high = max(low, times[0]), min(high, times[1])
    return high - low if low <= high else None


@pytest.mark.parametrize("kind", [None, "patches", "smooth"])
@pytest.mark.parametrize("diagonal", [False, True])
def test_waypoints_touch_no_wall_and_cost_no_more(diagonal, kind):
    saved = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        grid = oracle.random_grid(rng, (14, 18))
        cost = kind and oracle.random_cost(rng, grid, kind)
        prices = np.ones(grid.shape) if cost is None else cost
        solution = solve(grid, *oracle.open_cells(rng, grid, 2), cost=cost, diagonal=diagonal)
        path, points = solution.path.tolist(), solution.waypoints().tolist()
        assert points[:1] + points[-1:] == path[:1] + path[-1:]
        saved += oracle.turns(solution.path) + 2 - len(points) if len(path) > 1 else 0
        for a, b in itertools.pairwise(points):
            shares = {cell: share for cell in np.ndindex(grid.shape) if (share := share_within(a, b, cell)) is not None}
            assert not any(grid[cell] for cell in shares)
            stretch = np.array(path[path.index(a) : path.index(b) + 1])
            along = prices[tuple(stretch.T)]
            replaced = (np.hypot(*np.diff(stretch, axis=0).T) * (along[1:] + along[:-1]) / 2).sum()
            leg = np.hypot(*np.subtract(a, b)) * sum(float(share) * prices[cell] for cell, share in shares.items())
            assert leg <= replaced * (1 + 1e-9)
    assert saved > 3


def test_an_empty_room_needs_two_waypoints():
    assert solve(np.zeros((30, 50)), (1, 2), (28, 41)).waypoints().tolist() == [[1, 2], [28, 41]]


@pytest.mark.parametrize("options", [{}, {"wrap": True}, {"diagonal": True}])
@pytest.mark.parametrize("power", [-1010, -1030])
def test_costs_near_the_least_float_give_right_distances(options, power):
    rng = np.random.default_rng(1)
    cost = rng.integers(0, 4, (70, 70)) * rng.integers(1, 50, (70, 70)).astype(float)
    expected, tiny = oracle.distances(0 * cost, (0, 0), cost=cost, **options), np.ldexp(cost, power)
    maze = Maze(None, cost=tiny, **options)
    assert np.allclose(np.ldexp(maze.field((0, 0), outward=True).distance, -power), expected, rtol=1e-11, atol=0)
    tiny[35, 35] = 1  # one ordinary cost must not hide the others
    expected = oracle.distances(0 * cost, (0, 0), cost=np.where(tiny == 1, 1e9, cost), **options)
    for goal in (69, 69), (40, 5), (3, 50):
        found = Maze(None, cost=tiny, **options).solve((0, 0), goal).cost
        assert np.ldexp(found, -power) == pytest.approx(expected[goal], rel=1e-11)


@pytest.mark.compiled
@pytest.mark.parametrize("seed", range(12))
def test_a_large_field_that_wraps(seed):
    rng = np.random.default_rng(seed)
    grid, cost = rng.random((130, 150)) < (0.05, 0.3)[seed % 2], rng.uniform(1, 9, (130, 150))
    options = {"wrap": [(False, True), True, (True, False)][seed % 3], "step_cost": ("entered", "mean")[seed % 4 // 2]}
    sources, diagonal = oracle.open_cells(rng, grid, 1 + seed // 8 * 5), (True, False, "squeeze")[seed // 4]
    maze, outward = Maze(grid, cost=cost, diagonal=diagonal, **options), seed % 5 < 2
    true = oracle.distances(grid, sources, diagonal, cost, inward=not outward, **options)
    np.testing.assert_allclose(maze.field(sources, outward=outward).distance, true, rtol=1e-11)
    field = maze.field(sources, outward=outward, initial=7, limit=207)
    np.testing.assert_allclose(field.distance, np.where(true <= 200, true + 7, np.inf), rtol=1e-11)
    cell = tuple(field.reached[-1].tolist())
    ends = (sources, cell) if outward else (cell, sources)
    oracle.check(maze.field(sources, outward=outward).path_from(cell), grid, *ends, diagonal, cost, **options)
