"""`Maze`, a map that can be asked many times."""

from __future__ import annotations

import math
import weakref
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._backend import kernels
from ._check.arrays import read_only
from ._check.cells import as_public, parse_cells, refuse_set
from ._check.options import COST_MODELS, Links, MapOptions, StepCost
from ._check.search import DEFAULT_ORDER, USUAL_SEARCH, SearchOptions
from ._check.values import check_count, check_number, dimensions
from ._errors import MazeError, escaped
from ._grid.codes import Cell, Diagonal, Mask
from ._grid.methods import Method
from ._grid.moves import DIAGONAL_OF_RULE
from ._grid.seams import Link
from ._map.build import copy_with, costs_as_doubles, map_from_arguments
from ._map.data_array import placed
from ._map.frame import Frame
from ._map.lock import SharedMap
from ._map.prepare import prepared, regions_of
from ._map.source import NO_FILE
from ._map.update import plan_edit
from ._map.view import DefaultEnds, MapView
from ._queries.agents.crowd import set_out
from ._queries.agents.plan import find_plan
from ._queries.clearance import clearance
from ._queries.ends import inflated, own_ends, with_default_ends
from ._queries.field import flood
from ._queries.inflation import nearest_fitting
from ._queries.lines import sight
from ._queries.lines.any_angle import shortest_line
from ._queries.lines.continuous import march
from ._queries.listing import Listing
from ._queries.many import check_batch, solve_on_executor, solve_on_threads
from ._queries.path import quick_path, resolve_and_find_path
from ._queries.rules.automaton import Automaton
from ._queries.rules.search import best_paths
from ._queries.stats import Stats, stats_of
from ._queries.stops import distances_between, tour
from ._results.base import Drawable, as_numpy
from ._results.best_paths import BestPaths
from ._results.continuous_field import ContinuousField
from ._results.crowd import Crowd
from ._results.field import Field
from ._results.plan import Plan
from ._results.polyline import Polyline
from ._results.solution import Solution, solution_of
from ._results.solutions import Solutions
from ._stored import State, map_state, maze_state, view_from
from ._threads import check_workers

REPORTED_OPTIONS = "diagonal_length", "spacing", "moves", "wrap", "links"  # by a maze's repr


class Maze(Drawable):
    """A grid, with its costs, its moves and its ends.

    It owns a copy of its data and reuses its work space, so a query costs only what it explores. It pickles.
    Threads may share it: queries run side by side, and an edit waits for them. With ``diagonal=True``, each thread
    also keeps up to about 32 MB of what earlier queries have scanned. No path depends on that.

    Parameters
    ----------
    grid : array_like, Maze or None
        Two or three axes, in which 0 is open and anything else is a wall. A Maze's own settings are overridden by
        any arguments. With None, `cost` gives the shape.
    cost : array_like, optional
        The cost of entering each cell, per unit of a step's length. `inf` is a wall.
    diagonal : {False, True, "cut", "squeeze"}, optional
        Allow diagonal steps. True keeps them clear of every wall's corner, "cut" lets them pass one corner, and
        "squeeze" lets them pass between two walls.
    start, goal : (row, col), list of them, or mask of bools, optional
        The ends that `solve` takes if it is given none.
    spacing : float, or one for each axis, optional
        A cell's size. Lengths of steps, radii and clearances are Euclidean, in these units.
    step_cost : {"entered", "mean"} or callable, optional
        A step costs its length times the cost of the cell entered; or, with "mean", times the mean of its two cells.

        A function ``f(here, there, length)`` takes the place of `cost`. It gets numpy indices for the cells left and
        entered by one kind of move. It returns those steps' whole costs, with `inf` for forbidden. Its results are
        kept, at 8 bytes for each cell and move. `update` then takes only walls. Where a raster's cells differ in
        size, `length` is an array too.
    moves : {"hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q"} or list of offsets, optional
        In place of `diagonal`. Hexagons have six neighbors one unit away. Their odd or even rows (r) are shifted
        right, or their columns (q) down.

        An offset needs only its landing cell open, and may span 32 cells along an axis. There may be 60 offsets,
        counting their opposites.
    wrap : bool, or one for each axis, optional
        Whether a step off one edge comes in at the other. Hexagons wrap across their shifted lines only if those are
        even in number.
    links : list of (from, to, cost), optional
        One-way steps between any two cells, such as portals and stairs. The cost is that step's whole cost, and a
        path lists both cells. With the usual moves, a cell may have at least 32 links.
    wall : value or list of them, optional
        The values of `grid` that are walls; all others are open. With no grid, the values of `cost` that are.
    diagonal_length : float, optional
        What a diagonal step counts as, from 1 to 2 straight ones, in place of the root of two. It needs `diagonal`,
        and square cells. In a volume it can only be 1.

    Examples
    --------
    Make it once, and ask it many times.

    >>> maze = Maze([[0, 1, 0],
    ...              [0, 0, 0]])
    >>> [maze.solve((0, 0), goal).steps for goal in ((1, 1), (0, 2))]
    [2, 4]

    A maze can be made from another. Here the edges are joined, and then a portal leads through the wall.

    >>> Maze(maze, wrap=True).solve((0, 0), (0, 2)).steps
    1
    >>> Maze(maze, links=[((0, 0), (0, 2), 0.5)]).solve((0, 0), (0, 2)).cost
    0.5

    In tcod's costs, 0 is a wall.

    >>> Maze(None, cost=[[1, 0, 1], [1, 5, 1]], wall=0).solve((0, 0), (0, 2)).cost
    8.0

    A knight crosses a chessboard in six moves.

    >>> knight = [(row, col) for row in (-2, -1, 1, 2) for col in (-2, -1, 1, 2) if abs(row) != abs(col)]
    >>> Maze([[0] * 8] * 8, moves=knight).solve((0, 0), (7, 7)).steps
    6

    With a function, the way up can cost more than the way down.

    >>> import numpy as np
    >>> height = np.array([[0, 10, 30]])
    >>> def effort(here, there, length):
    ...     return length + np.maximum(height[there] - height[here], 0)
    >>> hill = Maze(np.zeros((1, 3)), step_cost=effort)
    >>> hill.solve((0, 0), (0, 2)).cost, hill.solve((0, 2), (0, 0)).cost
    (32.0, 2.0)
    """

    __module__ = "mazefast"
    _kind = "maze"
    _shared: SharedMap
    _cached_walls: tuple[int, Mask] | None = None  # with the version that they were read from
    _cached_copy: tuple[int, weakref.ref[Maze]] | None = None  # likewise, of `_unprepared`

    def __init__(
        self,
        grid: ArrayLike | Maze | None,
        *,
        cost: ArrayLike | None = None,
        diagonal: Diagonal | None = None,
        start: ArrayLike | None = None,
        goal: ArrayLike | None = None,
        spacing: ArrayLike | None = None,
        step_cost: StepCost | None = None,
        moves: str | ArrayLike | None = None,
        wrap: ArrayLike | None = None,
        links: Links | None = None,
        wall: ArrayLike | None = None,
        diagonal_length: float | None = None,
    ) -> None:
        view = self._view_of(
            grid, MapOptions(cost, diagonal, spacing, step_cost, moves, wrap, links, wall, diagonal_length)
        )
        self._shared = SharedMap(with_default_ends(view, start, goal))

    @staticmethod
    def _view_of(grid: Any, options: MapOptions) -> MapView:
        """Build a map of its own from an array, or from another maze."""
        if not isinstance(grid, Maze):
            options, frame = placed(grid, options)
            return MapView(map_from_arguments(grid, options), replace(NO_FILE, frame=frame) if frame else NO_FILE)
        options, frame = placed(None, options, grid.frame)
        if callable(options.step_cost):  # It may ask things of that maze, so it is called on a copy, with no lock held.
            view = grid._shared.read(lambda it: it.on(replace(it.grid_map, open_bits=it.grid_map.open_bits.copy())))
            view = view.on(copy_with(view.grid_map, options))
        else:
            view = grid._shared.read(lambda it: it.on(copy_with(it.grid_map, options)))
        return view if frame is grid.frame else replace(view, source_as_read=replace(view.source, frame=frame))

    @staticmethod
    def _on(view: MapView) -> Maze:
        """Make the maze that owns a view's map."""
        maze = Maze.__new__(Maze)
        maze._shared = SharedMap(view)
        return maze

    def _owner_of(self, view: MapView) -> Maze:
        """Return this maze, unless `resolve_ends` made a map of its own for an end outside the picture."""
        return self if view.grid_map.layout is self._shared.grid_map.layout else Maze._on(view)

    @property
    def shape(self) -> Cell:
        """The number of cells along each axis."""
        return self._shared.grid_map.layout.shape

    @property
    def walls(self) -> Mask:
        """A read-only array, true on walls and on cells that cost `inf`, as they were when it was asked for."""
        cached = self._cached_walls
        if cached is None or cached[0] != self._shared.grid_map.version:
            cached = self._cached_walls = self._shared.read(
                lambda view: (view.grid_map.version, read_only(view.walls()))
            )
        return cached[1]

    @property
    def cost(self) -> NDArray[np.float64] | None:
        """A read-only float64 array of the costs, which follows updates; or None.

        Costs of another type are converted, and the copy lasts only while you hold it. To index it often, hold it.
        """
        costs = self._shared.between_edits(costs_as_doubles)
        return None if costs is None else read_only(costs)

    @property
    def diagonal(self) -> Diagonal:
        """The rule for diagonal steps."""
        return DIAGONAL_OF_RULE[self._shared.grid_map.movement.diagonal_rule]

    @property
    def diagonal_length(self) -> float | None:
        """What a diagonal step counts as, in straight ones; None if it has its true length."""
        return self._shared.grid_map.movement.diagonal_in_steps

    @property
    def spacing(self) -> tuple[float, ...]:
        """A cell's size along each axis. Where a raster's cells differ in size, it is that of the middle one."""
        return self._shared.grid_map.moves.spacing

    @property
    def step_cost(self) -> str:
        """How a step is priced: "entered", "mean", or "function" if by one. Only that function's results are kept."""
        names = {model: name for name, model in COST_MODELS.items()}
        return names.get(self._shared.grid_map.movement.cost_model, "function")

    @property
    def moves(self) -> str | list[Cell] | None:
        """The layout of hexagons or the list of offsets, if either was given."""
        movement = self._shared.grid_map.movement
        return movement.hexagons.name if movement.hexagons else list(movement.offsets or ()) or None

    @property
    def wrap(self) -> tuple[bool, ...] | bool:
        """Whether each axis wraps; False if none does."""
        return self._shared.grid_map.movement.wrap or False

    @property
    def links(self) -> list[Link] | None:
        """The (from, to, cost) of each link, if there are any."""
        return list(self._shared.grid_map.movement.links) or None

    @property
    def start(self) -> Cell | list[Cell] | None:
        """The start that `solve` takes if given none: marked, or else an opening in the outer wall."""
        return as_public(self._ends()[0])

    @property
    def goal(self) -> Cell | list[Cell] | None:
        """The goal that `solve` takes if given none."""
        return as_public(self._ends()[1])

    @property
    def frame(self) -> Frame | None:
        """For a ROS map or a raster, the `Frame` that converts between the world and cells; otherwise None."""
        return self._shared.source.frame

    @property
    def reading(self) -> str | None:
        """How its file or text was read, with each guess; None if it came from an array."""
        return escaped(self._shared.source.summary) or None

    def __repr__(self) -> str:
        grid_map = self._shared.grid_map
        extras = [("with costs", grid_map.costs), (f"diagonal={self.diagonal!r}", self.diagonal)]
        extras += [(f"with {name}", getattr(grid_map.movement, name)) for name in REPORTED_OPTIONS]
        return f"<Maze {', '.join([dimensions(self.shape), *(words for words, value in extras if value)])}>"

    def __str__(self) -> str:
        return self._as_text() or repr(self)

    def solve(
        self,
        start: ArrayLike | None = None,
        goal: ArrayLike | None = None,
        *,
        method: Method = "auto",
        order: str = DEFAULT_ORDER,
        trace: bool = False,
        closest: bool = False,
        rules: Automaton | None = None,
    ) -> Solution:
        """Find a path from a start to a goal, at a cost in proportion to what the search explores.

        Parameters
        ----------
        start, goal, method, order, trace, closest, rules
            As in `mazefast.solve`.

        Returns
        -------
        Solution

        Examples
        --------
        A generated maze has its own ends. Depth-first search finds a way between them, but not the shortest.

        >>> maze = generate(8, 16, seed=3, loops=0.6)
        >>> maze.solve().steps, maze.solve(method="dfs").steps
        (52, 56)

        Give one end, and the other stays the maze's own.

        >>> maze.solve((15, 1)).path[-1].tolist() == list(maze.goal)
        True
        """
        source, answer = self._shared.source, None
        if method == "auto" and order is DEFAULT_ORDER and rules is None and not (trace or closest):
            options = USUAL_SEARCH
            if source.unsure is None:
                answer = self._shared.read(kernels.search, start, goal)  # It declines odd ends.
        else:
            options = SearchOptions(method, order, bool(trace), bool(closest), rules)
            if source.unsure is None:
                answer = self._shared.read(quick_path, start, goal, options)
        # An answer that may rest on a reader's guess takes the long way, on which it is checked.
        if answer is not None and (answer.found or (source.picture is None and not source.doubt)):
            return solution_of(self, answer)
        view, answer = self._shared.read(resolve_and_find_path, start, goal, options)
        return solution_of(self._owner_of(view), answer)

    def paths(
        self, start: ArrayLike | None = None, goal: ArrayLike | None = None, *, order: str = DEFAULT_ORDER
    ) -> Iterator[Solution]:
        """List every path that repeats no cell, one at a time, as recursive backtracking would find them.

        Parameters
        ----------
        start, goal
            As in `mazefast.solve`. A path ends at the first goal that it meets.
        order : str
            The order in which to try N, E, S and W.

        Returns
        -------
        iterator of Solution

        Notes
        -----
        There may be far too many to list: an open square of 7 x 7 has 575,780,564. But the wait for the next one is
        never longer than a search of the whole map. The maze may not be updated meanwhile.

        Examples
        --------
        A rat looks for every way through, and tries down, left, right and up in turn.

        >>> cage = Maze([[1, 0, 0], [1, 1, 0], [1, 1, 1]], wall=0)
        >>> [path.directions("URDL") for path in cage.paths((0, 0), (2, 2), order="SWEN")]
        ['DDRR', 'DRDR']
        """
        listing = self._shared.read(Listing, start, goal, order)
        batches = iter(lambda: self._shared.read(listing.take), [])
        return map(solution_of, repeat(self._owner_of(listing.view)), chain.from_iterable(batches))

    def best_paths(
        self, start: ArrayLike | None = None, goal: ArrayLike | None = None, *, rules: Automaton | None = None
    ) -> BestPaths:
        """Count the cheapest paths, and mark every cell that lies on one.

        Parameters
        ----------
        start, goal, rules
            As in `mazefast.solve`.

        Returns
        -------
        BestPaths

        Raises
        ------
        MazeError
            If the maze has `links`, or if a cheapest path can go round a cycle that costs nothing. The error then names
            a cell on the cycle.

        Notes
        -----
        Two ways to a cell tie if their costs differ by no more than one part in 10**11. That covers rounding in
        float64. It does not in float32, where 0.1 + 0.2 differs from 0.3 by more.

        Examples
        --------
        Of the six shortest ways across a square, two have only one turn.

        >>> square = Maze([[0] * 3] * 3)
        >>> [square.best_paths((0, 0), (2, 2), rules=each).count for each in (None, rules.turns(1))]
        [6, 2]
        """
        view, answer = self._shared.read(best_paths, start, goal, rules)
        return BestPaths._from(self._owner_of(view), answer)

    def distances(self, cells: ArrayLike) -> NDArray[np.float64]:
        """Measure the cost from each of some cells to each other.

        Parameters
        ----------
        cells : list of (row, col)
            Open cells.

        Returns
        -------
        ndarray of float64
            At `[i, j]`, the cost from cell `i` to cell `j`, or `inf`.

        Notes
        -----
        For each row it makes a field or searches each pair, whichever should be quicker.

        Examples
        --------
        A step pays for the cell that it enters, so the way there and the way back may differ.

        >>> Maze(None, cost=[[1, 1, 5]]).distances([(0, 0), (0, 2)]).tolist()
        [[0.0, 6.0], [2.0, 0.0]]
        """
        return self._shared.read(distances_between, cells, "cells")

    def tour(self, stops: ArrayLike, *, closed: bool = False) -> Solution:
        """Find the cheapest path that begins at the first stop and visits all the others.

        Parameters
        ----------
        stops : list of (row, col)
            At most 20.
        closed : bool
            Whether it must come back to the first.

        Returns
        -------
        Solution
            Its `order` lists the stops as they are visited. It is false if some stop cannot be visited.

        Notes
        -----
        The order is exact, by the Held-Karp algorithm. Twenty stops take a few seconds and 200 MB.

        Examples
        --------
        From column 2 it pays to fetch the near stop first. A closed tour costs the same either way round.

        >>> street, stops = Maze([[0] * 9]), [(0, 2), (0, 8), (0, 0)]
        >>> trip = street.tour(stops)
        >>> trip.order, trip.steps
        ([0, 2, 1], 10)
        >>> street.tour(stops, closed=True).steps
        16
        """
        return Solution._from(self, self._shared.read(tour, stops, bool(closed)))

    def solve_many(
        self,
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        method: Method = "auto",
        order: str = DEFAULT_ORDER,
        trace: bool = False,
        closest: bool = False,
        rules: Automaton | None = None,
        paths: bool = True,
        workers: int | None = None,
        executor: Any = None,
    ) -> Solutions:
        """Find a path from each start to the goal that has the same index.

        Parameters
        ----------
        starts, goals : list of (row, col), or mask of bools
            A single cell on either side is broadcast.
        method, order, trace, closest, rules
            As in `mazefast.solve`.
        paths : bool
            If false, only costs and numbers of steps are kept.
        workers : int, optional
            The number of threads, by default the cores that the process may use.
        executor : concurrent.futures.Executor or dask.distributed.Client, optional
            Where to run the queries instead, on a copy of the map.

        Returns
        -------
        Solutions
            The same for any number of workers.

        Notes
        -----
        Every end is checked before any search begins.

        An executor is sent two chunks of queries for each worker, each with a copy of the map and its index. A Dask
        client is sent the map only once, and need have no workers yet.

        Examples
        --------
        Three units head for one goal, and the last is walled off.

        >>> answers = Maze([[0, 0, 0, 1, 0]]).solve_many([(0, 0), (0, 1), (0, 4)], (0, 2))
        >>> answers.cost.tolist()
        [2.0, 1.0, inf]
        >>> [answer.path.tolist() for answer in answers if answer]
        [[[0, 0], [0, 1], [0, 2]], [[0, 1], [0, 2]]]
        """
        queries, count = (
            (starts, goals, SearchOptions(method, order, bool(trace), bool(closest), rules), bool(paths)),
            check_workers(workers),
        )
        if executor is None:
            answer = self._shared.read(lambda view: solve_on_threads(view, check_batch(view, *queries), count))
        else:
            state, batch = self._shared.read(lambda view: (map_state(view.grid_map), check_batch(view, *queries)))
            answer = solve_on_executor(state, batch, count, executor)
        return Solutions._from(self, answer)

    def field(
        self, cells: ArrayLike, *, limit: float | None = None, outward: bool = False, initial: ArrayLike | None = None
    ) -> Field:
        """Measure the cost from every cell to the nearest of some sources.

        Parameters
        ----------
        cells : (row, col), list of them, or mask of bools
            The sources. Those of a mask are taken in reading order. With none, every distance is `inf`.
        limit : float, optional
            The greatest cost wanted.
        outward : bool
            Measure journeys from the sources instead, which differ where there are costs or one-way steps.
        initial : float or array_like, optional
            The distance at which each source starts: one for all, one for each, or a whole map's to pick from. It may
            be negative.

        Returns
        -------
        Field

        Notes
        -----
        A small `limit` costs about what it reaches. `Field.reached`, `Field.step_from` and `Field.path_from` then make
        no array of the whole map.

        After `update`, `Field.refresh` is far quicker than a new field.

        Examples
        --------
        Each cell goes to the nearer of two exits.

        >>> hall, exits = Maze([[0] * 6]), [(0, 0), (0, 5)]
        >>> field = hall.field(exits)
        >>> field.distance.tolist(), field.nearest.tolist()
        ([[0.0, 1.0, 2.0, 2.0, 1.0, 0.0]], [[0, 0, 0, 1, 1, 1]])

        A queue at the first exit sends more of them to the second.

        >>> hall.field(exits, initial=[2, 0]).nearest.tolist()
        [[0, 0, 1, 1, 1, 1]]

        A unit with three points to spend can reach these cells.

        >>> Maze(None, cost=[[2, 1, 1, 3, 1]]).field((0, 2), limit=3, outward=True).reached.tolist()
        [[0, 0], [0, 1], [0, 2], [0, 3]]
        """
        bound = math.inf if limit is None else check_number(limit, "limit", least=0 if initial is None else -math.inf)
        return Field._from(self, self._shared.read(flood, cells, initial, bound, bool(outward)))

    def solve_any_angle(self, start: ArrayLike | None = None, goal: ArrayLike | None = None) -> Polyline:
        """Find the exact shortest route of straight lines, on a flat map without costs.

        Walls are squares. A line may touch them, but may not pass between two that meet at a point.

        Parameters
        ----------
        start, goal : (row, col) or list of them, optional
            As in `solve`. The route joins their centers.

        Returns
        -------
        Polyline

        Notes
        -----
        It is A* on the visibility graph of the walls' corners. What each corner sees is kept until the next edit, so
        later queries are quicker. That takes at most 100 MB for each thread.

        For clearance, use `inflated`. A line may run along the edge of an open cell, so add 0.71 of a cell to the
        radius.

        References
        ----------
        Lozano-Pérez and Wesley, "An Algorithm for Planning Collision-Free Paths Among Polyhedral Obstacles",
        Communications of the ACM, October 1979.

        Examples
        --------
        On open ground the route is one leg, where steps would add up to 7.

        >>> yard = Maze([[0] * 5] * 4)
        >>> yard.solve_any_angle((0, 0), (3, 4))
        <Polyline: 1 leg, cost 5>

        It bends at the corners of walls, which lie at halves.

        >>> yard.update([(1, 2), (2, 2), (3, 2)], wall=True)
        >>> yard.solve_any_angle((3, 0), (3, 4)).points.tolist()
        [[3.0, 0.0], [0.5, 1.5], [0.5, 2.5], [3.0, 4.0]]
        """
        view, answer = self._shared.read(shortest_line, start, goal)
        return Polyline._from(self._owner_of(view), answer)

    def continuous_field(self, cells: ArrayLike, *, limit: float | None = None) -> ContinuousField:
        """Measure the cost from every cell to the nearest of some sources, along lines in any direction.

        It goes by `cost`, `spacing` and the walls, whatever `diagonal` is and whether steps are "entered" or "mean".
        It refuses a `step_cost` function, `moves`, `wrap` and `links`, for which there is `field`.

        Parameters
        ----------
        cells : (row, col), list of them, or mask of bools
            The sources.
        limit : float, optional
            The greatest cost wanted.

        Returns
        -------
        ContinuousField

        Notes
        -----
        It solves the eikonal equation, on eight triangles around each cell of a flat map. A line pays for the ground
        that it covers, so the cost is the same both ways. The field is nowhere above that of steps with
        ``diagonal=True`` and ``step_cost="mean"``.

        The greatest cost must lie between 1e-100 and 1e100. With costs, a `limit` saves no time on cells whose diagonal
        is over twice their shortest side.

        References
        ----------
        Tsitsiklis, "Efficient Algorithms for Globally Optimal Trajectories", IEEE Transactions on Automatic Control
        40(9), 1995.

        Examples
        --------
        The true distance is 50. A field of eight-way steps is 5% too high.

        >>> maze = Maze([[0] * 41] * 31, diagonal=True)
        >>> [round(float(make((0, 0)).distance[30, 40]), 1) for make in (maze.continuous_field, maze.field)]
        [50.2, 52.4]
        """
        bound = math.inf if limit is None else check_number(limit, "limit")
        return ContinuousField._from(self, self._shared.read(march, cells, bound))

    def sees(self, a: ArrayLike, b: ArrayLike) -> bool | Mask:
        """Say whether the straight line between the centers of two cells is clear, as `solve_any_angle` has it.

        Parameters
        ----------
        a, b : (row, col) or list of them
            Lists are taken in pairs, and a single cell is broadcast. A wall neither sees nor is seen.

        Returns
        -------
        bool, or an array of them

        Notes
        -----
        Sight is symmetric. It needs a flat map of squares that does not wrap, and goes by the walls alone.

        Examples
        --------
        The wall hides the far end of the top row. A line that only touches its corner is clear.

        >>> Maze([[0, 1, 0],
        ...       [0, 0, 0]]).sees((0, 0), [(0, 2), (1, 1)]).tolist()
        [False, True]
        """
        return self._shared.read(sight.sees, a, b)

    def visible(self, cell: ArrayLike, radius: float | None = None, *, walls: bool = False) -> Mask:
        """Mark every cell that a cell `sees`.

        Parameters
        ----------
        cell : (row, col)
            An open cell.
        radius : float, optional
            How far it sees, in the units of `spacing`.
        walls : bool
            Also mark each wall that light from the cell's center falls on, if only at a corner.

        Returns
        -------
        ndarray of bool

        Examples
        --------
        A pillar casts a shadow, and is seen itself only with `walls`.

        >>> room = Maze([[0, 0, 0, 0, 0],
        ...              [0, 0, 1, 0, 0],
        ...              [0, 0, 0, 0, 0]])
        >>> print(room.visible((1, 0)).astype(int))
        [[1 1 1 1 0]
         [1 1 0 0 0]
         [1 1 1 1 0]]
        >>> room.visible((1, 0), walls=True)[1].tolist()
        [True, True, True, False, False]
        """
        return self._shared.read(sight.visible, cell, radius, bool(walls))

    def solve_agents(
        self, starts: ArrayLike, goals: ArrayLike, *, improve: int = 0, seed: int = 0, time_limit: float | None = 10
    ) -> Plan:
        """Plan how many agents reach their goals, so that no two share a cell, swap cells or cross diagonals.

        Parameters
        ----------
        starts, goals : list of (row, col)
            One for each agent, all different.
        improve : int
            Rounds of refinement. The first plan is quick but wasteful. Each round routes a few agents again, and never
            makes the plan worse. With costs, an agent keeps to the cells of its route and of its cheapest way.
        seed : int
            The same call and seed give the same plan, on the same back end.
        time_limit : float or None
            Seconds after which to stop, with the best plan so far or with none.

        Returns
        -------
        Plan

        Raises
        ------
        EndpointError
            If two agents have the same start or goal. It gives their numbers.

        Notes
        -----
        The first plan comes from LaCAM, and refinement is large neighborhood search. The plan is not always the
        cheapest.

        Given time, the search finds a plan or proves that there is none. A goal out of reach is told at once. Any other
        proof tries every arrangement of the agents, so it ends only on tiny problems. Crowded corridors one cell wide
        are the slow case.

        References
        ----------
        Okumura, "LaCAM: Search-Based Algorithm for Quick Multi-Agent Pathfinding", AAAI 2023.
        https://doi.org/10.1609/aaai.v37i10.26377

        Li, Chen, Harabor, Stuckey and Koenig, "Anytime Multi-Agent Path Finding via Large Neighborhood Search", IJCAI
        2021. https://doi.org/10.24963/ijcai.2021/568

        Examples
        --------
        To pass in a corridor, one agent steps into the alcove. Without the alcove they cannot.

        >>> ends = [(0, 0), (0, 2)]
        >>> Maze([[0, 0, 0], [1, 0, 1]]).solve_agents(ends, ends[::-1]).found
        True
        >>> Maze([[0, 0, 0]]).solve_agents(ends, ends[::-1]).reason
        'impossible: the agents cannot get past each other'
        """
        return Plan._from(self, self._shared.read(find_plan, starts, goals, improve, seed, time_limit))

    def crowd(self, starts: ArrayLike, goals: ArrayLike, *, seed: int = 0, lanes: bool = False) -> Crowd:
        """Set out agents that move one tick at a time, while their goals and the walls may change.

        Parameters
        ----------
        starts : list of (row, col)
            One for each agent, all different. There may be none.
        goals : (row, col) or list of them
            One for all, or one for each. They may coincide.
        seed : int
            The same calls and seed give the same steps.
        lanes : bool
            Rows and columns alternate in direction, and a step against one counts as three. Even rows run east, and
            even columns south. It helps most in narrow aisles.

        Returns
        -------
        Crowd

        Notes
        -----
        Each tick is one of priority inheritance with backtracking (PIBT). An agent that blocks another for good
        backs out past it, and a small group that still makes no progress follows a plan. A crowd never collides.
        `Crowd.stalled` shows a jam that nothing clears. Agents with one goal share one table of distances.

        An agent whose goal is out of reach waits, and gives way to others. An agent on a cell that becomes a wall steps
        off it as soon as it can.

        References
        ----------
        Okumura, Machida, Défago and Tamura, "Priority Inheritance with Backtracking for Iterative Multi-agent Path
        Finding", IJCAI 2019. https://doi.org/10.24963/ijcai.2019/76

        Examples
        --------
        Two agents wait behind a door, and go on when it opens. These are their columns.

        >>> hall = Maze([[0, 0, 1, 0, 0]])
        >>> pair = hall.crowd([(0, 0), (0, 1)], [(0, 3), (0, 4)])
        >>> pair.step()[:, 1].tolist()
        [0, 1]
        >>> hall.update((0, 2), wall=False)
        >>> [pair.step()[:, 1].tolist() for tick in range(3)]
        [[1, 2], [2, 3], [3, 4]]
        """
        return Crowd._from(self, self._shared.read(set_out, starts, goals, seed, bool(lanes)))

    def regions(self) -> NDArray[np.int32]:
        """Label the areas that this maze's moves connect. A one-way move connects its two cells.

        Returns
        -------
        ndarray of int32
            0 on walls, and 1 to n, in reading order, on the areas.

        Examples
        --------
        Two cells that meet at a point are one area only if a step may squeeze between the walls.

        >>> grid = [[0, 1],
        ...         [1, 0]]
        >>> Maze(grid).regions().tolist(), Maze(grid, diagonal="squeeze").regions().tolist()
        ([[1, 0], [0, 2]], [[1, 0], [0, 1]])
        """
        return self._shared.read(lambda view: np.array(view.grid_map.layout.unpadded(regions_of(view.grid_map))))

    def prepare(self) -> Maze:
        """Build what speeds up later queries. Their answers stay exact.

        Queries between unconnected regions then return at once, until the next edit.
        A second call on an unchanged map does nothing.
        It pays after some hundreds or thousands of queries; the benchmark has the figures.

        Returns
        -------
        Maze
            This maze.

        Notes
        -----
        The compiled back end also builds an index or landmarks, where they pay. No other call builds them.

        **An index** is for a flat map of square cells with no costs, `moves`, `wrap` or `links`. It serves "auto" with
        one start, one goal and no trace. It is a contraction hierarchy on a subgoal graph, with hub labels if they fit
        256 MB. An `update` drops it until the next call. There is no index:

        - where paths are nearly straight, as among scattered walls that cover under a fifth of the map;
        - where there are over 8 million corners of walls, or thousands that all see each other;
        - where the build has left too much undone after some seconds.

        **Landmarks** are for a map with costs, or a flat one with oblong cells, from 32 cells a side to 2**25 cells.
        They take 32 bytes for each cell, and serve "auto" and "astar" with no trace. They are kept only if they save
        work on a few sample queries, which on a long or winding map they do not.

        Queries with landmarks stay fast after you add walls or raise costs. An opened wall or a lowered cost weakens
        the landmarks, until you undo it or prepare again. Past 512 such cells they are dropped. Opening a wall at a
        link or a wrapped edge also drops them.

        References
        ----------
        Uras, Koenig and Hernández, "Subgoal Graphs for Optimal Pathfinding in Eight-Neighbor Grids", ICAPS 2013.

        Uras and Koenig, "Understanding Subgoal Graphs by Augmenting Contraction Hierarchies", IJCAI 2018.

        Examples
        --------
        Prepare a level once, when it is loaded. Only the time of its queries changes.

        >>> level = generate(50, 50, seed=1, loops=0.2)
        >>> level.solve().cost == level.prepare().solve().cost
        True
        """
        self._shared.swap(prepared)
        return self

    def update(self, where: Any, *, wall: ArrayLike | None = None, cost: ArrayLike | None = None) -> None:
        """Change walls or costs: all of them, or none. It takes time in proportion to the cells given.

        It waits for running queries, and holds back new ones. It may drop or weaken what `prepare` built.

        Parameters
        ----------
        where : (row, col), list of them, slice for each axis, or mask of bools
            The cells to change.
        wall, cost : number or array_like, optional
            One value for all, one for each, or a whole map's to pick from. A masked value makes a wall.

        Examples
        --------
        Build a wall down the middle column, and open a door in it.

        >>> import numpy as np
        >>> maze = Maze(None, cost=np.ones((3, 3)))
        >>> maze.update(np.s_[:, 1], wall=True)
        >>> maze.solve((0, 0), (0, 2)).found
        False
        >>> maze.update((2, 1), wall=False)
        >>> maze.solve((0, 0), (0, 2)).cost
        6.0

        Then make two cells on the way muddy.

        >>> maze.update([(1, 0), (1, 2)], cost=5)
        >>> maze.solve((0, 0), (0, 2)).cost
        14.0
        """
        self._shared.edit(plan_edit, where, wall, cost)

    def nearest_open(self, cell: ArrayLike) -> Any:
        """Find the open cell nearest in a straight line. On a tie it is the first in reading order.

        That line goes by `spacing`, but not by wrapping or the shift of hexagons. Where a raster's cells differ in
        size, it goes by their size at `cell`. On an `inflated` maze it never crosses a real wall.

        Parameters
        ----------
        cell : (row, col), or list of them
            Any cell. If it is open, it is the answer.

        Returns
        -------
        tuple of int; or, for a list, ndarray of int32

        Examples
        --------
        A click on a wall is no end for a path, but the floor beside it is.

        >>> maze = Maze([[1, 1, 0, 0]])
        >>> maze.solve(maze.nearest_open((0, 0)), (0, 3)).path.tolist()
        [[0, 2], [0, 3]]
        """
        refuse_set(cell, "cell")
        cells = parse_cells(cell, "cell", self.shape)
        found = self._shared.read(
            lambda view: [nearest_fitting(view, tuple(each)) for each in np.atleast_2d(cells).tolist()]
        )
        return found[0] if cells.ndim == 1 else np.array(found, np.int32).reshape(cells.shape)

    def inflated(self, radius: float | None = None, *, size: int | None = None) -> Maze:
        """Make a maze for an agent that needs room. It takes no hexagons.

        Parameters
        ----------
        radius : float, optional
            A cell stays open if a disc of this radius there is clear of every wall and of the edge.
        size : int, optional
            In place of `radius`: a square agent this many cells wide, placed by its top left cell.

        Returns
        -------
        Maze
            A step there pays the highest cost under the agent. It remembers the real walls, for `nearest_open`.

        Examples
        --------
        The gap in this wall is one cell wide. A disc of radius 0.5 just fits through, and a larger one does not.

        >>> rooms = Maze([[0, 0, 0, 1, 0, 0, 0],
        ...               [0, 0, 0, 0, 0, 0, 0],
        ...               [0, 0, 0, 1, 0, 0, 0]])
        >>> [rooms.inflated(radius).solve((1, 1), (1, 5)).found for radius in (0.5, 0.6)]
        [True, False]

        A unit of 2 x 2 cells may have its top left cell only on these zeros.

        >>> print(rooms.inflated(size=2).walls.astype(int))
        [[0 0 1 1 0 0 1]
         [0 0 1 1 0 0 1]
         [1 1 1 1 1 1 1]]
        """
        if (radius is None) == (size is None):
            raise MazeError("inflated() takes either radius or size")
        if size is not None:
            return Maze._on(self._shared.read(inflated, None, check_count(size, "size")))
        return Maze._on(self._shared.read(inflated, check_number(radius, "radius"), None))

    def stats(self) -> Stats:
        """Count the rooms, dead ends and junctions, and the decisions on the way from the start to the goal.

        Returns
        -------
        Stats

        Examples
        --------
        The one junction is the one decision: go down, or on into the dead end.

        >>> parse(["S..",
        ...        "#.#",
        ...        "#.E"]).stats()
        Stats(rooms=6, dead_ends=3, junctions=1, steps=4, turns=2, decisions=1, difficulty=1.2)
        """
        return self._shared.read(stats_of)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        """The walls, so that ``plt.imshow(maze)`` works."""
        return as_numpy(self.walls, dtype, copy)

    def clearance(self) -> NDArray[np.float64]:
        """Measure how far each cell's center is from the nearest wall, or from the edge. It takes no hexagons.

        Returns
        -------
        ndarray of float64
            The greatest radius at which `inflated` leaves each cell open; 0 on walls.

        References
        ----------
        Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled Functions", Theory of Computing 8, 2012.

        Examples
        --------
        >>> hall = Maze([[0] * 5] * 3)
        >>> hall.clearance()[1].tolist()
        [0.5, 1.5, 1.5, 1.5, 0.5]

        Turn it into a cost, and a path keeps to the middle.

        >>> print(to_text(Maze(hall, cost=1 / (1 + hall.clearance())).solve((1, 0), (0, 3))))
        ---E-
        S...-
        -----
        """
        return self._shared.read(lambda view: clearance(view.grid_map))

    def _walls(self) -> Mask:
        return self._shared.read(MapView.walls)

    def _ends(self) -> DefaultEnds:
        return self._shared.read(own_ends)

    def _unprepared(self) -> Maze:
        """Return the maze that a result is pickled with: this one, or a copy without its index and its landmarks.

        The results in one pickle all get the same copy, so it is stored once.
        """
        grid_map, cached = self._shared.grid_map, self._cached_copy
        if grid_map.index is None and grid_map.landmarks is None:
            return self
        if cached is None or cached[0] != grid_map.version or (copy := cached[1]()) is None:
            copy = Maze._on(view_from(self.__getstate__() | {"prepared": False, "landmarks": None}))
            self._cached_copy = grid_map.version, weakref.ref(copy)
        return copy

    def __getstate__(self) -> State:
        return self._shared.read(maze_state)

    def __setstate__(self, state: State) -> None:
        self._shared = SharedMap(view_from(state))
