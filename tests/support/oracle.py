"""Right answers from SciPy on the plain grid, sharing no code with the package; and random cases to ask about.

The functions take a maze's own options, such as `diagonal` or any list of `moves`.
"""

import itertools
import math
import pickle

import numpy as np
import pytest
from scipy.sparse import csgraph, csr_matrix

from mazefast._grid.methods import TRAITS  # only for what each method promises

RULES = [False, True, "cut", "squeeze"]
FEWEST_STEPS, SOME_PATH = (
    [name for name in TRAITS if TRAITS[name].promise == each] for each in ("fewest steps", "some path")
)
COST_KINDS = ["digits", "smooth", "zeros", "small", "wide", "walls", "patches", "constant"]


def blocked(grid, cost=None):
    walls = np.asarray(grid) != 0
    return walls if cost is None else walls | np.isinf(cost)


def clears_corners(is_open, move, diagonal):
    """`is_open(offset)` says for each cell whether the one at that offset from it is open."""
    parts = [np.eye(len(move), dtype=int)[axis] * move for axis in np.flatnonzero(move)]
    chains = [[is_open(cell) for cell in np.cumsum(order, axis=0)] for order in itertools.permutations(parts)]
    return {True: np.all(chains, axis=(0, 1)), "cut": np.all(chains, axis=1).any(axis=0)}.get(diagonal, True)


def hex_centers(cells, layout):
    """Where hexagons are drawn, with neighbors one unit apart."""
    line, along = cells.T if layout.endswith("r") else cells.T[::-1]
    return np.transpose([line * math.sqrt(3) / 2, along + (line % 2 == ("odd" in layout)) / 2])


LATEST = {}  # the steps of one map, which is usually asked about several times


def steps_of(grid, diagonal=False, cost=None, **options):
    if callable(options.get("step_cost")):
        return list_steps(grid, diagonal, cost, **options)
    key = pickle.dumps((np.array(grid), diagonal, None if cost is None else np.array(cost), options))
    if (steps := LATEST.get(key)) is None:
        LATEST.clear()
        steps = LATEST[key] = list_steps(grid, diagonal, cost, **options)
    return steps


def list_steps(
    grid,
    diagonal=False,
    cost=None,
    *,
    moves=None,
    spacing=1,
    step_cost="entered",
    wrap=False,
    links=(),
    diagonal_length=None,
):
    """Every legal step: the flat cells that it leaves and enters, and its cost. Of two alike, only the cheaper."""
    free = ~blocked(grid, cost)
    cells, costs = np.argwhere(free), np.ones(free.shape) if cost is None else np.asarray(cost, float)
    offsets = moves
    if moves is None or isinstance(moves, str):
        around = itertools.product((-1, 0, 1), repeat=free.ndim)
        offsets = [move for move in around if any(move) and (diagonal or moves or np.abs(move).sum() == 1)]

    reach, around = int(np.abs(offsets).max()), free
    for axis, wraps in enumerate(np.broadcast_to(wrap, free.ndim)):
        widths = [(reach * (each == axis),) * 2 for each in range(free.ndim)]
        around = np.pad(around, widths, "wrap" if wraps else "constant")

    def is_open(offset):
        return around[tuple(slice(reach + by, reach + by + side) for by, side in zip(offset, free.shape, strict=True))][
            free
        ]

    steps = [(flat(grid, tail), flat(grid, head), [price]) for tail, head, price in links if free[tail] and free[head]]
    for move in offsets:
        left = cells[is_open(move) & (clears_corners(is_open, move, diagonal) if diagonal else True)]
        length = math.hypot(*np.multiply(move, spacing))
        if diagonal_length and np.count_nonzero(move) > 1:
            length = diagonal_length * spacing
        if isinstance(moves, str):
            gaps = np.linalg.norm(hex_centers(left + move, moves) - hex_centers(left, moves), axis=1)
            left, length = left[np.isclose(gaps, 1)], spacing
        here, there = tuple(left.T), tuple(((left + move) % free.shape).T)
        if callable(step_cost):
            prices = step_cost(here, there, length)
        else:
            prices = length * (costs[there] if step_cost == "entered" else (costs[here] + costs[there]) / 2)
        steps.append((np.ravel_multi_index(here, free.shape), np.ravel_multi_index(there, free.shape), prices))
    tails, heads, prices = map(np.concatenate, zip(*steps, strict=True))
    kept = np.flatnonzero(prices < np.inf)
    if links or np.any(wrap):
        kept = kept[np.argsort(prices[kept])]
        kept = kept[np.unique(tails[kept] * free.size + heads[kept], return_index=True)[1]]
    return tails[kept], heads[kept], prices[kept]


def graph(grid, diagonal=False, cost=None, **options):
    tails, heads, prices = steps_of(grid, diagonal, cost, **options)
    return csr_matrix((prices, (tails.astype(np.int32), heads.astype(np.int32))), shape=(np.size(grid),) * 2)


def flat(grid, cells):
    return np.ravel_multi_index(np.reshape(cells, (-1, np.ndim(grid))).T, np.shape(grid))


def distances(grid, sources, diagonal=False, cost=None, *, inward=False, steps=False, **options):
    edges, indices = graph(grid, diagonal, cost, **options), np.unique(flat(grid, sources))
    found = csgraph.dijkstra(edges.T if inward else edges, indices=indices, min_only=True, unweighted=steps)
    return found.reshape(np.shape(grid))


def cheapest(grid, starts, goals, diagonal=False, cost=None, **options):
    return distances(grid, starts, diagonal, cost, **options).ravel()[flat(grid, goals)].min()


def walk(grid, path, diagonal=False, cost=None, **options):
    """Check a path step by step, and add up its cost."""
    assert path.dtype == np.int32
    assert path.shape[1:] == (np.ndim(grid),)
    cells = flat(grid, path)
    assert len(np.unique(cells)) == len(cells)
    tails, heads, prices = steps_of(grid, diagonal, cost, **options)
    following = np.full(np.size(grid), -1)
    following[cells[:-1]] = cells[1:]
    taken = following[tails] == heads
    assert taken.sum() == len(cells) - 1
    return float(prices[taken].sum())


def check(solution, grid, starts, goals, diagonal=False, cost=None, method="auto", **options):
    best = cheapest(grid, starts, goals, diagonal, cost, steps=method in FEWEST_STEPS, **options)
    assert solution.found == bool(solution) == (best < math.inf)
    if not solution:
        assert (solution.path.shape, solution.steps, solution.cost) == ((0, np.ndim(grid)), None, math.inf)
        return
    assert flat(grid, solution.path[0]) in flat(grid, starts)
    assert flat(grid, solution.path[-1]) in flat(grid, goals)
    assert solution.steps == len(solution.path) - 1
    assert solution.cost == pytest.approx(walk(grid, solution.path, diagonal, cost, **options), rel=1e-12, abs=0)
    if method in FEWEST_STEPS:
        assert solution.steps == best
    elif method not in SOME_PATH:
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


def random_options(rng, grid):
    """Any mix of a maze's options."""
    ndim, options = grid.ndim, {}
    kind = rng.choice(["diagonal", "diagonal", "listed", "hexagons"][: 4 if ndim == 2 else 3])
    if kind == "diagonal":
        options["diagonal"] = RULES[rng.integers(4)]
    elif kind == "listed":
        offsets = np.unique(
            rng.integers(-(reach := rng.choice([1, 2, 9])), reach + 1, (rng.integers(2, 14), ndim)), axis=0
        )
        options["moves"] = [tuple(move) for move in offsets.tolist() if any(move)] or [(1,) * ndim]
    else:
        options["moves"] = f"hex-{rng.choice(['odd', 'even'])}-{rng.choice(['r', 'q'])}"
    if rng.random() < 0.4:
        options["spacing"] = 2.5 if kind == "hexagons" or rng.random() < 0.3 else tuple(rng.uniform(0.2, 4, ndim))
    if (pricing := rng.random()) < 0.5:
        options["cost"] = random_cost(rng, grid, rng.choice(COST_KINDS))
        options["step_cost"] = "mean" if pricing < 0.2 else "entered"
    elif pricing < 0.65:
        height = rng.integers(0, 5, grid.shape)
        by_rise = np.array([0, 1, 3, 7, np.inf, 2, 0.5, 0.5, 0.25])
        options["step_cost"] = lambda here, there, length: length * by_rise[height[there] - height[here]]
    if rng.random() < 0.25:
        options["wrap"] = (rng.random(ndim) < 0.7) & ((kind != "hexagons") | (np.array(grid.shape) % 2 == 0))
    if rng.random() < 0.25:
        cells = [tuple(cell) for cell in rng.integers(grid.shape, size=(5, ndim)).tolist()]
        options["links"] = [
            (cells[rng.integers(5)], cells[rng.integers(5)], rng.choice([0, 0.5, 3, 40])) for _ in range(5)
        ]
    return options
