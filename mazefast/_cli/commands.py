"""`mazefast solve`, `generate` and `play`."""

import json
import math
import os
import re
import shutil
import sys
import tempfile
import time
from argparse import Namespace
from pathlib import Path
from typing import Any

from .._core import generate as _generate
from .._core.checks import check_number
from .._core.ends import as_array
from .._core.internal import are_open, ends_of, marks_of, origin_of
from .._core.maze import Maze
from .._core.solution import Solution
from .._errors import EndpointError, MazeError
from .._grid.codes import Cell, Ends
from .._read import load
from .._read.source import Source
from .._write import page, replay, text
from .._write.save import check_suffix, replacing, save
from .._write.scene import Scene

SIZE = re.compile(r"(-?[0-9]{1,18})[xX\xd7](-?[0-9]{1,18})")
ENDS = "start", "goal"
TALLEST = 100  # rows worth scrolling back through, however short the terminal


def solve(options: Namespace) -> int:
    animated = _check_output(options.output, options.file) in (".gif", ".html")
    loaded = load(source_of(options.file), invert=options.invert, wall=options.wall, threshold=options.threshold)
    maze = Maze(loaded, diagonal=True) if options.diagonal else loaded
    start, goal = (cells[0] if cells and len(cells) == 1 else cells for cells in (options.start, options.goal))
    if origin_of(maze).picture is not None:
        _check_pixels(maze, [*(options.start or ()), *(options.goal or ())])
    if options.radius is not None:
        are_gaps = [
            given is None and _source(loaded, name) == "openings"
            for name, given in zip(ENDS, (start, goal), strict=True)
        ]
        maze = _with_room(Maze(maze, start=start, goal=goal), options.radius, are_gaps)
        start = goal = None
    if animated:
        replay.check_size(maze.shape)
    drawn = not (options.output or options.json) and _fits(maze)
    trace = animated or (drawn and options.method in ("dfs", "bidfs"))
    began = time.perf_counter()
    solution = maze.solve(start, goal, method=options.method, order=options.order, trace=trace)
    seconds = time.perf_counter() - began
    if options.output:
        save(options.output, solution)
    if options.json:
        cost = solution.cost if solution else None
        fields = {"found": solution.found, "steps": solution.steps, "cost": cost, "method": solution.method}
        print(json.dumps({**fields, "path": solution.path.tolist()}))
    else:
        if drawn:
            _show(solution)
        _print(_summary(loaded, solution, options, seconds))
    return 0 if solution else 1


def _check_pixels(maze: Maze, cells: list[Cell]) -> None:
    for row, col in cells:
        if 0 <= row < maze.shape[0] and 0 <= col < maze.shape[1] and not are_open(maze, (row, col)):
            nearest = maze.nearest_open((row, col))
            raise EndpointError(f"{row, col} is on a wall or outside the maze; the nearest open cell is {nearest}")


def _with_room(maze: Maze, radius: float, are_gaps: list[bool]) -> Maze:
    """An end that is a gap in the outer wall moves to just inside it, if the gap is wide enough."""
    cells = check_number(radius, "--radius") / (maze.frame.resolution if maze.frame else 1)
    roomy = maze.inflated(cells)
    moved = {}
    for name, ends, is_gap in zip(ENDS, map(as_array, marks_of(roomy)), are_gaps, strict=True):
        if len(ends) and not are_open(roomy, cell := tuple(ends[len(ends) // 2].tolist())):
            fits = is_gap and len(ends) >= 2 * cells and not roomy.walls.all()
            if not fits or math.dist(inner := roomy.nearest_open(cell), cell) > cells + 1.5:
                raise EndpointError(f"{name} {cell} is within --radius {radius:g} of a wall or the edge")
            moved[name] = inner
    return Maze(roomy, start=moved.get("start"), goal=moved.get("goal"))


def _source(maze: Maze, end: str) -> str:
    return "openings" if marks_of(maze)[ENDS.index(end)] is None else origin_of(maze).ends_from


def _summary(loaded: Maze, solution: Solution, options: Namespace, seconds: float) -> str:
    def place(ends: Ends) -> str:
        cells = as_array(ends)
        return f"{tuple(cells[0].tolist())}" + f" and {len(cells) - 1} more" * (len(cells) > 1)

    sources = dict.fromkeys("flags" if getattr(options, end) else _source(loaded, end) for end in ENDS)
    start, goal = map(place, solution.path[[0, -1]] if solution else ends_of(solution))
    outcome = f"{solution.steps} step{'s' * (solution.steps != 1)}" if solution else "no path"
    if solution and solution.cost != solution.steps:
        outcome += f", cost {solution.cost:.2f}"
    if solution and loaded.frame:
        outcome += f", {solution.cost * loaded.frame.resolution:.2f} m"
    return (
        f"{outcome} from {start} to {goal}, by {solution.method} in {1000 * seconds:.2f} ms; "
        f"{loaded.shape[0]} x {loaded.shape[1]} grid, {origin_of(loaded).summary}, ends from {' and '.join(sources)}"
    )


def generate(options: Namespace) -> int:
    _check_output(options.output, "-")
    maze = _generated(options.size, method=options.method, seed=options.seed, loops=options.loops)
    if options.output:
        save(options.output, maze)
    else:
        _show(maze)
    return 0


def play(options: Namespace) -> int:
    if options.output and Path(options.output).suffix.lower() != ".html":
        raise MazeError(f"{options.output}: the game is a web page, so its name must end in .html")
    _check_output(options.output, options.maze)
    is_size = SIZE.fullmatch(options.maze) and not os.path.exists(options.maze)
    maze = _generated(options.maze) if is_size else load(source_of(options.maze))
    target = Path(options.output or Path(tempfile.mkdtemp(prefix="mazefast-")) / "game.html")
    with replacing(target) as stream:
        page.write(stream, Scene.of(maze), f"Maze {options.maze}" if is_size else Path(options.maze).name)
    if not options.output:
        import webbrowser  # slow to import, and only this needs it

        _print(f"{'Opened' if webbrowser.open(target.as_uri()) else 'No browser was found; open'} {target}")
    return 0


def _generated(size: str, **options: Any) -> Maze:
    match = SIZE.fullmatch(size)
    if match is None:
        raise MazeError(f"{size!r} is not a size; give ROWSxCOLS, such as 10x30")
    return _generate.generate(int(match[1]), int(match[2]), **options)


def source_of(file: str) -> Source:
    if file == "-" and sys.stdin is None:
        raise MazeError("standard input is closed; give a file's name in place of -")
    return sys.stdin.buffer if file == "-" else file


def _check_output(output: str | None, source: str) -> str | None:
    """Refuse a bad output before any work, and return its suffix."""
    if output is None:
        return None
    if os.path.exists(output) and os.path.exists(source) and os.path.samefile(output, source):
        raise MazeError(f"{output} is the input too, and would be overwritten; choose another name for -o")
    return check_suffix(output)


def _fits(maze: Maze) -> bool:
    terminal = shutil.get_terminal_size()
    return maze.shape[1] <= terminal.columns and maze.shape[0] <= max(terminal.lines, TALLEST)


def _show(subject: Maze | Solution) -> None:
    scene = Scene.of(subject)
    if not sys.stdout.isatty() or not _fits(scene.maze):
        print(text.plain(scene))
        return
    is_legacy_console = os.name == "nt" and not {"WT_SESSION", "TERM", "TERM_PROGRAM"} & os.environ.keys()
    color = not (os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" or is_legacy_console)
    unicode = _printable("█▀•") == "█▀•"
    print(text.for_terminal(scene, shutil.get_terminal_size().columns, color, unicode))


def _printable(line: str) -> str:
    encoding = getattr(sys.stdout, "encoding", None) or "ascii"
    return line.encode(encoding, "backslashreplace").decode(encoding)


def _print(line: str) -> None:
    print(_printable(line))
