"""A volume as three projections, side by side: along its layers, its rows and its columns."""

from typing import Any

import numpy as np

from .._grid.codes import ON_PATH, OPEN, WALL
from .._libraries import require
from .._read.notes import COLORS
from .palette import picture_of, ramp
from .scene import GOAL, START, Scene

AXES = "layer", "row", "col"
MARGIN = 24  # pixels


def draw(scene: Scene, scale: int) -> Any:
    """Return a picture of the three projections. A pixel is darker where more of the volume behind it is wall."""
    pillow, drawing = require("PIL.Image", "drawing a picture"), require("PIL.ImageDraw", "drawing a picture")
    walls, shades, views = scene.cell_states == WALL, ramp((COLORS[OPEN], COLORS[WALL]), 256), []
    for axis in range(3):
        view = picture_of((walls.mean(axis=axis) * 170).astype(np.uint8), scale, shades).convert("RGB")
        pen, shown = drawing.Draw(view), [each for each in (2, 1, 0) if each != axis]
        width = max(scale // 3, max(scene.cell_states.shape) * scale // 200, 2)
        for stretch in scene.stretches():
            pen.line(((stretch[:, shown] + 0.5) * scale - 0.5).ravel().tolist(), COLORS[ON_PATH], width, "curve")
        for ends, kind in ((scene.start, START), (scene.goal, GOAL)):
            for point in (ends[:: len(ends) // 100 + 1, shown] + 0.5) * scale - 0.5:
                pen.ellipse([*(point - 2 * width), *(point + 2 * width)], COLORS[kind])
        views.append((view, f"{AXES[shown[1]]} down, {AXES[shown[0]]} across"))
    widths = [max(view.width, 6 * len(caption)) + MARGIN for view, caption in views]
    sheet = pillow.new("RGB", (sum(widths) + MARGIN, max(view.height for view, _ in views) + 2 * MARGIN), COLORS[OPEN])
    pen = drawing.Draw(sheet)
    for left, (view, caption) in zip(np.cumsum([MARGIN, *widths[:2]]).tolist(), views, strict=True):
        sheet.paste(view, (left, MARGIN))
        pen.rectangle([left - 1, MARGIN - 1, left + view.width, MARGIN + view.height], outline=COLORS[WALL])
        pen.text((left, MARGIN // 4), caption, COLORS[WALL])
    return sheet
