"""One maze asked many times: the index, edits, threads and pickles."""

import copy
import itertools
import linecache
import pickle
import sys

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

import mazefast
from mazefast import Maze, MazeError

from support import oracle


@pytest.fixture(autouse=True)
def always_index(request, monkeypatch):
    """So that the index is tested on maps where it would not pay, too."""
    if "where_it_pays" not in request.node.name:
        monkeypatch.setattr(mazefast._map.prepare, "MIN_DETOUR", (-1, -1))
        monkeypatch.setattr(mazefast._map.prepare, "MAX_CORE_SHARE", (1, 1))


@pytest.mark.accelerated
@pytest.mark.parametrize("diagonal", [False, True])
def test_an_index_is_kept_only_where_it_pays_and_is_tried_only_once(diagonal, monkeypatch):
    def is_indexed(share):
        maze = Maze(np.random.default_rng(0).random((150, 150)) < share, diagonal=diagonal).prepare()
        grid_map = maze._shared.grid_map
        assert maze.prepare()._shared.grid_map is grid_map
        return grid_map.index is not None

    assert is_indexed(0.35)
    assert not is_indexed(0.02)
    monkeypatch.setattr(mazefast._map.prepare, "INDEX_WORK", -(10**6))  # which leaves a large core
    assert not is_indexed(0.35)


@pytest.mark.parametrize("diagonal", oracle.RULES)
def test_prepared_answers(diagonal, backend, accelerated):
    for seed in range(60 if backend == "c" else 8):
        rng = np.random.default_rng(seed)
        grid = mazefast.generate(9, 14, seed=seed, loops=0.5).walls if seed % 5 == 0 else oracle.random_grid(rng)
        maze = Maze(grid, diagonal=diagonal)
        assert maze.prepare() is maze
        for _ in range(5):
            start, goal = oracle.open_cells(rng, grid, 2)
            solution = maze.solve(start, goal)
            oracle.check(solution, grid, start, goal, diagonal)
            assert solution.method == "index" or not accelerated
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


@pytest.mark.accelerated
def test_a_map_with_too_many_corners_gets_no_index(monkeypatch):
    monkeypatch.setattr(mazefast._map.prepare, "MAX_SUBGOALS", 10)
    maze = mazefast.generate(20, 20, seed=1, loops=1).prepare()
    assert maze.solve().method != "index"
    oracle.check(maze.solve(), maze.walls, maze.start, maze.goal)


@pytest.mark.accelerated
@pytest.mark.parametrize("diagonal", oracle.RULES)
@pytest.mark.parametrize("work", [-(10**5), 0, 10**6])
def test_an_index_left_half_contracted_is_still_exact(work, diagonal, monkeypatch):
    monkeypatch.setattr(mazefast._map.prepare, "INDEX_WORK", work)
    rng = np.random.default_rng(4)
    grid = rng.random((60, 90)) < 0.15
    maze = Maze(grid, diagonal=diagonal).prepare()
    for _ in range(25):
        start, goal = oracle.open_cells(rng, grid, 2)
        assert maze.solve(start, goal).method == "index"
        oracle.check(maze.solve(start, goal), grid, start, goal, diagonal)


KINDS = st.sampled_from(["cell", "box", "mask"])


class EditsAndQueries(RuleBasedStateMachine):
    """Each rule draws its details from the machine's own seeded generator, so that they fit the map."""

    @initialize(seed=st.integers(0, 9999))
    def begin(self, seed):
        self.rng = rng = np.random.default_rng(seed)
        shape = (3, 5, 6) if seed % 7 == 0 else (33, 41) if mazefast.backend() == "c" else (11, 17)
        self.grid = rng.random(shape) < rng.choice([0.05, 0.3])
        if seed % 7 == 1:
            self.grid = mazefast.generate(shape[0] // 2, shape[1] // 2, seed=seed, loops=0.3).walls.copy()
        self.grid.flat[0] = False
        self.options = oracle.random_options(rng, self.grid)
        if seed % 3:  # most maps are flat squares, where there is an index or there are landmarks
            self.options = {name: each for name, each in self.options.items() if name not in ("moves", "wrap", "links")}
        self.maze = Maze(self.grid, **self.options).prepare()

    def selection(self, kind):
        cell = tuple(self.rng.integers(self.grid.shape).tolist())
        box = tuple(slice(along, along + self.rng.integers(5)) for along in cell)
        return {"cell": cell, "box": box, "mask": self.rng.random(self.grid.shape) < self.rng.choice([0.01, 0.5])}[kind]

    @rule(kind=KINDS, wall=st.booleans())
    def edit_walls(self, kind, wall):
        where, cost = self.selection(kind), self.options.get("cost")
        if not wall and cost is not None and np.isinf(cost[where]).any():
            with pytest.raises(MazeError, match="costs inf"):
                self.maze.update(where, wall=wall)
        else:
            self.maze.update(where, wall=wall)
            self.grid[where] = wall

    @rule(kind=KINDS, cost=st.sampled_from([0, 0.25, 3, 5000, np.inf]), rarely=st.integers(0, 3))
    def edit_costs(self, kind, cost, rarely):
        where = self.selection(kind)
        if self.grid[where].size and self.maze.step_cost != "function" and (rarely == 3 or "cost" in self.options):
            self.maze.update(where, cost=cost)
            self.options.setdefault("cost", np.ones(self.grid.shape))[where] = cost

    @rule()
    def prepare(self):
        self.maze.prepare()

    @rule()
    def travel(self):
        self.maze = pickle.loads(pickle.dumps(self.maze))

    @invariant()
    def queries_are_right(self):
        walls = oracle.blocked(self.grid, self.options.get("cost"))
        assert np.array_equal(self.maze.walls, walls)
        if not walls.all():
            start, *goals = oracle.open_cells(self.rng, walls, 9)
            expected = oracle.distances(self.grid, start, **self.options)[tuple(np.transpose(goals))]
            assert np.allclose(self.maze.solve_many(start, goals, workers=1).cost, expected, rtol=1e-10, atol=0)
            oracle.check(self.maze.solve(start, goals[:2]), self.grid, start, goals[:2], **self.options)


def test_edits_preparation_and_queries_in_any_order(backend, monkeypatch):
    monkeypatch.setattr("mazefast._map.landmarks.MIN_SIDE", 1)
    monkeypatch.setattr("mazefast._map.prepare.MAX_GUIDED_WORK", np.inf)
    run_state_machine_as_test(
        EditsAndQueries, settings=settings(max_examples=60 if backend == "c" else 20, stateful_step_count=12)
    )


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
        ([(0.5, 0), (1, 1)], {"wall": True}, "must be whole numbers"),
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
    assert not maze.walls.any()
    assert maze.cost is None
    assert solution.marked().max() == 2


def test_earlier_results_keep_their_answers_or_say_they_are_stale():
    maze = Maze(np.zeros((1, 4)))
    solution, field, walls = maze.solve((0, 0), (0, 3)), maze.field((0, 3)), maze.walls
    maze.update((0, 1), wall=True)
    assert solution.steps == 3
    assert not walls.any()
    assert not maze.solve((0, 0), (0, 3))
    assert field.distance[0, 0] == 3
    assert field.direction[0, 0].tolist() == [0, 1]
    assert field.path_from((0, 1)).steps == 2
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
    assert np.array_equal(twin.walls, maze.walls)
    assert np.array_equal(twin.cost, maze.cost)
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
            assert is_made or np.array_equal(maze.walls, before)
            assert (maze.cost is not None) == bool(is_made and cost)
            oracle.check(maze.solve((1, 7), (5, 7)), maze.walls, (1, 7), (5, 7), True, maze.cost)
        finally:
            sys.settrace(tracer)
    assert lines > 20


def test_a_list_of_cells_is_edited_in_its_order():
    maze = Maze(np.zeros((3, 4)))
    maze.update([(2, 3), (0, 1)], wall=[True, False], cost=[2, 7])
    assert np.argwhere(maze.walls).tolist() == [[2, 3]]
    assert (maze.cost[2, 3], maze.cost[0, 1]) == (2, 7)
    with pytest.raises(MazeError, match=r"where\[1\] \(3, 0\) is outside"):
        maze.update([(0, 0), (3, 0)], wall=True)


@pytest.mark.accelerated
def test_a_room_whose_corners_all_see_each_other_gets_no_index(monkeypatch):
    monkeypatch.setattr(mazefast._map.prepare, "INDEX_WORK", 10**6)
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
    with pytest.raises(MazeError, match="mask must be of bools"):
        maze.update(np.eye(3, 2, dtype=int), wall=True)


def test_an_end_that_an_edit_has_walled_is_not_told_to_invert():
    maze = Maze(np.zeros((2, 2)), start=(0, 0), goal=(1, 1))
    maze.update((0, 0), wall=True)
    for ends in ((), ((0, 0), (1, 1))):
        with pytest.raises(MazeError, match=r"start \(0, 0\) is on a wall$"):
            maze.solve(*ends)


@pytest.mark.accelerated
@pytest.mark.parametrize("step_cost", ["entered", "mean"])
@pytest.mark.parametrize("diagonal", oracle.RULES)
def test_landmarks_stay_true_as_doors_open_and_costs_fall_and_come_back_whole(diagonal, step_cost, monkeypatch):
    monkeypatch.setattr("mazefast._map.prepare.MAX_GUIDED_WORK", np.inf)
    rng = np.random.default_rng(0)
    grid, cost = np.zeros((60, 70), bool), rng.uniform(2, 30, (60, 70))
    grid[:55, 20:22] = grid[5:, 45] = grid[30, 50:] = grid[30:, 50] = True
    maze = Maze(grid, cost=cost, diagonal=diagonal, step_cost=step_cost).prepare()
    for where, change in [
        (np.s_[3, 20:22], {"wall": False}),
        ((58, 45), {"wall": False}),
        ((30, 60), {"wall": False}),
        (np.s_[10:50, 30], {"cost": 0}),
    ]:
        edited = {"wall": grid.copy(), "cost": cost.copy()}
        for name, value in change.items():
            edited[name][where] = value
        maze.update(where, **change)
        assert maze._shared.grid_map.landmarks.slack.any()
        for start in oracle.open_cells(rng, grid, 4):
            goals = oracle.open_cells(rng, edited["wall"], 60)
            expected = oracle.distances(edited["wall"], start, diagonal, edited["cost"], step_cost=step_cost)
            assert np.allclose(maze.solve_many(start, goals).cost, expected[tuple(np.transpose(goals))], rtol=1e-12)
        maze.update(where, wall=grid, cost=cost)
        assert not maze._shared.grid_map.landmarks.slack.any()
        assert maze.solve((0, 0), (0, 9)).method == "astar"
    maze.update(rng.random(grid.shape) < 0.3, cost=1)  # so large that they are dropped
    assert maze._shared.grid_map.landmarks is None
    assert maze.prepare()._shared.grid_map.landmarks is not None


@pytest.mark.accelerated
@pytest.mark.parametrize("seed", range(24))
def test_landmarks_stay_true_as_tunnels_are_dug_and_filled_in_any_order(seed, monkeypatch):
    monkeypatch.setattr("mazefast._map.prepare.MAX_GUIDED_WORK", np.inf)
    rng, diagonal = np.random.default_rng(seed), oracle.RULES[seed % 4]
    grid, cost = np.zeros((60, 70), bool), rng.uniform(2, 30, (60, 70))
    grid[:57, 30 : 32 + seed % 6] = True
    maze = Maze(grid, cost=cost, diagonal=diagonal).prepare()
    for turn in range(24):
        row, col = rng.integers((2, 28), (5, 38))
        where, wall = np.s_[row : row + 1 + turn % 2, col : col + rng.integers(1, 7)], turn % 4 == 3
        maze.update(where, wall=wall)
        grid[where] = wall
        maze = pickle.loads(pickle.dumps(maze)) if turn == 12 else maze
        landmarks, layout = maze._shared.grid_map.landmarks, maze._shared.grid_map.layout
        table = np.stack([layout.unpadded(column.copy()) for column in landmarks.table.T], -1).astype(int)
        bounds = (np.where(table == 32767, 0, table) - table[0, 20] - 1 - landmarks.slack).max(-1) * landmarks.unit
        assert (bounds <= oracle.distances(grid, (0, 20), diagonal, cost)).all()


@pytest.mark.accelerated
@pytest.mark.parametrize("diagonal", oracle.RULES)
def test_hub_labels_are_made_only_where_they_fit_and_change_no_cost(diagonal, monkeypatch):
    rng = np.random.default_rng(1)
    grid = np.kron(rng.random((20, 25)) < 0.25, np.ones((5, 4), bool))
    ends = oracle.open_cells(rng, grid, 900), oracle.open_cells(rng, grid, 900)
    labeled = Maze(grid, diagonal=diagonal).prepare()
    monkeypatch.setattr(mazefast._map.prepare, "LABEL_BYTES", 1000)
    bare = Maze(grid, diagonal=diagonal).prepare()
    assert labeled._shared.grid_map.index.labels
    assert not bare._shared.grid_map.index.labels
    expected = Maze(grid, diagonal=diagonal).solve_many(*ends).cost
    for maze in (labeled, bare, pickle.loads(pickle.dumps(labeled))):
        batch = maze.solve_many(*ends)
        assert np.array_equal(batch.cost, expected)
    for solution in filter(None, batch[:60]):
        assert oracle.walk(grid, solution.path, diagonal) == pytest.approx(solution.cost)


@pytest.mark.parametrize("cost", [None, np.full((5, 5), 2)])
def test_an_edit_that_changes_nothing_keeps_solutions_and_what_was_prepared(cost):
    maze = Maze(np.eye(5, k=2), cost=cost, diagonal=True).prepare()
    route, grid_map = maze.solve((0, 0), (4, 4)), maze._shared.grid_map
    maze.update((4, 4), wall=False)
    maze.update(np.s_[:, :], wall=np.eye(5, k=2), cost=cost)
    assert route.waypoints().tolist() == [[0, 0], [4, 4]]
    assert maze._shared.grid_map is grid_map
    maze.update([(4, 4), (4, 0)], wall=[False, True])
    with pytest.raises(MazeError, match="stale"):
        route.waypoints()


def test_method_names_what_answered_when_no_search_set_out(accelerated):
    grid = np.zeros((300, 300), bool)
    grid[297, 297:] = grid[297:, 297] = True
    assert Maze(grid).prepare().solve((0, 0), (299, 299), method="dfs").method == "index"
    assert Maze(grid).solve((0, 0), (299, 299)).method == "bfs" or not accelerated


@pytest.mark.accelerated
def test_landmarks_are_kept_only_where_they_save_work():
    rng, (rows, cols) = np.random.default_rng(1), np.indices((300, 300))
    winding = (rows % 3 == 2) & ~np.where(rows // 3 % 2, cols < 1, cols >= 299)
    for grid, are_kept in (winding, False), (np.zeros((32, 9000)), False), (np.zeros((300, 300)), True):
        maze = Maze(grid, cost=rng.uniform(1, 9, grid.shape), diagonal=True).prepare()
        assert (maze._shared.grid_map.landmarks is not None) == are_kept


@pytest.mark.parametrize("name", ["wall", "cost"])
def test_a_masked_value_in_an_update_makes_a_wall(name):
    for where, value in (np.s_[:, :], np.ma.array([[0.0, np.nan, 0.0]], mask=[[0, 1, 0]])), ((0, 1), np.ma.masked):
        maze = Maze(None, cost=[[1, 1, 1]])
        maze.update(where, **{name: value})
        assert maze.walls.tolist() == [[False, True, False]]


@pytest.mark.parametrize("cells", [{(0, 0), (1, 2)}, [(0.0, 0.0), (1.0, 2.0)]], ids=str)
def test_an_update_takes_the_cells_that_a_query_takes(cells):
    maze = Maze(np.zeros((3, 4)))
    maze.update(cells, wall=True)
    assert np.argwhere(maze.walls).tolist() == [[0, 0], [1, 2]]
