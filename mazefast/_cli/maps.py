"""The flags that say how a file is read and how a traveler moves on it, which several commands share."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

from .._check.options import COST_MODELS
from .._errors import MazeError
from .._grid.codes import Cell
from .._grid.moves import CORNERS
from .._maze import Maze
from .._read.reading import Options

NUMBER = r" *[-+]?([0-9]{1,18}(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})? *"


def numbers(text: str) -> tuple[float, ...]:
    """Parse a cell or a point. Integers stay integers, since only --world accepts fractions."""
    parts = text.strip().removeprefix("(").removesuffix(")").split(",")
    if len(parts) not in (2, 3) or not all(re.fullmatch(NUMBER, part) for part in parts):
        raise ArgumentTypeError(f"{text!r} is not ROW,COL in whole numbers of cells, nor Z,R,C, nor X,Y")
    return tuple(int(part) if part.strip(" -+").isdigit() else float(part) for part in parts)


def add_moves(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("moves").add_argument
    add("--diagonal", action="store_const", const=True, help="allow diagonal steps, never past a wall's corner")
    add(
        "--corners",
        choices=CORNERS,
        help="diagonal steps: none; strict avoids wall corners; cut may pass one; squeeze may pass between two "
        "(default: none, but squeeze on a raster)",
    )
    add(
        "--step-cost",
        choices=COST_MODELS,
        help="cost of a step: the cost of the cell entered, or the mean of both cells as in GIS",
    )


def add_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file").add_argument
    add("--cost", action="store_true", help="read the file's values as cell costs")
    add(
        "--unknown", default="wall", choices=("wall", "open"), help="what a ROS map's unknown cells are (default: wall)"
    )
    add("--invert", action="store_true", help="swap walls and open cells; in a picture, light pixels are walls")
    add("--wall", metavar="W", help="wall values, such as 11,12, or wall symbols in a text file, such as '#*'")
    add(
        "--layer",
        metavar="L",
        help="band, channel, sheet, layer, variable or maze to read: a name, or a number from 1; for Tiled, several",
    )
    add(
        "--literal",
        action="store_true",
        help="read the file as is: do not remove or wall off anything, or guess the start and goal",
    )
    add("--encoding", metavar="E", help="text encoding, such as cp437 (default: detected)")
    add("--threshold", type=float, metavar="N", help="gray level, 0 to 255, below which a pixel is dark")


def reading_options(options: Namespace, floor: tuple[Cell, ...]) -> Options:
    reading = options.invert, options.wall, options.threshold, options.cost, options.encoding, options.layer
    return Options(*reading, options.literal, None if options.unknown == "wall" else options.unknown, floor=floor)


def changes_of_moves(options: Namespace) -> dict[str, Any]:
    changes: dict[str, Any] = {"step_cost": options.step_cost} if options.step_cost else {}
    return (
        changes | {"diagonal": CORNERS[options.corners or "strict"]} if options.corners or options.diagonal else changes
    )


def with_moves(loaded: Maze, options: Namespace) -> Maze:
    changes = changes_of_moves(options)
    if "diagonal" in changes and loaded.moves:
        raise MazeError("this map is of hexagons, to which --diagonal and --corners do not apply")
    if getattr(options, "wrap", False) and not loaded.links:
        changes["wrap"] = (False, True) if loaded.frame and loaded.frame.transform else True
    return Maze(loaded, **changes) if changes else loaded
