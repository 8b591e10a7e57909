"""What games and robots ask: cheap diagonals, lit walls and large units."""

import math
import pickle
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest

import mazefast
from mazefast import EndpointError, FormatError, Maze, MazeError, distance_batch, solve, solve_batch

from support import oracle


@pytest.mark.parametrize("diagonal", [True, "cut", "squeeze"])
@pytest.mark.parametrize("length", [1, 1.2345, 1.5, 1.9, 2])
def test_diagonal_length(length, diagonal, backend):
    rng = np.random.default_rng([int(100 * length), len(str(diagonal))])
    for share, has_costs in (0.03, False), (0.15, False), (0.35, False), (0.1, True):
        grid = (rng.random((45, 60) if backend == "c" else (8, 10)) < share).repeat(rng.integers(1, 4), 0).repeat(2, 1)
        options = {"diagonal": diagonal, "diagonal_length": length, "spacing": rng.choice([1, 0.3])}
        options["cost"] = rng.integers(1, 5, grid.shape) if has_costs else None
        maze, start = Maze(grid, **options), oracle.open_cells(rng, grid, 1)[0]
        expected = oracle.distances(grid, start, **options)
        np.testing.assert_allclose(maze.field(start, outward=True).distance, expected, rtol=1e-12)
        for goal in oracle.open_cells(rng, grid, 25):
            for method in ("auto", "astar") if has_costs else ("auto", "jps"):
                assert maze.solve(start, goal, method=method).cost == pytest.approx(expected[goal], rel=1e-11)
        for solution in (solve(grid, start, goal, **options), maze.prepare().solve(start, goal)):
            oracle.check(solution, grid, start, goal, **options)
        assert solve_batch(grid[None], start, goal, **options).cost[0] == pytest.approx(expected[goal], rel=1e-11)


def test_every_step_in_a_volume_may_count_alike():
    cost = np.random.default_rng(0).uniform(1, 9, (9, 10, 11))
    options, ends = {"cost": cost, "diagonal": "squeeze", "diagonal_length": 1}, ((0, 0, 0), (8, 9, 10))
    oracle.check(solve(None, *ends, **options), 0 * cost, *ends, **options)


@pytest.mark.parametrize(("cardinal", "diagonal"), [(1, 1), (2, 3)])
def test_fields_equal_those_of_tcod(cardinal, diagonal):
    path, cost = pytest.importorskip("tcod.path"), np.random.default_rng(0).integers(0, 5, (30, 40))
    cost[3, 4], distance = 1, path.maxarray(cost.shape)
    distance[3, 4] = 0
    path.dijkstra2d(distance, cost, cardinal, diagonal, out=distance)
    maze = Maze(None, cost=cost, wall=0, diagonal="squeeze", diagonal_length=diagonal / cardinal)
    ours = cardinal * maze.field((3, 4), outward=True).distance
    assert np.array_equal(ours, np.where(distance < np.iinfo(np.int32).max, distance, np.inf))


def test_diagonal_length_is_kept_and_suits_edits_sight_and_crowds(tmp_path):
    maze = Maze(np.zeros((5, 5)), diagonal=True, diagonal_length=1.5, spacing=0.3)
    copies = [pickle.loads(pickle.dumps(maze)), Maze(maze, diagonal="cut"), maze.inflated(0)]
    for suffix in ("npz", "npy", "png"):
        mazefast.save(tmp_path / f"maze.{suffix}", maze)
        copies.append(mazefast.load(tmp_path / f"maze.{suffix}"))
    for copy in copies:
        assert (copy.diagonal_length, copy.solve((0, 0), (2, 2)).cost) == (1.5, pytest.approx(0.9))
    assert Maze(maze, spacing=2).solve((0, 0), (1, 1)).cost == 3
    assert Maze(maze, diagonal=False).diagonal_length is None
    with pytest.raises(FormatError, match="diagonal_length"):
        mazefast.save(tmp_path / "maze.map", Maze(maze, spacing=1))
    maze.update((1, 1), cost=1.25)
    assert maze.sees((0, 0), (4, 4))
    crowd = maze.crowd([(1, 1)], (4, 4))
    assert [crowd.step().tolist() for _ in range(3)][-1] == [[4, 4]]


@pytest.mark.parametrize(
    ("shape", "options", "words"),
    [
        ((3, 3), {"diagonal_length": 1}, "needs diagonal"),
        ((3, 3), {"diagonal_length": 1, "moves": "hex-odd-r"}, "needs diagonal"),
        ((3, 3), {"diagonal_length": 2.5, "diagonal": True}, "from 1 to 2"),
        ((3, 3), {"diagonal_length": 1, "diagonal": True, "spacing": (1, 2)}, "equally long"),
        ((3, 3, 3), {"diagonal_length": 1.5, "diagonal": True}, "only be 1"),
    ],
)
def test_bad_diagonal_lengths(shape, options, words):
    with pytest.raises(MazeError, match=words):
        Maze(np.zeros(shape), **options)


def lit_by_rays(walls, eye):
    """Cast a ray through every corner and between each two, in exact fractions. Mark the walls that each touches."""
    around, lit = np.pad(walls, 1, constant_values=True), np.zeros(np.add(walls.shape, 2), bool)
    corners = {(2 * row - 2 * eye[0] - 1, 2 * col - 2 * eye[1] - 1) for row, col in np.ndindex(around[1:, 1:].shape)}
    rays = sorted({(a // math.gcd(a, b), b // math.gcd(a, b)) for a, b in corners}, key=lambda ray: math.atan2(*ray))
    for down, across in rays + [np.add(*pair).tolist() for pair in pairwise([*rays, rays[0]])]:
        row, col, by_row, by_col = eye[0] + 1, eye[1] + 1, int(np.sign(down)), int(np.sign(across))
        while not around[row, col]:
            times = [
                Fraction(2 * abs(at - start - 1) + 1, abs(by)) if by else math.inf
                for at, start, by in ((row, eye[0], down), (col, eye[1], across))
            ]
            if times[0] == times[1]:
                lit[row + by_row, col] = lit[row, col + by_col] = lit[row + by_row, col + by_col] = True
                if around[row + by_row, col] and around[row, col + by_col]:
                    break
            row, col = row + by_row * (times[0] <= times[1]), col + by_col * (times[1] <= times[0])
            lit[row, col] = True
    return lit[1:-1, 1:-1] & walls


@pytest.mark.parametrize("seed", range(20))
def test_lit_walls_agree_with_rays(seed):
    rng = np.random.default_rng(seed)
    walls = rng.random((9, 13)) < rng.choice([0.05, 0.2, 0.4])
    maze = Maze(walls)
    for eye in oracle.open_cells(rng, walls, 3):
        lit = maze.visible(eye, walls=True)
        assert np.array_equal(lit & walls, lit_by_rays(walls, eye))
        assert np.array_equal(lit & ~walls, maze.visible(eye))
        assert all(maze.visible(cell, walls=True)[eye] for cell in np.argwhere(lit & ~walls)[::5])
        is_near = np.hypot(*(np.indices(walls.shape).T - eye).T) <= 3.2
        assert np.array_equal(maze.visible(eye, 3.2, walls=True), lit & is_near)


def test_a_convex_room_is_lit_whole_whatever_its_links_and_costs():
    room = np.pad(np.pad(np.zeros((4, 70)), 1, constant_values=1), 1, constant_values=1)
    for options in (
        {},
        {"links": [((2, 2), (3, 9), 1)]},
        {"step_cost": lambda a, b, length: length},
        {"moves": [(2, 1)]},
    ):
        lit = Maze(room, **options).visible((2, 3), walls=True)
        assert np.array_equal(lit, np.pad(np.ones((6, 72), bool), 1))


@pytest.mark.parametrize("wrap", [False, True])
@pytest.mark.parametrize("unit", [{"size": 1}, {"size": 3}, {"radius": 0.5}, {"radius": 1.2}, {"radius": 3.1}], ids=str)
@pytest.mark.parametrize("spacing", [(1, 1), (1, 0.7), (1, 1, 2)], ids=str)
def test_a_large_unit_pays_the_highest_cost_under_it(spacing, unit, wrap):
    cost = np.random.default_rng(0).integers(1, 250, (12, 14, 6)[: len(spacing)], np.uint8)
    roomy = Maze(None, cost=cost, spacing=spacing, wrap=wrap).inflated(**unit)
    offsets = product(*[range(unit["size"]) if "size" in unit else range(-6, 7)] * cost.ndim)
    under = [
        offset
        for offset in offsets
        if "size" in unit or np.linalg.norm(np.maximum(np.abs(offset) - 0.5, 0) * spacing) < unit["radius"]
    ]
    expected = np.max([np.roll(cost, np.negative(offset), range(cost.ndim)) for offset in under], axis=0)
    assert np.array_equal(roomy.cost[~roomy.walls], expected[~roomy.walls])
    assert not roomy.walls.all()


def test_a_large_unit_pays_the_dearest_step_under_it():
    lava = np.ones((4, 6))
    lava[1, 2:4] = 100
    roomy = Maze(0 * lava, step_cost=lambda here, there, length: lava[there]).inflated(size=2)
    assert roomy.solve((0, 0), (0, 4)).cost == 8


def test_an_inflated_maze_remembers_its_real_walls(tmp_path):
    walls = np.zeros((60, 60), bool)
    walls[:40, 9] = walls[50:, 5] = walls[50, :5] = True
    roomy = Maze(walls).inflated(4.71)
    mazefast.save(tmp_path / "roomy.npz", roomy)
    roomy.update((30, 30), wall=True)
    for maze in (
        roomy,
        pickle.loads(pickle.dumps(roomy)),
        mazefast.load(tmp_path / "roomy.npz"),
        Maze(roomy, diagonal=True),
    ):
        assert Maze(walls).sees((10, 4), maze.nearest_open((10, 4)))
        assert maze.nearest_open([(10, 11), (20, 20)]).tolist() == [[10, 15], [20, 20]]
        with pytest.raises(MazeError, match="fits nowhere"):
            maze.nearest_open((55, 2))
        with pytest.raises(EndpointError, match=r"start \(10, 4\) is inside the inflation"):
            maze.solve((10, 4), (50, 50))
        with pytest.raises(EndpointError, match="is on a wall"):
            maze.solve((10, 9), (50, 50))


def test_large_agents_are_refused():
    roomy = Maze(Maze(np.zeros((10, 10))).inflated(size=2), diagonal=True)
    for plan in (roomy.crowd, roomy.solve_agents):
        with pytest.raises(MazeError, match="would overlap"):
            plan([(0, 0)], [(4, 8)])


@pytest.mark.parametrize("options", [{}, {"wrap": True}, {"cost": np.ones((1, 3))}], ids=list)
def test_a_blocked_end_does_not_stop_a_batch(options):
    levels = [[[1, 0, 0]], [[0, 0, 0]], [[0, 0, 1]]]
    answers = solve_batch(levels, (0, 0), (0, 2), **options)
    assert answers.found.tolist() == [False, True, False]
    assert (len(answers[0].path), answers[2].cost, answers.marked()[2].tolist()) == (0, math.inf, [[0, 0, 1]])
    assert np.isinf(distance_batch(levels, (0, 0), **options)).sum(axis=(1, 2)).tolist() == [3, 0, 1]


@pytest.mark.parametrize("limit", [None, 2])
@pytest.mark.parametrize("sources", [[], np.zeros((2, 3), bool)], ids=["list", "mask"])
def test_a_field_with_no_sources(sources, limit):
    maze = Maze(np.zeros((2, 3)))
    field = maze.field(sources, limit=limit)
    maze.update((0, 0), wall=True)
    for each in (field, field.refresh(), pickle.loads(pickle.dumps(field))):
        assert np.isinf(each.distance).all()
        assert (each.nearest == -1).all()
        assert (each.path_from((1, 1)).found, each.step_from((1, 1)).tolist()) == (False, [1, 1])
