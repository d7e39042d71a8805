"""Holding Ctrl-C back while work is in hand that must not be cut short."""

from __future__ import annotations

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType


@contextmanager
def uninterrupted() -> Iterator[Callable[[], None]]:
    """Ctrl-C takes effect when the block ends, or when it calls the function that it is given.

    A second Ctrl-C takes effect at once.
    """
    usual = signal.getsignal(signal.SIGINT)
    held = False

    def release() -> None:
        nonlocal held
        if held and callable(usual):
            held = False
            usual(signal.SIGINT, None)

    def hold(_: int, __: FrameType | None) -> None:
        nonlocal held
        if held:
            release()
        else:
            held = True

    try:
        holding = callable(usual) and signal.signal(signal.SIGINT, hold) is not None
    except ValueError:  # Only the main thread is ever interrupted.
        holding = False
    try:
        yield release
    finally:
        if holding:
            signal.signal(signal.SIGINT, usual)
            release()
