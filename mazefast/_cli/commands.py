"""The `mazefast generate` and `mazefast play` commands."""

import os
import re
import tempfile
from argparse import Namespace
from pathlib import Path

from .._check.values import check_count
from .._errors import MazeError
from .._generate.mazes import LEVELS
from .._generate.mazes import generate as generate_maze
from .._read import load
from .._read.picture.mask import read_mask
from .._write import page
from .._write.files import replacing
from .._write.save import save
from .._write.scene import Scene
from .._write.writers import Style, suffix_of, suffixes_for
from .terminal import check_output, progress_bar, say, show, source_of

MAX_PAGES = 10_000
SIZE = re.compile(r"(-?[0-9]{1,18})[xX\xd7](-?[0-9]{1,18})")


def generate(options: Namespace) -> int:
    suffix, is_book = options.output and suffix_of(options.output), (options.count, options.title) != (None, None)
    if is_book and suffix != ".pdf":
        raise MazeError("--count and --title make a book, so give -o a name that ends in .pdf")
    if options.shape in ("hex", "round") and not options.output:
        raise MazeError(f"text would lose the shape {options.shape!r}, so give -o a picture or a .npz")
    check_output(options.output, "maze", style := options.style or _usual_style(options, suffix, is_book))
    size, count = size_of(options.size), 1 if options.count is None else check_count(options.count, "--count")
    if count > MAX_PAGES:
        raise MazeError(f"--count is {count}; a book holds at most {MAX_PAGES:,} mazes")
    settings = {name: getattr(options, name) for name in ("method", "loops", "openings", "shape", "difficulty", "ends")}
    settings["mask"] = options.mask and read_mask(source_of(options.mask), size)
    mazes = []
    with progress_bar(count if count > 1 else 0, "maze") as bar:
        for number in range(count):
            seed = None if options.seed is None else options.seed + number
            mazes.append(generate_maze(*size, seed=seed, **settings))
            bar.update()
    if options.output:
        save(options.output, mazes if is_book else mazes[0], style=style, titles=options.title)
    else:
        show(mazes[0])
    return 0


def _usual_style(options: Namespace, suffix: str | None, is_book: bool) -> Style:
    if suffix not in suffixes_for("maze", "lines") or options.method in LEVELS:
        return "blocks"
    return "round" if options.shape == "round" else "lines" if is_book or options.shape == "hex" else "blocks"


def play(options: Namespace) -> int:
    if options.output and Path(options.output).suffix.lower() != ".html":
        raise MazeError(f"{options.output}: the game is a web page, so its name must end in .html")
    is_size = SIZE.fullmatch(options.maze) and not os.path.exists(options.maze)
    maze = generate_maze(*size_of(options.maze)) if is_size else load(source_of(options.maze))
    target = Path(options.output or Path(tempfile.mkdtemp(prefix="mazefast-")) / "game.html")
    with replacing(target) as stream:
        scene = Scene.of(maze)
        scene.check_flat("a game")
        page.write(stream, scene, f"Maze {options.maze}" if is_size else Path(options.maze).name)
    if not options.output:
        import webbrowser  # slow to import, and needed only here

        say(f"{'Opened' if webbrowser.open(target.as_uri()) else 'No browser was found; open'} {target}")
    return 0


def size_of(size: str) -> tuple[int, int]:
    match = SIZE.fullmatch(size)
    if match is None:
        raise MazeError(f"{size!r} is not a size; give ROWSxCOLS, such as 10x30")
    return int(match[1]), int(match[2])
