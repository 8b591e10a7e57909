"""PNG pictures: of the cells, or of the route on the picture that the maze was read from."""

from typing import IO, Any

import numpy as np

from .._grid.codes import EXPLORED, ON_PATH, OPEN, WALL
from .._internal import costs_of, hexagons_of, source_info_of
from .._libraries import require
from .._read import notes
from .._read.notes import COLORS
from .._read.source import MAX_CELLS
from . import hexagons, shaded, svg, volume
from .notes import drawing_note, write_png, write_png_of
from .palette import RULE_COLOR, RULED, USUAL_SIDE, check_pixels, picture_of, rule, usual_scale
from .route import on_picture
from .scene import GOAL, START, Scene

LINED = 4  # the least cell, in pixels, through which a route is drawn as a line


def draw_cells(scene: Scene, scale: int) -> Any:
    if scene.cell_states.ndim == 3:
        return volume.draw(scene, scale)
    links = scene.link_ends()
    if layout := hexagons_of(scene.maze):
        comb = hexagons.comb_of(scene, layout)
        picture, centers = comb.picture(scale, scene.stretches()), comb.centers(links)
    else:
        picture, centers = _draw_squares(scene, scale), links[:, ::-1] + 0.5
    pen, radius = require("PIL.ImageDraw", "drawing a picture").Draw(picture), max(svg.LINK_RADIUS * scale - 0.5, 0)
    for point in centers[scene.cell_states[tuple(links.T)] != WALL] * scale - 0.5:
        box = np.rint([*(point - radius), *(point + radius)]).tolist()
        pen.ellipse(box, outline=GOAL if picture.mode == "P" else COLORS[GOAL], width=max(scale // 8, 1))
    return picture


def _draw_squares(scene: Scene, scale: int) -> Any:
    if costs_of(scene.maze) is not None or scene.maze.step_cost == "function" or scene.is_line:
        return shaded.draw(scene, scale)
    cells, colors = scene.painted(), list(COLORS)
    if (outside := scene.outside()) is not None:
        cells[outside] = notes.OUTSIDE
    if outside is not None or scale >= RULED:
        colors += [COLORS[OPEN], RULE_COLOR][: 1 + (scale >= RULED)]
    if scale < LINED:
        return picture_of(cells, scale, colors)
    if scene.solution is not None:  # A broken wall stays a square of the path's color.
        cells[(cells == ON_PATH) & ~scene.walls()] = OPEN if scene.solution.trace is None else EXPLORED
    bare = np.array(picture_of(cells, scale))
    rule(bare, scale, len(colors) - 1)
    picture = picture_of(bare.copy(), 1, colors)
    shaded.draw_route(picture, scene, scale, max(round(0.4 * scale), 2))
    return picture_of(np.where(np.isin(bare, (WALL, START, GOAL, notes.OUTSIDE)), bare, picture), 1, colors)


def write(stream: IO[bytes], scene: Scene, scale: int | None) -> None:
    shape = scene.cell_states.shape
    check_pixels(sorted(shape)[-2:], scale or 1, MAX_CELLS)
    if scene.is_route and (pixels := source_info_of(scene.maze).picture) is not None:
        write_png_of(stream, on_picture(scene, pixels, scale or 1), scene)
        return
    picture = draw_cells(scene, scale := scale or usual_scale(shape))
    level = 1 if scene.cell_states.size > USUAL_SIDE**2 else 6  # a large maze is like noise and compresses poorly
    if picture.mode == "P" and not scene.breaks_walls():  # each cell is one square of pixels
        count = len(picture.getpalette()) // 3
        has_outside = notes.OUTSIDE < count <= notes.OUTSIDE + 2 and scene.outside() is not None
        colors, outside = count if count > len(COLORS) else None, notes.OUTSIDE if has_outside else None
        note = drawing_note(scene, scale=scale, colors=colors, outside=outside)
        write_png(stream, picture, note, compress_level=level)
    else:
        write_png_of(stream, picture, scene, compress_level=level)
