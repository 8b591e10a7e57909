"""Problems for agents, a checker of their moves, and a brute-force search for plans. None uses mazefast."""

from itertools import product

import numpy as np
from scipy.sparse import csgraph

from . import oracle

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


def moves_of(grid, options):
    """For each cell, the cells that one step leads to, with that step's offset."""
    moves = {cell: {cell: (0,) * grid.ndim} for cell in map(tuple, np.argwhere(~grid).tolist())}
    links = oracle.graph(grid, **{name: options[name] for name in ("diagonal", "moves", "wrap") if name in options})
    for one, other in zip(*links.nonzero(), strict=True):
        cell, neighbor = (tuple(map(int, np.unravel_index(each, grid.shape))) for each in (one, other))
        offset = np.subtract(neighbor, cell)
        moves[cell][neighbor] = tuple(np.where(np.abs(offset) > 1, -np.sign(offset), offset).tolist())
    return moves


def fault_in(cells, following, moves, shape):
    """Two steps swap or cross if they have the same middle."""
    if not all(after in moves[before] for before, after in zip(cells, following, strict=True)):
        return "a wall or a jump"
    if len(set(following)) < len(cells):
        return "a shared cell"
    offsets = [moves[before][after] for before, after in zip(cells, following, strict=True)]
    middles = (2 * np.array(cells) + offsets) % (2 * np.array(shape))
    return "a swap or a crossing" if len(set(map(tuple, middles.tolist()))) < len(cells) else None


def as_cells(positions):
    return tuple(map(tuple, np.asarray(positions).tolist()))


def check_plan(plan, grid, starts, goals, **options):
    assert plan.found, plan.reason
    assert plan.positions.dtype == np.int32
    ticks, moves = list(map(as_cells, plan.positions)), moves_of(grid, options)
    assert (ticks[0], ticks[-1]) == (as_cells(starts), as_cells(goals))
    for tick in range(1, len(ticks)):
        assert fault_in(ticks[tick - 1], ticks[tick], moves, grid.shape) is None, tick
    away = (plan.positions != goals).any(axis=2)
    arrivals = (away * np.arange(1, len(ticks) + 1)[:, None]).max(axis=0)
    assert (plan.cost, plan.makespan, plan.reason) == (arrivals.sum(), arrivals.max(), None)
    assert plan.makespan == len(ticks) - 1


def fewest_steps(moves, start, goal):
    steps, reached = 0, {start}
    while goal not in reached:
        steps, reached = steps + 1, {neighbor for cell in reached for neighbor in moves[cell]}
    return steps


def is_possible(grid, starts, goals, **options):
    moves, queue = moves_of(grid, options), [as_cells(starts)]
    seen = set(queue)
    for cells in queue:
        for following in product(*(moves[cell] for cell in cells)):
            is_new = following not in seen and len(set(following)) == len(cells)
            if is_new and fault_in(cells, following, moves, grid.shape) is None:
                seen.add(following)
                queue.append(following)
    return as_cells(goals) in seen
