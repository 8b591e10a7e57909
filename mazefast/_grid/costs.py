"""What steps cost."""

import weakref
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

# A step pays per unit of its length: 1, the cost of the cell entered, or the mean of its two cells. Or it has its own.
UNIT, ENTERED_CELL, MEAN_OF_CELLS, PER_STEP = range(4)
COST_TYPES = tuple(map(np.dtype, (np.uint8, np.uint16, np.int32, np.float32, np.float64)))


@dataclass(frozen=True, slots=True, eq=False)
class Costs:
    plane: NDArray[Any]  # padded. With PER_STEP, one for each step, end to end: its whole cost from each cell
    cost_model: int
    bounds: tuple[float, float]  # on what a unit of length costs, but for the outliers
    outliers: dict[int, float] = field(default_factory=dict)  # a few edited cells, so that undoing one restores all
    lent: list[weakref.ref[NDArray[Any]]] = field(default_factory=list)  # the float64 copy that a user may be holding

    def lent_copy(self) -> NDArray[Any] | None:
        return self.lent[0]() if self.lent else None

    @property
    def least(self) -> float:
        return min([self.bounds[0], *self.outliers.values()])

    @property
    def greatest(self) -> float:
        return max([self.bounds[1], *self.outliers.values()])
