"""A route on a map with costs, over terrain that is darker where it costs more."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._grid.codes import ON_PATH, OPEN, WALL
from .._libraries import require
from .._read.notes import COLORS
from .palette import picture_of, ramp
from .scene import GOAL, START, Scene

SHADES = 64
PALETTE = np.vstack([COLORS, ramp(((253, 250, 240), (226, 205, 165), (168, 128, 88)), SHADES)])
SAMPLE = 100_000


def shades_of(costs: NDArray[Any], is_open: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """Return each cell's index in PALETTE. Shades go by rank, so that a few huge costs do not flatten the rest."""
    step = max(int((costs.size / SAMPLE) ** 0.5), 1) | 1
    distinct = np.unique(costs[::step, ::step][is_open[::step, ::step]])
    levels = distinct[np.linspace(0, len(distinct) - 1, min(len(distinct), SHADES)).astype(int)]
    indices = (len(COLORS) + np.linspace(0, SHADES - 1, max(len(levels), 1))).astype(np.uint8)
    return np.array([indices[np.searchsorted(levels[1:], row, "right")] for row in costs])


def draw(scene: Scene, costs: NDArray[Any] | None, scale: int) -> Any:
    cells = scene.painted()
    if costs is not None:
        cells = np.where(cells == OPEN, shades_of(costs, cells != WALL), cells)
    picture = picture_of(cells, scale, PALETTE)
    bare, pen = np.asarray(picture), require("PIL.ImageDraw", "drawing a picture").Draw(picture)
    width = max(scale // (4 if scene.is_line else 2), round(max(picture.size) / 250), 1)
    for stretch in scene.stretches():
        pen.line(((stretch[:, ::-1] + 0.5) * scale - 0.5).ravel().tolist(), ON_PATH, width, "curve")
    for ends, kind in ((scene.start, START), (scene.goal, GOAL)) if 5 * width > 3 * scale else ():
        for point in (ends[:100, ::-1] + 0.5) * scale - 0.5:
            pen.ellipse([*(point - 2.5 * width), *(point + 2.5 * width)], kind, OPEN, max(width // 2, 1))
    kept = np.isin(bare, (WALL,) if 5 * width > 3 * scale else (WALL, START, GOAL))
    return picture_of(np.where(kept, bare, picture), 1, PALETTE)
