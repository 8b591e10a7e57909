"""The argument parser and its help texts."""

import argparse
import re
from typing import Any, NoReturn, get_args

from .._backend import backend
from .._check.options import COST_MODELS
from .._check.search import DEFAULT_ORDER
from .._errors import MazeError
from .._generate.mazes import DIFFICULTIES, GENERATORS, SHAPES
from .._grid.methods import METHODS
from .._results.base import Kind
from .._version import __version__
from .._write.writers import Style, suffixes_for
from . import commands, solving
from .agents import agents
from .check import check

NUMBER = r" *[-+]?([0-9]{1,18}(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})? *"


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)  # so that a new flag never breaks a shortened old one
        self._negative_number_matcher = re.compile(r"-[0-9.]")  # parse -1,0 as a value, not as an unknown flag

    def error(self, message: str) -> NoReturn:
        raise MazeError(f"{message}; see '{self.prog} --help'")


def _numbers(text: str) -> tuple[float, ...]:
    """Parse a cell or a point. Integers stay integers, since only --world accepts fractions."""
    parts = text.strip().removeprefix("(").removesuffix(")").split(",")
    if len(parts) not in (2, 3) or not all(re.fullmatch(NUMBER, part) for part in parts):
        raise argparse.ArgumentTypeError(f"{text!r} is not ROW,COL in whole numbers of cells, nor Z,R,C, nor X,Y")
    return tuple(int(part) if part.strip(" -+").isdigit() else float(part) for part in parts)


def _output_help(kind: Kind) -> str:
    return f"write to this file: {' '.join(suffixes_for(kind))}"


def parser() -> Parser:
    top = Parser(
        prog="mazefast",
        description="Solve, generate and play mazes.",
        epilog=f"Exit status: 0 solved, 1 no path or a failed check, 2 bad input. Back end: {backend()}.",
    )
    top.add_argument("--version", action="version", version=f"mazefast {__version__}")
    command = top.add_subparsers(required=True, metavar="COMMAND").add_parser
    style = "wall style; lines and round draw thin walls for printing, in a .png, .svg or .pdf"

    solve = command("solve", help="find a path through a maze")
    solve.set_defaults(run=solving.solve)
    add = solve.add_argument
    add(
        "file",
        metavar="FILE",
        help="maze file: text, .xlsx, picture, PDF, .npz, .npy, .mat, raster or map; - for standard input",
    )
    add(
        "--start",
        type=_numbers,
        action="append",
        metavar="R,C",
        help="start cell as row,column counted from 0, or Z,R,C; may be repeated (default: a mark or an opening)",
    )
    add("--goal", type=_numbers, action="append", metavar="R,C", help="goal cell, in the same form as --start")
    add("--world", action="store_true", help="read --start and --goal as X,Y in raster or ROS map coordinates")
    add("--cost", action="store_true", help="read the file's values as cell costs")
    add("--method", default="auto", choices=METHODS, metavar="M", help="search method: %(choices)s (default: auto)")
    add("--compare", metavar="M,M", help="run several methods; a .html output shows them side by side")
    add(
        "--order",
        default=DEFAULT_ORDER,
        metavar="O",
        help="order in which dfs and bidfs try N, E, S and W, or 'goal' to try the step nearest the goal first",
    )
    add("--turn-cost", type=float, metavar="N", help="extra cost for each quarter turn")
    add("--any-angle", action="store_true", help="go in straight lines in any direction, not from cell to cell")
    add("--diagonal", action="store_const", const=True, help="allow diagonal steps, never past a wall's corner")
    add(
        "--corners",
        choices=solving.CORNERS,
        help="diagonal steps: none; strict avoids wall corners; cut may pass one; squeeze may pass between two "
        "(default: none, but squeeze on a raster)",
    )
    add(
        "--step-cost",
        choices=COST_MODELS,
        help="cost of a step: the cost of the cell entered, or the mean of both cells as in GIS",
    )
    add("--wrap", action="store_true", help="wrap around at the edges (on a raster, only east and west)")
    add(
        "--unknown", default="wall", choices=("wall", "open"), help="what a ROS map's unknown cells are (default: wall)"
    )
    add("--invert", action="store_true", help="swap walls and open cells; in a picture, light pixels are walls")
    add("--wall", metavar="W", help="wall values, such as 11,12, or wall symbols in a text file, such as '#*'")
    add(
        "--layer", metavar="L", help="band, channel, sheet, layer, variable or maze to read: a name, or a number from 1"
    )
    add(
        "--literal",
        action="store_true",
        help="read the file as is: do not remove or wall off anything, or guess the start and goal",
    )
    add("--encoding", metavar="E", help="text encoding, such as cp437 (default: detected)")
    add("--threshold", type=float, metavar="N", help="gray level, 0 to 255, below which a pixel is dark")
    add(
        "--radius",
        type=float,
        metavar="R",
        help="distance to keep from walls, in meters if the map has a scale, otherwise in cells",
    )
    add("-o", "--output", metavar="OUT", help=_output_help("solution"))
    add("--style", default="blocks", choices=get_args(Style), help=style)
    add("--json", action="store_true", help="print found, steps, cost, method and path as JSON")

    generate = command("generate", help="make a maze")
    generate.set_defaults(run=commands.generate)
    add = generate.add_argument
    add("size", metavar="ROWSxCOLS", help="number of rooms down and across, such as 10x30")
    add("--method", default="dfs", choices=GENERATORS, metavar="M", help="algorithm: %(choices)s (default: dfs)")
    add("--seed", type=int, metavar="N", help="random seed; the same seed gives the same maze")
    add("--loops", type=float, default=0.0, metavar="P", help="fraction of dead ends to open, 0 to 1 (default: 0)")
    add("--mask", metavar="PICTURE", help="shape the maze like this picture's dark area (first seven methods only)")
    add("--openings", action="store_true", help="cut an entrance and an exit")
    add("--shape", default="square", choices=SHAPES, help="room shape (default: square)")
    add("--difficulty", choices=DIFFICULTIES, help="difficulty, relative to the maze's size")
    add("--count", type=int, metavar="N", help="make a .pdf book of N mazes, with the answers at the back")
    add("--title", metavar="T", help="page title in the book; each maze's number is appended")
    add("-o", "--output", metavar="OUT", help=_output_help("maze"))
    add("--style", choices=get_args(Style), help=style)

    play = command("play", help="play a maze in the browser")
    play.set_defaults(run=commands.play)
    play.add_argument(
        "maze",
        nargs="?",
        default="12x16",
        metavar="FILE | ROWSxCOLS",
        help="maze file to load, or size of a new maze (default: 12x16)",
    )
    play.add_argument("-o", "--output", metavar="OUT.html", help="write the page to this file instead of opening it")

    checker = command("check", help="check path lengths against a Moving AI scenario file")
    checker.set_defaults(run=check)
    checker.add_argument(
        "file", metavar="FILE.scen", help="scenario file; its maps must be in the same folder or at the paths it lists"
    )

    planner = command("agents", help="plan collision-free paths for the agents of a Moving AI scenario file")
    planner.set_defaults(run=agents)
    add = planner.add_argument
    add("file", metavar="FILE.scen", help="scenario file with one row per agent; its map must be in the same folder")
    add("--count", type=int, metavar="N", help="use only the first N agents (default: all)")
    add("--improve", type=int, default=0, metavar="N", help="rounds of refinement, such as 20000 (default: 0)")
    add("--seed", type=int, default=0, metavar="N", help="random seed; the same seed gives the same plan")
    add("--time-limit", type=float, default=60, metavar="S", help="time limit in seconds (default: 60)")
    add("-o", "--output", metavar="OUT", help=_output_help("agents"))
    add("--json", action="store_true", help="print found, cost, makespan, lower_bound, reason and positions as JSON")
    return top
