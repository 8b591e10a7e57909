"""The errors, and the import of optional packages."""

import importlib
from typing import Any

PACKAGE_NAMES = {"PIL": "Pillow", "scipy": "SciPy", "yaml": "PyYAML"}


class MazeError(ValueError):
    """Bad input. The message says what is wrong, where, and what to do."""

    __module__ = "mazefast"


class EndpointError(MazeError):
    """A start or goal is missing, malformed, outside the grid or on a wall."""

    __module__ = "mazefast"


class FormatError(MazeError):
    """A file or text cannot be read, or cannot be written in the format asked for."""

    __module__ = "mazefast"


def require(module: str, purpose: str) -> Any:
    """Import a module from the extra `all`, or say in one line how to get it."""
    try:
        return importlib.import_module(module)
    except ImportError:
        package = PACKAGE_NAMES[module.partition(".")[0]]
        raise MazeError(f"{purpose} needs {package}: install mazefast with its extra, mazefast[all]") from None
