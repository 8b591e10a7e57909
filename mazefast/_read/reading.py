"""What every reader is given, and what it returns."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from .._core.origin import Origin
from .._grid.codes import Cells, Diagonal


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `load`."""

    invert: bool = False
    wall: str | None = None
    threshold: float | None = None


@dataclass
class Reading:
    walls: NDArray[Any]  # a grid: 0 is open
    origin: Origin
    start: Cells | None = None
    goal: Cells | None = None
    diagonal: Diagonal = False
