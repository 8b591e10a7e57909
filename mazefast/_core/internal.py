"""What the readers, writers, adapters and the command may know of a maze beyond its public members."""

from typing import Any

from numpy.typing import NDArray

from .._grid.codes import Cells, Ends, Mask
from .._grid.terrain import Terrain
from .build import cell_costs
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
    ndim = len((subject.maze if isinstance(subject, Solution) else subject).shape)
    return as_array(start).reshape(-1, ndim), as_array(goal).reshape(-1, ndim)


def are_open(maze: Maze, cells: Any) -> Mask:
    return maze._shared.look(lambda terrain: terrain.layout.at(terrain.bits, cells))


def check_end(maze: Maze, cells: Any, name: str) -> None:
    maze._shared.look(lambda terrain: check_ends(cells, name, terrain))


def walls_of(subject: Maze | Field) -> Mask:
    """A new array. A field's are the walls as they were when it was made."""
    if isinstance(subject, Maze):
        return subject._shared.look(Terrain.walls)
    return ~subject._maze._shared.look(lambda now: now.layout.read(subject._bits_then(now), now.layout.whole))


def maze_of(field: Field) -> Maze:
    return field._maze


def costs_of(maze: Maze) -> NDArray[Any] | None:
    """As `Maze.cost`, but in the type that they are kept in."""
    return cell_costs(maze._shared.terrain)
