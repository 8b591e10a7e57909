"""Ways to clean a picture. Each gives new pixels, or None if the picture does not have what it removes."""

import numpy as np

from ..._errors import require
from ..._grid.codes import Mask
from .image import Pixels
from .ink import (
    EIGHT,
    OFF_COLOR,
    bands_of,
    blur_of,
    distance,
    gray_of,
    is_compact,
    ndimage,
    off_color,
    otsu,
    some_rows,
    two_tones,
    vivid_in,
)

SMALLEST = 32  # pixels a side; anything less is a grid of cells
LIGHT_SIDE = 128  # pixels along the longer side of the map of light
LIGHT_SAMPLES = 8  # the most pixels looked at across one pixel of that map
WIDEST_INK = 1 / 8  # of that side; anything dark that is wider is a shadow
GLARE = 2  # the percent of paper at either extreme of brightness that is ignored
DARKEST_PAPER = 30  # a gray level; anything darker is ink, and not paper in shadow
UNEVEN = 0.8  # the dimmest paper as a share of the brightest
PHOTO_LEVELS = 5  # bands of gray that paper passes through in a photo, but not in a drawing
BAND = 8  # gray levels in one of those
RAREST_BAND = 50  # a band counts if it holds more than one pixel in this many
TABLE = 0.7  # the most light that a table gives back, as a share of what the page on it does
PAGE_EDGE = 2  # pixels of the map of light over which a page's edge is blurred; as many more make its margin
INK_IN_MARGIN = 0.005  # the most of that margin that is dark
SAME_COLOR = 30  # levels in any channel, by which one flat color may vary
SURROUNDING = 0.6  # the share of a picture's edge that one color takes up, for it to be a surround
OUTERMOST = 0.9  # the share of that color that lies outside everything else
LEAST_CONTRAST = 0.5  # between floor and walls, as a share of that between a surround and walls
ROUTE = 0.8  # the share of all color that is one stroke, for that to be a drawn route
BLED = 0.75  # how far toward the route's color JPEG may take a wall beside it
THICKEST_EDGE_LINE = 4  # pixels
FAINTEST_EDGE_LINE = 15  # levels by which it differs from what lies next to it


def paper_of(pixels: Pixels) -> Pixels | None:
    """A small map of the paper without its ink, by a morphological closing; None if it is evenly lit."""
    if min(pixels.shape[:2]) < LIGHT_SIDE or np.count_nonzero(np.bincount(gray_of(some_rows(pixels)).ravel())) < 3:
        return None
    block, step = max(pixels.shape) // LIGHT_SIDE, max(pixels.shape) // (LIGHT_SAMPLES * LIGHT_SIDE) + 1
    small = pixels[::step, ::step].reshape(-1, len(pixels[0, ::step]), 3 if pixels.ndim == 3 else 1)
    block = max(block // step, 1)
    rows, cols = len(small) // block, small.shape[1] // block
    small = small[: rows * block, : cols * block].reshape(rows, block, cols, block, -1).max(axis=(1, 3))
    side = int(WIDEST_INK * max(rows, cols)) | 1
    padded = np.pad(small, ((side, side), (side, side), (0, 0)), "edge")
    paper: Pixels = ndimage().grey_closing(padded, (side, side, 1))[side:-side, side:-side]
    dim, bright = np.percentile(paper.mean(axis=2), (GLARE, 100 - GLARE))
    return paper if dim < UNEVEN * bright else None


def is_all_paper(paper: Pixels) -> bool:
    return bool(np.percentile(paper.mean(axis=2), GLARE) > DARKEST_PAPER)


def is_photo(paper: Pixels) -> bool:
    counts = np.bincount(paper.mean(axis=2).astype(np.uint8).ravel() // BAND)
    return bool((counts > counts.sum() / RAREST_BAND).sum() >= PHOTO_LEVELS)


def evenly_lit(pixels: Pixels, paper: Pixels) -> Pixels:
    pillow, even = require("PIL.Image", "pictures"), np.empty_like(pixels)
    planes = pixels.reshape(*pixels.shape[:2], -1), even.reshape(*pixels.shape[:2], -1)
    for channel in range(paper.shape[2]):
        light = np.asarray(
            pillow.fromarray(paper[..., channel]).resize(pixels.shape[1::-1], pillow.Resampling.BILINEAR)
        )
        for band in bands_of(pixels):
            planes[1][band, :, channel] = np.minimum(
                planes[0][band, :, channel] * np.float32(255) / (light[band] | 1), 255
            )
    return even


def page_in(paper: Pixels) -> Mask | None:
    """Where on the map of the paper a page lies, if it is in the middle of something much darker."""
    scipy, light = ndimage(), paper.mean(axis=2).astype(np.uint8)
    is_dark, middle = light < otsu(light), (len(light) // 2, light.shape[1] // 2)
    if is_dark[middle] or not is_dark.any() or np.median(light[is_dark]) > TABLE * np.median(light[~is_dark]):
        return None
    pieces, _ = scipy.label(~is_dark)
    page: Mask = scipy.binary_erosion(pieces == pieces[middle], EIGHT, PAGE_EDGE, border_value=1)
    return page if page.any() else None


def page_alone(even: Pixels, page: Mask) -> Pixels | None:
    """The table around a page becomes paper. If ink runs up to it, it is a shadow or a wall, and not a table."""
    pillow = require("PIL.Image", "pictures")
    inner = ndimage().binary_erosion(page, EIGHT, PAGE_EDGE, border_value=1)
    on_page, margin = (
        np.asarray(pillow.fromarray(each).resize(even.shape[1::-1], pillow.Resampling.NEAREST))
        for each in (page, page > inner)
    )
    if not margin.any() or (even[margin] < 255 / 2).mean() > INK_IN_MARGIN:
        return None
    blank = np.median(even[margin], axis=0).astype(np.uint8)
    return np.where(on_page if even.ndim == 2 else on_page[..., None], even, blank)


def without_surround(pixels: Pixels) -> Pixels | None:
    """A third color all round the maze becomes floor."""
    if min(pixels.shape[:2]) < SMALLEST:
        return None
    colors = pixels.reshape(*pixels.shape[:2], -1)
    edge = np.concatenate([colors[0], colors[-1], colors[:, 0], colors[:, -1]])
    color = np.median(edge, axis=0)
    if (np.abs(edge - color).max(axis=1) < SAME_COLOR).mean() < SURROUNDING or color.min() > 255 - SAME_COLOR:
        return None
    sample = some_rows(pixels)
    is_other = distance(sample, color) >= SAME_COLOR
    tones = two_tones(sample[is_other].reshape(-1, colors.shape[2])) if is_other.any() else None
    if (
        tones is None
        or min(np.abs(each - other).max() for each, other in (tones, *((tone, color) for tone in tones))) < OFF_COLOR
    ):
        return None
    floor, wall = tones
    if np.abs(floor - wall).max() < LEAST_CONTRAST * np.abs(color - wall).max() or not _is_outermost(~is_other):
        return None
    cleaned = colors.copy()
    surround = distance(pixels, color) < SAME_COLOR
    fringe = _grown(surround, blur_of(pixels) - 1) > surround
    blended = cleaned[fringe]
    is_wall = np.linalg.norm(blended - wall, axis=1) < np.linalg.norm(blended - color, axis=1)
    is_blend = np.minimum(off_color(blended, color, wall), off_color(blended, color, floor)) < SAME_COLOR
    blended[is_blend] = np.where(
        (is_wall & (off_color(blended, color, wall) <= off_color(blended, color, floor)))[is_blend, None], wall, floor
    )
    cleaned[fringe] = blended
    for channel, level in enumerate(floor):
        cleaned[..., channel][surround] = level
    return cleaned.reshape(pixels.shape)


def _grown(mask: Mask, pixels: int) -> Mask:
    grown = mask.copy()
    for each in (grown, grown.T) * pixels:
        each[1:] |= each[:-1]
        each[:-1] |= each[1:]
    return grown


def _is_outermost(colored: Mask) -> bool:
    """Whether most of this color lies between the picture's sides and the first other color in its row."""
    left, right = (np.logical_and.accumulate(each, axis=1) for each in (colored, colored[:, ::-1]))
    return bool(np.count_nonzero(left | right[:, ::-1]) > OUTERMOST * np.count_nonzero(colored))


def without_route(pixels: Pixels) -> Pixels | None:
    """A long stroke of color among plain walls becomes floor."""
    if pixels.ndim == 2 or not (vivid := vivid_in(pixels)).any():
        return None
    if vivid.mean() > 0.5 or (tones := two_tones(some_rows(pixels)[~some_rows(vivid)])) is None:
        return None
    scipy, (floor, wall) = ndimage(), tones
    labels, _ = scipy.label(vivid, EIGHT)
    sizes = np.bincount(labels[vivid])
    route = labels == sizes.argmax()
    if sizes.max() < ROUTE * sizes.sum() or is_compact(
        scipy.find_objects(route.view(np.uint8))[0], sizes.max(), route.shape
    ):
        return None
    color, route = np.median(pixels[route], axis=0), _grown(route, 1)
    route[route] = np.linalg.norm(pixels[route] - wall, axis=1) > BLED * np.linalg.norm(color - wall)
    return np.where(route[..., None], floor.astype(np.uint8), pixels)


def without_edge_lines(pixels: Pixels) -> Pixels | None:
    """A thin line of one color along a whole side, as a screenshot catches, is replaced by what lies next to it."""
    if min(pixels.shape[:2]) < SMALLEST:
        return None
    cleaned = None
    for turns in range(4):
        rows = np.rot90(pixels, turns)[: THICKEST_EDGE_LINE + 1, THICKEST_EDGE_LINE:-THICKEST_EDGE_LINE].astype(
            np.int16
        )
        is_plain = np.abs(rows - np.median(rows, axis=1, keepdims=True)).reshape(len(rows), -1).max(axis=1) < SAME_COLOR
        thickness = int(is_plain.argmin())
        if (
            thickness
            and np.abs(np.median(rows[0], axis=0) - np.median(rows[thickness], axis=0)).max() > FAINTEST_EDGE_LINE
            and distance(rows[[thickness]].astype(np.uint8), rows[0, 0]).min() > FAINTEST_EDGE_LINE  # or walls join it
        ):
            cleaned = pixels.copy() if cleaned is None else cleaned
            np.rot90(cleaned, turns)[:thickness] = np.rot90(cleaned, turns)[thickness]
    return cleaned
