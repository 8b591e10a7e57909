"""SVG pictures, in units of one cell."""

from typing import IO

import numpy as np

from .._errors import FormatError
from .._grid.codes import EXPLORED, ON_PATH, OPEN, WALL, Mask
from .raster import usual_scale
from .scene import GOAL, HEX_COLORS, START, Scene

MOST_CELLS = 2049**2


def write(stream: IO[bytes], scene: Scene, scale: int | None) -> None:
    rows, cols = scene.marks.shape
    if rows * cols > MOST_CELLS:
        raise FormatError(f"{rows} x {cols} is too large for an SVG, which takes {MOST_CELLS:,} cells; save a .png")
    scale, cells = scale or usual_scale((rows, cols)), scene.painted()

    def filled(kind: int) -> str:
        return f'<path fill="{HEX_COLORS[kind]}" shape-rendering="crispEdges" d="{_runs(cells == kind)}"/>'

    path = scene.path
    corners = path[np.r_[True, np.diff(path, 2, axis=0).any(axis=1), True][: len(path)]] if len(path) else path
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{cols * scale}" height="{rows * scale}"'
        f' viewBox="0 0 {cols} {rows}" role="img">',
        f"<title>A {rows} x {cols} maze{' and its path' * bool(len(path))}</title>",
        f'<rect width="{cols}" height="{rows}" fill="{HEX_COLORS[OPEN]}"/>',
        filled(WALL),
        filled(EXPLORED),
        f'<polyline fill="none" stroke="{HEX_COLORS[ON_PATH]}" stroke-width="0.6" stroke-linejoin="round"'
        f' stroke-linecap="round" points="{" ".join(f"{col}.5,{row}.5" for row, col in corners.tolist())}"/>',
        filled(START),
        filled(GOAL),
        "</svg>\n",
    ]
    stream.write("\n".join(parts).encode())


def _runs(mask: Mask) -> str:
    rows, edges = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
    runs = zip(rows[::2].tolist(), edges[::2].tolist(), edges[1::2].tolist(), strict=True)
    return "".join(f"M{begin} {row}H{end}v1H{begin}z" for row, begin, end in runs)
