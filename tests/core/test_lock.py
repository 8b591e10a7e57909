"""Queries beside edits. Where the order of events matters, a test sets it, and never waits for luck."""

import itertools
import os
import signal
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial

import numpy as np
import pytest

import mazefast
from mazefast import Maze, MazeError
from mazefast._map.update import Edit

from support import oracle

PATIENCE = 120  # seconds; only a deadlock takes so long


class Paused:
    """A cell that holds a query, inside the maze's lock, until it is let go."""

    def __init__(self, cell, then=lambda: None):
        self.cell, self.then, self.reached, self.go = cell, then, threading.Event(), threading.Event()

    def __array__(self, dtype=None, copy=None):
        self.reached.set()
        assert self.go.wait(PATIENCE)
        self.then()
        return np.array(self.cell)


def start(work, *arguments, **options):
    """A future whose thread does not keep the tests from ending."""
    future = Future()

    def run():
        try:
            future.set_result(work(*arguments, **options))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def wait_for_an_edit_to_queue(maze):
    deadline = time.monotonic() + PATIENCE
    while not maze._shared._writing:
        assert time.monotonic() < deadline
        time.sleep(0.001)


def test_an_edit_waits_for_running_queries_and_holds_back_new_ones():
    maze, seen_inside = Maze(np.zeros((1, 3))), []
    goal = Paused((0, 2), then=lambda: seen_inside.append(maze.solve((0, 0), (0, 2)).found))
    earlier = start(maze.solve, (0, 0), goal)
    assert goal.reached.wait(PATIENCE)
    assert maze.solve((0, 0), (0, 2))  # readers do not wait for each other
    edit = start(maze.update, (0, 1), wall=True)
    wait_for_an_edit_to_queue(maze)
    later = start(maze.solve, (0, 0), (0, 2))
    assert not wait([edit, later], 0.05).done
    goal.go.set()
    assert earlier.result(PATIENCE)
    assert not later.result(PATIENCE)
    assert seen_inside == [True]


def test_an_edit_from_inside_a_query_is_refused():
    maze = Maze(np.zeros((1, 3)))

    def edit():
        with pytest.raises(MazeError, match="inside one of its own queries"):
            maze.update((0, 1), wall=True)

    goal = Paused((0, 2), then=edit)
    goal.go.set()
    assert start(maze.solve, (0, 0), goal).result(PATIENCE).steps == 2


@pytest.mark.parametrize("cost", [None, 2])
@pytest.mark.parametrize("diagonal", [False, True])
def test_queries_beside_edits_see_one_map_or_the_other(diagonal, cost, backend):
    side = 120 if backend == "c" else 12
    grids = np.ones((2, side, side), bool)
    grids[:, 1:-1, 1:-1] = grids[0, 0, [1, 5]] = grids[1, -1, [1, 9]] = False
    maze, edited, done = Maze(grids[0], diagonal=diagonal), threading.Semaphore(0), threading.Event()
    expected = {round((cost or 1) * Maze(grid, diagonal=diagonal).solve().cost, 6) for grid in grids}

    def edit():
        for turn in itertools.takewhile(lambda _: not done.is_set(), itertools.count()):
            maze.update(np.s_[:, :], wall=grids[turn % 2], cost=cost)
            if turn % 3 == 0:
                maze.prepare()
            edited.release()
            time.sleep(0)

    def ask(number):
        assert edited.acquire(timeout=PATIENCE)  # so the editor has had as many turns as there have been queries
        assert maze.start in ((0, 1), (side - 1, 1))
        assert any(map(partial(np.array_equal, maze.walls), grids))
        return round(maze.solve(method=["auto", "astar", "dijkstra"][number % 3]).cost, 6)

    editor = start(edit)
    try:
        with ThreadPoolExecutor(3) as pool:
            assert set(pool.map(ask, range(300))) <= expected
    finally:
        done.set()
    editor.result(PATIENCE)


def test_many_threads_share_a_maze():
    rng = np.random.default_rng(0)
    grid = oracle.random_grid(rng, (40, 50))
    maze, pairs = Maze(grid, diagonal=True), [oracle.open_cells(rng, grid, 2) for _ in range(200)]
    with ThreadPoolExecutor(8) as pool:
        paths = list(pool.map(lambda pair: maze.solve(*pair).path.tolist(), pairs))
    assert paths == [mazefast.solve(grid, *pair, diagonal=True).path.tolist() for pair in pairs]


def test_a_batch_on_an_executor_lets_the_edits_in_its_queue_go_first():
    maze = Maze(np.zeros((1, 3)))

    class EditsFirst:
        def submit(self, *arguments):
            start(maze.update, (0, 1), wall=True).result(PATIENCE)
            return start(*arguments)

    assert maze.solve_many([(0, 0)] * 4, (0, 2), executor=EditsFirst()).cost.tolist() == [2] * 4
    assert not maze.solve((0, 0), (0, 2))


def in_a_child(check):
    if not (child := os.fork()):
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(PATIENCE)
        try:
            os._exit(not check())
        finally:
            os._exit(2)
    return os.waitpid(child, 0)[1] == 0


@pytest.mark.skipif(not hasattr(os, "fork"), reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_forked_in_the_middle_of_an_edit_or_a_query_has_a_whole_map(monkeypatch):
    maze, apply, parent, halfway = Maze(None, cost=np.ones((1, 3))), Edit.apply, os.getpid(), Paused(None)

    def apply_slowly(edit):
        if os.getpid() == parent:
            apply(Edit(edit.assignments[:1], edit.grid_map))
            halfway.__array__()
        return apply(edit)

    monkeypatch.setattr(Edit, "apply", apply_slowly)
    edit = start(maze.update, np.s_[:, :], wall=[0, 0, 1], cost=5)
    assert halfway.reached.wait(PATIENCE)
    assert in_a_child(lambda: maze.solve((0, 0), (0, 1)).cost == 5 and maze.walls[0, 2])
    halfway.go.set()
    edit.result(PATIENCE)
    query = start(maze.solve, (0, 0), goal := Paused((0, 1)))
    assert goal.reached.wait(PATIENCE)
    assert in_a_child(lambda: maze.update((0, 1), cost=7) is None and maze.solve((0, 0), (0, 1)).cost == 7)
    goal.go.set()
    assert query.result(PATIENCE).cost == 5
