"""What the page is told: the route and its counts, a replay, a download, or the page itself."""

import io
import math
import re
import shlex
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .._check.cells import as_array
from .._check.search import SearchOptions
from .._check.values import check_choice
from .._errors import Doubt, EndpointError, MazeError
from .._grid.codes import WALL, Cell
from .._grid.methods import METHODS
from .._internal import ask, ends_of, maze_on, source_info_of
from .._libraries import require
from .._map.view import MapView
from .._maze import Maze
from .._queries.doubt import check_answer
from .._queries.ends import resolve_ends
from .._queries.outside import reaching
from .._queries.path import find_path
from .._read.picture.colors import gray_of, otsu, some_rows
from .._read.reading import Options
from .._results.solution import Solution, solution_of
from .._write import page
from .._write.replay import check_size
from .._write.save import save
from .._write.scene import Scene
from .document import Document
from .state import WIDEST_BRUSH, State

MOST_TRACED = 1 << 20  # cells; on a larger map the visited ones are not shown
READING = "threshold", "invert", "literal", "wall", "cost", "layer", "encoding", "unknown"


class Outcome(NamedTuple):
    solution: Solution  # on a maze that has these ends, and no doubts
    doubt: Doubt | None


def page_of(document: Document, state: State) -> bytes:
    photo, stream = document.photo, io.BytesIO()
    data = {"state": state.as_json(), "methods": METHODS, "widest": WIDEST_BRUSH, "photo": photo is not None}
    data["level"] = 128 if photo is None else otsu(gray_of(some_rows(photo)))
    page.write_page(stream, Scene.of(document.maze_in(state)), document.title, "editor", data)
    return stream.getvalue()


def photo_of(document: Document) -> bytes:
    require("PIL.Image", "pictures").fromarray(document.photo).save(stream := io.BytesIO(), "BMP")
    return stream.getvalue()


def solved(document: Document, state: State, known_ground: Any) -> dict[str, Any]:
    maze, key = document.maze_in(state), str(hash(state._replace(start=None, goal=None, method="", corners=None)))
    state, source, width = _with_ends(document, maze, state), source_info_of(maze), document.shape[1]
    reply: dict[str, Any] = {"key": key, "route": [], "light": state.invert or source.summary.startswith("light")}
    if known_ground != key:
        reply["ground"] = page.ground_of(maze, maze.walls)
        reply["ground"]["outside"] = None if source.outside is None else page.packed(source.outside)
    own = list(map(_middle, ends_of(maze)))
    own = own if all(own) or document.photo is None else [None, None]  # One guessed end alone is seldom right.
    ends = [state.start or own[0], state.goal or own[1]]
    doubt, refusal = None, document.refusal * (state == document.first)
    try:
        if None in ends:
            raise EndpointError(f"Click the {('start', 'goal')[ends.index(None)]}.")
        solution, doubt = _outcome(maze, state, trace=math.prod(maze.shape) <= MOST_TRACED)
        ends = [solution[0], solution[-1]] if solution else list(map(_middle, ends_of(solution)))
        reply |= _route_and_counts(solution)
        if doubt:
            reply |= {
                "message": _in_the_editors_words(doubt),
                "doubt": doubt.where and doubt.where[0] * width + doubt.where[1],
            }
    except MazeError as error:
        reply |= {"counts": str(error)} if None in ends else {"counts": "", "message": str(error)}
    reply["message"] = reply.get("message") or (
        refusal and f"It is shown as it is, with no guesses, because: {refusal}"
    )
    reply["ends"] = [cell and cell[0] * width + cell[1] for cell in ends]
    return reply | _recipe(document, state, is_repeatable=doubt is None)


def replayed(document: Document, state: State) -> dict[str, Any]:
    check_size(document.shape)
    maze = document.maze_in(state)
    return page.run_of(Scene.of(_outcome(maze, _with_ends(document, maze, state), trace=True).solution), None)


def downloaded(document: Document, state: State, format: Any) -> bytes:
    format, maze = check_choice(format, "format", ("npz", "txt", "png")), document.maze_in(state)
    state, stream = _with_ends(document, maze, state), io.BytesIO()
    subject: Maze | Solution
    try:
        solution = _outcome(maze, state if format == "png" else state._replace(method="auto")).solution
        subject = solution if format == "png" else solution.maze
    except EndpointError:  # A maze that lacks an end is still worth keeping, with the other one.
        searched = maze_on(ask(maze, reaching, state.start, state.goal))
        start, goal = (None if end is None or searched.walls[end] else end for end in (state.start, state.goal))
        subject = Maze(searched, start=start, goal=goal)
    save(stream, subject, format=format)
    return stream.getvalue()


def _with_ends(document: Document, maze: Maze, state: State) -> State:
    """Keep the first reading's ends if this one has none, and move an end that is on a wall to the nearest open cell.

    The outside of a picture's maze is no wall to them.
    """
    if not all(map(len, ends_of(maze))) and all(map(len, document.first_ends)):
        start, goal = map(_middle, document.first_ends)
        state = state._replace(start=state.start or start, goal=state.goal or goal)
    start, goal = (_middle(own) if maze.walls[tuple(own.T)].all() else None for own in ends_of(maze))
    state, outside = state._replace(start=state.start or start, goal=state.goal or goal), source_info_of(maze).outside

    def moved(cell: Cell | None) -> Any:
        if cell is None or not maze.walls[cell] or (outside is not None and outside[cell]) or maze.walls.all():
            return cell
        return maze.nearest_open(cell)

    return state._replace(start=moved(state.start), goal=moved(state.goal))


def _outcome(maze: Maze, state: State, trace: bool = False) -> Outcome:
    def query(view: MapView) -> Outcome:
        searched, ends = resolve_ends(view, state.start, state.goal)
        answer, doubt = find_path(searched, ends, SearchOptions(state.method, trace=trace)), None
        try:
            are_given = None not in (state.start, state.goal)
            check_answer(view, searched, ends, are_given, answer if state.method == "auto" else None)
        except Doubt as error:
            doubt = error
        seen = replace(searched.source, unsure=None, doubt="", has_guesses=False, ends_from="the editor")
        return Outcome(solution_of(maze_on(MapView(searched.grid_map, seen, ends)), answer), doubt)

    return ask(maze, query)


def _middle(ends: Any) -> Cell | None:
    cells = as_array(ends)
    return tuple(cells[len(cells) // 2].tolist()) if cells.size else None


def _route_and_counts(solution: Solution) -> dict[str, Any]:
    counts = (
        [f"{solution.steps:,} step{'s' * (solution.steps != 1)}", f"cost {round(solution.cost, 2):,.10g}"]
        if solution
        else ["No path"]
    )
    reply: dict[str, Any] = {"route": page.route_in(Scene.of(solution))}
    if solution.trace is not None:
        visited = solution.marked() > WALL
        counts.append(f"{np.count_nonzero(visited):,} visited by {solution.method}")
        if source_info_of(solution.maze).picture is None:  # They would hide a photo.
            reply["visited"] = page.packed(visited)
    return reply | {"counts": " · ".join(counts)}


def _in_the_editors_words(doubt: Doubt) -> str:
    why, _, advice = str(doubt).partition("; ")
    if doubt.where:
        advice = f"paint over it, or {'move the threshold' if 'threshold' in advice else 'leave the outside open'}"
    return f"{why[0].upper()}{why[1:]}; {advice}."


def _recipe(document: Document, state: State, is_repeatable: bool) -> dict[str, str]:
    """Return the command and the Python that repeat the result, from the user's file if that is enough."""
    from_file = bool(document.file) and is_repeatable and not state.strokes
    options, file = document.options_in(state), document.file if from_file else "maze.npz"
    reading = {
        name: value for name in READING if (value := getattr(options, name)) != getattr(Options(), name) and from_file
    }
    reading = {
        name: int(value) if isinstance(value, float) and value.is_integer() else value
        for name, value in reading.items()
    }
    search: dict[str, Any] = {"start": state.start, "goal": state.goal} if from_file else {}
    search = {name: value for name, value in (search | {"method": state.method}).items() if value not in (None, "auto")}
    moves = {"corners": state.corners} if from_file and state.corners != document.first.corners else {}
    words = ["mazefast", "solve", re.sub("^-", "./-", str(file))]
    for name, value in (reading | moves | search).items():
        text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
        words += (
            [f"--{name}"] if value is True else [f"--{name}={text}"] if text.startswith("-") else [f"--{name}", text]
        )
    loaded = f"mazefast.load({', '.join([repr(file), *(f'{name}={value!r}' for name, value in reading.items())])})"
    if moves:
        loaded = f"mazefast.Maze({loaded}, diagonal={document.maze_in(state).diagonal!r})"
    arguments = ", ".join(f"{name}={value!r}" for name, value in search.items())
    return {
        "repeat": "To repeat this:" if from_file else "To repeat this, download the .npz, and then:",
        "command": shlex.join(words),
        "python": f"import mazefast\nmaze = {loaded}\nsolution = maze.solve({arguments})",
    }
