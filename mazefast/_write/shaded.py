"""A route on a map with costs, over terrain that is darker where it costs more, or over shaded relief."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._grid.codes import EXPLORED, ON_PATH, OPEN, WALL, Mask
from .._internal import costs_of, step_costs_of
from .._libraries import require
from .._maze import Maze
from .._read.notes import COLORS
from .palette import RULE_COLOR, picture_of, ramp, rule
from .scene import GOAL, START, Scene, corners_of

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


def relief_of(steps: dict[tuple[int, ...], NDArray[Any]]) -> NDArray[np.uint8] | None:
    """Return each cell's index in PALETTE, lit from the northwest; or None if no step is dearer than its way back.

    Uphill is taken to be the dearer way, and the steeper the more it costs. For a hike that is the true slope.
    """
    if not steps.keys() >= {(0, 1), (0, -1), (1, 0), (-1, 0)}:
        return None
    light = np.zeros(steps[0, 1].shape, np.float32)
    with np.errstate(all="ignore"):
        for axis, (down, across) in enumerate(((1, 0), (0, 1))):
            there, back = np.log(steps[down, across]), np.log(np.roll(steps[-down, -across], -1, axis))
            dearer = np.maximum(there, back)
            if (is_known := np.isfinite(there + back)).any():
                light += np.where(is_known, np.sign(there - back) * (dearer - dearer[is_known].min()), 0)
    if not light.any():
        return None
    shade = np.tanh(light / np.quantile(np.abs(light[light != 0]), 0.85))
    return np.asarray(len(COLORS) + (1 - shade) / 2 * (SHADES - 1), np.uint8)


def terrain_of(maze: Maze, is_open: Mask) -> NDArray[np.uint8] | None:
    """Return each cell's index in PALETTE, or None if the ground is alike everywhere."""
    if (costs := costs_of(maze)) is not None:
        return shades_of(costs, is_open)
    return relief_of(step_costs_of(maze)) if maze.step_cost == "function" else None


def draw_route(picture: Any, scene: Scene, scale: int, width: int) -> None:
    pen = require("PIL.ImageDraw", "drawing a picture").Draw(picture)
    for stretch in scene.stretches():
        points = ((stretch if scene.is_line else corners_of(stretch))[:, ::-1] + 0.5) * scale - 0.5
        pen.line(points.ravel().tolist(), ON_PATH, width, "curve")
        for point in points[[0, -1]]:
            pen.ellipse([*(point - (width - 1) / 2), *(point + (width - 1) / 2)], ON_PATH)


def draw(scene: Scene, scale: int) -> Any:
    cells = scene.painted()
    if scene.solution is not None and scale > 1:
        cells[cells == ON_PATH] = OPEN if scene.solution.trace is None else EXPLORED
    if (terrain := terrain_of(scene.maze, cells != WALL)) is not None:
        cells = np.where(cells == OPEN, terrain, cells)
    bare, colors = np.array(picture_of(cells, scale)), np.vstack([PALETTE, RULE_COLOR])
    rule(bare, scale, len(PALETTE), first_floor=len(COLORS))
    picture = picture_of(bare.copy(), 1, colors)
    width = max(scale // 4 if scene.is_line else round(0.4 * scale), round(max(picture.size) / 250), 1)
    draw_route(picture, scene, scale, width)
    pen = require("PIL.ImageDraw", "drawing a picture").Draw(picture)
    for ends, kind in ((scene.start, START), (scene.goal, GOAL)) if 5 * width > 3 * scale else ():
        for point in (ends[:100, ::-1] + 0.5) * scale - 0.5:
            pen.ellipse([*(point - 2.5 * width), *(point + 2.5 * width)], kind, OPEN, max(width // 2, 1))
    kept = np.isin(bare, (WALL,) if 5 * width > 3 * scale else (WALL, START, GOAL))
    return picture_of(np.where(kept, bare, picture), 1, colors)
