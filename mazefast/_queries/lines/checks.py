"""The maps on which a straight line means something."""

from ..._check.options import refuse_uneven
from ..._errors import MazeError
from ..._grid.costs import PER_STEP
from ..._grid.grid_map import GridMap


def check_squares(grid_map: GridMap, caller: str) -> None:
    if option := grid_map.movement.beyond_squares():
        raise MazeError(f"{caller} does not take a maze with {option}; its lines run only from square to square")
    if grid_map.movement.cost_model == PER_STEP:
        raise MazeError(
            f"{caller} does not take a maze with a step_cost function, which prices only steps; solve() and field() do"
        )


def check_flat(grid_map: GridMap, caller: str, advice: str = "") -> None:
    if len(grid_map.layout.shape) == 3:
        raise MazeError(f"{caller} takes a flat map, not a volume{advice}")
    check_squares(grid_map, caller)
    refuse_uneven(grid_map.movement, caller)


def check_sight(grid_map: GridMap, caller: str) -> None:
    """Sight goes by the walls alone, so links, costs and a list of moves do not matter to it."""
    if len(grid_map.layout.shape) == 3:
        raise MazeError(f"{caller} takes a flat map, not a volume")
    if grid_map.movement.hexagons or grid_map.movement.wrap:
        option = "wrap" if grid_map.movement.wrap else "hexagons for its moves"
        raise MazeError(f"{caller} does not take a maze with {option}; its lines run only from square to square")
    refuse_uneven(grid_map.movement, caller)
