"""A maze from a picture, one cell per pixel: which pixels are walls, and where it starts and ends."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from ..._check.values import check_number
from ..._errors import FormatError
from ..._grid.codes import WALL, Mask
from ..._map.source import SourceInfo, Unsure
from .. import notes
from ..reading import Options, Reading, as_costs
from ..values import walls_named_in
from . import clean, image
from .colors import gray_of
from .guess import Guess, Trust
from .image import Pixels
from .ink import Tones, flatten
from .outline import CELL_WIDTH
from .tone import choose_polarity

MID_GRAY = 128
MAX_REREAD_BYTES = 1 << 23  # a larger photo in which a maze has been found is not read again in other ways


class Version(NamedTuple):
    pixels: Pixels | None  # None if this way of cleaning does not apply
    remark: str
    is_photo: bool = False
    needs_outline: bool = False  # the cleaning may have removed the walls around a map of open ground


def checked_level(options: Options) -> float | None:
    return None if options.threshold is None else check_number(options.threshold, "threshold", 255)


def read(stream: IO[bytes], path: Path | None, options: Options) -> Reading:
    if options.cost:
        levels, is_clear = image.levels_of(stream)
        walls = is_clear if options.wall is None else is_clear | walls_named_in(options.wall, levels)
        return as_costs(levels, walls, SourceInfo("gray levels are costs"))
    picture = image.decode(stream)
    return _as_saved(picture, options) or from_picture(picture, options)


def from_picture(picture: Any, options: Options, remark: str = "") -> Reading:
    """Read a maze from a Pillow image, which may be closed afterwards."""
    if options.wall is not None:
        return _named(picture, options, remark)
    pixels = flatten(*image.split(picture))
    picture.close()
    if options.literal:
        level, tone = checked_level(options), "light" if options.invert else "dark"
        walls = (gray_of(pixels) < (MID_GRAY if level is None else level)) != options.invert
        return Reading(walls, SourceInfo(f"{tone} pixels are walls", picture=pixels, has_guesses=False))
    guess, cleaning = _best_guess(pixels, options)
    return _reading_from(guess, pixels, remark, cleaning)


def _named(picture: Any, options: Options, remark: str) -> Reading:
    """Read a picture in which `wall` names the gray levels or the colors that are walls."""
    if options.threshold is not None:
        raise FormatError("wall (--wall) and threshold (--threshold) both say what is wall; give one or the other")
    pixels = np.asarray(picture) if image.is_deep(picture) else flatten(*image.split(picture))
    walls = image.walls_named(pixels, options.wall or "") != options.invert
    summary = f"walls are {'all but ' if options.invert else ''}{options.wall}{remark}"
    return Reading(walls, SourceInfo(summary, has_guesses=not options.literal))


def _as_saved(picture: Any, options: Options) -> Reading | None:
    """Return the maze of a picture that mazefast drew, or None for any other or if it was painted on or resized."""
    comment = picture.info.get("comment") if picture.format == "GIF" else None
    if comment and comment.startswith(lead := f"{notes.KEY} ".encode()):
        return notes.maze_behind(notes.read(comment.removeprefix(lead)), None, options)
    if notes.KEY not in picture.info:
        return None
    note = notes.read(picture.info[notes.KEY])
    if "walls" in note:
        return notes.maze_behind(note, notes.walls_if_unchanged(note, notes.checksum(picture.tobytes())), options)
    return notes.maze_behind(note, _square_cells(picture, note), options)


def _square_cells(picture: Any, note: notes.Note) -> Mask | None:
    """Return the walls, if each cell is still a whole square in one of mazefast's colors."""
    if type(note.get("colors", 0)) is not int:
        return None
    scale, shape = note.get("scale"), note.get("shape")
    if type(scale) is not int or scale < 1 or shape != [picture.height / scale, picture.width / scale]:
        return None
    palettes = [np.ravel(colors).tolist() for colors in (notes.COLORS, notes.COLORS_IN_VERSION_1)]
    if picture.mode != "P" or picture.getpalette()[: len(palettes[0])] not in palettes:
        return None
    indices = np.asarray(picture)
    walls = np.isin(indices, (WALL, notes.OUTSIDE)) if note.get("outside") == notes.OUTSIDE else indices == WALL
    cells = walls[::scale, ::scale]
    if (
        indices.max() >= note.get("colors", len(notes.COLORS))
        or not (walls.reshape(len(cells), scale, -1, scale) == cells[:, None, :, None]).all()
    ):
        return None
    return np.asarray(cells)


def _versions(pixels: Pixels) -> Iterator[Version]:
    """Yield the picture cleaned in each way, the likeliest first."""
    original, paper = pixels, clean.paper_of(pixels)
    light = paper if paper is not None and clean.is_all_paper(paper, pixels) else None
    if light is not None and clean.is_shadowed(light):
        even, is_photo = clean.flat_field(original, light), clean.is_photo(light)
        yield Version(even, ", in evened light", is_photo, needs_outline=not is_photo)
        pixels = even if is_photo else original
    yield Version(clean.without_surround(pixels), ", without the surround", needs_outline=True)
    yield Version(original, "")
    yield Version(clean.without_edge_lines(pixels), ", without the line along its edge")
    if light is not None and not clean.is_shadowed(light):
        yield Version(clean.flat_field(original, light), ", in evened light")


def _best_guess(pixels: Pixels, options: Options) -> tuple[Guess, str]:
    """Return the first guess that is not wrong, with or without a route, and a remark on how it was cleaned.

    A later guess may replace that one only if it has no ends.
    """
    if options.threshold is not None:
        return Guess(Tones(pixels, checked_level(options)).ink(options.invert)), ""
    best: tuple[Guess, str] | None = None
    for version, remark, is_photo, needs_outline in _versions(pixels):
        if version is not None:
            tones = Tones(version, None)
            guess = (Guess(tones.ink(light_walls=True)) if options.invert else choose_polarity(tones)).without_route()
            if needs_outline and guess.is_sketch:
                continue
            is_first = best is None or best[0].trust == Trust.WRONG
            if guess.trust == Trust.SOUND and (is_first or len(guess.path)):
                return guess, remark
            if best is None or best[0].trust == Trust.WRONG < guess.trust:
                best = guess, remark
            if is_photo and pixels.size > MAX_REREAD_BYTES and guess.outline:
                break
    assert best is not None
    return best


def _reading_from(guess: Guess, pixels: Pixels, remark: str, cleaning: str) -> Reading:
    layout = guess.layout
    if layout.walls.all():
        raise FormatError("every pixel counts as a wall; try invert (--invert) or threshold (--threshold)")
    erased = "" if guess.ink.route is None else ", without the route drawn on it"
    source = SourceInfo(
        f"{'light' if guess.ink.light_walls else 'dark'} pixels are walls{remark}{cleaning}{erased}",
        ends_from=layout.source.removesuffix(" outside"),
        openings=len(guess.openings) if guess.outline else None,
        picture=pixels if guess.width > CELL_WIDTH else None,  # one pixel per cell is better drawn afresh
        gaps=tuple(guess.openings) if "marks" not in layout.source and len(guess.openings) <= 2 else (),
        outside=layout.outside,
        unsure=None if (unsure := guess.ink.unsure_pixels(bool(cleaning))) is None else Unsure.of(*unsure, guess.width),
    )
    if guess.trust == Trust.WRONG:
        hint = "its likeliest route goes round the maze or nowhere; try invert (--invert) or threshold (--threshold)"
        return Reading(layout.walls, replace(source, gaps=(), hint=hint))
    return Reading(layout.walls, source, layout.start, layout.goal)
