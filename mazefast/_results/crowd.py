"""`Crowd`: agents that move one tick at a time."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from .._check.arrays import read_only
from .._check.values import counted
from .._grid.codes import CELL, GOAL, HOLD, IDLE, ORDER, PASSING, STALLED, Cells, Flat, Mask
from .._queries.agents.crowd import Agents, CrowdState, new_records
from .._queries.agents.jams import Script
from .._stored import State
from .base import Result

STORED_ROWS = {"order": ORDER, "passing": PASSING, "held": HOLD, "idle": IDLE, "stalled": STALLED}


class Crowd(Result[CrowdState]):
    """Agents that move one tick at a time, and never collide. `Maze.crowd` makes one.

    Edits of its maze count from the next step on, which mends the tables that they affect.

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
        return read_only(self._answer.coordinates(CELL))

    @property
    def goals(self) -> Cells:
        """A read-only int32 array with each agent's goal."""
        return read_only(self._answer.coordinates(GOAL))

    @property
    def stalled(self) -> Flat:
        """For each agent, the ticks since it last came nearer to its goal than before; 0 at its goal or if held.

        Each tick of rest at the goal, or in the camp around a goal that it shares, takes one off again. So an agent
        that only gives way now and then never looks jammed.
        """
        records = self._answer.agents.records
        return read_only(np.where(records[CELL] == records[GOAL], np.int32(0), records[STALLED]))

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
        """Give some agents new goals. Those that were held move again.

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

    def add(self, starts: ArrayLike, goals: ArrayLike) -> None:
        """Add agents, which take the next numbers, as with `np.append`.

        Parameters
        ----------
        starts : (row, col) or list of them
            Open cells on which no agent stands.
        goals : (row, col) or list of them
            One for all, or one for each.

        Examples
        --------
        >>> crowd = Maze([[0, 0, 0]]).crowd([], [])
        >>> crowd.add((0, 0), (0, 2))
        >>> crowd.step().tolist()
        [[0, 1]]
        """
        with self._answer.lock:
            self.maze._shared.read(self._answer.add, starts, goals)

    def remove(self, agents: ArrayLike) -> None:
        """Remove agents. The rest keep their order and close up, as with `np.delete`.

        Parameters
        ----------
        agents : int, list of them, or mask of bools
            Their numbers.

        Examples
        --------
        >>> crowd = Maze([[0, 0, 0]]).crowd([(0, 0), (0, 1)], (0, 2))
        >>> crowd.remove((crowd.step() == crowd.goals).all(axis=1))
        >>> crowd.positions.tolist()
        [[0, 1]]
        """
        with self._answer.lock:
            self._answer.remove(agents)

    def hold(self, agents: ArrayLike) -> None:
        """Make agents stand still. They are not pushed until `retarget` names them.

        Others wait behind a held agent for eight ticks, and then look for a way round it.

        Parameters
        ----------
        agents : int, list of them, or mask of bools
            Their numbers.

        Examples
        --------
        >>> crowd = Maze([[0, 0, 0]]).crowd([(0, 0), (0, 1)], [(0, 2), (0, 0)])
        >>> crowd.hold(1)
        >>> crowd.step().tolist()
        [[0, 0], [0, 1]]
        """
        with self._answer.lock:
            self._answer.hold(agents)

    def __repr__(self) -> str:
        records = self._answer.agents.records
        arrived = np.count_nonzero(records[CELL] == records[GOAL])
        return f"<Crowd of {counted(records.shape[1], 'agent')}, {arrived} arrived>"

    def _walls(self) -> Mask:
        return self.maze._walls()

    def _ends(self) -> tuple[Cells, Cells]:
        return self.positions, self.goals

    def _fields(self) -> State:
        """A crowd follows its maze's edits, so it is stored with that very maze."""
        with self._answer.lock:
            agents, layout = self._answer.agents, self._answer.layout
            return {
                "maze": self.maze,
                "positions": self.positions,
                "goals": self.goals,
                "lanes": self._answer.has_lanes,
                **{name: agents.records[row] for name, row in STORED_ROWS.items()},
                **{name: getattr(agents, name) for name in ("detours", "random_state", "next_search", "pause")},
                "script": (agents.script.agents, layout.cells_at(agents.script.cells)),
            }

    def _answer_from(self, fields: State) -> CrowdState:
        """Before version 3, a crowd had only its positions, goals, order and random state."""
        layout = self.maze._shared.grid_map.layout
        records = new_records(layout.flat(fields["positions"]), layout.flat(fields["goals"]), fields["order"])
        agents = Agents(records, np.zeros(records.shape[1]), fields["random_state"])
        if "script" in fields:
            records[list(STORED_ROWS.values())] = [fields[name] for name in STORED_ROWS]
            led, cells = fields["script"]
            script = Script(np.array(led), np.array(layout.flat(cells), np.int32))
            agents = Agents(
                records,
                np.array(fields["detours"]),
                agents.random_state,
                script,
                fields["next_search"],
                fields["pause"],
            )
        return CrowdState(layout, agents, fields.get("lanes", False))
