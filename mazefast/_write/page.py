"""One self-contained web page: replays of solutions, or a maze as a game. Python computes; the page only draws."""

import base64
import html
import json
from importlib.resources import files
from string import Template
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from .._check.options import PLAIN
from .._errors import MazeError
from .._grid.codes import WALL, Mask
from .._internal import ask, maze_on
from .._map.build import map_from_arrays
from .._maze import Maze
from .._read.notes import COLORS
from . import shaded
from .replay import FRONTIER_COLOR, check_size, events_of, frontier_of, notes_of
from .routes import common_ground
from .scene import HEX_COLORS, Scene, corners_of, hex_of

SCRIPTS = {
    "game": ("board", "game"),
    "agents": ("board", "player", "agents"),
    "replay": ("board", "player", "run", "replay"),
    "editor": ("board", "player", "run", "editor", "tools"),
}


def write(stream: IO[bytes], scene: Scene, title: str) -> None:
    check_size(scene.cell_states.shape)
    if scene.solution is None:
        write_page(stream, scene, title, "game", _game(scene))
    else:
        write_race(stream, [scene], None, title)


def write_race(
    stream: IO[bytes], scenes: list[Scene], titles: list[str] | None, title: str, starts_itself: bool = False
) -> None:
    background = common_ground(scenes)
    runs = [run_of(scene, titles[number] if titles else None) for number, scene in enumerate(scenes)]
    write_page(stream, background, title, "replay", {"runs": runs, "starts_itself": starts_itself})


def write_page(stream: IO[bytes], scene: Scene, title: str, kind: str, data: dict[str, Any]) -> None:
    """Write the page from its templates. `kind` names its .html and .js files in web/."""
    rows, cols = scene.maze.shape
    ground = ground_of(scene.maze, scene.cell_states == WALL, is_shaded=kind != "game")
    data |= {"rows": rows, "cols": cols, "ground": ground, "colors": (*HEX_COLORS, hex_of(FRONTIER_COLOR))}
    page = Template(_asset("page.html")).substitute(
        title=html.escape(title),
        style=_asset("page.css") + _asset("editor.css") * (kind == "editor"),
        body=Template(_asset(f"{kind}.html")).substitute(player=_asset("player.html").rstrip()),
        data=json.dumps(_ends(scene) | data).replace("<", "\\u003c"),
        script="".join(_asset(f"{name}.js") for name in SCRIPTS[kind]),
    )
    stream.write(page.encode(errors="replace"))


def ground_of(maze: Maze, walls: Mask, is_shaded: bool = True) -> dict[str, Any]:
    """Return what `setGround` takes: the walls, and the terrain in the shades that a picture has."""
    ground: dict[str, Any] = {"walls": packed(walls)}
    if is_shaded and (shades := shaded.terrain_of(maze, ~walls)) is not None:
        ground |= {"shades": encoded(shades - len(COLORS)), "terrain": list(map(hex_of, shaded.PALETTE[len(COLORS) :]))}
    return ground


def route_in(scene: Scene) -> list[str]:
    """Return the corners of each stretch of the route, as flat cells."""
    return [encoded((corners_of(each) @ (scene.maze.shape[1], 1)).astype("<u4")) for each in scene.stretches()]


def packed(mask: Mask) -> str:
    return encoded(np.packbits(mask, bitorder="little"))


def _ends(scene: Scene) -> dict[str, list[int]]:
    strides = scene.maze.shape[1], 1
    return {"starts": (scene.start @ strides).tolist(), "goals": (scene.goal @ strides).tolist()}


def _asset(name: str) -> str:
    return (files(__package__) / "web" / name).read_text("utf-8")


def encoded(array: NDArray[Any]) -> str:
    return base64.b64encode(array.tobytes()).decode()


def run_of(scene: Scene, title: str | None) -> dict[str, Any]:
    if scene.solution is None:
        raise MazeError("a .html replays searches from cell to cell, and a Polyline is none; save a .png or a .svg")
    (cells, kinds), (frontier, since) = events_of(scene), frontier_of(scene)
    return _ends(scene) | {
        "title": scene.solution.method if title is None else title,
        "frontier": encoded(frontier.astype("<u4")),
        "since": encoded(since.astype("<u4")),
        "events": encoded((cells << 2 | kinds).astype("<u4")),
        "route": route_in(scene),
        "notes": notes_of(scene),
        "method": scene.solution.method,
        "traced": scene.solution.trace is not None,
        "steps": scene.solution.steps if scene.solution else None,
    }


def _game(scene: Scene) -> dict[str, Any]:
    """Return the game's data. The player has four keys, so the shortest path uses four moves, whatever the maze's."""
    maze = maze_on(ask(scene.maze, lambda view: view.on(map_from_arrays(view.walls(), None, PLAIN))))
    shortest = maze.solve()
    if not shortest and scene.maze.solve():
        raise MazeError("the game has four keys, and this maze's way needs diagonals, other moves, wrapping or links")
    if not shortest:
        raise MazeError("no path leads from the start to the goal, so the game could not be won")
    row, col = shortest.path[0].tolist()
    direction = maze.field(scene.goal).direction + 1
    return {
        "starts": [row * maze.shape[1] + col],
        "shortest": shortest.steps,
        "toward": encoded(3 * direction[..., 0] + direction[..., 1]),
    }
