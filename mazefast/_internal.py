"""What the readers, writers, adapters and the command may know of a maze or a result beyond its public members."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numpy.typing import NDArray

from ._check.cells import as_array
from ._grid.codes import Bits, Cell, Cells, Mask
from ._grid.grid_map import GridMap
from ._grid.moves import Hexagons
from ._map.build import cell_costs
from ._map.source import SourceInfo
from ._map.view import MapView
from ._maze import Maze
from ._queries.agents.plan import find_plan
from ._results.base import Drawable, Kind, Result
from ._results.plan import Plan

T = TypeVar("T")


def maze_on(view: MapView) -> Maze:
    return Maze._on(view)


def ask(maze: Maze, query: Callable[..., T], *arguments: Any) -> T:
    """Call `query(view, *arguments)` while the maze holds still."""
    return maze._shared.read(query, *arguments)


def grid_map_of(maze: Maze) -> GridMap:
    """Return the map, for what no edit changes."""
    return maze._shared.grid_map


def source_info_of(maze: Maze) -> SourceInfo:
    return maze._shared.source


def costs_of(maze: Maze) -> NDArray[Any] | None:
    """Return `Maze.cost`, but in the type that the costs are kept in."""
    return cell_costs(grid_map_of(maze))


def step_costs_of(maze: Maze) -> dict[Cell, NDArray[Any]]:
    """Return, for a maze whose `step_cost` is a function, each step's cost from every cell, by the step's offset."""
    grid_map = grid_map_of(maze)
    assert grid_map.costs is not None
    planes = zip(
        grid_map.movement.table(len(maze.shape)).steps,
        grid_map.costs.plane.reshape(-1, grid_map.layout.size),
        strict=True,
    )
    return {step.deltas: grid_map.layout.unpadded(plane) for step, plane in planes}


def hexagons_of(maze: Maze) -> Hexagons | None:
    return grid_map_of(maze).movement.hexagons


def are_open(maze: Maze, cells: Any) -> Mask:
    return maze._shared.read(lambda view: view.grid_map.layout.at(view.grid_map.passable_bits, cells))


def plan_with_progress(maze: Maze, *arguments: Any) -> Plan:
    """Do as `Maze.solve_agents` does. The last argument is a function that is told of each few rounds."""
    return Plan._from(maze, ask(maze, find_plan, *arguments))


def kind_of(subject: object) -> Kind | None:
    return subject._kind if isinstance(subject, Drawable) else None


def maze_of(subject: Drawable) -> Maze:
    return subject.maze if isinstance(subject, Result) else cast(Maze, subject)


def walls_of(subject: Drawable) -> Mask:
    """Return a new array of the walls that a maze has, or that a result was found among."""
    return subject._walls()


def cell_states_of(subject: Drawable) -> Bits:
    return subject._cell_states()


def route_of(subject: Drawable) -> NDArray[Any] | None:
    return subject._route()


def ends_of(subject: Drawable) -> tuple[Cells, Cells]:
    """Return the starts and goals of a maze, or those that a result was asked about."""
    start, goal = (as_array(ends).reshape(-1, len(maze_of(subject).shape)) for ends in subject._ends())
    return start, goal


def require_current(subject: Drawable) -> None:
    if isinstance(subject, Result):
        ask(subject.maze, subject._require_current)
