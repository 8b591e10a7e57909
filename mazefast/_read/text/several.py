"""A text that holds more than its maze: other mazes, notes after it, or other lists in JSON."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..._errors import FormatError
from ..ranking import likeliest

MAX_GAPS = 2  # cells of an outer wall that are not wall
PARAGRAPH = re.compile(r"(?:^[ \t]*+\S.*+\n?)++", re.MULTILINE)


def the_maze_in(text: str, layer: str | int | None) -> tuple[str, str]:
    """Return the text of the chosen maze, with its line numbers unchanged, and a remark for the summary."""
    if grids := _json_grids(text):
        best = (
            grids if layer else likeliest(grids, [lambda name: min(len(grids[name][0]), 4)])
        )  # a list of cells has only two or three numbers in a row
        name = _chosen(list(best), layer)
        return json.dumps(grids[name], ensure_ascii=False), f", from the list {name!r}" * (len(grids) > 1)
    if layer is None and not re.search(r"\n[ \t]*+\n[ \t]*+\S", text.strip()):
        return text, ""
    mazes = [each for each in PARAGRAPH.finditer(text) if has_outer_wall(_rows_in(each[0]))]
    if not mazes:
        return _chosen([text], layer), ""
    maze = _chosen(mazes, layer)
    if len(mazes) > 1:
        return "\n" * text.count("\n", 0, maze.start()) + maze[0], f", maze {mazes.index(maze) + 1} of {len(mazes)}"
    following, rows = text[maze.end() :].strip().partition("\n")[0], _rows_in(maze[0])
    if re.search(r"[^\W\d_]{3}", following) and len(following.strip()) != len(rows[0]):
        return text[: maze.end()], ", the notes after it set aside"
    return text, ""


def _chosen(mazes: list[Any], layer: str | int | None) -> Any:
    if layer is None and len(mazes) > 1:
        raise FormatError(f"it holds {len(mazes)} mazes; choose one by its number from 1, with layer (--layer)")
    by_name = {str(number): maze for number, maze in enumerate(mazes, 1)} | {str(maze): maze for maze in mazes}
    if layer is not None and str(layer) not in by_name:
        raise FormatError(f"layer (--layer) is {layer!r}, but it holds {len(mazes)} maze{'s' * (len(mazes) > 1)}")
    return by_name[str(layer or 1)]


def _rows_in(paragraph: str) -> list[str]:
    lines = paragraph.splitlines()
    width = Counter(len(line.rstrip()) for line in lines).most_common(1)[0][0]
    return [line.strip() for line in lines if len(line.rstrip()) == width]


def has_outer_wall(rows: list[str]) -> bool:
    if len(rows) < 3:
        return False
    edge = re.sub(r"[,;\s]", "", rows[0] + rows[-1]) + "".join(row[:1] + row[-1:] for row in rows[1:-1])
    wall, count = Counter(edge or ".").most_common(1)[0]
    return wall not in ".0" and len(edge) - count <= MAX_GAPS and rows[0].count(wall) > len(rows[0]) // 3


def _json_grids(text: str) -> dict[str, list[Any]]:
    with suppress(ValueError, RecursionError):
        if re.match(r'\s*+(\[\s*+)?\{\s*+"[^"]*+"\s*+:', text):
            return dict(_grids_in(json.loads(text), ""))
    return {}


def _grids_in(value: Any, name: str) -> Iterator[tuple[str, list[Any]]]:
    """Yield each list of rows in a JSON value, with its dotted name. A row may be the only list in an object."""
    if isinstance(value, list) and len(value) > 1:
        lists = (
            [each for each in row.values() if isinstance(each, list)] if isinstance(row, dict) else [row]
            for row in value
        )
        rows = [found[0] if len(found) == 1 else None for found in lists]
        if all(isinstance(row, list | str) and row and not isinstance(row[0], list | dict) for row in rows):
            if isinstance(rows[0], list) or len(set(map(len, rows))) == 1:  # type: ignore[arg-type]
                yield name, rows
            return
    for key, each in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield from _grids_in(each, f"{name}.{key}".removeprefix("."))
