"""`solve_many`, on threads, processes and a cluster."""

import multiprocessing
import pickle
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest

from mazefast import EndpointError, Maze, MazeError, solve_batch

from support import oracle


@pytest.fixture
def batch():
    rng = np.random.default_rng(5)
    grid = rng.random((30, 40)) < 0.35
    return Maze(grid, diagonal=True), oracle.open_cells(rng, grid, 90), oracle.open_cells(rng, grid, 90)


def answers(solutions):
    return [(each.found, each.cost, each.steps, each.method, each.path.tolist()) for each in solutions]


@pytest.mark.parametrize("prepared", [False, True])
@pytest.mark.parametrize("workers", [None, 1, 2, 7])
def test_results_are_in_order_for_any_number_of_workers(batch, workers, prepared):
    maze, starts, goals = batch
    solutions = (maze.prepare() if prepared else maze).solve_many(starts, goals, workers=workers)
    assert answers(solutions) == answers(map(maze.solve, starts, goals))
    assert solutions.cost.tolist() == [each.cost for each in solutions]
    assert solutions.found.tolist() == [each.found for each in solutions]
    assert 0 < solutions.found.sum() < 90
    assert answers(solutions[-2:]) == answers([solutions[88], solutions[-1]])
    for solution, start, goal in zip(solutions[:10], starts, goals, strict=False):
        oracle.check(solution, maze.walls, start, goal, True)


def test_costs_only(batch):
    maze, starts, goals = batch
    full, brief = maze.solve_many(starts, goals), maze.solve_many(starts, goals, paths=False)
    assert np.array_equal(full.cost, brief.cost)
    assert [each.steps for each in full] == [each.steps for each in brief]
    with pytest.raises(MazeError, match="paths=False"):
        brief[0].marked()


def test_one_cell_is_broadcast_and_no_cells_give_no_answers(batch):
    maze, starts, goals = batch
    assert answers(maze.solve_many(starts, goals[0])) == answers(maze.solve_many(starts, [goals[0]] * 90))
    assert answers(maze.solve_many(starts[0], goals)) == answers(maze.solve_many([starts[0]] * 90, goals))
    assert len(maze.solve_many([], [])) == 0 == len(maze.solve_many([], goals[0]).cost)


class CountingExecutor(ThreadPoolExecutor):
    submitted = 0

    def submit(self, *arguments):
        self.submitted += 1
        return super().submit(*arguments)


def test_bad_input_is_reported_before_any_work(batch):
    maze, starts, goals = batch
    with CountingExecutor() as executor:
        with pytest.raises(EndpointError, match=r"goals\[89\] \(30, 0\) is outside"):
            maze.solve_many(starts, [*goals[:89], (30, 0)], executor=executor)
        with pytest.raises(EndpointError, match=r"starts\[1\] .* is on a wall"):
            maze.solve_many([starts[0], np.argwhere(maze.walls)[0]], goals[:2], executor=executor)
        with pytest.raises(EndpointError, match=r"\(1,\) at \[2\]"):
            maze.solve_many([*starts[:2], (1,)], goals[:3], executor=executor)
        with pytest.raises(EndpointError, match="90 starts but 1 goals"):
            maze.solve_many(starts, goals[:1], executor=executor)
        with pytest.raises(MazeError, match="workers is 0"):
            maze.solve_many(starts, goals, workers=0, executor=executor)
    assert executor.submitted == 0


def test_the_map_travels_once_per_chunk(batch):
    maze, starts, goals = batch
    with CountingExecutor() as executor:
        maze.solve_many(starts, goals, workers=2, executor=executor)
    assert executor.submitted == 4


def test_a_process_pool(batch):
    maze, starts, goals = batch
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        for _ in range(2):
            assert answers(maze.solve_many(starts, goals, executor=executor)) == answers(maze.solve_many(starts, goals))
            maze.prepare()


def test_a_dask_cluster(batch):
    distributed = pytest.importorskip("distributed")
    maze, starts, goals = batch
    options = {"n_workers": 2, "threads_per_worker": 1, "processes": True, "host": "127.0.0.1"}
    with (
        distributed.LocalCluster(**options, dashboard_address="127.0.0.1:0") as cluster,
        distributed.Client(cluster) as client,
    ):
        for executor in (client.get_executor(), client):
            solutions = maze.prepare().solve_many(starts, goals, executor=executor)
            assert answers(solutions) == answers(maze.solve_many(starts, goals))
        large = Maze(None, cost=np.random.default_rng(0).uniform(1, 2, (1200, 1200)))
        with warnings.catch_warnings(action="error", category=UserWarning):  # of a large graph, unless it is scattered
            pairs = [(0, 0)], [(0, 1)]
            assert large.solve_many(*pairs, executor=client).cost == large.cost[0, 1]


@pytest.mark.parametrize("priced", [False, True])
def test_arrays_at_odd_addresses(priced):
    """The sanitizer build stops at a read that is not aligned."""
    rng = np.random.default_rng(1)
    grid, ends = rng.random((40, 40)) < 0.25, ((0, 0), (39, 39))
    grid[:2] = grid[:, -2:] = False
    grid[0, 20] = True
    cost = np.frombuffer(b"." + rng.uniform(1, 9, grid.shape).tobytes(), offset=1).reshape(grid.shape)
    options, buffers = {"cost": cost} if priced else {}, []
    pickled = pickle.dumps(Maze(grid, **options).prepare(), 5, buffer_callback=buffers.append)
    maze = pickle.loads(pickled, buffers=[memoryview(bytearray(b"." + each.raw()))[1:] for each in buffers])
    for solution in (maze.solve(*ends), solve_batch([grid], *ends, **options)[0]):
        oracle.check(solution, grid, *ends, **options)


@pytest.mark.once
def test_a_dask_cluster_that_has_no_workers_yet(batch):
    distributed = pytest.importorskip("distributed")
    maze, starts, goals = batch
    options = {"n_workers": 0, "threads_per_worker": 1, "processes": False, "host": "127.0.0.1", "protocol": "tcp"}
    with distributed.Client(**options, dashboard_address="127.0.0.1:0") as client:
        client.cluster.adapt(minimum=0, maximum=1, interval="50ms")
        assert answers(maze.solve_many(starts, goals, executor=client)) == answers(maze.solve_many(starts, goals))


def test_paths_are_marked_where_their_lengths_are_wider_than_an_index():
    """numpy will not cast uint64 to an index here, just as it will not cast int64 on a 32-bit build."""
    solutions = Maze([[0, 0, 0]]).solve_many((0, 0), [(0, 1), (0, 2)])
    chunks = solutions._answer.chunks
    chunks[:] = [(costs, lengths.astype(np.uint64), *rest) for costs, lengths, *rest in chunks]
    assert solutions.marked().tolist() == [[[2, 2, 0]], [[2, 2, 2]]]


def test_a_set_is_never_paired_in_silence():
    maze, cells = Maze(np.zeros((3, 9))), {(0, 8), (0, 0)}
    for call in (
        lambda: maze.solve_many(cells, [(0, 8), (0, 0)]),
        lambda: solve_batch([maze.walls] * 2, (0, 0), cells),
        lambda: maze.field((0, 0)).step_from(cells),
        lambda: maze.field(cells, initial=[1, 2]),
        lambda: maze.field(cells).nearest,
        lambda: pickle.loads(pickle.dumps(maze.field(cells))).nearest,
        lambda: maze.update(cells, cost=[1, 2]),
        lambda: maze.solve({1, 2}, (0, 0)),
        lambda: maze.sees((1, 1), cells),
    ):
        with pytest.raises(MazeError, match="a set, which has no order"):
            call()
    assert maze.field(cells).distance[0, 6] == maze.solve((0, 6), cells).cost == 2


def test_a_place_past_the_end_of_a_batch():
    batch = Maze([[0, 0]]).solve_many((0, 0), [(0, 0), (0, 1)])
    assert repr(batch[-1]).startswith("<Solution: 1 step,")
    with pytest.raises(IndexError, match="no solution 2; this batch has 2"):
        batch[2]
