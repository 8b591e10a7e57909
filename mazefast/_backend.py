"""Picks the compiled kernels or the pure-Python fallback. No other module imports either."""

import os
import warnings
from types import ModuleType
from typing import TYPE_CHECKING, Literal

__all__ = ["backend", "kernels"]


def _choose() -> ModuleType:
    wanted = os.environ.get("MAZEFAST_BACKEND") or "auto"
    if wanted not in ("auto", "c", "python"):
        raise ImportError(f"MAZEFAST_BACKEND is {wanted!r}; it must be auto, c or python")
    if wanted != "python":
        try:
            from . import _kernels
        except ImportError as error:
            home = os.path.dirname(os.path.dirname(__file__))
            if os.path.exists(os.path.join(home, "setup.py")):
                why = f"this is the unbuilt checkout in {home}; run `pip install -e .` there, or leave that folder"
            else:
                why = f"they were not built ({error}); install a C compiler, then mazefast again"
            if wanted == "c":
                raise ImportError(f"MAZEFAST_BACKEND=c, but the compiled kernels are missing: {why}") from error
            message = f"mazefast is using slow pure Python, without its compiled kernels: {why}"
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        else:
            return _kernels
    from . import _fallback

    return _fallback


if TYPE_CHECKING:
    from . import _kernels as kernels
else:
    kernels = _choose()


def backend() -> Literal["c", "python"]:
    """Say which back end is running.

    Returns
    -------
    {"c", "python"}
        "c" for the compiled kernels, "python" for the fallback.

    Examples
    --------
    >>> backend() in ("c", "python")
    True
    """
    return "c" if kernels.__name__.endswith("_kernels") else "python"
