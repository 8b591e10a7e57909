"""Sorting a picture's pixels into floor, walls and colored marks."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..._grid.codes import Mask
from .colors import dilate, distance, gray_of, otsu, some_rows, third_color
from .image import Pixels
from .markers import Marker, erased, lift_marks, route_in

# A pixel is ink this far from the floor's color to the walls'. At a half, thin anti-aliased lines leak;
# much lower, watermarks and JPEG ringing become walls.
INK_SHARE = 0.35
FAINT_SHARE, STRONG_SHARE = 0.2, 0.45  # the other shares that would be fair, by which an answer is checked
FULL_INK = 75  # the percentile of the walls' contrast that is taken for their color
LIGHT_INK = 160  # the gray level above which ink on a transparent background needs a black one
DARK_DETAILS = 15  # the percent of that ink that may be darker
CHANNEL_GAIN = 3  # a channel is read instead of the gray if it varies this many times more


@dataclass
class Ink:
    walls: Mask
    markers: list[Marker]
    light_walls: bool
    shades: tuple[Pixels, float] | None = None  # each pixel's contrast with the floor, and that of full ink
    route: Mask | None = None  # a long stroke of color, which has been taken for floor
    without_route: Callable[[], "Ink | None"] = lambda: None

    @property
    def has_mark_afloat(self) -> bool:
        return any(marker.afloat for marker in sorted(self.markers, key=lambda marker: len(marker.cells))[-2:])

    def unsure_pixels(self, is_cleaned: bool) -> tuple[Mask, Mask] | None:
        """Return the floor that a darker reading takes for wall, and the wall that a lighter one takes for floor."""
        if self.shades is None:
            return None
        contrast, full = self.shades
        lifted = (contrast > int(INK_SHARE * full)) > self.walls  # marks and a drawn route, which have blurred edges
        faint = (contrast > int(FAINT_SHARE * full)) > (self.walls | dilate(lifted, 2))
        weak = self.walls & (contrast <= int(STRONG_SHARE * full))
        return (faint, weak) if is_cleaned or faint.any() or weak.any() else None


def flatten(pixels: Pixels, alpha: Pixels | None) -> Pixels:
    """Lay a transparent picture on white, or on black if all that it holds is light."""
    if alpha is None:
        return pixels
    solid = some_rows(gray_of(pixels))[some_rows(alpha) > alpha.max() // 2]
    background = 0 if solid.size and np.percentile(solid, DARK_DETAILS) > LIGHT_INK else 255
    weight = (alpha if pixels.ndim == 2 else alpha[..., None]).astype(np.uint16)
    return np.asarray((pixels * weight + background * (255 - weight) + 127) // 255, np.uint8)


class Tones:
    """A picture split into dark and light, either of which may be the walls."""

    def __init__(self, pixels: Pixels, threshold: float | None) -> None:
        self.pixels, self.fixed = pixels, threshold is not None
        gray = gray_of(pixels)
        if threshold is None and pixels.ndim == 3:  # colors that are equally bright differ in some channel
            *spreads, in_gray = (some_rows(each).std(dtype=np.float32) for each in (*np.moveaxis(pixels, 2, 0), gray))
            gray = pixels[..., np.argmax(spreads)] if max(spreads) > CHANNEL_GAIN * in_gray else gray
        self.dark: Mask = gray < (otsu(some_rows(gray)) if threshold is None else threshold)
        self.dark_share = float(some_rows(self.dark).mean())

    def ink(self, light_walls: bool) -> Ink:
        fixed = self.fixed  # an Ink that referred to `self` would keep the picture in memory, in a cycle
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
        shades = None
        if not fixed:
            contrast = distance(pixels, floor)
            shades = contrast, float(np.percentile(some_rows(contrast)[seen_walls], FULL_INK))
            walls = contrast > int(INK_SHARE * shades[1])
        if pixels.ndim == 2:
            return Ink(walls, [], light_walls, shades)
        third = third_color(pixels, floor, wall)

        def without_route() -> Ink | None:
            route = None if fixed else route_in(pixels, third)
            if route is None or not (route & walls).any() or 2 * some_rows(route)[edges].sum() >= edges.sum():
                return None  # a stroke along most edges is the walls' own color
            rest = erased(route, pixels, walls, floor, wall)
            return Ink(rest, lift_marks(pixels, third > route, rest, floor, wall), light_walls, shades, route)

        return Ink(walls, lift_marks(pixels, third, walls, floor, wall), light_walls, shades, None, without_route)
