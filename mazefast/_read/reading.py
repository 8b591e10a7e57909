"""What every reader is given, and what it returns."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._check.walls import infinite_on
from .._errors import FormatError
from .._grid.codes import Cell, Cells
from .._grid.grid_map import Inflation
from .._map.source import SourceInfo


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `load`."""

    invert: bool = False
    wall: str | None = None
    threshold: float | None = None
    cost: bool = False
    encoding: str | None = None
    layer: Any = None  # a name or a number; for a Tiled map, perhaps a list of them
    literal: bool = False
    unknown: str | None = None  # None stands for "wall"
    classes: dict[float, float] | None = None  # the table that `cost` was
    floor: tuple[Cell, ...] = field(default=(), compare=False)  # the command's ends, which never choose a reader


@dataclass
class Reading:
    walls: NDArray[Any]  # a grid: 0 is open
    source: SourceInfo
    start: Cells | None = None
    goal: Cells | None = None
    cost: NDArray[Any] | None = None
    options: dict[str, Any] = field(default_factory=dict)  # any other arguments of `Maze`
    inflation: Inflation | None = None


def as_costs(values: NDArray[Any], walls: Any, source: SourceInfo) -> Reading:
    """NaN is a wall too. A wall costs `inf`, whatever code for no data it held."""
    if values.dtype == bool:
        raise FormatError("it holds a mask of bools, not costs; leave out cost (--cost) to read it as walls")
    if values.dtype.kind not in "iuf":
        raise FormatError(f"it holds {values.dtype} values, which cannot be costs")
    walls = np.broadcast_to(walls, values.shape)
    if values.dtype.kind == "f":
        walls = walls | np.isnan(values)
    return Reading(walls, source, cost=infinite_on(walls, values))
