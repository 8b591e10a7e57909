"""The generators."""

import hashlib
import random
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from mazefast import MazeError, generate, generate_batch
from mazefast._generate.mazes import ANY_SHAPE, GENERATORS, LEVELS

from support import oracle

# A seed gives the same maze for ever, so these never change.
PINNED = {
    "dfs": "6e40a7333e108204",
    "prim": "6681da644cf11a2c",
    "kruskal": "e9225051044dffd6",
    "wilson": "98d065e8bb0fe30d",
    "division": "b1bdc09dd1c4e07e",
    "aldous-broder": "df55155df7c44cc1",
    "hunt-and-kill": "bcb87dddb092aff6",
    "growing-tree": "49fc05532dc39df3",
    "eller": "8f6c707f49b373fb",
    "binary-tree": "959bd1a8dc9366b8",
    "sidewinder": "8d7e2aed2acca6b6",
    "caves": "fdbdb760ff184f40",
    "dungeon": "144afbbd016e3a99",
}

TREES = [method for method in GENERATORS if method not in LEVELS]


def dead_ends(walls):
    around = [walls[:-2:2, 1::2], walls[2::2, 1::2], walls[1::2, :-2:2], walls[1::2, 2::2]]
    return int((np.sum(around, axis=0) == 3).sum())


@pytest.mark.parametrize("method", TREES)
def test_a_maze_is_a_spanning_tree(method):
    sizes = [(rows, cols) for rows in range(1, 5) for cols in range(1, 5)] + [(1, 40), (33, 1), (17, 32), (40, 9)]
    for seed, (rows, cols) in enumerate(sizes * 2):
        maze = generate(rows, cols, method=method, seed=seed)
        walls = maze.walls
        assert (maze.shape, maze.start, maze.goal) == (
            (2 * rows + 1, 2 * cols + 1),
            (1, 1),
            (2 * rows - 1, 2 * cols - 1),
        )
        assert walls[::2, ::2].all()
        assert walls[[0, -1]].all()
        assert walls[:, [0, -1]].all()
        assert not walls[1::2, 1::2].any()
        assert (~walls).sum() == 2 * rows * cols - 1 == np.isfinite(oracle.distances(walls, (1, 1))).sum()


@pytest.mark.parametrize("method", TREES)
@pytest.mark.parametrize("loops", [0.1, 0.5, 1])
def test_loops_open_that_share_of_dead_ends(method, loops):
    tree, braided = (generate(25, 30, method=method, seed=3, loops=each).walls for each in (0, loops))
    assert (braided <= tree).all()
    assert braided[::2, ::2].all()
    assert braided[[0, -1]].all()
    assert braided[:, [0, -1]].all()
    assert abs(dead_ends(braided) - (1 - loops) * dead_ends(tree)) <= (1.5 if loops < 1 else 0)


def test_a_single_corridor_has_no_loop_to_make():
    assert np.array_equal(generate(1, 6, seed=0, loops=1).walls, generate(1, 6, seed=0).walls)


@pytest.mark.parametrize("method", ["wilson", "aldous-broder"])
def test_every_maze_is_as_likely(method):
    counts = Counter(generate(3, 3, method=method, seed=seed).walls.tobytes() for seed in range(6000))
    assert len(counts) == 192  # the spanning trees of a 3 x 3 grid
    assert stats.chisquare(list(counts.values())).pvalue > 0.001


@pytest.mark.parametrize("method", GENERATORS)
def test_a_seed_is_for_ever(method):
    cases = [(23, 31, 7, 0), (8, 5, 2**64 - 1, 0.35), (1, 9, 0, 0), (12, 12, 2**32, 1)]
    mazes = b"".join(
        generate(*size, method=method, seed=seed, loops=loops * (method != "caves")).walls.tobytes()
        for *size, seed, loops in cases
    )
    assert hashlib.sha256(mazes).hexdigest()[:16] == PINNED[method]


def test_no_seed_gives_a_new_maze_and_leaves_global_state_alone():
    before = random.getstate(), np.random.get_state()[1].tolist(), np.random.get_state()[2]
    assert not np.array_equal(generate(9, 9).walls, generate(9, 9).walls)
    assert before == (random.getstate(), np.random.get_state()[1].tolist(), np.random.get_state()[2])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rows": 0}, "rows is 0.*1 or more"),
        ({"cols": -2}, "cols is -2"),
        ({"rows": 2.5}, "whole number"),
        ({"rows": 10**9, "cols": 10**9}, "limit.*32768 x 32768"),
        ({"method": "spiral"}, "'prim'"),
        ({"shape": "star"}, "'hex'"),
        ({"difficulty": "fiendish"}, "'hard'"),
        ({"method": "eller", "shape": "hex"}, "'eller' cannot honor shape 'hex'"),
        ({"method": "sidewinder", "mask": np.ones((3, 3))}, "cannot honor a mask"),
        ({"method": "caves", "loops": 0.5}, "cannot honor loops"),
        ({"method": "dungeon", "openings": True}, "cannot honor openings"),
        ({"shape": "round", "cols": 2}, "3 rooms or more"),
        ({"seed": -1}, "seed"),
        ({"seed": 2**64}, "seed"),
        ({"loops": 1.5}, "from 0 to 1"),
        ({"loops": np.nan}, "from 0 to 1"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(MazeError, match=message):
        generate(**{"rows": 3, "cols": 3, **options})


def rooms_and_doors(maze):
    """The rooms, and the rooms that each other open cell touches, by the oracle's own idea of a neighbor."""
    floor = set(map(tuple, np.argwhere(~maze.walls).tolist()))
    rooms = {(row, col) for row, col in floor if row % 2 and (col + (row // 2 if maze.moves else 0)) % 2}

    def around(row, col):
        slanting = [(row + down, col + (1 if row % 2 else -1)) for down in (-1, 1)] if maze.moves else []
        return {(row - 1, col), (row + 1, col), (row, (col - 1) % maze.shape[1]), (row, col + 1), *slanting}

    return rooms, {cell: around(*cell) & rooms for cell in floor - rooms}


@pytest.mark.parametrize("method", ANY_SHAPE)
@pytest.mark.parametrize("shape", ["square", "hex", "round"])
def test_every_shape_is_a_spanning_tree_with_or_without_a_mask(method, shape):
    notched = np.ones((7, 9), bool)
    notched[:5, [0, 4]] = notched[6, :3] = False
    for seed, size in enumerate([(1, 3), (2, 3), (3, 4), (4, 3), (9, 5), (6, 17), (7, 9)]):
        mask = notched if size == notched.shape else np.ones(size, bool)
        maze = generate(*size, method=method, shape=shape, seed=seed, mask=mask if mask is notched else None)
        rooms, doors = rooms_and_doors(maze)
        assert len(rooms) == mask.sum() == len(doors) + 1 == maze.stats().rooms
        assert all(len(joined) == 2 for joined in doors.values())
        assert (maze.start, maze.goal[0]) == (min(rooms), max(rooms)[0])
        assert maze.goal in rooms
        reached = oracle.distances(maze.walls, maze.start, moves=maze.moves, wrap=maze.wrap)
        assert np.array_equal(np.isinf(reached), maze.walls)


@pytest.mark.parametrize(("shape", "pinned"), [("hex", "cf478ade8d246594"), ("round", "bf63b792f03af2e1")])
def test_a_seed_of_a_shape_is_for_ever(shape, pinned):
    mazes = [generate(9, 14, method=method, shape=shape, seed=5, loops=0.3) for method in ANY_SHAPE]
    mazes.append(generate(5, 9, shape=shape, seed=5, difficulty="hard"))
    assert hashlib.sha256(b"".join(maze.walls.tobytes() for maze in mazes)).hexdigest()[:16] == pinned


@pytest.mark.compiled
def test_a_tall_maze_of_hexagons_takes_room_only_for_itself():
    maze = generate(200_000, 2, shape="hex", seed=1)  # the parallelogram round it would have 8e10 cells
    assert (maze.stats().rooms, maze.regions().max()) == (400_000, 1)


@pytest.mark.parametrize("shape", ["hex", "round"])
def test_loops_leave_no_dead_end_in_a_shape(shape):
    assert generate(8, 12, shape=shape, seed=1, loops=1).stats().dead_ends == 0


def test_a_round_maze_has_doors_on_its_seam():
    assert not generate(12, 12, shape="round", seed=1).walls[:, 0].all()


@pytest.mark.parametrize("method", LEVELS)
def test_a_level_is_one_piece(method):
    for seed, size in enumerate([(1, 1), (1, 30), (2, 2), (4, 11), (20, 30), (31, 17)] * 3):
        maze = generate(*size, method=method, seed=seed)
        assert maze.walls[[0, -1]].all()
        assert maze.walls[:, [0, -1]].all()
        assert np.array_equal(np.isinf(oracle.distances(maze.walls, maze.start)), maze.walls)
        assert min(size) < 10 or maze.walls.mean() < 0.85


@pytest.mark.parametrize("method", GENERATORS)
def test_a_stack_holds_the_mazes_of_its_seeds(method):
    options = {"method": method, "loops": 0.3 * (method != "caves")}
    each = [generate(6, 11, seed=seed, **options).walls for seed in (7, 8, 9)]
    assert np.array_equal(generate_batch(3, 6, 11, seed=7, **options), each)


def test_hard_mazes_need_more_decisions():
    easy, medium, hard = (
        np.mean([generate(10, 10, seed=seed, difficulty=level).stats().decisions for seed in range(12)])
        for level in ("easy", "medium", "hard")
    )
    assert easy < medium < hard > 1.8 * easy
