"""Getting at a file's bytes and text."""

import io
import math
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from .._errors import FormatError
from .inputs import remember

Source = str | os.PathLike[str] | IO[str] | IO[bytes]

MAX_BYTES = 2**32  # of text, or of anything from a pipe or an open file
MAX_CELLS = 2**31  # of text or a picture; only .npy, which is mapped and not read, can be larger
MAX_UNCHECKED_CELLS, MAX_CELLS_PER_BYTE = 2**24, 2**16  # cells that a header may claim
HEAD = 8192  # characters in which a header is looked for
DOS_END = b"\x1a"  # which some editors put after a text
ENCODINGS = "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp437", "cp1252"


@contextmanager
def opened(file: Source) -> Iterator[tuple[IO[bytes], Path | None]]:
    """Yield a seekable stream, and its path if it has one. Errors raised in the block get the file's name."""
    is_path = isinstance(file, (str, os.PathLike))
    if not is_path and not hasattr(file, "read"):
        kind = type(file).__name__
        raise FormatError(f"load() takes a path or an open file, not {kind}; Maze() takes arrays, and parse() text")
    if isinstance(file, str) and "\n" in file:
        raise FormatError("load() takes a file's name, but this has several lines; parse() reads text")
    name: Any = file if is_path else getattr(file, "name", None)
    path = Path(name) if isinstance(name, (str, os.PathLike)) else None
    prefix = f"{path}: " if path else ""
    try:
        with ExitStack() as stack:
            stream: Any = stack.enter_context(open(name, "rb")) if is_path else file
            remember(stream)
            if not (is_path and os.path.isfile(name)):
                stream = _in_memory(stream)
            if not size_of(stream):
                raise FormatError("the file is empty")
            yield stream, path
    except OSError as error:
        raise FormatError(f"{prefix}cannot be read: {error.strerror or error}") from None
    except FormatError as error:
        raise FormatError(f"{prefix}{error}") from None


def _in_memory(stream: IO[Any]) -> IO[bytes]:
    copy = io.BytesIO()
    try:
        while chunk := stream.read(1 << 20):
            copy.write(chunk.encode(errors="replace") if isinstance(chunk, str) else chunk)
            _check_bytes(copy.tell())
    except UnicodeDecodeError:
        raise FormatError("it is not text in the encoding that it was opened with; open it in binary mode") from None
    return copy


def size_of(stream: IO[bytes]) -> int:
    size = stream.seek(0, os.SEEK_END)
    stream.seek(0)
    return size


def _check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise FormatError(f"it is over the limit of {MAX_BYTES:,} bytes; give larger grids as the path of a .npy")


def check_cells(rows: int, cols: int) -> None:
    if rows * cols > MAX_CELLS:
        raise FormatError(f"{rows} x {cols} is over the limit of {MAX_CELLS:,} cells; give larger grids as .npy")


def check_claim(shape: tuple[int, ...], size: int, per_cell: int = 1, *, any_size: bool = False) -> None:
    """Refuse a shape too large for the file's size. Where cells may be left out, a tiny file could claim all memory."""
    cells, said = math.prod(shape) // per_cell, " x ".join(map(str, shape))
    if cells > MAX_CELLS and not any_size:
        raise FormatError(f"{said} is over the limit of {MAX_CELLS:,} cells; give larger grids as .npy")
    if cells > max(MAX_UNCHECKED_CELLS, MAX_CELLS_PER_BYTE * size):
        raise FormatError(
            f"it claims {said} cells in {size:,} bytes, and the limit is {MAX_CELLS_PER_BYTE:,} cells a byte; "
            "it is truncated or damaged, or else needs saving with less left out"
        )


def as_text(stream: IO[bytes], encoding: str | None = None) -> str:
    _check_bytes(size_of(stream))
    return decode(stream.read(), encoding)


def decode(data: bytes, encoding: str | None = None) -> str:
    import chardet  # slow to import, and only text needs it

    encoding = (
        encoding
        or chardet.detect(data.removesuffix(DOS_END), include_encodings=ENCODINGS, no_match_encoding="utf-8")[
            "encoding"
        ]
    )
    if encoding is None:
        raise FormatError("not a known format; if it is text, name its encoding (--encoding)")
    try:
        return data.decode(encoding)
    except UnicodeError as error:
        raise FormatError(f"it is cut short, damaged or in another encoding (--encoding): {error}") from None
    except (LookupError, TypeError, ValueError):
        raise FormatError(f"encoding (--encoding) is {encoding!r}, which is not the name of one") from None


def normalized(text: str) -> str:
    """Return the text with one kind of newline and of space, and without the marks that editors leave at its ends."""
    text = text.removeprefix("\ufeff").removesuffix(DOS_END.decode())
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() else text.replace("\xa0", " ").replace("\ufe0f", "")
