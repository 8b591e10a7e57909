"""The files that a command has read, which its output may not replace."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import IO, Any

_inputs: ContextVar[list[os.stat_result] | None] = ContextVar("inputs", default=None)


@contextmanager
def protected() -> Iterator[None]:
    """Remember every file that is read within this block."""
    token = _inputs.set([])
    try:
        yield
    finally:
        _inputs.reset(token)


def remember(file: str | os.PathLike[str] | IO[Any]) -> None:
    if (inputs := _inputs.get()) is not None:
        with suppress(OSError, AttributeError):  # a stream in memory is no file
            inputs.append(os.stat(file if isinstance(file, (str, os.PathLike)) else file.fileno()))


def was_read(file: str | os.PathLike[str]) -> bool:
    return os.path.isfile(file) and any(os.path.samestat(os.stat(file), each) for each in _inputs.get() or ())
