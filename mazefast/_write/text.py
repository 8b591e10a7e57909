"""Mazes as text: ASCII for files and pipes, and with square cells for a terminal."""

from itertools import groupby
from typing import IO, Any

import numpy as np

from .._errors import MazeError
from .._grid.codes import WALL
from .._internal import hexagons_of, maze_of
from .._maze import Maze
from .._read.notes import TEXT_FOOTER
from .._results.base import Result
from .notes import lacking, refuse_loss
from .scene import Scene

ANSI_COLORS = (231, 234, 35, 217, 75, 124)  # the nearest of xterm's 256 to each of COLORS
MOST_PRINTED = 80  # cells a side
RESET = "\x1b[0m"
LABELS = ("  ", "  ", "  ", "  ", "S ", "E ")


def to_text(maze_or_solution: Maze | Result[Any], *, color: bool = False) -> str:
    """Draw a maze or a route as text, which `parse` reads.

    Parameters
    ----------
    maze_or_solution : Maze, Solution, Polyline or BestPaths
        It gets # for walls, S and E for the ends, . for the path and ~ for other explored cells.
    color : bool
        Draw for a terminal instead: two columns a cell, in ANSI colors.

    Returns
    -------
    str

    Examples
    --------
    >>> print(to_text(generate(1, 2).solve()))
    #####
    #S.E#
    #####
    """
    scene = Scene.of(maze_or_solution)
    scene.check_flat("text")
    return (colored if color else plain)(scene.with_line_on_cells())


def printed(subject: Maze | Result[Any]) -> str:
    """Return what `print` draws of a maze or a solution; or "" if it is too large, stale, or no map of squares."""
    maze = maze_of(subject)
    try:
        return "" if max(maze.shape) > MOST_PRINTED or hexagons_of(maze) else to_text(subject)
    except MazeError:
        return ""


def plain(scene: Scene) -> str:
    walls = scene.cell_states == WALL
    # Spaces at the edge of a text are lost when it is read back, so a maze with no outer wall gets dashes.
    sides = walls[0], walls[-1], walls[:, 0], walls[:, -1]
    enclosed = all(side[0] and side[-1] and side.mean() > 0.6 for side in sides) and walls.any(axis=1).all()
    cells = scene.lettered(np.frombuffer(b" #.~" if enclosed else b"-#.~", np.uint8)[scene.cell_states])
    return np.pad(cells, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes()[:-1].decode()


def write(stream: IO[bytes], scene: Scene) -> None:
    """Write a .txt. A maze is refused if anything would be lost; a solution gets a last line that says what is lost."""
    lost = lacking(scene.maze) or "broken walls" * scene.breaks_walls()
    if scene.solution is None:
        refuse_loss(lost, ".txt")
    footer = f"{TEXT_FOOTER.format(lost)}\n" if lost else ""
    stream.write(f"{plain(scene)}\n{footer}".encode())


def colored(scene: Scene) -> str:
    return "\n".join(
        "".join(f"\x1b[97;48;5;{ANSI_COLORS[kind]}m{LABELS[kind] * len(list(run))}" for kind, run in groupby(row))
        + RESET
        for row in scene.painted().tolist()
    )


def half_blocks(scene: Scene) -> str:
    """Return colored text with two rows of cells per line, so that a cell one column wide looks square."""
    rows = scene.painted().tolist()
    lines = []
    for upper, lower in zip(rows[::2], [*rows[1::2], [None] * len(rows[0])], strict=False):
        runs = groupby(zip(upper, lower, strict=True))
        lines.append("".join(_half_block(*pair) + "▀" * len(list(run)) for pair, run in runs) + RESET)
    return "\n".join(lines)


def _half_block(upper: int, lower: int | None) -> str:
    return f"\x1b[38;5;{ANSI_COLORS[upper]};{49 if lower is None else f'48;5;{ANSI_COLORS[lower]}'}m"


def for_terminal(scene: Scene, columns: int, color: bool, unicode: bool) -> str:
    """Return the best rendering that the terminal supports. The maze must be no wider than `columns`."""
    is_roomy = 2 * scene.cell_states.shape[1] <= columns
    if color and (is_roomy or unicode):
        return colored(scene) if is_roomy else half_blocks(scene)
    if not is_roomy:
        return plain(scene)
    pairs = ["  ", "██" if unicode else "##", "••" if unicode else "..", "~~", *LABELS[4:]]
    return "\n".join("".join(pairs[kind] for kind in row) for row in scene.painted().tolist())
