"""A maze from a picture, one cell per pixel: which pixels are walls, and where it starts and ends."""

from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np

from ..._core.checks import check_number
from ..._core.origin import Origin
from ..._errors import FormatError
from ..._grid.codes import WALL, Cells, Mask
from .. import notes
from ..reading import Options, Reading, as_costs
from . import image
from .image import Pixels
from .ink import Ink, Mark, Tones, flatten
from .outline import Outline, corridor_width, trace_outline

NEAR_AN_OPENING = 4  # corridor widths, for a mark outside the maze


@dataclass
class Guess:
    """The picture understood with either its dark or its light pixels as the walls."""

    ink: Ink
    width: int
    outline: Outline | None

    @property
    def has_two_openings(self) -> bool:
        return self.outline is not None and len(self.outline.openings) == 2


def checked_level(options: Options) -> float | None:
    return None if options.threshold is None else check_number(options.threshold, "threshold", 255)


def read(stream: IO[bytes], path: Path | None, options: Options) -> Reading:
    invert, threshold = options.invert, checked_level(options)
    picture = image.decode(stream)
    if options.cost:
        values, clear = image.values_of(picture)
        return as_costs(image.unscaled(values, stream), clear, Origin("gray levels are costs"))
    guessing = not invert and threshold is None
    if guessing and (saved := _as_saved(picture)):
        return saved
    pixels = flatten(*image.split(picture))
    del picture
    tones = Tones(pixels, threshold)
    guess = _likelier(tones) if guessing else _understand(tones.ink(light_walls=bool(invert)))
    return _reading_from(guess, pixels)


def _as_saved(picture: Any) -> Reading | None:
    """A PNG that mazefast drew comes back cell for cell, unless it has been painted on or resized."""
    if notes.KEY not in picture.info:
        return None
    note = notes.read(picture.info[notes.KEY])
    if type(note.get("colors", 0)) is not int:
        return None
    scale, shape = note.get("scale"), note.get("shape")
    if type(scale) is not int or scale < 1 or shape != [picture.height / scale, picture.width / scale]:
        return None
    if picture.mode != "P" or picture.getpalette()[: 3 * len(notes.COLORS)] != np.ravel(notes.COLORS).tolist():
        return None
    indices = np.asarray(picture)
    walls = indices == WALL
    cells = walls[::scale, ::scale]
    if (
        indices.max() >= note.get("colors", len(notes.COLORS))
        or not (walls.reshape(len(cells), scale, -1, scale) == cells[:, None, :, None]).all()
    ):
        return None
    return notes.with_ends(cells, note, "gray cells are walls")


def _understand(ink: Ink) -> Guess:
    width = corridor_width(ink.walls)
    return Guess(ink, width, trace_outline(ink.walls, width))


def _likelier(tones: Tones) -> Guess:
    """Walls are dark, unless that gives no way in and out and the picture makes more sense the other way."""
    dark = _understand(tones.ink(light_walls=False))
    if dark.has_two_openings or tones.dark_share < 0.3:
        return dark
    light = _understand(tones.ink(light_walls=True))
    afloat = [any(mark.afloat for mark in each.ink.marks) for each in (dark, light)]
    if afloat[0] != afloat[1]:
        return light if afloat[1] else dark
    is_riddled = dark.outline is not None and len(dark.outline.openings) > 2
    if light.has_two_openings or (is_riddled and dark.width > 2 and light.outline and not light.outline.openings):
        return light
    return light if tones.dark_share > 0.62 and light.width > max(2, 1.5 * dark.width) else dark


def _reading_from(guess: Guess, pixels: Pixels) -> Reading:
    ink, outline = guess.ink, guess.outline
    start, goal, source = _ends(guess)
    walls: Mask = ink.walls
    if outline is not None and outline.openings and source != "marks outside":
        walls = outline.shut_out(walls)
        for ends in (start, goal):
            if ends is not None:
                walls[ends[:, 0], ends[:, 1]] = False
    if walls.all():
        raise FormatError("every pixel counts as a wall; try invert (--invert) or threshold (--threshold)")
    origin = Origin(
        f"{'light' if ink.light_walls else 'dark'} pixels are walls",
        ends_from="openings" if source == "openings" else "marks",
        openings=len(outline.openings) if outline else None,
        picture=pixels if guess.width > 2 else None,  # one pixel per cell is better drawn afresh
    )
    return Reading(walls, origin, start, goal)


def _ends(guess: Guess) -> tuple[Cells | None, Cells | None, str]:
    outline, marks = guess.outline, guess.ink.marks
    openings = outline.openings if outline else []
    if len(openings) == 2:  # then specks on the walls are only noise
        marks = [mark for mark in marks if mark.afloat or len(mark.cells) >= (guess.width / 6) ** 2]
    placed = [(mark, _place(mark, outline, guess.width)) for mark in marks]
    usable = [(mark, cells) for mark, cells in placed if cells is not None]
    if not usable and len(openings) != 2 and len(marks) == 2:  # obstacles on open ground, which have no outside
        first, second = sorted(marks, key=lambda mark: mark.rank)
        return first.cells, second.cells, "marks outside"
    ranks = sorted({mark.rank for mark, _ in usable})
    if len(ranks) > 2 and {"green", "red"} <= {mark.color for mark, _ in usable}:
        ranks = [ranks[0], ranks[-1]]
    if len(ranks) == 2:
        start, goal = (np.concatenate([cells for mark, cells in usable if mark.rank == rank]) for rank in ranks)
        return start, goal, "marks"
    if len(usable) == 2:
        return usable[0][1], usable[1][1], "marks"
    if len(usable) == 1 and 1 <= len(openings) <= 2:
        mark, cells = usable[0]
        if len(openings) == 1 or min(_gap(cells, each) for each in openings) <= 2 * guess.width:
            other = max(openings, key=lambda each: _gap(cells, each))
            return (other, cells, "marks") if mark.color == "red" else (cells, other, "marks")
    return (openings[0], openings[1], "openings") if len(openings) == 2 else (None, None, "openings")


def _gap(one: Cells, other: Cells) -> float:
    return float(np.hypot(*(one - other.mean(axis=0)).T).min())


def _place(mark: Mark, outline: Outline | None, width: int) -> Cells | None:
    """The cells that a mark stands for: its own if it is in the maze, else those of the opening that it points at."""
    if outline is None or not outline.openings:
        return mark.cells
    inside = outline.holds(mark.cells)
    if inside.any():
        return mark.cells[inside]
    nearest = min(outline.openings, key=lambda opening: _gap(mark.cells, opening))
    return nearest if _gap(mark.cells, nearest) <= NEAR_AN_OPENING * width else None
