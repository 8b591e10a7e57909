"""The note that mazefast adds to a .npy or a PNG, so that the end points come back with the grid.

It is stored data: JSON with "start" and "goal", each a list of [row, col]; in a PNG, "scale" and "shape"; in a .npy,
"solved". Keys may be added.
"""

import json
from typing import Any

from .._core.ends import as_array
from .._core.maze import Maze
from .._errors import FormatError, MazeError
from .._write.scene import Scene

KEY = "mazefast"


def write(scene: Scene, **more: Any) -> str:
    return json.dumps({"start": scene.start.tolist(), "goal": scene.goal.tolist(), **more}, separators=(",", ":"))


def read(text: str | bytes) -> dict[str, Any]:
    try:
        note = json.loads(text)
        return {**note, "start": as_array(note["start"]), "goal": as_array(note["goal"])}
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        raise FormatError("mazefast's note of its end points is cut short or damaged") from None


def maze_with(walls: Any, note: dict[str, Any], reading: str) -> Maze:
    try:
        maze = Maze(walls, **{name: note[name] for name in ("start", "goal") if len(note.get(name, ()))})
    except MazeError as error:
        raise FormatError(str(error)) from None
    maze._reading = reading
    return maze
