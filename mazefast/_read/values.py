"""For files that hold arrays of numbers: which array is meant, and which of its values are walls."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import FormatError
from .._grid.codes import Mask

MAX_LISTED = 12


def chosen_layer(layer: str | int | None, names: Sequence[str | None], kind: str, advice: str = "") -> int:
    """The place of the one that `layer` names, or numbers from 1."""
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


def named_walls(wall: str, *arrays: NDArray[Any]) -> Mask:
    """Where any of the arrays holds one of the numbers in a list such as "11,12"."""
    try:
        numbers = [float(word) for word in wall.replace(",", " ").split()]
    except ValueError:
        raise FormatError(f"wall (--wall) is {wall!r}, but this file holds numbers; list some, as in 11,12") from None
    with np.errstate(over="ignore"):  # a float32 array is compared in its own precision
        found = [(array == np.array(numbers, _precision_of(array))[:, None, None]).any(axis=0) for array in arrays]
    for mask in found:
        if mask.any():
            return np.asarray(mask)
    raise FormatError(
        f"no cell is {wall!r}, which wall (--wall) names; it has {some_of(np.unique(arrays[0]).tolist())}"
    )


def _precision_of(array: NDArray[Any]) -> Any:
    return array.dtype if array.dtype.kind == "f" else np.float64


def few_values(values: NDArray[Any]) -> list[Any] | None:
    """The different values, in order, unless there are more than two."""
    if not values.size:
        return []
    least, greatest = values.min(), values.max()
    return sorted({least, greatest}) if ((values == least) | (values == greatest)).all() else None
