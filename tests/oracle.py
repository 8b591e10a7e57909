"""Right answers from SciPy on the plain grid, sharing no code with the package; and random cases to ask about."""

import itertools
import math

import numpy as np
import pytest
from scipy.sparse import csgraph, csr_matrix

RULES = [False, True, "cut", "squeeze"]
COST_KINDS = ["digits", "smooth", "zeros", "small", "wide", "walls", "patches", "constant"]


def blocked(grid, cost=None):
    walls = np.asarray(grid) != 0
    return walls if cost is None else walls | np.isinf(cost)


def step_is_legal(walls, rows, cols, down, across, diagonal):
    free = np.pad(~walls, 1)
    rows, cols = rows + 1, cols + 1
    beside = free[rows + down, cols].astype(int) + free[rows, cols + across]
    needed = {False: 3, True: 2, "cut": 1, "squeeze": 0}[diagonal]
    return free[rows, cols] & free[rows + down, cols + across] & ((down * across == 0) | (beside >= needed))


def graph(grid, diagonal=False, cost=None):
    walls = blocked(grid, cost)
    height, width = walls.shape
    rows, cols = np.indices(walls.shape).reshape(2, -1)
    tails, heads, weights = [], [], []
    for down, across in itertools.product((-1, 0, 1), repeat=2):
        if down or across:
            legal = step_is_legal(walls, rows, cols, down, across, diagonal)
            r, c = rows[legal], cols[legal]
            tails.append(r * width + c)
            heads.append((r + down) * width + c + across)
            price = np.ones(len(r)) if cost is None else np.asarray(cost, float)[r + down, c + across]
            weights.append(math.hypot(down, across) * price)
    edges = np.concatenate(tails).astype(np.int32), np.concatenate(heads).astype(np.int32)
    return csr_matrix((np.concatenate(weights), edges), shape=(height * width,) * 2)


def distances(grid, sources, diagonal=False, cost=None, *, inward=False, steps=False):
    shape, edges = np.shape(grid), graph(grid, diagonal, cost)
    flat = np.unique(np.ravel_multi_index(np.reshape(sources, (-1, 2)).T, shape))
    return csgraph.dijkstra(edges.T if inward else edges, indices=flat, min_only=True, unweighted=steps).reshape(shape)


def cheapest(grid, starts, goals, diagonal=False, cost=None, *, steps=False):
    return distances(grid, starts, diagonal, cost, steps=steps)[tuple(np.reshape(goals, (-1, 2)).T)].min()


def walk(grid, path, diagonal=False, cost=None):
    """Check a path step by step, and add up its cost."""
    assert path.dtype == np.int32 and path.ndim == 2 and path.shape[1] == 2
    assert (path >= 0).all() and (path < np.shape(grid)).all()
    assert len(np.unique(path, axis=0)) == len(path)
    moves = np.diff(path, axis=0)
    assert (np.abs(moves).max(axis=1) == 1).all()
    assert step_is_legal(blocked(grid, cost), *path[:-1].T, *moves.T, diagonal).all()
    return float((np.hypot(*moves.T) * (1 if cost is None else np.asarray(cost, float)[tuple(path[1:].T)])).sum())


def check(solution, grid, starts, goals, diagonal=False, cost=None, method="auto"):
    best = cheapest(grid, starts, goals, diagonal, cost, steps=method in ("bfs", "bibfs"))
    assert solution.found == bool(solution) == (best < math.inf)
    if not solution:
        assert (solution.path.shape, solution.steps, solution.cost) == ((0, 2), None, math.inf)
        return
    assert solution.path[0].tolist() in np.reshape(starts, (-1, 2)).tolist()
    assert solution.path[-1].tolist() in np.reshape(goals, (-1, 2)).tolist()
    assert solution.steps == len(solution.path) - 1
    assert solution.cost == pytest.approx(walk(grid, solution.path, diagonal, cost), rel=1e-12, abs=0)
    if method in ("bfs", "bibfs"):
        assert solution.steps == best
    elif method not in ("dfs", "bidfs"):
        assert solution.cost == pytest.approx(best, rel=1e-10, abs=0)


def random_grid(rng, shape=None):
    """Scattered walls or blocks, at a width that often sits on a byte or word boundary."""
    if shape is None:
        shape = rng.permutation([rng.integers(1, 25), rng.choice([1, 2, 5, 7, 8, 9, 16, 23, 56, 57, 63, 64, 65, 130])])
    grid = rng.random(shape) < rng.choice([0, 0.02, 0.1, 0.25, 0.4])
    for _ in range(rng.choice([0, 0, 3, 8])):
        row, col = rng.integers(shape)
        grid[row : row + rng.integers(1, 9), col : col + rng.integers(1, 9)] = True
    grid[tuple(rng.integers(shape))] = False
    return grid.astype(np.uint8)


def random_cost(rng, grid, kind):
    shape = grid.shape
    cost = {
        "digits": rng.integers(1, 11, shape).astype(float),
        "smooth": 2 + np.sin(np.indices(shape).sum(axis=0) / 5),
        "zeros": rng.integers(0, 3, shape).astype(float),
        "small": rng.uniform(0.001, 0.5, shape),
        "wide": 10 ** rng.uniform(-9, 9, shape),
        "walls": np.where(rng.random(shape) < 0.15, np.inf, rng.uniform(1, 4, shape)),
        "patches": np.where(rng.random(shape) < 0.05, 7.0, 1.0),
        "constant": np.full(shape, 0.1),
    }[kind]
    cost[tuple(np.argwhere(grid == 0)[0])] = 0.1 if kind == "constant" else 1
    return cost


def open_cells(rng, grid, count, cost=None):
    cells = np.argwhere(~blocked(grid, cost))
    return [tuple(cell) for cell in cells[rng.integers(len(cells), size=count)].tolist()]


def random_ends(rng, grid, cost=None):
    """Usually one cell, sometimes a few, now and then many."""
    cells = open_cells(rng, grid, rng.choice([1, 1, 1, 1, 3, 12]), cost)
    return cells[0] if len(cells) == 1 else cells


def turns(path):
    return int(np.diff(path, 2, axis=0).any(axis=1).sum())
