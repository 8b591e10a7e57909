"""What every result has in common, and the calls that must agree with one another."""

import gc
import inspect
import io
import pickle
import tracemalloc

import numpy as np
import pytest

import mazefast
from mazefast import Maze, MazeError, rules, solve

from support import oracle

WALLS = mazefast.generate(4, 5, seed=3, loops=0.4).walls
START, GOAL = (1, 1), (7, 9)
QUERIES = {
    "solution": lambda maze: maze.solve(START, GOAL),
    "solutions": lambda maze: maze.solve_many(START, [GOAL, (1, 9)]),
    "field": lambda maze: maze.field(GOAL),
    "continuous field": lambda maze: maze.continuous_field(GOAL),
    "polyline": lambda maze: maze.solve_any_angle(START, GOAL),
    "best paths": lambda maze: maze.best_paths(START, GOAL),
    "plan": lambda maze: maze.solve_agents([START, GOAL], [GOAL, START]),
    "crowd": lambda maze: maze.crowd([START, GOAL], [GOAL, START]),
}
MAP_OPTIONS = {
    "diagonal": {"diagonal": "cut"},
    "spacing": {"spacing": (2, 3), "diagonal": "squeeze"},
    "step_cost": {"step_cost": "mean"},
    "moves": {"moves": "hex-odd-r"},
    "wrap": {"wrap": True},
    "links": {"links": [((0, 0), (5, 5), 0.5)]},
}


@pytest.mark.parametrize("name", QUERIES)
def test_a_result_knows_its_maze_and_pickles_with_it(name):
    maze = Maze(WALLS)
    result = QUERIES[name](maze)
    assert result.maze is maze
    again = pickle.loads(pickle.dumps(result))
    assert (type(again), repr(again)) == (type(result), repr(result))
    assert np.array_equal(again.maze.walls, WALLS)
    assert b"mazefast._" not in pickle.dumps(result)


@pytest.mark.compiled
@pytest.mark.parametrize("name", ["solution", "solutions", "field", "polyline"])
def test_a_results_pickle_leaves_out_the_index(name):
    walls = mazefast.generate(60, 60, seed=1, loops=0.1).walls
    unprepared, prepared = (QUERIES[name](maze) for maze in (Maze(walls), Maze(walls).prepare()))
    assert len(pickle.dumps(prepared)) < 1.1 * len(pickle.dumps(unprepared)) + 500
    assert len(pickle.dumps(prepared.maze)) > 10 * len(pickle.dumps(unprepared.maze))


def test_a_solution_is_a_sequence_of_cells():
    solution = solve([[0, 1], [0, 0]], (0, 0), (1, 1))
    assert (len(solution), list(solution), solution[-1]) == (3, [(0, 0), (1, 0), (1, 1)], (1, 1))
    assert [cell in solution for cell in [(0, 1), (1, 0), [1, 1], 1, "a"]] == [False, True, True, False, False]
    assert (next(reversed(solution)), solution.index((1, 0))) == ((1, 1), 1)
    nowhere = solve([[0, 1, 0]], (0, 0), (0, 2))
    assert (len(nowhere), list(nowhere), np.asarray(nowhere).shape) == (0, [], (0, 2))


def test_every_route_is_an_array_and_prints_as_text():
    maze = Maze([[0, 0, 0], [1, 1, 0]])
    solution, line, best = (ask((0, 0), (1, 2)) for ask in (maze.solve, maze.solve_any_angle, maze.best_paths))
    assert np.array_equal(solution, [[0, 0], [0, 1], [0, 2], [1, 2]])
    assert np.array_equal(line, [[0, 0], [0.5, 1.5], [1, 2]])
    assert np.array_equal(best, best.cells)
    for route in solution, best:
        assert mazefast.to_text(route) == "S..\n##E"
    assert mazefast.to_text(line) in ("S..\n##E", "S.-\n##E")


def test_a_batch_has_steps_and_can_be_saved():
    batch = Maze(WALLS | (np.arange(11) == 6)).solve_many(START, [(1, 1), (7, 1), GOAL])
    assert batch.steps.tolist() == [0, oracle.cheapest(batch.maze.walls, START, (7, 1)), -1]
    whole, listed = io.BytesIO(), io.BytesIO()
    mazefast.save(whole, batch, format="svg")
    mazefast.save(listed, list(batch), format="svg")
    assert whole.getvalue() == listed.getvalue()


@pytest.mark.once
def test_twins_take_the_same_options():
    def options(call):
        return {name for name, each in inspect.signature(call).parameters.items() if each.kind is each.KEYWORD_ONLY}

    for call in solve, mazefast.solve_batch, mazefast.distance_batch:
        assert options(Maze) - {"start", "goal"} <= options(call)
    assert options(Maze.solve) <= options(solve) & options(Maze.solve_many)


@pytest.mark.parametrize("name", MAP_OPTIONS)
def test_solve_and_the_batches_honor_each_option_of_a_map(name):
    rng, options, ends = np.random.default_rng(2), MAP_OPTIONS[name], ((0, 0), (5, 6))
    grids, costs = rng.random((6, 6, 7)) < 0.2, rng.integers(1, 5, (6, 6, 7))
    grids[:, 0, 0] = grids[:, 5, 5:] = False
    batch = mazefast.solve_batch(grids, *ends, cost=costs, **options)
    distances = mazefast.distance_batch(grids, ends[1], cost=costs, **options)
    for grid, cost, solution, distance in zip(grids, costs, batch, distances, strict=True):
        for each in solution, solve(grid, *ends, cost=cost, **options), solution.maze.solve(*ends):
            oracle.check(each, grid, *ends, cost=cost, **options)
        assert distance[ends[0]] == pytest.approx(solution.cost)


@pytest.mark.parametrize(
    "options",
    [{"method": "dfs", "order": "WSEN"}, {"trace": True}, {"closest": True}, {"rules": rules.turns(3)}],
    ids=lambda options: next(iter(options)),
)
def test_solve_many_honors_each_option_of_a_search(options):
    maze, goals = Maze(WALLS | (np.arange(11) == 6)), [(7, 5), GOAL, START]
    for found, goal in zip(maze.solve_many(START, goals, workers=2, **options), goals, strict=True):
        alone = maze.solve(START, goal, **options)
        assert (found.found, found.cost, list(found), found.states) == (
            alone.found,
            alone.cost,
            list(alone),
            alone.states,
        )
        assert np.array_equal(found.trace, alone.trace)


def test_a_mask_is_a_list_of_cells_wherever_one_is_taken():
    maze, mask = Maze(WALLS), np.zeros(WALLS.shape, bool)
    mask[[1, 7, 7], [9, 1, 9]] = True
    for ask in (
        lambda cells: solve(WALLS, START, cells).cost,
        lambda cells: maze.solve(cells, START).cost,
        lambda cells: maze.solve_many(START, cells).cost,
        lambda cells: maze.field(cells).distance,
        lambda cells: maze.field(START).step_from(cells),
        lambda cells: maze.continuous_field(cells).distance,
        lambda cells: maze.distances(cells),
        lambda cells: maze.tour(cells).cost,
        lambda cells: maze.best_paths(START, cells).count,
        lambda cells: maze.crowd(cells, [(1, 1), (3, 3), (5, 5)]).positions,
    ):
        assert np.array_equal(ask(mask), ask([(1, 9), (7, 1), (7, 9)]))


@pytest.mark.parametrize(
    ("rule", "cost"),
    [
        (rules.turns(2, "E"), 6),
        (rules.runs(2, 2), 4),
        (rules.keys([((2, 0), (2, 2))]), 4),
        (rules.breaks(1), 4),
        (rules.moving(np.zeros((2, 3, 3), bool)), 4),
        (rules.turns(2, "E") & rules.breaks(1), 6),
    ],
)
def test_the_built_in_rules_pickle(rule, cost):
    assert solve(np.zeros((3, 3)), (0, 0), (2, 2), rules=pickle.loads(pickle.dumps(rule))).cost == cost


@pytest.mark.once
def test_reading_the_costs_leaves_the_maze_as_small_as_it_was():
    maze = Maze(None, cost=np.full((500, 500), 3, np.uint8))
    tracemalloc.start()
    assert maze.cost.sum() == 750_000
    gc.collect()
    arrays = tracemalloc.take_snapshot().filter_traces([tracemalloc.DomainFilter(True, np.lib.tracemalloc_domain)])
    tracemalloc.stop()
    assert sum(each.size for each in arrays.traces) < 100_000


def test_a_results_class_is_not_called():
    with pytest.raises(TypeError, match="made by asking a Maze"):
        mazefast.Solution()
    with pytest.raises(MazeError, match="paths=False"):
        list(Maze(WALLS).solve_many(START, [GOAL], paths=False)[0])
