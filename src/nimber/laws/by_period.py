"""A period of one heap that a window of its values proves."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from operator import not_, xor
from typing import Any

import numpy as np

from nimber.laws.counting import Counter, Question, Spectrum, Tally, region, transformed
from nimber.laws.fields import Fields, integers
from nimber.laws.law import ProvedLaw
from nimber.laws.splits import Splits
from nimber.model.budget import current
from nimber.model.game import OUTCOMES, Move, Outcome, Part, Parts, Ruleset
from nimber.model.messages import Message, Wording
from nimber.model.oracle import Basis, Declined, Oracle, only
from nimber.model.phrases import phrase
from nimber.proof.boxes import Boxed
from nimber.proof.certify import Claim, Proof
from nimber.proof.claims import PeriodClaim
from nimber.proof.numeration import BINARY
from nimber.proof.period_checker import ByWindow
from nimber.proof.periods import Periodic
from nimber.proof.statement import Statement

_LONGEST_STORED = 1 << 40

say = Wording(
    "heap",
    verdict=(
        "Verdict: proved for every size: a heap's values have period {period} from {preperiod} on.",
        "结论：已证明，对任意规模成立（单堆的值从 {preperiod} 起以 {period} 为周期）。",
    ),
    too_long=("A formula would be too long, but `solve` can use the period.", "公式太长，但 solve 可以使用这个周期。"),
    period=(
        "From heap {preperiod} on, the values repeat with period {period}, as nimber has proved.",
        "nimber 已证明：从 {preperiod} 起，函数值以 {period} 为周期。",
    ),
    same=("Heap {heap} is like heap {small}: {value}.", "{heap} 与 {small} 相同：{value}。"),
)


class PeriodLaw(ProvedLaw):
    basis = "period"

    def __init__(self, proof: Proof) -> None:
        super().__init__(proof)
        assert isinstance(proof.evidence, ByWindow)
        self.found = proof.evidence.found

    def oracle(self, game: Ruleset, basis: Basis | None = None) -> Oracle:
        return PeriodOracle(game, self.found, basis or self.basis)

    def counter(self, question: Question) -> Counter:
        if self.statement.is_one_heap and self.proof.automaton is None:
            return PeriodCounter(question, self.statement, self.found)
        return super().counter(question)

    def wording(self) -> Sequence[Message]:
        verdict = say("verdict", **self.stored())
        return [verdict, say("too_long")] if self.shown is None else [verdict]

    def facts(self) -> dict[str, Any]:
        return super().facts() | {"period": {"period": self.found.period, "preperiod": self.found.preperiod}}

    def stored(self) -> dict[str, Any]:
        return {"preperiod": self.found.preperiod, "period": self.found.period}

    @classmethod
    def load(cls, certificate: Fields, parts: Statement) -> Claim | None:
        if "period" not in certificate:
            return None
        numbers = [certificate.get("preperiod", int), certificate.get("period", int)]
        return PeriodClaim(*integers(numbers, phrase("a period"), _LONGEST_STORED))


class PeriodOracle(Oracle):
    """Answers from the values in `found`. They are right for every heap that it is asked about."""

    def __init__(self, game: Ruleset, found: Periodic, basis: Basis = "period") -> None:
        super().__init__(game)
        self.found, self.basis, self._grundy = found, basis, game.algebra.has_grundy

    def _value(self, heap: int) -> int:
        return self.found.value(heap)

    def grundy(self, part: Part) -> int:
        if not self._grundy:
            raise Declined
        return self._value(part[0])

    def outcome(self, parts: Parts) -> Outcome:
        return OUTCOMES[min(self._value(only(parts)[0]), 1)]

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        if self._grundy:
            return (Move(0, result) for result in self.moves_to(only(parts), 0))
        return (Move(0, result) for result in self.game.moves(only(parts)) if result and self.outcome(result) == "P")

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        self.grundy(part)
        return Splits(self.game, self.found, xor, not_).moves(part[0], value)

    def explain(self, parts: Parts) -> Sequence[Message]:
        (heap,), (start, period, _, _) = only(parts), self.found
        if heap < self.found.size:
            raise Declined
        value = f"{self.outcome(parts)}" + (f", G = {self._value(heap)}" if self._grundy else "")
        same = say("same", heap=heap, small=start + (heap - start) % period, value=value)
        return [say("period", preperiod=start, period=period), same]


class PeriodCounter:
    """For a period that is too long for an automaton. It takes a `where` that leaves one run of heaps."""

    basis: Basis = "period"

    def __init__(self, question: Question, statement: Statement, found: Periodic) -> None:
        self._question, self._found = question, found
        heaps = region(question, statement, BINARY)
        boxed = Boxed(heaps, question.low, question.high)
        size = boxed.tally()[0]
        self._low = next(boxed.members())[0] if size else 1
        self._high = self._low + size - 1
        if size and Boxed(heaps, [self._low], [self._high]).tally()[0] != size:
            raise Declined(phrase("with so long a period, --where must leave one run of heaps"))

    def _histogram(self) -> tuple[list[int], list[int]]:
        size = 1 << int(self._found.values.max()).bit_length()
        counts, totals = [0] * size, [0] * size
        for value, (number, total) in self._found.histogram(self._low, self._high).items():
            counts[value], totals[value] = number, total * self._question.factors[0]
        return counts, totals

    def tally(self) -> Tally:
        question = self._question
        chosen = {"P": slice(1), "N": slice(1, None), "D": slice(0)}[question.outcome]
        number, total = (sum(column[chosen]) for column in self._histogram())
        heap, first = self._low, list[Part]()
        while len(first) < min(question.listed, number):
            current().tick()
            if (self._found.value(heap) == 0) == (question.outcome == "P"):
                first.append((heap,))
            heap += 1
        return Tally(number, total, tuple(first))

    def spectrum(self) -> Spectrum:
        return transformed(*(np.array(column, object) for column in self._histogram()))
