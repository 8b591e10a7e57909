"""Line of sight: which cells can see each other."""

import math
from typing import Any

import numpy as np

from mazefast._backend import kernels

from ..._check.cells import as_cell, check_ends, parse_cells, refuse_set
from ..._check.values import check_number
from ..._errors import EndpointError
from ..._grid.codes import Mask
from ..._map.view import MapView
from .checks import check_sight


def sees(view: MapView, a: Any, b: Any) -> bool | Mask:
    check_sight(grid_map := view.grid_map, "sees")
    refuse_set(a, "a")
    refuse_set(b, "b")
    cells, others = parse_cells(a, "a", grid_map.layout.shape), parse_cells(b, "b", grid_map.layout.shape)
    if cells.ndim == others.ndim == 2 and len(cells) != len(others) and 1 not in (len(cells), len(others)):
        raise EndpointError(f"a has {len(cells)} cells but b has {len(others)}; give as many, or a single cell")
    pairs = [np.ascontiguousarray(each).reshape(-1, 2) for each in np.broadcast_arrays(cells, others)]
    clear = np.zeros(len(pairs[0]), bool)
    if len(clear):
        kernels.sees(view.space, grid_map, pairs[0], pairs[1], clear.view(np.uint8))
    return bool(clear[0]) if cells.ndim == others.ndim == 1 else clear


def visible(view: MapView, cell: Any, radius: Any, walls: bool) -> Mask:
    check_sight(grid_map := view.grid_map, "visible")
    shape, spacing = grid_map.layout.shape, grid_map.moves.spacing
    check_ends(eye := as_cell(cell, "cell", shape), "cell", grid_map)
    reach = math.inf if radius is None else check_number(radius, "radius") * (1 + 1e-12)
    spans = (int(min(reach / size, side)) for size, side in zip(spacing, shape, strict=True))
    window = tuple(
        slice(max(at - span, 0), min(at + span + 1, side)) for at, span, side in zip(eye, spans, shape, strict=True)
    )
    seen = np.zeros(shape, bool)
    kernels.mark_visible(view.space, grid_map, eye, window, walls, seen.view(np.uint8))
    if reach < math.hypot(*np.multiply(shape, spacing)):
        rows, cols = (np.arange(span.start, span.stop) - at for span, at in zip(window, eye, strict=True))
        seen[window] &= np.square(cols * spacing[1]) <= reach**2 - np.square(rows * spacing[0])[:, None]
    return seen
