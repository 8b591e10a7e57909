"""Pictures for Jupyter. A maze and its results call `png_of` and `html_of` to display themselves."""

import html
import io
import math
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import FormatError, MazeError
from .._grid.codes import ON_PATH
from .._internal import costs_of, kind_of, walls_of
from .._libraries import require
from .._maze import Maze
from .._read.notes import COLORS
from .._results.base import Drawable
from .._results.solution import Solution
from . import agents, heat, lines, page
from .heat import AnyField
from .palette import picture_of, usual_scale
from .raster import draw_cells
from .scene import GOAL, START, Scene

SIDE = 640
MAX_PLAYED = 200_000  # cells; the page is stored in the notebook


def _shrunk(picture: Any) -> Any:
    factor = -(-max(picture.size) // SIDE)
    return picture.convert("RGB").reduce(factor) if factor > 1 else picture


def _thinned(cells: NDArray[Any]) -> NDArray[Any]:
    """Return a sample of the cells, small enough to draw quickly. An odd step keeps rooms and walls in proportion."""
    step = max(cells.shape) // (4 * SIDE) | 1
    return np.ascontiguousarray(cells[::step, ::step])


def _is_plain(maze: Maze) -> bool:
    return costs_of(maze) is None and not (maze.moves or maze.wrap or maze.links)


def _draw_scene(scene: Scene) -> Any:
    shape = scene.cell_states.shape
    if scene.maze.wrap == (False, True) and max(shape) <= SIDE:
        with suppress(FormatError):  # Any other map whose columns wrap is drawn flat.
            lines.write_png(stream := io.BytesIO(), scene, None, "round")
            return _shrunk(require("PIL.Image", "drawing a picture").open(stream))
    if max(shape) <= SIDE // 2 or len(shape) == 3 or not _is_plain(scene.maze):
        return _shrunk(draw_cells(scene, usual_scale(shape, SIDE)))
    picture = _shrunk(picture_of(_thinned(scene.cell_states), 1)).convert("RGB")
    pen = require("PIL.ImageDraw", "drawing a picture").Draw(picture)

    def to_pixels(cells: NDArray[Any]) -> NDArray[Any]:
        return np.asarray((cells[:, ::-1] + 0.5) * picture.size / shape[::-1] - 0.5)

    pen.line(to_pixels(scene.path[:: len(scene.path) // 200_000 + 1]).ravel().tolist(), COLORS[ON_PATH], 2)
    for ends, kind in ((scene.start, START), (scene.goal, GOAL)):
        for point in to_pixels(ends[:100]):
            pen.ellipse([*(point - 4), *(point + 4)], COLORS[kind])
    return picture


def _draw_field(field: AnyField) -> Any:
    if field.distance.ndim == 3:
        raise MazeError("a volume's field has no picture")
    levels = heat.levels_of(_thinned(field.distance), _thinned(walls_of(field)))
    return heat.with_key(_shrunk(heat.draw(field, levels, usual_scale(levels.shape, SIDE))), field.distance)


def _picture_of(subject: Any) -> Any:
    if kind_of(subject) == "agents":
        return _shrunk(agents.draw(agents.AgentScene.of(subject), usual_scale(subject.maze.shape, SIDE)))
    return _draw_field(subject) if kind_of(subject) == "field" else _draw_scene(Scene.of(subject))


def png_of(subject: Drawable) -> bytes | None:
    stream = io.BytesIO()
    try:
        _picture_of(subject).save(stream, "PNG")
    except MazeError:  # no Pillow, no path kept, or a stale solution: the notebook shows the repr instead
        return None
    return stream.getvalue()


def html_of(solution: Drawable) -> str | None:
    """Return a replay, if this is a solution with a trace."""
    if not isinstance(solution, Solution) or solution.trace is None or math.prod(solution.maze.shape) > MAX_PLAYED:
        return None
    stream = io.BytesIO()
    try:
        scene = Scene.of(solution)
        scene.check_flat("a replay", hexagons=False)
        page.write_race(stream, [scene], None, "", starts_itself=True)
    except MazeError:  # the notebook shows the picture instead
        return None
    source = html.escape(stream.getvalue().decode())
    size = f'width="100%" height="{SIDE}" style="border: 0"'
    return f'<iframe title="The search" sandbox="allow-scripts" {size} srcdoc="{source}"></iframe>'
