"""The option `wall`, which names the values that are walls."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._errors import MazeError
from .._grid.codes import Mask
from .arrays import as_any_array, as_bytes, first_where, refuse_bools, with_mask


def check_wall(wall: Any) -> NDArray[Any]:
    """Return the named values as an array with one axis."""
    values = as_any_array(list(wall) if isinstance(wall, (set, frozenset, range)) else wall)
    if values.dtype.kind not in "biufU" or values.ndim > 1:
        raise MazeError(f"wall is {wall!r:.60}; it must be the value that is wall, or a list of them")
    return values.reshape(-1)


def cells_holding(array: NDArray[Any], values: ArrayLike) -> Mask:
    """Mark the cells that hold one of some numbers. NaN matches NaN, and a float32 is compared in its own precision."""
    found, wanted = np.zeros(array.shape, bool), np.asarray(values)
    with np.errstate(over="ignore"):
        for value in wanted.astype(array.dtype) if array.dtype.kind == "f" else wanted:
            found |= array == value if value == value else array != array
    return found


def named_walls(value: Any, name: str, wall: Any, convert: Callable[[Any, str], NDArray[Any]]) -> Mask:
    """Mark the cells of a grid or of costs that hold a value which `wall` names. Masked cells are walls too.

    `convert` turns the argument into an array, or says why it cannot.
    """
    values = check_wall(wall)
    if values.dtype.kind == "U":
        if (symbols := as_any_array(value)).dtype.kind != "U" or symbols.ndim < 2:
            raise MazeError(f"wall is {wall!r:.60}, but {name} is no array of symbols; parse() reads text")
        return np.isin(symbols, values)
    array = convert(value, name)
    if type(value) is np.ndarray:
        walls = cells_holding(array, values)
    else:
        walls = cells_holding(array, values) | np.ma.getmaskarray(with_mask(as_bytes(value))).reshape(array.shape)
    if array.dtype.kind in "fc" and (is_unknown := np.isnan(array) & ~walls).any():
        raise MazeError(f"{name} has NaN at {first_where(is_unknown)}; if that is a wall, add float('nan') to wall")
    return walls


def infinite_on(walls: Mask, costs: NDArray[Any]) -> NDArray[Any]:
    """Return the costs with `inf` on the walls, in the narrowest type of float that holds them."""
    return np.where(walls, np.array([np.inf], np.result_type(costs.dtype, np.float32)), costs) if walls.any() else costs


def grid_and_cost(
    grid: Any, cost: Any, wall: Any, convert: Callable[[Any, str], NDArray[Any]]
) -> tuple[NDArray[Any] | None, NDArray[Any] | None]:
    """Convert a user's grid and costs; either may be None. `wall` names values of the grid, or else of the costs."""
    if grid is None and cost is None:
        raise MazeError("grid is None; give a grid, a cost array, or both")
    costs = None if cost is None else convert(cost, "cost")
    if grid is not None:
        return convert(grid if wall is None else named_walls(grid, "grid", wall, convert), "grid"), costs
    if costs is not None and wall is not None:
        refuse_bools(costs)
        costs = infinite_on(named_walls(cost, "cost", wall, convert), costs)
    return None, costs
