"""Standard streams for a user's script, so that it neither writes into nimber's output nor reads nimber's input."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any, NamedTuple, TextIO

from nimber.model.phrases import phrase


class NoInput(EOFError):
    """A script has asked for input."""


class _End(io.RawIOBase):
    """A script may wrap it in a stream of its own, and close that."""

    def __init__(self, descriptor: int, mode: str) -> None:
        self._descriptor, self.mode, self.name = descriptor, mode, descriptor

    def fileno(self) -> int:
        return self._descriptor

    def close(self) -> None:
        pass


class Input(_End):
    """It has nothing to give, and counts how often it is `asked`."""

    def __init__(self) -> None:
        super().__init__(0, "rb")
        self.asked = 0
        self.on_asked: Callable[[], None] | None = None

    def readable(self) -> bool:
        return True

    def refuse(self, *_: object) -> Any:
        self.asked += 1
        if self.on_asked is not None:
            self.on_asked()
        raise NoInput(phrase("a script has no input under nimber: make the value an argument of the function"))

    read = read1 = readline = readinto = refuse


class _Output(_End):
    def __init__(self, target: TextIO | None) -> None:
        super().__init__(2, "wb")
        self._target = target

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if self._target is not None:
            self._target.write(bytes(data).decode(errors="replace"))
        return len(data)


def _text(end: Any) -> TextIO:
    stream: Any = io.TextIOWrapper(end, encoding="utf-8", errors="backslashreplace", newline="\n", write_through=True)
    stream.mode = end.mode[0]
    return stream  # type: ignore[no-any-return]


class StandIns:
    """Inside `with`, what is printed goes to `target` or nowhere, and there is no input. It is cheap to enter."""

    def __init__(self, target: TextIO | None) -> None:
        self.input = Input()
        self._stdin, self._stdout = _text(self.input), _text(_Output(target))
        self._outside: list[tuple[TextIO, TextIO]] = []

    def __enter__(self) -> None:
        self._outside.append((sys.stdin, sys.stdout))
        sys.stdin, sys.stdout = self._stdin, self._stdout

    def __exit__(self, *_: object) -> None:
        sys.stdin, sys.stdout = self._outside.pop()


class Streams(NamedTuple):
    """What a user's function runs in: the `usual` for its moves, and the `quiet` for calls that only test it."""

    usual: AbstractContextManager[None]
    quiet: AbstractContextManager[None]


_streams = ContextVar("streams", default=Streams(nullcontext(), nullcontext()))  # noqa: B039
streams_now = _streams.get
"""In a Python program, a function keeps that program's streams."""


@contextmanager
def kept_apart() -> Iterator[None]:
    """Games that are made inside this block print to standard error, and have no input."""
    token = _streams.set(Streams(StandIns(sys.stderr), StandIns(None)))
    try:
        yield
    finally:
        _streams.reset(token)
