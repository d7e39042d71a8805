"""Calling a heap kernel, which is compiled once for each width of value."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

from nimber.engines import jit

_IMPORTS = """\
from nimber.engines.heaps.vectors import (
    at, bits_from, busy_words, either, equal, inner, load, load_bytes, look_up, lowest, put, raised, save, save_xor,
    spread, swapped, without, xor_among, xor_equal,
)
"""


@cache
def _header() -> str:
    """The disk cache is keyed by a kernel's text, so that text names the version of the instructions."""
    return f"# {sha256((files(__package__) / 'vectors.py').read_bytes()).hexdigest()}\n{_IMPORTS}"


class Kernel:
    """The first argument is the array of values, and only its type varies."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._by_width: dict[int, Callable[..., Any]] = {}

    @property
    def loaded(self) -> bool:
        return bool(self._by_width)

    def __call__(self, *arguments: Any) -> Any:
        width = arguments[0].itemsize
        if width not in self._by_width:
            self._by_width[width] = jit.compiled(_header() + self._source, arguments)
        return self._by_width[width](*arguments)
