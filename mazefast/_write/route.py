"""The route drawn on the picture that a maze was read from."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._grid.codes import EXPLORED, ON_PATH, OPEN, WALL, Cells
from .._internal import ask
from .._libraries import require
from .._maze import Maze
from .._queries.outside import ink_of
from .._read.notes import COLORS
from .._read.picture.outline import corridor_width, reduced
from .scene import GOAL, START, Scene

THICKEST = 1 / 100  # of the picture's side
FADE = 4  # with no path, the picture is this many times fainter, under the walls as they were read
PLANNED_PIXELS, PLANNED_WIDTH = 1_000_000, 12  # the middle line is found at this size, if corridors stay this wide


def on_picture(scene: Scene, pixels: NDArray[np.uint8], scale: int) -> Any:
    pillow = require("PIL.Image", "drawing a picture")
    colors = np.dstack([pixels] * 3) if pixels.ndim == 2 else pixels.copy()
    if not len(scene.path):
        colors = 255 - (255 - colors) // FADE
        colors[ask(scene.maze, ink_of)] = COLORS[WALL]
    colors[scene.cell_states == EXPLORED] = COLORS[EXPLORED]
    picture = pillow.fromarray(colors)
    picture = picture.resize((picture.width * scale, picture.height * scale), pillow.Resampling.NEAREST)
    layer = route_layer(scene, scale)
    for kind in (ON_PATH, START, GOAL):
        picture.paste(COLORS[kind], mask=pillow.fromarray(layer == kind))
    return picture


def route_layer(scene: Scene, scale: int) -> NDArray[np.uint8]:
    """Return each pixel's index in COLORS where the route or an end covers it, else OPEN. Walls are never covered."""
    pillow, drawing = require("PIL.Image", "drawing a picture"), require("PIL.ImageDraw", "drawing a picture")
    rows, cols = scene.cell_states.shape
    width = corridor_width(scene.cell_states == WALL)
    thickness = max(round(min(width / 4, max(rows, cols) * THICKEST / (3 if scene.maze.frame else 1)) * scale), 2)
    layer = pillow.new("L", (cols * scale, rows * scale), OPEN)
    pen, ends = drawing.Draw(layer), [_middle_of(cells, cells) for cells in (scene.start, scene.goal)]
    if len(scene.path):
        stretches = scene.stretches() if _must_be_as_found(scene) else [_down_the_middle(scene, width)]
        ends = [stretches[0][0], stretches[-1][-1]]
        for points in ((stretch[:, ::-1] + 0.5) * scale - 0.5 for stretch in stretches):
            for point in points:
                pen.ellipse([*(point - (thickness - 1) / 2), *(point + (thickness - 1) / 2)], ON_PATH)
            pen.line(points.ravel().tolist(), ON_PATH, max(thickness - 1, 2))
    radius = max(1.5 * thickness, 0 if len(scene.path) else max(rows, cols) * scale * THICKEST)
    for cell, kind in zip(ends, (START, GOAL), strict=True):
        if len(cell):
            point = (cell[::-1] + 0.5) * scale - 0.5
            pen.ellipse([*(point - radius), *(point + radius)], kind)
    return np.asarray(np.asarray(layer) * ~ask(scene.maze, ink_of).repeat(scale, 0).repeat(scale, 1))


def _must_be_as_found(scene: Scene) -> bool:
    """Return True if the route must be drawn as found, not moved to the middle of its corridors.

    That holds for a robot's route, and for one that a default search would not find again because it depends on other
    moves, rules or stops.
    """
    maze, solution = scene.maze, scene.solution
    return solution is None or any((maze.frame, maze.moves, maze.wrap, maze.links, solution.states, solution.order))


def _down_the_middle(scene: Scene, width: int) -> Cells:
    """Return a path along the middle of the solution's corridors, since the shortest path hugs the walls."""
    scipy = require("scipy.ndimage", "drawing a route on a picture")
    walls = scene.cell_states == WALL
    near = scipy.binary_dilation(scene.cell_states == ON_PATH, np.ones((3, 3)), iterations=width, mask=~walls)
    step = max(min(int((walls.size / PLANNED_PIXELS) ** 0.5), width // PLANNED_WIDTH), 1)
    clearance = np.clip(
        step * scipy.distance_transform_edt(np.pad(~reduced(walls, step), 1))[1:-1, 1:-1], 1, width / 2 + 1
    )
    cost = (1 + np.minimum((width / 2 / clearance) ** 4, 200)).astype(np.float32)
    cost = cost.repeat(step, 0).repeat(step, 1)[: len(walls), : walls.shape[1]]
    start, goal = (
        _middle_of(ends[near[tuple(ends.T)]], own)
        for ends, own in ((scene.start, scene.path[0]), (scene.goal, scene.path[-1]))
    )
    middles = Maze(~near, cost=cost, diagonal=scene.maze.diagonal or True)
    return (middles.solve(start, goal) or middles.solve(scene.path[0], scene.path[-1])).path


def _middle_of(cells: Cells, own: Cells) -> Cells:
    return cells[np.square(cells - cells.mean(axis=0)).sum(axis=1).argmin()] if len(cells) else own
