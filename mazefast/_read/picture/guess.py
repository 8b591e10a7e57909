"""One way to understand a picture: its walls, its ends, and whether the route between them is believable."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from ..._grid.codes import Cells, Mask
from ..._grid.layout import Window
from ..._maze import Maze
from ..._queries.outside import approach, island_at
from .colors import dilate, edge_of, ndimage
from .ink import Ink
from .markers import NEVER_NOISE, SPECK, Marker
from .outline import (
    CELL_WIDTH,
    MAIN_FLOOR,
    SOLID_WALL,
    WIDEST_OPENING,
    Outline,
    bounding_box,
    corridor_width,
    floor_in_one_piece,
    inner_walled_box,
    reduced,
    trace_outline,
    walled_box,
    walls_crossed,
)

NEAR_AN_OPENING = 4  # corridor widths; a mark outside the maze belongs to an opening this near
AT_AN_OPENING = 2  # corridor widths; a mark this near an opening lies in it, or if alone stands for it
FEW_OPENINGS = 3  # any more, unless they lead to one floor, are the ends of walls with the tones swapped
SMALLEST_MARK = 6  # a mark on a wall is noise if this many fit across a corridor
FARTHEST_MOVE = 1 / 16  # of the picture's side; a mark farther from its opening stays where it is
MIN_WALL_CROSSINGS = 1.6  # walls that a line across a maze meets; fewer mean a few obstacles on open ground
MIN_MAZE_CROSSINGS = 2.5  # with fewer crossings than this, a picture may be either a maze or obstacles
MIN_OUTLINE_WIDTHS = 7  # corridor widths across, under which an outline that is no rectangle is only a guess
WIDER_FLOOR = 1.5  # dark strokes are corridors if they are this many times wider than the light ones
OPEN_SIDES = 0.35  # an outline is no outer wall if its openings exceed this share of its height plus width
FOLLOWED = 0.8  # a stroke is the route if this share of each lies beside the other
SHORTEST_SPAN, SHORTEST_ROUTE = 0.15, 0.5  # of the picture's side; a route that is less joins two specks
CHAMBER = 0.9  # corridor widths from a chamber's center to its walls
CENTRAL = 0.1  # of the maze's side, from its center to that of the chamber
ROUND_THE_OUTSIDE = 0.5  # a reading is wrong if over this share of its route lies outside the outer wall


class Trust(IntEnum):
    WRONG = 0  # its route goes round the maze or nowhere, or its marks lie apart in an outline that leaks
    NO_ENDS = 1
    SOUND = 2  # with or without a route


@dataclass
class Layout:
    walls: Mask
    outside: Mask | None  # floor that is walled off
    start: Cells | None
    goal: Cells | None
    source: str


class Guess:
    def __init__(self, ink: Ink) -> None:
        self.ink, self.width = ink, corridor_width(ink.walls)
        for marker in ink.markers if self.width > CELL_WIDTH else ():
            ink.walls[tuple(island_at(ink.walls, marker.cells[len(marker.cells) // 2]).T)] = False

    @cached_property
    def outline(self) -> Outline | None:
        walls = self.ink.walls
        outline = trace_outline(walls, self.width)
        gaps = outline.openings if outline else []
        is_wide = self.width > CELL_WIDTH and any(
            np.ptp(gap, axis=0).max() > WIDEST_OPENING * self.width for gap in gaps
        )
        if outline and (len(gaps) > 2 or is_wide) and sum(map(len, gaps)) > OPEN_SIDES * sum(walls[outline.box].shape):
            return None
        if outline and outline.openings and (maze := walls[outline.box]).shape != walls.shape:
            return outline if walls_crossed(maze) >= MIN_WALL_CROSSINGS else None
        return outline

    @property
    def openings(self) -> list[Cells]:
        return self.outline.openings if self.outline else []

    @cached_property
    def is_sketch(self) -> bool:
        """Return True if the picture has too few walls for its outline to be more than a guess."""
        return self.outline is None or walls_crossed(self.ink.walls[self.outline.box]) < MIN_MAZE_CROSSINGS

    def is_well_outside(self, markers: list[Marker]) -> bool:
        """Return True if marks lie far outside an outline that is not a clear outer wall."""
        far = [self.is_far(marker) for marker in markers]
        if self.outline is None or not any(far):
            return False
        maze = self.ink.walls[self.outline.box]
        is_loose = not self.outline.is_rectangle and max(maze.shape) < MIN_OUTLINE_WIDTHS * self.width
        return bool((all(far) and is_loose) or (self.is_sketch and edge_of(maze).mean() < SOLID_WALL))

    @property
    def is_part_of_its_ink(self) -> bool:
        """Return True if the outer wall is a rectangle, and some of the ink lies beyond it."""
        return (
            self.outline is not None and self.outline.is_rectangle and self.outline.box != bounding_box(self.ink.walls)
        )

    @cached_property
    def joined_floor(self) -> float:
        """Return the share of the floor that is in one piece, within an outer wall that has openings; else 0."""
        return floor_in_one_piece(self.outline.shut_out(self.ink.walls)) if self.outline and self.openings else 0

    @cached_property
    def has_buried_mark(self) -> bool:
        """Return True if a mark lies in a wall, unless it fills a gap or is so large that it covers several walls."""
        if not self.ink.markers or self.ink.has_mark_afloat:
            return False
        widest = WIDER_FLOOR * corridor_width(~self.ink.walls)
        markers = [marker for marker in self.ink.markers if len(marker.cells) >= SPECK and marker.width <= widest]
        return any(marker.lies_on(self.ink.walls) and not self._is_in_a_gap(marker) for marker in markers)

    def _is_in_a_gap(self, marker: Marker) -> bool:
        is_near = any(_gap(marker.cells, each) <= AT_AN_OPENING * self.width for each in self.openings)
        return is_near and (len(self.openings) <= FEW_OPENINGS or self.joined_floor > MAIN_FLOOR)

    def is_far(self, marker: Marker) -> bool:
        """Return True if a mark lies well outside the maze."""
        if self.outline is None or not self.openings or self.outline.holds(marker.cells).any():
            return False
        return bool(min(_gap(marker.cells, each) for each in self.openings) > FARTHEST_MOVE * max(self.ink.walls.shape))

    @cached_property
    def layout(self) -> Layout:
        start, goal, source = _ends(self)
        walls = self.ink.walls
        if self.outline is None or not self.openings or source == "marks outside":
            return Layout(walls, None, start, goal, source)
        shut = self.outline.shut_out(walls)
        for ends in (start, goal):
            if ends is not None:
                if shut[tuple(ends.T)].all() and source == "marks":
                    shut[tuple(approach(walls, ends, np.concatenate(self.openings)).T)] = False
                shut[tuple(ends.T)] = False
        return Layout(shut, outside if (outside := shut & ~walls).any() else None, start, goal, source)

    @cached_property
    def trust(self) -> Trust:
        layout = self.layout
        if layout.start is None or layout.goal is None:
            return Trust.NO_ENDS
        if self.width <= CELL_WIDTH and layout.source == "openings" and layout.outside is None:
            return Trust.SOUND  # a grid of cells is as it is, with or without a route
        if not len(self.path):
            return Trust.WRONG if self.ink.markers and self.outline and self.outline.leaks else Trust.SOUND
        return Trust.WRONG if self._goes_nowhere() or self._goes_round(self.path) else Trust.SOUND

    @cached_property
    def path(self) -> Cells:
        return Maze(self.layout.walls).solve(self.layout.start, self.layout.goal).path

    def without_route(self) -> "Guess":
        """Return the guess with a long colored stroke erased, if that follows the path or hides the gaps; else self."""
        if (ink := self.ink.without_route()) is None or (erased := Guess(ink)).trust != Trust.SOUND:
            return self
        hides_the_gaps = self.trust < Trust.SOUND and erased.layout.source == "openings"
        return erased if hides_the_gaps or (len(erased.path) and erased._follows(ink.route)) else self

    def _follows(self, stroke: Mask | None) -> bool:
        drawn = reduced(np.asarray(stroke), self.width)
        found = np.zeros_like(drawn)
        found[tuple(self.path.T // self.width)] = True
        return all(dilate(one, 2)[other].mean() > FOLLOWED for one, other in ((drawn, found), (found, drawn)))

    def _goes_nowhere(self) -> bool:
        is_marked = len(self.ink.markers) == 2 and min(len(marker.cells) for marker in self.ink.markers) >= SPECK
        is_inside = self.layout.outside is None or all(not self.is_far(marker) for marker in self.ink.markers)
        is_marked, side = is_marked and is_inside and len(self.path) > 1, max(self.ink.walls.shape)
        is_short = np.ptp(self.path, axis=0).max() < SHORTEST_SPAN * side or len(self.path) < SHORTEST_ROUTE * side
        return bool(is_short and self.width > CELL_WIDTH and not is_marked)

    def _goes_round(self, path: Cells) -> bool:
        """Return True if a route keeps outside the outer wall, or runs along inside one that was taken for floor."""
        if self.layout.source == "marks outside":
            return False
        if self.outline is None or not self.outline.is_rectangle:
            box = walled_box(self.ink.walls)
            if box and _share_outside(path, box, 0) > ROUND_THE_OUTSIDE:
                return walls_crossed(self.ink.walls[box]) >= MIN_WALL_CROSSINGS
        box = _box_on_paper(~self.ink.walls) if self.ink.light_walls and self._may_be_paper() else None
        return box is not None and _share_outside(path, box, self.width + 1) > ROUND_THE_OUTSIDE

    def _may_be_paper(self) -> bool:
        """Return True if light walls may be the paper of a dark maze. Paper has no gaps at the picture's edge."""
        if self.openings:
            return self.layout.outside is not None
        return self.has_buried_mark or self.width <= CELL_WIDTH


def _box_on_paper(walls: Mask) -> Window | None:
    """Return the box of an outer wall with paper round it, or None. A rim of corridor width may be the true wall."""
    if (box := inner_walled_box(walls)) is None:
        return None
    rim = max(max(span.start, side - span.stop) for span, side in zip(bounding_box(walls), walls.shape, strict=True))
    return None if 1 / WIDER_FLOOR < rim / corridor_width(walls) < WIDER_FLOOR else box


def _share_outside(path: Cells, box: Window, inset: int) -> float:
    low, high = [span.start + inset for span in box], [span.stop - inset for span in box]
    return float(((path < low) | (path >= high)).any(axis=1).mean())


def _ends(guess: Guess) -> tuple[Cells | None, Cells | None, str]:
    openings, markers = guess.openings, guess.ink.markers
    if len(openings) == 2:  # then specks on the walls are only noise
        markers = [
            marker for marker in markers if marker.afloat or len(marker.cells) >= (guess.width / SMALLEST_MARK) ** 2
        ]
    located = [(marker, _place(marker, guess)) for marker in markers]
    usable = [(marker, cells) for marker, cells in located if cells is not None]
    is_open_ground = not usable and len(openings) != 2  # obstacles, which have no outside
    if len(markers) == 2 and (is_open_ground or guess.is_well_outside(markers)):
        first, second = sorted(markers, key=lambda marker: marker.rank)
        return first.cells, second.cells, "marks outside"
    ranks = sorted({marker.rank for marker, _ in usable})
    if len(ranks) > 2 and {"green", "red"} <= {marker.color for marker, _ in usable}:
        ranks = [ranks[0], ranks[-1]]
    if len(ranks) == 2:
        start, goal = (np.concatenate([cells for marker, cells in usable if marker.rank == rank]) for rank in ranks)
        return start, goal, "marks"
    sizes = [len(marker.cells) for marker, _ in usable]
    if len(usable) == 2 and max(sizes) <= NEVER_NOISE * min(sizes):
        return usable[0][1], usable[1][1], "marks"
    if len(usable) == 1 and 1 <= len(openings) <= 2:
        marker, cells = usable[0]
        if len(openings) == 1 or min(_gap(cells, each) for each in openings) <= AT_AN_OPENING * guess.width:
            other = max(openings, key=lambda each: _gap(cells, each))
            return (other, cells, "marks") if marker.color == "red" else (cells, other, "marks")
    if len(openings) == 1 and not usable and (chamber := _chamber(guess)) is not None:
        return openings[0], chamber, "its gap and its central chamber"
    return (openings[0], openings[1], "openings") if len(openings) == 2 else (None, None, "openings")


def _chamber(guess: Guess) -> Cells | None:
    """Return the center of the widest open area, if that is in the middle and wider than a corridor; else None."""
    assert guess.outline is not None
    box, step = guess.outline.box, max(guess.width // SMALLEST_MARK, 1)
    room = step * ndimage().distance_transform_edt(~reduced(guess.outline.shut_out(guess.ink.walls)[box], step))
    center = np.array(np.unravel_index(room.argmax(), room.shape))
    is_chamber = (
        room.max() > CHAMBER * max(guess.width, CELL_WIDTH + 1) and (np.abs(center / room.shape - 0.5) < CENTRAL).all()
    )
    return (step * center + (box[0].start, box[1].start)).astype(np.int32)[None] if is_chamber else None


def _gap(one: Cells, other: Cells) -> float:
    return float(np.hypot(*(one - other.mean(axis=0)).T).min())


def _place(marker: Marker, guess: Guess) -> Cells | None:
    """Return the cells that a mark stands for: its own if it is in the maze, else the opening it points at, or None."""
    outline = guess.outline
    if outline is None or not outline.openings:
        return marker.cells
    inside = outline.holds(marker.cells)
    if inside.any():
        return marker.cells[inside]
    nearest = min(outline.openings, key=lambda opening: _gap(marker.cells, opening))
    if _gap(marker.cells, nearest) > NEAR_AN_OPENING * guess.width:
        return None
    return marker.cells if guess.is_far(marker) else nearest
