"""The suite 'solve' again with other seeds, shapes and end points, to show whether its gain is general."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

import mazefast

from . import grids, peers
from .grids import Case
from .measure import Entry, fastest, geometric_mean, heading, race, row, times_as_fast
from .solve import ours


def _with_random_ends(case: Case, seed: int) -> Case:
    regions = mazefast.Maze(case.grid).regions()
    start, goal = np.random.default_rng(seed).choice(np.argwhere(regions == regions[case.start]), 2).tolist()
    return replace(case, start=tuple(start), goal=tuple(goal))


def _cut_in_two(case: Case) -> Case:
    case.grid[len(case.grid) // 2] = 1
    return case


def _goal_walled_in(case: Case) -> Case:
    row, col = case.goal
    case.grid[row - 9, col - 9 :] = case.grid[row - 9 :, col - 9] = 1
    return case


def variants() -> Iterator[tuple[str, Iterator[Case]]]:
    yield "seed 2", grids.generated(2)
    yield "513 x 8193", grids.generated(3, 513, 8193)
    yield "8193 x 513", grids.generated(4, 8193, 513)
    yield "no border", (grids.corner_to_corner("", case.grid[1:-1, 1:-1]) for case in grids.generated(8))
    yield "random ends", (_with_random_ends(case, 5) for case in grids.generated(5))
    yield "no path: cut in two", map(_cut_in_two, grids.generated(6))
    yield "no path: goal walled in", map(_goal_walled_in, grids.generated(7))


def _contenders(case: Case) -> Iterator[Entry]:
    """tcod and scikit-image are left out, as never the fastest in the suite 'solve'."""
    return (each for each in peers.unit_cost(case) if each.name not in ("tcod", "scikit-image"))


def run() -> None:
    heading(
        "Other seeds, shapes and ends (ratio to the fastest peer)",
        "variant",
        *(each.name for each in grids.generated(1, 65, 65)),
    )
    ratios = []
    for name, cases in variants():
        races = [race(ours(case), _contenders(case)) for case in cases]
        ratios += [fastest(times)[1] / seconds for seconds, times in races]
        row(name, *(times_as_fast(fastest(times)[1], seconds).strip("*") for seconds, times in races))
    print(geometric_mean(ratios))
