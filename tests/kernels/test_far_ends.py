"""The kernels for far ends on large maps: corridors, rounds by rows, canonical A*, and remembered jumps."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from mazefast import Maze, generate, solve

from support import oracle

pytestmark = pytest.mark.accelerated


def accelerator_of(maze):
    return maze._shared._idle[-1].space.accelerator


def check_pairs(walls, pairs, diagonal=False, maze=None, method="auto"):
    """Check each start against many goals, and return the accelerators that answered."""
    maze, used = maze or Maze(walls, diagonal=diagonal), set()
    for start, goals in pairs:
        expected = oracle.distances(walls, start, diagonal)
        for goal in goals:
            solution = maze.solve(start, goal, method=method)
            used.add(accelerator_of(maze))
            assert solution.cost == pytest.approx(expected[goal], rel=1e-12)
            if solution:
                path, steps = solution.path, np.diff(solution.path, axis=0)
                assert (tuple(path[0]), tuple(path[-1])) == (start, goal)
                assert (np.abs(steps).max(axis=1) == 1).all()
                assert not walls[path[1:, 0], path[:-1, 1]].any() | walls[path[:-1, 0], path[1:, 1]].any()
                assert not walls[tuple(path.T)].any()
                assert np.hypot(*steps.T).sum() == pytest.approx(solution.cost)
                assert diagonal or len(steps) == solution.cost
    return used


def random_pairs(rng, walls, starts=2, goals=20):
    """The first and the last open cell are among the ends."""
    cells = np.argwhere(~walls)
    ends = [tuple(cell) for cell in rng.choice(cells, starts + goals).tolist()]
    ends[0], ends[-1] = tuple(cells[0].tolist()), tuple(cells[-1].tolist())
    return [(start, ends[starts:]) for start in ends[:starts]]


def rooms_and_halls(rng, shape):
    walls = np.zeros(shape, bool)
    for _ in range(40):
        (top, left), (height, width) = rng.integers(0, shape), rng.integers(1, [rng.choice([4, 90]), 60])
        walls[top : top + height, left : left + width] = rng.random() < 0.7
    return walls


@pytest.mark.parametrize("parity", list(itertools.product((0, 1), repeat=2)))
@pytest.mark.parametrize(("method", "loops"), [("dfs", 0), ("kruskal", 0), ("division", 0), ("dfs", 0.03)])
def test_corridors(method, loops, parity):
    rng = np.random.default_rng([len(method), *parity])
    rows, cols = int(rng.integers(520, 550)), int(rng.choice([255, 256, 257, 300]))
    walls = generate(rows, cols, method=method, seed=rows, loops=loops).walls.copy()
    walls[0, 1::2], walls[1::2, -1] = rng.random(cols) < 0.9, rng.random(rows) < 0.9
    walls[1::2, 1::2] |= rng.random((rows, cols)) < 1e-4
    walls = walls[parity[0] : len(walls) - rng.integers(3), parity[1] : walls.shape[1] - rng.integers(3)]
    assert "corridors" in check_pairs(walls, random_pairs(rng, walls, 1))
    walls[100 - parity[0], 100 - parity[1]] = False
    assert "corridors" not in check_pairs(walls, random_pairs(rng, walls, 1, 5))


@pytest.mark.parametrize("shape", [(380, 256), (300, 513), (260, 1100)])
@pytest.mark.parametrize("share", [0.05, 0.2, 0.3])
def test_rounds_by_rows(share, shape):
    rng = np.random.default_rng(shape)
    walls = rng.random(shape) < share
    walls[rng.integers(shape[0])] = walls[:, rng.integers(shape[1])] = False
    for turned in (walls, walls[::-1]):
        pairs = random_pairs(rng, turned, 3)
        pairs.append((pairs[0][1][-1], [start for start, _ in pairs]))
        assert "row_rounds" in check_pairs(turned, pairs, method="astar")
    check_pairs(walls, random_pairs(rng, walls))


@pytest.mark.parametrize("shape", [(300, 100), (200, 257), (40, 1100)])
@pytest.mark.parametrize("share", [0.1, 0.2, 0.35])
def test_canonical_astar(share, shape):
    rng = np.random.default_rng(shape)
    walls = rng.random(shape) < share
    assert "canonical" in check_pairs(walls, random_pairs(rng, walls, 3), True)


@pytest.mark.parametrize("seed", range(8))
def test_jumps_that_skip_like_rows(seed):
    rng = np.random.default_rng(seed)
    walls = rooms_and_halls(rng, (200, 300))
    if seed % 2:
        walls = generate(9, 12, seed=seed, loops=0.3).walls.repeat(seed + 2, 0).repeat(2 * seed + 3, 1)
    assert "jps" in check_pairs(walls, random_pairs(rng, walls), method="jps")


@pytest.mark.parametrize("seed", range(6))
def test_remembered_jumps_follow_edits_and_never_change_a_path(seed):
    rng = np.random.default_rng(seed)
    walls = rooms_and_halls(rng, (150, 220))
    maze = Maze(walls, diagonal=True)
    for edits in (0, 1, 1, 2, 5, 40):
        pairs = random_pairs(rng, walls, 1, 10)
        for _ in range(edits):
            path = maze.solve(pairs[0][0], pairs[0][1][0]).path
            row, col = (rng.choice(path[1:-1]) if len(path) > 2 else rng.integers(0, 150, 2)).tolist()
            where, is_wall = (
                (row, col) if rng.random() < 0.5 else np.s_[row : row + 9, col : col + 2],
                rng.random() < 0.7,
            )
            maze.update(where, wall=is_wall)
            walls[where] = is_wall
            pairs = random_pairs(rng, walls, 1, 10)
        assert "remembered" in check_pairs(walls, pairs, True, maze)
        for goal in pairs[0][1]:
            assert np.array_equal(*(each.solve(pairs[0][0], goal).path for each in (maze, Maze(walls, diagonal=True))))


def test_threads_that_share_a_maze_get_the_same_paths():
    rng = np.random.default_rng(0)
    walls = rooms_and_halls(rng, (200, 200))
    maze, pairs = Maze(walls, diagonal=True), rng.choice(np.argwhere(~walls), (200, 2))
    with ThreadPoolExecutor(4) as pool:
        shared = list(pool.map(lambda pair: maze.solve(*pair).path.tolist(), pairs))
    alone = Maze(walls, diagonal=True)
    assert shared == [alone.solve(*pair).path.tolist() for pair in pairs[::-1]][::-1]


def test_jumps_beyond_the_cap_on_their_memory():
    """These queries take over 32 MB of lists between them."""
    rng = np.random.default_rng(0)
    walls = rng.random((1400, 1400)) < 0.04
    maze, pairs = Maze(walls, diagonal=True), rng.choice(np.argwhere(~walls), (60, 2))
    for start, goal in pairs:
        assert maze.solve(start, goal).cost == pytest.approx(solve(walls, start, goal, diagonal=True).cost, rel=1e-12)
    assert accelerator_of(maze) == "remembered"
