"""Refusing an answer that rests on a reader's guess. Another reading may cause a refusal, but never gives an answer."""

import numpy as np

from .._check.cells import as_array, open_among
from .._errors import Doubt
from .._grid.codes import Bits, Cells, Ends, PathAnswer
from .._map.build import cost_source_of, map_from_bitmap
from .._map.prepare import regions_of
from .._map.source import Unsure
from .._map.view import MapView
from .field import flood
from .outside import approach, ink_of, is_clear_between, island_at
from .search import search

CHANGE = 0.1  # two routes whose costs differ by more than this share are different answers
POCKET, REACHED = 0.02, 0.5  # shares of the floor: the least that each end reaches at a real block, and that both do
APPROACH = 0.5  # of the way round the outside; ends that walk farther to the gaps do not stand for them
THRESHOLD = "give threshold (--threshold), or mend it with `mazefast edit`"
LITERAL = "give literal (--literal) to read it as it is, or mend it with `mazefast edit`"


def check_answer(
    read: MapView, view: MapView, ends: tuple[Ends, Ends], are_given: bool, answer: PathAnswer | None = None
) -> None:
    """Raise if the cheapest path on `view`, which `resolve_ends` made of `read`, depends on how the file was read."""
    source = read.source
    if not (source.doubt or source.unsure or (source.picture is not None and source.has_guesses and not source.frame)):
        return
    starts, goals = (as_array(open_among(as_array(each), view.grid_map)) for each in ends)
    if not (starts.size and goals.size):
        return
    answer = search(view, starts, goals) if answer is None else answer
    if source.doubt and not answer.found:
        raise Doubt(source.doubt)
    if source.unsure:
        _check_tones(view, source.unsure, starts, goals, answer)
    if source.picture is not None and (are_given or (source.openings or 0) > 2):
        _check_cleaning(read, starts, goals, answer.path)


def _check_tones(view: MapView, unsure: Unsure, starts: Cells, goals: Cells, answer: PathAnswer) -> None:
    grid_map, layout, route = view.grid_map, view.grid_map.layout, answer.path
    floor, size = layout.rows_of(grid_map.open_bits), unsure.faint.shape[1]

    def check(rows: Bits, why: str) -> None:
        layout.rows_of(bits := layout.new_bits())[:, :size] = rows
        other = view.on(map_from_bitmap(layout, bits, cost_source_of(grid_map), grid_map.movement))
        found = search(other, open_among(starts, other.grid_map), open_among(goals, other.grid_map))
        if found.found != answer.found or abs(found.cost - answer.cost) > CHANGE * answer.cost:
            where = _crossing(found.path, view) if found.cost < answer.cost else _crossing(route, other)
            raise Doubt(f"{why} near {where}, which changes the answer; {THRESHOLD}", where)

    if grid_map.inflation is None:
        lighter = floor[:, :size] | unsure.weak
        if view.source.outside is not None:
            lighter &= ~np.packbits(view.source.outside, axis=1, bitorder="little")
        check(lighter, "a faint wall may be floor")
    if answer.found:
        faint, reach = unsure.faint.copy(), max(unsure.width // 2, 2)
        for row, col in route[[0, -1]].tolist():  # An end often lies in the halo of a mark or a letter.
            faint[max(row - reach, 0) : row + reach + 1, max(col - reach, 0) // 8 : (col + reach) // 8 + 1] = 0
        check(floor[:, :size] & ~faint, "a faint stroke may be a wall")
    elif grid_map.inflation is None:  # A real block cuts the floor into large parts, and a misreading leaves a pocket.
        labels = layout.unpadded(regions_of(grid_map))
        sizes = np.bincount(labels.ravel())
        shares = [sizes[np.unique(labels[tuple(cells.T)])].sum() / sizes[1:].sum() for cells in (starts, goals)]
        if min(shares) < POCKET or sum(shares) < REACHED:
            where = tuple((starts, goals)[np.argmin(shares)][0].tolist())
            raise Doubt(f"the end at {where} is shut in a pocket, which may be misread; {THRESHOLD}", where)


def _crossing(path: Cells, among: MapView) -> tuple[int, ...]:
    """Return where a path gains most by crossing a wall of another reading. Elsewhere it may only graze one."""
    first = as_array(open_among(path, among.grid_map))[:1]
    field = among.grid_map.layout.unpadded(flood(among, first, outward=True).dense.distances)
    beside = np.clip(path[:, None] + np.argwhere(np.ones((3, 3))) - 1, 0, np.subtract(among.shape, 1))
    distances = field[tuple(beside.T)].min(axis=0)
    reached = np.flatnonzero(np.isfinite(distances))
    if len(reached) < 2 or reached[-1] < len(path) - 1:
        return tuple(path[min(reached.max(initial=-1) + 1, len(path) - 1)].tolist())
    leap = (np.diff(distances[reached]) - np.diff(reached)).argmax()
    return tuple(path[reached[leap : leap + 2].sum() // 2].tolist())


def _check_cleaning(read: MapView, starts: Cells, goals: Cells, route: Cells) -> None:
    outside, ink = read.source.outside, ink_of(read)
    for cell in () if len(route) else (starts[0], goals[0]):
        if len(island_at(ink, cell)):
            where = tuple(cell.tolist())
            raise Doubt(f"the ink round {where} may be a letter or a sealed room; {LITERAL}", where)
    if outside is None or (len(route) and not outside[tuple(route.T)].any()):
        return
    around = approach(ink, starts, goals)
    if not len(around) or (len(route) and len(route) <= (1 + CHANGE) * len(around)):
        return
    ours, theirs = outside[tuple(route.T)], outside[tuple(around.T)]
    are_at_gaps = len(route) and ours.sum() <= APPROACH * theirs.sum()
    if are_at_gaps and not (ours[[0, -1]].all() and is_clear_between(ink, route[0], route[-1])):
        return
    way = around[theirs] if theirs.any() else around
    where = tuple(way[len(way) // 2].tolist())
    raise Doubt(f"there is a way by {where}, which was taken to be outside the maze; {LITERAL}", where)
