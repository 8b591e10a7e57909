"""The general searches, on tables of moves that no accelerator knows."""

import math
from dataclasses import replace

import numpy as np
import oracle
import pytest

from mazefast._core.build import build_terrain
from mazefast._core.internal import maze_on
from mazefast._grid.moves import table_of
from mazefast._grid.terrain import Rules


@pytest.mark.parametrize("seed", range(40))
def test_any_table_of_moves(seed):
    rng = np.random.default_rng(seed)
    grid = oracle.random_grid(rng)
    moves = [
        tuple(move)
        for move in rng.permutation(np.argwhere(np.arange(9).reshape(3, 3) != 4) - 1)[: 2 + seed % 6].tolist()
    ]
    cost = oracle.random_cost(rng, grid, rng.choice(oracle.COST_KINDS)) if seed % 2 else None
    maze = maze_on(replace(build_terrain(grid, cost, Rules()), moves=table_of(moves, lambda move: math.hypot(*move))))
    for method in ("auto", "astar", "dijkstra", "bfs", "bibfs", "dfs", "bidfs")[: 7 if cost is None else 3]:
        ends = oracle.random_ends(rng, grid, cost), oracle.random_ends(rng, grid, cost)
        oracle.check(maze.solve(*ends, method=method), grid, *ends, cost=cost, method=method, moves=moves)
    for outward in (False, True):
        expected = oracle.distances(grid, ends[0], cost=cost, inward=not outward, moves=moves)
        assert np.allclose(maze.field(ends[0], outward=outward).distance, expected, rtol=1e-10, atol=0)
