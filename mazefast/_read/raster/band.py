"""One band of a raster, and the walls or costs that it stands for. It is read in strips, so that loading is lean."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._check.arrays import first_where
from ..._check.data_array import unpacked
from ..._check.options import MapOptions, check_movement
from ..._check.walls import cells_holding
from ..._errors import FormatError
from ..._grid.codes import Cell, Mask
from ..._grid.layout import Window
from ..._map.build import Strip, map_from_strips
from ..._map.earth import options_on_earth
from ..._map.frame import Frame
from ..._map.source import SourceInfo
from ..._map.view import MapView
from ..classes import costs_of_classes
from ..reading import Options, as_costs
from ..values import MAX_LISTED, few_values, numbers_in, walls_named_in

STRIP_CELLS = 1 << 18
WAYS_TO_READ = (
    "give cost (--cost) if they are costs, wall (--wall) to name those that are walls, or threshold (--threshold) to "
    "make walls of those below it"
)


@dataclass
class Band:
    shape: Cell
    read: Callable[[Window], tuple[NDArray[Any], Mask]]  # a window as it is stored, and its cells of no data
    frame: Frame | None
    scale: Any = 1
    offset: Any = 0
    unit: str | None = None

    def strips(self) -> Iterator[tuple[int, NDArray[Any], NDArray[Any], Mask]]:
        """Yield each strip's first row, its stored values, its true values, and its cells of no data."""
        height = max(STRIP_CELLS // self.shape[1], 1)
        for top in range(0, self.shape[0], height):
            stored, no_data = self.read((slice(top, min(top + height, self.shape[0])), slice(0, self.shape[1])))
            if stored.dtype.kind not in "biuf":
                raise FormatError(f"it holds {stored.dtype} values, which are neither costs nor walls")
            yield top, stored, unpacked(stored, self.scale, self.offset), no_data | (stored != stored)


@dataclass(frozen=True)
class Meaning:
    """How a band's values become walls and costs."""

    options: Options
    names_stored: bool  # `wall` names values as they are stored, since the band has no such true value

    @classmethod
    def of(cls, band: Band, options: Options) -> "Meaning":
        if not (options.cost or options.wall is not None or options.threshold is not None):
            _refuse_unless_one_value(band)
        if options.wall is None:
            return cls(options, False)
        numbers = numbers_in(options.wall)
        if any(cells_holding(values, numbers).any() for _, _, values, _ in band.strips()):
            return cls(options, False)
        if not any(cells_holding(stored, numbers).any() for _, stored, _, _ in band.strips()):
            kinds = np.concatenate([np.unique(values)[: MAX_LISTED + 1] for _, _, values, _ in band.strips()])
            walls_named_in(options.wall, kinds)  # It raises.
        return cls(options, True)

    def walls_and_costs(self, corner: Cell, stored: NDArray[Any], values: NDArray[Any], walls: Mask) -> Strip:
        """Read a window that begins at `corner`. `walls` are its cells of no data."""
        options = self.options
        if options.wall is not None:
            is_named = cells_holding(stored if self.names_stored else values, numbers_in(options.wall))
            walls = walls | (is_named != (options.invert and options.threshold is None))
        if options.threshold is not None:
            walls = walls | ((values < options.threshold) != options.invert)
        elif options.wall is None and options.invert:
            walls = np.ones_like(walls)
        if options.classes is not None:
            values = costs_of_classes(values, walls, options.classes)
        elif options.cost and (negative := (values < 0) & ~walls).any():
            (row, col), value = first_where(negative), values[first_where(negative)]
            raise FormatError(
                f"cost at {corner[0] + row, corner[1] + col} is {value!s}; heights are no costs, so give those to "
                f"geo.hiking() or as elevation (--elevation); if that stands for no data, give wall (--wall={value!s})"
            )
        return walls, as_costs(values, walls, SourceInfo()).cost if options.cost else None


def read(band: Band, options: Options) -> MapView:
    meaning = Meaning.of(band, options)
    moves, remark = (MapOptions(), "it has no place") if band.frame is None else options_on_earth(band.frame)
    strips = (meaning.walls_and_costs((top, 0), *arrays) for top, *arrays in band.strips())
    grid_map = map_from_strips(band.shape, strips, check_movement(band.shape, moves))
    return MapView(grid_map, SourceInfo(f"{summary_of(options)}, {remark}", frame=band.frame))


def _refuse_unless_one_value(band: Band) -> None:
    """With no options, only no data is wall. Which of two values is the wall has no convention."""
    kinds: set[Any] = set()
    for _, _, values, no_data in band.strips():
        if (few := few_values(values[~no_data])) is None or len(kinds := kinds | set(few)) > 2:
            raise FormatError(f"it is a raster of many values; {WAYS_TO_READ}")
    if len(kinds) == 2:
        raise FormatError(f"it is a raster of the values {min(kinds):g} and {max(kinds):g}; {WAYS_TO_READ}")


def summary_of(options: Options) -> str:
    words = "walls are no data"
    if options.wall is not None:
        words += f" and {'all but ' * (options.invert and options.threshold is None)}{options.wall}"
    if options.threshold is not None and options.threshold > -np.inf:
        words += f" and values {'from' if options.invert else 'below'} {options.threshold:g}"
    elif options.wall is None and options.invert:
        words += " and all else"
    return f"values are {'classes' if options.classes else 'costs'}, {words}" if options.cost else words
