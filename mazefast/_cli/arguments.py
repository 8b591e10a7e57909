"""The command's grammar."""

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
        self._negative_number_matcher = re.compile(r"-[0-9.]")  # -1,0 is a value, to be refused for what it is

    def error(self, message: str) -> NoReturn:
        raise MazeError(f"{message}; see '{self.prog} --help'")


def _numbers(text: str) -> tuple[float, ...]:
    """Parse a cell or a point. Whole numbers stay whole, since only --world takes others."""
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
    style = "how walls are drawn; lines and round are thin walls to print, in a .png, .svg or .pdf"

    solve = command("solve", help="find the way through a maze")
    solve.set_defaults(run=solving.solve)
    add = solve.add_argument
    add(
        "file",
        metavar="FILE",
        help="text, .xlsx, a picture, PDF, .npz, .npy, .mat, a raster or a map; - for standard input",
    )
    add(
        "--start",
        type=_numbers,
        action="append",
        metavar="R,C",
        help="where to start, as row and column from 0, or Z,R,C; may be repeated (default: a mark or an opening)",
    )
    add("--goal", type=_numbers, action="append", metavar="R,C", help="where to end, given as --start is")
    add("--world", action="store_true", help="--start and --goal are X,Y in a raster's or ROS map's coordinates")
    add("--cost", action="store_true", help="the file's values are the costs of its cells")
    add("--method", default="auto", choices=METHODS, metavar="M", help="the search: %(choices)s (default: auto)")
    add("--compare", metavar="M,M", help="run these methods, and show them side by side in a .html")
    add(
        "--order",
        default=DEFAULT_ORDER,
        metavar="O",
        help="the order in which dfs and bidfs try N, E, S and W; or goal, for the nearest first",
    )
    add("--turn-cost", type=float, metavar="N", help="add this to the cost for each quarter turn")
    add("--any-angle", action="store_true", help="go in straight lines in any direction, not from cell to cell")
    add("--diagonal", action="store_const", const=True, help="allow diagonal steps, never past a wall's corner")
    add(
        "--corners",
        choices=solving.CORNERS,
        help="diagonal steps: strict keeps clear of corners, cut may pass one, and squeeze may pass between two walls",
    )
    add(
        "--step-cost",
        choices=COST_MODELS,
        help="a step pays for the cell entered, or for the mean of its two as in GIS",
    )
    add("--wrap", action="store_true", help="a step off one edge comes in at the other; on a raster, east and west")
    add("--invert", action="store_true", help="swap walls and open cells; in a picture, light pixels are walls")
    add("--wall", metavar="W", help="the values that are walls, such as 11,12; or in text the symbols, such as '#*'")
    add("--layer", metavar="L", help="which band, channel, sheet, layer, variable or maze to read, by name or from 1")
    add("--literal", action="store_true", help="make no guess: nothing is removed, walled off or taken for an end")
    add("--encoding", metavar="E", help="text encoding, such as cp437 (default: detected)")
    add("--threshold", type=float, metavar="N", help="the gray level, 0 to 255, below which a pixel is dark")
    add(
        "--radius",
        type=float,
        metavar="R",
        help="keep this far from walls, in meters on a map that has them and otherwise in cells",
    )
    add("-o", "--output", metavar="OUT", help=_output_help("solution"))
    add("--style", default="blocks", choices=get_args(Style), help=style)
    add("--json", action="store_true", help="print found, steps, cost, method and path as JSON")

    generate = command("generate", help="make a maze")
    generate.set_defaults(run=commands.generate)
    add = generate.add_argument
    add("size", metavar="ROWSxCOLS", help="the number of rooms down and across, such as 10x30")
    add("--method", default="dfs", choices=GENERATORS, metavar="M", help="the generator: %(choices)s (default: dfs)")
    add("--seed", type=int, metavar="N", help="the same seed gives the same maze")
    add("--loops", type=float, default=0.0, metavar="P", help="the share of dead ends to open, 0 to 1")
    add("--mask", metavar="PICTURE", help="fill this picture's dark part, with one of the first seven methods")
    add("--openings", action="store_true", help="cut a way in and a way out")
    add("--shape", default="square", choices=SHAPES, help="the shape of the rooms (default: square)")
    add("--difficulty", choices=DIFFICULTIES, help="how hard the maze is for its size")
    add("--count", type=int, metavar="N", help="make a book of so many, in a .pdf, with the answers at the back")
    add("--title", metavar="T", help="the title of the book's pages, each of which gets its number")
    add("-o", "--output", metavar="OUT", help=_output_help("maze"))
    add("--style", choices=get_args(Style), help=style)

    play = command("play", help="play a maze in the browser")
    play.set_defaults(run=commands.play)
    play.add_argument(
        "maze",
        nargs="?",
        default="12x16",
        metavar="FILE | ROWSxCOLS",
        help="a maze to load, or the size of a new one (default: 12x16)",
    )
    play.add_argument("-o", "--output", metavar="OUT.html", help="write the page here, and do not open it")

    checker = command("check", help="compare with a Moving AI scenario file's published lengths")
    checker.set_defaults(run=check)
    checker.add_argument(
        "file", metavar="FILE.scen", help="a scenario file, whose maps lie beside it or at the paths that it gives"
    )

    planner = command("agents", help="plan for the agents of a Moving AI scenario file, with no collisions")
    planner.set_defaults(run=agents)
    add = planner.add_argument
    add("file", metavar="FILE.scen", help="a scenario file with a row for each agent, whose map lies beside it")
    add("--count", type=int, metavar="N", help="take only the first N agents")
    add("--improve", type=int, default=0, metavar="N", help="rounds of refinement, such as 20000")
    add("--seed", type=int, default=0, metavar="N", help="the same seed gives the same plan")
    add("--time-limit", type=float, default=60, metavar="S", help="stop after so many seconds (default: 60)")
    add("-o", "--output", metavar="OUT", help=_output_help("agents"))
    add("--json", action="store_true", help="print found, cost, makespan, lower_bound, reason and positions as JSON")
    return top
