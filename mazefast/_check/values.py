"""Checks on single numbers and names."""

import math
import numbers
import re
from typing import Any

from .._errors import MazeError

FULL_NAMES = {"breadthfirst": "bfs", "depthfirst": "dfs", "jumppoint": "jps", "bestfirst": "greedy"}


def listed(names: Any) -> str:
    *most, last = map(repr, names)
    return f"{', '.join(most)} or {last}" if most else last


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def dimensions(shape: tuple[int, ...]) -> str:
    return " x ".join(map(str, shape))


def check_choice(value: Any, name: str, choices: Any) -> str:
    if not isinstance(value, str) or value not in choices:
        unknown = f"{name} is {value!r}" if name == "unknown" else f"unknown {name} {value!r}"
        raise MazeError(f"{unknown}; {_suggestion(value, choices)}use {listed(choices)}")
    return str(value)  # not a subclass, such as numpy's


def _suggestion(value: Any, choices: Any) -> str:
    from difflib import get_close_matches  # slow to import, and needed only here

    word = re.sub("[^a-z]", "", str(value).lower().replace("*", "star")).removesuffix("search")
    near = get_close_matches(FULL_NAMES.get(word, word), list(choices), 1, 0.7)
    return f"it is called {near[0]!r} here; " if near else ""


def check_number(value: Any, name: str, greatest: float = math.inf, least: float = 0) -> float:
    if (
        isinstance(value, bool)
        or not isinstance(value, (float, numbers.Real))
        or not least <= as_float(value) <= greatest
    ):
        bounds = "" if least < 0 else " of 0 or more" if greatest == math.inf else f" from {least:g} to {greatest:g}"
        raise MazeError(f"{name} is {value!r}; it must be a number{bounds}")
    return as_float(value)


def as_float(value: float | numbers.Real) -> float:
    try:
        return float(value)
    except OverflowError:
        return -math.inf if value < 0 else math.inf


def check_count(value: Any, name: str, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, (int, numbers.Integral)) or int(value) < least:
        raise MazeError(f"{name} is {value!r}; it must be a whole number, {least} or more")
    return int(value)
