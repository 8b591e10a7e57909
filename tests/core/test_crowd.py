"""Crowds, against a checker that shares no code with them."""

import os
import pickle
import signal

import numpy as np
import pytest
from scipy.sparse import csgraph

from mazefast import EndpointError, Maze, MazeError, generate
from mazefast._internal import grid_map_of, maze_on
from mazefast._map.view import MapView

from support import agents, oracle
from support.agents import KINDS, problem


@pytest.mark.parametrize("kind", KINDS)
def test_a_crowd_never_collides_as_goals_change_and_doors_open(kind, backend):
    grid, options, starts, goals = problem(kind, 5, (8, 12 if backend == "c" else 8), 0.4)
    rng, maze = np.random.default_rng(0), Maze(grid, **options)
    crowd, moves, arrivals = maze.crowd(starts, goals), agents.moves_of(grid, options), 0
    for tick in range(1000 if backend == "c" else 60):
        cells = agents.as_cells(crowd.positions)
        if tick % 50 == 49 and (door := tuple(rng.integers(grid.shape).tolist())) not in cells:
            grid[door] ^= True
            maze.update(door, wall=grid[door])
            moves = agents.moves_of(grid, options)
        assert agents.fault_in(cells, agents.as_cells(crowd.step()), moves, grid.shape) is None, tick
        arrived = (crowd.positions == crowd.goals).all(axis=1)
        crowd.retarget(arrived, rng.choice(np.argwhere(~grid), arrived.sum()))
        arrivals += arrived.sum()
    assert arrivals > len(starts)


@pytest.mark.parametrize("diagonal", [False, True])
def test_an_army_waits_for_a_door_passes_it_and_comes_to_rest(diagonal):
    grid = np.zeros((11, 21), bool)
    grid[:, 8] = True
    maze, starts = Maze(grid, diagonal=diagonal), np.argwhere(np.ones((6, 4)))
    army = maze.crowd(starts, (5, 17))
    assert np.array_equal(army.step(), starts)
    maze.update((5, 8), wall=False)
    for _ in range(120):
        army.step()
    assert np.abs(army.positions - (5, 17)).sum(axis=1).max() <= 7
    assert np.array_equal(army.positions, army.step())
    assert np.count_nonzero(army._answer.guide.goal_of) == 1


def test_an_agent_steps_off_a_cell_that_becomes_a_wall():
    maze = Maze([[0, 0, 0]])
    crowd = maze.crowd([(0, 0), (0, 1)], [(0, 0), (0, 1)])
    maze.update((0, 0), wall=True)
    assert [crowd.step().tolist() for _ in range(3)][-1] == [[0, 1], [0, 2]]


def test_a_crowd_takes_more_goals_than_it_began_with_and_goes_on_from_a_pickle():
    grid, _, starts, goals = problem("four", 3, (12, 12), 0.3)
    crowd = Maze(grid).crowd(starts, goals[0])
    crowd.step()
    crowd.retarget(np.arange(len(starts)), goals)
    crowd.step()
    copy = pickle.loads(pickle.dumps(crowd))
    assert all(np.array_equal(copy.step(), crowd.step()) for _ in range(60))
    assert (crowd.positions == goals).all(axis=1).mean() > 0.7


@pytest.mark.parametrize(("given", "message"), [(2, "no agent 2"), ([-1], "no agent -1"), ([0.5], "must be a number")])
def test_retarget_refuses_strangers(given, message):
    with pytest.raises(MazeError, match=message):
        Maze([[0, 0, 0]]).crowd([(0, 0), (0, 1)], (0, 2)).retarget(given, (0, 0))


def warehouse(rows, cols):
    """Return shelves of 2 x 5 cells, with aisles one cell wide."""
    return (np.arange(rows)[:, None] % 3 > 0) & (np.arange(cols) % 6 > 0)


def work(maze, count, ticks, seed=0, **options):
    """Give each agent a new goal as it arrives. Return the deliveries of each tick, and the longest wait."""
    rng, floor = np.random.default_rng(seed), np.argwhere(~maze.walls)
    crowd = maze.crowd(rng.permutation(floor)[:count], rng.choice(floor, count), seed=seed, **options)
    deliveries, since, wait = np.zeros(ticks), np.zeros(count), 0
    for tick in range(ticks):
        arrived = (crowd.step() == crowd.goals).all(axis=1)
        wait, since[arrived], deliveries[tick] = max(wait, tick - since.min()), tick, arrived.sum()
        crowd.retarget(arrived, rng.choice(floor, arrived.sum()))
    return deliveries, wait


LEVELS = {
    "aisles": lambda: Maze(warehouse(22, 43)),
    "dead ends": lambda: Maze(generate(10, 10, seed=1, loops=0.2).walls),
    "diagonals": lambda: Maze(generate(10, 10, seed=2, loops=0.3).walls, diagonal="squeeze"),
    "costs": lambda: Maze(warehouse(16, 31), cost=np.random.default_rng(0).integers(1, 4, (16, 31))),
}


@pytest.mark.parametrize("name", LEVELS)
def test_a_crowd_keeps_delivering(name, backend):
    maze, ticks = LEVELS[name](), 4000 if backend == "c" else 800
    count = np.count_nonzero(~maze.walls) // (5 if backend == "c" else 12)
    deliveries, wait = work(maze, count, ticks)
    alone = work(maze, 1, ticks)[0].mean()
    assert deliveries[-ticks // 3 :].mean() > max(0.7 * deliveries[: ticks // 3].mean(), 0.2 * count * alone)
    assert wait < min(25 / alone, 0.7 * ticks)


@pytest.mark.compiled
def test_lanes_help_in_narrow_aisles():
    without, with_lanes = (work(Maze(warehouse(31, 61)), 250, 1000, lanes=lanes)[0].sum() for lanes in (False, True))
    assert with_lanes > 1.3 * without


@pytest.mark.parametrize("options", [{}, {"wrap": True}])
def test_a_lone_agent_takes_the_lane_that_runs_its_way(options):
    maze = Maze(np.zeros((4, 21)), **options)
    for start, goal, lane in ((1, 2), (1, 10), 0), ((2, 11), (2, 3), 1):
        crowd = maze.crowd([start], goal, lanes=True)
        way = np.array([start, *(crowd.step()[0] for _ in range(14))])
        assert np.count_nonzero((np.diff(way[:, 1]) != 0) & (way[1:, 0] % 2 == lane)) >= 7
        assert tuple(way[-1]) == goal


def small_cases(count):
    rng = np.random.default_rng(0)
    while count:
        grid = rng.random(rng.integers(3, 9, 2)) < rng.uniform(0.1, 0.45)
        regions = csgraph.connected_components(oracle.graph(grid), False)[1].reshape(grid.shape)
        if len(floor := np.argwhere(regions == np.bincount(regions.ravel()).argmax())) >= 6:
            agent_count = rng.integers(2, min(8, len(floor) // 2) + 1)
            ends = [rng.permutation(floor)[:agent_count] for _ in range(2)]
            is_quick_to_tell = agent_count < 4 or len(floor) <= 9
            if is_quick_to_tell and Maze(grid).solve_agents(*ends, time_limit=None):
                count -= 1
                yield grid, *ends


def test_a_small_crowd_gets_home_if_there_is_a_plan(backend):
    shelves, comb = np.zeros((5, 9), bool), np.zeros((3, 5), bool)
    shelves[1::2, 1:-1] = comb[1:, 1::2] = True
    known = [
        (shelves, [(1, 8), (2, 1), (2, 7)], [(2, 7), (0, 7), (2, 4)]),
        (comb, [(2, 0), (2, 4), (0, 0)], [(1, 2), (2, 0), (0, 1)]),
    ]
    for number, (grid, starts, goals) in enumerate([*known * 5, *small_cases(300 if backend == "c" else 20)]):
        crowd, moves = Maze(grid).crowd(starts, goals, seed=number), agents.moves_of(grid, {})
        for _ in range(1000):
            cells = agents.as_cells(crowd.positions)
            assert agents.fault_in(cells, agents.as_cells(crowd.step()), moves, grid.shape) is None
            if np.array_equal(crowd.positions, goals):
                break
        assert np.array_equal(crowd.step(), goals), (grid, starts)


def test_stalled_shows_a_jam_that_nothing_clears():
    jam = Maze([[0, 0, 0, 0]]).crowd([(0, 0), (0, 3)], [(0, 2), (0, 1)])
    free = Maze(np.zeros((2, 200))).crowd([(0, 0), (0, 1), (1, 0)], [(0, 199), (0, 1), (1, 0)])
    for _ in range(150):
        jam.step(), free.step()
        assert free.stalled.max() < 3
    assert jam.stalled.max() > 50


@pytest.mark.parametrize("kind", KINDS)
def test_no_collision_as_agents_come_go_and_are_held(kind, backend):
    grid, options, starts, goals = problem(kind, 2, (8, 10), 0.3)
    rng, maze, floor = np.random.default_rng(0), Maze(grid, **options), np.argwhere(~grid)
    crowd, moves = maze.crowd(starts, goals, lanes=len(kind) % 3 == 0), agents.moves_of(grid, options)
    is_held, arrivals = np.zeros(len(starts), bool), 0
    for tick in range(600 if backend == "c" else 60):
        before = crowd.positions
        assert agents.fault_in(agents.as_cells(before), agents.as_cells(crowd.step()), moves, grid.shape) is None, tick
        assert np.array_equal(crowd.positions[is_held], before[is_held])
        assert np.array_equal(crowd.goals, goals)
        arrived = (crowd.positions == goals).all(axis=1) & ~is_held
        leaving, arrivals = np.flatnonzero(arrived | (rng.random(len(goals)) < 0.01)), arrivals + arrived.sum()
        leaving = leaving[: len(goals) - 1]
        crowd.remove(leaving)
        goals, is_held = np.delete(goals, leaving, axis=0), np.delete(is_held, leaving)
        start, goal = rng.choice(floor, 2)
        if len(goals) < len(starts) and not (crowd.positions == start).all(axis=1).any():
            crowd.add(start, goal)
            goals, is_held = np.append(goals, [goal], axis=0), np.append(is_held, False)
        flips = rng.random(len(goals)) < np.where(is_held, 0.06, 0.01)
        crowd.hold(flips & ~is_held)
        crowd.retarget(flips & is_held, goals[flips & is_held])
        is_held ^= flips
        if tick % 40 == 39:
            copy = pickle.loads(pickle.dumps(crowd))
            assert np.array_equal(copy.stalled, crowd.stalled)
            crowd = copy
    assert arrivals > (60 if backend == "c" else 3)


@pytest.mark.parametrize("diagonal", [False, True])
def test_an_agent_goes_round_those_that_are_held_for_long(diagonal):
    crowd = Maze(np.zeros((5, 9)), diagonal=diagonal).crowd([(2, 0), (1, 4), (2, 4), (3, 4)], [(2, 8), *[(0, 0)] * 3])
    crowd.hold([1, 2, 3])
    assert [crowd.step().tolist() for _ in range(60)][-1] == [[2, 8], [1, 4], [2, 4], [3, 4]]
    crowd.retarget(2, (2, 0))
    assert [crowd.step().tolist() for _ in range(4)][-1] == [[2, 8], [1, 4], [2, 0], [3, 4]]


def test_walkers_leave_by_one_door_and_a_crowd_may_be_empty():
    crowd, counts = Maze([[0] * 5]).crowd([(0, 0), (0, 1), (0, 2)], (0, 4)), []
    for _ in range(5):
        crowd.remove((crowd.step() == crowd.goals).all(axis=1))
        counts.append(len(crowd.positions))
    assert (counts, crowd.step().shape, crowd.stalled.shape) == ([3, 2, 1, 0, 0], (0, 2), (0,))
    crowd = pickle.loads(pickle.dumps(crowd))
    crowd.add([(0, 0), (0, 1)], (0, 3))
    with pytest.raises(EndpointError, match=r"agent 1 stands on the start \(0, 1\)"):
        crowd.add([(0, 4), (0, 1)], (0, 0))
    assert crowd.step().tolist() == [[0, 1], [0, 2]]


def test_the_same_seed_gives_the_same_ticks_through_jams_and_pickles():
    comb = Maze([[0, 0, 0, 0, 0], [0, 1, 0, 1, 0], [0, 1, 0, 1, 0]])
    ends = [(2, 0), (2, 4), (0, 0), (1, 0), (2, 2)], [(1, 2), (2, 0), (0, 1), (2, 4), (1, 4)]
    crowd, copy = comb.crowd(*ends, seed=3), comb.crowd(*ends, seed=3)
    for _ in range(300):
        assert np.array_equal(crowd.step(), (copy := pickle.loads(pickle.dumps(copy))).step())
    assert np.array_equal(crowd.positions, ends[1])


@pytest.mark.compiled
@pytest.mark.parametrize("kind", [*KINDS, "lanes"])
def test_mended_tables_equal_new_ones(kind):
    grid, options, starts, goals = problem("four" if kind == "lanes" else kind, 1, (30, 40), 0.01)
    rng, maze, mended = np.random.default_rng(0), Maze(grid, **options), 0
    crowd = maze.crowd(starts, goals, lanes=kind == "lanes")
    for _ in range(80):
        corner = rng.integers(grid.shape)
        where = tuple(slice(along, along + rng.integers(1, 3)) for along in corner)
        cost = {"cost": int(rng.integers(0, 9))} if "cost" in options else {}
        maze.update(where, wall=bool(rng.random() < 0.35), **cost)
        guide = crowd._answer.follow(grid_map_of(maze))
        tables, layout = guide.tables, guide.copy.layout
        for row in np.flatnonzero(guide.goal_of):
            goal, mended = tuple(layout.cells_at(guide.goal_of[row]).tolist()), mended + 1
            true = (maze_on(MapView(tables.grid_map)) if kind == "lanes" else maze).field(goal).distance * tables.scale
            if tables.are_wide:
                table = layout.unpadded(tables.rows[row].view(np.float32))
                np.testing.assert_allclose(table[~maze.walls], true[~maze.walls], rtol=1e-4, atol=1e-30)
            else:
                bits = layout.unpadded(np.unpackbits(tables.rows[row], bitorder="little"))
                assert np.array_equal(bits[true < np.inf], true[true < np.inf].astype(int) >> 1 & 1)
        crowd.step()
    assert mended > 20 * len(goals)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_forked_in_the_middle_of_a_tick_can_use_its_crowd():
    crowd = Maze([[0, 0]]).crowd([(0, 0)], (0, 1))
    with crowd._answer.lock:
        if not (child := os.fork()):
            signal.alarm(20)
            os._exit(crowd.step().tolist() != [[0, 1]])
    assert os.waitpid(child, 0)[1] == 0


def after(crowd, ticks):
    return [crowd.step().tolist() for _ in range(ticks)][-1]


def test_an_agent_goes_round_the_queue_for_a_station(backend):
    crowd = Maze([[0] * 5, [0, 1, 1, 1, 0], [0] * 5]).crowd([(0, 2), (0, 1), (0, 0)], [(0, 2), (0, 2), (0, 3)])
    crowd.hold(0)
    assert after(crowd, 200) == [[0, 2], [0, 1], [0, 3]]


def test_agents_still_gather_at_a_station_that_others_go_round(backend):
    crowd = Maze(np.zeros((5, 30))).crowd([(2, 2), (2, 1), (2, 29)], [(2, 2), (2, 5), (2, 2)])
    crowd.hold(0)
    _, passer, next_in_line = after(crowd, 60)
    assert passer == [2, 5]
    assert np.abs(np.subtract(next_in_line, 2)).sum() == 1
    crowd.retarget(0, (4, 20))
    assert after(crowd, 40) == [[4, 20], [2, 5], [2, 2]]


@pytest.mark.parametrize("goal", [[0, 0], [0, 6]])
def test_a_door_that_closes_on_an_agent_leaves_it_on_the_side_of_its_goal(goal, backend):
    for seed in range(10):
        maze = Maze(np.zeros((1, 7)))
        crowd = maze.crowd([(0, 3)], goal, seed=seed)
        maze.update((0, 3), wall=True)
        assert after(crowd, 3) == [goal]


def test_a_pickle_made_while_an_agent_is_on_a_wall_goes_on_alike():
    for seed in range(40):
        maze = Maze(np.zeros((3, 5)))
        crowd = maze.crowd([(0, 3), (1, 1), (1, 4), (0, 2)], [(1, 0), (2, 3), (1, 2), (2, 4)], seed=seed)
        maze.update(tuple(crowd.step()[0]), wall=True)
        assert after(pickle.loads(pickle.dumps(crowd)), 2) == after(crowd, 2)


def test_new_agents_are_named_by_the_numbers_that_they_would_take():
    with pytest.raises(EndpointError, match="agents 1 and 2 have the same start"):
        Maze([[0, 0, 0]]).crowd([(0, 0)], (0, 2)).add([(0, 1), (0, 1)], (0, 2))


def test_tables_of_a_large_maze_are_mended_rightly_and_not_made_anew(backend):
    side = 301 if backend == "c" else 41
    walls = generate(side // 2, side // 2, seed=1).walls.copy()
    walls[1:-1:30, 1:-1] = False
    rng, maze = np.random.default_rng(0), Maze(walls)
    rooms = 2 * rng.permutation(np.argwhere(np.ones((side // 2, side // 2)))) + 1
    crowd, kept = maze.crowd(rooms[:4], rooms[4:8]), 0
    crowd.step()
    for number, cell in enumerate(rooms[8:38].repeat(2, axis=0)):
        maze.update(tuple(cell), wall=number % 2 == 0)
        guide = crowd._answer.follow(grid_map_of(maze))
        for row in np.flatnonzero(guide.goal_of):
            layout, kept = guide.copy.layout, kept + 1
            true = maze.field(tuple(layout.cells_at(guide.goal_of[row]).tolist())).distance
            bits = layout.unpadded(np.unpackbits(guide.tables.rows[row], bitorder="little"))
            assert np.array_equal(bits[true < np.inf], true[true < np.inf].astype(int) >> 1 & 1)
        crowd.step()
    assert kept > 120 or backend == "python"  # The fallback makes its tables anew.
