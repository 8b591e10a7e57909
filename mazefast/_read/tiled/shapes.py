"""The cells that one of Tiled's objects covers."""

import math
from itertools import pairwise

import numpy as np

from ..._errors import FormatError
from ..._grid.codes import Floats, Mask
from .document import Layer, Node

SLACK = 1 / 8  # of a tile: a shape drawn by hand may reach this far into a cell without blocking it
HAIR = 1e-6
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
CIRCLE = 0.5 + 0.5 * np.array([(math.cos(turn), math.sin(turn)) for turn in np.linspace(0, 2 * math.pi, 33)])


def cover(walls: Mask, thing: Node, layer: Layer, root: Node, alignment: str | None) -> None:
    """Make a wall of each cell that an object covers. A thin one takes every cell that it touches."""
    if root.get("orientation", "orthogonal") not in ("orthogonal", "isometric"):
        raise FormatError(f"objects are read only on square tiles; draw the walls of layer {layer.names[0]!r} as tiles")
    is_isometric = root.get("orientation") == "isometric"  # Its objects count in a tile's height along both axes.
    tile = np.array([root["tileheight" if is_isometric else "tilewidth"], root["tileheight"]], float)
    outline = np.asarray_chkfinite(
        (_outline(thing, tile, alignment, is_isometric) + layer.offset * (not is_isometric)) / tile
    )
    area = (
        0
        if "polyline" in thing
        else abs(float(outline[:-1, 0] @ outline[1:, 1] - outline[1:, 0] @ outline[:-1, 1])) / 2
    )
    length = np.hypot(*np.diff(outline, axis=0).T).sum()
    if area > SLACK * length:
        _fill(walls, outline, SLACK, has_inside=True)
    elif length:  # A line that runs between two cells takes the one to its south or east.
        _fill(walls, outline + (0 if area else 2 * HAIR), HAIR, has_inside=area > 0)


def _outline(thing: Node, tile: Floats, alignment: str | None, is_isometric: bool) -> Floats:
    """Return an object's outline as (x, y) in pixels. A closed one ends where it begins."""
    size = np.array([thing.get("width", 0), thing.get("height", 0)], float)
    if points := thing.get("polygon") or thing.get("polyline"):
        outline = np.array([(point["x"], point["y"]) for point in points + points[: "polygon" in thing]], float)
    elif "gid" in thing and is_isometric:
        outline = (SQUARE - 1) * tile
    elif "gid" in thing:  # A tile hangs from its bottom left corner, unless its tileset says otherwise.
        side = "bottomleft" if alignment in (None, "unspecified") else str(alignment)
        anchor = [
            0 if low in side else 1 if high in side else 0.5 for low, high in (("left", "right"), ("top", "bottom"))
        ]
        outline = (SQUARE - anchor) * np.where(size > 0, size, tile)
    elif "template" in thing and not size.any():
        raise FormatError(
            "a wall in it is an object from a template, whose shape is in another file; detach it in Tiled"
        )
    else:
        outline = (CIRCLE if thing.get("ellipse") else SQUARE) * size * (not thing.get("text"))
    cos, sin = (turn(math.radians(float(thing.get("rotation", 0)))) for turn in (math.cos, math.sin))
    return np.asarray(
        outline @ np.array([(cos, sin), (-sin, cos)]) + np.array([thing.get("x", 0), thing.get("y", 0)], float)
    )


def _fill(walls: Mask, outline: Floats, margin: float, has_inside: bool) -> None:
    """Mark the cells whose middle is inside the outline, or which it crosses farther than `margin` from their edges."""
    low, high = (
        np.clip(each, 0, walls.shape[::-1]).astype(int) for each in (outline.min(axis=0), outline.max(axis=0) + 1)
    )
    xs, ys = np.arange(low[0], high[0]) + 0.5, np.arange(low[1], high[1])[:, None] + 0.5
    part, half = walls[low[1] : high[1], low[0] : high[0]], 0.5 - margin
    is_inside = np.zeros_like(part)
    for (x, y), (next_x, next_y) in pairwise(outline.tolist()):
        across, down = next_x - x, next_y - y
        side = (xs - x) * down - (ys - y) * across
        is_near = (np.abs(xs - x - across / 2) < half + abs(across) / 2) & (
            np.abs(ys - y - down / 2) < half + abs(down) / 2
        )
        part |= is_near & (np.abs(side) < half * (abs(across) + abs(down)))
        is_inside ^= ((y > ys) != (next_y > ys)) & (side * down < 0)
    part |= is_inside & has_inside
