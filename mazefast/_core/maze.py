"""`Maze`, a map that can be asked many times."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._backend import kernels
from .._errors import MazeError
from .._grid.codes import Cell, Diagonal, Ends, Mask
from .._grid.terrain import Terrain
from .batch import solve_pairs
from .build import build_terrain, prices_of
from .checks import DEFAULT_ORDER, check_count, check_number
from .clearance import clearance, nearest_open, walls_for_disc, walls_for_square
from .described import Described, Marks
from .edit import plan_edit
from .ends import as_array, as_cell, check_ends, open_among
from .field import Field
from .flood import flood
from .openings import from_openings
from .options import ENTERED, NO_WRAP, copy_with, terrain_with
from .origin import NO_FILE, Origin
from .outside import ends_among, with_approaches
from .prepare import prepared, regions_of
from .query import Question, answer
from .shared import SharedMap
from .solution import Solution, Solutions, blank
from .stored import State, origin_from, origin_state, terrain_from, terrain_state


class Maze(Described):
    """A grid, with its costs, its moves and its ends. It owns a copy of its data, and threads may share it.

    Parameters
    ----------
    grid : array_like, Maze or None
        Two or three axes, in which 0 is open and anything else is a wall. A Maze's own settings are overridden by
        any arguments. With None, `cost` gives the shape.
    cost : array_like, optional
        The cost of entering each cell, per unit of a step's length. `inf` is a wall.
    diagonal : {False, True, "cut", "squeeze"}, optional
        Whether a diagonal step is allowed: past no wall's corner, past one, or between two.
    start, goal : (row, col) or list of them, optional
        The ends that `solve` takes if it is given none.
    spacing : float, or one for each axis, optional
        A cell's size. Lengths of steps, radii and clearances are in these units.
    step_cost : {"entered", "mean"} or callable
        A step costs its length times the cost of the cell entered, or times the mean of its two cells. A function
        `f(here, there, length)` takes the place of `cost`: given numpy indices for the cells left and entered by one
        kind of move, it returns those steps' whole costs, with `inf` for forbidden.
    moves : {"hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q"} or list of offsets, optional
        In place of `diagonal`: hexagons, whose odd or even rows are shifted right or columns shifted down; or moves
        that need only their landing cell open.
    wrap : bool, or one for each axis
        Whether a step off one edge comes in at the other.
    links : list of (from, to, cost), optional
        One-way steps between any two cells, such as portals and stairs.

    Examples
    --------
    >>> Maze([[0, 1, 0], [0, 0, 0]]).solve((0, 0), (0, 2)).steps
    4
    """

    __module__ = "mazefast"

    def __init__(
        self,
        grid: "ArrayLike | Maze | None",
        *,
        cost: ArrayLike | None = None,
        diagonal: Diagonal | None = None,
        start: ArrayLike | None = None,
        goal: ArrayLike | None = None,
        spacing: ArrayLike | None = None,
        step_cost: str | Callable[[Any, Any, float], ArrayLike] = ENTERED,
        moves: str | ArrayLike | None = None,
        wrap: ArrayLike = NO_WRAP,
        links: Iterable[tuple[ArrayLike, ArrayLike, float]] | None = None,
    ) -> None:
        options = diagonal, spacing, step_cost, moves, wrap, links
        if isinstance(grid, Maze):
            marks, origin = grid._marks, grid._origin
            if callable(step_cost):  # it may ask things of that maze, so it is called with no lock held
                terrain = grid._shared.look(lambda now: replace(now, ground=now.ground.copy()))
                terrain = copy_with(terrain, cost, *options)
            else:
                terrain = grid._shared.look(copy_with, cost, *options)
        else:
            terrain, marks, origin = terrain_with(grid, cost, *options), (None, None), NO_FILE
        first = marks[0] if start is None else check_ends(start, "start", terrain)
        last = marks[1] if goal is None else check_ends(goal, "goal", terrain)
        self._shared, self._marks, self._as_read = SharedMap(terrain), (first, last), origin

    @staticmethod
    def _on(terrain: Terrain, marks: Marks, origin: Origin) -> "Maze":
        maze = Maze.__new__(Maze)
        maze._shared, maze._marks, maze._as_read = SharedMap(terrain), marks, origin
        return maze

    def solve(
        self,
        start: ArrayLike | None = None,
        goal: ArrayLike | None = None,
        *,
        method: str = "auto",
        order: str = DEFAULT_ORDER,
        trace: bool = False,
        closest: bool = False,
    ) -> Solution:
        """Find a path from a start to a goal, at a cost in proportion to what the search explores.

        Parameters
        ----------
        start, goal, method, order, trace, closest
            As in `mazefast.solve`.

        Returns
        -------
        Solution

        Examples
        --------
        >>> generate(3, 3, seed=1).solve(method="dfs").found
        True
        """
        if method == "auto" and order is DEFAULT_ORDER and not (trace or closest):
            plain = self._shared.read_pair(kernels.search_plain, start, goal)
            if plain is not None:  # the usual case, in half the time of the general way
                made = blank(Solution)
                made.found, made._path, made.cost, made.method, made._edits, made._ends = plain
                made.trace, made._maze = None, self
                return made
        maze = self if self._as_read.outside is None else self._reaching(start, goal)
        return maze._shared.read(maze._solve, Question(start, goal, method, order, trace, closest))

    def _reaching(self, start: ArrayLike | None, goal: ArrayLike | None) -> "Maze":
        """This maze; or, if it is a picture's and these ends are outside its outline, a copy with ways in from them."""
        if (outside := self._origin.outside) is None or not len(ends := ends_among(outside, start, goal)):
            return self
        walls, terrain = with_approaches(self.walls, outside, ends), self._shared.terrain
        origin = replace(self._origin, outside=outside & walls)
        return Maze._on(build_terrain(walls, prices_of(terrain), terrain.rules), self._marks, origin)

    def _solve(self, space: Any, terrain: Terrain, question: Question) -> Solution:
        found, path, cost, ran, events, ends = answer(space, terrain, question, self._marks, self._as_read)
        return Solution(found, path, cost, ran, events, self, terrain.version, ends)

    def solve_many(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        paths: bool = True,
        workers: int | None = None,
        executor: Any = None,
    ) -> Solutions:
        """Find a cheapest path from each start to the goal in the same place.

        Parameters
        ----------
        starts, goals : list of (row, col)
            A single cell on either side is broadcast.
        paths : bool
            If false, only costs and numbers of steps are kept.
        workers : int, optional
            The number of threads, by default the cores that the process may use.
        executor : concurrent.futures.Executor or dask.distributed.Client, optional
            Where to run the queries instead, on a copy of the map.

        Returns
        -------
        Solutions

        Examples
        --------
        >>> Maze([[0, 0, 0]]).solve_many([(0, 0), (0, 1)], (0, 2)).cost.tolist()
        [2.0, 1.0]
        """
        version, pairs, chunks = solve_pairs(self._shared, starts, goals, paths, workers, executor)
        return Solutions(self, version, *pairs, paths, chunks)

    def field(
        self, cells: ArrayLike, *, limit: float | None = None, outward: bool = False, initial: ArrayLike | None = None
    ) -> Field:
        """Measure the cost from every cell to the nearest of some sources.

        Parameters
        ----------
        cells : (row, col), list of them, or mask of bools
            The sources. Those of a mask are taken in reading order.
        limit : float, optional
            The greatest cost wanted.
        outward : bool
            Measure journeys from the sources instead, which differ where there are costs.
        initial : float, or one for each source, optional
            The distance at which each source starts. It may be negative.

        Returns
        -------
        Field

        Examples
        --------
        >>> Maze([[0, 0, 0, 0]]).field((0, 0), limit=2).distance.tolist()
        [[0.0, 1.0, 2.0, inf]]
        """
        bound = math.inf if limit is None else check_number(limit, "limit", least=0 if initial is None else -math.inf)

        def measure(terrain: Terrain) -> Field:
            made = flood(terrain, cells, initial, bound, bool(outward))
            return Field(self, made, None if made.window == terrain.layout.whole else terrain.history)

        return self._shared.look(measure)

    def regions(self) -> NDArray[np.int32]:
        """Label the areas that this maze's moves connect.

        Returns
        -------
        ndarray of int32
            0 on walls, and 1 to n, in reading order, on the areas.

        Examples
        --------
        >>> Maze([[0, 1, 0]]).regions().tolist()
        [[1, 0, 2]]
        """
        return self._shared.look(lambda terrain: np.array(terrain.layout.plain(regions_of(terrain))))

    def prepare(self) -> "Maze":
        """Build what speeds up later queries with method "auto".

        Without costs that is an index, which lasts until the next `update`. With costs it is landmarks, which outlast
        edits but may be weakened by them.

        Returns
        -------
        Maze
            This maze.

        Examples
        --------
        >>> generate(20, 20, seed=1).prepare().solve((1, 1), (1, 1)).steps
        0
        """
        self._shared.improve(prepared)
        return self

    def update(self, where: Any, *, wall: ArrayLike | None = None, cost: ArrayLike | None = None) -> None:
        """Change walls or costs: all of them, or none. It waits for running queries, and holds back new ones.

        Parameters
        ----------
        where : (row, col), list of them, pair of slices, or mask of bools
            The cells to change.
        wall, cost : number or array_like, optional
            One value for all, one for each, or a whole map's to pick from.

        Examples
        --------
        >>> maze = Maze([[0, 0, 0]])
        >>> maze.update((0, 1), wall=True)
        >>> maze.solve((0, 0), (0, 2)).found
        False
        """
        if (edit := self._shared.edit(plan_edit, where, wall, cost)) and edit.prepare_again:
            self.prepare()

    def nearest_open(self, cell: ArrayLike) -> Cell:
        """Find the open cell nearest in a straight line. On a tie it is the first in reading order.

        Parameters
        ----------
        cell : (row, col)
            Any cell. If it is open, it is the answer.

        Returns
        -------
        tuple of int

        Examples
        --------
        >>> Maze([[1, 1, 0]]).nearest_open((0, 0))
        (0, 2)
        """
        return self._shared.look(nearest_open, as_cell(cell, "cell", self.shape))

    def inflated(self, radius: float | None = None, *, size: int | None = None) -> "Maze":
        """Make a maze for an agent that needs room.

        Parameters
        ----------
        radius : float, optional
            A cell stays open if a disc of this radius there is clear of every wall and of the edge.
        size : int, optional
            In place of `radius`: a square agent this many cells wide, placed by its top left cell.

        Returns
        -------
        Maze

        Examples
        --------
        >>> Maze([[0] * 3] * 3).inflated(1).walls.astype(int).tolist()
        [[1, 1, 1], [1, 0, 1], [1, 1, 1]]
        """
        if (radius is None) == (size is None):
            raise MazeError("inflated() takes either radius or size")
        if size is not None:
            return self._shared.look(self._inflated, walls_for_square, check_count(size, "size"))
        return self._shared.look(self._inflated, walls_for_disc, check_number(radius, "radius"))

    def _inflated(self, terrain: Terrain, walls_for: Callable[[Terrain, Any], Mask], extent: float) -> "Maze":
        roomy = build_terrain(walls_for(terrain, extent), prices_of(terrain), terrain.rules)
        start, goal = (_surviving(ends, roomy) for ends in from_openings(terrain, *self._marks))
        return Maze._on(roomy, (start, goal), replace(self._origin, openings=None, gaps=(), outside=None))

    def clearance(self) -> NDArray[np.float64]:
        """Measure how far each cell's center is from the nearest wall, or from the edge.

        Returns
        -------
        ndarray of float64
            The greatest radius at which `inflated` leaves each cell open; 0 on walls.

        Examples
        --------
        >>> Maze([[0] * 3] * 3).clearance()[1].tolist()
        [0.5, 1.5, 0.5]
        """
        return self._shared.look(clearance)

    def __getstate__(self) -> State:
        start, goal = self._marks
        return {**self._shared.look(terrain_state), **origin_state(self._origin), "start": start, "goal": goal}

    def __setstate__(self, state: State) -> None:
        self._shared, self._as_read = SharedMap(terrain_from(state)), origin_from(state)
        self._marks = state["start"], state["goal"]


def _surviving(ends: Ends | None, terrain: Terrain) -> Ends | None:
    """The end points that are still open. If none is they all stay, so that `solve` says they are on walls."""
    if ends is None:
        return None
    still_open = open_among(as_array(ends), terrain)
    return still_open if len(still_open) else ends
