"""PNG pictures: of the cells, or of the route on the picture that the maze was read from."""

from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from .._core.internal import origin_of
from .._errors import FormatError, require
from .._grid.codes import EXPLORED, ON_PATH, OPEN
from .._read import notes
from .._read.notes import COLORS
from .._read.source import MAX_CELLS
from .data import note_of
from .route import on_picture
from .scene import Scene

USUAL_SIDE = 800  # pixels
LARGEST_CELL = 24


def usual_scale(shape: tuple[int, ...], side: int = USUAL_SIDE) -> int:
    return min(max(side // max(shape), 1), LARGEST_CELL)


def check_pixels(shape: tuple[int, ...], scale: int, most: int) -> None:
    if shape[0] * shape[1] * scale**2 > most:
        fitting = int((most / (shape[0] * shape[1])) ** 0.5)
        advice = f"use scale={fitting} or less" if fitting else "save it as .npy"
        raise FormatError(f"{shape[0] * scale} x {shape[1] * scale} is over the limit of {most:,} pixels; {advice}")


def picture_of(cells: NDArray[np.uint8], scale: int, colors: Any = COLORS) -> Any:
    """A palette image with a square of pixels for each cell."""
    pillow = require("PIL.Image", "drawing a picture")
    picture = pillow.fromarray(cells)
    if scale > 1:
        picture = picture.resize((picture.width * scale, picture.height * scale), pillow.Resampling.NEAREST)
    picture.putpalette(np.ravel(colors).tolist())
    return picture


def draw_cells(scene: Scene, scale: int) -> Any:
    picture = picture_of(scene.painted(), scale)
    if scale > 3 and np.abs(np.diff(scene.path, axis=0)).all(axis=1).any():  # join squares that meet at a corner
        bare = np.asarray(picture)
        line = ((scene.path[:, ::-1] + 0.5) * scale - 0.5).ravel().tolist()
        require("PIL.ImageDraw", "drawing a picture").Draw(picture).line(line, ON_PATH, scale // 2)
        keep = np.isin(bare, (OPEN, EXPLORED))
        picture = picture_of(np.where(keep, picture, bare), 1)
    return picture


def write(stream: IO[bytes], scene: Scene, scale: int | None) -> None:
    shape = scene.marks.shape
    check_pixels(shape, scale or 1, MAX_CELLS)
    if scene.solution is not None and (pixels := origin_of(scene.maze).picture) is not None:
        on_picture(scene, pixels, scale or 1).save(stream, "PNG")
        return
    scale = scale or usual_scale(shape)
    info = require("PIL.PngImagePlugin", "drawing a picture").PngInfo()
    info.add_text(notes.KEY, note_of(scene, scale=scale, shape=shape))
    level = 1 if scene.marks.size > USUAL_SIDE**2 else 6  # a large maze is noise, on which effort gains little
    draw_cells(scene, scale).save(stream, "PNG", pnginfo=info, compress_level=level)
