"""Ends outside a pictured maze. The floor there is walled off, so each gets a way of its own to the nearest opening."""

from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from .._check.cells import parse_cells
from .._grid.codes import Cells, Mask
from .._grid.movement import Movement
from .._grid.moves import SQUEEZE
from .._map.build import cost_source_of, map_from_arrays
from .._map.prepare import regions_of
from .._map.view import MapView
from .search import path_on

ISLAND = 0.04  # how far a letter or a ring may reach from the end that it marks, as a share of the picture's side


def approach(walls: Mask, ends: Cells, openings: Cells) -> Cells:
    """Return a shortest path from any of these cells to any opening; empty if there is none."""
    ends, openings = (cells[~walls[tuple(cells.T)]] for cells in (ends, openings))
    if not (len(ends) and len(openings)):
        return np.empty((0, 2), np.int32)
    return path_on(map_from_arrays(walls, None, Movement()), ends, openings)


def is_clear_between(walls: Mask, one: Cells, other: Cells) -> bool:
    return not walls[tuple(np.linspace(one, other, sum(walls.shape)).round().astype(int).T)].any()


def island_at(walls: Mask, cell: Cells) -> Cells:
    """Return the cells of any small piece of ink under a cell or around it, such as a letter or a ring."""
    reach = int(ISLAND * max(walls.shape)) + 1
    corner = np.maximum(cell - reach, 0)
    near = walls[corner[0] : cell[0] + reach + 1, corner[1] : cell[1] + reach + 1]
    pieces = map_from_arrays(~near, None, Movement(SQUEEZE))
    labels, (row, col) = pieces.layout.unpadded(regions_of(pieces)), cell - corner
    rays = labels[row, col:], labels[row, : col + 1], labels[row:, col], labels[: row + 1, col]
    around = reduce(np.intersect1d, rays)
    islands = np.setdiff1d(around, np.r_[0, labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    return np.asarray(np.argwhere(np.isin(labels, islands)) + corner, np.int32)


def reaching(view: MapView, start: Any, goal: Any) -> MapView:
    """Return the same view; or, for a picture, a copy with no ink on these ends, and with ways in from outside."""
    grid_map, source = view.grid_map, view.source
    outside, shape = source.outside, grid_map.layout.shape
    if outside is None and (source.picture is None or source.frame or not source.has_guesses):
        return view
    given = [parse_cells(ends, name, shape) for ends, name in ((start, "start"), (goal, "goal")) if ends is not None]
    cells = [cell for ends in given for cell in ends.reshape(-1, 2)]
    if not cells:
        return view
    walls = grid_map.walls()
    on_ink = [ends for ends in given if ends.ndim == 1 and source.picture is not None and walls[tuple(ends)]]
    islands = [island_at(walls, cell) for cell in on_ink]
    strays = [cell for cell in cells if outside is not None and outside[tuple(cell)]]
    if not (strays or any(map(len, islands))):
        return view
    for island in islands:
        walls[tuple(island.T)] = False
    if outside is not None:
        beside, drawn_walls = np.pad(outside, 1), walls & ~outside
        mouths = np.argwhere((beside[:-2, 1:-1] | beside[2:, 1:-1] | beside[1:-1, :-2] | beside[1:-1, 2:]) & ~walls)
        for cell in strays:
            walls[tuple(approach(drawn_walls, cell[None], mouths.astype(np.int32)).T)] = walls[tuple(cell)] = False
        source = replace(source, outside=outside & walls)
    return MapView(map_from_arrays(walls, cost_source_of(grid_map), grid_map.movement), source, view.default_ends)


def ink_of(view: MapView) -> Mask:
    """Return the walls that the picture shows, without the floor round them that is walled off."""
    return view.walls() if view.source.outside is None else view.walls() & ~view.source.outside
