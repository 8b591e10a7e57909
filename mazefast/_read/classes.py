"""A table that gives a cost to each class of a map, such as its kinds of land cover."""

import numbers
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import FormatError, MazeError
from .._grid.codes import Mask
from .values import some_of

Classes = dict[float, float]


def check_classes(cost: Any) -> Classes | None:
    """Return the table that `cost` is, or None if it is only a yes or a no."""
    if cost is None or isinstance(cost, (int, np.bool_)):
        return None
    if not hasattr(cost, "items"):
        raise MazeError(f"cost is {cost!r:.40}; it must be True, or a dict from each class to its cost")
    table = dict(cost.items())
    for value, price in table.items():
        if not isinstance(value, numbers.Real):
            raise MazeError(f"cost has the class {value!r:.40}; a class must be a number")
        if isinstance(price, bool) or not isinstance(price, numbers.Real) or not float(price) >= 0:
            raise MazeError(f"class {value} costs {price!r:.40}; a cost must be zero or more, and inf makes a wall")
    if not table:
        raise MazeError("cost is an empty table; give each class its cost")
    return {float(value): float(price) for value, price in table.items()}


def costs_of_classes(values: NDArray[Any], walls: Mask, table: Classes) -> NDArray[Any]:
    """Look up each cell's cost. A wall needs no class. The result is float32 if that holds every cost exactly."""
    classes, prices = np.array(sorted(table.items())).T
    with np.errstate(over="ignore"):
        classes = classes.astype(values.dtype) if values.dtype.kind == "f" else classes
        prices = prices.astype(np.float32) if (prices.astype(np.float32) == prices).all() else prices
    rows = np.minimum(np.searchsorted(classes, values), len(classes) - 1)
    if (is_missing := (classes[rows] != values) & ~walls).any():
        missing = some_of([f"{value:.10g}" for value in np.unique(values[is_missing]).tolist()])
        raise FormatError(f"the table of costs lacks the class {missing}; give it a cost, or inf for a wall")
    return np.asarray(prices[rows])
