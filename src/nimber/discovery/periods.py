"""Looking for the least period in ever more values, and proving it."""

from __future__ import annotations

from contextlib import suppress
from math import inf
from typing import NamedTuple

import numpy as np

from nimber.laws.law import Verdict
from nimber.model.budget import OutOfBudget, current
from nimber.model.errors import UndecidedError
from nimber.model.phrases import phrase, told
from nimber.proof.automaton import Array
from nimber.proof.certify import Proof, attempt
from nimber.proof.claims import PeriodClaim
from nimber.proof.periods import Periodic
from nimber.proof.statement import Statement

_FIRST = 256
_BLOCK = 1 << 22
_CHECKED_HEAPS, _CHECKED_SECONDS = 1 << 20, 3.0
_LAST_LOOK_SECONDS = 2.0
_CHECKER_SHARE = 1 / 6


class PeriodFinding(NamedTuple):
    """`found` is the period that the first `heaps` values show, and `note` says why it has no `proof`."""

    heaps: int
    found: Periodic | None = None
    proof: Proof | None = None
    note: str = ""
    cut_short: bool = False

    @property
    def verdict(self) -> Verdict:
        if self.proof is not None:
            return self.proof.verdict
        return "unknown" if self.found is None else "checked"


def least_period(values: Array, tail: int) -> Periodic | None:
    """The least period at which the last `tail` values stand earlier too, and how far back it holds."""
    current().reserve(2 * len(values), phrase("the search for a period"))
    # Low bytes find a candidate in linear time, and the whole values confirm it.
    backwards, period = values[::-1].astype(np.uint8, copy=False).tobytes(), 0
    while tail and (period := backwards.find(memoryview(backwards)[:tail], period + 1)) > 0:
        current().check()
        if (start := _start(values, period)) <= len(values) - period - tail:
            return Periodic(start, period, 0, values)
    return None


def _start(values: Array, period: int) -> int:
    for high in range(len(values) - period, 0, -_BLOCK):
        low = max(high - _BLOCK, 0)
        if len(breaks := np.flatnonzero(values[low:high] != values[low + period : high + period])):
            return low + int(breaks[-1]) + 1
    return 0


def _rising_period(values: Array) -> Periodic | None:
    current().reserve(8 * len(values), phrase("the search for a period"))
    steps = least_period(np.diff(values.astype(np.int32)), len(values) // 2)
    if steps is None or (saltus := int(values[-1]) - int(values[-1 - steps.period])) <= 0:
        return None
    return steps._replace(saltus=saltus, values=values)


class PeriodFinder:
    """`run` may be called again with a higher limit, and goes on from where it stopped."""

    def __init__(self, statement: Statement) -> None:
        self._statement, self.sequence = statement, statement.sequence
        self.finding = PeriodFinding(0)
        self._refused: dict[PeriodClaim, str] = {}
        self._flaw = 0
        """A heap near which the checker has seen a pattern break."""

    def run(self, limit: int | None = None, *, thorough: bool = False) -> PeriodFinding:
        """Look at up to `limit` heaps. Unless it is `thorough`, it settles for a pattern that nothing can prove."""
        budget, spent = current(), 0.0
        try:
            while self.finding.proof is None and (limit is None or self.finding.heaps < limit):
                count, before = self._next_count(), budget.work_done
                with budget.towards(limit):
                    self.sequence.extend(count if limit is None else min(count, limit))
                spent += budget.work_done - before
                self._look(limit)
                enough = self.finding.heaps >= _CHECKED_HEAPS or spent > _CHECKED_SECONDS
                if enough and not thorough and self._beyond_proof():
                    break
        except UndecidedError as error:
            if isinstance(error, OutOfBudget) and len(self.sequence.values) > self.finding.heaps:
                with suppress(OutOfBudget), budget.overtime(_LAST_LOOK_SECONDS):
                    self._look(limit)
            if self.finding.proof is None:
                self.finding = self.finding._replace(note=told(error), cut_short=True)
        return self.finding

    def _next_count(self) -> int:
        heaps, found, window = self.finding.heaps, self.finding.found, self.sequence.window
        if found is not None and window is not None and not found.saltus:
            return min(max(window.needs(found.preperiod, found.period), heaps + 1), 2 * heaps)
        return max(_FIRST, heaps + heaps // 8 if self.sequence.engine and heaps > 1 << 16 else 2 * heaps)

    def _beyond_proof(self) -> bool:
        found = self.finding.found
        by_window = found is not None and self.sequence.window is not None and not found.saltus
        return found is not None and not by_window and self.finding.heaps > 8 * max(found.size, self._flaw)

    def _look(self, limit: int | None) -> None:
        values, window = self.sequence.values[:limit], self.sequence.window
        current().tick(len(values) // 256)
        tail = len(values) // 2
        if window is not None and window.heaps < 2:
            tail = min(tail, window.reach + 1)
        found = least_period(values, tail)
        # The values of an octal game with finitely many digits cannot have a saltus (Austin, 1976).
        if found is None and self.sequence.grundy and (window is None or window.heaps > 2):
            found = _rising_period(values)
        needed = None
        if found is not None and window is not None and not found.saltus:
            needed = window.needs(found.preperiod, found.period)
        if found is not None and needed is not None and needed <= len(values):
            self.finding = self._certified(found, len(values))
        elif found is None or found.size + found.period > len(values):
            self.finding = PeriodFinding(len(values))
        elif needed is not None:
            note = phrase("a proof needs heaps up to {heap:,}", heap=needed - 1)
            self.finding = PeriodFinding(len(values), found, note=note)
        else:
            self.finding = PeriodFinding(len(values), found)  # This stands if the budget ends during the proof.
            self.finding = self._certified(found, len(values), current().work_left * _CHECKER_SHARE)

    def _certified(self, found: Periodic, heaps: int, seconds: float = inf) -> PeriodFinding:
        if (claim := PeriodClaim(found.preperiod, found.period, found.saltus)) not in self._refused:
            if isinstance(result := attempt(self._statement, claim, seconds), Proof):
                return PeriodFinding(heaps, found, result)
            self._refused[claim] = str(result)
            (self._flaw,) = result.place or (self._flaw,)
            if result.flaws is not None:
                note = phrase("the checker shows that it fails at a heap near {heap:,}", heap=self._flaw)
                self._refused[claim] = note
        return PeriodFinding(heaps, found, note=self._refused[claim])
