"""A map that threads share, behind a readers-writer lock: no kernel ever sees it change.

A reader puts its thread in a set, so readers never wait for each other, and pay less than one lock would cost. A writer
shuts the gate, raises a flag, and waits until the set is empty. A reader that finds the flag up steps back and goes
through the gate, so a waiting edit holds back new queries. Each step is undone by a `with` or a `finally` that has
begun before it, so Ctrl-C leaves nothing held.
"""

import os
import time
import weakref
from collections.abc import Callable
from threading import RLock, get_ident
from typing import Any, TypeVar, TypeVarTuple

from mazefast._backend import kernels

from .._errors import MazeError
from .._grid.grid_map import GridMap
from .edit import Edit
from .view import MapView

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
PAUSE = 1e-4  # seconds; on Windows Ctrl-C interrupts a sleep, but not a wait for a lock


class SharedMap:
    """A maze's map. `grid_map` may be read without the lock for what no edit changes, such as its shape and moves."""

    __slots__ = (
        "__weakref__",
        "_gate",
        "_idle",
        "_pending",
        "_readers",
        "_writing",
        "default_ends",
        "grid_map",
        "source",
    )

    def __init__(self, view: MapView) -> None:
        self.grid_map, self.source, self.default_ends = view.grid_map, view.source_as_read, view.default_ends
        self._pending: Edit | None = None
        self._idle: list[MapView] = []
        self._unlock()
        _LIVE.add(self)

    def _unlock(self) -> None:
        self._gate, self._writing, self._readers = RLock(), False, set[int]()

    def read(self, query: Callable[[MapView, *Arguments], T], *arguments: *Arguments) -> T:
        """Call `query(view, *arguments)` while no edit can change the map."""
        me, readers = get_ident(), self._readers
        if me in readers:  # as when a user's `__array__` queries the same maze
            return query(MapView(self.grid_map, self.source, self.default_ends), *arguments)
        try:
            view = self._idle.pop()
        except IndexError:
            view = MapView(self.grid_map, self.source, self.default_ends, kernels.Workspace(True))
        try:
            readers.add(me)
            if self._writing:
                readers.discard(me)
                with self._gate:
                    readers.add(me)
            view.grid_map = self.grid_map
            return query(view, *arguments)
        finally:
            readers.discard(me)
            self._idle.append(view)

    def _refuse_if_reading(self) -> None:
        if get_ident() in self._readers:
            raise MazeError("a maze cannot be changed from inside one of its own queries")

    def edit(self, plan: Callable[..., Edit | None], *arguments: Any) -> None:
        """Apply `plan(grid_map, *arguments)` once no reader is left."""
        self._refuse_if_reading()
        with self._gate:
            if (edit := plan(self.grid_map, *arguments)) is None:
                return
            try:
                self._writing = True
                while self._readers.copy():  # a copy takes the set's own lock, where Python has no global one
                    time.sleep(PAUSE)
                self._pending = edit
                self._finish()
            except (
                BaseException
            ):  # after Ctrl-C, finish an edit that has begun, so that the arrays agree with each other
                self._finish()
                raise

    def _finish(self) -> None:
        if self._pending is not None:
            self.grid_map = self._pending.apply()
        self._pending, self._writing = None, False

    def between_edits(self, look: Callable[[GridMap], T]) -> T:
        """Call `look(grid_map)` while no edit is even being planned."""
        if get_ident() in self._readers:  # an edit may hold the gate, and wait for this very thread
            return look(self.grid_map)
        with self._gate:
            return look(self.grid_map)

    def swap(self, make: Callable[[GridMap], GridMap]) -> None:
        """Swap the map for one with the same cells. Queries go on meanwhile, and edits wait."""
        self._refuse_if_reading()
        with self._gate:
            self.grid_map = make(self.grid_map)

    def recover(self) -> None:
        """Finish any pending edit and reset the locks. This is for a forked child, where the other threads are gone."""
        self._finish()
        self._unlock()


_LIVE: "weakref.WeakSet[SharedMap]" = weakref.WeakSet()


def _recover_all() -> None:
    for shared in list(_LIVE):
        shared.recover()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_recover_all)
