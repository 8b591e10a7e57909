"""Fields that follow edits, and fields whose limit is small."""

import pickle

import numpy as np
import pytest

from mazefast import EndpointError, Field, Maze, MazeError

from support import oracle


def random_edit(rng, maze, sources):
    corner = rng.integers(0, maze.shape)
    where = tuple(corner.tolist()) if rng.random() < 0.7 else tuple(slice(at, at + rng.integers(1, 6)) for at in corner)
    walls = maze.walls
    if maze.step_cost != "function" and rng.random() < (0.05 if maze.cost is None else 0.5):
        maze.update(where, cost=[1, 2, 7, 0.5, 300, 0.1, 0][rng.integers(6 + (rng.random() < 0.2))])
    elif maze.cost is None or np.isfinite(maze.cost[where]).all():
        maze.update(where, wall=bool(rng.random() < 0.5))
    for source in sources:
        if maze.walls[source] > walls[source]:
            maze.update(source, wall=False)


def check_same(field, new, rng):
    np.testing.assert_allclose(field.distance, new.distance, rtol=1e-11)
    assert np.array_equal(field.reached, new.reached)
    for cell in rng.choice(field.reached, 3):
        way = field.path_from(cell)
        assert way.cost == pytest.approx(new.distance[*cell], rel=1e-11)
        assert not field.maze.walls[*way.path.T].any()


@pytest.mark.parametrize("seed", range(40))
def test_a_refreshed_field_equals_a_new_one(seed):
    rng = np.random.default_rng(seed)
    grid = rng.random((9, 8, 7) if seed % 8 == 7 else (24, 30)) < 0.2
    options = oracle.random_options(rng, grid) if seed % 2 else {"diagonal": oracle.RULES[seed // 2 % 4]}
    maze = Maze(grid, **options)
    sources = oracle.open_cells(rng, maze.walls, 1 + seed % 3)
    asked = {"outward": seed % 5 < 2, "limit": [None, None, 9.25, 31.25][seed % 4]}
    asked["initial"] = rng.random(len(sources)) if seed % 10 == 3 else None
    field = maze.field(sources, **asked)
    for edits in (1, 1, 0, 3, 1, 25, 1, 2):
        before = field.distance.copy()
        for _ in range(edits):
            random_edit(rng, maze, sources)
        assert np.array_equal(field.distance, before)
        assert field.refresh() is field
        check_same(field, maze.field(sources, **asked), rng)


@pytest.mark.compiled
@pytest.mark.parametrize("diagonal", [False, True])
@pytest.mark.parametrize("dtype", [None, np.uint8, np.float32])
def test_a_large_field_stays_right_through_hundreds_of_edits(dtype, diagonal):
    rng = np.random.default_rng(1)
    grid, cost = rng.random((200, 260)) < 0.25, dtype and rng.uniform(1, 200, (200, 260)).astype(dtype)
    grid[100, 100] = False
    maze = Maze(grid, cost=cost, diagonal=diagonal)
    field, mended = maze.field((100, 100)), 0
    for cell in map(tuple, rng.integers(0, 200, (400, 2)).tolist()):
        array = field.distance
        if dtype and rng.random() < 0.5:
            maze.update(cell, cost=int(rng.integers(1, 255)))
        elif cell != (100, 100):
            maze.update(cell, wall=not maze.walls[cell])
        mended += np.shares_memory(array, field.refresh().distance)
    expected = oracle.distances(maze.walls, (100, 100), diagonal, maze.cost, inward=True)
    np.testing.assert_allclose(field.distance, expected, rtol=1e-11)
    assert mended > 300
    cells = field.reached
    assert np.array_equal(field.step_from(cells), cells + field.direction[*cells.T])


def test_a_pickle_with_no_limit_in_it_is_not_refreshed():
    maze = Maze([[0] * 4])
    state, field = maze.field((0, 0), limit=1).__getstate__(), object.__new__(Field)
    del state["limit"]
    field.__setstate__(state)
    maze.update((0, 3), wall=True)
    with pytest.raises(MazeError, match="does not hold its limit"):
        field.refresh()


def test_a_source_that_becomes_a_wall_is_refused_and_the_field_is_kept():
    maze = Maze([[0] * 4])
    field = maze.field((0, 0))
    maze.update((0, 0), wall=True)
    with pytest.raises(EndpointError, match=r"\(0, 0\) is on a wall"):
        field.refresh()
    assert field.distance.tolist() == [[0, 1, 2, 3]]
    maze.update([(0, 0), (0, 2)], wall=[False, True])
    assert field.refresh().distance.tolist() == [[0, 1, np.inf, np.inf]]


@pytest.mark.parametrize("cost", [None, [[1, 1, 1, 1, 1]]])
def test_a_field_from_a_pickle_keeps_its_limit(cost):
    maze = Maze([[0, 0, 1, 0, 0]], cost=cost)
    maze, field = pickle.loads(pickle.dumps((maze, maze.field((0, 0), limit=3))))
    maze.update((0, 2), wall=False)
    assert field.refresh().distance.tolist() == [[0, 1, 2, 3, np.inf]]
    assert field.step_from((0, 3)).tolist() == [0, 2]


@pytest.mark.parametrize("seed", range(30))
def test_a_small_limit_gives_a_part_of_the_whole_field(seed):
    rng = np.random.default_rng(seed)
    grid = rng.random((40, 50)) < 0.15
    maze = Maze(grid, **oracle.random_options(rng, grid))
    sources, outward = oracle.open_cells(rng, maze.walls, 3), bool(seed % 2)
    initial = rng.uniform(-2, 2, 3) if seed % 3 == 0 else None
    whole = maze.field(sources, outward=outward, initial=initial)
    limit = np.sort(whole.distance[whole.distance < np.inf])[:50][-1] + 1e-6
    part, is_near = maze.field(sources, limit=limit, outward=outward, initial=initial), whole.distance <= limit
    cells = np.argwhere(is_near)
    assert np.array_equal(part.reached, cells)
    assert np.array_equal(part.step_from(far := np.argwhere(~is_near)), far)
    steps, paths = part.step_from(cells), [part.path_from(cell) for cell in cells]
    assert [path.cost for path in paths] == pytest.approx(whole.distance[is_near])
    assert steps.tolist() == [path.path[:: -1 if outward else 1][:2][-1].tolist() for path in paths]
    assert [sources[number] for number in part.nearest[is_near]] == [tuple(path.path[outward - 1]) for path in paths]
    if maze.cost is None and maze.step_cost != "function" and not maze.links:  # so that no step is free
        assert np.array_equal(steps, whole.step_from(cells))
    np.testing.assert_allclose(pickle.loads(pickle.dumps(part)).distance, np.where(is_near, whole.distance, np.inf))


@pytest.mark.parametrize("options", [{}, {"diagonal": True}, {"cost": np.full((9, 11), 3, np.uint8)}], ids=list)
def test_edits_of_one_cell_do_what_those_of_a_list_do(options):
    rng = np.random.default_rng(0)
    mazes = [Maze(np.indices((9, 11)).sum(axis=0) % 2, **options) for _ in range(2)]
    held = mazes[0].cost
    for cell in map(tuple, rng.integers(0, 9, (300, 2)).tolist()):
        edit = {"wall": bool(rng.random() < 0.3)}
        if "cost" in options and rng.random() < 0.7:
            edit = {"cost": [0, 1, 3, 9.0, 255, 0.5][rng.integers(6)], **(edit if rng.random() < 0.5 else {})}
        mazes[0].update(cell, **edit)
        mazes[1].update([cell], **edit)
        assert np.array_equal(mazes[0].walls, mazes[1].walls)
        assert np.array_equal(mazes[0].cost, mazes[1].cost)
        ends = oracle.open_cells(rng, mazes[0].walls, 2)
        assert np.array_equal(mazes[0].solve(*ends).path, mazes[1].solve(*ends).path)
    assert np.array_equal(held, mazes[1].cost)
