"""The `mazefast` command. Exit status: 0 solved, 1 no path or a failed check, 2 bad input."""

import os
import sys
from collections.abc import Sequence

from .._errors import MazeError, escaped
from .._read.inputs import protected
from .arguments import parser


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = parser().parse_args(arguments)
        if sys.stdout is None and (getattr(options, "output", None) is None or getattr(options, "json", False)):
            raise MazeError("standard output is closed; give a file with -o")
        with protected():
            status: int = options.run(options)
        print(end="", flush=True)
    except MazeError as error:
        return _fail(str(error))
    except MemoryError as error:
        return _fail(f"out of memory: {error}".removesuffix(": "))
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader closed the pipe; keep Python from flushing again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        return _fail(str(error))
    return status


def _fail(message: str) -> int:
    if sys.stderr is not None:
        print("mazefast:", escaped(message), file=sys.stderr)
    return 2
