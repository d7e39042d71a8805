"""Grundy values of the heaps of a take-and-break game. docs/heap-engine.md describes the methods."""

from __future__ import annotations

import sys
from time import process_time

from nimber.engines.heaps import general, octal_kernels
from nimber.engines.heaps.octal import Octal
from nimber.engines.heaps.plain import Plain
from nimber.engines.heaps.store import Method, Store, Values
from nimber.engines.resume import Resume
from nimber.model.budget import current, drive
from nimber.model.phrases import phrase
from nimber.rules.codes import THREE_HEAPS, TWO_HEAPS, Code

MODES = ("auto", "plain", "general", "dense", "sparse", "blocks")
"""The last three are for finite codes with at most two parts; on another code they mean "general"."""

_PYTHON_SECONDS = 0.5
_LOAD_SECONDS = 1.0


class HeapValues:
    """Normal-play Grundy values of the heaps 0, 1, 2, ..., computed as far as they are asked for.

    >>> from nimber.rules.codes import read_code
    >>> kayles = HeapValues(read_code("0.77"))
    >>> kayles.extend(12)
    >>> kayles.values.tolist()
    [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6]
    """

    doing = phrase("computing heaps")

    def __init__(self, code: Code, resume: Resume | None = None, *, mode: str = "auto") -> None:
        if mode not in MODES:
            raise ValueError(f"no mode is called {mode!r}")
        self.code, self.total = code, 0
        self._resume, self._mode, self._store = resume or Resume(), mode, Store()
        self._octal = not code.repeat and code.most_heaps < 3 and mode != "general"
        self._method: Method | None = None
        self._python_seconds = 0.0
        self._surely_compiled = mode != "auto"
        """Whether a kernel has taken over on any machine. Before that it depends on the clock and on what is loaded."""
        known = self._resume.known
        if known is not None and known.ndim == 1 and len(known):
            known = known[: (known < 0).argmax()] if known.min() < 0 else known
            self._store.admit(int(known.max(initial=0)))
            self._store.make_room(len(known))
            self._store.array[: len(known)] = known
            self._store.done = len(known)

    @property
    def values(self) -> Values:
        """The values that are final, also after an interruption."""
        return self._store.values

    @property
    def done(self) -> int:
        return self._store.done

    def estimate(self, count: int) -> float:
        """Roughly the seconds that `extend(count)` takes. A code counts as dense until it shows a sparse space.

        The first heaps pay for Python or for loading a kernel, whether or not one is loaded already.
        """
        if count <= self.done:
            return 0.0
        start = min(self._in_python(0, count), _LOAD_SECONDS) - min(self._in_python(0, self.done), _LOAD_SECONDS)
        if self._surely_compiled and isinstance(self._method, Octal) and self._method.rare_terms is not None:
            a_digit = 2e-8 + 2e-10 * self._method.rare_terms / len(self.code.digits)
            return start + self._seconds(self.done, count, a_digit, 0, 0)
        return start + self._seconds(self.done, count, 1e-8, 5e-11 if self._octal else 3e-10, 2e-9)

    def extend(self, count: int) -> None:
        """Compute the heaps below `count`, under the current budget."""
        if count <= self.done:
            return
        current().spend(self.estimate(count))
        self.total = count
        self._surely_compiled |= self._in_python(self.done, count) >= _PYTHON_SECONDS
        try:
            drive(self, lambda: self._resume.offer(lambda: self.values))
        except BaseException:
            self._method = None  # It may have been stopped between two updates of its tables.
            raise

    def advance(self, effort: int) -> bool:
        store = self._store
        if store.done == store.capacity:
            self._grow()
        interprets = self._interprets(self.total)
        if self._method is None or (isinstance(self._method, Plain) and not interprets):
            self._method = Plain(self.code, store) if interprets else self._compiled()
        started = process_time()
        self._method.advance(min(self.total, store.capacity), effort)
        if isinstance(self._method, Plain):
            self._python_seconds += process_time() - started
        return store.done >= self.total

    def _grow(self) -> None:
        """Take room for the whole request if it fits easily, and else by stages, so that a run gets somewhere."""
        store = self._store
        wanted = max(self.total, store.done * 5 // 4, 1024)
        easy = wanted < 1 << 48 and current().fits(4 * wanted * store.array.itemsize)
        store.make_room(wanted if easy else min(wanted, max(store.done * 2, 1024)))

    def _compiled(self) -> Method:
        return Octal(self.code, self._store, self._mode) if self._octal else general.General(self.code, self._store)

    @property
    def _loaded(self) -> bool:
        return (octal_kernels.stepwise if self._octal else general.kernel).loaded

    def _interprets(self, count: int) -> bool:
        if self._mode == "plain" or sys.byteorder != "little":  # The kernels read bytes as words.
            return True
        if self._mode != "auto" or self._loaded:
            return False
        ahead = self._in_python(self.done, count)
        return ahead < _PYTHON_SECONDS and self._python_seconds < 2 * _PYTHON_SECONDS

    def _in_python(self, first: int, count: int) -> float:
        return self._seconds(first, count, 2e-6, 1e-9, 5e-8)

    def _seconds(self, first: int, count: int, a_digit: float, a_pair: float, a_triple: float) -> float:
        digits, count = self.code.digits + self.code.repeat, min(count, 1 << 100)
        seconds = (count - first) * a_digit * (len(digits) + 3 * (self.code.most_heaps > 1))
        if any(digit & THREE_HEAPS for digit in digits):
            a_pair += a_triple
        splits = any(digit & (TWO_HEAPS | THREE_HEAPS) for digit in digits)
        return seconds + (count**2 - first**2) * a_pair * splits
