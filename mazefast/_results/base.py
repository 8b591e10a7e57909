"""What all results share: their maze, staleness, pickling, and how they are drawn."""

from __future__ import annotations

from collections.abc import Callable
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, Self, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from .._errors import MazeError
from .._grid.codes import Bits, Ends, Mask
from .._map.view import MapView
from .._stored import FORMAT, State, state_from_arguments, upgraded

if TYPE_CHECKING:
    from .._maze import Maze as Maze  # the one import that leads back to it

A = TypeVar("A")
Kind = Literal["maze", "solution", "polyline", "region", "field", "agents", "list"]  # of things that are drawn alike
DeferredMaze = tuple[Callable[..., Any], tuple[Any, ...]]  # a function that makes a maze, and its arguments


class Drawable:
    """What the writers ask of a maze or a result. `_kind` picks the rows of their table that apply."""

    __slots__ = ()
    _kind: ClassVar[Kind] = "region"

    def _walls(self) -> Mask:
        """Return a new array of the walls."""
        raise NotImplementedError

    def _ends(self) -> tuple[Ends | None, Ends | None]:
        raise NotImplementedError

    def _cell_states(self) -> Bits:
        """Return each cell's code, as `Solution.marked` does."""
        return self._walls().view(np.uint8)

    def _route(self) -> NDArray[Any] | None:
        """Return the points through which a line is drawn, or None if this is no route."""
        return None

    # The painters are looked up only now, so that importing mazefast loads no writer.
    def _as_text(self) -> Any:
        return resolve_name("mazefast._write.text:printed")(self)

    def _repr_png_(self) -> Any:
        return resolve_name("mazefast._write.notebook:png_of")(self)

    def _repr_html_(self) -> Any:
        return resolve_name("mazefast._write.notebook:html_of")(self)


class Result(Drawable, Generic[A]):
    """A query's answer, and the maze that was asked.

    The answer is usually a named tuple with the map's `version` and the query's `ends`. A result whose answer is
    anything else overrides `_walls`, `_fields` and `_answer_from`.
    """

    __slots__ = ("_answer", "_maze")
    _answer: A
    _maze: Maze | DeferredMaze
    _answer_type: ClassVar[Any]

    def __init__(self, *stored: Any) -> None:
        """Only pickles of earlier releases call this. New results come from `_from`."""
        self.__setstate__(state_from_arguments(type(self).__name__, stored))

    @classmethod
    def _from(cls, maze: Maze | DeferredMaze, answer: A) -> Self:
        result = object.__new__(cls)
        result._maze, result._answer = maze, answer
        return result

    @property
    def maze(self) -> Maze:
        """The maze that was asked."""
        if isinstance(self._maze, tuple):
            make, arguments = self._maze
            self._maze = make(*arguments)
        return cast("Maze", self._maze)

    def _require_current(self, view: MapView) -> MapView:
        """Return the view, unless the maze has been edited since this answer was found."""
        if view.grid_map.version != cast(Any, self._answer).version:
            raise MazeError(f"this {type(self).__name__} is stale: its maze has been updated since; solve it again")
        return view

    def _walls(self) -> Mask:
        return self.maze._shared.read(lambda view: self._require_current(view).walls())

    def _ends(self) -> tuple[Ends, Ends]:
        return cast(tuple[Ends, Ends], cast(Any, self._answer).ends)

    def _fields(self) -> State:
        """Return what is stored of the answer, as plain values and arrays."""
        return dict(cast(Any, self._answer)._asdict())

    def _answer_from(self, fields: State) -> A:
        return cast(A, self._answer_type(**fields))

    def __getstate__(self) -> State:
        return {"format": FORMAT, "maze": Result.maze.__get__(self)._unprepared(), **self._fields()}

    def __setstate__(self, state: State) -> None:
        fields = upgraded(state)
        self._maze = fields.pop("maze")
        self._answer = self._answer_from(fields)


def as_numpy(array: NDArray[Any], dtype: Any, copy: bool | None) -> NDArray[Any]:
    """Do the work of an `__array__` method."""
    return np.array(array, dtype) if copy else np.asarray(array, dtype)
