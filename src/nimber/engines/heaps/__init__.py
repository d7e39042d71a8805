"""Grundy values of the heaps of a take-and-break game. docs/heap-engine.md describes the methods."""

from __future__ import annotations

from nimber.engines.heaps.plain import Plain
from nimber.engines.heaps.store import Method, Store, Values
from nimber.engines.resume import Resume
from nimber.model.budget import drive
from nimber.rules.codes import Code

MODES = ("auto", "plain")


class HeapValues:
    doing = "computing heaps"

    def __init__(self, code: Code, resume: Resume | None = None, *, mode: str = "auto") -> None:
        self.code, self._resume, self._store = code, resume or Resume(), Store()
        self.total = 0
        self._method: Method | None = None
        known = self._resume.known
        if known is not None and known.ndim == 1 and len(known):
            known = known[: (known < 0).argmax()] if known.min() < 0 else known
            self._store.admit(int(known.max(initial=0)))
            self._store.make_room(len(known))
            self._store.array[: len(known)] = known
            self._store.done = len(known)

    @property
    def values(self) -> Values:
        return self._store.values

    @property
    def done(self) -> int:
        return self._store.done

    def estimate(self, count: int) -> float:
        return max(count**2 - self.done**2, 0) * 1e-9

    def extend(self, count: int) -> None:
        if count > self.done:
            self.total = count
            self._store.make_room(count)
            self._method = Plain(self.code, self._store)
            drive(self, lambda: self._resume.offer(lambda: self.values))

    def advance(self, effort: int) -> bool:
        assert self._method is not None
        self._method.advance(self.total, effort)
        return self.done >= self.total
