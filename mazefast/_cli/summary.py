"""The line that `mazefast solve` prints about a route, and about how its file was read."""

from argparse import Namespace

import numpy as np

from .._check.cells import as_array
from .._check.values import counted, dimensions
from .._grid.codes import WALL, Ends
from .._internal import ask, ends_of, grid_map_of, source_info_of
from .._map.earth import Surveyor
from .._maze import Maze
from .._queries.search import search
from .._results.polyline import Polyline
from .._results.solution import Solution
from .._write.data import facts_of

ENDS = "start", "goal"
Route = Solution | Polyline


def summary(loaded: Maze, solution: Route, options: Namespace, seconds: float) -> str:
    def located(ends: Ends) -> str:
        cells = as_array(ends)
        world = " = x {:.10g}, y {:.10g}".format(*loaded.frame.to_world(cells[0]).round(7)) if loaded.frame else ""
        return f"{tuple(cells[0].tolist())}{world}" + f" and {len(cells) - 1} more" * (len(cells) > 1)

    sources = dict.fromkeys("flags" if getattr(options, end) else source_of_end(loaded, end) for end in ENDS)
    start, goal = map(located, np.asarray(solution)[[0, -1]] if solution else ends_of(solution))
    count, piece = len(np.asarray(solution)) - 1, "step" if isinstance(solution, Solution) else "leg"
    outcome = counted(count, piece) if solution else "no path"
    if solution and (solution.cost != count or piece == "leg"):
        outcome += f", cost {solution.cost:.2f}"
    if solution and loaded.frame and (loaded.frame.crs or not loaded.frame.transform):
        outcome += f", {_meters_along(loaded, solution):.2f} m"
    read = source_info_of(loaded)
    return (
        f"{outcome} from {start} to {goal}, by {facts_of(solution)['method']} in {1000 * seconds:.2f} ms; "
        f"{dimensions(loaded.shape)} grid, {read.summary}, ends from {' and '.join(sources)}"
        + "; a .png (-o) shows what was read as wall" * (read.picture is not None and not (solution or options.output))
        + f"; {read.hint}" * bool(read.hint and not solution)
        + (_corner_hint(solution) + _visited(solution, options) if isinstance(solution, Solution) else "")
    )


def _visited(solution: Solution, options: Namespace) -> str:
    return f"; {np.count_nonzero(solution.marked() > WALL):,} cells visited" if options.compare else ""


def _corner_hint(solution: Solution) -> str:
    """Return a hint about why there is no path, or "".

    `--corners squeeze` is suggested if it finds a path, except in a picture, where it would only leak through lines.
    """
    maze = solution.maze
    if (
        solution
        or maze.moves
        or maze.diagonal == "squeeze"
        or (source_info_of(maze).picture is not None and not maze.diagonal and not maze.frame)
    ):
        return ""
    is_found = ask(Maze(maze, diagonal="squeeze"), search, *ends_of(solution)).found
    return "; with --corners squeeze there is a path, between walls that meet at a corner" if is_found else ""


def _meters_along(maze: Maze, route: Route) -> float:
    points = np.asarray(route)
    if maze.frame and (grid_map_of(maze).movement.uneven or maze.links):
        return float(Surveyor(maze.frame).between(points[:-1], points[1:]).sum()) if len(points) > 1 else 0
    moves = np.diff(points, axis=0)
    moves = moves != 0 if isinstance(route, Solution) else moves  # a step that wraps is one cell long too
    return float(np.linalg.norm(moves * np.array(maze.spacing), axis=1).sum())


def source_of_end(maze: Maze, end: str) -> str:
    return (
        "openings"
        if ask(maze, lambda view: view.default_ends[ENDS.index(end)] is None)
        else source_info_of(maze).ends_from
    )
