"""What can be read back from a `Maze`."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from .._frame import Frame
from .._grid.codes import Cell, Diagonal, Ends, Mask
from .._grid.moves import DIAGONAL_OF_RULE
from .._grid.seams import Link
from .build import cell_costs, in_doubles
from .display import Displayed
from .ends import as_public
from .openings import from_openings
from .options import PRICINGS
from .origin import Origin
from .shared import SharedMap
from .solution import read_only

Marks = tuple[Ends | None, Ends | None]


class Described(Displayed):
    _walls: tuple[int, Mask] | None = None  # and the version that they were read from
    _shared: SharedMap
    _marks: Marks
    _as_read: Origin

    @property
    def shape(self) -> Cell:
        """The number of cells along each axis."""
        return self._shared.terrain.layout.shape

    @property
    def walls(self) -> Mask:
        """A read-only array, true on walls and on cells that cost `inf`, as they were when it was asked for."""
        cached = self._walls
        if cached is None or cached[0] != self._shared.terrain.version:
            cached = self._walls = self._shared.look(lambda terrain: (terrain.version, read_only(terrain.walls())))
        return cached[1]

    @property
    def cost(self) -> NDArray[np.float64] | None:
        """A read-only view of the costs, which follows updates; or None. From now on they are kept as float64."""
        if (costs := cell_costs(self._shared.terrain)) is not None and costs.dtype != np.float64:
            self._shared.improve(in_doubles)
        costs = cell_costs(self._shared.terrain)
        return None if costs is None else read_only(costs)

    @property
    def diagonal(self) -> Diagonal:
        """The rule for diagonal steps."""
        return DIAGONAL_OF_RULE[self._shared.terrain.rules.corners]

    @property
    def spacing(self) -> tuple[float, ...]:
        """A cell's size along each axis."""
        return self._shared.terrain.moves.spacing

    @property
    def step_cost(self) -> str:
        """How a step is priced: "entered", "mean", or "function" if by one. Only that function's results are kept."""
        return next((name for name, each in PRICINGS.items() if each == self._shared.terrain.rules.pricing), "function")

    @property
    def moves(self) -> str | list[Cell] | None:
        """The layout of hexagons or the list of offsets, if either was given."""
        moves = self._shared.terrain.rules.moves
        return list(moves) if isinstance(moves, tuple) else moves

    @property
    def wrap(self) -> tuple[bool, ...] | bool:
        """Whether each axis wraps; False if none does."""
        return self._shared.terrain.rules.wrap or False

    @property
    def links(self) -> list[Link] | None:
        """The (from, to, cost) of each link, if there are any."""
        return list(self._shared.terrain.rules.links) or None

    @property
    def start(self) -> Cell | list[Cell] | None:
        """The start that `solve` takes if given none: marked, or else an opening in the outer wall."""
        return as_public(self._own_ends()[0])

    @property
    def goal(self) -> Cell | list[Cell] | None:
        """The goal that `solve` takes if given none."""
        return as_public(self._own_ends()[1])

    @property
    def frame(self) -> Frame | None:
        """For a ROS map or a GeoTIFF, the conversion between the world and cells."""
        return self._as_read.frame

    @property
    def _origin(self) -> Origin:
        """After an edit, the picture that the maze was read from no longer shows it."""
        return (
            replace(self._as_read, picture=None, gaps=(), outside=None)
            if self._shared.terrain.version
            else self._as_read
        )

    def _own_ends(self) -> Marks:
        return self._shared.look(from_openings, *self._marks)

    def __repr__(self) -> str:
        terrain = self._shared.terrain
        extras = [("with costs", terrain.costs), (f"diagonal={self.diagonal!r}", self.diagonal)]
        extras += [(f"with {name}", getattr(terrain.rules, name)) for name in ("spacing", "moves", "wrap", "links")]
        return f"<Maze {', '.join([' x '.join(map(str, self.shape)), *(words for words, value in extras if value)])}>"
