"""What the readers, writers, adapters and the command may know of a maze beyond its public members."""

from typing import Any

from .._grid.codes import Cells, Ends, Mask
from .._grid.terrain import Terrain
from .ends import as_array, check_ends
from .field import Field
from .maze import Maze
from .origin import NO_FILE, Origin
from .solution import Solution


def maze_on(terrain: Terrain) -> Maze:
    return Maze._on(terrain, (None, None), NO_FILE)


def maze_from(origin: Origin, grid: Any, **options: Any) -> Maze:
    maze = Maze(grid, **options)
    maze._as_read = origin
    return maze


def origin_of(maze: Maze) -> Origin:
    return maze._origin


def marks_of(maze: Maze) -> tuple[Ends | None, Ends | None]:
    """The ends that a maze was given, without those that its openings suggest."""
    return maze._marks


def ends_of(subject: Maze | Solution) -> tuple[Cells, Cells]:
    """The starts and goals of a maze, or those that a solution was asked about."""
    start, goal = subject._ends if isinstance(subject, Solution) else subject._own_ends()
    return as_array(start), as_array(goal)


def are_open(maze: Maze, cells: Any) -> Mask:
    return maze._shared.look(lambda terrain: terrain.layout.at(terrain.bits, cells))


def check_end(maze: Maze, cells: Any, name: str) -> None:
    maze._shared.look(lambda terrain: check_ends(cells, name, terrain))


def walls_of(subject: Maze | Field) -> Mask:
    """A new array. A field's are the walls as they were when it was made."""
    return subject._flood.terrain.walls() if isinstance(subject, Field) else subject._shared.look(Terrain.walls)
