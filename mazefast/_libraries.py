"""Calling other libraries: importing the optional ones, and keeping them from disturbing other threads."""

import importlib
import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any

from ._errors import MazeError

PACKAGE_NAMES = {"PIL": "Pillow", "scipy": "SciPy", "yaml": "PyYAML", "resvg_py": "resvg-py"}
EXTRAS = dict.fromkeys(("rasterio", "pyproj", "xarray", "rioxarray", "dask", "distributed"), "geo") | {
    "resvg_py": "svg"
}

_is_quiet = ContextVar("is_quiet", default=False)
_lock = threading.RLock()


def require(module: str, purpose: str) -> Any:
    """Import a module from an extra, or say in one line how to get it."""
    try:
        return importlib.import_module(module)
    except ImportError:
        top = module.partition(".")[0]
        package = PACKAGE_NAMES.get(top, top)
        extra = EXTRAS.get(top, "all")
        advice = f'install the extra mazefast[{extra}], from a clone with pip install -e ".[{extra}]"'
        raise MazeError(f"{purpose} needs {package}: {advice}") from None


class _MatchesWhileQuiet(type):
    def __subclasscheck__(cls, category: type) -> bool:
        return _is_quiet.get()


class QuietWarning(Warning, metaclass=_MatchesWhileQuiet):
    """To a filter, this is every warning of a thread that is inside `quietly`, and no other."""


def _may_log(record: object) -> bool:
    return not _is_quiet.get()


@contextmanager
def quietly(logger: str | None = None) -> Iterator[None]:
    """Ignore this thread's warnings, and what it tells a logger. `warnings.catch_warnings` would affect all threads."""
    if not warnings.filters or warnings.filters[0][2] is not QuietWarning:
        warnings.simplefilter("ignore", QuietWarning)
    if logger:
        import logging  # slow to import, and few readers need it

        logging.getLogger(logger).addFilter(_may_log)
    token = _is_quiet.set(True)
    try:
        yield
    finally:
        _is_quiet.reset(token)


def pdf_lock() -> AbstractContextManager[bool]:
    """PDFium and ReportLab keep global state, so only one thread at a time may call them."""
    return _lock


def _unlock() -> None:
    global _lock
    _lock = threading.RLock()


if hasattr(os, "register_at_fork"):  # a fork waits for that thread, so that its child finds their state whole
    os.register_at_fork(before=lambda: _lock.acquire(), after_in_parent=lambda: _lock.release(), after_in_child=_unlock)
