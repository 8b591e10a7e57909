"""One band of a raster, and the walls or costs that it stands for."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._errors import FormatError
from ..._map.frame import Frame
from ..._map.source import SourceInfo
from ..reading import Options, Reading, as_costs
from ..values import few_values, walls_named_in
from .ground import spacing_of, spans_the_globe

WAYS_TO_READ = (
    "give cost (--cost) if they are costs, wall (--wall) to name those that are walls, or threshold (--threshold) to "
    "make walls of those below it"
)


@dataclass
class Band:
    stored: NDArray[Any]
    no_data: Any  # a mask, or False
    frame: Frame | None
    scale: float = 1
    offset: float = 0

    @property
    def values(self) -> NDArray[Any]:
        return self.stored if (self.scale, self.offset) == (1, 0) else self.stored * float(self.scale) + self.offset


def read(band: Band, options: Options, wall_of_two: Any = None) -> Reading:
    """`wall_of_two` is `min` or `max`, if the format has a convention for a raster of two values."""
    values, walls, words = band.values, band.no_data, "no data"
    if values.dtype.kind not in "biuf":
        raise FormatError(f"it holds {values.dtype} values, which are neither costs nor walls")
    if options.wall is not None:
        is_inverted = options.invert and options.threshold is None
        walls = walls | (walls_named_in(options.wall, values, band.stored) != is_inverted)
        words = f"no data and {'all but ' * is_inverted}{options.wall}"
    if options.cost:
        return _as_costs(values, walls, words, band.frame)
    walls = walls | (values != values)
    if options.threshold is not None:
        walls |= (values < options.threshold) != options.invert
        words += f" and values {'from' if options.invert else 'below'} {options.threshold:g}"
    elif options.wall is None:
        kinds = few_values(values[~walls])
        if kinds is None or (len(kinds) == 2 and wall_of_two is None):
            held = "many values" if kinds is None else f"the values {kinds[0]:g} and {kinds[1]:g}"
            raise FormatError(f"it is a raster of {held}; {WAYS_TO_READ}")
        chosen = [wall_of_two(kinds)] if len(kinds) == 2 else []
        chosen = [kind for kind in kinds if (kind in chosen) != options.invert]
        walls |= np.isin(values, chosen)
        words += "".join(f" and {kind:g}" for kind in chosen)
    return placed(Reading(walls, SourceInfo(f"walls are {words}")), band.frame)


def _as_costs(values: NDArray[Any], walls: Any, words: str, frame: Frame | None) -> Reading:
    if values.dtype.kind in "if" and (negative := (values < 0) & ~np.asarray(walls)).any():
        cell = tuple(map(int, np.unravel_index(negative.argmax(), negative.shape)))
        raise FormatError(
            f"cost at {cell} is {values[cell]!s}; if that stands for no data, give wall (--wall={values[cell]!s})"
        )
    spacing, size = (None, "it has no place") if frame is None else spacing_of(frame)
    reading = as_costs(values, walls, SourceInfo(f"values are costs, walls are {words}, {size}"))
    return placed(replace(reading, options={"spacing": spacing}), frame)


def placed(reading: Reading, frame: Frame | None) -> Reading:
    remark = ", its sides meet round the globe (--wrap joins them)" if frame and spans_the_globe(frame) else ""
    return replace(reading, source=replace(reading.source, summary=reading.source.summary + remark, frame=frame))
