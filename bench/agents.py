"""Many agents, on the maps and scenarios of the Moving AI benchmark."""

import math
import time
from functools import partial
from typing import Any

import numpy as np
import pymapf
from w9_pathfinding import envs, mapf

import mazefast
from mazefast._read.movingai import read_scenarios

from . import baselines, crowds, grids
from .measure import best_time, heading, peak_memory, row, timed, times_as_fast

Problem = tuple[mazefast.Maze, np.ndarray, np.ndarray]
SECONDS = 2
TICKS = 400


def _problem(name: str, count: int) -> Problem:
    (file,) = grids.data_files(f"agents/{name}-{'10000agents' if count > 1000 else 'random'}-1.scen")
    rows = read_scenarios(file)[:count]
    maze = mazefast.Maze(mazefast.load(file.with_name(f"{name}.map")), diagonal=False)
    return maze, np.array([each.start for each in rows]), np.array([each.goal for each in rows])


def _checked(plan: mazefast.Plan) -> mazefast.Plan:
    """No wall, jump, shared cell or swap. Two agents that swap have steps with the same middle."""
    assert not plan.maze.walls[tuple(plan.positions.T)].any()
    assert (np.abs(np.diff(plan.positions, axis=0)).sum(axis=2) <= 1).all()
    cells = plan.positions @ np.array([2 * plan.maze.shape[1], 1], np.int32)
    for places in cells, cells[1:] + cells[:-1]:
        assert np.diff(np.sort(places, axis=1), axis=1).all()
    return plan


def _table_time(maze: mazefast.Maze, goals: np.ndarray) -> float:
    """Of one table of distances in numba."""
    calls = [
        baselines.field(grids.Case("", maze.walls.view(np.uint8), *[tuple(goal)] * 2)).call for goal in goals[:200]
    ]
    calls[0]()
    return best_time(lambda: [len(call()) for call in calls])[0] / len(calls)


def _first_plans() -> None:
    heading("The first plan (ms)", "map", "agents", "mazefast", "cost over the bound", "share of a numba table each")
    for file in grids.data_files("agents/*.map"):
        for count in (200, 1000, *[10000] * (file.stem == "warehouse-20-40-10-2-2")):
            maze, starts, goals = _problem(file.stem, count)
            if len(starts) == count:
                seconds, plan = best_time(partial(maze.solve_agents, starts, goals, time_limit=30))
                over = _checked(plan).cost / plan.lower_bound if plan else "no plan"
                row(file.stem, count, 1000 * seconds, over, seconds / (count * _table_time(maze, goals)))
    maze, starts, goals = _problem("warehouse-20-40-10-2-2", 10000)
    print(f"\n10,000 agents take {peak_memory(partial(maze.solve_agents, starts, goals))[0] / 1e6:.0f} MB at most.")


def _by_pymapf(maze: mazefast.Maze, starts: np.ndarray, goals: np.ndarray) -> float:
    ends = enumerate(zip(starts.tolist(), goals.tolist(), strict=True))
    agents = [pymapf.Agent(str(number), start=tuple(start), goal=tuple(goal)) for number, (start, goal) in ends]
    problem = pymapf.MAPFProblem(pymapf.GridMap(maze.walls.tolist()), agents)
    runs = [best_time(partial(pymapf.solve, problem, name)) for name in ("lacam", "pibt")]
    return min((seconds for seconds, found in runs if found and found.is_valid()), default=math.nan)


def _by_w9(maze: mazefast.Maze, starts: np.ndarray, goals: np.ndarray) -> float:
    grid = envs.Grid(np.where(maze.walls, -1, 1).tolist(), edge_collision=True)
    ends: list[Any] = [list(map(tuple, cells[:, ::-1].tolist())) for cells in (starts, goals)]
    finders = mapf.HCAStar(grid), mapf.WHCAStar(grid)
    runs = [best_time(partial(finder.mapf, *ends, max_length=4 * sum(maze.shape))) for finder in finders]
    return min((seconds for seconds, paths in runs if paths), default=math.nan)


def _peers() -> None:
    heading("Against other solvers (ms)", "map", "agents", "mazefast", "pymapf", "ratio", "w9-pathfinding", "ratio")
    for name, count in [
        *(("random-32-32-20", count) for count in (5, 50, 200)),
        ("empty-48-48", 200),
        ("room-64-64-8", 50),
        ("warehouse-10-20-10-2-1", 50),
        *(("Paris_1_256", count) for count in (5, 50)),
    ]:
        maze, *ends = _problem(name, count)
        ours, cells = best_time(partial(maze.solve_agents, *ends))[0], []
        for theirs in _by_pymapf(maze, *ends), _by_w9(maze, *ends):
            cells += ["no plan" if math.isnan(theirs) else 1000 * theirs, times_as_fast(theirs, ours)]
        row(name, count, 1000 * ours, *cells)


def _few_agents() -> None:
    heading("Against the cheapest plan, by w9-pathfinding's CBS", "map", "agents", "our cost", "refined", "the least")
    for count in (5, 10, 15):
        maze, starts, goals = _problem(name := "random-32-32-20", count)
        grid = envs.Grid(np.where(maze.walls, -1, 1).tolist(), edge_collision=True)
        ends: list[Any] = [list(map(tuple, cells[:, ::-1].tolist())) for cells in (starts, goals)]
        least = sum(len(path) - 1 for path in mapf.CBS(grid).mapf(*ends, max_time=30))
        row(name, count, *(maze.solve_agents(starts, goals, improve=rounds).cost for rounds in (0, 1000)), least)


def _refinement() -> None:
    heading("Cost over the lower bound", "map", "agents", "first plan", f"after {SECONDS} s", "rounds a second")
    for name, count in (
        ("random-32-32-20", 200),
        ("room-64-64-8", 300),
        ("warehouse-10-20-10-2-1", 500),
        ("Paris_1_256", 1000),
    ):
        maze, *ends = _problem(name, count)
        first, plan = maze.solve_agents(*ends), maze.solve_agents(*ends, improve=10**9, time_limit=SECONDS)
        rate = 5000 / timed(partial(maze.solve_agents, *ends, improve=5000))[0]
        row(name, count, first.cost / first.lower_bound, _checked(plan).cost / plan.lower_bound, rate)


def _ticks() -> None:
    heading(
        "A crowd's tick, with a new goal for each agent that arrives (ms)",
        "map",
        "agents",
        "tick",
        "new goals",
        "in numba tables",
    )
    for count in (1000, 10000):
        maze, starts, goals = _problem(name := "warehouse-20-40-10-2-2", count)
        crowd, floor, rng = maze.crowd(starts, goals), np.argwhere(~maze.walls), np.random.default_rng(1)
        seconds, arrivals = np.zeros(TICKS), np.zeros(TICKS)
        for tick in range(TICKS):
            arrived = np.flatnonzero((crowd.positions == crowd.goals).all(axis=1))
            new_goals, began = rng.choice(floor, len(arrived)), time.perf_counter()
            crowd.retarget(arrived, new_goals)
            crowd.step()
            seconds[tick], arrivals[tick] = time.perf_counter() - began, len(arrived)
        mean = float(seconds[TICKS // 2 :].mean())
        row(name, count, 1000 * mean, float(arrivals[TICKS // 2 :].mean()), mean / _table_time(maze, goals))


def run() -> None:
    if grids.data_files("agents/*.map"):
        _first_plans()
        _peers()
        _few_agents()
        _refinement()
        _ticks()
        crowds.edits()
        crowds.lanes()
        crowds.long_runs()
