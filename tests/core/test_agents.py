"""Plans, against a checker that shares no code with them."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from mazefast import EndpointError, Maze, MazeError, generate, load
from mazefast._internal import plan_with_progress
from mazefast._read.movingai import read_scenarios

from support import agents
from support.agents import KINDS, problem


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
        ({}, [(0, 0), (0, 1), (0, 2)], [(0, 1), (1, 2)], "2 goals are given for 3 agents"),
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


@pytest.mark.compiled
def test_the_time_limit_holds_in_a_long_corridor():
    corridor = Maze(np.zeros((1, 30_000), bool))
    plan = corridor.solve_agents([(0, 0), (0, 1)], [(0, 29_998), (0, 29_999)], time_limit=0)
    assert plan.reason.startswith("out of time")


@pytest.mark.compiled
@pytest.mark.parametrize("kind", KINDS)
def test_a_plan_improves_without_bitmaps_for_its_ticks(kind, monkeypatch):
    grid, options, starts, goals = problem(kind, 0, (14, 30), 0.25)
    first, by_bitmaps = (Maze(grid, **options).solve_agents(starts, goals, improve=rounds) for rounds in (0, 300))
    monkeypatch.setattr("mazefast._queries.agents.plan.BITMAP_BYTES", 0)
    plan = Maze(grid, **options).solve_agents(starts, goals, improve=300)
    agents.check_plan(plan, grid, starts, goals, **options)
    assert first.cost - plan.cost >= (first.cost - by_bitmaps.cost) / 2


def test_a_plan_is_kept_if_there_is_no_memory_to_improve_it():
    def run_out(done, cost):
        raise MemoryError

    grid, _, starts, goals = problem("four", 0, (8, 10), 0.3)
    agents.check_plan(plan_with_progress(Maze(grid), starts, goals, 10**6, 0, None, run_out), grid, starts, goals)


@pytest.mark.compiled
def test_the_time_limit_holds_while_tables_are_made():
    maze, starts = Maze(np.zeros((800, 800), bool), diagonal=True), [(row, 0) for row in range(8)]
    plan = maze.solve_agents(starts, [(row, 799) for row in range(8)], time_limit=0)
    assert (plan.reason[:11], plan.lower_bound) == ("out of time", 799)  # Only one agent's table was made.


def test_a_plan_needs_an_agent():
    with pytest.raises(EndpointError, match="starts is empty"):
        Maze([[0]]).solve_agents([], [])
