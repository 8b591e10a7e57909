"""How large and how hard a maze is."""

from typing import NamedTuple

import numpy as np

from .._errors import EndpointError, MazeError
from .._grid.codes import Cells, Mask
from .._grid.moves import Hexagons
from .._map.view import MapView
from .ends import own_ends, resolve_ends
from .rooms import beside, rooms_of
from .search import search

TURNS_PER_DECISION = 10  # in `difficulty`


class Stats(NamedTuple):
    """How large and how hard a maze is. Where a maze is not made of rooms and doors, each open cell is a room.

    Attributes
    ----------
    rooms, dead_ends, junctions : int
        The rooms; those with one door; and those with three or more.
    steps, turns : int or None
        Of the path from the start to the goal; None if there is none. From room to room is two steps.
    decisions : int or None
        The rooms on that path, before its last, that offer more than one way on.
    difficulty : float or None
        The decisions, plus a tenth of the turns.

    Examples
    --------
    >>> generate(10, 10, seed=1).stats().rooms
    100
    """

    rooms: int
    dead_ends: int
    junctions: int
    steps: int | None = None
    turns: int | None = None
    decisions: int | None = None
    difficulty: float | None = None


Stats.__module__ = "mazefast"


def stats_of(view: MapView) -> Stats:
    movement = view.grid_map.movement
    for option, is_given in (
        ("diagonal", movement.diagonal_rule),
        ("links", movement.links),
        ("a list of moves", movement.offsets),
    ):
        if is_given:
            raise MazeError(f"stats() cannot honor {option}; it counts the doors in the sides of rooms")
    if any(ends is None for ends in own_ends(view)):
        raise EndpointError("stats() needs the maze's own ends; give them as Maze(grid, start=..., goal=...)")
    path = search(view, *resolve_ends(view, None, None)[1]).path
    return _counted(view.walls(), path, movement.hexagons, movement.wrap or False)


def _counted(walls: Mask, path: Cells, hexagons: Hexagons | None, wrap: tuple[bool, ...] | bool) -> Stats:
    floor, lattice = ~walls, rooms_of(walls, hexagons)
    rooms = floor if lattice is None else lattice
    if lattice is not None:  # a way in from outside joins no two rooms
        floor = rooms | floor & (np.sum(beside(rooms, hexagons, wrap), axis=0) == 2)
    doors = sum(beside(floor, hexagons, wrap), np.zeros(walls.shape, np.uint8))
    counts = [int(np.count_nonzero(each)) for each in (rooms, rooms & (doors == 1), rooms & (doors > 2))]
    if not len(path):
        return Stats(counts[0], counts[1], counts[2])
    passed = np.zeros_like(walls)
    passed[tuple(path.T)] = True
    if hexagons and lattice is not None:  # a path goes from door to door, past the middle of the room
        passed |= np.any(beside(passed, hexagons, wrap), axis=0)
    if len(inside := path[floor[tuple(path.T)]]):
        doors[tuple(inside[0])] += 1  # none of the first room's doors is the way back
        passed[tuple(inside[-1])] = False
    decisions, turns = int(np.count_nonzero(passed & rooms & (doors > 2))), _turns(path, walls.shape, hexagons)
    return Stats(
        counts[0], counts[1], counts[2], len(path) - 1, turns, decisions, decisions + turns / TURNS_PER_DECISION
    )


def _turns(path: Cells, shape: tuple[int, ...], hexagons: Hexagons | None) -> int:
    centers = path.astype(float)
    if hexagons:
        centers[:, hexagons.axis] += 0.5 * (path[:, 1 - hexagons.axis] % 2 == hexagons.shifted)
    headings = np.diff(centers, axis=0) % shape  # so that a step across the edge is like any other
    return int(np.diff(headings, axis=0).any(axis=1).sum())
