"""A field as a heat map."""

from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from .._errors import FormatError
from .._grid.codes import EXPLORED, OPEN, WALL
from .._internal import hexagons_of, walls_of
from .._libraries import require
from .._read.notes import COLORS
from .._read.source import MAX_CELLS
from .._results.continuous_field import ContinuousField
from .._results.field import Field
from .hexagons import Honeycomb
from .notes import write_png
from .palette import check_pixels, picture_of, ramp, usual_scale, with_strip

AnyField = Field | ContinuousField
HEAT = ((253, 231, 37), (94, 201, 98), (33, 145, 140), (59, 82, 139), (68, 1, 84))  # near to far
LEVELS = 250
KEY_HEIGHT, KEY_WIDTH, KEY_MARGIN = 40, 160, 8  # pixels; the width is a minimum
PALETTE = np.vstack([COLORS[:EXPLORED], ramp(HEAT, LEVELS)])


def levels_of(distance: NDArray[np.float64], walls: NDArray[Any]) -> NDArray[np.uint8]:
    """Return each cell's index in PALETTE."""
    if distance.ndim != 2:
        raise FormatError("a volume's field has no picture; save it as .npy or .tif")
    reached, levels = np.isfinite(distance), np.where(walls, np.uint8(WALL), np.uint8(OPEN))
    if len(values := distance[reached]):
        levels[reached] = EXPLORED + (values - values.min()) / (np.ptp(values) or 1) * (LEVELS - 1)
    return levels


def draw(field: AnyField, levels: NDArray[np.uint8], scale: int) -> Any:
    if hexagons := hexagons_of(field.maze):
        return Honeycomb(levels, PALETTE, hexagons).picture(scale)
    return picture_of(levels, scale, PALETTE)


def with_key(picture: Any, distance: NDArray[np.float64]) -> Any:
    """Return the picture with a color bar below it, labeled with the least, middle and greatest distance."""
    if not len(values := distance[np.isfinite(distance)]):
        return picture
    top, picture = picture.height + KEY_MARGIN, with_strip(picture, KEY_HEIGHT, KEY_WIDTH)
    width, pen = picture.width - 2 * KEY_MARGIN, require("PIL.ImageDraw", "drawing a picture").Draw(picture)
    bar = np.linspace(EXPLORED, len(PALETTE) - 1, width).astype(np.uint8)
    picture.paste(picture_of(np.tile(bar, (KEY_HEIGHT // 4, 1)), 1, PALETTE), (KEY_MARGIN, top))
    ink = WALL if picture.mode == "P" else COLORS[WALL]
    for share in (0, 0.5, 1):
        label = f"{values.min() + share * np.ptp(values):.5g}"
        pen.text((KEY_MARGIN + share * (width - pen.textlength(label)), top + KEY_HEIGHT // 3), label, ink)
    return picture


def write(stream: IO[bytes], field: AnyField, scale: int | None) -> None:
    levels = levels_of(field.distance, walls_of(field))
    check_pixels(levels.shape, scale or 1, MAX_CELLS)
    write_png(stream, with_key(draw(field, levels, scale or usual_scale(levels.shape)), field.distance))
