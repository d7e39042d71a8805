"""Opening files for input, and writing them so that a failure leaves the old contents whole."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedIOBase
from typing import BinaryIO, cast

from nimber.formats.text import read_blocks
from nimber.model.errors import InputError, LimitError

PathName = str | os.PathLike[str]


def _failed(doing: str, path: PathName, error: Exception) -> InputError:
    return InputError(f"cannot {doing} {os.fspath(path)}: {getattr(error, 'strerror', None) or error}")


def text_blocks(path: PathName) -> Iterator[str]:
    """The text of a file in blocks of whole lines. `-` is standard input."""
    if path == "-":
        yield from read_blocks(cast(BufferedIOBase, sys.stdin.buffer), "the input")
        return
    try:
        with open(path, "rb") as file:
            yield from read_blocks(file, os.fspath(path))
    except OSError as error:
        raise _failed("read", path, error) from None


@contextmanager
def opened(path: PathName) -> Iterator[BinaryIO]:
    try:
        if "\0" in os.fspath(path):
            raise InputError("a file name cannot hold a null character")
        with open(path, "rb") as file:
            yield file
    except OSError as error:
        raise _failed("read", path, error) from None


def read_bytes(path: PathName, limit: int) -> bytes:
    with opened(path) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise LimitError(f"{os.fspath(path)} passes the limit of {limit:,} bytes")
    return data


@contextmanager
def write_atomically(path: PathName) -> Iterator[BinaryIO]:
    """A file that replaces `path` only once all of it is on the disk. A pipe or device is written to directly."""
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".nimber-{os.urandom(6).hex()}.tmp")
    try:
        mode = os.stat(path).st_mode if os.path.exists(path) else None
        if mode is not None and not stat.S_ISREG(mode):
            with open(path, "wb") as file:
                yield file
            return
        with open(draft, "xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            os.chmod(draft, stat.S_IMODE(mode))
        os.replace(draft, target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _failed("write", path, error) from None
    finally:
        with suppress(OSError):
            os.unlink(draft)
