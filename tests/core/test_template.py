"""Plain arrays go straight to the kernels, and must come out as a `Maze` made from them would."""

import numpy as np
import pytest

from mazefast import Maze, MazeError, solve
from mazefast._grid.methods import METHODS

from support import oracle

TYPES = "? i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8 >i4 c8"
ARRANGED = {
    "as it is": lambda array: array,
    "part of a wider array": lambda array: np.pad(array, 3)[3:-3, 3:-3],
    "upside down": lambda array: array[::-1].copy()[::-1],
    "in Fortran's order": np.asfortranarray,
    "as lists": np.ndarray.tolist,
}


def outcome(solution):
    return solution.cost, solution.method, solution.path.tolist(), solution.marked().tolist(), solution.maze.diagonal


@pytest.mark.parametrize("dtype", TYPES.split())
def test_each_type_and_arrangement_gives_what_a_maze_would(dtype):
    rng = np.random.default_rng(1)
    for number, arranged in enumerate(list(ARRANGED.values()) * 4):
        walls = rng.random(rng.integers(2, 40, 2)) < 0.2
        walls[0, 0] = False
        grid, ends = (
            arranged((walls * -128 * 2 ** (number % 2 * 8 * (dtype[-1] in "48"))).astype(dtype)),
            oracle.open_cells(rng, walls, 2),
        )
        diagonal, method = (None, False, True, "cut")[number % 4], METHODS[number % len(METHODS)]
        expected = Maze(walls, diagonal=diagonal).solve(*ends, method=method)
        assert outcome(solve(grid, *ends, method=method, diagonal=diagonal)) == outcome(expected)
        if dtype not in ("c8", "?"):
            cost = arranged(rng.integers(1, 100, walls.shape).astype(dtype))
            expected = Maze(walls, cost=cost, diagonal=diagonal).solve(*ends)
            assert outcome(solve(grid, *ends, cost=cost, diagonal=diagonal)) == outcome(expected)


def test_a_solution_keeps_its_map_when_the_arrays_change():
    grid, cost = np.eye(4, k=2), np.full((4, 4), 2.0)
    solutions = solve(grid, (0, 0), (3, 3)), solve(grid, (0, 0), (3, 3), cost=cost)
    grid[:], cost[:] = 1, 7
    assert [np.array_equal(each.maze.walls, np.eye(4, k=2)) for each in solutions] == [True, True]
    assert (solutions[1].maze.cost == 2).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"grid": np.array([[0, 0, np.nan]])}, "NaN"),
        ({"grid": np.zeros((1, 3), "M8[s]")}, "datetime"),
        ({"cost": np.array([[1, 1, np.nan]])}, "NaN"),
        ({"cost": np.array([[1, 1, -1]], "i1")}, "never negative"),
        ({"cost": np.array([[1, 1, 1e308]])}, "overflow"),
        ({"cost": np.ones((3, 1))}, "shape"),
        ({"cost": np.ones((1, 3)), "method": "bfs"}, "cannot honor cost"),
        ({"diagonal": 1.0}, "diagonal is 1.0"),
        ({"method": ["bfs"]}, "unknown method"),
    ],
)
def test_bad_input_far_from_the_path_is_still_refused(options, message):
    with pytest.raises(MazeError, match=message):
        solve(**{"grid": np.zeros((1, 3)), "start": (0, 0), "goal": (0, 1)} | options)
