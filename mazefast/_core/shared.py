"""A map that threads share, behind a readers-writer lock: no kernel ever sees it change.

A reader takes a seat, which has a lock of its own and a work space, so readers never wait for each other. A writer
shuts the gate, raises a flag, and waits for each seat in turn. A reader that finds the flag up goes through the gate,
so a waiting edit holds back new queries. Every lock is taken by a `with`, which Ctrl-C cannot leave half done.
"""

import os
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock, RLock, get_ident
from typing import Any, Concatenate, ParamSpec, TypeVar

from .._backend import kernels
from .._errors import MazeError
from .._grid.terrain import Terrain
from .edit import Edit

T = TypeVar("T")
P = ParamSpec("P")


class Seat:
    __slots__ = ("lock", "owner", "space")

    def __init__(self) -> None:
        self.lock, self.owner, self.space = Lock(), 0, kernels.Workspace(True)


class SharedMap:
    """`terrain` may be read without the lock for what no edit changes, such as its shape and its rules."""

    __slots__ = ("__weakref__", "_gate", "_idle", "_pending", "_seats", "_writing", "terrain")

    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain
        self._pending: Edit | None = None
        self._unlock()
        _LIVE.add(self)

    def _unlock(self) -> None:
        self._gate, self._writing = RLock(), False
        self._seats: list[Seat] = []
        self._idle: list[Seat] = []

    def _new_seat(self) -> Seat:
        self._seats.append(seat := Seat())
        return seat

    def read(self, ask: Callable[..., T], *arguments: Any) -> T:
        """Call `ask(space, terrain, *arguments)` while the map holds still."""
        idle = self._idle
        try:
            seat = idle.pop()
        except IndexError:
            seat = self._new_seat()
        try:
            with seat.lock:
                if not self._writing or self._is_reading():
                    seat.owner = get_ident()
                    return ask(seat.space, self.terrain, *arguments)
            with self._gate:
                seat.owner = get_ident()
                return ask(seat.space, self.terrain, *arguments)
        finally:
            seat.owner = 0
            idle.append(seat)

    def look(self, ask: Callable[Concatenate[Terrain, P], T], *arguments: P.args, **options: P.kwargs) -> T:
        """`read`, for what needs no work space."""
        return self.read(lambda _, terrain: ask(terrain, *arguments, **options))

    @contextmanager
    def spare_space(self) -> Iterator[Any]:
        """A work space for a thread that helps a reader, under that reader's lock."""
        try:
            seat = self._idle.pop()
        except IndexError:
            seat = self._new_seat()
        try:
            yield seat.space
        finally:
            self._idle.append(seat)

    def _is_reading(self) -> bool:
        """Whether this thread is inside a read already, as it is when a user's `__array__` asks the same maze."""
        return any(seat.owner == get_ident() for seat in self._seats)

    def _refuse_if_reading(self) -> None:
        if self._is_reading():
            raise MazeError("a maze cannot be changed from inside one of its own queries")

    def edit(self, plan: Callable[..., Edit | None], *arguments: Any) -> None:
        """Apply `plan(terrain, *arguments)` once no reader is left."""
        self._refuse_if_reading()
        with self._gate:
            if (edit := plan(self.terrain, *arguments)) is None:
                return
            try:
                self._writing = True
                for seat in list(self._seats):
                    with seat.lock:
                        pass
                self._pending = edit
                self._finish()
            except BaseException:  # Ctrl-C: once begun, finish, so that the arrays agree with each other
                self._finish()
                raise

    def _finish(self) -> None:
        if self._pending is not None:
            self.terrain = self._pending.apply()
        self._pending, self._writing = None, False

    def improve(self, make: Callable[[Terrain], Terrain]) -> None:
        """Swap the terrain for one with the same cells. Queries go on meanwhile, and edits wait."""
        self._refuse_if_reading()
        with self._gate:
            self.terrain = make(self.terrain)

    def recover(self) -> None:
        """In a forked child the other threads are gone: finish their edit, and forget their locks."""
        self._finish()
        self._unlock()


_LIVE: "weakref.WeakSet[SharedMap]" = weakref.WeakSet()


def _recover_all() -> None:
    for shared in list(_LIVE):
        shared.recover()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_recover_all)
