"""The `mazefast solve` command."""

import json
import math
import time
from argparse import Namespace
from typing import Any

import numpy as np

from .._check.cells import as_array
from .._check.search import DEFAULT_ORDER
from .._check.values import check_choice, check_number
from .._errors import Doubt, EndpointError, MazeError
from .._grid.codes import Cell, PathAnswer
from .._grid.methods import METHODS, METHODS_WITH_ORDER
from .._internal import are_open, ask, costs_of, ends_of, grid_map_of, maze_on
from .._maze import Maze
from .._queries.ends import resolve_ends, sure_ends
from .._read import load_with
from .._results.solution import solution_of
from .._write import replay
from .._write.data import facts_of
from .._write.save import save
from .._write.writers import suffix_of
from ..rules import turns
from .maps import reading_options, with_moves
from .summary import ENDS, Route, source_of_end, summary
from .terminal import check_output, fits, say, show, source_of


def solve(options: Namespace) -> int:
    _check_flags(options)
    methods = [options.method] if options.compare is None else [each.strip() for each in options.compare.split(",")]
    for method in methods:
        check_choice(method, "method", METHODS)
    check_output(
        options.output, "polyline" if options.any_angle else "list" if options.compare else "solution", options.style
    )
    loaded = _load(options)
    maze, start, goal = _maze_and_ends(loaded, options)
    is_animated = suffix_of(options.output or "") in (".gif", ".html")
    if is_animated and len(maze.shape) == 2:
        replay.check_size(maze.shape)
    is_drawn = not (options.output or options.json or options.compare) and fits(maze)
    shows_search = is_animated or bool(options.compare) or (is_drawn and options.method in METHODS_WITH_ORDER)
    try:
        trace = shows_search and options.turn_cost is None
        runs = [_timed(maze, start, goal, method, trace, options) for method in methods]
    except Doubt:
        if suffix_of(options.output or "") == ".png":
            _draw_reading(options.output, maze, start, goal)
        raise
    if options.output and options.compare:
        save(options.output, [route for route, _ in runs], style=options.style, titles=methods)
    elif options.output:
        save(options.output, runs[0][0], style=options.style)
    for route, seconds in runs:
        if options.json:
            print(json.dumps({**facts_of(route), "path": np.asarray(route).tolist()}))
        else:
            if is_drawn:
                show(route)
            say(summary(loaded, route, options, seconds))
    return 0 if runs[0][0] else 1


def _check_flags(options: Namespace) -> None:
    """Raise if one flag would be ignored because of another. The library does all other checks."""
    usual = {"method": "auto", "order": DEFAULT_ORDER, "wrap": False}
    for name in ("method", "compare", "order", "diagonal", "corners", "step_cost", "wrap", "turn_cost"):
        if options.any_angle and getattr(options, name) != usual.get(name):
            raise MazeError(f"--any-angle takes no steps, so --{name.replace('_', '-')} does not apply to it")
    if options.compare is not None and (options.method != "auto" or options.turn_cost is not None):
        raise MazeError("--compare names the methods, so leave out --method and --turn-cost")
    if options.compare and options.order != DEFAULT_ORDER and "dfs" not in options.compare:
        raise MazeError("--order is for dfs and bidfs, and --compare names neither")
    if options.step_cost and not options.cost:
        raise MazeError("--step-cost says how a file's costs are paid, so it needs --cost")


def _load(options: Namespace) -> Maze:
    ends = () if options.world else (*(options.start or ()), *(options.goal or ()))
    loaded = load_with(source_of(options.file), reading_options(options, ends))
    if options.world and loaded.frame is None:
        raise MazeError("--world needs a map with coordinates of its own: a raster or a ROS map")
    return loaded


def _maze_and_ends(loaded: Maze, options: Namespace) -> tuple[Maze, Any, Any]:
    maze = with_moves(loaded, options)
    starts, goals = ([_cell(each, maze, options.world) for each in getattr(options, end) or ()] for end in ENDS)
    start, goal = (cells[0] if len(cells) == 1 else cells or None for cells in (starts, goals))
    if options.radius is None:
        return maze, start, goal
    are_gaps = [not getattr(options, end) and source_of_end(loaded, end) == "openings" for end in ENDS]
    return _with_room(Maze(maze, start=start, goal=goal), options.radius, are_gaps), None, None


def _timed(maze: Maze, start: Any, goal: Any, method: Any, trace: bool, options: Namespace) -> tuple[Route, float]:
    rules = None if options.turn_cost is None else turns(options.turn_cost)
    order = DEFAULT_ORDER if options.compare and method not in METHODS_WITH_ORDER else options.order
    began = time.perf_counter()
    if options.any_angle:
        return _any_angle(maze, start, goal), time.perf_counter() - began
    solution = maze.solve(start, goal, method=method, order=order, trace=trace, rules=rules)
    return solution, time.perf_counter() - began


def _draw_reading(file: str, maze: Maze, start: Any, goal: Any) -> None:
    """Draw the walls as they were read, and the ends, as for a search that found no path."""
    view, ends = ask(maze, resolve_ends, start, goal)
    nothing = PathAnswer(False, as_array(None), math.inf, "auto", None, view.grid_map.version, ends)
    save(file, solution_of(maze_on(view), nothing))


def _any_angle(maze: Maze, start: Any, goal: Any) -> Route:
    if costs_of(maze) is None and len(maze.shape) == 2 and not grid_map_of(maze).movement.uneven:
        return maze.solve_any_angle(start, goal)
    view, (starts, goals) = ask(maze, sure_ends, start, goal)
    starts, field = as_array(starts), maze_on(view).continuous_field(goals)
    return field.path_from(starts[field.distance[tuple(starts.T)].argmin()])


def _cell(numbers: tuple[Any, ...], maze: Maze, world: bool) -> Cell:
    text = ",".join(map(str, numbers))
    if not world or maze.frame is None:
        hint = "; for the map's own coordinates, add --world" * (maze.frame is not None)
        if not all(isinstance(number, int) for number in numbers):
            raise EndpointError(f"{text!r} is not ROW,COL in whole numbers of cells{hint}")
        if hint and not all(0 <= number < max(maze.shape) for number in numbers):
            raise EndpointError(f"{text!r} is outside the {' x '.join(map(str, maze.shape))} grid{hint}")
        return numbers
    if len(numbers) != 2:
        raise EndpointError(f"{text!r} is not X,Y, which --world takes")
    return tuple(maze.frame.to_cell(*numbers))


def _with_room(maze: Maze, radius: float, are_gaps: list[bool]) -> Maze:
    """Inflate the walls. An end that is a gap in the outer wall moves to just inside it, if the gap is wide enough."""
    roomy, cells = maze.inflated(check_number(radius, "--radius")), radius / min(maze.spacing)
    moved = {}
    for name, ends, is_gap in zip(ENDS, ends_of(roomy), are_gaps, strict=True):
        if len(ends) and not are_open(roomy, cell := tuple(ends[len(ends) // 2].tolist())):
            is_wide = is_gap and len(ends) >= 2 * cells and not roomy.walls.all()
            if not is_wide or math.dist(inner := roomy.nearest_open(cell), cell) > cells + 1.5:
                raise EndpointError(f"{name} {cell} is within --radius {radius:g} of a wall or the edge")
            moved[name] = inner
    return Maze(roomy, start=moved.get("start"), goal=moved.get("goal"))
