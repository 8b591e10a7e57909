"""A picture as the shape for a maze to fill."""

import numpy as np

from ..._check.values import check_count
from ..._grid.codes import Mask
from ..._libraries import require
from ..source import Source, check_cells, opened
from . import image
from .ink import Tones


def read_mask(file: Source, shape: tuple[int, int]) -> Mask:
    """Return the mask of rooms whose part of a picture is mostly dark, or mostly opaque if it has transparency."""
    rows, cols = check_count(shape[0], "rows"), check_count(shape[1], "cols")
    check_cells(rows, cols)
    with opened(file) as (stream, _):
        pixels, alpha = image.split(image.decode(stream))
    pillow, ink = require("PIL.Image", "reading a picture"), Tones(pixels, None).dark if alpha is None else alpha > 127
    return np.asarray(pillow.fromarray(ink * np.uint8(255)).resize((cols, rows), pillow.Resampling.BOX)) > 127
