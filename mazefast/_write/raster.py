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
from .palette import USUAL_SIDE, check_pixels, picture_of, usual_scale
from .route import on_picture
from .scene import GOAL, Scene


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
    if (costs := costs_of(scene.maze)) is not None or scene.maze.step_cost == "function" or scene.is_line:
        return shaded.draw(scene, costs, scale)
    cells, colors = scene.painted(), list(COLORS)
    if (outside := scene.outside()) is not None:
        cells[outside] = notes.OUTSIDE
        colors.append(COLORS[OPEN])
    picture = picture_of(cells, scale, colors)
    if scale > 3 and (np.abs(np.diff(scene.path, axis=0)).sum(axis=1) > 1).any():  # join squares that share no side
        bare, pen = np.asarray(picture), require("PIL.ImageDraw", "drawing a picture").Draw(picture)
        for stretch in scene.stretches():
            pen.line(((stretch[:, ::-1] + 0.5) * scale - 0.5).ravel().tolist(), ON_PATH, scale // 2)
        keep = np.isin(bare, (OPEN, EXPLORED))
        picture = picture_of(np.where(keep, picture, bare), 1, colors)
    return picture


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
        colors, outside = count if count > len(COLORS) else None, notes.OUTSIDE if count == notes.OUTSIDE + 1 else None
        note = drawing_note(scene, scale=scale, colors=colors, outside=outside)
        write_png(stream, picture, note, compress_level=level)
    else:
        write_png_of(stream, picture, scene, compress_level=level)
