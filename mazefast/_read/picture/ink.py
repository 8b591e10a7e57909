"""Sorting a picture's pixels into floor, walls and colored marks."""

import colorsys
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._errors import require
from ..._grid.codes import Cells, Mask
from .image import Pixels

EIGHT = np.ones((3, 3), bool)
SAMPLE = 1 << 20  # pixels, for statistics
# A pixel is ink this far from the floor's color to the walls'. At a half, thin anti-aliased lines leak;
# much lower, watermarks and JPEG ringing become walls.
INK_SHARE = 0.35
FULL_INK = 75  # the percentile of the walls' contrast that is taken for their color
OFF_COLOR = 60  # how far a mark lies from every blend of floor and wall
LEAST_BLUR = 3  # pixels over which the edge of a color may be spread
SIDE_PER_BLUR = 400  # in a large picture, it is one pixel for this many of the longer side
LIGHT_INK = 160  # the gray level above which ink on a transparent ground needs a black one
DARK_DETAILS = 15  # the percent of that ink that may be darker
CHANNEL_GAIN = 3  # how many times more than the gray one channel varies, for it to be read instead
MOSTLY_DARK = 0.62  # the share of dark pixels past which they are likelier floor than walls
SPECK = 12  # pixels; a smaller blob of color is noise
ALWAYS_NOISE = 50  # so is one that is this many times smaller than the largest
NEVER_NOISE = 10  # but not one that is at most this many times smaller
GRAIN = 3  # levels by which the floor varies in a photo, where specks alone are never marks
MOST_MARKS = 64  # any more blobs are walls of several colors
FILLED = 0.6  # the share of its bounding box that a solid blob fills
SOLID_MARKS_ACROSS = 3  # a solid blob is a mark if this many fit across the picture
THIN_MARKS_ACROSS = 8  # the same for any other, such as an arrow or a letter
TINTED = 30  # levels between a wall's channels, for it to have a hue
SAME_HUE = 1 / 12  # of the color wheel
SPOT_RADIUS = 2  # pixels; a blob of the walls' hue must be thicker to be a mark
TRUE_WALL = 0.25  # how far toward the floor's color a piece of wall beside a mark may be
AFLOAT = 2  # pixels of floor all round a mark, for it to touch no wall
HUES = ("red", "yellow", "green", "cyan", "blue", "magenta")
START_FIRST = ("green", "blue", "cyan", "yellow", "magenta", "red")


@dataclass
class Mark:
    cells: Cells
    color: str
    afloat: bool  # it touches no wall, which shows that what lies round it is floor

    @property
    def rank(self) -> int:
        return START_FIRST.index(self.color)


@dataclass
class Ink:
    walls: Mask
    marks: list[Mark]
    light_walls: bool


def ndimage() -> Any:
    return require("scipy.ndimage", "finding the maze in this picture")


def some_rows(array: NDArray[Any]) -> NDArray[Any]:
    return array[:: array.shape[0] * array.shape[1] // SAMPLE | 1]  # an odd step, to see both rooms and walls


def bands_of(array: NDArray[Any]) -> list[slice]:
    """Rows to work on at a time, so that floats are never made of a whole photo."""
    rows = SAMPLE // array.shape[1] + 1
    return [slice(first, first + rows) for first in range(0, len(array), rows)]


def blur_of(pixels: Pixels) -> int:
    """How many pixels the edge of a color may be spread over."""
    return max(LEAST_BLUR, max(pixels.shape) // SIDE_PER_BLUR)


def vivid_in(pixels: Pixels) -> Mask:
    red, green, blue = (pixels[..., channel] for channel in range(3))
    return np.asarray(np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue) > OFF_COLOR)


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


def flatten(pixels: Pixels, alpha: Pixels | None) -> Pixels:
    """Lay a transparent picture on white, or on black if all that it holds is light."""
    if alpha is None:
        return pixels
    solid = some_rows(gray_of(pixels))[some_rows(alpha) > alpha.max() // 2]
    ground = 0 if solid.size and np.percentile(solid, DARK_DETAILS) > LIGHT_INK else 255
    weight = (alpha if pixels.ndim == 2 else alpha[..., None]).astype(np.uint16)
    return np.asarray((pixels * weight + ground * (255 - weight) + 127) // 255, np.uint8)


def otsu(values: Pixels) -> int:
    """The level that best splits the values in two: the lowest of the light ones."""
    counts = np.bincount(values.ravel(), minlength=256).astype(float)
    below, sums = np.cumsum(counts), np.cumsum(counts * np.arange(256))
    spread = (sums[-1] * below - sums * below[-1]) ** 2 / np.maximum(below * (below[-1] - below), 1)
    return int(np.flatnonzero(spread == spread.max()).mean()) + 1 if spread.any() else 128


def distance(pixels: Pixels, color: NDArray[Any]) -> Pixels:
    """The greatest difference in any channel."""
    rows, repeated = pixels.reshape(len(pixels), -1), np.tile(np.asarray(color, np.uint8), pixels.shape[1])
    gaps = np.maximum(rows, repeated)
    gaps -= np.minimum(rows, repeated)
    return gaps if pixels.ndim == 2 else np.asarray(np.maximum(np.maximum(gaps[:, ::3], gaps[:, 1::3]), gaps[:, 2::3]))


class Tones:
    """A picture split into dark and light, either of which may be the walls."""

    def __init__(self, pixels: Pixels, threshold: float | None) -> None:
        self.pixels, self.fixed = pixels, threshold is not None
        gray = gray_of(pixels)
        if threshold is None and pixels.ndim == 3:  # colors that are equally bright differ in some channel
            spreads = some_rows(pixels).std(axis=(0, 1))
            gray = pixels[..., spreads.argmax()] if spreads.max() > CHANNEL_GAIN * some_rows(gray).std() else gray
        self.dark: Mask = gray < (otsu(some_rows(gray)) if threshold is None else threshold)
        self.dark_share = float(some_rows(self.dark).mean())

    def ink(self, light_walls: bool) -> Ink:
        pixels, walls = self.pixels, ~self.dark if light_walls else self.dark.copy()
        seen, seen_walls = some_rows(pixels), some_rows(walls)
        if seen_walls.all() or not seen_walls.any():
            return Ink(walls, [], light_walls)
        floor = np.median(seen[~seen_walls], axis=0)
        if pixels.ndim == 2 and (seen[~seen_walls] == floor).all() and np.ptp(seen[seen_walls]) == 0:
            return Ink(walls, [], light_walls)
        # The walls' color is judged where ink meets floor, so that thin lines outweigh solid marks.
        edges = np.zeros_like(seen_walls)
        edges[:, 1:] = seen_walls[:, 1:] > seen_walls[:, :-1]
        wall = np.median(seen[edges if edges.any() else seen_walls], axis=0)
        if not self.fixed:
            contrast = distance(pixels, floor)
            walls = contrast > INK_SHARE * np.percentile(some_rows(contrast)[seen_walls], FULL_INK)
        return Ink(walls, _lift_marks(pixels, walls, floor, wall) if pixels.ndim == 3 else [], light_walls)


def off_color(colors: NDArray[Any], floor: NDArray[Any], wall: NDArray[Any]) -> NDArray[np.float32]:
    axis = ((wall - floor) / max(np.linalg.norm(wall - floor), 1)).astype(np.float32)
    relative = colors - floor.astype(np.float32)
    return np.asarray(np.linalg.norm(relative - (relative @ axis)[..., None] * axis, axis=-1))


def _lift_marks(pixels: Pixels, walls: Mask, floor: NDArray[Any], wall: NDArray[Any]) -> list[Mark]:
    """Find the compact blobs of a third color, and clear them from `walls`."""
    vivid = vivid_in(pixels)
    for band in bands_of(pixels):
        vivid[band][vivid[band]] = off_color(pixels[band][vivid[band]], floor, wall) > OFF_COLOR
    if not vivid.any():
        return []
    scipy = ndimage()
    labels, _ = scipy.label(vivid, EIGHT)
    boxes, sizes = scipy.find_objects(labels), np.bincount(labels[vivid])[1:]
    if sizes.max() < SPECK and _is_grainy(some_rows(pixels), some_rows(walls), floor):
        return []
    found = np.flatnonzero(sizes >= np.clip(SPECK, sizes.max() / ALWAYS_NOISE, sizes.max() / NEVER_NOISE)).tolist()
    sprawling = [blob for blob in found if not is_compact(boxes[blob], sizes[blob], walls.shape)]
    if sizes[sprawling].sum() > sizes.sum() / 2 or len(found) > MOST_MARKS:  # walls of several colors
        return []
    marks, blur = [], blur_of(pixels)
    for blob in sorted(set(found) - set(sprawling)):
        box = tuple(slice(max(span.start - blur - 1, 0), span.stop + blur + 1) for span in boxes[blob])
        core, near = labels[box] == blob + 1, pixels[box].astype(np.float32)
        color = np.median(near[core], axis=0)
        if _is_wall_color(color, wall) and not scipy.binary_erosion(core, EIGHT, SPOT_RADIUS).any():
            continue  # JPEG leaves a colored wall more vivid in spots
        # Its blurred edge is open too, but not a wall that its color has bled into.
        as_mark = off_color(near, floor, color) < off_color(near, floor, wall)
        as_mark &= np.linalg.norm(near - color, axis=-1) < np.linalg.norm(near - wall, axis=-1)
        edge = scipy.binary_dilation(core, iterations=blur)
        as_mark &= edge
        if (core & as_mark).any():
            walls[box] &= ~as_mark
            # JPEG washes the color out of that edge, which leaves a gray ring. A true wall is darker, or leads on.
            leads_on = scipy.binary_dilation(walls[box] & ~edge, EIGHT, max(core.shape) // 2, walls[box])
            walls[box] &= leads_on | (np.linalg.norm(near - wall, axis=-1) < TRUE_WALL * np.linalg.norm(floor - wall))
            if blur > LEAST_BLUR:  # in a large picture the walls are too thick for its color to bleed through
                walls[box] &= ~(core & (off_color(near, floor, color) < OFF_COLOR))
            afloat = not (walls[box] & scipy.binary_dilation(core, iterations=AFLOAT)).any()
            cells = np.argwhere(core & as_mark) + np.array([box[0].start, box[1].start])
            hue = HUES[round(6 * colorsys.rgb_to_hsv(*color)[0]) % 6]
            marks.append(Mark(cells.astype(np.int32), hue, afloat))
    return marks


def _is_grainy(pixels: Pixels, walls: Mask, floor: NDArray[Any]) -> bool:
    among_walls = (walls.any(axis=1, keepdims=True) & walls.any(axis=0)) > walls
    return bool(among_walls.any() and np.median(distance(pixels, floor)[among_walls]) > GRAIN)


def _is_wall_color(color: NDArray[Any], wall: NDArray[Any]) -> bool:
    """Whether the walls have a hue, and this is it."""
    turn = abs(colorsys.rgb_to_hsv(*color)[0] - colorsys.rgb_to_hsv(*wall)[0])
    return bool(np.ptp(wall) > TINTED and min(turn, 1 - turn) < SAME_HUE)


def is_compact(box: tuple[slice, slice], size: int, shape: tuple[int, ...]) -> bool:
    height, width = (span.stop - span.start for span in box)
    across = SOLID_MARKS_ACROSS if size > FILLED * height * width else THIN_MARKS_ACROSS
    return bool(max(height, width) <= max(shape) / across + 1)
