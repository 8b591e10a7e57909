"""`Crowd`: agents that move one tick at a time."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from .._check.arrays import read_only
from .._check.values import counted
from .._grid.codes import Cells, Mask
from .._queries.agents.crowd import CrowdState
from .._stored import State
from .base import Result


class Crowd(Result[CrowdState]):
    """Agents that move one tick at a time, and never collide. `Maze.crowd` makes one.

    Edits of its maze count from the next step on, which makes every table again.

    Examples
    --------
    >>> crowd = Maze([[0, 0, 0, 0]]).crowd([(0, 0), (0, 1)], (0, 3))
    >>> [crowd.step()[:, 1].tolist() for tick in range(3)]
    [[1, 2], [2, 3], [2, 3]]
    """

    __module__ = "mazefast"
    _kind = "agents"

    @property
    def positions(self) -> Cells:
        """A read-only int32 array with each agent's cell."""
        return read_only(self._answer.coordinates(self._answer.cells))

    @property
    def goals(self) -> Cells:
        """A read-only int32 array with each agent's goal."""
        return read_only(self._answer.coordinates(self._answer.goals))

    def step(self) -> Cells:
        """Move every agent by one step, or let it wait.

        Returns
        -------
        ndarray of int32
            The new `positions`.

        Examples
        --------
        >>> Maze([[0, 0, 0]]).crowd([(0, 0)], (0, 2)).step().tolist()
        [[0, 1]]
        """
        with self._answer.lock:
            self.maze._shared.read(self._answer.step)
            return self.positions

    def retarget(self, agents: ArrayLike, goals: ArrayLike) -> None:
        """Give some agents new goals.

        Parameters
        ----------
        agents : int, list of them, or mask of bools
            Their numbers.
        goals : (row, col) or list of them
            One for all, or one for each.

        Examples
        --------
        >>> crowd = Maze([[0, 0, 0]]).crowd([(0, 1)], (0, 2))
        >>> crowd.retarget(0, (0, 0))
        >>> crowd.step().tolist()
        [[0, 0]]
        """
        with self._answer.lock:
            self.maze._shared.read(self._answer.retarget, agents, goals)

    def __repr__(self) -> str:
        arrived = np.count_nonzero(self._answer.cells == self._answer.goals)
        return f"<Crowd of {counted(len(self._answer.cells), 'agent')}, {arrived} arrived>"

    def _walls(self) -> Mask:
        return self.maze._walls()

    def _ends(self) -> tuple[Cells, Cells]:
        return self.positions, self.goals

    def _fields(self) -> State:
        """A crowd follows its maze's edits, so it is stored with that very maze."""
        with self._answer.lock:
            cells = {"positions": self.positions, "goals": self.goals}
            return {"maze": self.maze, **cells, "order": self._answer.order, "random_state": self._answer.random_state}

    def _answer_from(self, fields: State) -> CrowdState:
        layout = self.maze._shared.grid_map.layout
        cells, goals = layout.flat(fields["positions"]), layout.flat(fields["goals"])
        return CrowdState(layout, cells, goals, fields["order"], fields["random_state"])
