"""What is drawn on a maze in a third color: marks for its ends, and a route."""

import colorsys
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._grid.codes import Cells, Mask
from .colors import (
    EIGHT,
    MIN_BLUR,
    OFF_COLOR,
    blur_of,
    dilate,
    distance,
    length,
    ndimage,
    off_color,
    some_rows,
    where_true,
)
from .image import Pixels

SPECK = 12  # pixels; a smaller blob of color is noise
ALWAYS_NOISE = 50  # a blob this many times smaller than the largest is always noise
NEVER_NOISE = 10  # a blob at most this many times smaller than the largest is never noise
GRAIN = 3  # levels by which the floor varies in a photo, where specks alone are never marks
MAX_MARKERS = 64  # any more blobs are walls of several colors
FILLED = 0.6  # the share of its bounding box that a solid blob fills
SOLID_MARKS_ACROSS = 3  # a solid blob is a mark if this many fit across the picture
THIN_MARKS_ACROSS = 8  # any other blob, such as an arrow or a letter, is a mark if this many fit across
TINTED = 30  # a wall has a hue if its channels differ by more levels than this
SAME_HUE = 1 / 12  # of the color wheel
SPOT_RADIUS = 2  # pixels; a blob of the walls' hue must be thicker to be a mark
CLEAN_BLEND = 0.1  # a pixel this near to blends of floor and mark, against those of floor and wall, is the mark's edge
TRUE_WALL = 0.25  # how far toward the floor's color a piece of wall beside a mark may be
AFLOAT = 2  # a mark touches no wall if it has this many pixels of floor all round
ROUTE = 0.8  # a stroke is a drawn route if it holds this share of all the pixels in a third color
BLED = 0.75  # how far toward the route's color JPEG may take a wall beside it
HUES = ("red", "yellow", "green", "cyan", "blue", "magenta")
START_FIRST = ("green", "blue", "cyan", "yellow", "magenta", "red")


@dataclass
class Marker:
    cells: Cells
    color: str
    afloat: bool  # the mark touches no wall, which shows that what lies round it is floor

    @property
    def rank(self) -> int:
        return START_FIRST.index(self.color)

    @property
    def width(self) -> int:
        return int(np.ptp(self.cells, axis=0).max()) + 1

    def lies_on(self, walls: Mask) -> bool:
        """Return True if a wall leads on from the mark farther than any corridor does.

        A wall that reaches the picture's edge does not count, since it may be a margin.
        """
        row, col = np.median(self.cells, axis=0).astype(int)
        radius, corridor, wall = self.width / 2 + MIN_BLUR, 0, 0
        for ray in (walls[row, col:], walls[row, col::-1], walls[row:, col], walls[row::-1, col]):
            changes = np.flatnonzero(np.diff(ray, prepend=False))
            corridor = max(corridor, changes[0] if len(changes) else len(ray))
            if len(changes) > 1 and changes[0] <= radius:
                wall = max(wall, changes[1])
        return bool(wall > corridor)


def lift_marks(pixels: Pixels, vivid: Mask, walls: Mask, floor: NDArray[Any], wall: NDArray[Any]) -> list[Marker]:
    """Find the compact blobs among the `vivid` pixels, and clear them from `walls`."""
    if not vivid.any():
        return []
    scipy = ndimage()
    labels, _ = scipy.label(vivid, EIGHT)
    boxes, sizes = scipy.find_objects(labels), np.bincount(labels[vivid])[1:]
    if sizes.max() < SPECK and _is_grainy(some_rows(pixels), some_rows(walls), floor):
        return []
    found = np.flatnonzero(sizes >= np.clip(SPECK, sizes.max() / ALWAYS_NOISE, sizes.max() / NEVER_NOISE)).tolist()
    sprawling = [blob for blob in found if not _is_compact(boxes[blob], sizes[blob], walls.shape)]
    if sizes[sprawling].sum() > sizes.sum() / 2 or len(found) > MAX_MARKERS:  # walls of several colors
        return []
    markers, blur = [], blur_of(pixels)
    for blob in sorted(set(found) - set(sprawling)):
        box = tuple(slice(max(span.start - blur - 1, 0), span.stop + blur + 1) for span in boxes[blob])
        core, near = labels[box] == blob + 1, pixels[box].astype(np.float32)
        color = np.median(near[core], axis=0)
        is_like_wall = np.ptp(wall) > TINTED and _has_hue(color, wall)
        if is_like_wall and (color.max() < wall.max() or not scipy.binary_erosion(core, EIGHT, SPOT_RADIUS).any()):
            continue  # a colored wall is darker in a shadow, and JPEG leaves it more vivid in spots
        # Its blurred edge is open too, but not a wall that its color has bled into.
        leeway = np.where(length(near - color) < length(near - wall), 1, CLEAN_BLEND)
        as_mark = off_color(near, floor, color) < leeway * off_color(near, floor, wall)
        edge = scipy.binary_dilation(core, iterations=blur)
        as_mark &= edge
        if (core & as_mark).any():
            walls[box] &= ~as_mark
            # JPEG washes the color out of that edge, which leaves a gray ring. A true wall is darker, or leads on.
            leads_on = scipy.binary_dilation(walls[box] & ~edge, EIGHT, max(core.shape) // 2, walls[box])
            walls[box] &= leads_on | (length(near - wall) < TRUE_WALL * length(floor - wall))
            if blur > MIN_BLUR:  # in a large picture the walls are too thick for its color to bleed through
                walls[box] &= ~(core & (off_color(near, floor, color) < OFF_COLOR))
            afloat = not (walls[box] & scipy.binary_dilation(core, iterations=AFLOAT)).any()
            cells = np.argwhere(core & as_mark) + np.array([box[0].start, box[1].start])
            hue = HUES[round(6 * colorsys.rgb_to_hsv(*color)[0]) % 6]
            markers.append(Marker(cells.astype(np.int32), hue, afloat))
    return markers


def _is_grainy(pixels: Pixels, walls: Mask, floor: NDArray[Any]) -> bool:
    among_walls = (walls.any(axis=1, keepdims=True) & walls.any(axis=0)) > walls
    return bool(among_walls.any() and np.median(distance(pixels, floor)[among_walls]) > GRAIN)


def _has_hue(colors: NDArray[Any], like: NDArray[Any]) -> Mask:
    ungray = np.eye(3, dtype=np.float32) - 1 / 3
    tints, tint = colors @ ungray, like @ ungray
    return np.asarray(tints @ tint > np.cos(2 * np.pi * SAME_HUE) * length(tints) * length(tint))


def _is_compact(box: tuple[slice, slice], size: int, shape: tuple[int, ...]) -> bool:
    height, width = (span.stop - span.start for span in box)
    across = SOLID_MARKS_ACROSS if size > FILLED * height * width else THIN_MARKS_ACROSS
    return bool(max(height, width) <= max(shape) / across + 1)


def route_in(pixels: Pixels, third: Mask) -> Mask | None:
    """Return the pixels of a long stroke of one color, with its blurred edge, or None if there is no such stroke."""
    if not third.any():
        return None
    scipy = ndimage()
    labels, _ = scipy.label(dilate(third, blur_of(pixels) - 1), EIGHT)  # JPEG breaks a thin stroke
    sizes = np.bincount(labels[third])
    route = third & (labels == sizes.argmax())
    if sizes.max() < ROUTE * sizes.sum() or _is_compact(
        scipy.find_objects(route.view(np.uint8))[0], sizes.max(), route.shape
    ):
        return None
    color = _color_of(pixels, route)
    route = where_true(lambda colors: _has_hue(colors, color), pixels, third)  # its stray pieces, but not other marks
    return dilate(route, blur_of(pixels) - 2)


def _color_of(pixels: Pixels, where: Mask) -> NDArray[np.float32]:
    rows = np.flatnonzero(where.any(axis=1))[:: blur_of(pixels)]
    return np.asarray(np.median(pixels[rows][where[rows]], axis=0), np.float32)


def erased(route: Mask, pixels: Pixels, walls: Mask, floor: NDArray[Any], wall: NDArray[Any]) -> Mask:
    """Return the walls without a drawn route, and without the fringe where that blends into the floor."""
    color = _color_of(pixels, route & walls)

    def is_route(colors: Pixels) -> Mask:
        farthest_wall = np.minimum(BLED * length(color - wall), off_color(colors, floor, color))
        return np.asarray(length(colors - wall.astype(np.float32)) > farthest_wall)

    return walls > where_true(is_route, pixels, route)
