"""The user's options for how a traveler moves and what its steps cost."""

from dataclasses import dataclass

from .codes import Cell
from .costs import ENTERED_CELL
from .moves import FOUR, Hexagons, Moves, hex_moves, listed_moves, square_moves
from .seams import Link
from .uneven import UnevenCells


@dataclass(frozen=True, slots=True)
class Movement:
    diagonal_rule: int = FOUR
    cost_model: int = ENTERED_CELL
    diagonal_length: float | None = None  # if diagonal steps are not Euclidean; in the units of `spacing`
    spacing: tuple[float, ...] | None = None
    offsets: tuple[Cell, ...] | None = None  # in place of `diagonal_rule`
    wrap: tuple[bool, ...] = ()  # empty if no axis wraps
    links: tuple[Link, ...] = ()
    lengths: tuple[float, ...] = ()  # of each offset; set to match a library whose lengths are not Euclidean
    hexagons: Hexagons | None = None  # in place of `diagonal_rule` too
    uneven: UnevenCells | None = None  # in place of `spacing`, which is then the size of a cell at the middle

    @property
    def moves(self) -> str | tuple[Cell, ...] | None:
        """The `moves` option as a user gives it: the name of a layout of hexagons, the offsets, or None."""
        return self.hexagons.name if self.hexagons else self.offsets

    @property
    def diagonal_in_steps(self) -> float | None:
        """The `diagonal_length` option as a user gives it, in straight steps."""
        return round(self.diagonal_length / (self.spacing or (1,))[0], 14) if self.diagonal_length else None

    def table(self, ndim: int) -> Moves:
        spacing = self.spacing or (1.0,) * ndim
        if self.hexagons:
            return hex_moves(self.hexagons, spacing[0])
        if self.offsets:
            moves = listed_moves(self.offsets, spacing, self.lengths)
        else:
            moves = square_moves(self.diagonal_rule, spacing, self.diagonal_length)
        return self.uneven.measured(moves) if self.uneven else moves

    def wraps(self, ndim: int) -> tuple[bool, ...]:
        return self.wrap or (False,) * ndim

    def beyond_squares(self) -> str | None:
        """Name the first option that allows steps other than to a neighboring square or cube, or return None."""
        return next((name for name in ("moves", "wrap", "links") if getattr(self, name)), None)
