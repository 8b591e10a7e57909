"""For files that hold arrays of numbers: which array is meant, and which of its values are walls."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._check.walls import cells_holding
from .._errors import FormatError
from .._grid.codes import Mask
from .._map.source import SourceInfo
from .reading import Options, Reading, as_costs

MAX_LISTED = 12


def chosen_layer(layer: str | int | None, names: Sequence[str | None], kind: str, advice: str = "") -> int:
    """Return the index of the layer that `layer` selects, by name or by number from 1."""
    numbers = [str(number) for number in range(1, len(names) + 1)]
    if layer is None and len(names) == 1:
        return 0
    if isinstance(layer, str) and names.count(layer) == 1:
        return names.index(layer)
    if str(layer) in numbers:
        return numbers.index(str(layer))
    choices = [f"{number} ({name!r:.40})" if name else number for number, name in zip(numbers, names, strict=True)]
    has = f"it has {len(names)} {kind}{'s' * (len(names) != 1)}"
    fault = "" if layer is None else f", and {layer!r} names none of them, or several"
    raise FormatError(f"{has}{fault}; choose with layer (--layer): {some_of(choices)}{advice}")


def some_of(words: Sequence[object]) -> str:
    return ", ".join(map(str, words[:MAX_LISTED])) + ", ..." * (len(words) > MAX_LISTED)


def numbers_in(wall: str) -> list[float]:
    try:
        return [float(word) for word in wall.replace(",", " ").split()]
    except ValueError:
        raise FormatError(f"wall (--wall) is {wall!r}, but this file holds numbers; list some, as in 11,12") from None


def walls_named_in(wall: str, array: NDArray[Any]) -> Mask:
    """Mark the cells that hold a number from a list such as "11,12"."""
    if array.dtype.kind not in "biuf":
        raise FormatError(f"it holds {array.dtype} values, not real numbers")
    if not (walls := cells_holding(array, numbers_in(wall))).any():
        raise FormatError(
            f"no cell is {wall!r}, which wall (--wall) names; it has {some_of(np.unique(array).tolist())}"
        )
    return walls


def named_reading(values: NDArray[Any], options: Options, remark: str = "") -> Reading:
    """Read an array in which `wall` names the walls. NaN is no data, and so a wall too."""
    walls = (walls_named_in(options.wall or "", values) != options.invert) | (values != values)
    words = f"{'all but ' if options.invert else ''}{options.wall}"
    if options.threshold is not None:
        raise FormatError("wall (--wall) and threshold (--threshold) both say what is wall; give one or the other")
    if options.cost:
        return as_costs(values, walls, SourceInfo(f"{remark}values are costs, walls are {words}"))
    return Reading(walls, SourceInfo(f"{remark}walls are {words}"))


def few_values(values: NDArray[Any]) -> list[Any] | None:
    """Return the distinct values in order, or None if there are more than two."""
    if not values.size:
        return []
    least, greatest = values.min(), values.max()
    return sorted({least, greatest}) if ((values == least) | (values == greatest)).all() else None
