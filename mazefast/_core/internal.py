"""What the readers, writers, adapters and the command may know of a maze beyond its public members."""

from typing import Any

from numpy.typing import NDArray

from .._grid.codes import Cells, Ends, Mask
from .._grid.grid_map import GridMap
from .._grid.moves import Hexagons
from .agents.crowd import Crowd
from .agents.plan import Plan, find_plan
from .endpoints.outside import is_only_walled_off
from .endpoints.source import NO_FILE, SourceInfo
from .field import Field
from .lines.continuous import ContinuousField
from .lines.polyline import Polyline
from .map.build import cell_costs
from .maze import Maze
from .rules.search import BestPaths
from .solution import Solution, fresh
from .validate.cells import as_array, check_ends

AnyField = Field | ContinuousField


def maze_on(grid_map: GridMap) -> Maze:
    return Maze._on(grid_map, (None, None), NO_FILE)


def maze_from(source: SourceInfo, grid: Any, start: Any, goal: Any, **options: Any) -> Maze:
    """Make the maze that a file held. An edit before it was saved may have put a wall on an end."""
    grid_map = Maze(grid, **options)._shared.grid_map
    first, last = (
        None if ends is None else check_ends(ends, name, grid_map, on_walls=True)
        for ends, name in ((start, "start"), (goal, "goal"))
    )
    return Maze._on(grid_map, (first, last), source)


def state_of(maze: Maze) -> dict[str, Any]:
    return maze.__getstate__()


def require_current(subject: Solution | Polyline | BestPaths) -> None:
    fresh(subject.maze._shared.grid_map, subject._edits, type(subject).__name__.lower())


def source_info_of(maze: Maze) -> SourceInfo:
    return maze._source


def default_ends_of(maze: Maze) -> tuple[Ends | None, Ends | None]:
    """The ends that a maze was given, without those that its openings suggest."""
    return maze._default_ends


def ends_of(subject: Maze | Solution | Polyline | BestPaths) -> tuple[Cells, Cells]:
    """The starts and goals of a maze, or those that a solution was asked about."""
    start, goal = subject._own_ends() if isinstance(subject, Maze) else subject._ends
    ndim = len((subject if isinstance(subject, Maze) else subject.maze).shape)
    return as_array(start).reshape(-1, ndim), as_array(goal).reshape(-1, ndim)


def are_open(maze: Maze, cells: Any) -> Mask:
    return maze._shared.with_read_lock(lambda grid_map: grid_map.layout.at(grid_map.bits, cells))


def check_end(maze: Maze, cells: Any, name: str) -> None:
    maze._shared.with_read_lock(lambda grid_map: check_ends(cells, name, grid_map))


def walls_of(subject: Maze | AnyField) -> Mask:
    """A new array. A field's are the walls as they were when it was made."""
    if isinstance(subject, Maze):
        return subject._shared.with_read_lock(GridMap.walls)
    if isinstance(subject, ContinuousField):
        return subject._grid_map.walls()
    return ~subject._maze._shared.with_read_lock(lambda now: now.layout.read(subject._bits_then(now), now.layout.whole))


def maze_of(field: AnyField) -> Maze:
    return field._maze


def costs_of(maze: Maze) -> NDArray[Any] | None:
    """As `Maze.cost`, but in the type that they are kept in."""
    return cell_costs(maze._shared.grid_map)


def hexagons_of(maze: Maze) -> Hexagons | None:
    return maze._shared.grid_map.movement.hexagons


def ends_of_agents(subject: Plan | Crowd) -> tuple[Cells, Cells]:
    return subject._ends if isinstance(subject, Plan) else (subject.positions, subject.goals)


def fresh_walls(subject: Solution | Plan | Crowd | Polyline | BestPaths) -> Mask:
    if isinstance(subject, Crowd):
        return walls_of(subject.maze)
    kind = "result" if isinstance(subject, BestPaths) else type(subject).__name__.lower()
    return subject.maze._shared.with_read_lock(lambda grid_map: fresh(grid_map, subject._edits, kind).walls())


def resolved_ends(maze: Maze, start: Any, goal: Any) -> tuple[Maze, Cells, Cells]:
    """The maze and the ends that `solve` would search."""
    searched, _, ends = maze._shared.with_read_lock(maze._resolved, start, goal)
    return searched, as_array(ends[0]), as_array(ends[1])


def plan_with_progress(maze: Maze, *arguments: Any) -> Plan:
    """As `Maze.solve_agents`, with a function last that is told of each few rounds."""
    return maze._shared.with_read_lock(find_plan, maze, *arguments)


def is_walled_off(solution: Solution) -> bool:
    maze = solution.maze
    return not solution and maze._shared.with_read_lock(is_only_walled_off, maze._source, solution._ends)
