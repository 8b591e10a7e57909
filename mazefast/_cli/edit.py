"""The `mazefast edit` command."""

import io
import os
import webbrowser
from argparse import Namespace
from contextlib import suppress
from threading import Thread

import numpy as np

from .._edit.document import MOST_CELLS, Document
from .._edit.server import Editor
from .._errors import MazeError
from .._generate.mazes import generate
from .._maze import Maze
from .._read import load_with
from .._read.reading import Options
from .._read.source import opened
from .commands import SIZE, size_of
from .maps import reading_options
from .terminal import say, source_of

EMPTY = 20, 30  # the grid that is opened if none is named


def edit(options: Namespace) -> int:
    with Editor(document_of(options.maze, reading_options(options, ()))) as editor, suppress(KeyboardInterrupt):
        say(f"The editor is at {editor.address} until you press Ctrl-C.")
        print(end="", flush=True)
        if not options.no_browser:
            Thread(target=webbrowser.open, args=[editor.address], daemon=True).start()
        editor.serve_forever()
    return 0


def document_of(name: str | None, options: Options) -> Document:
    if name is not None and not (SIZE.fullmatch(name) and not os.path.exists(name)):
        if name == "-" or (os.path.exists(name) and not os.path.isfile(name) and not os.path.isdir(name)):
            content = _content_of(name)  # A pipe can be read only once.
            return Document("Maze", lambda each: load_with(io.BytesIO(content), each), options)
        return Document(os.path.basename(name), lambda each: load_with(name, each), options, name)
    if options != Options():
        raise MazeError("those flags say how a file is read, so give a file")
    if name is None:
        maze = Maze(np.zeros(EMPTY), start=(EMPTY[0] // 2, 4), goal=(EMPTY[0] // 2, EMPTY[1] - 5))
    elif 4 * np.prod(size := size_of(name), dtype=float) > MOST_CELLS:
        raise MazeError(f"the editor takes up to {MOST_CELLS // 4:,} rooms")
    else:
        maze = generate(*size)
    return Document(f"Maze {name or ''}".strip(), lambda _: maze, options)


def _content_of(name: str) -> bytes:
    with opened(source_of(name)) as (stream, _):
        return stream.read()
