"""Getting at a file's bytes and text."""

import codecs
import io
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from .._errors import FormatError

Source = str | os.PathLike[str] | IO[str] | IO[bytes]

MAX_BYTES = 2**32  # of text, or of anything from a pipe or an open file
MAX_CELLS = 2**31  # of text or a picture; only .npy, which is mapped and not read, can be larger
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


@contextmanager
def opened(file: Source) -> Iterator[tuple[IO[bytes], Path | None]]:
    """A seekable stream, and its path if it has one. Errors raised meanwhile get the file's name."""
    is_path = isinstance(file, (str, os.PathLike))
    if not is_path and not hasattr(file, "read"):
        raise FormatError(f"load() takes a path or an open file, not {type(file).__name__}")
    if isinstance(file, str) and "\n" in file:
        raise FormatError("load() takes a file's name, but this has several lines; parse() reads text")
    name: Any = file if is_path else getattr(file, "name", None)
    path = Path(name) if isinstance(name, (str, os.PathLike)) else None
    prefix = f"{path}: " if path else ""
    try:
        with ExitStack() as stack:
            stream: Any = stack.enter_context(open(name, "rb")) if is_path else file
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


def as_text(stream: IO[bytes]) -> str:
    _check_bytes(size_of(stream))
    return decode(stream.read())


def decode(data: bytes) -> str:
    encoding = next((name for mark, name in BYTE_ORDER_MARKS.items() if data.startswith(mark)), None)
    head = data[:4096]
    if encoding is None and b"\0" in head:
        zeros = head[0::2].count(0), head[1::2].count(0)
        if min(zeros) or max(zeros) < len(head) // 8:
            raise FormatError("not a known format: it is not text, .npy, PNG, JPEG, GIF, BMP, WebP, PGM or TIFF")
        encoding = "utf-16-be" if zeros[0] else "utf-16-le"
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding or error.reason == "unexpected end of data":
            raise FormatError(
                f"it is cut short or damaged at byte {error.start} of its {error.encoding} text"
            ) from None
    return data.decode("cp437" if re.search(rb"[\xb0-\xdf]{3}", data) else "cp1252", "replace")  # DOS drew boxes


def normalized(text: str) -> str:
    """With one kind of newline and of space, and without the marks that editors leave at the ends."""
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text if text.isascii() else text.replace("\xa0", " ").replace("\ufe0f", "")
