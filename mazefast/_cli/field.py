"""The `mazefast field` command."""

import csv
import json
import math
import os
import re
import tempfile
import time
from argparse import ArgumentTypeError, Namespace
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from .._check.options import MapOptions, check_movement
from .._check.values import check_count, check_number, counted, dimensions
from .._errors import EndpointError, FormatError, MazeError
from .._grid.codes import Cell, Floats
from .._grid.layout import Window
from .._libraries import require
from .._map.frame import Frame
from .._maze import Maze
from .._read import source
from .._read.classes import Classes, check_classes
from .._results.field import Field
from .._write.files import replacing, replacing_by_name, writing_into
from .._write.geo import remove_sidecars, tiled_tiff
from .._write.save import save
from .._write.writers import suffix_of
from ..geo._features import GEOJSON_SUFFIXES, Listing, sources_from
from ..geo._layer import Layer
from ..geo._outlines import check_levels, outlines
from ..geo._rounds import BlockField, BlockRaster, Question
from ..geo._slopes import heights_of
from ..geo._sources import Labels, Sources
from ..geo._travel import open_map, open_sources, place_of, with_slopes
from .maps import changes_of_moves, numbers, reading_options, with_moves
from .terminal import check_output, progress_bar, say, source_of

TIFFS = ".tif", ".tiff"
Blocks = Iterable[tuple[Window, tuple[Floats, Labels]]]


def field(options: Namespace) -> int:
    began, levels = time.perf_counter(), _checked_outputs(options)
    classes = options.classes and _read_classes(options.classes)
    reading = replace(reading_options(options, ()), cost=options.cost or bool(classes), classes=classes)
    if options.elevation == options.file and not (reading.cost or reading.wall or reading.threshold is not None):
        reading = replace(reading, threshold=-math.inf)  # The file holds only heights, so its only walls are no data.
    opened = open_map(source_of(options.file), reading)
    shape, frame = place_of(opened)
    question = _question(options, shape, frame)
    if levels is not None:
        check_levels(levels, frame)
    with ExitStack() as stack:
        # Each file is made under another name, and all are put in place at the end.
        names = {name: stack.enter_context(replacing_by_name(name)) for name in _outputs(options)}
        if isinstance(opened, Maze):
            blocks, summary = _in_memory(with_moves(opened, options), question, options, names), opened.reading
        else:
            blocks, summary = stack.enter_context(_by_blocks(opened, question, options)), opened.summary
        distances = names[options.output]
        if levels is not None and suffix_of(options.output) not in TIFFS:
            distances = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="mazefast-"))) / "field.tif"
        tiffs = distances if levels is not None or suffix_of(options.output) in TIFFS else None
        nearest = names[options.nearest] if suffix_of(options.nearest or "") in TIFFS else None
        reached, farthest = _write_tiffs(blocks, (tiffs, nearest), shape, frame)
        if levels is not None:
            with replacing(names[options.isochrones[1]]) as stream:
                stream.write(json.dumps(outlines(Layer.of(distances, "distance"), levels)).encode() + b"\n")
    for name in names:
        if suffix_of(name) in TIFFS:
            remove_sidecars(name)
    origin = "the raster of labels" if question.sources.zones else counted(question.sources.count, "source")
    say(
        f"{reached:,} of {math.prod(shape):,} cells {'are reached from' if options.outward else 'reach'} {origin}, the "
        f"farthest at a cost of {farthest:.6g}, in {time.perf_counter() - began:.2f} s; "
        f"{dimensions(shape)} grid, {summary}"
    )
    return 0


def _outputs(options: Namespace) -> list[str]:
    return [name for name in (options.output, options.nearest, options.isochrones and options.isochrones[1]) if name]


def _checked_outputs(options: Namespace) -> list[float] | None:
    """Check the names of the outputs before any work is done, and return the levels of the isochrones."""
    check_output(options.output, "field")
    if options.nearest and suffix_of(options.nearest) not in (*TIFFS, ".npy"):
        raise MazeError(f"--nearest writes a .tif or a .npy, not {options.nearest}")
    if len(set(map(os.path.realpath, _outputs(options)))) < len(_outputs(options)):
        raise MazeError("-o, --nearest and --isochrones must each name a file of its own")
    if options.isochrones is None:
        return None
    levels, name = options.isochrones
    if suffix_of(name) not in GEOJSON_SUFFIXES:
        raise MazeError(f"--isochrones writes a .geojson, not {name}")
    try:
        return [float(level) for level in levels.split(",")]
    except ValueError:
        raise MazeError(f"--isochrones takes levels such as 30,60 and then a file's name, not {levels!r}") from None


def _read_classes(file: str) -> Classes | None:
    """Read a table with a class and its cost in the first two columns of each row. It may have a header."""
    with source.opened(file) as (stream, _):
        lines = source.normalized(source.as_text(stream)).split("\n")
        delimiter = next((mark for mark in ";\t," if all(mark in line for line in lines if line.strip())), ",")
        rows = [
            (number, row)
            for number, row in enumerate(csv.reader(lines, delimiter=delimiter), 1)
            if "".join(row).strip()
        ]
        table: Classes = {}
        for number, row in rows:
            values = [_number_in(cell) for cell in row[:2]]
            if number == rows[0][0] and values == [None, None]:
                continue
            if len(values) < 2 or values[0] is None or values[1] is None:
                raise FormatError(f"line {number} must begin with a class and its cost, as in 41,0.012 or 11,inf")
            if delimiter == "," and len(row) > 2 and row[2].strip().isdigit():
                raise FormatError(f"line {number} has a third number; write decimals with a point, as in 41,0.012")
            if re.fullmatch(r"[1-9][0-9]{0,2}" + ("," if delimiter == "," else "[,.]") + "[0-9]{3}", row[1].strip()):
                raise FormatError(
                    f"line {number}: {row[1]!r} may have thousands or decimals; write as in 1500 or 1.5000"
                )
            if table.setdefault(values[0], values[1]) != values[1]:
                raise FormatError(f"line {number} gives the class {row[0].strip()} a second cost")
    return check_classes(table)


def _number_in(cell: str) -> float | None:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return None


def _question(options: Namespace, shape: Cell, frame: Frame | None) -> Question:
    if heights := options.elevation and heights_of(options.elevation):
        heights.check_fits("--elevation", shape, frame)
    limit = math.inf if options.limit is None else check_number(options.limit, "--limit")
    sources, snap = _sources(options, shape, frame), check_number(options.snap, "--snap")
    return Question(sources, heights, snap, limit, options.outward, has_labels=bool(options.nearest))


def _sources(options: Namespace, shape: Cell, frame: Frame | None) -> Sources:
    listing = Listing(shape, frame)
    for given in options.sources:
        if suffix_of(given) in GEOJSON_SUFFIXES:
            listing.add(given)
        elif os.path.isfile(given) and len(options.sources) == 1:
            return sources_from(given, shape, frame)
        else:
            _add_point(listing, given, options.world)
    return listing.sources()


def _add_point(listing: Listing, text: str, is_world: bool) -> None:
    try:
        point: Any = numbers(text)
    except ArgumentTypeError:
        raise EndpointError(f"--from takes ROW,COL, a .geojson, or one raster of labels; {text!r} is none") from None
    if is_world:
        listing.add(point)
    elif len(point) == len(listing.shape) and all(
        type(at) is int and 0 <= at < side for at, side in zip(point, listing.shape, strict=True)
    ):
        listing.add_cell(point)
    else:
        hint = "; for the map's own coordinates, add --world" * (listing.frame is not None)
        raise EndpointError(f"{text!r} is not a cell of the {dimensions(listing.shape)} grid{hint}")


def _in_memory(maze: Maze, question: Question, options: Namespace, names: dict[str, Path]) -> Blocks:
    """Make the field, write what is no TIFF, and return it as one block."""
    maze = with_slopes(maze, question.heights) if question.heights else maze
    cells, labels = open_sources(maze, question)
    made: Field = maze.field(cells, limit=options.limit, outward=options.outward)
    nearest = np.append(labels, np.int32(-1))[made.nearest] if options.nearest else labels
    if suffix_of(options.output) not in TIFFS:
        save(names[options.output], made, format=suffix_of(options.output))
    if suffix_of(options.nearest or "") == ".npy":
        with open(names[options.nearest], "wb") as file, writing_into(file) as stream:
            np.save(stream, nearest)
    distance = np.where(made.distance < np.inf, made.distance, np.nan)
    return [(tuple(slice(0, side) for side in maze.shape), (distance, nearest))]


@contextmanager
def _by_blocks(raster: BlockRaster, question: Question, options: Namespace) -> Iterator[Blocks]:
    for name in (options.output, options.nearest):
        if name and suffix_of(name) not in TIFFS:
            raise MazeError(
                f"a raster of {dimensions(raster.costs.shape)} is written by blocks, so {name} must be a .tif"
            )
    changes = MapOptions(**changes_of_moves(options))
    raster = replace(raster, movement=check_movement(raster.costs.shape, changes, raster.movement))
    with _scheduler(options), progress_bar(1, "block") as bar:

        def show(done: int, left: int) -> None:
            bar.total = bar.n + done + left
            bar.update(done)

        yield BlockField(raster, question, show).blocks()


def _scheduler(options: Namespace) -> Any:
    if options.scheduler is None:
        workers = {} if options.workers is None else {"num_workers": check_count(options.workers, "--workers")}
        return require("dask", "solving a large raster").config.set(scheduler="threads", **workers)
    try:
        return require("distributed", "--scheduler").Client(options.scheduler)
    except (OSError, ValueError) as error:
        raise MazeError(f"no Dask scheduler answers at {options.scheduler}: {error}") from None


def _write_tiffs(blocks: Blocks, paths: tuple[Path | None, ...], shape: Cell, frame: Frame | None) -> tuple[int, float]:
    """Write the distances and the labels, if each has a path. Return the count of cells in reach, and the farthest."""
    reached, farthest = 0, 0.0
    with ExitStack() as stack:
        writers = [
            None if path is None else stack.enter_context(tiled_tiff(path, shape, dtype, frame))
            for path, dtype in zip(paths, (np.float64, np.int32), strict=True)
        ]
        for window, arrays in blocks:
            for write, array in zip(writers, arrays, strict=True):
                if write:
                    write(window, array)
            reached += int(np.count_nonzero(arrays[0] == arrays[0]))
            farthest = float(np.fmax.reduce(arrays[0], axis=None, initial=farthest))
    return reached, farthest
