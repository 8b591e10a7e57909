"""A map of hexagons, in units of the distance between two centers."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import FormatError
from .._grid.codes import ON_PATH, OPEN, WALL, Cells, Floats
from .._grid.moves import Hexagons
from .._internal import costs_of
from .._libraries import require
from .._read.notes import COLORS
from .scene import GOAL, START, Scene
from .shaded import PALETTE, shades_of

MAX_CELLS = 1025**2
LINE = 200, 203, 208
RADIUS = 1 / math.sqrt(3)


class Honeycomb:
    def __init__(self, colors: NDArray[np.uint8], palette: NDArray[Any], hexagons: Hexagons) -> None:
        """Lay out the hexagons. `colors` holds each cell's index in the palette."""
        shape, self.colors, self.palette = colors.shape, colors, palette
        if math.prod(shape) > MAX_CELLS:
            raise FormatError(f"{shape[0]} x {shape[1]} is too many hexagons to draw; the limit is {MAX_CELLS:,}")
        self.axis, self.shifted = hexagons.axis, hexagons.shifted
        turns = np.arange(6) * np.pi / 3 + self.axis * np.pi / 6
        self.corners = RADIUS * np.transpose([np.cos(turns), np.sin(turns)])
        along, across = shape[self.axis] + 0.5, 1.5 * RADIUS * shape[1 - self.axis] + RADIUS / 2
        self.size = (along, across) if self.axis else (across, along)

    def centers(self, cells: NDArray[Any]) -> Floats:
        """Return the (x, y) of each cell's center."""
        lines = cells[:, 1 - self.axis]
        along, across = cells[:, self.axis] + 0.5 + 0.5 * (lines % 2 == self.shifted), RADIUS * (1.5 * lines + 1)
        return np.transpose([along, across] if self.axis else [across, along])

    def by_color(self) -> list[tuple[tuple[int, ...], Floats]]:
        """Return each color with the centers of its hexagons. The colors of the ends come last."""
        kinds = sorted(np.unique(self.colors).tolist(), key=lambda kind: kind in (START, GOAL))
        return [(tuple(self.palette[kind].tolist()), self.centers(np.argwhere(self.colors == kind))) for kind in kinds]

    def picture(self, scale: int, stretches: Iterable[Cells] = ()) -> Any:
        pillow, drawing = require("PIL.Image", "drawing a picture"), require("PIL.ImageDraw", "drawing a picture")
        picture = pillow.new("RGB", [math.ceil(side * scale) + 1 for side in self.size], COLORS[OPEN])
        pen = drawing.Draw(picture)
        for color, centers in self.by_color():
            for corners in ((centers[:, None] + self.corners) * scale).reshape(-1, 12).tolist():
                pen.polygon(corners, color, LINE if scale > 7 else color)
        for stretch in stretches:
            pen.line((self.centers(stretch) * scale).ravel().tolist(), COLORS[ON_PATH], max(scale // 4, 2), "curve")
        return picture


def comb_of(scene: Scene, hexagons: Hexagons) -> Honeycomb:
    """Return the scene as a Honeycomb. The route is drawn separately as a line, so it colors no hexagon."""
    cells, costs = scene.painted(), costs_of(scene.maze)
    if len(scene.path):
        cells[cells == ON_PATH] = OPEN
    if costs is not None:
        cells = np.where(cells == OPEN, shades_of(costs, cells != WALL), cells)
    return Honeycomb(cells, PALETTE, hexagons)


def svg_parts(comb: Honeycomb) -> list[str]:
    outline = "l" + " ".join(f"{x:.4f},{y:.4f}" for x, y in np.diff(comb.corners, axis=0).tolist()) + "z"
    return [
        f'<path fill="rgb{color}" stroke="rgb{LINE}" stroke-width="0.04" d="'
        + "".join(f"M{x:.3f},{y:.3f}{outline}" for x, y in (centers + comb.corners[0]).tolist())
        + '"/>'
        for color, centers in comb.by_color()
    ]
