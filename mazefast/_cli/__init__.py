"""The `mazefast` command. Exit status: 0 solved, 1 no path or a failed check, 2 bad input."""

import os
import sys
from collections.abc import Sequence

from .._errors import EndpointError, MazeError
from .arguments import parser


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = parser().parse_args(arguments)
        status: int = options.run(options)
        sys.stdout.flush()
    except MazeError as error:
        hint = (
            ", with --start R,C and --goal R,C" if isinstance(error, EndpointError) and "give a" in str(error) else ""
        )
        return _fail(f"{error}{hint}")
    except MemoryError as error:
        return _fail(f"out of memory: {error}".removesuffix(": "))
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader has seen enough; keep Python from flushing again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        return _fail(str(error))
    return status


def _fail(message: str) -> int:
    print("mazefast:", *message.splitlines(), file=sys.stderr)
    return 2
