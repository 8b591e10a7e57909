"""The files and the terminal that every command shares."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec

import numpy as np

from .._core.lines.polyline import Polyline
from .._core.maze import Maze
from .._core.solution import Solution
from .._core.validate.values import listed
from .._errors import MazeError, escaped
from .._grid.codes import ON_PATH, WALL
from .._read.source import Source
from .._write import text
from .._write.scene import Scene
from .._write.writers import Kind, suffix_of, suffixes_for, writer_for

TALLEST = 100  # rows worth scrolling back through, however short the terminal


def source_of(file: str) -> Source:
    if file == "-" and sys.stdin is None:
        raise MazeError("standard input is closed; give a file's name in place of -")
    return sys.stdin.buffer if file == "-" else file


def check_output(output: str | None, kind: Kind, style: str = "blocks") -> None:
    """Refuse a bad output before any work is done."""
    if output is not None:
        writer_for(kind, suffix_of(output), style)
    elif style != "blocks":
        raise MazeError(
            f"style {style!r} (--style) applies only to a file that is {listed(suffixes_for(kind, 'lines'))}"
        )


def fits(maze: Maze) -> bool:
    terminal = shutil.get_terminal_size()
    return len(maze.shape) == 2 and maze.shape[1] <= terminal.columns and maze.shape[0] <= max(terminal.lines, TALLEST)


def show(subject: Maze | Solution | Polyline) -> None:
    scene = Scene.of(subject)
    if scene.line:
        under = tuple(scene.points_along(0.5).round().astype(int).T)
        scene.cell_states[under] = np.where(scene.cell_states[under] == WALL, WALL, ON_PATH)
    if not sys.stdout.isatty() or not fits(scene.maze):
        print(text.plain(scene))
        return
    is_legacy_console = os.name == "nt" and not {"WT_SESSION", "TERM", "TERM_PROGRAM"} & os.environ.keys()
    color = not (os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" or is_legacy_console)
    unicode = _printable("█▀•") == "█▀•"
    print(text.for_terminal(scene, shutil.get_terminal_size().columns, color, unicode))


def _printable(line: str) -> str:
    encoding = getattr(sys.stdout, "encoding", None) or "ascii"
    return line.encode(encoding, "backslashreplace").decode(encoding)


def say(line: str) -> None:
    print(_printable(escaped(line)))


@contextmanager
def progress_bar(total: int, unit: str) -> Iterator[Callable[..., None]]:
    """Gives a function that takes how many more are done, and figures to show. There is a bar only on a terminal."""
    is_wanted = total and sys.stderr is not None and sys.stderr.isatty()
    if is_wanted and not find_spec("tqdm"):
        print("mazefast: a progress bar needs tqdm, from the extra mazefast[all]", file=sys.stderr)
    if not (is_wanted and find_spec("tqdm")):
        yield lambda done, **figures: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=unit, leave=False) as bar:

        def advance(done: int, **figures: int) -> None:
            bar.set_postfix_str(", ".join(f"{name} {value:,}" for name, value in figures.items()), refresh=False)
            bar.update(done)

        yield advance
