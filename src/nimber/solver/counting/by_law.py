"""Counting at any size, from the automaton of a proved law or from a proved period."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from nimber.discovery.families import Derivation
from nimber.discovery.law import Finding
from nimber.discovery.subject import Subject
from nimber.model.budget import current
from nimber.model.errors import UndecidedError
from nimber.model.game import Part
from nimber.model.oracle import Basis, Declined
from nimber.proof.automaton import Automaton
from nimber.proof.boxes import Boxed
from nimber.proof.checker import Checker
from nimber.proof.numeration import BINARY, Numeration
from nimber.proof.periods import Periodic
from nimber.rules.flat import FlatRule, flat_expr
from nimber.solver.counting.by_table import transformed
from nimber.solver.counting.question import Question, Spectrum, Tally

_SHELL = 1 << 18


def _region(question: Question, numeration: Numeration) -> Automaton:
    """The positions that pass `where`. Raises `Unsupported` or `TooLarge`."""
    derivation = Derivation(Subject(question.family, grundy=False))
    checker = Checker(FlatRule(question.family.names, derivation.where, (), ()), numeration, misere=False)
    if question.where is None:
        return checker.domain
    if (where := flat_expr(question.where)) is None:
        raise Declined("--where is outside the arithmetic of automata")
    return checker.law_of(where, grundy=False)


class LawCounter:
    def __init__(self, question: Question, law: Finding) -> None:
        assert law.certificate is not None
        self.basis: Basis = "proof" if law.certificate.period is None else "period"
        automaton = law.automaton or Derivation(Subject(law.family, grundy=law.grundy)).automaton(law.certificate)
        if automaton is None:
            raise Declined("the proved law has no automaton to count on")
        self._question, self._law = question, automaton
        self._region = _region(question, automaton.numeration)

    @cached_property
    def _wanted(self) -> Automaton:
        """A proved law shows that play ends, so there is no draw."""
        chosen = {"P": self._law, "N": ~self._law, "D": self._law ^ self._law}[self._question.outcome]
        return (chosen & self._region).arranged(self._law.tracks)

    def tally(self) -> Tally:
        question = self._question
        number, total = Boxed(self._wanted, question.low, question.high).tally(question.factors)
        return Tally(number, total, self._first(min(question.listed, number)))

    def _first(self, wanted: int) -> tuple[Part, ...]:
        question = self._question

        def corner(side: int) -> Boxed:
            high = [min(top, least + side) for least, top in zip(question.low, question.high, strict=True)]
            return Boxed(self._wanted, question.low, high)

        if not wanted:
            return ()
        short, enough = -1, 1
        while (number := corner(enough).tally()[0]) < wanted:
            short, enough = enough, enough * (enough + 1)
        while number > 2 * wanted and enough - short > 1:
            if (found := corner(middle := (short + enough) // 2).tally()[0]) < wanted:
                short = middle
            else:
                enough, number = middle, found
        if number > 2 * wanted + _SHELL:
            raise UndecidedError("too many positions are equally near the corner of the box to list the first ones")
        return tuple(sorted(corner(enough).members(), key=question.order)[:wanted])

    def spectrum(self) -> Spectrum:
        question = self._question
        if self._law.numeration != BINARY:
            raise Declined("the law's digits are not binary, so its values cannot be combined by xor")
        values = (self._law & self._region).arranged(self._law.tracks)
        return Boxed(values, question.low, question.high).spectrum(question.factors)


class PeriodCounter:
    """For a period that is too long for an automaton. It takes a `where` that leaves one run of heaps."""

    basis: Basis = "period"

    def __init__(self, question: Question, found: Periodic) -> None:
        self._question, self._found = question, found
        region = _region(question, BINARY)
        boxed = Boxed(region, question.low, question.high)
        size = boxed.tally()[0]
        self._low = next(boxed.members())[0] if size else 1
        self._high = self._low + size - 1
        if size and Boxed(region, [self._low], [self._high]).tally()[0] != size:
            raise Declined("with so long a period, --where must leave one run of heaps")

    def _histogram(self) -> tuple[list[int], list[int]]:
        start, period, _, values = self._found
        size = 1 << int(values.max()).bit_length()
        counts, totals = [0] * size, [0] * size
        for heap, value in enumerate(values[: start + period].tolist()):
            current().tick()
            first = heap if heap < start else heap + max(-((heap - self._low) // period), 0) * period
            if self._low <= first <= self._high:
                number = 1 if heap < start else (self._high - first) // period + 1
                counts[value] += number
                totals[value] += number * first + period * (number * (number - 1) // 2)
        return counts, [total * self._question.factors[0] for total in totals]

    def tally(self) -> Tally:
        question = self._question
        chosen = {"P": slice(1), "N": slice(1, None), "D": slice(0)}[question.outcome]
        number, total = (sum(column[chosen]) for column in self._histogram())
        heap, first = self._low, list[Part]()
        while len(first) < min(question.listed, number):
            current().tick()
            first += [(heap,)] * ((self._found.value(heap) == 0) == (question.outcome == "P"))
            heap += 1
        return Tally(number, total, tuple(first))

    def spectrum(self) -> Spectrum:
        return transformed(*(np.array(column, object) for column in self._histogram()))
