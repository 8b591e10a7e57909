"""The room search, on maps large enough to reach it, and the ways in which "auto" changes course."""

import itertools

import numpy as np
import pytest

from mazefast import Maze, generate, solve

from support import oracle

pytestmark = pytest.mark.compiled


def lattice(rng, parity):
    """A maze of any parity, perhaps with no border, with closed rooms, and with a post or two knocked out."""
    method, loops = rng.choice(["dfs", "kruskal", "division"]), rng.choice([0, 0.3, 1])
    rows, cols = rng.permutation([rng.integers(30, 70), rng.choice([33, 47, 48, 49, 64, 80])]).tolist()
    walls = generate(rows, cols, method=method, seed=int(rng.integers(999)), loops=loops).walls.copy()
    walls[1::2, 1::2] |= rng.random((rows, cols)) < rng.choice([0, 0, 0.01])
    walls[0, 1::2], walls[1::2, -1] = rng.random(cols) < 0.7, rng.random(rows) < 0.7
    for _ in range(rng.choice([0, 0, 1, 30])):
        walls[2 * rng.integers(rows + 1), 2 * rng.integers(cols + 1)] = False
    return walls[parity[0] : len(walls) - rng.integers(3), parity[1] : walls.shape[1] - rng.integers(3)]


def ends_in(rng, walls):
    """Often on the edge or side by side."""
    cells = np.argwhere(~walls)
    if (kind := rng.random()) < 0.2:
        cells = cells[
            ((cells == 0) | (cells == np.subtract(walls.shape, 1))).any(axis=1) | (np.arange(len(cells)) == 0)
        ]
    elif kind < 0.4:
        cells = cells[np.abs(cells - 20).max(axis=1) < 3]
    return [rng.choice(cells, rng.choice([1, 1, 1, 2, 9])) for _ in range(2)]


@pytest.mark.parametrize("parity", list(itertools.product((0, 1), repeat=2)))
@pytest.mark.parametrize("seed", range(10))
def test_rooms(seed, parity):
    rng = np.random.default_rng([seed, *parity])
    walls = lattice(rng, parity) if seed else rng.random((70, 90)) < 0.3
    maze = Maze(walls)
    for method in ("auto", "bfs", "bibfs") * 4:
        ends = ends_in(rng, walls)
        solution = maze.solve(*ends, method=method)
        oracle.check(solution, walls, *ends, method=method)
        assert np.array_equal(solve(walls, *ends, method=method).path, solution.path)
    for limit in (None, None, 61, 150):
        sources, expected = ends_in(rng, walls)[0], np.full(walls.shape, np.inf)
        distances = oracle.distances(walls, sources)
        np.copyto(expected, distances, where=distances <= (limit or np.inf))
        assert np.array_equal(maze.field(sources, limit=limit).distance, expected)


def test_an_edit_may_break_the_lattice_and_mend_it():
    maze, rng = generate(60, 60, seed=3), np.random.default_rng(3)
    for post in 2 * rng.integers(1, 60, (25, 2)):
        for wall in (False, True):
            maze.update(post, wall=wall)
            for ends in ((maze.start, maze.goal), (post - 1, post + 1)):
                oracle.check(maze.solve(*ends), maze.walls, *ends)


@pytest.mark.parametrize("dtype", ["u1", "i1", ">u2", "i2", "u4", "i4", "i8", "u8", "f2", "f4", ">f8", "g"])
def test_costs_of_any_type_give_exact_sums_and_take_any_edit(dtype):
    rng = np.random.default_rng(0)
    top = np.iinfo(dtype).max if np.dtype(dtype).kind in "iu" else 999.9
    cost = (rng.random((30, 30)) * min(top, 2**60)).astype(dtype)
    maze, grid, exact = Maze(None, cost=cost), np.zeros(cost.shape), cost.astype(float)
    for value in (None, 1, 70000, 0.1, np.inf):
        if value:
            maze.update(np.s_[9, 1:], cost=value)
            exact[9, 1:] = value
        oracle.check(maze.solve((0, 0), (29, 29)), grid, (0, 0), (29, 29), cost=exact)
    assert maze.cost.dtype == np.float64
    assert np.array_equal(maze.cost, exact)


@pytest.mark.parametrize("diagonal", [False, True])
@pytest.mark.parametrize("first", [0, 5])
def test_a_way_across_free_cells_is_short_and_straight(first, diagonal, backend, accelerated):
    if backend == "c" and not accelerated and first and diagonal:
        pytest.skip("the general A* finds a way that is as cheap, but longer")
    cost = np.zeros((90, 120))
    cost[:, 2] = first
    path = solve(None, (3, 0), (80, 117), cost=cost, diagonal=diagonal).path
    assert len(path) - 1 == (117 if diagonal else 194)
    assert oracle.turns(path) <= 3


@pytest.mark.accelerated
def test_a_guided_search_that_goes_badly_gives_up():
    walls = np.random.default_rng(0).random((300, 300)) < 0.1
    walls[1:, 150], walls[0], starts, goals = True, False, [(299, 148), (299, 149)], [(299, 151), (299, 152)]
    walls[299, 148:150] = walls[299, 151:153] = False
    solution = solve(walls, starts, goals)
    oracle.check(solution, walls, starts, goals)
    assert solution.method == "bibfs"
    assert solve(walls, [(0, 0), (0, 1)], (0, 99)).method == "jps"


@pytest.mark.accelerated
def test_an_edit_that_is_undone_leaves_the_choice_of_search_as_it_was():
    maze = Maze(None, cost=np.where(np.random.default_rng(0).random((99, 99)) < 0.02, 9, 1))
    methods = []
    for cost in (1, 0, 1):
        maze.update((5, 5), cost=cost)
        methods.append(maze.solve((0, 0), (98, 98)).method)
    assert methods == ["astar", "dijkstra", "astar"]


@pytest.mark.parametrize("pocket", [1, 5, 40, 140])
@pytest.mark.parametrize("options", [{}, {"diagonal": True}, {"cost": np.full((300, 300), 2)}], ids=list)
def test_a_goal_that_is_walled_in_and_the_closest_cell_to_it(pocket, options):
    walls = np.random.default_rng(pocket).random((300, 300)) < 0.1
    walls[149 - pocket : 152 + pocket, 149 - pocket : 152 + pocket] = True
    walls[151 - pocket : 150 + pocket, 151 - pocket : 150 + pocket] = walls[:3] = False
    maze = Maze(walls, **options)
    assert not maze.solve((0, 0), (150, 150))
    assert not maze.solve((150, 150), [(0, 0), (0, 1)])
    oracle.check(maze.solve((0, 0), [(150, 150), (2, 299)]), walls, (0, 0), (2, 299), **options)
    distances = oracle.distances(walls, (0, 0), **options)
    gaps = np.where(distances < np.inf, np.hypot(*(np.indices(walls.shape) - 150)), np.inf)
    assert maze.solve((0, 0), (150, 150), closest=True).cost == pytest.approx(distances[gaps == gaps.min()].min())


@pytest.mark.parametrize("diagonal", [False, True])
@pytest.mark.parametrize("counts", [(1, 9), (9, 9), (40, 3), (12, 300)])
def test_many_ends(counts, diagonal):
    rng = np.random.default_rng(counts)
    for share in (0, 0.01, 0.25):
        walls = rng.random((90, 150)) < share
        starts = oracle.open_cells(rng, walls[:, :30], counts[0])
        goals = [(row, col + 100) for row, col in oracle.open_cells(rng, walls[:, 100:], counts[1])]
        for method in ("auto", "astar", "jps"):
            oracle.check(solve(walls, starts, goals, method=method, diagonal=diagonal), walls, starts, goals, diagonal)


@pytest.mark.parametrize("dtype", [bool, np.int64, np.float32])
def test_grids_in_any_order(dtype):
    walls = np.random.default_rng(0).random((203, 130)) < 0.3
    for grid in (np.asfortranarray(walls, dtype), walls.astype(dtype).T[::-1, ::2]):
        assert np.array_equal(Maze(grid).walls, grid != 0)


@pytest.mark.compiled
@pytest.mark.parametrize("seed", range(12))
def test_tiny_lattices_with_no_border_closed_rooms_and_open_posts(seed):
    rng = np.random.default_rng(seed)
    for _ in range(8):
        grid = generate(*rng.integers(2, 12, 2).tolist(), seed=seed, loops=0.5).walls.astype(np.uint8)
        grid[1::2, 1::2] |= rng.random(grid[1::2, 1::2].shape) < 0.1
        grid[0, 1::2] = grid[1::2, -1] = seed % 2
        grid[2, 2] = seed % 3 > 0
        grid = np.ascontiguousarray(grid[rng.integers(2) :, rng.integers(2) : -1 if seed % 4 else None])
        maze, cells = Maze(grid), np.argwhere(grid == 0)
        for start in rng.choice(cells, 3):
            goal = rng.choice(cells[((cells - start) % 2 == 0).all(axis=1)])
            for solution in (solve(grid, start, goal), maze.solve(start, goal, method="bfs")):
                oracle.check(solution, grid, tuple(start), tuple(goal))


@pytest.mark.accelerated
def test_hexagons_take_either_edge_of_the_cells_that_are_equally_promising():
    walls = np.zeros((257, 257), bool)
    walls[16:, 128] = True
    maze = Maze(walls, moves="hex-odd-r")
    assert maze.solve((0, 0), (256, 256)).steps == 384
    assert maze._shared._idle[-1].space.work < 32 * walls.size / 20  # It reports 32 for each cell that it enters.


@pytest.mark.accelerated
def test_light_clutter_gets_no_index():
    clutter = np.random.default_rng(0).random((260, 260))
    methods = []
    for share in (0.12, 0.33):
        maze = Maze(clutter < share, diagonal=True).prepare()
        methods.append(maze._shared.grid_map.index is not None)
    assert methods == [False, True]
