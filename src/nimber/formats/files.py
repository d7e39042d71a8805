"""Opening files for input, and writing them so that a failure leaves the old contents whole."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from io import BufferedIOBase
from time import sleep
from typing import BinaryIO, Literal, cast

from nimber.formats.text import read_blocks
from nimber.model.budget import current
from nimber.model.errors import InputError, LimitError
from nimber.model.phrases import foreign, phrase, told

PathName = str | os.PathLike[str]


def path_name(path: PathName) -> str:
    if not isinstance(path, str | os.PathLike) or not isinstance(name := os.fspath(path), str):
        raise InputError(phrase("a file is named by text or a path, not by a {kind}", kind=type(path).__name__))
    if "\0" in name:
        raise InputError(phrase("a file name cannot hold a null character"))
    return name


@contextmanager
def trying_to(doing: Literal["read", "write"], path: PathName) -> Iterator[None]:
    """What the system refuses becomes a message that names the file. A closed pipe is left to end quietly."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        name, reason = os.fspath(path), foreign(error.strerror or told(error))
        if doing == "read":
            raise InputError(phrase("cannot read {name}: {reason}", name=name, reason=reason)) from None
        raise InputError(phrase("cannot write {name}: {reason}", name=name, reason=reason)) from None


@contextmanager
def opened(path: PathName) -> Iterator[BufferedIOBase]:
    with trying_to("read", path), open(path_name(path), "rb") as file:
        yield file


def text_blocks(path: PathName) -> Iterator[str]:
    """The text of a file in blocks of whole lines. `-` is standard input."""
    if path == "-":
        yield from read_blocks(cast(BufferedIOBase, sys.stdin.buffer), phrase("the input"))
    else:
        with opened(path) as file:
            yield from read_blocks(file, os.fspath(path))


def read_bytes(path: PathName, limit: int) -> bytes:
    with opened(path) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise LimitError(phrase("{path} passes the limit of {limit:,} bytes", path=os.fspath(path), limit=limit))
    return data


def _is_stream(path: PathName) -> bool:
    """A pipe or a device, which is written to directly. /dev/stdout is one even where it leads to a file."""
    name = path_name(path)
    if not os.path.basename(name) or os.path.isdir(name):
        raise InputError(
            phrase("cannot write {name}: it names a directory", name=name) if name else phrase("the file name is empty")
        )
    if name.startswith(("/dev/std", "/dev/fd/")) or (os.path.exists(name) and not os.path.isfile(name)):
        return True
    if os.path.exists(name):
        os.close(os.open(name, os.O_WRONLY))  # Replacing it would ignore that it is read-only.
    return False


@contextmanager
def _draft(target: str) -> Iterator[str]:
    """A name for a new file beside `target`. Nothing is left under it afterwards."""
    draft = os.path.join(os.path.dirname(target), f".nimber-{os.urandom(6).hex()}.tmp")
    try:
        yield draft
    finally:
        with suppress(OSError):
            os.unlink(draft)


def require_writable(path: PathName) -> None:
    """Raise now what `write_atomically` is sure to raise later. Nothing is changed."""
    with trying_to("write", path):
        if _is_stream(path):
            return
        with suppress(FileNotFoundError):
            os.stat(path)  # The name may be too long, or hold a character that the system forbids.
        with _draft(os.path.realpath(path)) as draft, open(draft, "xb") as file:
            file.write(b"\n")  # A full disk still takes an empty file.


def _replace(draft: str, target: str) -> None:
    """Windows refuses while another program has either file open, as a virus scanner does for a moment."""
    for pause in (0.05, 0.2, 0.5, 1.0) if sys.platform == "win32" else ():
        with suppress(PermissionError):
            return os.replace(draft, target)
        sleep(pause)
    os.replace(draft, target)


@contextmanager
def write_atomically(path: PathName) -> Iterator[BinaryIO]:
    """A file that replaces `path` only once all of it is on the disk. A pipe or device is written to directly."""
    with trying_to("write", path):
        if _is_stream(path):
            with open(path, "ab") as file:
                yield file
            return
        with _draft(target := os.path.realpath(path)) as draft:
            with open(draft, "xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            with suppress(OSError):  # The file may be new, and not every file system has modes.
                os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
            _replace(draft, target)


def write_pieces(file: BinaryIO, pieces: Iterable[str | bytes]) -> None:
    """All long output passes here, so that the budget can end it between two pieces."""
    for piece in pieces:
        current().check()
        file.write(piece.encode(errors="backslashreplace") if isinstance(piece, str) else piece)


def save(path: PathName, pieces: Iterable[str | bytes]) -> None:
    with write_atomically(path) as file:
        write_pieces(file, pieces)
