"""What only the command line may change about its process: standard streams, Ctrl-C and the exit."""

from __future__ import annotations

import errno
import os
import signal
import sys
from contextlib import suppress
from io import TextIOWrapper
from typing import Any, NoReturn, TextIO

interrupted = False
"""Whether Ctrl-C has been pressed. A library that is loading may turn it into another error."""


def prepare() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # It was closed. No file that is opened later may take its descriptor.
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # nimber does no linear algebra, and each idle thread reserves memory that counts under `ulimit -v`.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        with suppress(ValueError):  # Only the main thread may set a handler.
            signal.signal(signal.SIGINT, _on_interrupt)
            sys.unraisablehook = _on_unraisable


def _on_interrupt(*_: object) -> NoReturn:
    global interrupted
    interrupted = True
    raise KeyboardInterrupt


def _on_unraisable(report: Any) -> None:
    """Python prints and drops a Ctrl-C that lands in a finaliser. Send it again instead."""
    if isinstance(report.exc_value, KeyboardInterrupt):
        from _thread import interrupt_main
        from threading import Timer

        timer = Timer(0.02, interrupt_main)
        timer.daemon = True
        timer.start()
    elif not interrupted and not isinstance(report.exc_value, MemoryError):
        sys.__unraisablehook__(report)


def leave() -> None:
    """The work is over, so Ctrl-C has nothing left to stop."""
    if signal.getsignal(signal.SIGINT) is _on_interrupt:
        signal.signal(signal.SIGINT, lambda *_: os._exit(130))


def is_closed_pipe(error: BaseException) -> bool:
    """Whether the reader of the output has gone. Windows reports that as an invalid argument."""
    if isinstance(error, BrokenPipeError):
        return True
    return (
        sys.platform == "win32" and isinstance(error, OSError) and (error.errno, error.filename) == (errno.EINVAL, None)
    )


def last_words(stream: TextIO, text: str = "") -> None:
    """Write and flush. If that fails, drop what is pending: Python would try again as it exits, and complain."""
    try:
        stream.write(text)
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
