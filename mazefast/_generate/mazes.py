"""`generate` and `generate_batch`."""

from __future__ import annotations

import os
from functools import partial
from typing import Any, Literal, get_args

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from mazefast._backend import kernels

from .._check.arrays import as_matrix, check_size, first_where, new_stack
from .._check.options import PLAIN
from .._check.values import check_choice, check_count, check_number, listed
from .._errors import MazeError
from .._grid.codes import HEX_MARGIN, Bits, Cell, Mask
from .._map.build import map_from_arrays
from .._map.view import MapView
from .._maze import Maze
from .._queries.rooms import GENERATED_HEXAGONS
from .._threads import check_workers, in_parts, raise_if_cancelled
from .by_rows import binary_tree, sidewinder
from .draws import Draws
from .farthest import with_farthest_ends
from .levels import caves, dungeon

AnyShape = Literal["dfs", "prim", "kruskal", "wilson", "aldous-broder", "hunt-and-kill", "growing-tree"]
Level = Literal["caves", "dungeon"]
Generator = Literal[AnyShape, "division", "eller", "binary-tree", "sidewinder", Level]
Shape = Literal["square", "hex", "round"]
Difficulty = Literal["easy", "medium", "hard"]
Placing = Literal["corners", "farthest"]
ANY_SHAPE, LEVELS, GENERATORS, DIFFICULTIES = map(get_args, (AnyShape, Level, Generator, Difficulty))
BY_ROWS = {"binary-tree": binary_tree, "sidewinder": sidewinder}
SHAPES: dict[str, dict[str, Any]] = {
    "square": {},
    "hex": {"moves": GENERATED_HEXAGONS},
    "round": {"wrap": (False, True)},
}
CANDIDATES = 15  # mazes to make for a difficulty, which picks the easiest, the median or the hardest
SMALLEST_RING = 3  # rooms
MAX_ROOMS = 2**30


def generate(
    rows: int,
    cols: int,
    *,
    method: Generator = "dfs",
    seed: int | None = None,
    loops: float = 0.0,
    mask: ArrayLike | None = None,
    openings: bool = False,
    shape: Shape = "square",
    difficulty: Difficulty | None = None,
    ends: Placing = "corners",
) -> Maze:
    """Make a random maze.

    Parameters
    ----------
    rows, cols : int
        The number of rooms down and across, at most 2**30 in all.
    method : str
        These take a mask and any shape:

        - "dfs" and "hunt-and-kill" make long winding corridors.
        - "prim" and "kruskal" make many short dead ends, and "growing-tree" some of each.
        - "wilson" and "aldous-broder" make any maze as likely as the next. The second is slow on long thin mazes.

        These fill only a whole rectangle of squares:

        - "division" makes long straight walls.
        - "eller", "sidewinder" and "binary-tree" work a row at a time. The last two leave the top row open, and the
          last leans to the top left.
        - "caves" and "dungeon" make a level for a game, whose floor is one piece. They take no `openings`, and caves
          no `loops`.
    seed : int, optional
        From 0 to 2**64 - 1. A seed gives the same maze on both back ends, on every platform and in every release.
    loops : float
        The share of dead ends to open, from 0 to 1. With none, just one way joins any two rooms, except in a level.
    mask : array_like of bool, optional
        One for each room. The maze fills the true ones, which must be joined side to side.
    openings : bool
        Cut a way in above the first room and a way out below the last, which become the ends.
    shape : {"square", "hex", "round"}
        "hex" gives a maze of hexagons. "round" gives one whose columns wrap, with a ring for each row: `save` bends it
        with ``style="round"``. It looks best with about four times as many columns as rows.
    difficulty : {"easy", "medium", "hard"}, optional
        Make 15 mazes from the seed, and keep the one with the least, the middle or the greatest `Stats.difficulty`.
    ends : {"corners", "farthest"}
        The first and last rooms; or the two with the longest way between them, which takes no `openings`.

    Returns
    -------
    Maze
        A grid of (2 rows + 1) x (2 cols + 1) cells. A maze of hexagons has one column more. A round one has one
        less, and its usual goal is in the innermost ring, across from the start.

    References
    ----------
    Wilson, "Generating Random Spanning Trees More Quickly than the Cover Time", STOC 1996. This is "wilson".

    Examples
    --------
    Rooms lie at odd rows and columns, with a wall or a door between each two.

    >>> print(to_text(generate(3, 5, seed=1)))
    ###########
    #S    #   #
    ### # # # #
    #   #   # #
    ######### #
    #        E#
    ###########

    Here is the same maze with no dead ends, and with a way in and a way out.

    >>> print(to_text(generate(3, 5, seed=1, loops=1, openings=True)))
    #S#########
    #     #   #
    # # # # # #
    #   #   # #
    # ####### #
    #         #
    #########E#

    A mask gives it an outline.

    >>> print(to_text(generate(2, 3, seed=1, mask=[[1, 0, 0], [1, 1, 1]])))
    #######
    #S#####
    # #####
    #    E#
    #######
    """
    size, method, seed, loops = _checked(1, rows, cols, method, seed, loops)
    rows, cols = size[1] // 2, size[2] // 2
    _check_shape(check_choice(shape, "shape", tuple(SHAPES)), (rows, cols), method, mask is not None, openings)
    rooms = None if mask is None else _checked_mask(mask, (rows, cols))
    if check_choice(ends, "ends", get_args(Placing)) == "farthest" and openings:
        raise MazeError("ends 'farthest' cannot honor openings, because those rooms may lie far from the edge")

    def candidate(seed: int) -> Maze:
        maze = _maze(_walls((rows, cols), rooms, method, shape, seed, loops), shape, openings)
        return with_farthest_ends(maze, has_doors=method not in LEVELS) if ends == "farthest" else maze

    if difficulty is None:
        return candidate(seed)
    rank = DIFFICULTIES.index(check_choice(difficulty, "difficulty", DIFFICULTIES)) * (CANDIDATES // 2)
    seeds = sorted(Draws(seed).words(CANDIDATES).tolist(), key=lambda each: candidate(each).stats().difficulty or 0)
    return candidate(seeds[rank])


def _walls(size: Cell, rooms: Mask | None, method: str, shape: str, seed: int, loops: float) -> Mask:
    rows, cols = size
    grids = np.empty((1, 2 * rows + 1, 2 * cols + (HEX_MARGIN if shape == "hex" else 1)), np.uint8)
    if method in ANY_SHAPE:
        kernels.carve(grids, None if rooms is None else rooms.view(np.uint8), method, shape, seed, loops, bytearray(1))
    else:
        _carve(grids, method, seed, loops, bytearray(1))
    if shape == "round":
        return np.asarray(grids[0, :, :-1] != 0)
    walls: Mask = grids[0].view(bool)
    if shape == "hex":  # on the canvas, every second line begins one cell farther left
        lines = np.arange(len(walls))
        return np.asarray(sliding_window_view(walls.ravel(), 2 * cols + 2)[lines * walls.shape[1] - lines // 2])
    return walls


def _carve(grids: Bits, method: str, seed: int, loops: float, cancelled: bytearray) -> None:
    """Carve a stack of mazes of squares, each of which fills its rectangle."""
    if method not in BY_ROWS and method not in LEVELS:
        kernels.carve(grids, None, method, "square", seed, loops, cancelled)
        return
    grids.fill(1)
    carver: Any = {**BY_ROWS, "caves": caves, "dungeon": partial(dungeon, loops=loops)}[method]
    for number, walls in enumerate(grids.view(bool)):
        raise_if_cancelled(cancelled)
        carver(walls, Draws(seed + number))
    if loops and method in BY_ROWS:
        kernels.carve(grids, None, None, "square", seed, loops, cancelled)


def _maze(walls: Mask, shape: str, openings: bool) -> Maze:
    """Make the maze, with its first and last open cells as its ends. Those are rooms."""
    start, goal = _first_open(walls), _first_open(walls[::-1, ::-1])
    goal = len(walls) - 1 - goal[0], walls.shape[1] - 1 - goal[1]
    if shape == "round":  # column 0 is a door, and the goal is across the rings from the start
        innermost = 1 + 2 * np.flatnonzero(~walls[goal[0], 1::2])
        start, goal = (start[0], start[1] or 1), (goal[0], int(innermost[len(innermost) // 2]))
    if shape != "square":
        return Maze(walls, start=start, goal=goal, **SHAPES[shape])
    if openings:
        start, goal = (start[0] - 1, start[1]), (goal[0] + 1, goal[1])
        walls[start] = walls[goal] = False
    return Maze._on(MapView(map_from_arrays(walls.view(np.uint8), None, PLAIN), default_ends=(start, goal)))


def _first_open(walls: Mask) -> Cell:
    return next((row, col) for row in range(1, len(walls)) if not walls[row, col := int(walls[row].argmin())])


def _check_shape(shape: str, size: Cell, method: str, has_mask: bool, openings: bool) -> None:
    if method not in ANY_SHAPE and (has_mask or shape != "square"):
        option = "a mask" if has_mask else f"shape {shape!r}"
        raise MazeError(
            f"method {method!r} cannot honor {option}, because it fills a rectangle; use {listed(ANY_SHAPE)}"
        )
    if openings and method in LEVELS:
        raise MazeError(f"method {method!r} cannot honor openings, because its floor may lie far from the edge")
    if openings and shape != "square":
        raise MazeError(f"shape {shape!r} cannot honor openings; a drawing with thin walls cuts them anyway")
    if shape == "round" and size[1] < SMALLEST_RING:
        raise MazeError(f"cols is {size[1]}, but each ring of a round maze needs {SMALLEST_RING} rooms or more")


def generate_batch(
    count: int,
    rows: int,
    cols: int,
    *,
    method: Generator = "dfs",
    seed: int | None = None,
    loops: float = 0.0,
    workers: int | None = None,
) -> Mask:
    """Make a stack of random mazes. Maze `i` has the walls of `generate` with ``seed + i``, for any number of workers.

    Parameters
    ----------
    count : int
        The number of mazes.
    rows, cols, method, seed, loops
        As in `generate`.
    workers : int, optional
        The number of threads, by default the cores that the process may use.

    Returns
    -------
    ndarray of bool
        Of shape (count, 2 rows + 1, 2 cols + 1), true on walls. One larger than the memory is refused at once.

    Examples
    --------
    >>> walls = generate_batch(100, 3, 5, seed=1)
    >>> walls.shape, bool((walls[7] == generate(3, 5, seed=8).walls).all())
    ((100, 7, 11), True)
    """
    shape, method, first, loops = _checked(check_count(count, "count", 0), rows, cols, method, seed, loops)
    grids = new_stack(shape, np.uint8)

    def work(part: slice, cancelled: bytearray) -> None:
        _carve(grids[part], method, first + part.start, loops, cancelled)

    in_parts(work, shape, check_workers(workers))
    return grids.view(bool)


def _checked(
    count: int, rows: Any, cols: Any, method: Any, seed: Any, loops: Any
) -> tuple[tuple[int, int, int], Generator, int, float]:
    rows, cols = check_count(rows, "rows"), check_count(cols, "cols")
    if rows * cols > MAX_ROOMS:
        raise MazeError(f"{rows} x {cols} rooms is too many; the limit is {MAX_ROOMS:,}, such as 32768 x 32768")
    check_size((2 * rows + 1, 2 * cols + 1), "the grid")
    method = check_choice(method, "method", GENERATORS)
    first = int.from_bytes(os.urandom(8)) >> 1 if seed is None else check_count(seed, "seed", 0)
    if seed is not None and first + max(count, 1) > 2**64:
        raise MazeError(f"seed is {seed}; it must be below 2**64" + f", and so must seed + {count - 1}" * (count > 1))
    loops = check_number(loops, "loops", 1)
    if method == "caves" and loops:
        raise MazeError("method 'caves' cannot honor loops, because it makes no corridors")
    return (count, 2 * rows + 1, 2 * cols + 1), method, first, loops


def _checked_mask(mask: Any, shape: tuple[int, int]) -> Mask:
    if isinstance(mask, (str, os.PathLike)):
        raise MazeError("mask must be an array of bools, one for each room; only the command's --mask takes a picture")
    given = as_matrix(mask, "mask")
    if given.shape != shape:
        raise MazeError(f"mask has shape {given.shape}, but there are {shape[0]} x {shape[1]} rooms; give one for each")
    rooms: Mask = np.ascontiguousarray(given == 1)
    if (is_odd := (given != 0) > rooms).any():
        raise MazeError(f"mask holds {given[first_where(is_odd)]} at {first_where(is_odd)}; it must hold bools")
    pieces = Maze(~rooms).regions()
    if (count := pieces.max()) != 1:
        where = f"the room at {first_where(pieces == 2)} is not joined side to side to the room at {first_where(rooms)}"
        raise MazeError(f"mask is in {count} pieces: {where}" if count else "mask has no true room")
    return rooms
