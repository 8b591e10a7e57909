"""The costs of a map's steps, as the kernels read them."""

import weakref
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

# These are the cost models. Per unit of its length, a step pays 1, the cost of the cell entered, or the mean cost of
# its two cells. With PER_STEP, each step's whole cost is stored instead.
UNIT, ENTERED_CELL, MEAN_OF_CELLS, PER_STEP = range(4)
COST_TYPES = tuple(map(np.dtype, (np.uint8, np.uint16, np.int32, np.float32, np.float64)))


@dataclass(frozen=True, slots=True, eq=False)
class Costs:
    plane: NDArray[Any]  # padded cell costs; with PER_STEP, a plane of whole costs for each step, end to end
    cost_model: int
    bounds: tuple[float, float]  # the least and greatest cost of a unit of length, not counting the outliers
    # A few edited cells whose costs lie outside `bounds` are kept apart, so that undoing an edit restores the range.
    outliers: dict[int, float] = field(default_factory=dict)
    lent: list[weakref.ref[NDArray[Any]]] = field(default_factory=list)  # the float64 copy that a user may be holding

    def lent_copy(self) -> NDArray[Any] | None:
        return self.lent[0]() if self.lent else None

    @property
    def least(self) -> float:
        return min([self.bounds[0], *self.outliers.values()])

    @property
    def greatest(self) -> float:
        return max([self.bounds[1], *self.outliers.values()])
