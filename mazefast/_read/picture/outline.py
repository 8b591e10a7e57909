"""Where the maze lies in a picture, and where its outer wall is open."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..._grid.codes import Cells, Mask
from ..._grid.layout import Window
from ..._grid.movement import Movement
from ..._map.build import map_from_arrays
from ..._queries.openings import find_openings
from ..._queries.outside import is_clear_between
from .colors import EIGHT, dilate, edge_of, grown_round, ndimage, some_rows

CELL_WIDTH = 2  # pixels; with corridors no wider, a picture is a grid of cells and not a drawing
SHORT_RUN = 0.2  # the quantile of the runs of floor that is a corridor's width
INNER_RUNS = 0.25  # if over this share of runs are not first or last in their line, only those are measured
WIDEST_OPENING = 3  # corridor widths
NARROWEST_OPENING = 0.25  # corridor widths
LEADS_IN = 0.5  # corridor widths that the floor behind an opening goes inward
SPLIT_OPENING = 0.5  # corridor widths; two gaps this close are one that an arrow has split
MAIN_FLOOR = 0.8  # if two openings lead to this share of the floor, any others are bays
MIN_WALLED_SHARE = 0.6  # an outline is an outer wall if this share of it is ink
SOLID_WALL = 0.85  # the ink in a side of the outer wall, as a share of that in the fullest row
TRACED_PIXELS, TRACED_WIDTH = 500_000, 5  # a large picture is traced at this size, if its corridors stay this wide
LONG_STROKE = 2  # corridor widths; a shorter stroke is a decoration
BESIDE = 1.5  # corridor widths between two strokes of one maze
FRAME_SPAN = 0.8  # the share of the picture's height and width that a frame spans
FRAME_LENGTH = 4.4  # the limit on a frame's edge length over height plus width; a rectangle's two edges make 4
FRAME_WEIGHT = 0.25  # the weight of a frame's length, in choosing the longest stroke
FRAME_MARGIN = 2  # corridor widths; a frame farther than this from the maze is not its outer wall
GATHERING_ROUNDS = 8  # rounds of adding the strokes beside those that are kept
MIN_KEPT_SHARE = 0.25  # the share of all strokes that lie in the maze; with less, they are scattered obstacles


@dataclass
class Outline:
    box: Window
    body: Mask | None  # within the box; None for all of it
    openings: list[Cells]  # in reading order
    leaks: bool = False  # a side that is full of gaps has been taken for cropped, though there is paper beyond it
    is_rectangle: bool = True

    def holds(self, cells: Cells) -> Mask:
        local = cells - (self.box[0].start, self.box[1].start)
        inside = np.asarray(((local >= 0) & (cells < (self.box[0].stop, self.box[1].stop))).all(axis=1))
        if self.body is not None:
            inside[inside] = self.body[tuple(local[inside].T)]
        return inside

    def shut_out(self, walls: Mask) -> Mask:
        """Return the walls with everything outside the maze made a wall too, so that no path goes round it."""
        shut = np.ones_like(walls)
        shut[self.box] = walls[self.box] if self.body is None else walls[self.box] | ~self.body
        return shut


def corridor_width(walls: Mask) -> int:
    """Return the length of a typical short run of floor between walls. About half of all runs cross a corridor."""
    runs, inner_runs = [], []
    for lines in (some_rows(walls), some_rows(walls.T)):
        line, position = np.nonzero(lines[:, 1:] != lines[:, :-1])
        between_walls = (line[1:] == line[:-1]) & lines[line[:-1], position[:-1]]
        runs.append(np.diff(position)[between_walls])
        line = line[1:][between_walls]
        inner_runs.append(runs[-1][1:-1][line[2:] == line[:-2]])  # a line's first and last may cross a framed margin
    lengths, inner = np.sort(np.concatenate(runs)), np.sort(np.concatenate(inner_runs))
    lengths = inner if len(inner) > INNER_RUNS * len(lengths) else lengths
    if not len(lengths):
        return 1
    covered = np.cumsum(np.sqrt(lengths))  # weighted, or the many tiny gaps in lettering would decide
    return int(lengths[np.searchsorted(covered, SHORT_RUN * covered[-1])])


def bounding_box(mask: Mask) -> Window:
    rows, cols = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(cols[0]), int(cols[-1]) + 1)


def trace_outline(walls: Mask, width: int) -> Outline | None:
    """Return the outline of the maze, or None if the picture has no outer wall."""
    if not walls.any():
        return None
    outline = _as_rectangle(walls, width)
    if outline and len(outline.openings) == 2 and not outline.leaks:
        return outline
    box = walled_box(walls) if width > CELL_WIDTH else inner_walled_box(walls)  # lettering may touch the outer wall
    trimmed = box and _as_rectangle(walls, width, box)
    if trimmed and len(trimmed.openings) == 2 and not trimmed.leaks:
        return trimmed
    if width <= CELL_WIDTH:  # one pixel per cell: every pixel counts as it is
        return outline if outline and walls[outline.box].shape == walls.shape else None
    factor = max(min(math.ceil(math.sqrt(walls.size / TRACED_PIXELS)), width // TRACED_WIDTH), 1)
    outline = _traced(reduced(walls, factor), width // factor)
    if trimmed and outline and len(trimmed.openings) < 2 < len(outline.openings) and inner_walled_box(walls):
        return trimmed
    return outline if outline is None or factor == 1 else _enlarged(outline, factor, walls)


def walled_box(walls: Mask) -> Window | None:
    """Return the box between the first and last rows, and columns, that are nearly all ink, or None."""
    if not walls.any():
        return None
    box, spans = bounding_box(walls), []
    for axis in (1, 0):
        shares = np.count_nonzero(walls[box], axis=axis) / walls[box].shape[axis]
        solid = np.flatnonzero(shares >= max(SOLID_WALL * shares.max(), MIN_WALLED_SHARE))
        if not len(solid) or solid[-1] - solid[0] < len(shares) / 2:
            return None
        spans.append(slice(box[1 - axis].start + int(solid[0]), box[1 - axis].start + int(solid[-1]) + 1))
    return spans[0], spans[1]


def inner_walled_box(walls: Mask) -> Window | None:
    """Return `walled_box` if there is paper all round, which shows a drawing and not a grid of cells; else None."""
    return walled_box(walls) if edge_of(walls).mean() < 1 - SOLID_WALL else None


def walls_crossed(walls: Mask) -> float:
    """Return how many walls a row or column crosses, on average. A solid shape gives one, and an empty room two."""
    starts = [np.count_nonzero(lines[:, 1:] > lines[:, :-1]) + lines[:, 0].sum() for lines in (walls, walls.T)]
    return float(sum(starts) / sum(walls.shape))


def encloses(walls: Mask) -> bool:
    """Return True if the walls lie all round one net of corridors. With the tones swapped, the floor would."""
    sample = _coarse(walls)
    if sample.all() or not sample.any():
        return False
    (outer, _), (inner, share) = _longest_piece(sample), _longest_piece(~sample)
    return share > MAIN_FLOOR and all(a.start < b.start and b.stop < a.stop for a, b in zip(outer, inner, strict=True))


def floor_in_one_piece(walls: Mask) -> float:
    sample = np.pad(_coarse(walls), 1, constant_values=True)
    return 0 if sample.all() else _longest_piece(~sample)[1]


def _coarse(walls: Mask) -> Mask:
    step = min(corridor_width(walls), corridor_width(~walls)) // 2 or 1
    return walls[::step, ::step]


def _longest_piece(mask: Mask) -> tuple[Window, float]:
    """Return the box of the piece with the longest boundary, and its share of all boundaries between the two tones.

    A margin all round the picture is not counted.
    """
    pieces, _ = ndimage().label(mask)
    lengths = np.bincount(pieces[mask & dilate(~mask, 1)])
    longest, edge = lengths.argmax(), edge_of(pieces)
    margin = lengths[edge[0]] if edge[0] != longest and (edge == edge[0]).all() else 0
    return bounding_box(pieces == longest), lengths[longest] / (lengths.sum() - margin)


def reduced(walls: Mask, factor: int) -> Mask:
    for _ in range(2 * (factor > 1)):  # rows, and then columns
        merged = walls[::factor].copy()
        for first in range(1, factor):
            merged[: len(walls[first::factor])] |= walls[first::factor]
        walls = merged.T
    return walls


def _enlarged(outline: Outline, factor: int, walls: Mask) -> Outline:
    rows, cols = (
        slice(span.start * factor, min(span.stop * factor, side))
        for span, side in zip(outline.box, walls.shape, strict=True)
    )
    block = np.argwhere(np.ones((factor, factor))).astype(np.int32)
    blocks = [(factor * cells[:, None] + block).reshape(-1, 2) for cells in outline.openings]
    openings = [cells[(cells < walls.shape).all(axis=1)] for cells in blocks]
    outside = np.zeros_like(walls[rows, cols])
    if outline.body is not None:
        outside = (~outline.body).repeat(factor, 0).repeat(factor, 1)[: outside.shape[0], : outside.shape[1]]
    if openings:  # the blocks along the outer wall hold some paper too, by which a route could go round the maze
        paper = ~walls[rows, cols]
        paper[tuple((np.concatenate(openings) - (rows.start, cols.start)).T)] = False
        outside, paper = np.pad(outside, 1, constant_values=True), np.pad(paper, 1)
        for _ in range(factor):
            outside |= paper & grown_round(outside, 1)
        outside = outside[1:-1, 1:-1]
    return replace(outline, box=(rows, cols), body=~outside, openings=openings)


def _traced(walls: Mask, width: int) -> Outline | None:
    maze_ink = _without_decorations(walls, width)
    if maze_ink is None:
        return None
    outline = _as_rectangle(maze_ink, width)
    if outline and len(outline.openings) == 2 and not outline.leaks:
        return outline
    outline = _as_any_shape(maze_ink, width, width + 1)
    if outline and len(outline.openings) > 2:  # the disc may have got in by a wide opening, and found doors behind it
        wider = _as_any_shape(maze_ink, width, WIDEST_OPENING * width)
        outline = wider if wider and len(wider.openings) <= 2 else outline
    if outline and len(gaps := outline.openings) == 2:  # or found the two ways along a corridor, which face each other
        outermost = (gap[np.hypot(*(gap - np.divide(walls.shape, 2)).T).argmax()] for gap in gaps)
        if is_clear_between(maze_ink, *outermost):
            return replace(outline, openings=[np.concatenate(gaps)])
    return outline


def _as_rectangle(walls: Mask, width: int, box: Window | None = None) -> Outline | None:
    box = box or bounding_box(walls)
    gaps = find_openings(map_from_arrays(walls[box], None, Movement()))
    if gaps is None:
        return None
    if width > CELL_WIDTH and not all(NARROWEST_OPENING <= len(gap) / width <= WIDEST_OPENING for gap in gaps):
        return None
    part = walls[box]
    in_gaps = sum(map(len, gaps)) + np.count_nonzero(~part[[0, 0, -1, -1], [0, -1, 0, -1]])  # a corner is on two sides
    leaks = part.shape != walls.shape and bool(np.count_nonzero(~edge_of(part)) > in_gaps)
    return Outline(box, None, [gap + np.array([box[0].start, box[1].start], np.int32) for gap in gaps], leaks)


def _without_decorations(walls: Mask, width: int) -> Mask | None:
    """Return the longest stroke and the long ones in or beside it, without captions, arrows, drawings or a frame.

    Return None if most strokes lie elsewhere, as obstacles on open ground do.
    """
    scipy = ndimage()
    labels, count = scipy.label(walls, EIGHT)
    lengths = np.bincount(labels[_rim(walls)], minlength=count + 1)[1:]
    spans = np.array([[(span.start, span.stop) for span in box] for box in scipy.find_objects(labels)])
    low, high = spans[..., 0], spans[..., 1]
    sides = high - low
    is_long = sides.max(axis=1) > LONG_STROKE * width
    is_frame = (lengths < FRAME_LENGTH * sides.sum(axis=1)) & (sides > FRAME_SPAN * np.array(walls.shape)).all(axis=1)
    kept = np.arange(count) == np.where(is_frame & (count > 1), FRAME_WEIGHT * lengths, lengths).argmax()
    for _ in range(GATHERING_ROUNDS):
        top_left, bottom_right = low[kept].min(axis=0), high[kept].max(axis=0)
        shared = np.minimum(high, bottom_right) - np.maximum(low, top_left)  # negative for a gap
        within = np.maximum(shared, 0).prod(axis=1) >= sides.prod(axis=1) / 2
        beside = (shared >= -BESIDE * width).all(axis=1) & (sides >= (bottom_right - top_left) / 2).any(axis=1)
        far_round = is_frame & (np.maximum(top_left - low, high - bottom_right) > FRAME_MARGIN * width).any(axis=1)
        kept |= (within | beside) & is_long & ~far_round
    if not (is_long & kept).any() or lengths[kept | within].sum() < MIN_KEPT_SHARE * lengths[~is_frame].sum():
        return None
    return np.asarray(np.r_[False, kept][labels])


def _rim(mask: Mask) -> Mask:
    return mask & grown_round(~np.pad(mask, 1), 1)[1:-1, 1:-1]


def _largest_piece(mask: Mask) -> Mask:
    pieces, count = ndimage().label(mask)
    return mask if count == 1 else np.asarray(pieces == np.bincount(pieces[mask]).argmax())


def _as_any_shape(walls: Mask, width: int, radius: int) -> Outline | None:
    """Trace an outline of any shape. The outside is what a disc too wide for any opening can reach from the edge."""
    scipy = ndimage()
    box, margin = bounding_box(walls), 2 * radius + 2
    ink = np.pad(walls[box], margin)
    centers, _ = scipy.label(~grown_round(ink, radius))
    body = ~grown_round(centers == centers[0, 0], radius)
    if not body[ink].any():
        return None
    body = _largest_piece(body)
    rim = _rim(body)
    if dilate(ink, 1)[rim].mean() < MIN_WALLED_SHARE:
        return None
    # An opening is rim from which floor leads deep inside. Slivers along a slanting wall lead nowhere.
    floors, count = scipy.label(body & ~ink)
    leads_in = np.zeros(count + 1, bool)
    leads_in[floors[~grown_round(~body, LEADS_IN * width)]] = True
    mouths = rim & ~ink
    mouths[mouths.copy()] = leads_in[floors[mouths]]
    groups, count = scipy.label(dilate(mouths, int(SPLIT_OPENING * width + 1) // 2), EIGHT)
    corner = np.array([box[0].start, box[1].start]) - margin
    cells, numbers = (np.argwhere(mouths) + corner).astype(np.int32), groups[mouths]
    openings = [cells[numbers == number] for number in range(1, count + 1)]
    openings = [each for each in openings if len(each) >= NARROWEST_OPENING * width]
    openings.sort(key=lambda each: each[0].tolist())
    return Outline(box, body[margin:-margin, margin:-margin], openings, is_rectangle=False)
