"""Measuring a picture's colors, without making floats of all its pixels."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._grid.codes import Mask
from ..._libraries import require
from .image import Pixels

EIGHT = np.ones((3, 3), bool)
SAMPLE = 1 << 20  # pixels, for statistics
BAND_PIXELS = 1 << 16  # so few stay in the cache, and floats are never made of a whole photo
OFF_COLOR = 60  # how far a mark lies from every blend of floor and wall
MIN_BLUR = 3  # pixels over which the edge of a color may be spread
SIDE_PER_BLUR = 400  # in a large picture, the blur is one pixel for this many of the longer side
MOSTLY_DARK = 0.62  # the share of dark pixels past which they are likelier floor than walls


def ndimage() -> Any:
    return require("scipy.ndimage", "finding the maze in this picture")


def some_rows(array: NDArray[Any]) -> NDArray[Any]:
    return array[:: array.shape[0] * array.shape[1] // SAMPLE | 1]  # an odd step, to see both rooms and walls


def edge_of(array: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([array[0], array[-1], array[:, 0], array[:, -1]])


def bands_of(array: NDArray[Any]) -> list[slice]:
    """Return slices that divide the rows into bands, to be worked on one at a time."""
    rows = BAND_PIXELS // array.shape[1] + 1
    return [slice(first, first + rows) for first in range(0, len(array), rows)]


def blur_of(pixels: Pixels) -> int:
    """Return how many pixels the edge of a color may be spread over."""
    return max(MIN_BLUR, max(pixels.shape) // SIDE_PER_BLUR)


def vivid_in(pixels: Pixels) -> Mask:
    vivid = np.empty(pixels.shape[:2], bool)
    for band in bands_of(pixels):
        vivid[band] = _across(np.maximum, pixels[band]) - _across(np.minimum, pixels[band]) > OFF_COLOR
    return vivid


def _across(choose: np.ufunc, colors: Pixels) -> Pixels:
    """Return the maximum or minimum of each pixel's channels. Comparing every byte with the next two is quickest."""
    flat = colors.ravel()
    return np.ascontiguousarray(choose(choose(flat[:-2], flat[1:-1]), flat[2:])[::3]).reshape(colors.shape[:2])


def two_tones(colors: Pixels) -> tuple[NDArray[Any], NDArray[Any]] | None:
    """Return the floor's and the walls' colors: light and dark, swapped if most are dark. Return None for one tone."""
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
    """Return the level that best splits the values in two, which is the lowest level that counts as light."""
    counts = np.bincount(values.ravel(), minlength=256).astype(float)
    below, sums = np.cumsum(counts), np.cumsum(counts * np.arange(256))
    spread = (sums[-1] * below - sums * below[-1]) ** 2 / np.maximum(below * (below[-1] - below), 1)
    return int(np.flatnonzero(spread == spread.max()).mean()) + 1 if spread.any() else 128


def distance(pixels: Pixels, color: NDArray[Any]) -> Pixels:
    """Return each pixel's greatest difference from `color` in any channel."""
    repeated, most = np.full(pixels.shape[1:], np.asarray(color, np.uint8)), np.empty(pixels.shape[:2], np.uint8)
    for band in bands_of(pixels):
        gaps = np.maximum(pixels[band], repeated) - np.minimum(pixels[band], repeated)
        most[band] = gaps if pixels.ndim == 2 else _across(np.maximum, gaps)
    return most


def length(colors: NDArray[Any]) -> NDArray[Any]:
    """Return the length of each color as a vector. This is several times as quick as numpy's norm."""
    return np.asarray(np.sqrt(np.einsum("...i,...i", colors, colors)))


def off_color(colors: NDArray[Any], floor: NDArray[Any], wall: NDArray[Any]) -> NDArray[np.float32]:
    """Return how far each color lies from the line through the floor's and the walls' colors."""
    axis = (wall - floor) / max(float(length(wall - floor)), 1)
    across = (np.eye(len(axis)) - np.outer(axis, axis)).astype(np.float32)
    return length(colors.astype(np.float32) @ across - (floor @ across).astype(np.float32))


def where_true(test: Callable[[Pixels], Mask], pixels: Pixels, among: Mask) -> Mask:
    """Return a mask of the pixels in `among` whose color passes `test`."""
    passed = np.zeros_like(among)
    for band in bands_of(pixels):
        passed[band][among[band]] = test(pixels[band].reshape(-1, 3).compress(among[band].ravel(), axis=0))
    return passed


def third_color(pixels: Pixels, floor: NDArray[Any], wall: NDArray[Any]) -> Mask:
    """Return a mask of the pixels whose color is vivid, and is not a blend of floor and wall."""
    return where_true(lambda colors: off_color(colors, floor, wall) > OFF_COLOR, pixels, vivid_in(pixels))


def dilate(mask: Mask, pixels: int) -> Mask:
    """Return the mask dilated by a square, in steps that double."""
    reach = 0
    while step := min(reach + 1, pixels - reach):
        for ahead, behind in ((np.s_[step:], np.s_[:-step]), (np.s_[:, step:], np.s_[:, :-step])):
            mask, before = mask.copy(), mask
            mask[ahead] |= before[behind]
            mask[behind] |= before[ahead]
        reach += step
    return mask


def grown_round(mask: Mask, radius: float) -> Mask:
    """Return the mask dilated by a disc, row by row, in a fraction of a distance transform's time and memory."""
    result, wide, reach = np.zeros_like(mask), mask.copy(), 0
    for rise in range(min(int(radius), len(mask) - 1), -1, -1):
        while (reach + 1) ** 2 + rise**2 <= radius**2:
            reach += 1
            wide[:, reach:] |= mask[:, :-reach]
            wide[:, :-reach] |= mask[:, reach:]
        result[rise:] |= wide[: len(mask) - rise]
        result[: len(mask) - rise] |= wide[rise:]
    return result
