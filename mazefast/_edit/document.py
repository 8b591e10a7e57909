"""The maze that a state of the editor stands for: the file as it is read, with the strokes painted on it."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np

from .._check.values import dimensions
from .._errors import FormatError, MazeError
from .._grid.moves import CORNERS
from .._internal import ask, ends_of, maze_on, source_info_of
from .._map.build import cell_costs, cost_source_of, map_from_arrays
from .._map.view import MapView
from .._maze import Maze
from .._queries.ends import own_ends, surviving
from .._read.reading import Options
from .state import State, Stroke

MOST_CELLS = 1 << 25


class Document:
    """`read` makes the maze afresh. `file` is the name by which the user's own commands can read it, if it has one."""

    def __init__(self, title: str, read: Callable[[Options], Maze], options: Options, file: str | None = None) -> None:
        self.title, self.file, self.options, self.refusal = title, file, options, ""
        self._read, self._painted = lru_cache(2)(read), lru_cache(1)(self._paint)
        try:
            maze = self._read(options)
        except FormatError as error:
            self.options, self.refusal = replace(options, literal=True), str(error)
            try:
                maze = self._read(self.options)
            except FormatError:
                raise error from None
        if len(maze.shape) != 2 or math.prod(maze.shape) > MOST_CELLS:
            raise MazeError(f"the editor takes a flat map of up to {MOST_CELLS:,} cells, not {dimensions(maze.shape)}")
        self.shape, self.photo = maze.shape, None if maze.frame else source_info_of(maze).picture
        if self.photo is None and "pixels" in (maze.reading or "") and not maze.frame:
            with suppress(FormatError):  # A misread photo may have been taken for a grid of cells.
                self.photo = source_info_of(read(replace(self.options, literal=True))).picture
        corners = None if maze.moves else next(name for name, rule in CORNERS.items() if rule == maze.diagonal)
        self.first_ends = ends_of(maze)
        self.first = State(options.threshold, options.invert, self.options.literal, corners)

    def options_in(self, state: State) -> Options:
        return replace(self.options, threshold=state.threshold, invert=state.invert, literal=state.literal)

    def maze_in(self, state: State) -> Maze:
        return self._painted(self.options_in(state), state.corners, state.strokes)

    def _paint(self, options: Options, corners: str | None, strokes: tuple[Stroke, ...]) -> Maze:
        maze = self._read(options)
        if maze.shape != self.shape:
            raise MazeError("read in this way, the file has another size; give those flags to mazefast edit instead")
        if corners is not None and CORNERS[corners] != maze.diagonal:
            maze = Maze(maze, diagonal=CORNERS[corners])
        return maze_on(ask(maze, _with_strokes, strokes)) if strokes else maze


def _with_strokes(view: MapView, strokes: tuple[Stroke, ...]) -> MapView:
    """Under a stroke, nothing is in doubt any more, and nothing is outside."""
    grid_map, source, walls = view.grid_map, view.source, view.walls()
    if grid_map.costs is not None and cell_costs(grid_map) is None:
        raise MazeError("this maze's costs came from a function, so it cannot be painted")
    cost, is_bare = cost_source_of(grid_map), np.ones_like(walls)
    if cost is not None or any(stroke.tool == "cost" for stroke in strokes):
        cost = np.ones(walls.shape) if cost is None else np.array(cost, float)
    for stroke in strokes:
        for row, col in (stroke.dabs() - (stroke.size - 1) // 2).tolist():
            dab = np.s_[max(row, 0) : row + stroke.size, max(col, 0) : col + stroke.size]
            walls[dab], is_bare[dab] = stroke.tool == "wall", False
            if cost is not None:
                cost[dab] = stroke.cost
    if unsure := source.unsure:
        kept = np.packbits(is_bare, axis=1, bitorder="little")
        unsure = unsure._replace(faint=unsure.faint & kept, weak=unsure.weak & kept)
    outside = None if source.outside is None else source.outside & is_bare
    painted = map_from_arrays(walls, cost, grid_map.movement)
    start, goal = (surviving(ends, painted) for ends in own_ends(view))
    return MapView(painted, replace(source, unsure=unsure, outside=outside), (start, goal))
