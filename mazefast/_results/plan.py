"""`Plan`: where each agent is at each tick."""

from __future__ import annotations

from typing import Any

from numpy.typing import NDArray

from .._check.values import counted
from .._grid.codes import Cells
from .._queries.agents.plan import PlanAnswer
from .base import Result, as_numpy


class Plan(Result[PlanAnswer]):
    """Where each agent is at each tick. It is true when a plan was found. `Maze.solve_agents` makes one.

    Examples
    --------
    >>> plan = Maze([[0, 0, 0]]).solve_agents([(0, 0), (0, 1)], [(0, 1), (0, 2)])
    >>> plan.cost, plan.positions.tolist()
    (2, [[[0, 0], [0, 1]], [[0, 1], [0, 2]]])
    """

    __module__ = "mazefast"
    __slots__ = ()
    _kind = "agents"
    _answer_type = PlanAnswer

    @property
    def found(self) -> bool:
        """Whether every agent reaches its goal."""
        return self.reason is None

    @property
    def positions(self) -> Cells:
        """An int32 array of shape (ticks + 1, agents, axes), from starts to goals; empty if there is no plan."""
        return self._answer.positions

    @property
    def cost(self) -> float:
        """The sum of the ticks at which the agents arrive for the last time, or `inf`."""
        return self._answer.cost

    @property
    def lower_bound(self) -> float:
        """What the agents would take if they could pass through each other. No plan costs less."""
        return self._answer.lower_bound

    @property
    def reason(self) -> str | None:
        """Why there is no plan. It begins "impossible" or "out of time"."""
        return self._answer.reason

    @property
    def makespan(self) -> int | None:
        """The tick at which the last agent arrives, or None if there is no plan."""
        return len(self.positions) - 1 if self.found else None

    def __bool__(self) -> bool:
        return self.found

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return as_numpy(self.positions, dtype, copy)

    def __repr__(self) -> str:
        ticks = counted(len(self.positions) - 1, "tick")
        outcome = self.reason or f"{ticks}, cost {self.cost}, lower bound {self.lower_bound}"
        return f"<Plan for {counted(self.positions.shape[1], 'agent')}: {outcome}>"
