"""The gaps in a maze's outer wall, which stand in for ends that are not given."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._check.arrays import image_hint
from .._check.cells import as_array, as_ends
from .._errors import EndpointError
from .._grid.codes import Cells, Ends
from .._grid.grid_map import GridMap
from .._map.source import SourceInfo

BESIDE = 1.5  # an end is beside a gap if it is within this many of the gap's widths


def find_openings(grid_map: GridMap) -> list[Cells] | None:
    """Return the gaps in the outer wall, in reading order; or None if the border is not mostly wall."""
    if len(grid_map.layout.shape) != 2:
        return None
    rows, cols = grid_map.layout.shape
    down, across = np.arange(rows, dtype=np.int32), np.arange(cols, dtype=np.int32)
    clockwise: list[tuple[Any, Any]] = [(0, across), (down[1:], cols - 1)]
    if min(rows, cols) > 1:
        clockwise += [(rows - 1, across[-2::-1]), (down[-2:0:-1], 0)]
    sides = [np.stack(np.broadcast_arrays(*side), axis=1).astype(np.int32) for side in clockwise]
    open_sides = [grid_map.layout.at(grid_map.passable_bits, side) for side in sides]
    border, is_open = np.concatenate(sides), np.concatenate(open_sides)
    if 2 * is_open.sum() > len(border):
        return None
    gaps = _gaps(border, is_open, min(rows, cols) > 1)
    if len(gaps) > 2:  # a side that is riddled with gaps has had its wall cropped off; the grid's edge stands in
        walled = [
            side & (len(_runs(side)) < 2 or side.mean() < (0.2 if len(_runs(side)) > 4 else 0.6)) for side in open_sides
        ]
        if len(fewer := _gaps(border, np.concatenate(walled), min(rows, cols) > 1)) == 2:
            return fewer
    return gaps


def _gaps(border: Cells, is_open: NDArray[np.bool_], is_ring: bool) -> list[Cells]:
    if is_ring:  # begin at a wall, so that no gap is split
        first = int(is_open.argmin())
        border, is_open = np.roll(border, -first, axis=0), np.roll(is_open, -first)
    gaps = [border[begin:end] for begin, end in _runs(is_open)]
    return sorted((gap[np.lexsort(gap.T[::-1])] for gap in gaps), key=lambda gap: gap[0].tolist())


def _runs(flags: NDArray[np.bool_]) -> NDArray[np.intp]:
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def from_openings(
    grid_map: GridMap, start: Ends | None, goal: Ends | None, source: SourceInfo
) -> tuple[Ends | None, Ends | None]:
    """Return the ends, using the gaps in the outer wall for any missing end if the choice is clear."""
    if not source.has_guesses or (start is not None and goal is not None):
        return start, goal
    gaps = find_openings(grid_map) or []
    if len(gaps) > 2:
        return start, goal
    known = {tuple(cell) for ends in (start, goal) for cell in as_array(ends).tolist()}
    free = [as_ends(gap) for gap in gaps if known.isdisjoint(map(tuple, gap.tolist()))]
    if len(free) < (start is None) + (goal is None):
        return start, goal
    return free[0] if start is None else start, free[-1] if goal is None else goal


def with_far_gap(
    gaps: tuple[Cells, ...], start: Ends | None, goal: Ends | None, needs_start: bool
) -> tuple[Ends | None, Ends | None]:
    """Fill in the end that was not given with a gap of the picture, but not one that the given end is beside."""
    given, other = (goal, start) if needs_start else (start, goal)
    near = [np.hypot(*(gap - as_array(given)[0]).T).min() <= BESIDE * np.hypot(*np.ptp(gap, axis=0)) for gap in gaps]
    if sum(near) == len(gaps) - 1 and (len(gaps) == 2 or other is None):
        other = as_ends(gaps[near.index(False)])
    return (other, goal) if needs_start else (start, other)


def missing_ends(grid_map: GridMap, start: Ends | None, goal: Ends | None, source: SourceInfo) -> EndpointError:
    missing = [name for name, ends in (("start", start), ("goal", goal)) if ends is None]
    flagged = " and a ".join(f"{name} (--{name})" for name in missing)
    if len(shape := grid_map.layout.shape) == 3:
        hint = image_hint(shape) if grid_map.costs is None else ""
        return EndpointError(f"the grid has shape {shape}{hint}; give a {flagged} as (layer, row, col)")
    openings, hint = source.openings, f"{source.hint}; " * bool(source.hint)
    if openings is None and (gaps := find_openings(grid_map)) is not None:
        openings = len(gaps)
    wall = "no outer wall" if openings is None else f"{openings} opening{'s' * (openings != 1)} in its outer wall"
    wanted = f"give a {flagged} as (row, col)" + ", or click them in `mazefast edit`" * (source.picture is not None)
    if not source.has_guesses:
        return EndpointError(f"a literal reading takes nothing for an end; {wanted}")
    return EndpointError(f"the maze marks no {' or '.join(missing)} and has {wall}; {hint}{wanted}")
