"""The two rooms that are farthest apart, by the bounds of Takes and Kosters (2011). Most mazes need a few fields."""

from itertools import count

import numpy as np

from .._maze import Maze


def with_farthest_ends(maze: Maze, has_doors: bool) -> Maze:
    distance = maze.field(np.asarray(maze.start)).distance
    is_room = np.isfinite(distance)
    is_room[is_room] = distance[is_room] % (1 + has_doors) == 0  # rooms and doors take turns on every path
    rooms = np.flatnonzero(is_room)
    # These bound each room's distance to the one farthest from it.
    least, most = np.zeros(len(rooms)), np.full(len(rooms), np.inf)
    longest, ends = 0.0, [0, 0]
    for turn in count():
        if most.max() <= longest:
            break
        # A remote room may be an end, and a central one rules many others out.
        room = int(most.argmax() if turn % 2 == 0 else np.where(least < most, least, np.inf).argmin())
        distance = maze.field(np.array(np.unravel_index(rooms[room], maze.shape))).distance.ravel()[rooms]
        if (reach := distance.max()) > longest:
            longest, ends = reach, sorted([room, int(distance.argmax())])
        least, most = np.maximum(least, np.maximum(distance, reach - distance)), np.minimum(most, reach + distance)
    start, goal = np.transpose(np.unravel_index(rooms[ends], maze.shape))
    return Maze(maze, start=start, goal=goal)
