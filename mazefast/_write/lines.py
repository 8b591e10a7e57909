"""Thin-walled drawings as PNG and SVG, and which of them suits a maze."""

import math
from typing import IO

import numpy as np

from .._errors import FormatError
from .._grid.codes import ON_PATH, OPEN, WALL
from .._internal import hexagons_of
from .._libraries import require
from .._queries.rooms import rooms_of
from .._read.notes import COLORS
from .._read.source import MAX_CELLS
from . import svg
from .drawing import ROUTE_WIDTH, WALL_WIDTH, Drawing, heading
from .notes import arrays_of, write_png_of
from .palette import check_pixels, usual_scale
from .scene import HEX_COLORS, MAX_DRAWN_CELLS, Scene
from .shapes import hexagonal, rings, square

MIN_SCALE = 4  # pixels per cell; at this scale a wall is one pixel thick


def drawing_of(scene: Scene, style: str) -> Drawing:
    maze, walls, hexagons = scene.maze, scene.cell_states == WALL, hexagons_of(scene.maze)
    if walls.size > MAX_DRAWN_CELLS:
        raise FormatError(f"style {style!r} takes at most {MAX_DRAWN_CELLS:,} cells; use style 'blocks'")
    is_round = maze.wrap == (False, True) and not hexagons
    if is_round != (style == "round"):
        advice = "its columns wrap, so use style 'round'" if is_round else "it needs a maze of shape 'round'"
        raise FormatError(f"style {style!r} cannot show this maze: {advice}")
    if (maze.moves and not hexagons) or (maze.wrap and not is_round) or maze.links or arrays_of(maze):
        raise FormatError(f"style {style!r} cannot show cost, moves, wrap or links; use style 'blocks'")
    rooms = rooms_of(walls, hexagons)
    is_whole = min(walls.shape) > 1 and len(walls) % 2 and walls.shape[1] % 2 != bool(is_round or hexagons)
    if rooms is None or not (is_whole and rooms.any()):
        raise FormatError(
            f"style {style!r} needs a maze of rooms, as generate() makes, with a wall at every even row and column; "
            "use style 'blocks'"
        )
    if hexagons:
        return hexagonal.draw(scene, rooms, hexagons)
    return rings.draw(scene, rooms) if is_round else square.draw(scene)


def _scale_for(drawing: Drawing, scale: int | None) -> int:
    return scale or max(usual_scale(tuple(map(int, drawing.size)), 1200), MIN_SCALE)


def write_png(stream: IO[bytes], scene: Scene, scale: int | None, style: str) -> None:
    pillow, drawing = require("PIL.Image", "drawing a picture"), drawing_of(scene, style)
    scale = _scale_for(drawing, scale)
    if scale < MIN_SCALE:
        raise FormatError(f"style {style!r} needs a scale of {MIN_SCALE} or more, not {scale}")
    check_pixels(tuple(map(int, drawing.size[::-1])), scale, MAX_CELLS)
    picture = pillow.new("P", [int(side * scale) for side in drawing.size], OPEN)
    picture.putpalette(np.ravel(COLORS).tolist())
    pen = require("PIL.ImageDraw", "drawing a picture").Draw(picture)
    width, thickness = (max(round(each * scale), 1) for each in (ROUTE_WIDTH, WALL_WIDTH))
    if len(drawing.route):
        pen.line((drawing.route * scale).ravel().tolist(), ON_PATH, width, "curve")
    for kind, polygon in drawing.ends:
        pen.polygon((polygon * scale).ravel().tolist(), kind)
    is_square = style == "lines" and not scene.maze.moves
    for stroke in drawing.walls * scale:
        if is_square:
            pen.rectangle((stroke + np.array([0, 0, thickness - 1, thickness - 1]) - thickness // 2).tolist(), WALL)
        else:  # a little longer and thicker, so that slanting walls leave no chink where they meet
            along = (stroke[2:] - stroke[:2]) * thickness / 2 / math.dist(stroke[:2], stroke[2:])
            pen.line((stroke + np.r_[-along, along]).tolist(), WALL, thickness + 1)
    for radius, first, last in drawing.arcs.tolist():
        middle, reach = drawing.middle * scale, radius * scale + (thickness + 1) / 2
        pen.arc([*(middle - reach), *(middle + reach)], first, last, WALL, thickness + 1)
    write_png_of(stream, picture, scene, is_thin=True)


def write_svg(stream: IO[bytes], scene: Scene, scale: int | None, style: str) -> None:
    drawing = drawing_of(scene, style)
    strokes = "".join("M{:.10g} {:.10g}L{:.10g} {:.10g}".format(*stroke) for stroke in drawing.walls.round(3).tolist())
    for radius, first, last in drawing.arcs.tolist():  # in halves, since one arc cannot close a circle
        points = (svg.listed(point[None]) for point in drawing.middle + radius * heading(np.linspace(first, last, 3)))
        strokes += "M" + f"A{radius:.3f} {radius:.3f} 0 0 1 ".join(points)
    shapes = [
        *[svg.line(drawing.route, ROUTE_WIDTH)] * bool(len(drawing.route)),
        *(f'<polygon fill="{HEX_COLORS[kind]}" points="{svg.listed(polygon)}"/>' for kind, polygon in drawing.ends),
        f'<path stroke="{HEX_COLORS[WALL]}" stroke-width="{WALL_WIDTH}" stroke-linecap="square" fill="none"'
        f' d="{strokes}"/>',
    ]
    svg.write_shapes(stream, scene, shapes, drawing.size, _scale_for(drawing, scale), is_thin=True)
