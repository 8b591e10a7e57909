"""One maze asked many times: the index, edits, threads and pickles."""

import copy
import itertools
import linecache
import pickle
import sys

import numpy as np
import oracle
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

import mazefast
from mazefast import Maze, MazeError


@pytest.mark.parametrize("diagonal", oracle.RULES)
def test_prepared_answers(diagonal, backend):
    for seed in range(100 if backend == "c" else 8):
        rng = np.random.default_rng(seed)
        grid = mazefast.generate(9, 14, seed=seed, loops=0.5).walls if seed % 5 == 0 else oracle.random_grid(rng)
        maze = Maze(grid, diagonal=diagonal)
        assert maze.prepare() is maze
        for _ in range(5):
            start, goal = oracle.open_cells(rng, grid, 2)
            solution = maze.solve(start, goal)
            oracle.check(solution, grid, start, goal, diagonal)
            assert solution.method == "index" or backend == "python"
        starts, goals = oracle.open_cells(rng, grid, 3), oracle.open_cells(rng, grid, 2)
        oracle.check(maze.solve(starts, goals), grid, starts, goals, diagonal)


@pytest.mark.compiled
@pytest.mark.parametrize("diagonal", oracle.RULES)
def test_prepared_equals_unprepared_on_larger_maps(diagonal):
    rng = np.random.default_rng(3)
    for density in (0.005, 0.1, 0.35):
        grid = rng.random((90, 140)) < density
        starts, goals = oracle.open_cells(rng, grid, 400), oracle.open_cells(rng, grid, 400)
        maze = Maze(grid, diagonal=diagonal)
        assert np.array_equal(maze.solve_many(starts, goals).cost, maze.prepare().solve_many(starts, goals).cost)


@pytest.mark.compiled
def test_a_map_with_too_many_corners_gets_no_index(monkeypatch):
    monkeypatch.setattr(mazefast._core.build, "MOST_CORNERS", 10)
    maze = mazefast.generate(20, 20, seed=1, loops=1).prepare()
    assert maze.solve().method != "index"
    oracle.check(maze.solve(), maze.walls, maze.start, maze.goal)


@pytest.mark.compiled
@pytest.mark.parametrize("diagonal", oracle.RULES)
@pytest.mark.parametrize("work", [-(10**5), 0, 10**6])
def test_an_index_left_half_contracted_is_still_exact(work, diagonal, monkeypatch):
    monkeypatch.setattr(mazefast._core.build, "INDEX_WORK", work)
    rng = np.random.default_rng(4)
    grid = rng.random((60, 90)) < 0.15
    maze = Maze(grid, diagonal=diagonal).prepare()
    for _ in range(25):
        start, goal = oracle.open_cells(rng, grid, 2)
        assert maze.solve(start, goal).method == "index"
        oracle.check(maze.solve(start, goal), grid, start, goal, diagonal)


class EditsAndQueries(RuleBasedStateMachine):
    cells = st.tuples(st.integers(0, 10), st.integers(0, 16))
    boxes = st.builds(lambda at, size: np.s_[at[0] : at[0] + size, at[1] : at[1] + 2 * size], cells, st.integers(0, 4))
    masks = st.integers(0, 99).map(lambda seed: np.random.default_rng(seed).random((11, 17)) < 0.1)

    @initialize(seed=st.integers(0, 99), diagonal=st.sampled_from(oracle.RULES))
    def begin(self, seed, diagonal):
        self.rng = np.random.default_rng(seed)
        self.grid = mazefast.generate(5, 8, seed=seed).walls.copy() if seed % 2 else self.rng.random((11, 17)) < 0.2
        self.cost, self.diagonal = None, diagonal
        self.maze = Maze(self.grid, diagonal=diagonal)

    @rule(where=cells | boxes | masks, wall=st.booleans())
    def edit_walls(self, where, wall):
        if not wall and self.cost is not None and np.isinf(self.cost[where]).any():
            with pytest.raises(MazeError, match="costs inf"):
                self.maze.update(where, wall=wall)
        else:
            self.maze.update(where, wall=wall)
            self.grid[where] = wall

    @rule(where=cells | boxes | masks, cost=st.sampled_from([0, 0.25, 3, 5000, np.inf]), rarely=st.integers(0, 3))
    def edit_costs(self, where, cost, rarely):
        if self.grid[where].size and (rarely == 3 or self.cost is not None):
            self.maze.update(where, cost=cost)
            self.cost = np.ones(self.grid.shape) if self.cost is None else self.cost
            self.cost[where] = cost

    @rule()
    def prepare(self):
        self.maze.prepare()

    @rule()
    def travel(self):
        self.maze = pickle.loads(pickle.dumps(self.maze))

    @rule(method=st.sampled_from(["auto", "auto", "astar", "dijkstra"]))
    def query(self, method):
        walls = oracle.blocked(self.grid, self.cost)
        assert np.array_equal(self.maze.walls, walls)
        for _ in range(3 * (not walls.all())):
            ends = oracle.open_cells(self.rng, walls, 2)
            oracle.check(self.maze.solve(*ends, method=method), self.grid, *ends, self.diagonal, self.cost)


def test_edits_preparation_and_queries_in_any_order():
    run_state_machine_as_test(EditsAndQueries, settings=settings(max_examples=60, stateful_step_count=25))


def test_an_edit_takes_arrays_strides_and_single_rows():
    maze, expected = Maze(np.zeros((6, 20))), np.zeros((6, 20), bool)
    for where, wall in [(np.s_[1:6:2, 3:19:5], True), (np.s_[2, 7:10], [1, 0, 1]), (np.s_[4:, :2], np.eye(2))]:
        maze.update(where, wall=wall)
        expected[where] = wall
        assert np.array_equal(maze.walls, expected)
    maze.update(expected, cost=np.arange(120).reshape(6, 20))
    assert np.array_equal(maze.cost, np.where(expected, np.arange(120).reshape(6, 20), 1))


@pytest.mark.parametrize(
    ("where", "change", "message"),
    [
        ((0, 0), {}, "wall=, cost="),
        ((5, 0), {"wall": True}, "outside"),
        ((-1, 0), {"wall": True}, "negative"),
        (np.s_[-1:, :], {"wall": True}, "negative"),
        (np.ones((2, 2), bool), {"wall": True}, r"shape \(3, 4\)"),
        ([(0.5, 0), (1, 1)], {"wall": True}, "mask of bools"),
        ((1, 2), {"wall": True, "cost": np.nan}, r"\(1, 2\) is NaN"),
        (np.s_[1:, 1:3], {"cost": [1, -1]}, r"\(1, 2\) is -1"),
        (np.s_[1:, 1:3], {"cost": [1, 2, 3]}, r"shape \(3,\).*\(2, 2\)"),
        ((1, 2), {"wall": "yes"}, "must be a number"),
    ],
)
def test_a_refused_edit_changes_nothing(where, change, message):
    maze = Maze(np.zeros((3, 4)))
    solution = maze.solve((0, 0), (2, 3))
    with pytest.raises(MazeError, match=message):
        maze.update(where, **change)
    assert not maze.walls.any() and maze.cost is None and solution.marked().max() == 2


def test_earlier_results_keep_their_answers_or_say_they_are_stale():
    maze = Maze(np.zeros((1, 4)))
    solution, field, walls = maze.solve((0, 0), (0, 3)), maze.field((0, 3)), maze.walls
    maze.update((0, 1), wall=True)
    assert solution.steps == 3 and not walls.any() and not maze.solve((0, 0), (0, 3))
    assert field.distance[0, 0] == 3 and field.direction[0, 0].tolist() == [0, 1] and field.path_from((0, 1)).steps == 2
    for stale in (solution.marked, solution.waypoints, pickle.loads(pickle.dumps(solution)).marked):
        with pytest.raises(MazeError, match="stale"):
            stale()


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_results_pickle(duplicate):
    rng = np.random.default_rng(0)
    grid = mazefast.generate(5, 6, seed=1, loops=1).walls
    maze = Maze(grid, cost=rng.uniform(1, 2, grid.shape), diagonal="cut", start=(1, 1), goal=[(9, 11), (9, 1)])
    twin = duplicate(maze)
    assert (twin.start, twin.goal, twin.diagonal) == (maze.start, maze.goal, "cut")
    assert np.array_equal(twin.walls, maze.walls) and np.array_equal(twin.cost, maze.cost)
    for solution in (maze.solve(trace=True), mazefast.solve(grid, (1, 1), (9, 11))):
        assert np.array_equal(duplicate(solution).marked(), solution.marked())
    field = maze.field(maze.goal)
    for name in ("distance", "nearest", "direction"):
        assert np.array_equal(getattr(duplicate(field), name), getattr(field, name))
    assert duplicate(field).path_from((1, 1)).cost == pytest.approx(maze.solve().cost)
    assert duplicate(maze.solve_many([(1, 1), (3, 3)], (9, 1)))[1].cost == maze.solve((3, 3), (9, 1)).cost


@pytest.mark.parametrize("cost", [None, 0.5])
def test_ctrl_c_at_any_line_of_an_edit_makes_all_of_it_or_none(cost):
    before = mazefast.generate(3, 4, seed=1).walls
    after = np.zeros_like(before)
    after[3, 1:] = True
    for lines in itertools.count():
        maze, countdown = Maze(before, diagonal=True), itertools.count(lines, -1)

        def interrupt(frame, event, _, countdown=countdown):
            is_ours = frame.f_globals["__name__"].startswith("mazefast")
            # Python hears no signal between the end of a `with` block and its exit, though it traces a line there.
            is_with = linecache.getline(frame.f_code.co_filename, frame.f_lineno).lstrip().startswith("with ")
            if is_ours and event == "line" and not is_with and next(countdown) == 0:
                raise KeyboardInterrupt
            return interrupt

        tracer = sys.gettrace()
        sys.settrace(interrupt)
        try:
            maze.update(np.s_[:, :], wall=after, cost=cost)
            break
        except KeyboardInterrupt:
            is_made = np.array_equal(maze.walls, after)
            assert (is_made or np.array_equal(maze.walls, before)) and (maze.cost is not None) == bool(is_made and cost)
            oracle.check(maze.solve((1, 7), (5, 7)), maze.walls, (1, 7), (5, 7), True, maze.cost)
        finally:
            sys.settrace(tracer)
    assert lines > 20


def test_a_list_of_cells_is_edited_in_its_order():
    maze = Maze(np.zeros((3, 4)))
    maze.update([(2, 3), (0, 1)], wall=[True, False], cost=[2, 7])
    assert np.argwhere(maze.walls).tolist() == [[2, 3]] and (maze.cost[2, 3], maze.cost[0, 1]) == (2, 7)
    with pytest.raises(MazeError, match=r"where\[1\] \(3, 0\) is outside"):
        maze.update([(0, 0), (3, 0)], wall=True)


@pytest.mark.accelerated
def test_a_room_whose_corners_all_see_each_other_gets_no_index(monkeypatch):
    monkeypatch.setattr(mazefast._core.build, "INDEX_WORK", 10**6)
    grid = np.abs(np.indices((300, 300)) - 150).sum(axis=0) > 148
    solution = Maze(grid, diagonal=True).prepare().solve((150, 3), (3, 150))
    assert solution.method == "jps"
    oracle.check(solution, grid, (150, 3), (3, 150), True)


def test_a_list_of_cells_may_have_the_grids_shape_or_be_empty():
    maze = Maze(np.zeros((3, 2)))
    solution = maze.solve((0, 0), (2, 1))
    for nothing in ([], np.empty((0, 2), int), np.zeros((3, 2), bool), np.s_[2:2, :]):
        maze.update(nothing, wall=True)
    assert solution.marked().max() == 2
    maze.update([(0, 0), (1, 1), (2, 0)], wall=True)
    assert np.argwhere(maze.walls).tolist() == [[0, 0], [1, 1], [2, 0]]
    with pytest.raises(MazeError, match="mask of bools"):
        maze.update(np.eye(3, 2, dtype=int), wall=True)


def test_an_end_that_an_edit_has_walled_is_not_told_to_invert():
    maze = Maze(np.zeros((2, 2)), start=(0, 0), goal=(1, 1))
    maze.update((0, 0), wall=True)
    for ends in ((), ((0, 0), (1, 1))):
        with pytest.raises(MazeError, match=r"start \(0, 0\) is on a wall$"):
            maze.solve(*ends)
