"""SVG pictures, in units of one cell."""

import html
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from .._errors import FormatError
from .._grid.codes import EXPLORED, ON_PATH, OPEN, WALL, Mask
from .._internal import hexagons_of
from .._read.notes import SVG_TAGS, checksum
from . import hexagons
from .notes import drawing_note
from .palette import RULE_COLOR, RULED, usual_scale
from .scene import GOAL, HEX_COLORS, MAX_DRAWN_CELLS, START, Scene, corners_of, hex_of

LINK_RADIUS = 0.4  # of the ring on each end of a link


def write(stream: IO[bytes], scene: Scene, scale: int | None) -> None:
    scale = scale or usual_scale(scene.cell_states.shape)
    write_shapes(stream, scene, *shapes_of(scene, scale), scale)


def shapes_of(scene: Scene, scale: int) -> tuple[list[str], tuple[float, float]]:
    """Return the SVG elements and the width and height of the canvas."""
    rows, cols = scene.cell_states.shape
    if rows * cols > MAX_DRAWN_CELLS:
        raise FormatError(
            f"{rows} x {cols} is too large for an SVG, which takes {MAX_DRAWN_CELLS:,} cells; save a .png"
        )
    cells, links = scene.printed(), scene.link_ends()[:, ::-1] + 0.5

    def filled(kind: int) -> str:
        return f'<path fill="{HEX_COLORS[kind]}" shape-rendering="crispEdges" d="{_runs(cells == kind)}"/>'

    if layout := hexagons_of(scene.maze):
        comb = hexagons.comb_of(scene, layout)
        (width, height), links = (round(side, 3) for side in comb.size), comb.centers(scene.link_ends())
        shapes = [*hexagons.svg_parts(comb), *(line(comb.centers(each), 0.25) for each in scene.stretches())]
    else:
        width, height, thickness = (
            cols,
            rows,
            max(0.25, 3 / scale) if scene.is_line else 0.35 if scale >= RULED else 0.6,
        )
        lines = (line(corners_of(each)[:, ::-1] + 0.5, thickness) for each in scene.stretches())
        shapes = [
            filled(EXPLORED),
            *[_grid_lines(rows, cols, scale)] * (scale >= RULED and scene.outside() is None),
            *(lines if len(scene.path) else [filled(ON_PATH)] * (ON_PATH in cells)),
            filled(WALL),
            filled(START),
            filled(GOAL),
        ]
    ring = f'r="{LINK_RADIUS}" fill="none" stroke="{HEX_COLORS[GOAL]}" stroke-width="0.12"'
    return [*shapes, *(f'<circle cx="{x:.3f}" cy="{y:.3f}" {ring}/>' for x, y in links.tolist())], (width, height)


def write_shapes(
    stream: IO[bytes], scene: Scene, shapes: list[str], size: tuple[float, float], scale: int, is_thin: bool = False
) -> None:
    (rows, cols), (width, height) = scene.cell_states.shape, size
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{round(width * scale)}" height="{round(height * scale)}"'
        f' viewBox="0 0 {width} {height}" role="img">',
        f"<title>A {rows} x {cols} maze{' and its path' * bool(len(scene.path))}</title>",
        f'<rect width="{width}" height="{height}" fill="{HEX_COLORS[OPEN]}"/>',
        *shapes,
        "</svg>\n",
    ]
    note = drawing_note(scene, is_thin=is_thin, checksum=checksum("\n".join(parts)))
    parts[-1] = html.escape(note, quote=False).join(SVG_TAGS) + parts[-1]
    stream.write("\n".join(parts).encode())


def _grid_lines(rows: int, cols: int, scale: int) -> str:
    lines = [f"M0 {row}H{cols}" for row in range(1, rows)] + [f"M{col} 0V{rows}" for col in range(1, cols)]
    return f'<path stroke="{hex_of(RULE_COLOR)}" stroke-width="{1 / scale:.3g}" d="{"".join(lines)}"/>'


def listed(points: NDArray[Any]) -> str:
    return " ".join(f"{x:.10g},{y:.10g}" for x, y in points.round(3).tolist())


def line(points: NDArray[Any], width: float, color: str = HEX_COLORS[ON_PATH]) -> str:
    return (
        f'<polyline fill="none" stroke="{color}" stroke-width="{width:g}" stroke-linejoin="round"'
        f' stroke-linecap="round" points="{listed(points)}"/>'
    )


def runs_in(mask: Mask) -> list[tuple[int, int, int]]:
    """Return (row, first column, column after the last) for each horizontal run of true cells."""
    rows, edges = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
    return list(zip(rows[::2].tolist(), edges[::2].tolist(), edges[1::2].tolist(), strict=True))


def _runs(mask: Mask) -> str:
    return "".join(f"M{begin} {row}H{end}v1H{begin}z" for row, begin, end in runs_in(mask))
