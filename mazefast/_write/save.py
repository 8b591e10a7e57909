"""`save`: picks a writer by suffix, and never leaves a file half written."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from .._core.checks import check_count, listed
from .._core.maze import Maze
from .._core.solution import Solution
from .._errors import FormatError
from .._read import movingai, npy
from .._read.text import table
from . import gif, page, raster, svg, text
from .scene import Scene

DATA_WRITERS = {".txt": text.write, ".csv": table.write, ".npy": npy.write, ".map": movingai.write}
PICTURE_WRITERS = {".png": raster.write, ".svg": svg.write, ".gif": gif.write}
SUFFIXES = (*PICTURE_WRITERS, ".html", *DATA_WRITERS)


def save(
    file: str | os.PathLike[str] | IO[bytes], maze_or_solution: Maze | Solution, *, scale: int | None = None
) -> None:
    """Write a maze or a solution as .png, .svg, .gif, .html, .txt, .csv, .npy or .map. `scale` is pixels per cell.

    A .gif or .html of a solution replays its trace; a .html of a maze is a game. If saving fails, an older file of
    that name is left as it was.
    """
    is_path = isinstance(file, (str, os.PathLike))
    name: Any = file if is_path else getattr(file, "name", None)
    suffix = check_suffix(name)
    writer: Callable[[IO[bytes], Scene], None]
    if suffix in PICTURE_WRITERS:
        writer = partial(PICTURE_WRITERS[suffix], scale=None if scale is None else check_count(scale, "scale"))
    elif scale is not None:
        raise FormatError(f"scale applies to {listed(PICTURE_WRITERS)}, not to {suffix!r}")
    else:
        writer = DATA_WRITERS.get(suffix) or partial(page.write, title=Path(name).stem)
    scene = Scene.of(maze_or_solution)
    if isinstance(file, (str, os.PathLike)):
        with replacing(file) as stream:
            writer(stream, scene)
    else:
        file.flush()
        writer(getattr(file, "buffer", file), scene)


def check_suffix(name: object) -> str:
    if not isinstance(name, (str, os.PathLike)):
        raise FormatError("save() takes first a path, or an open file with a name, whose suffix picks the format")
    suffix = Path(name).suffix.lower()
    if suffix not in SUFFIXES:
        raise FormatError(f"{os.fspath(name)}: cannot save as {suffix or 'no suffix'!r}; use {listed(SUFFIXES)}")
    return suffix


@contextmanager
def replacing(file: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """A stream to a temporary file, which takes the target's place only once it is whole."""
    target = Path(os.path.realpath(file))
    temporary = target.with_name(f".mazefast-{os.urandom(6).hex()}.tmp")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError("it is read-only")
        try:
            with open(temporary, "xb") as stream:
                yield stream
            if target.is_file():
                shutil.copymode(target, temporary)
            os.replace(temporary, target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise FormatError(f"{os.fspath(file)}: cannot be written: {error.strerror or error}") from None
