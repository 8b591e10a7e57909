"""`Automaton`, the general form of a rule."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..._check.arrays import with_mask
from ..._errors import MazeError
from ..._grid.codes import Cell, Mask
from ..._grid.grid_map import GridMap

Step = Callable[[Any, Cell, Any], tuple[Hashable, float] | None]


@dataclass
class Rule:
    """One automaton, as it applies to one map."""

    name: str
    step: Step
    start: Hashable
    accept: Callable[[Any], bool] | None = None
    kinds: list[Any] = field(default_factory=lambda: [0])
    cell_kinds: NDArray[np.integer] | None = None  # each cell's kind, as an index into that list
    begin: Callable[[Any], Hashable] | None = None  # in place of `start`: the first state, by the first cell's kind
    sees_moves: bool = True
    breaks_walls: bool = False
    obstacles: Mask | None = None  # a mask for each tick; the rule's state is then the tick
    tables: dict[Any, Any] = field(default_factory=dict)  # the tables made so far, keyed by the moves


class Automaton:
    """A rule for paths, which keeps a state from step to step. `a & b` obeys both.

    Parameters
    ----------
    step : callable
        `step(state, move, kind)` gives the next state and the step's extra cost, or None to forbid it. `move` is an
        offset such as (0, 1), and `kind` is that of the cell entered. It is called once for each of these.
    start : hashable
        The state at the first cell.
    kinds : array_like, optional
        A number or a letter for each cell of the map. Without it, every kind is 0.
    accept : callable, optional
        Whether a path may end in a state. By default it may end in any.

    Examples
    --------
    The ice, marked 1, bears one step and no more.

    >>> ice = rules.Automaton(lambda used, move, kind: (used + kind, 0) if used + kind < 2 else None, 0, [[0, 1, 1, 0]])
    >>> [solve([[0] * 4], (0, 0), (0, col), rules=ice).found for col in (1, 3)]
    [True, False]
    """

    __module__ = "mazefast.rules"
    _parts: tuple[Callable[[GridMap], Rule], ...]
    _call: tuple[Callable[..., Automaton], tuple[Any, ...]]  # the public call that made it, which a pickle repeats

    def __init__(
        self, step: Step, start: Hashable, kinds: ArrayLike | None = None, accept: Callable[[Any], bool] | None = None
    ) -> None:
        for name, function in ("step", step), ("accept", accept or step):
            if not callable(function):
                raise MazeError(f"{name} is {function!r:.60}; it must be a function")
        rule = Rule("Automaton", step, start, accept)
        if kinds is not None:
            try:
                given = with_mask(kinds)
                values, cell_kinds = np.unique(np.asarray(given), return_inverse=True)
            except (ValueError, TypeError):
                raise MazeError("kinds must be a grid of numbers or of letters, with rows of one length") from None
            if np.ma.is_masked(given):
                raise MazeError("kinds has masked cells; give them a kind of their own, with .filled()")
            rule.kinds, rule.cell_kinds = values.tolist(), cell_kinds.reshape(given.shape)
        self._parts, self._call = (lambda grid_map: rule,), (Automaton, (step, start, kinds, accept))

    @classmethod
    def _of(cls, call: tuple[Any, tuple[Any, ...]], *parts: Callable[[GridMap], Rule]) -> Automaton:
        automaton = cls.__new__(cls)
        automaton._parts, automaton._call = parts, call
        return automaton

    def __and__(self, other: Automaton) -> Automaton:
        if not isinstance(other, Automaton):
            return NotImplemented
        return Automaton._of((operator.and_, (self, other)), *self._parts, *other._parts)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._call

    def __bool__(self) -> bool:
        raise MazeError("combine rules with &, not with `and`")
