"""Plans and crowds, against a checker that shares no code with them."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.sparse import csgraph

from mazefast import EndpointError, Maze, MazeError, generate, load
from mazefast._read.movingai import read_scenarios

from support import agents, oracle

KINDS = {
    "four": {},
    "oblong": {"spacing": (1, 3)},
    "strict": {"diagonal": True},
    "cut": {"diagonal": "cut"},
    "squeeze": {"diagonal": "squeeze"},
    "hex rows": {"moves": "hex-odd-r"},
    "hex columns": {"moves": "hex-even-q", "wrap": (True, False)},
    "wrap": {"wrap": True},
    "wrap, squeeze": {"wrap": True, "diagonal": "squeeze"},
    "costs": {"cost": "digits"},
    "free cells": {"cost": "zeros", "diagonal": True},
    "wide costs": {"cost": "wide", "step_cost": "mean"},
    "volume": {},
    "volume, strict": {"diagonal": True},
    "volume, squeeze, wrap": {"diagonal": "squeeze", "wrap": True},
}


def problem(kind, seed, shape, share):
    """A map, its options, and starts and goals for a share of the cells in its largest region."""
    rng, options = np.random.default_rng(seed), dict(KINDS[kind])
    grid = rng.random((3, 4, shape[1] // 2) if "volume" in kind else shape) < 0.2
    if "cost" in options:
        options["cost"] = oracle.random_cost(rng, grid, options["cost"])
    regions = csgraph.connected_components(oracle.graph(grid, **options), False)[1].reshape(grid.shape)
    cells = np.argwhere(regions == np.bincount(regions[~grid]).argmax())
    starts, goals = (rng.permutation(cells)[: max(int(share * len(cells)), 1)] for _ in range(2))
    return grid, options, starts, goals


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", KINDS)
def test_a_plan_has_no_collision_and_improves(kind, seed, backend):
    grid, options, starts, goals = problem(kind, seed, *(((14, 70), 0.25) if backend == "c" else ((8, 10), 0.2)))
    maze = Maze(grid, **options)
    first, better = (maze.solve_agents(starts, goals, improve=n, seed=seed, time_limit=None) for n in (0, 60))
    for plan in first, better:
        agents.check_plan(plan, grid, starts, goals, **options)
    moves = agents.moves_of(grid, options)
    steps = [agents.fewest_steps(moves, *pair) for pair in zip(*map(agents.as_cells, (starts, goals)), strict=True)]
    assert sum(steps) == first.lower_bound == better.lower_bound <= better.cost <= first.cost
    assert better.cost < first.cost or first.cost < 1.1 * first.lower_bound or "cost" in options


@pytest.mark.parametrize("kind", ["four", "cut", "squeeze", "hex rows", "wrap", "costs"])
def test_impossible_agrees_with_brute_force(kind):
    verdicts = set()
    for seed in range(30):
        rng, options = np.random.default_rng(seed), dict(KINDS[kind])
        grid = rng.permutation([True] * 6 + [False] * 6).reshape(3, 4)
        if "cost" in options:
            options["cost"] = rng.integers(1, 9, grid.shape)
        regions = Maze(grid, **options).regions()
        cells = np.argwhere(regions == np.bincount(regions[~grid]).argmax())
        starts, goals = (rng.permutation(cells)[: 2 + seed % 3] for _ in range(2))
        plan = Maze(grid, **options).solve_agents(starts, goals, time_limit=None)
        verdicts.add(plan.found)
        assert plan.found == agents.is_possible(grid, starts, goals, **options), seed
        if plan:
            agents.check_plan(plan, grid, starts, goals, **options)
        else:
            assert plan.reason.startswith("impossible")
    assert verdicts == {True, False}


def test_out_of_time_is_not_called_impossible():
    grid = np.zeros((12, 12), bool)
    grid[1] = True
    starts = [(0, 0), (0, 1), *np.argwhere(~grid)[12::3].tolist()]
    plan = Maze(grid).solve_agents(starts, [(0, 1), (0, 0), *starts[2:]], time_limit=0.05)
    assert plan.reason.startswith("out of time")
    assert (bool(plan), plan.cost, plan.makespan, plan.positions.shape) == (False, np.inf, None, (0, len(starts), 2))


def test_faults_in_the_ends_name_the_agents():
    maze = Maze([[0, 0, 0, 1, 0]])
    with pytest.raises(EndpointError, match=r"agents 0 and 2 have the same start, \(0, 1\)"):
        maze.solve_agents([(0, 1), (0, 0), (0, 1)], [(0, 0), (0, 1), (0, 2)])
    with pytest.raises(EndpointError, match=r"agents 1 and 2 have the same goal, \(0, 2\).*crowd"):
        maze.solve_agents([(0, 0), (0, 1), (0, 2)], [(0, 0), (0, 2), (0, 2)])
    assert maze.solve_agents([(0, 0), (0, 1)], [(0, 0), (0, 4)]).reason == (
        "impossible: agent 1 at (0, 1) cannot reach its goal (0, 4)"
    )


@pytest.mark.parametrize("method", ["solve_agents", "crowd"])
@pytest.mark.parametrize(
    ("options", "starts", "goals", "message"),
    [
        ({"links": [((0, 0), (1, 2), 1)]}, [(0, 0)], [(0, 1)], "with links"),
        ({"moves": [(0, 1), (1, 2)]}, [(0, 0)], [(0, 1)], "a list of moves"),
        ({"step_cost": lambda here, there, length: length}, [(0, 0)], [(0, 1)], "step_cost function"),
        ({"wrap": True}, [(0, 0)], [(0, 1)], "wrap on an axis of under 3"),
        ({}, [], [], "starts is empty"),
        ({}, [(0, 0), (0, 1), (0, 2)], [(0, 1), (1, 2)], "3 agents but 2 goals"),
        ({}, [(0, 0), (1, 1)], [(0, 1), (0, 2)], r"starts\[1\] \(1, 1\) is on a wall"),
        ({}, {(0, 0), (0, 1)}, [(0, 1), (0, 2)], "has no order"),
    ],
)
def test_what_agents_cannot_do_is_refused_by_name(method, options, starts, goals, message):
    with pytest.raises(MazeError, match=message):
        getattr(Maze([[0, 0, 0], [0, 1, 0]], **options), method)(starts, goals)


def test_tables_that_would_not_fit_are_refused_at_once(monkeypatch):
    monkeypatch.setattr("mazefast._queries.agents.tables.machine_memory", lambda: 1 << 20)
    cells = np.argwhere(np.ones((40, 100)))
    with pytest.raises(MazeError, match=r"tables for 4,000 goals .* bytes"):
        Maze(np.zeros((40, 100))).solve_agents(cells, cells[::-1])


def test_the_same_seed_gives_the_same_plan_in_any_thread():
    grid, _, starts, goals = problem("four", 1, (10, 10), 0.25)
    maze = Maze(grid)
    with ThreadPoolExecutor(3) as pool:
        one, same, other = pool.map(lambda seed: maze.solve_agents(starts, goals, improve=20, seed=seed), (1, 1, 2))
    assert np.array_equal(one.positions, same.positions)
    assert not np.array_equal(one.positions, other.positions)
    copy = pickle.loads(pickle.dumps(one))
    assert (repr(copy), copy.positions.tolist()) == (repr(one), one.positions.tolist())


def test_costs_steer_agents_even_as_a_plan_improves():
    cost = np.ones((9, 12))
    cost[2:, 4:8] = 50
    starts, goals = [(row, 0) for row in range(5, 9)], [(row, 11) for row in range(5, 9)]
    plan = Maze(None, cost=cost).solve_agents(starts, goals, improve=50)
    assert (cost[tuple(plan.positions.T)] == 1).all()


@pytest.mark.compiled
@pytest.mark.parametrize("rooms", [40, 300])
def test_long_ways_through_a_maze(rooms):
    maze = generate(rooms, rooms, seed=2)
    distance = maze.field((1, 1)).distance
    goal = np.unravel_index(np.where(distance < np.inf, distance, 0).argmax(), maze.shape)
    plan = maze.solve_agents([(1, 1)], [goal], improve=5)
    assert plan.cost == plan.lower_bound == distance[goal]


@pytest.mark.compiled
def test_every_real_map_is_solved(data):
    files = sorted(data.glob("agents/*-random-1.scen"))
    assert files
    for file in files:
        rows = read_scenarios(file)[:200]
        maze = Maze(load(file.parent / rows[0].map_name), diagonal=False)
        ends = [row.start for row in rows], [row.goal for row in rows]
        agents.check_plan(maze.solve_agents(*ends, improve=50, time_limit=None), maze.walls, *ends)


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


@pytest.mark.compiled
def test_the_time_limit_holds_in_a_long_corridor():
    corridor = Maze(np.zeros((1, 30_000), bool))
    plan = corridor.solve_agents([(0, 0), (0, 1)], [(0, 29_998), (0, 29_999)], time_limit=0)
    assert plan.reason.startswith("out of time")
