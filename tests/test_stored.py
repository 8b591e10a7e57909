"""Files that releases wrote, named by format version. They must open for ever, so never write them again."""

import pickle
from pathlib import Path

import numpy as np
import oracle
import pytest

import mazefast

STORED = Path(__file__).parent / "stored"
MAZE = mazefast.generate(3, 4, seed=1, loops=0.5)
ENDS = (1, 1), (5, 7)


@pytest.mark.parametrize("name", sorted(file.name for file in STORED.iterdir() if file.suffix != ".pickle"))
def test_a_saved_file_opens(name):
    maze = mazefast.load(STORED / name)
    assert np.array_equal(maze.walls, MAZE.walls)
    assert (maze.start, maze.goal) == ((None, None) if name.endswith(".map") else ENDS)


def test_pickles_open_and_still_answer():
    kept, cost = pickle.loads((STORED / "1-objects.pickle").read_bytes()), np.full(MAZE.shape, 2.5)
    oracle.check(kept["prepared"].solve(), MAZE.walls, *ENDS)
    oracle.check(kept["priced"].solve(), MAZE.walls, *ENDS, "cut", cost)
    assert np.array_equal(kept["solution"].marked(), mazefast.Maze(MAZE).solve(method="dfs", trace=True).marked())
    oracle.check(kept["solutions"][0], MAZE.walls, *ENDS)
    assert np.allclose(kept["field"].distance, oracle.distances(MAZE.walls, ENDS[1], "cut", cost, inward=True))
    oracle.check(kept["field"].path_from(ENDS[0]), MAZE.walls, *ENDS, "cut", cost)
