"""The search as an animated GIF."""

from collections.abc import Iterator
from typing import IO, Any

import numpy as np

from .._errors import FormatError
from .._grid.codes import ON_PATH, OPEN, WALL
from .._internal import source_info_of
from .._libraries import require
from .._read.notes import COLORS, KEY
from .notes import NO_MAZE
from .palette import check_pixels, picture_of, usual_scale
from .replay import FRONTIER, FRONTIER_COLOR, events_of, frontier_of
from .route import route_layer
from .scene import GOAL, MAX_DRAWN_CELLS, START, Scene

PALETTE = (*COLORS, FRONTIER_COLOR)
MAX_FRAMES = 120
ALL_PIXELS = 120_000_000  # over all frames, which Pillow holds at once
FRAME_MS, LAST_FRAME_MS = 50, 2000
PICTURE_COLORS = 64
MAX_SIDE = 65535  # pixels


def write(stream: IO[bytes], scene: Scene, scale: int | None) -> None:
    (cells, kinds), (frontier, since) = events_of(scene), frontier_of(scene)
    scale = checked_scale(scene.cell_states.shape, scale)
    count = min(len(cells) + 1, MAX_FRAMES, ALL_PIXELS // (scene.cell_states.size * scale**2))
    pixels = source_info_of(scene.maze).picture
    background, colors = (
        ((scene.cell_states == WALL).astype(np.uint8), PALETTE) if pixels is None else _in_palette(pixels)
    )

    def frames() -> Iterator[Any]:
        shown, done = background.copy(), 0
        for until in np.linspace(0, len(cells), count).astype(int):
            latest, indices = np.unique(cells[done:until][::-1], return_index=True)
            shown.flat[latest], done = kinds[done:until][::-1][indices], until
            shown[tuple(scene.start.T)], shown[tuple(scene.goal.T)] = START, GOAL
            if pixels is None or until < len(cells):
                frame, waiting = shown.copy(), frontier[: np.searchsorted(since, until) * (until < len(cells))]
                frame.flat[waiting[frame.flat[waiting] == background.flat[waiting]]] = FRONTIER
                yield picture_of(frame, scale, colors)
            else:  # a route one pixel wide could not be seen
                route, under = (
                    route_layer(scene, scale),
                    picture_of(np.where(shown == ON_PATH, background, shown), scale),
                )
                yield picture_of(np.where(route == OPEN, under, route), 1, colors)

    write_frames(stream, frames(), count, FRAME_MS)


def checked_scale(shape: tuple[int, ...], scale: int | None) -> int:
    scale = scale or usual_scale(shape, 600)
    check_pixels(shape, scale, MAX_DRAWN_CELLS)
    if (side := max(shape)) * scale > MAX_SIDE:
        advice = f"use scale={MAX_SIDE // side} or less" if side <= MAX_SIDE else "save a .png"
        raise FormatError(f"a GIF is at most {MAX_SIDE:,} pixels a side, and this needs {side * scale:,}; {advice}")
    return scale


def write_frames(stream: IO[bytes], frames: Iterator[Any], count: int, milliseconds: int) -> None:
    durations = [milliseconds] * (count - 1) + [LAST_FRAME_MS]
    options = {"duration": durations, "loop": 0, "optimize": False, "comment": f"{KEY} {NO_MAZE}"}
    next(frames).save(stream, "GIF", save_all=True, append_images=frames, **options)


def _in_palette(pixels: Any) -> tuple[Any, Any]:
    """Return the picture as palette indices, and a palette with the picture's own colors after those of PALETTE."""
    picture = require("PIL.Image", "drawing a picture").fromarray(pixels).convert("RGB").quantize(PICTURE_COLORS)
    return np.asarray(picture) + len(PALETTE), [*np.ravel(PALETTE), *picture.getpalette()[: 3 * PICTURE_COLORS]]
