"""The note that a file carries about its maze, besides the walls. _read/notes.py describes its format."""

import json
from typing import IO, Any

from .._errors import FormatError
from .._internal import costs_of, grid_map_of
from .._libraries import require
from .._maze import Maze
from .._read.notes import KEY, checksum, packed
from .scene import Scene

WORDS = {"diagonal": "diagonal steps", "wrap": "wrapping", "frame": "place in the world"}
NO_MAZE = json.dumps({"start": [], "goal": [], "lacks": "cells"})  # the note for a drawing that shows no maze


def options_of(maze: Maze) -> dict[str, Any]:
    """Return the arguments of `Maze`, other than arrays and ends, that differ from their defaults."""
    options = {name: getattr(maze, name) for name in ("diagonal", "diagonal_length", "moves", "wrap", "links")}
    options["spacing"] = set(maze.spacing) != {1} and maze.spacing
    options["step_cost"] = maze.step_cost == "mean" and "mean"
    return {name: value for name, value in options.items() if value}


def arrays_of(maze: Maze) -> list[str]:
    """Return, in words, the parts of a maze that are too large for a note."""
    has_costs = costs_of(maze) is not None or maze.step_cost == "function"
    return ["costs"] if has_costs else ["uneven cells"] if grid_map_of(maze).movement.uneven else []


def lacking(maze: Maze, *kept: str) -> str:
    """Return, in words, what a format would lose if it held only the maze's walls, its ends and the `kept` options."""
    names = arrays_of(maze)
    names += [*options_of(maze), "frame"] if maze.frame else options_of(maze)
    return " and ".join(WORDS.get(name, name) for name in names if name not in (*kept, "step_cost"))


def refuse_loss(lost: str, suffix: str) -> None:
    if lost:
        raise FormatError(
            f"a {suffix} cannot hold this maze's {lost}; save it as .npz, which holds everything, or from Python save "
            "just its walls"
        )


def note_of(scene: Scene, **more: Any) -> str:
    frame, options = scene.maze.frame, options_of(scene.maze)
    note = {
        "options": options,
        "frame": frame and (frame.resolution, frame.origin, frame.transform, frame.crs),
        **more,
    }
    ends = {"start": scene.start.tolist(), "goal": scene.goal.tolist()}
    return json.dumps(ends | {key: value for key, value in note.items() if value is not None}, separators=(",", ":"))


def drawing_note(scene: Scene, *, is_thin: bool = False, **more: Any) -> str:
    """Return the note for a drawing. Thin walls show a maze's shape; blocks show only its walls."""
    if (arrays := arrays_of(scene.maze)) or len(scene.maze.shape) == 3:
        return json.dumps({"start": [], "goal": [], "lacks": arrays[0] if arrays else "cells"})
    if "checksum" in more:
        more["walls"] = packed(scene.walls())
    unseen = lacking(scene.maze, *(("moves", "wrap") if is_thin else ()))
    return note_of(scene, shape=scene.maze.shape, unseen=unseen or None, **more)


def write_png(stream: IO[bytes], picture: Any, note: str = NO_MAZE, **options: Any) -> None:
    info = require("PIL.PngImagePlugin", "drawing a picture").PngInfo()
    info.add_text(KEY, note)
    picture.save(stream, "PNG", pnginfo=info, **options)


def write_png_of(stream: IO[bytes], picture: Any, scene: Scene, *, is_thin: bool = False, **options: Any) -> None:
    """Write a picture whose pixels are not simply the cells, so that its note has to hold the walls."""
    write_png(stream, picture, drawing_note(scene, is_thin=is_thin, checksum=checksum(picture.tobytes())), **options)
