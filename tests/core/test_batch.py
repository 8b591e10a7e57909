"""Stacks of mazes, which must equal the single calls; and masks and openings."""

import _thread
import pickle
import signal
import threading

import numpy as np
import pytest

from mazefast import EndpointError, Maze, MazeError, distance_batch, generate, generate_batch, solve, solve_batch
from mazefast._generate.mazes import ANY_SHAPE, GENERATORS

from support import oracle


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr("mazefast._threads.SMALLEST_PART", 2000)


@pytest.mark.parametrize("method", GENERATORS)
def test_generate_batch(method):
    loops = 0 if method == "caves" else 0.3
    singles = [generate(5, 7, method=method, seed=9 + number, loops=loops).walls for number in range(40)]
    for workers in (1, 3):
        stack = generate_batch(40, 5, 7, method=method, seed=9, loops=loops, workers=workers)
        assert stack.dtype == bool
        assert np.array_equal(stack, singles)


@pytest.mark.parametrize("diagonal", [None, True, "cut", "squeeze"])
@pytest.mark.parametrize("costs", [None, "each", "one"])
@pytest.mark.parametrize("shape", [(1, 9), (13, 16), (67, 73)])
def test_batches_equal_the_single_calls(shape, costs, diagonal, backend):
    rng, count = np.random.default_rng(1), (40 if shape[0] < 50 else 6) // (1 if backend == "c" else 3)
    grids = rng.random((count, *shape)) < rng.choice([0, 0.1, 0.4], (count, 1, 1))
    if shape[0] > 50:
        grids[:2] = generate_batch(2, 33, 36, seed=1, loops=0.5)
    cost = (
        costs and {"each": rng.uniform(0.5, 9, grids.shape).astype(np.float32), "one": rng.integers(0, 5, shape)}[costs]
    )
    starts, goals = rng.integers(shape, size=(2, count, 2))
    grids[np.arange(count), *starts.T] = grids[np.arange(count), *goals.T] = False
    options = {"cost": cost, "diagonal": diagonal}
    given = grids.astype(np.float32).transpose(0, 2, 1).copy().transpose(0, 2, 1)
    batches = [
        solve_batch(grids, starts, goals, **options, workers=1),
        solve_batch(given, starts, goals, **options, workers=3),
    ]
    batches.append(pickle.loads(pickle.dumps(batches[0])))
    distances, marked = distance_batch(grids, goals, **options, workers=2), batches[1].marked()
    for number, grid in enumerate(grids):
        own = {**options, "cost": cost[number] if costs == "each" else cost}
        single = solve(grid, starts[number], goals[number], **own)
        for each in (batch[number] for batch in batches):
            assert (each.found, each.cost, each.method) == (single.found, single.cost, single.method)
            assert np.array_equal(each.path, single.path)
            assert each.path.dtype == np.int32
        assert np.array_equal(marked[number], single.marked())
        assert np.array_equal(each.marked(), marked[number])
        assert np.array_equal(distances[number], Maze(grid, **own).field(goals[number]).distance)
        if costs is None:
            assert single.cost == pytest.approx(
                oracle.cheapest(grid, tuple(starts[number]), tuple(goals[number]), diagonal or False)
            )


def test_a_batch_keeps_its_own_copy_and_takes_any_array():
    class Tensor:
        def __array__(self, dtype=None, copy=None):
            return grids

    grids = generate_batch(3, 2, 2, seed=1)
    batch, walls = solve_batch(Tensor(), (1, 1), (3, 3)), grids.copy()
    grids[:] = False
    assert np.array_equal(batch.marked() == 1, walls)
    assert batch[2].maze.goal == (3, 3)


def test_masked_cells_are_walls():
    grid = np.ma.array([[0, 0, 0]], mask=[[0, 1, 0]])
    assert not any(solve_batch(each, (0, 0), (0, 2))[0] for each in ([grid], grid[None]))


def test_no_paths_and_no_grids():
    batch = solve_batch(np.zeros((2, 1, 3)), (0, 0), (0, 2), paths=False)
    assert batch[1].steps == 2
    with pytest.raises(MazeError, match="paths=False"):
        batch.marked()
    none = generate_batch(0, 1, 1)
    assert solve_batch(none, (1, 1), []).marked().shape == distance_batch(none, (1, 1)).shape == (0, 3, 3)


def test_marked_answers_on_one_maze():
    batch = generate(4, 4, seed=1).solve_many((1, 1), [(7, 7), (1, 1), (3, 5)] * 20, workers=2)
    assert np.array_equal(batch.marked(), [each.marked() for each in batch])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: solve_batch(np.zeros((2, 1, 2)), [(0, 0), (0, 2)], (0, 1)), r"starts\[1\] \(0, 2\) is outside"),
        (lambda: solve_batch(np.zeros((3, 1, 2)), [(0, 0), (0, 1)], (0, 1)), "3 grids but 2 starts"),
        (lambda: solve_batch([[[0, 0]], [[0]]], (0, 0), (0, 0)), r"grids\[1\] has shape \(1, 1\)"),
        (lambda: solve_batch([[0, 0]], (0, 0), (0, 1)), "count, rows, cols"),
        (lambda: distance_batch([[[0, 0]], [[0, np.nan]]], (0, 0)), r"grids\[1\] has NaN at \(0, 1\)"),
        (lambda: distance_batch(np.zeros((2, 1, 2)), (0, 0), cost=[[[1, 1]], [[1, -1]]]), r"\(1, 0, 1\) is -1"),
        (lambda: distance_batch(np.broadcast_to(False, (10**7, 999, 999)), (0, 0)), "more memory"),
        (lambda: generate_batch(10**12, 10, 10), "more memory"),
        (lambda: generate_batch(2, 1, 1, seed=2**64 - 1), r"seed \+ 1"),
        (lambda: generate(1, 3, mask=[[1, 0, 1]]), r"2 pieces: the room at \(0, 2\)"),
        (lambda: generate(1, 2, mask=[[0, 0]]), "no true room"),
        (lambda: generate(1, 2, mask=[[1, 0.5]]), "bools"),
        (lambda: generate(2, 2, mask=[[1, 1]]), "shape"),
        (lambda: generate(1, 2, mask=[[1, 1]], method="division"), "'division' cannot honor a mask"),
    ],
)
def test_bad_input_is_reported_with_its_place(call, message):
    with pytest.raises(MazeError, match=message) as caught:
        call()
    assert isinstance(caught.value, EndpointError) == any(word in message for word in ("wall", "starts"))


@pytest.mark.compiled
@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_stops_a_batch(workers, request):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background ignores it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    grids = generate_batch(2000, 10, 10, seed=1)
    for call in (
        lambda: generate_batch(4, 300, 300, method="wilson", workers=workers),
        lambda: solve_batch(grids, (1, 1), (19, 19), workers=workers),
        lambda: distance_batch(grids, (1, 1), workers=workers),
    ):
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.02, _thread.interrupt_main).start()
            for _ in range(5000):
                call()
    assert solve_batch(grids, (1, 1), (19, 19)).found.all()


@pytest.mark.parametrize("method", ANY_SHAPE)
def test_a_masked_maze_is_a_spanning_tree_of_its_rooms(method, use_backend):
    mazes = []
    for seed in range(12):
        pieces = Maze(np.random.default_rng(seed).random((8, 9)) < 0.35).regions()
        mask = pieces == np.bincount(pieces[pieces > 0]).argmax()
        maze = generate(8, 9, method=method, seed=seed, mask=mask)
        assert np.array_equal(~maze.walls[1::2, 1::2], mask)
        assert (~maze.walls).sum() == 2 * mask.sum() - 1
        assert np.array_equal(np.isfinite(oracle.distances(maze.walls, maze.start)), ~maze.walls)
        opened = generate(8, 9, method=method, seed=seed, mask=mask, openings=True)
        assert np.argwhere(opened.walls != maze.walls).tolist() == [list(opened.start), list(opened.goal)]
        assert opened.solve().steps == maze.solve().steps + 2
        mazes.append(generate(8, 9, method=method, seed=seed, mask=mask, loops=0.5).walls)
        assert (~mazes[-1][1::2, 1::2] == mask).all()
    assert np.array_equal(
        generate(8, 9, method=method, seed=1, mask=np.ones((8, 9))).walls, generate(8, 9, method=method, seed=1).walls
    )
    use_backend("python")
    assert np.array_equal(generate(8, 9, method=method, seed=seed, mask=mask, loops=0.5).walls, mazes[-1])
