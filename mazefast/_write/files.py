"""Writing a file whole or not at all."""

import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, cast

from .._errors import FormatError
from .._read.inputs import was_read


class Sink(io.RawIOBase):
    """A stream that hides its file descriptor. numpy and Pillow would write to that from C and miss a late failure."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        rest, size = data, memoryview(data).nbytes
        while (written := self._stream.write(rest)) is not None and 0 < written < memoryview(rest).nbytes:
            rest = memoryview(rest).cast("B")[written:]  # a stream with no buffer may take only a part
        return size


@contextmanager
def writing_into(stream: IO[Any]) -> Iterator[IO[bytes]]:
    """Yield a binary stream that writes to an open text or binary file. Any failure is raised before the block ends."""
    if isinstance(stream, io.TextIOBase) and not hasattr(stream, "buffer"):
        yield (whole := io.BytesIO())
        try:
            stream.write(whole.getvalue().decode())
        except UnicodeDecodeError:
            raise FormatError("this format is not text; give a file that is open in binary mode") from None
        return
    stream.flush()
    yield cast(IO[bytes], Sink(getattr(stream, "buffer", stream)))
    stream.flush()


@contextmanager
def replacing(file: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """Yield a stream whose bytes replace the file only once they have all been written."""
    with _checked(file):
        if os.path.exists(file) and not os.path.isfile(file):  # a named pipe or a device is written into
            yield (whole := io.BytesIO())
            Path(file).write_bytes(whole.getbuffer())
        else:
            with _renamed_to(file) as temporary, open(temporary, "wb") as stream, writing_into(stream) as sink:
                yield sink


@contextmanager
def replacing_by_name(file: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield the name of an empty file, for a library to write. That replaces `file` once the block has ended well."""
    with _checked(file):
        if os.path.exists(file) and not os.path.isfile(file):
            raise OSError("it is not a plain file")
        with _renamed_to(file) as temporary:
            yield temporary


@contextmanager
def _checked(file: str | os.PathLike[str]) -> Iterator[None]:
    if was_read(file):
        raise FormatError(f"{os.fspath(file)} is an input too, and would be overwritten; choose another name for -o")
    try:
        if os.path.exists(file) and not os.access(file, os.W_OK):
            raise PermissionError("it is read-only")
        yield
    except OSError as error:
        raise FormatError(f"{os.fspath(file)}: cannot be written: {error.strerror or error}") from None


@contextmanager
def _renamed_to(file: str | os.PathLike[str]) -> Iterator[Path]:
    target = Path(os.path.realpath(file))
    temporary = target.with_name(f".mazefast-{os.urandom(6).hex()}.tmp")
    old = target.stat() if target.exists() else None
    try:
        # Until it has the target's group, only its owner may read it.
        temporary.touch(0o666 if old is None else 0o600, exist_ok=False)
        yield temporary
        with open(temporary, "ab") as stream:
            os.fsync(stream.fileno())  # some file systems report a full disk only now
        if old is not None:
            _inherit_access(temporary, old)
        os.replace(temporary, target)
    finally:
        temporary.unlink(missing_ok=True)


def _inherit_access(file: Path, old: os.stat_result) -> None:
    """Give a file the owner, group and mode of the one that it replaces. A different group gains no rights."""
    for owner in ((old.st_uid, -1), (-1, old.st_gid)) if hasattr(os, "chown") else ():
        with suppress(PermissionError):  # only root may give a file away, but a member may set its group
            os.chown(file, *owner)
    mode = stat.S_IMODE(old.st_mode)
    if file.stat().st_gid != old.st_gid:
        mode &= ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3
    file.chmod(mode)
