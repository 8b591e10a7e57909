"""The table of writers. Each is a function of a stream, a scene, and the options of `save` that it takes."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from .._check.values import check_choice, listed
from .._errors import FormatError
from .._results.base import Kind
from . import agents, book, data, geo, gif, heat, lines, page, pdf, raster, routes, svg, text
from .scene import FIGURES

Style = Literal["blocks", "lines", "round"]
GRIDS: tuple[Kind, ...] = "maze", "solution"
BLOCKS, THIN = ("blocks",), ("lines", "round")


@dataclass(frozen=True)
class Writer:
    suffix: str
    kinds: tuple[Kind, ...]  # the kinds of object that it can write
    write: Callable[..., None]
    takes: tuple[str, ...] = ()  # the options that it takes: any of scale, style, title and titles
    styles: tuple[str, ...] = BLOCKS
    volumes: bool = False
    hexagons: bool = True


WRITERS = (
    Writer(".png", FIGURES, raster.write, ("scale",), volumes=True),
    Writer(".svg", FIGURES, svg.write, ("scale",)),
    Writer(".gif", GRIDS, gif.write, ("scale",), hexagons=False),
    Writer(".pdf", GRIDS, pdf.write, ("style",), hexagons=False),
    Writer(".html", GRIDS, page.write, ("title",), hexagons=False),
    Writer(".txt", GRIDS, text.write),
    Writer(".csv", ("maze",), data.write_csv),
    Writer(".npz", GRIDS, data.write_npz, volumes=True),
    Writer(".npy", GRIDS, data.write_npy, volumes=True),
    Writer(".map", ("maze",), data.write_map),
    Writer(".geojson", ("solution", "polyline"), geo.write_geojson),
    Writer(".png", GRIDS, lines.write_png, ("scale", "style"), THIN),
    Writer(".svg", GRIDS, lines.write_svg, ("scale", "style"), THIN),
    Writer(".pdf", GRIDS, pdf.write, ("style",), THIN),
    Writer(".png", ("field",), heat.write, ("scale",)),
    Writer(".npy", ("field",), data.write_field),
    Writer(".tif", ("field",), geo.write_field),
    Writer(".tiff", ("field",), geo.write_field),
    Writer(".png", ("agents",), agents.write_png, ("scale",)),
    Writer(".gif", ("agents",), agents.write_gif, ("scale",)),
    Writer(".html", ("agents",), agents.write_page, ("title",)),
    Writer(".pdf", ("list",), book.write, ("titles", "style"), hexagons=False),
    Writer(".pdf", ("list",), book.write, ("titles", "style"), THIN),
    Writer(".png", ("list",), routes.write_png, ("titles", "scale")),
    Writer(".svg", ("list",), routes.write_svg, ("titles", "scale")),
    Writer(".geojson", ("list",), geo.write_features, ("titles",)),
    Writer(".html", ("list",), page.write_race, ("titles", "title"), hexagons=False),
)
KIND_WORDS = {"region": "a region of cells", "agents": "agents", "list": "several mazes or routes"}


def suffixes_for(kind: Kind, style: str = "blocks") -> list[str]:
    return [writer.suffix for writer in WRITERS if kind in writer.kinds and style in writer.styles]


def suffix_of(name: str | os.PathLike[str]) -> str:
    return Path(name).suffix.lower()


def writer_for(kind: Kind, suffix: str, style: object = "blocks") -> Writer:
    style, what = check_choice(style, "style", get_args(Style)), KIND_WORDS.get(kind, f"a {kind}")
    for writer in WRITERS:
        if writer.suffix == suffix and kind in writer.kinds and style in writer.styles:
            return writer
    if suffix not in suffixes_for(kind):
        raise FormatError(f"cannot save {what} as {suffix or 'no suffix'!r}; use {listed(suffixes_for(kind))}")
    if thin := suffixes_for(kind, style):
        raise FormatError(f"for {what}, style (--style) {style!r} applies only to a file that is {listed(thin)}")
    raise FormatError(f"style (--style) {style!r} draws a maze or a solution, not {what}")
