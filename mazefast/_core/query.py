"""The one path from a user's question to a kernel."""

from typing import Any, NamedTuple

from .._backend import kernels
from .._grid.codes import Cells, Ends
from .._grid.terrain import Terrain
from .checks import DEFAULT_ORDER, check_method
from .ends import as_array, check_ends, open_among
from .openings import from_openings, missing_ends, with_far_gap
from .origin import NO_FILE, Origin

FIRST_BUDGET, BUDGET_GROWTH = 128, 16  # in cells; _kernels/general/nearest.pxd explains them


class Question(NamedTuple):
    start: Any
    goal: Any
    method: str
    order: str
    trace: bool
    closest: bool


class Answer(NamedTuple):
    found: bool
    path: Cells
    cost: float
    method: str
    trace: Cells | None
    ends: tuple[Ends, Ends]


def answer(
    space: Any, terrain: Terrain, question: Question, marks: tuple[Ends | None, Ends | None], origin: Origin
) -> Answer:
    """`marks` are the maze's own ends."""
    start, goal, method, order, trace, closest = question
    method, steps, toward_goal = check_method(method, order, terrain)
    if start is None or goal is None:
        start, goal = _filled_in(terrain, question, marks, origin)
    start = check_ends(start, "start", terrain, given=question.start is not None)
    goal = targets = check_ends(goal, "goal", terrain, on_walls=closest, given=question.goal is not None)
    if closest:
        targets = open_among(as_array(goal), terrain)
    found = False
    if len(targets):
        path, cost, ran, events = kernels.search(space, terrain, method, start, targets, steps, toward_goal, trace)
        found = len(path) > 0
    budget = FIRST_BUDGET
    while closest and not found:
        nearest, budget = kernels.nearest_cells(space, terrain, start, goal, budget), budget * BUDGET_GROWTH
        if len(nearest) and nearest.tobytes() != as_array(targets).tobytes():  # those have been tried
            targets = nearest
            path, cost, ran, events = kernels.search(space, terrain, method, start, nearest, steps, toward_goal, trace)
            if len(path):
                break
    return Answer(found, path, cost, ran, events, (start, goal))


def path_on(terrain: Terrain, start: Ends, goal: Ends) -> Cells:
    """A cheapest path on a terrain that is searched only once."""
    question = Question(start, goal, "auto", DEFAULT_ORDER, False, False)
    return answer(kernels.Workspace(False), terrain, question, (None, None), NO_FILE).path


def _filled_in(
    terrain: Terrain, question: Question, marks: tuple[Ends | None, Ends | None], origin: Origin
) -> tuple[Ends, Ends]:
    start = marks[0] if question.start is None else check_ends(question.start, "start", terrain)
    goal = marks[1] if question.goal is None else check_ends(question.goal, "goal", terrain, on_walls=question.closest)
    if origin.gaps and not terrain.version and (question.start is None) != (question.goal is None):
        start, goal = with_far_gap(origin.gaps, start, goal, question.start is None)
    start, goal = from_openings(terrain, start, goal)
    if start is None or goal is None:
        raise missing_ends(terrain, start, goal, origin)
    return start, goal
