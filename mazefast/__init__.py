"""A fast maze and grid solver. A cell is (row, col); in a grid, 0 is open and anything else is a wall."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import rules
from ._backend import backend
from ._batch import distance_batch, solve_batch
from ._errors import EndpointError, FormatError, MazeError
from ._generate.mazes import generate, generate_batch
from ._map.frame import Frame
from ._maze import Maze
from ._queries.stats import Stats
from ._results.best_paths import BestPaths
from ._results.continuous_field import ContinuousField
from ._results.crowd import Crowd
from ._results.field import Field
from ._results.plan import Plan
from ._results.polyline import Polyline
from ._results.solution import Solution
from ._results.solutions import Solutions
from ._solve import solve
from ._version import __version__

# The readers and writers are half of the package, so they are imported on first use.
_LAZY = {"load": "._read", "parse": "._read", "save": "._write.save", "to_text": "._write.text"}
if TYPE_CHECKING:
    from . import geo
    from ._read import load, parse
    from ._write.save import save
    from ._write.text import to_text
else:

    def __getattr__(name: str) -> Any:
        if name == "geo":
            return import_module(".geo", __name__)
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_LAZY[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY, "geo"})


__all__ = [
    "BestPaths",
    "ContinuousField",
    "Crowd",
    "EndpointError",
    "Field",
    "FormatError",
    "Frame",
    "Maze",
    "MazeError",
    "Plan",
    "Polyline",
    "Solution",
    "Solutions",
    "Stats",
    "__version__",
    "backend",
    "distance_batch",
    "generate",
    "generate_batch",
    "geo",
    "load",
    "parse",
    "rules",
    "save",
    "solve",
    "solve_batch",
    "to_text",
]
