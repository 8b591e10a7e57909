"""How the user said that a traveler moves and pays."""

from dataclasses import dataclass

from .codes import Cell
from .costs import ENTERED_CELL
from .moves import FOUR, Moves, hex_moves, listed_moves, square_moves
from .seams import Link


@dataclass(frozen=True, slots=True)
class Rules:
    corners: int = FOUR
    pricing: int = ENTERED_CELL
    diagonal_length: float | None = None  # where another library's is not Euclidean
    spacing: tuple[float, ...] | None = None
    moves: str | tuple[Cell, ...] | None = None  # in place of `corners`: a layout of hexagons, or offsets
    wrap: tuple[bool, ...] = ()  # empty if no axis does
    links: tuple[Link, ...] = ()
    lengths: tuple[float, ...] = ()  # of each of `moves`, where another library's are not Euclidean

    def table(self, ndim: int) -> Moves:
        spacing = self.spacing or (1.0,) * ndim
        if self.moves is None:
            return square_moves(self.corners, spacing, self.diagonal_length)
        return (
            hex_moves(self.moves, spacing[0])
            if isinstance(self.moves, str)
            else listed_moves(self.moves, spacing, self.lengths)
        )

    def beyond_squares(self) -> str | None:
        """The first option, if any, after which a step is not simply to a neighboring square or cube."""
        return next((name for name in ("moves", "wrap", "links") if getattr(self, name)), None)
