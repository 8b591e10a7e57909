from ..core.diagonal_movement import DiagonalMovement
from ..core.heuristic import null
from .a_star import AStarFinder
from .finder import MAX_RUNS, TIME_LIMIT


class DijkstraFinder(AStarFinder):
    """Finds the same paths as AStarFinder, but takes no heuristic."""

    _is_guided = False

    def __init__(
        self,
        weight: float = 1,
        diagonal_movement: int = DiagonalMovement.never,
        time_limit: float = TIME_LIMIT,
        max_runs: float = MAX_RUNS,
    ) -> None:
        super().__init__(null, weight, diagonal_movement, time_limit, max_runs)
