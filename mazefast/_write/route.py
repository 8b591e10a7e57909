"""The route drawn on the picture that a maze was read from."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.maze import Maze
from .._errors import require
from .._grid.codes import EXPLORED, ON_PATH, WALL, Cells
from .._read.notes import COLORS
from .._read.picture.outline import corridor_width
from .scene import GOAL, START, Scene


def on_picture(scene: Scene, pixels: NDArray[np.uint8], scale: int) -> Any:
    pillow, drawing = require("PIL.Image", "drawing a picture"), require("PIL.ImageDraw", "drawing a picture")
    colors = np.dstack([pixels] * 3) if pixels.ndim == 2 else pixels.copy()
    colors[scene.marks == EXPLORED] = COLORS[EXPLORED]
    picture = pillow.fromarray(colors)
    picture = picture.resize((picture.width * scale, picture.height * scale), pillow.Resampling.NEAREST)
    if len(scene.path):
        width = corridor_width(scene.marks == WALL)
        route = scene.path if scene.maze.frame else _down_the_middle(scene, width)  # a robot's is drawn as planned
        points, thickness = (
            (route[:, ::-1] + 0.5) * scale - 0.5,
            max(round(min(width / 4, max(pixels.shape) / 60) * scale), 2),
        )
        pen = drawing.Draw(picture)
        for point in points:
            pen.ellipse([*(point - (thickness - 1) / 2), *(point + (thickness - 1) / 2)], COLORS[ON_PATH])
        pen.line(points.ravel().tolist(), COLORS[ON_PATH], max(thickness - 1, 2))
        for point, kind in ((points[0], START), (points[-1], GOAL)):
            pen.ellipse([*(point - thickness), *(point + thickness)], COLORS[kind])
    return picture


def _down_the_middle(scene: Scene, width: int) -> Cells:
    """The shortest path hugs the walls. This one takes the same corridors, and pays for being near a wall."""
    scipy = require("scipy.ndimage", "drawing a route on a picture")
    walls = scene.marks == WALL
    near = scipy.binary_dilation(scene.marks == ON_PATH, np.ones((3, 3)), iterations=width, mask=~walls)
    clearance = np.clip(scipy.distance_transform_edt(~walls), 1, width / 2 + 1)
    cost = 1 + np.minimum((width / 2 / clearance) ** 4, 200)
    start, goal = (
        _middle_of(ends[near[tuple(ends.T)]], own)
        for ends, own in ((scene.start, scene.path[0]), (scene.goal, scene.path[-1]))
    )
    middles = Maze(~near, cost=cost, diagonal=scene.maze.diagonal or True)
    return (middles.solve(start, goal) or middles.solve(scene.path[0], scene.path[-1])).path


def _middle_of(cells: Cells, own: Cells) -> Cells:
    return cells[np.square(cells - cells.mean(axis=0)).sum(axis=1).argmin()] if len(cells) else own
