"""Each adapter against the library that it stands in for, on the same arguments."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyastar2d
from pathfinding.core.grid import Grid
from pathfinding.finder.a_star import AStarFinder
from skimage.graph import route_through_array

from mazefast.compat import pathfinding as our_pathfinding
from mazefast.compat import pyastar2d as our_pyastar2d
from mazefast.compat import skimage as our_skimage

from . import grids, peers
from .grids import Cell
from .measure import Entry, heading, race, row, times_as_fast

SIDE = 1001


def _pairs(weights: np.ndarray, start: Cell, goal: Cell) -> Iterator[list[Entry]]:
    price = peers.price_of(weights)
    yield [
        Entry("pyastar2d", partial(each.astar_path, weights, start, goal), price) for each in (our_pyastar2d, pyastar2d)
    ]
    yield [
        Entry("scikit-image", partial(route, weights.astype(float), start, goal), lambda found: found[1])
        for route in (our_skimage.route_through_array, route_through_array)
    ]
    matrix = np.where(np.isinf(weights), 0, weights).astype(int).tolist()
    yield [
        Entry(
            "pathfinding",
            partial(peers.find_with, *kinds, matrix, start, goal),
            lambda path: price([(y, x) for x, y in path]),
        )
        for kinds in ((our_pathfinding.Grid, our_pathfinding.AStarFinder), (Grid, AStarFinder))
    ]


def run() -> None:
    heading(f"Adapters on {SIDE} x {SIDE} (ms)", "library", "grid", "adapter", "ratio", "original")
    for name, weights in grids.adapter_weights(SIDE):
        for adapter, original in _pairs(weights, (1, 1), (SIDE - 2, SIDE - 2)):
            seconds, times = race(adapter, [original])
            theirs = times[original.name]
            row(original.name, name, 1000 * seconds, times_as_fast(theirs, seconds), 1000 * theirs)
