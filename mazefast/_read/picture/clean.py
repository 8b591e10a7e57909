"""Ways to clean a picture. Each gives new pixels, or None if the picture does not have what it removes."""

import math

import numpy as np

from ..._grid.codes import Mask
from ..._libraries import require
from .colors import (
    OFF_COLOR,
    SAMPLE,
    blur_of,
    dilate,
    distance,
    edge_of,
    gray_of,
    length,
    ndimage,
    off_color,
    some_rows,
    two_tones,
)
from .image import Pixels
from .ink import INK_SHARE

SMALLEST = 32  # pixels a side; anything less is a grid of cells
LIGHT_SIDE = 128  # pixels along the longer side of the map of light
WIDEST_INK = 1 / 8  # of that side; anything dark that is wider is a shadow
SHADOW_EDGE = 5  # pixels of that map within which the edge of a shadow may lie
GLARE = 2  # the percent of paper at either extreme of brightness that is ignored
DARKEST_PAPER = 30  # a gray level; anything darker is ink, and not paper in shadow
FLAT_GROUND = 20  # gray levels by which JPEG darkens a uniform background
UNEVEN = 0.8  # the dimmest paper as a share of the brightest
PHOTO_LEVELS = 5  # bands of gray that paper passes through in a photo, but not in a drawing
BAND = 8  # gray levels in one of those
RAREST_BAND = 50  # a band counts if it holds more than one pixel in this many
SAME_COLOR = 30  # levels in any channel, by which one flat color may vary
SURROUNDING = 0.6  # a color is a surround if it takes up this share of the picture's edge
INNERMOST = 0.5  # the most of that color within the rest, as a share of the walls, whose edges may blend to it
MIN_CONTRAST = 0.5  # between floor and walls, as a share of that between a surround and walls
THICKEST_EDGE_LINE = 4  # pixels
SIDE_PER_EDGE_LINE = 100  # or, in a large picture, one for this many of the shorter side
FAINTEST_EDGE_LINE = 15  # levels by which an edge line differs from what lies next to it


def paper_of(pixels: Pixels) -> Pixels | None:
    """Return a small map of the paper without its ink, by a morphological closing, or None if it is evenly lit."""
    if min(pixels.shape[:2]) < LIGHT_SIDE or np.count_nonzero(np.bincount(gray_of(some_rows(pixels)).ravel())) < 3:
        return None
    block, step = max(pixels.shape) // LIGHT_SIDE, math.isqrt(math.prod(pixels.shape[:2]) // SAMPLE) + 1
    small = pixels[::step, ::step].reshape(-1, len(pixels[0, ::step]), 3 if pixels.ndim == 3 else 1)
    block = max(block // step, 1)
    rows, cols = len(small) // block, small.shape[1] // block
    small = small[: rows * block, : cols * block].reshape(rows, block, cols, block, -1).max(axis=(1, 3))
    side = int(WIDEST_INK * max(rows, cols)) | 1
    padded = np.pad(small, ((side, side), (side, side), (0, 0)), "edge")
    paper: Pixels = ndimage().grey_closing(padded, (side, side, 1))[side:-side, side:-side]
    dim, bright = np.percentile(paper.mean(axis=2), (GLARE, 100 - GLARE))
    return paper if dim < UNEVEN * bright else None


def is_all_paper(paper: Pixels, pixels: Pixels) -> bool:
    """Return True if the dim parts of the map are paper in shadow, which has darker ink in it.

    A dim part without ink is a background under light walls or, in a drawing, an obstacle.
    """
    if np.percentile(paper.min(axis=2), GLARE) <= DARKEST_PAPER:
        return False
    ink, usual = np.percentile(gray_of(some_rows(pixels)), (GLARE, 50))
    dim = usual if is_photo(paper) else min(usual, np.percentile(gray_of(paper.squeeze()), GLARE))
    return bool(dim - ink > FLAT_GROUND)


def is_photo(paper: Pixels) -> bool:
    counts = np.bincount(paper.mean(axis=2).astype(np.uint8).ravel() // BAND)
    return bool((counts > counts.sum() / RAREST_BAND).sum() >= PHOTO_LEVELS)


def is_shadowed(paper: Pixels) -> bool:
    """Return True for a photo, or if a shadow crosses the picture's edge, as a gray obstacle or surround does not."""
    dim, bright = np.percentile(edge_of(paper).mean(axis=1), (GLARE, 100 - GLARE))
    return is_photo(paper) or bool(dim < UNEVEN * bright)


def flat_field(pixels: Pixels, paper: Pixels) -> Pixels:
    """Return the pixels as if evenly lit, by dividing them by the map of light.

    The map is too coarse for a shadow's edge. There, whatever could be paper in the shadow is paper, and all else is
    taken to be in the full light.
    """
    pillow, step = require("PIL.Image", "pictures"), blur_of(pixels)  # so many rows share their light
    size, colors = (pixels.shape[1], -(-len(pixels) // step)), pixels.reshape(*pixels.shape[:2], -1)
    paper, near = _in_one_tint(paper), (SHADOW_EDGE, SHADOW_EDGE, 1)
    shade, sun = ndimage().grey_erosion(paper, near), ndimage().grey_dilation(paper, near)
    lights, dimmest = (
        np.dstack([pillow.fromarray(each).resize(size, pillow.Resampling.BILINEAR) for each in np.moveaxis(map_, 2, 0)])
        for map_ in (np.where(shade[..., :1] < UNEVEN * sun[..., :1], sun, paper), shade)
    )
    even = np.empty_like(colors)
    for first, light, dim in zip(range(0, len(pixels), step), lights, dimmest, strict=True):
        rows, edge = slice(first, first + step), np.flatnonzero(dim[:, 0] < UNEVEN * light[:, 0])
        even[rows] = np.minimum(colors[rows] * (np.float32(255) / (light | 1)), 255)
        row, col = np.nonzero((colors[rows, edge] > (1 - INK_SHARE) * dim[edge]).all(axis=2))
        even[first + row, edge[col]] = 255
    return even.reshape(pixels.shape)


def _in_one_tint(paper: Pixels) -> Pixels:
    """Return the map limited to the paper's usual tint. Otherwise blue ink on cream would pass for blue light."""
    light = paper.mean(axis=2)
    tint = np.median(paper[light >= int(light.mean())], axis=0) + 1
    return np.asarray(np.minimum(paper, np.median(paper / tint, axis=2, keepdims=True) * tint), np.uint8)


def without_surround(pixels: Pixels) -> Pixels | None:
    """Return the pixels with a third color all round the maze painted as floor, or None if there is none."""
    if min(pixels.shape[:2]) < SMALLEST:
        return None
    colors = pixels.reshape(*pixels.shape[:2], -1)
    edge = edge_of(colors)
    color = np.median(edge, axis=0)
    if (np.abs(edge - color).max(axis=1) < SAME_COLOR).mean() < SURROUNDING or color.min() > 255 - SAME_COLOR:
        return None
    sample = some_rows(pixels)
    is_other = distance(sample, color) >= SAME_COLOR
    others = sample[is_other].reshape(-1, colors.shape[2])
    tones = two_tones(others) if len(others) else None
    if (
        tones is None
        or min(np.abs(each - other).max() for each, other in (tones, *((tone, color) for tone in tones))) < OFF_COLOR
    ):
        return None
    floor, wall = tones
    if np.abs(floor - wall).max() < MIN_CONTRAST * np.abs(color - wall).max():
        return None
    if _between(is_other).sum() > INNERMOST * (length(others - wall) < length(others - floor)).sum():
        return None
    cleaned = colors.copy()
    pieces, _ = ndimage().label(distance(pixels, color) < SAME_COLOR)  # A wall's blurred edge may have that color too.
    surround = np.isin(pieces, np.setdiff1d(edge_of(pieces), 0))
    fringe = np.nonzero(dilate(surround, blur_of(pixels) - 1) > surround)
    blended = cleaned[fringe]
    is_wall = length(blended - wall) < length(blended - color)
    is_blend = np.minimum(off_color(blended, color, wall), off_color(blended, color, floor)) < SAME_COLOR
    blended[is_blend] = np.where(
        (is_wall & (off_color(blended, color, wall) <= off_color(blended, color, floor)))[is_blend, None], wall, floor
    )
    cleaned[fringe] = blended
    np.copyto(cleaned, floor.astype(np.uint8), where=surround[..., None])
    return cleaned.reshape(pixels.shape)


def _between(mask: Mask) -> Mask:
    """Return the holes and bays of a mask: whatever lies between two parts of it in a row or a column."""
    left, up, right, down = (np.rot90(np.logical_or.accumulate(np.rot90(mask, k), axis=1), -k) for k in range(4))
    return np.asarray((left & right | up & down) > mask)


def without_edge_lines(pixels: Pixels) -> Pixels | None:
    """Return the pixels without a thin line of one color along a whole side, as a screenshot catches, or None.

    The line is replaced by what lies next to it.
    """
    if min(pixels.shape[:2]) < SMALLEST:
        return None
    cleaned, thickest = None, max(THICKEST_EDGE_LINE, min(pixels.shape[:2]) // SIDE_PER_EDGE_LINE)
    for turns in range(4):
        rows = np.rot90(pixels, turns)[: thickest + 1, thickest:-thickest].astype(np.int16)
        is_uniform = (
            np.abs(rows - np.median(rows, axis=1, keepdims=True)).reshape(len(rows), -1).max(axis=1) < SAME_COLOR
        )
        thickness = int(is_uniform.argmin())
        color = np.median(rows[0], axis=0)
        step = np.abs(color - np.median(rows[thickness], axis=0)).max()
        apart = distance(rows[[thickness]].astype(np.uint8), color)[0]
        # The line is a wall if others join it, and a frame if it turns a corner, where JPEG smears its color.
        if min(step, apart.min()) > FAINTEST_EDGE_LINE and apart[[0, -1]].min() > step / 2:
            cleaned = pixels.copy() if cleaned is None else cleaned
            np.rot90(cleaned, turns)[:thickness] = np.rot90(cleaned, turns)[thickness]
    return cleaned
