"""Pictures for Jupyter. Importing this lets Maze, Solution and Field display themselves."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.display import png_of
from .._core.field import Field
from .._core.internal import walls_of
from .._core.maze import Maze
from .._core.solution import Solution
from .._errors import MazeError, require
from .._grid.codes import EXPLORED, ON_PATH, OPEN, WALL
from .._read.notes import COLORS
from .raster import draw_cells, picture_of, usual_scale
from .scene import GOAL, START, Scene

SIDE = 640
HEAT = ((253, 231, 37), (94, 201, 98), (33, 145, 140), (59, 82, 139), (68, 1, 84))  # near to far
HEAT_LEVELS = 250


def _shrunk(picture: Any) -> Any:
    factor = -(-max(picture.size) // SIDE)
    return picture.convert("RGB").reduce(factor) if factor > 1 else picture


def _thinned(cells: NDArray[Any]) -> NDArray[Any]:
    """Few enough cells to draw quickly. The step is odd, so as to keep a maze's rooms and walls in proportion."""
    step = max(cells.shape) // (4 * SIDE) | 1
    return np.ascontiguousarray(cells[::step, ::step])


def _draw_scene(scene: Scene) -> Any:
    shape = scene.marks.shape
    if max(shape) <= SIDE // 2:
        return draw_cells(scene, usual_scale(shape, SIDE))
    picture = _shrunk(picture_of(_thinned(scene.marks), 1)).convert("RGB")
    pen = require("PIL.ImageDraw", "drawing a picture").Draw(picture)

    def placed(cells: NDArray[Any]) -> NDArray[Any]:
        return np.asarray((cells[:, ::-1] + 0.5) * picture.size / shape[::-1] - 0.5)

    pen.line(placed(scene.path[:: len(scene.path) // 200_000 + 1]).ravel().tolist(), COLORS[ON_PATH], 2)
    for ends, kind in ((scene.start, START), (scene.goal, GOAL)):
        for point in placed(ends[:100]):
            pen.ellipse([*(point - 4), *(point + 4)], COLORS[kind])
    return picture


def _draw_field(field: Field) -> Any:
    distance = _thinned(field.distance)
    reached = np.isfinite(distance)
    is_open = ~_thinned(walls_of(field))
    levels = np.where(is_open, OPEN, WALL).astype(np.uint8)
    farthest = distance.max(initial=0, where=reached) or 1
    levels[reached] = EXPLORED + distance[reached] / farthest * (HEAT_LEVELS - 1)
    ramp = [
        np.interp(np.linspace(0, len(HEAT) - 1, HEAT_LEVELS), range(len(HEAT)), each) for each in np.transpose(HEAT)
    ]
    colors = np.vstack([COLORS[:EXPLORED], np.transpose(ramp)]).astype(np.uint8)
    return _shrunk(picture_of(levels, usual_scale(levels.shape, SIDE), colors))


@png_of.register
def _draw(subject: Maze | Solution | Field) -> bytes | None:
    stream = io.BytesIO()
    try:
        (_draw_field(subject) if isinstance(subject, Field) else _draw_scene(Scene.of(subject))).save(stream, "PNG")
    except MazeError:  # no Pillow, no path kept, or a stale solution: the notebook shows the repr instead
        return None
    return stream.getvalue()
