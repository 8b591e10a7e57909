"""Several routes on one map, each in a color of its own."""

import html
from typing import IO, Any

import numpy as np

from .._errors import FormatError, MazeError
from .._grid.codes import WALL, Floats
from .._internal import hexagons_of, source_info_of
from .._libraries import require
from .._read.notes import COLORS
from .._read.source import MAX_CELLS
from . import hexagons, raster, svg
from .notes import write_png_of
from .palette import check_pixels, usual_scale, with_strip
from .scene import Scene, with_plain_spaces

HUES = "#009e73", "#d55e00", "#0072b2", "#cc79a7", "#e69f00", "#56b4e9", "#7b3294"
KEY_LINE, TITLE_LEFT = 22, 38  # pixels
LETTER_WIDTH = 0.36  # of a line of the key; a little more than an average letter needs


def common_ground(scenes: list[Scene]) -> Scene:
    """Return a scene of the bare map with the ends of every route. Raise unless all are routes on the same map."""
    first, walls = scenes[0], scenes[0].walls()
    for number, scene in enumerate(scenes):
        if not scene.is_route:
            raise MazeError(
                f"item {number} of the list is no route, so solve it first; only a .pdf holds several mazes"
            )
        is_alike = hexagons_of(scene.maze) == hexagons_of(first.maze) and scene.maze.frame == first.maze.frame
        if not (scene.maze is first.maze or (is_alike and np.array_equal(scene.walls(), walls))):
            raise MazeError(f"item {number} of the list is on another map than item 0; only a .pdf holds several mazes")
    starts, goals = (np.concatenate([getattr(scene, end) for scene in scenes]) for end in ("start", "goal"))
    return Scene(first.maze, starts, goals)


def _lines(scenes: list[Scene], background: Scene, scale: int) -> list[tuple[Floats, str, float]]:
    """Return each line's points, color and width, in cells. Later routes are thinner, so overlapping ones all show."""
    comb = hexagons.comb_of(background, layout) if (layout := hexagons_of(background.maze)) else None
    widths = np.linspace(
        max(0.7, 2 * min(len(scenes), 4) / scale), max(0.2, 2 / scale), len(scenes) + (len(scenes) < 2)
    )
    return [
        (comb.centers(stretch) if comb else stretch[:, ::-1] + 0.5, HUES[number % len(HUES)], widths[number])
        for number, scene in enumerate(scenes)
        for stretch in scene.stretches()
    ]


def write_png(stream: IO[bytes], scenes: list[Scene], titles: list[str] | None, scale: int | None) -> None:
    background, drawing = common_ground(scenes), require("PIL.ImageDraw", "drawing a picture")
    titles = titles and list(map(with_plain_spaces, titles))
    if lacking := [char for char in "".join(titles or ()) if not char.isascii()]:
        raise FormatError(f"a title has {lacking[0]!r}, which a PNG's font lacks; a .svg or a .html takes any text")
    check_pixels(background.cell_states.shape, scale or 1, MAX_CELLS)
    if (pixels := source_info_of(background.maze).picture) is None:
        picture: Any = raster.draw_cells(background, scale := scale or usual_scale(background.cell_states.shape))
    else:
        picture, scale = require("PIL.Image", "drawing a picture").fromarray(pixels), scale or 1
        picture = picture.resize((picture.width * scale, picture.height * scale))
    picture, top = picture.convert("RGB"), picture.height
    if titles:
        key_width = TITLE_LEFT + max(map(drawing.Draw(picture).textlength, titles))
        picture = with_strip(picture, KEY_LINE * len(titles), int(key_width) + KEY_LINE // 2)
    pen = drawing.Draw(picture)
    for points, color, width in _lines(scenes, background, scale):
        pen.line((points * scale - 0.5).ravel().tolist(), color, round(width * scale), "curve")
    for number, title in enumerate(titles or ()):
        y = top + KEY_LINE * (number + 0.5)
        pen.line([6, y, 30, y], HUES[number % len(HUES)], 5)
        pen.text((TITLE_LEFT, y - 6), title, COLORS[WALL])
    write_png_of(stream, picture, background)


def write_svg(stream: IO[bytes], scenes: list[Scene], titles: list[str] | None, scale: int | None) -> None:
    background = common_ground(scenes)
    scale = scale or usual_scale(background.cell_states.shape)
    shapes, (width, height) = svg.shapes_of(background, scale)
    shapes += [svg.line(points, thickness, color) for points, color, thickness in _lines(scenes, background, scale)]
    unit = KEY_LINE / scale
    for number, title in enumerate(titles or ()):
        y = height + unit * (number + 0.5)
        shapes.append(svg.line(np.array([(unit / 3, y), (1.3 * unit, y)]), unit / 4, HUES[number % len(HUES)]))
        attributes = f'x="{1.7 * unit:g}" y="{y + unit / 5:g}" font-size="{0.6 * unit:g}"'
        shapes.append(f'<text {attributes} font-family="sans-serif">{html.escape(title)}</text>')
        width = max(width, unit * (2 + LETTER_WIDTH * len(title)))
    svg.write_shapes(stream, background, shapes, (width, height + unit * len(titles or ())), scale)
