"""`generate`."""

import os

import numpy as np

from .._backend import kernels
from .._errors import MazeError
from .checks import check_choice, check_count, check_number, check_size
from .maze import Maze

GENERATORS = ("dfs", "prim", "kruskal", "wilson", "division")
MAX_ROOMS = 2**30
SOLID, UNVISITED = 1, 2


def generate(rows: int, cols: int, *, method: str = "dfs", seed: int | None = None, loops: float = 0.0) -> Maze:
    """Make a random maze.

    Parameters
    ----------
    rows, cols : int
        The number of rooms down and across.
    method : {"dfs", "prim", "kruskal", "wilson", "division"}
        "dfs" makes long winding corridors, "prim" and "kruskal" many short dead ends, "wilson" any maze as likely as
        the next, and "division" long straight walls.
    seed : int, optional
        From 0 to 2**64 - 1. A seed gives the same maze on every platform and in every release.
    loops : float
        The share of dead ends to open, from 0 to 1. With none, just one way joins any two rooms.

    Returns
    -------
    Maze
        A grid of (2 rows + 1) x (2 cols + 1) cells, with its ends in opposite corners.

    Examples
    --------
    >>> generate(3, 5, seed=1).shape
    (7, 11)
    """
    rows, cols = check_count(rows, "rows"), check_count(cols, "cols")
    if rows * cols > MAX_ROOMS:
        raise MazeError(f"{rows} x {cols} rooms is too many; the limit is {MAX_ROOMS:,}, such as 32768 x 32768")
    check_size((2 * rows + 1, 2 * cols + 1), "the grid")
    method = check_choice(method, "method", GENERATORS)
    seed = int.from_bytes(os.urandom(8)) if seed is None else check_count(seed, "seed", 0)
    if seed >= 2**64:
        raise MazeError(f"seed is {seed}; it must be below 2**64")
    loops = check_number(loops, "loops", 1)
    canvas = np.full((2 * rows + 3, 2 * cols + 1), SOLID, np.uint8)
    canvas[2:-1:2, 1::2] = UNVISITED
    kernels.carve(canvas, method, seed, loops)
    return Maze(canvas[1:-1], start=(1, 1), goal=(2 * rows - 1, 2 * cols - 1))
