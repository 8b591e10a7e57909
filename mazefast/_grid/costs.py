"""What steps cost."""

from dataclasses import dataclass

from .codes import Floats

UNIT, ENTERED_CELL, MEAN_OF_CELLS = range(3)  # what a step pays per unit of its length


@dataclass(frozen=True, slots=True, eq=False)
class Costs:
    plane: Floats  # padded, as the layout says
    pricing: int
    least: float  # bounds on the open cells' costs
    greatest: float
