"""Measuring a picture's colors, without making floats of all its pixels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._errors import require
from ..._grid.codes import Mask
from .image import Pixels

EIGHT = np.ones((3, 3), bool)
SAMPLE = 1 << 20  # pixels, for statistics
BAND_PIXELS = 1 << 16  # so few stay in the cache, and floats are never made of a whole photo
OFF_COLOR = 60  # how far a mark lies from every blend of floor and wall
LEAST_BLUR = 3  # pixels over which the edge of a color may be spread
SIDE_PER_BLUR = 400  # in a large picture, it is one pixel for this many of the longer side
MOSTLY_DARK = 0.62  # the share of dark pixels past which they are likelier floor than walls


def ndimage() -> Any:
    return require("scipy.ndimage", "finding the maze in this picture")


def some_rows(array: NDArray[Any]) -> NDArray[Any]:
    return array[:: array.shape[0] * array.shape[1] // SAMPLE | 1]  # an odd step, to see both rooms and walls


def bands_of(array: NDArray[Any]) -> list[slice]:
    """Rows to work on at a time."""
    rows = BAND_PIXELS // array.shape[1] + 1
    return [slice(first, first + rows) for first in range(0, len(array), rows)]


def blur_of(pixels: Pixels) -> int:
    """How many pixels the edge of a color may be spread over."""
    return max(LEAST_BLUR, max(pixels.shape) // SIDE_PER_BLUR)


def vivid_in(pixels: Pixels) -> Mask:
    vivid = np.empty(pixels.shape[:2], bool)
    for band in bands_of(pixels):
        vivid[band] = _across(np.maximum, pixels[band]) - _across(np.minimum, pixels[band]) > OFF_COLOR
    return vivid


def _across(choose: np.ufunc, colors: Pixels) -> Pixels:
    """The maximum or minimum of each pixel's channels. Comparing every byte with the next two is the quick way."""
    flat = colors.ravel()
    return np.ascontiguousarray(choose(choose(flat[:-2], flat[1:-1]), flat[2:])[::3]).reshape(colors.shape[:2])


def two_tones(colors: Pixels) -> tuple[NDArray[Any], NDArray[Any]] | None:
    """The commoner and the rarer of the dark and the light, in a list of colors."""
    colors = colors[:: len(colors) // SAMPLE | 1]
    gray = colors.mean(axis=1).astype(np.uint8)
    dark = gray < otsu(gray)
    if dark.all() or not dark.any():
        return None
    floor = dark if dark.mean() > MOSTLY_DARK else ~dark
    return np.median(colors[floor], axis=0), np.median(colors[~floor], axis=0)


def gray_of(pixels: Pixels) -> Pixels:
    return pixels if pixels.ndim == 2 else np.asarray(require("PIL.Image", "pictures").fromarray(pixels).convert("L"))


def otsu(values: Pixels) -> int:
    """The level that best splits the values in two: the lowest of the light ones."""
    counts = np.bincount(values.ravel(), minlength=256).astype(float)
    below, sums = np.cumsum(counts), np.cumsum(counts * np.arange(256))
    spread = (sums[-1] * below - sums * below[-1]) ** 2 / np.maximum(below * (below[-1] - below), 1)
    return int(np.flatnonzero(spread == spread.max()).mean()) + 1 if spread.any() else 128


def distance(pixels: Pixels, color: NDArray[Any]) -> Pixels:
    """The greatest difference in any channel."""
    repeated, most = np.full(pixels.shape[1:], np.asarray(color, np.uint8)), np.empty(pixels.shape[:2], np.uint8)
    for band in bands_of(pixels):
        gaps = np.maximum(pixels[band], repeated) - np.minimum(pixels[band], repeated)
        most[band] = gaps if pixels.ndim == 2 else _across(np.maximum, gaps)
    return most


def off_color(colors: NDArray[Any], floor: NDArray[Any], wall: NDArray[Any]) -> NDArray[np.float32]:
    axis = ((wall - floor) / max(np.linalg.norm(wall - floor), 1)).astype(np.float32)
    relative = colors - floor.astype(np.float32)
    return np.asarray(np.linalg.norm(relative - (relative @ axis)[..., None] * axis, axis=-1))


def third_color(pixels: Pixels, floor: NDArray[Any], wall: NDArray[Any]) -> Mask:
    """Where a color is vivid, and no blend of floor and wall."""
    vivid = vivid_in(pixels)
    for band in bands_of(pixels):
        vivid[band][vivid[band]] = off_color(pixels[band][vivid[band]], floor, wall) > OFF_COLOR
    return vivid


def grown(mask: Mask, pixels: int) -> Mask:
    """Dilated by a square, in steps that double."""
    reach = 0
    while step := min(reach + 1, pixels - reach):
        for ahead, behind in ((np.s_[step:], np.s_[:-step]), (np.s_[:, step:], np.s_[:, :-step])):
            mask, before = mask.copy(), mask
            mask[ahead] |= before[behind]
            mask[behind] |= before[ahead]
        reach += step
    return mask
