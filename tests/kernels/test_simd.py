"""The tiles and the wave, on maps large enough to reach them, and on every instruction set."""

import os
import subprocess
import sys

import numpy as np
import pytest

from mazefast import Maze, MazeError, _kernels, generate, solve
from mazefast._check.search import ORDERS
from mazefast._grid.codes import SearchCodes
from mazefast._map.view import MapView

from support import oracle

pytestmark = pytest.mark.compiled
KINDS = [*oracle.COST_KINDS, "million", "free patches", "slopes", "none"]


def options_of(rng, grid, kind):
    if kind == "none":
        return {}
    if kind == "slopes":
        height, by_rise = rng.integers(0, 5, grid.shape), np.array([0, 1, 3, 7, np.inf, 2, 0.5, 0.5, 0.25])
        return {"step_cost": lambda here, there, length: length * by_rise[height[there] - height[here]]}
    if kind == "million":
        cost = (10 ** rng.uniform(0, 6, grid.shape)).astype(np.float32)
    elif kind == "free patches":
        cost = rng.integers(0, 3, (13,) * grid.ndim, np.uint8)[tuple(np.indices(grid.shape) // 10)]
    else:
        cost = oracle.random_cost(rng, grid, kind)
    return {"cost": cost, "step_cost": rng.choice(["entered", "mean"])}


def scattered(rng, shape):
    grid = rng.random(shape) < rng.choice([0, 0.02, 0.1, 0.25, 0.4])
    grid[(0,) * len(shape)] = False
    return grid


def accelerator_of(maze, start, goal, method="auto"):
    space = _kernels.Workspace(True)
    _kernels.search(MapView(maze._shared.grid_map, space=space), start, goal, SearchCodes(method, ORDERS["ESWN"], 0))
    return space.accelerator


@pytest.mark.parametrize("ndim", [2, 3])
@pytest.mark.parametrize("diagonal", oracle.RULES)
@pytest.mark.parametrize("kind", KINDS)
def test_tiles(kind, diagonal, ndim):
    rng = np.random.default_rng([KINDS.index(kind), oracle.RULES.index(diagonal), ndim])
    for spacing in (1, (3, 2, 1.5)[:ndim]):
        grid = scattered(rng, rng.integers(40, 130, 2) if ndim == 2 else rng.integers(8, 24, 3))
        options = {"diagonal": diagonal, "spacing": spacing, **options_of(rng, grid, kind)}
        maze = Maze(grid, **options)
        for method in ("auto", "astar", "dijkstra"):
            ends = [oracle.random_ends(rng, grid, options.get("cost")) for _ in range(2)]
            oracle.check(maze.solve(*ends, method=method), grid, *ends, **options)
        for outward in (False, True):
            expected = oracle.distances(grid, ends[0], inward=not outward, **options)
            assert np.allclose(maze.field(ends[0], outward=outward).distance, expected, rtol=1e-13, atol=0)
        limit = 1.0001 * np.median(expected[expected < np.inf])
        near = maze.field(ends[0], outward=True, limit=limit).distance
        assert np.allclose(near, np.where(expected <= limit, expected, np.inf), rtol=1e-13, atol=0)


@pytest.mark.parametrize(
    "shape", [(130, 131), (16, 1100), (700, 32), (97, 193), (5, 65, 63), (30, 16, 40), (1, 150, 150)]
)
@pytest.mark.parametrize("seed", range(4))
def test_the_wave_fills_a_field(shape, seed):
    rng = np.random.default_rng([seed, *shape])
    grid, spacing = scattered(rng, shape), [1, 0.3][seed % 2]
    maze = Maze(grid, spacing=spacing)
    for count, limit in ((1, None), (2, None), (40, None), (3, 20.5 * spacing)):
        sources = oracle.open_cells(rng, grid, count)
        expected = oracle.distances(grid, sources, spacing=spacing)
        expected[expected > (limit or np.inf)] = np.inf
        assert np.allclose(maze.field(sources, limit=limit).distance, expected, rtol=1e-13, atol=0)


def test_a_wave_that_winds_through_one_tile_again_and_again():
    rows, cols = np.indices((400, 400))
    grid = (rows % 5 == 4) & ~np.where(rows // 5 % 2, cols < 3, cols > 396)
    assert np.array_equal(Maze(grid).field((0, 0)).distance, oracle.distances(grid, (0, 0)))


@pytest.mark.parametrize("shape", [(300, 300), (12, 90, 90)])
@pytest.mark.parametrize("seed", range(4))
def test_a_guided_search_that_goes_badly_falls_back_on_the_wave(shape, seed, accelerated):
    grid, middle = np.random.default_rng(seed).random(shape) < 0.1, shape[-1] // 2
    start, goal = ((*np.subtract(shape[:-1], 1).tolist(), middle + gap) for gap in (-2, 3 + seed))
    grid[..., (0, -1), :] = False
    grid[..., 1:, middle] = True
    oracle.check(solve(grid, start, goal), grid, start, goal)
    assert accelerator_of(Maze(grid), start, goal) == "wave" or not accelerated


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "u4", "i4", "i8", "u8", "f4", "f8"])
@pytest.mark.parametrize("shape", [(190, 203), (31, 34, 37)])
def test_costs_are_read_in_place_in_any_type(shape, dtype):
    rng = np.random.default_rng(0)
    cost = rng.uniform(1, 100, np.add(shape, 3)).astype(dtype)[(np.s_[1:-2],) * len(shape)]
    for grid in (np.zeros(shape, bool), scattered(rng, shape)):
        ends = oracle.open_cells(rng, grid, 2)
        for method in ("auto", "astar", "dijkstra"):
            solution = solve(grid if grid.any() else None, *ends, cost=cost, method=method)
            oracle.check(solution, grid, *ends, cost=cost)


@pytest.mark.parametrize("dtype", ["i1", "i4", "f4", "f8"])
def test_a_bad_cost_is_found_wherever_it_is(dtype):
    for cell in [(0, 0), (77, 202), (189, 199)]:
        for bad in [-1, np.nan, -np.inf][: 3 if "f" in dtype else 1]:
            cost = np.ones((190, 203), dtype)
            cost[cell] = bad
            with pytest.raises(MazeError, match=rf"\({cell[0]}, {cell[1]}\)"):
                solve(None, (5, 5), (6, 6), cost=cost)


@pytest.mark.parametrize("side", [20, 600])
def test_a_solution_is_right_or_stale_after_its_costs_change(side):
    cost = np.random.default_rng(0).uniform(1, 9, (side, side))
    kept, solutions = cost.copy(), [solve(None, (0, 0), (19, 19), cost=cost) for _ in range(2)]
    assert np.array_equal(solutions[0].maze.cost, kept)
    cost[3, 3], cost[4, 4] = cost[4, 4], cost[3, 3]
    for solution in solutions:
        oracle.check(solution, 0 * kept, (0, 0), (19, 19), cost=kept)
    assert np.array_equal(solutions[0].maze.cost, kept)
    if side == 20:
        assert np.array_equal(solutions[1].maze.cost, kept)
    else:
        with pytest.raises(MazeError, match="stale"):
            solutions[1].waypoints()


def test_costs_in_a_maze_and_in_lanes():
    rows, cols = np.indices((301, 301))
    lanes = (rows % 3 == 2) & ~np.where(rows // 3 % 2, cols < 1, cols > 299)
    cost = np.random.default_rng(0).uniform(1, 9, lanes.shape)
    for grid in (generate(150, 150, seed=1).walls, lanes):
        options = {"cost": cost, "diagonal": True}
        oracle.check(solve(grid, (1, 1), (297, 297), **options), grid, (1, 1), (297, 297), **options)
        expected = oracle.distances(grid, (1, 1), inward=True, **options)
        assert np.allclose(Maze(grid, **options).field((1, 1)).distance, expected, rtol=1e-12, atol=0)


DIGEST = """
import hashlib, numpy as np, mazefast
rng, digest = np.random.default_rng(0), hashlib.sha256()
for shape in ((150, 170), (20, 30, 40)):
    walls, cost = rng.random(shape) < 0.1, rng.uniform(0.1, 9, shape)
    ends = np.argwhere(~walls)[[50, -50]]
    for diagonal in (False, True, "cut", "squeeze"):
        for options in ({}, {"cost": cost}, {"cost": cost.astype("f4"), "step_cost": "mean"}):
            maze = mazefast.Maze(walls, diagonal=diagonal, **options)
            digest.update(maze.field(ends[0]).distance.tobytes() + maze.solve(*ends).path.tobytes())
            digest.update(b"" if diagonal else maze.continuous_field(ends[0]).distance.tobytes())
for walls in (mazefast.generate(370, 400, seed=1, loops=0.02).walls, rng.random((400, 500)) < 0.2):
    for diagonal in (False, True):
        for ends in np.argwhere(~walls)[rng.integers(9000, size=(4, 2)) * [1, -1]]:
            digest.update(mazefast.solve(walls, *ends, diagonal=diagonal).path.tobytes())
print(mazefast._kernels.searches.SIMD.NAME, digest.hexdigest())
"""


def run_on(instructions, **environment):
    environment = os.environ | environment | {"MAZEFAST_SIMD": instructions}
    return subprocess.run([sys.executable, "-P", "-c", DIGEST], env=environment, capture_output=True, text=True)


def test_every_instruction_set_gives_the_same_bits():
    """MAZEFAST_PORTABLE_BUILD may name the folder of a build in plain C, which is then compared too."""
    refusal = run_on("mmx").stderr
    assert "MAZEFAST_SIMD is 'mmx'" in refusal
    runs = {name: run_on(name) for name in refusal.strip().rpartition("it may be ")[2].split(", ")}
    if portable := os.environ.get("MAZEFAST_PORTABLE_BUILD"):
        runs["plain"] = run_on("plain", PYTHONPATH=portable)
    if len(runs) < 2:
        pytest.skip("this build has one instruction set, and MAZEFAST_PORTABLE_BUILD names no other")
    ran, digests = zip(*(run.stdout.split() for run in runs.values()), strict=True)
    assert list(ran) == list(runs)
    assert len(set(digests)) == 1
