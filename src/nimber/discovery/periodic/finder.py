"""Looking for the least period in ever more values, and proving it."""

from __future__ import annotations

from contextlib import suppress
from time import monotonic
from typing import NamedTuple

import numpy as np

from nimber.discovery.law import Verdict
from nimber.discovery.periodic.sequence import HeapSequence
from nimber.model.budget import OutOfBudget, current, within
from nimber.model.errors import UndecidedError
from nimber.proof.automaton import Array, Automaton, TooLarge
from nimber.proof.logic import at_most, automaton_of
from nimber.proof.members import least
from nimber.proof.periods import Periodic
from nimber.proof.prover import Prover
from nimber.rules.flat import flat_rule

_FIRST = 256
_BLOCK = 1 << 22
_CHECKER_SIZE, _CHECKER_SECONDS = 4096, 10.0
_CHECKED_HEAPS, _CHECKED_SECONDS = 1 << 20, 3.0


class PeriodFinding(NamedTuple):
    """`heaps` were computed. A proof is by the sequence's window, or else by the checker on `automaton`."""

    verdict: Verdict
    found: Periodic | None
    heaps: int
    automaton: Automaton | None = None
    note: str = ""


def least_period(values: Array, tail: int) -> Periodic | None:
    """The least period at which the last `tail` values stand earlier too, and how far back it holds."""
    current().reserve(2 * len(values), "the search for a period")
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
    current().reserve(8 * len(values), "the search for a period")
    steps = least_period(np.diff(values.astype(np.int32)), len(values) // 2)
    if steps is None or (saltus := int(values[-1]) - int(values[-1 - steps.period])) <= 0:
        return None
    return steps._replace(saltus=saltus, values=values)


class PeriodFinder:
    """`run` may be called again with a higher limit, and goes on from where it stopped."""

    def __init__(self, sequence: HeapSequence) -> None:
        self.sequence = sequence
        self.finding = PeriodFinding("unknown", None, 0)
        self._tried: dict[tuple[int, ...], str] = {}
        self._flaw = 0
        """A heap near which the checker has seen a pattern break."""

    def run(self, limit: int | None = None, *, thorough: bool = False) -> PeriodFinding:
        """Look at up to `limit` heaps. Unless it is `thorough`, it settles for a pattern that nothing can prove."""
        spent = 0.0
        try:
            while self.finding.verdict != "proved" and (limit is None or self.finding.heaps < limit):
                count, started = self._next_count(), monotonic()
                with current().towards(limit):
                    self.sequence.extend(count if limit is None else min(count, limit))
                spent += monotonic() - started
                self._look(limit)
                enough = self.finding.heaps >= _CHECKED_HEAPS or spent > _CHECKED_SECONDS
                if enough and not thorough and self._beyond_proof():
                    break
        except UndecidedError as error:
            if isinstance(error, OutOfBudget) and len(self.sequence.values) > self.finding.heaps:
                self._last_look(limit)
            if self.finding.verdict != "proved":
                self.finding = self.finding._replace(note=str(error))
        return self.finding

    def _last_look(self, limit: int | None) -> None:
        with suppress(OutOfBudget), current().overtime(2):
            self._look(limit)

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
        one_heap = window is not None and window.heaps < 2
        tail = len(values) // 2
        found = least_period(values, min(tail, window.reach + 1) if window and one_heap else tail)
        if found is not None and window is not None and window.proves(found):
            self.finding = PeriodFinding("proved", found, len(values))
            return
        # The values of an octal game with finitely many digits cannot have a saltus (Austin, 1976).
        if found is None and self.sequence.grundy and (window is None or window.heaps > 2):
            found = _rising_period(values)
        if found is None or found.size + found.period > len(values):
            self.finding = PeriodFinding("unknown", None, len(values))
        elif window is not None and not found.saltus:
            note = f"a proof needs heaps up to {window.needs(found.preperiod, found.period) - 1:,}"
            self.finding = PeriodFinding("checked", found, len(values), note=note)
        else:
            self.finding = PeriodFinding("checked", found, len(values), note="no theorem covers this rule")
            self.finding = self._by_checker(found) or self.finding._replace(note=self._tried[found[:3]])

    def _misplaced(self, found: Periodic, domain: Automaton) -> int | None:
        """The first heap at which `found` is wrong about what is a position. The engine gives heap 0 a value anyway."""
        gaps = found.values[: found.size] < 0
        positions = Periodic(found.preperiod, found.period, 0, gaps).automaton(domain.tracks[0], grundy=False)
        positive = automaton_of(at_most({"": 1}, {domain.tracks[0]: 1}), domain.numeration)
        return next(iter(least((positions ^ domain) & positive) or ()), None)

    def _by_checker(self, found: Periodic) -> PeriodFinding | None:
        if found[:3] in self._tried:
            return None
        game, grundy = self.sequence.game, self.sequence.grundy
        self._tried[found[:3]] = "the rule is outside the arithmetic that nimber can prove things about"
        if (rule := flat_rule(game)) is None or (rule.splits and not grundy):
            return None
        if not (prover := Prover(rule, misere=game.misere, grundy=grundy)).reads_rule:
            return None
        self._tried[found[:3]] = "the automata of the proof grew too large"
        with suppress(TooLarge):
            if found.size <= _CHECKER_SIZE:
                current().report("proving")
                claim = found.automaton(game.names[0], grundy=grundy)
                domain = prover.checker(claim.numeration).domain
                if (heap := self._misplaced(found, domain)) is not None:
                    self._flaw, self._tried[found[:3]] = heap, f"'where' breaks the pattern at heap {heap:,}"
                    return None
                claim &= domain
                attempt = within(min(current().work_left / 2, _CHECKER_SECONDS), lambda: prover.automaton(claim))
                if attempt is not None and attempt.proved:
                    return self.finding._replace(verdict="proved", automaton=claim, note="")
                self._tried[found[:3]] = "the proof ran out of time" if attempt is None else attempt.reason
                if attempt is not None and attempt.flaws is not None:
                    self._flaw = (least(attempt.flaws) or (0,))[0]
                    self._tried[found[:3]] = f"the checker shows that it fails at a heap near {self._flaw:,}"
        return None
