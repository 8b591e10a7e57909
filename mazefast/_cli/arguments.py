"""The argument parser and its help texts."""

import argparse
import re
from typing import Any, NoReturn, get_args

from .._backend import backend
from .._check.search import DEFAULT_ORDER
from .._errors import MazeError
from .._generate.mazes import DIFFICULTIES, GENERATORS, SHAPES, Placing
from .._grid.methods import METHODS
from .._results.base import Kind
from .._version import __version__
from .._write.writers import Style, suffixes_for
from . import commands, solving
from .agents import agents
from .check import check
from .maps import add_moves, add_reading, numbers


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)  # so that a new flag never breaks a shortened old one
        self._negative_number_matcher = re.compile(r"-[0-9.]")  # parse -1,0 as a value, not as an unknown flag

    def error(self, message: str) -> NoReturn:
        raise MazeError(f"{message}; see '{self.prog} --help'")


def _field(options: argparse.Namespace) -> int:
    from .field import field  # Only this command needs all of `geo`.

    return field(options)


def _edit(options: argparse.Namespace) -> int:
    from .edit import edit  # Only this command needs a server.

    return edit(options)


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
        type=numbers,
        action="append",
        metavar="R,C",
        help="start cell as row,column counted from 0, or Z,R,C; may be repeated (default: a mark or an opening)",
    )
    add("--goal", type=numbers, action="append", metavar="R,C", help="goal cell, in the same form as --start")
    add("--world", action="store_true", help="read --start and --goal as X,Y in raster or ROS map coordinates")
    add("--method", default="auto", metavar="M", help=f"search method: {', '.join(METHODS)} (default: auto)")
    add("--compare", metavar="M,M", help="run several methods; a .html output shows them side by side")
    add(
        "--order",
        default=DEFAULT_ORDER,
        metavar="O",
        help="order in which dfs and bidfs try N, E, S and W, or 'goal' to try the step nearest the goal first",
    )
    add("--turn-cost", type=float, metavar="N", help="extra cost for each quarter turn")
    add("--any-angle", action="store_true", help="go in straight lines in any direction, not from cell to cell")
    add("--wrap", action="store_true", help="wrap around at the edges (on a raster, only east and west)")
    add(
        "--radius",
        type=float,
        metavar="R",
        help="distance to keep from walls, in meters if the map has a scale, otherwise in cells",
    )
    add("-o", "--output", metavar="OUT", help=_output_help("solution"))
    add("--style", default="blocks", choices=get_args(Style), help=style)
    add("--json", action="store_true", help="print found, steps, cost, method and path as JSON")
    add_moves(solve)
    add_reading(solve)

    field = command("field", help="measure the cost from every cell to the nearest of some sources")
    field.set_defaults(run=_field)
    add = field.add_argument
    add("file", metavar="FILE", help="any file that solve reads; a large raster is read and written by blocks")
    add(
        "--from",
        dest="sources",
        required=True,
        action="extend",
        nargs="+",
        metavar="SOURCE",
        help="cells as R,C and .geojson files, numbered from 0 in the order given; or one raster of labels",
    )
    add("--world", action="store_true", help="read each R,C as X,Y in the map's own coordinates")
    add("--classes", metavar="TABLE.csv", help="the file holds classes, and each row of this table is CLASS,COST")
    add("--elevation", metavar="DEM", help="raster of heights on the same cells; slopes then slow each step")
    add("--snap", type=float, default=0, metavar="M", help="move a source on no data by up to so many meters")
    add("--limit", type=float, metavar="N", help="greatest cost wanted")
    add("--outward", action="store_true", help="measure journeys from the sources, not to them")
    add("-o", "--output", required=True, metavar="OUT", help=_output_help("field"))
    add("--nearest", metavar="OUT", help="also write each cell's nearest source, as a .tif or a .npy")
    add("--isochrones", nargs=2, metavar=("LEVEL,LEVEL", "OUT.geojson"), help="also outline the area within each level")
    add = field.add_mutually_exclusive_group().add_argument
    add("--workers", type=int, metavar="N", help="threads for a large raster (default: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="solve a large raster on this Dask cluster, whose workers see its file")
    add_moves(field)
    add_reading(field)

    generate = command("generate", help="make a maze")
    generate.set_defaults(run=commands.generate)
    add = generate.add_argument
    add("size", metavar="ROWSxCOLS", help="number of rooms down and across, such as 10x30")
    add("--method", default="dfs", choices=GENERATORS, metavar="M", help="algorithm: %(choices)s (default: dfs)")
    add("--seed", type=int, metavar="N", help="random seed; the same seed gives the same maze")
    add("--loops", type=float, default=0.0, metavar="P", help="fraction of dead ends to open, 0 to 1 (default: 0)")
    add("--mask", metavar="PICTURE", help="shape the maze like this picture's dark area (first seven methods only)")
    add("--openings", action="store_true", help="cut an entrance and an exit")
    add("--ends", default="corners", choices=get_args(Placing), help="where the ends lie (default: corners)")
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

    editor = command("edit", help="draw a maze or mend a reading in the browser, and watch it being solved")
    editor.set_defaults(run=_edit)
    editor.add_argument(
        "maze",
        nargs="?",
        metavar="FILE | ROWSxCOLS",
        help="file to open, or size of a new maze (default: an empty grid)",
    )
    editor.add_argument("--no-browser", action="store_true", help="only print the editor's address")
    add_reading(editor)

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
