"""Pictures whose pixels are indices into a palette."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import FormatError
from .._grid.codes import EXPLORED, OPEN
from .._libraries import require
from .._read.notes import COLORS

USUAL_SIDE = 800  # pixels
LARGEST_CELL = 24
RULED, RULE_COLOR = 12, (226, 228, 232)  # the least cell, in pixels, that has grid lines round it


def usual_scale(shape: tuple[int, ...], side: int = USUAL_SIDE) -> int:
    return min(max(side // max(shape), 1), LARGEST_CELL)


def check_pixels(shape: Sequence[int], scale: int, most: int) -> None:
    if shape[0] * shape[1] * scale**2 > most:
        fitting = int((most / (shape[0] * shape[1])) ** 0.5)
        advice = f"use scale={fitting} or less" if fitting else "save it as .npy"
        raise FormatError(f"{shape[0] * scale} x {shape[1] * scale} is over the limit of {most:,} pixels; {advice}")


def picture_of(cells: NDArray[np.uint8], scale: int, colors: Any = COLORS) -> Any:
    """Return a palette image with a square of pixels for each cell."""
    pillow = require("PIL.Image", "drawing a picture")
    picture = pillow.fromarray(cells)
    if scale > 1:
        picture = picture.resize((picture.width * scale, picture.height * scale), pillow.Resampling.NEAREST)
    picture.putpalette(np.ravel(colors).tolist())
    return picture


def rule(pixels: NDArray[np.uint8], scale: int, color: int, first_floor: int = 255) -> None:
    """Draw grid lines over the floor. Walls stay whole squares, so that the picture can be read back."""
    for lines in (pixels[scale::scale], pixels[:, scale::scale]) if scale >= RULED else ():
        lines[(lines == OPEN) | (lines == EXPLORED) | (lines >= first_floor)] = color


def ramp(stops: Any, count: int) -> NDArray[np.uint8]:
    """Return `count` colors that pass evenly through the colors in `stops`."""
    positions = np.linspace(0, len(stops) - 1, count)
    return np.transpose([np.interp(positions, range(len(stops)), each) for each in np.transpose(stops)]).astype(
        np.uint8
    )


def with_strip(picture: Any, height: int, least_width: int = 0) -> Any:
    """Return the picture with a blank strip added below it for a key."""
    size, has_palette = (max(picture.width, least_width), picture.height + height), picture.mode == "P"
    taller = require("PIL.Image", "drawing a picture").new(picture.mode, size, OPEN if has_palette else COLORS[OPEN])
    if has_palette:
        taller.putpalette(picture.getpalette())
    taller.paste(picture)
    return taller
