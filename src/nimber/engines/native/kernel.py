"""Calling a kernel from Python."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from operator import index
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from nimber.engines.native.words import Stop
from nimber.model.budget import current

if TYPE_CHECKING:
    from nimber.engines.native.machine import Kind, Loaded

_Function = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p)
_KERNELS_KEPT = 256


class Record:
    """Subclass it as a dataclass of integers and arrays. A kernel's changes to the integers are copied back."""


@cache
def source_of(*modules: ModuleType) -> str:
    """The text of modules that are written as kernels."""
    texts = []
    for module in modules:
        package, _, name = module.__name__.rpartition(".")
        texts.append(files(package).joinpath(f"{name}.py").read_text("utf-8"))
    return "\n".join(texts)


@lru_cache(maxsize=_KERNELS_KEPT)
def _loaded(source: str, name: str, kinds: tuple[Kind, ...], vectors: bool) -> Loaded:
    with current().loading():
        from nimber.engines.native.machine import load

        return load(source, name, kinds, vectors=vectors)


def _flattened(values: Sequence[Any], records: list[tuple[Record, Any]]) -> tuple[tuple[Kind, ...], Any]:
    """The kinds of `values`, and their words side by side. Each record is added to `records`, with its own words."""
    kinds: list[Kind] = []
    words: list[int] = []
    for value in values:
        if isinstance(value, np.ndarray):
            assert value.flags.c_contiguous
            kinds.append(8 * value.itemsize * (value.shape[1] if value.ndim > 1 else 1))
            words += value.ctypes.data, len(value)
        elif isinstance(value, Record):
            field_kinds, fields = _flattened(list(vars(value).values()), records)
            records.append((value, fields))
            kinds.append(tuple(zip(vars(value), field_kinds, strict=True)))
            words.append(ctypes.addressof(fields))
        else:
            kinds.append(0)
            words.append(index(value))
    return tuple(kinds), (ctypes.c_int64 * len(words))(*words)


def _copy_back(record: Record, words: Any) -> None:
    place = 0
    for name, value in vars(record).items():
        if isinstance(value, np.ndarray):
            place += 2
        else:
            setattr(record, name, words[place])
            place += 1


class Kernel:
    """The function `name` of `source`, compiled when it is first called with arguments of some kinds.

    >>> Kernel("def kernel(array, n): return array[n] * 2, len(array)")(np.arange(5), 3)
    (6, 5)
    """

    CALL_STEPS = 80
    """What a call costs, in the budget's steps."""

    def __init__(self, source: str, name: str = "kernel", *, vectors: bool = False) -> None:
        self._source, self._name, self._vectors = source, name, vectors
        self._by_kinds: dict[tuple[Kind, ...], tuple[Loaded, Any]] = {}

    @property
    def loaded(self) -> bool:
        return bool(self._by_kinds)

    def __call__(self, *arguments: Any) -> Any:
        """Other threads run meanwhile, but Ctrl-C waits."""
        records: list[tuple[Record, Any]] = []
        kinds, words = _flattened(arguments, records)
        if kinds not in self._by_kinds:
            loaded = _loaded(self._source, self._name, kinds, self._vectors)
            self._by_kinds[kinds] = loaded, _Function(loaded.address)
        loaded, function = self._by_kinds[kinds]
        result = (ctypes.c_int64 * max(loaded.code.results, 1))()
        try:
            status = function(result, words)
        finally:  # Ctrl-C lands here, and a record must still agree with its arrays.
            for record, fields in records:
                _copy_back(record, fields)
        if status:
            name = loaded.code.exceptions[status - 1]
            raise next(kind for kind in Stop.__subclasses__() if kind.__name__ == name)
        return tuple(result) if loaded.code.results else result[0]
