"""Costs and distance fields."""

from functools import partial

import mazefast

from . import grids, peers
from .measure import Entry, fastest, geometric_mean, heading, race, row, times_as_fast


def _field_of(case: grids.Case) -> object:
    return mazefast.Maze(case.grid).field(case.start).distance


def run() -> None:
    heading("Costs, corner to corner (ms)", "terrain", "neighbors", "mazefast", "ratio", "fastest peer", "its time")
    ends = (0, 0), (grids.SIDE - 1, grids.SIDE - 1)
    for name, cost in grids.terrains():
        for diagonal in (False, True):
            call = partial(mazefast.solve, None, *ends, cost=cost, diagonal=diagonal)
            seconds, times = race(Entry("", call, lambda found: found.cost), peers.weighted(cost, *ends, diagonal))
            peer, theirs = fastest(times)
            row(name, 4 + 4 * diagonal, 1000 * seconds, times_as_fast(theirs, seconds), peer, 1000 * theirs)

    heading("A whole distance field (ms)", "grid", "mazefast", "ratio", "tcod", "dijkstra3d")
    ratios = []
    for case in grids.generated():
        seconds, times = race(Entry("", partial(_field_of, case), peers.total_distance), peers.fields(case))
        ratios.append(fastest(times)[1] / seconds)
        row(case.name, 1000 * seconds, times_as_fast(ratios[-1], 1), 1000 * times["tcod"], 1000 * times["dijkstra3d"])
    print(geometric_mean(ratios))
