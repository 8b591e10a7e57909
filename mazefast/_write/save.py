"""`save`: picks a writer by suffix, and never leaves a file half written."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import ArrayLike

from .._check.arrays import as_grid
from .._check.values import check_count, listed
from .._errors import CONTROLS, FormatError, MazeError
from .._internal import kind_of
from .._maze import Maze
from .._results.base import Kind, Result
from . import geo
from .agents import AgentScene
from .files import replacing, writing_into
from .scene import Scene
from .writers import WRITERS, Style, suffix_of, writer_for

LISTED_KINDS = "maze", "solution", "polyline"  # those that can be saved together


def save(
    file: str | os.PathLike[str] | IO[bytes],
    maze_or_solution: Maze | Result[Any] | Sequence[Maze | Result[Any]] | ArrayLike,
    *,
    format: str | None = None,
    scale: int | None = None,
    style: Style = "blocks",
    titles: str | Sequence[str] | None = None,
) -> None:
    """Write a maze or a result. If that fails, an older file of the same name is left as it was.

    Parameters
    ----------
    file : path or open file
        Its suffix picks the format. A .npz holds any maze whole. A .npy, .txt, .csv or .map is refused if it would
        lose something of a maze. A .png, .svg or .pdf is a drawing. A .gif or .html of a solution replays its trace,
        and a .html of a maze is a game. A route on a GeoTIFF may be a .geojson. A field may be a .tif, a .npy or a
        .png heat map. A polyline may be a .png, a .svg or a .geojson. A plan or a crowd may be a .png, a .gif or a
        .html.
    maze_or_solution : Maze, array_like of walls, any result, or a list
        What to write. A list of mazes makes a .pdf a book, with the answers at the back. A list of routes on one map,
        or `Solutions`, is drawn in a .png, a .svg or a .geojson, or replayed side by side in a .html.
    format : str, optional
        A suffix, such as "png", in place of the file's own. An open file with no name needs it.
    scale : int, optional
        Pixels per cell, in a picture.
    style : {"blocks", "lines", "round"}
        A square for each wall; or for print, in a .png, .svg or .pdf, thin walls with an arrow in and an arrow out.
        "round" bends a maze of that shape into rings.
    titles : str or list of str, optional
        One for each item of a list. A single title is numbered.

    Examples
    --------
    Draw a route, and make a game for the browser.

    >>> maze = generate(8, 8, seed=1)
    >>> save("solved.svg", maze.solve(), style="lines")
    >>> save("game.html", maze)

    Replay two searches side by side. Without `trace`, a replay shows only the path.

    >>> save("race.html", [maze.solve(method=method, trace=True) for method in ("dfs", "bfs")])

    A .npz keeps the moves and the costs too.

    >>> save("maze.npz", Maze(maze, diagonal="cut"))
    >>> load("maze.npz").diagonal
    'cut'
    """
    name = _name_of(file)
    kind, subject = _kind_and_subject(maze_or_solution, titles)
    try:
        writer = writer_for(kind, _suffix_for(name, format), style)
    except FormatError as error:
        raise FormatError(f"{name}: {error}" if name else str(error)) from None
    if scale is not None and "scale" not in writer.takes:
        pictures = dict.fromkeys(each.suffix for each in WRITERS if "scale" in each.takes)
        raise FormatError(f"scale applies to {listed(pictures)}, not to {writer.suffix!r}")
    options = {
        "scale": None if scale is None else check_count(scale, "scale"),
        "style": style,
        "title": Path(name or "Maze").stem,
        "titles": None if titles is None else _checked_titles(titles, len(subject)),
    }
    shown = _scene_of(kind, subject)
    for scene in shown if kind == "list" else [shown]:
        if isinstance(scene, Scene) and not writer.volumes:
            scene.check_flat(f"a {writer.suffix}", hexagons=writer.hexagons)
    with replacing(file) if isinstance(file, (str, os.PathLike)) else writing_into(file) as stream:
        writer.write(stream, shown, **{option: options[option] for option in writer.takes})
    if isinstance(file, (str, os.PathLike)) and writer.write is geo.write_field:
        geo.remove_sidecars(file)


def _name_of(file: Any) -> str | None:
    if not (isinstance(file, (str, os.PathLike)) or hasattr(file, "write")):
        raise FormatError(f"save() takes first a path or an open file, not {type(file).__name__}")
    name = file if isinstance(file, (str, os.PathLike)) else getattr(file, "name", None)
    return os.fspath(name) if isinstance(name, (str, os.PathLike)) else None


def _suffix_for(name: str | None, format: object) -> str:
    if format is not None:
        return "." + str(format).lower().removeprefix(".")
    if name is None:
        raise FormatError("an open file with no name has no suffix to pick the format; give format, such as 'png'")
    return suffix_of(name)


def _kind_and_subject(subject: Any, titles: object) -> tuple[Kind, Any]:
    """Return the kind of thing that is to be saved, and the thing itself. One thing with a title is a list of one."""
    is_list = isinstance(subject, (list, tuple)) or kind_of(subject) == "list"
    items = list(subject) if is_list else [subject]
    if not items:
        raise MazeError("there is nothing to save: the list is empty")
    if (is_list or titles is not None) and all(kind_of(item) in LISTED_KINDS for item in items):
        return "list", items
    if titles is not None or (is_list and any(map(kind_of, items))):
        raise MazeError("titles and lists apply only to mazes, solutions and polylines")
    return (kind, subject) if (kind := kind_of(subject)) else ("maze", _maze_of_walls(subject))


def _maze_of_walls(value: Any) -> Maze:
    """Refuse an array that holds more than walls and floor, since the rest would be lost."""
    grid = as_grid(value, "what is saved")
    maze, walls = Maze(grid), grid[grid != 0]
    if (walls != walls[:1]).any():
        raise MazeError(
            f"the array has {len(np.unique(grid))} different values, and only its walls would be saved; give "
            "Maze(array) if all but 0 are walls, or Maze(None, cost=array) if they are costs"
        )
    return maze


def _scene_of(kind: Kind, subject: Any) -> Any:
    if kind == "list":
        return list(map(Scene.of, subject))
    return subject if kind == "field" else AgentScene.of(subject) if kind == "agents" else Scene.of(subject)


def _checked_titles(titles: Any, count: int) -> list[str]:
    if isinstance(titles, str):
        titles = [titles] if count == 1 else [f"{titles} {number}" for number in range(1, count + 1)]
    if not isinstance(titles, (list, tuple)) or len(titles) != count:
        raise MazeError(f"titles must be a string, or a list with one for each of the {count} items")
    for title in titles:
        if not isinstance(title, str) or CONTROLS.search(title):
            raise MazeError(f"the title {title!r} must be one line of text")
    return list(titles)
