"""Input, output and terminal helpers that all commands share."""

import os
import shutil
import sys
from typing import Any

from .._check.values import listed
from .._errors import MazeError, escaped
from .._maze import Maze
from .._read.source import Source
from .._results.base import Drawable, Kind
from .._write import text
from .._write.scene import Scene
from .._write.writers import suffix_of, suffixes_for, writer_for

TALLEST = 100  # a maze with up to this many rows is shown even if the terminal is shorter


def source_of(file: str) -> Source:
    if file == "-" and sys.stdin is None:
        raise MazeError("standard input is closed; give a file's name in place of -")
    return sys.stdin.buffer if file == "-" else file


def check_output(output: str | None, kind: Kind, style: str = "blocks") -> None:
    """Raise if the output file's suffix or the style is unsupported, before any work is done."""
    if output is not None:
        writer_for(kind, suffix_of(output), style)
    elif style != "blocks":
        raise MazeError(
            f"style (--style) {style!r} applies only to a file that is {listed(suffixes_for(kind, 'lines'))}"
        )


def fits(maze: Maze) -> bool:
    terminal = shutil.get_terminal_size()
    return len(maze.shape) == 2 and maze.shape[1] <= terminal.columns and maze.shape[0] <= max(terminal.lines, TALLEST)


def show(subject: Drawable) -> None:
    scene = Scene.of(subject).with_line_on_cells()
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


def progress_bar(total: int, unit: str) -> Any:
    """Return a tqdm bar, which shows only on a terminal and only if there is something to count."""
    from tqdm import tqdm  # slow to import, and only long jobs need it

    return tqdm(total=total, unit=unit, leave=False, disable=None if total and sys.stderr else True)
