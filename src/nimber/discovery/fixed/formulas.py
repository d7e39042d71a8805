"""Formulas that fit a lesson. Terms are enumerated on a few examples, and a guess's mistakes become examples too."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from nimber.discovery.fixed.covers import Coverer
from nimber.discovery.fixed.each_heap import heap_by_heap
from nimber.discovery.fixed.enumeration import add_constants, add_equations, applied, productions, terms, values_of
from nimber.discovery.fixed.lessons import Lesson
from nimber.discovery.fixed.outlooks import Outlook, outlooks
from nimber.discovery.fixed.phrasing import length, shortest, tidied
from nimber.discovery.synthesis.combining import BITS_A_COST, Combiner, information
from nimber.discovery.synthesis.phrasing import opposite
from nimber.discovery.synthesis.terms import Numbers, TestBank
from nimber.discovery.templates.phrasing import plus
from nimber.discovery.templates.sample import mistakes, spread
from nimber.engines.vector import Array
from nimber.model.budget import current
from nimber.model.phrases import phrase
from nimber.rules.tree import Expr, Num, op, substitute


class Level(NamedTuple):
    """About how many terms are tried, and how many pairs of them compared; and how often the examples may grow."""

    terms: int
    comparisons: int
    rounds: int


_SMALL, _LARGE = Level(2500, 3000, 4), Level(40_000, 20_000, 3)

_FIRST_EXAMPLES, _MISTAKES_ADDED = 192, 64
_DEAREST, _GUESSES_A_ROUND = 30, 3
_LARGEST_SHIFT, _FEW_EXAMPLES = 8, 12
_TERMS_OF_CASES, _MOST_CASES = 4000, 4


class Synthesiser:
    """`lists` has the name of a `*h` for the tuple of its coordinates."""

    def __init__(self, lesson: Lesson, lists: Mapping[str, Expr], views: list[Outlook] | None = None) -> None:
        self._lesson, self._lists, self._outlooks = lesson, lists, views or outlooks(lesson, lists)
        self._is_whole = views is None
        self._examples = lesson.examples(_FIRST_EXAMPLES)

    def formulas(self, *, thorough: bool) -> Iterator[Expr]:
        """Those that are right all through the lesson and its table. Whoever takes one may add to the lesson."""
        if len(np.unique(self._lesson.values)) < 2:
            return
        for formula in heap_by_heap(self._lesson, self._outlooks) if not thorough else ():
            if not len(self._mistakes(formula)):
                yield formula
        circles = [view for view in self._outlooks if view.turns > 1]
        others = [view for view in self._outlooks if view.turns == 1]
        for views in (others[:1], others[1:]) if thorough else (circles, others):
            yield from self._in_rounds(views, _LARGE if thorough else _SMALL)

    def _in_rounds(self, views: list[Outlook], level: Level) -> Iterator[Expr]:
        """An outlook in which nothing fits the examples drops out."""
        offered: set[Expr] = set()
        for _ in range(level.rounds):
            current().report(phrase("enumerating formulas"))
            guesses = {view: self._guesses(view, level) for view in views}
            wrong: list[Array] = []
            for formula in sorted(dict.fromkeys(each for own in guesses.values() for each in own), key=length):
                if formula not in offered and not len(self._mistakes(formula)):
                    offered.add(formula)
                    yield formula
                wrong.append(self._wrong_points(formula))
            if not any(map(len, wrong)):
                return
            views = [view for view in views if guesses[view]]
            self._learn_from(wrong)

    def _learn_from(self, wrong: list[Array]) -> None:
        share = max(_MISTAKES_ADDED // sum(len(places) > 0 for places in wrong), 8)
        added = [self._lesson.some(places, share) for places in wrong]
        self._examples = np.unique(np.concatenate([self._examples, *added]))

    def _wrong_points(self, formula: Expr) -> Array:
        return np.flatnonzero(~self._lesson.agreement(substitute(formula, self._lists)))

    def _mistakes(self, formula: Expr) -> Array:
        """The places in the lesson where it is wrong. If there is none, the lesson gains its mistakes in the table."""
        lesson = self._lesson
        if len(wrong := self._wrong_points(formula)) or not self._is_whole:
            return wrong
        table, known = lesson.sample.values, len(lesson.values)
        cells = spread(mistakes(lesson.sample, substitute(formula, self._lists)), _MISTAKES_ADDED)
        lesson.add(np.array(np.unravel_index(cells, table.shape)), table.reshape(-1)[cells])
        return np.arange(known, len(lesson.values))

    def _guesses(self, view: Outlook, level: Level) -> list[Expr]:
        """Formulas that fit the examples."""
        lesson = self._lesson
        examples = np.resize(lesson.random.permutation(self._examples), -(-len(self._examples) // 64) * 64)
        numbers = terms(view.leaves, view.scope(lesson.points[:, examples]), level.terms // view.turns)
        if not len(numbers.costs):
            return []
        if lesson.sample.grundy:
            found = self._values(numbers, lesson.values[examples])
            wholes = [view.whole(tidied(formula), is_test=False) for formula in found]
            return wholes or list(self._cases(view, numbers, lesson.values[examples]))
        tests = self._tests(view, numbers, lesson.values[examples] == 0, level)
        return [view.whole(tidied(test), is_test=True) for test in tests]

    # Outcomes

    def _tests(self, view: Outlook, numbers: Numbers, wanted: Array, level: Level) -> Iterator[Expr]:
        lesson = self._lesson
        bank = TestBank(productions("test"), numbers.values.shape[1])
        bank.test_each(iter([numbers]))
        bank.compare(numbers, level.comparisons * (1 if view.turns == 1 else 3))  # For want of equations.
        if view.turns == 1:
            add_equations(bank, numbers, wanted, lesson.random)
            add_constants(bank, numbers, wanted)
        tests = bank.tests()
        evidence = information(np.sum(lesson.values == 0), np.array(len(lesson.values)))
        most = min(_DEAREST, int(evidence / BITS_A_COST))

        def spell(index: int) -> Expr:
            return shortest(map(tidied, tests.spellings(index)[:_GUESSES_A_ROUND]))

        covers = Coverer(tests, wanted, view.turns).covers(most)
        yield from (cover.spelled(spell) for cover in covers)
        if view.turns == 1:
            most = min([most, *(cover.cost for cover in covers)])
            yield from (each.spelled(spell) for each in Combiner(tests, wanted).combinations(most)[:_GUESSES_A_ROUND])

    # Grundy values

    def _values(self, numbers: Numbers, wanted: Array) -> list[Expr]:
        """A term, or one more step from one, plus a constant. Nearly all are wrong on the first few examples."""
        few, blocks = numbers.values[:, :_FEW_EXAMPLES], [numbers]
        for step in (each for each in productions("term") if not each.is_binary):
            values, is_sound = values_of(step, few, few)
            hopeful = np.flatnonzero(is_sound & _is_shifted(values, wanted[:_FEW_EXAMPLES]))[:_TERMS_OF_CASES]
            blocks.append(applied(step, numbers, hopeful, hopeful))
        found = [
            (int(block.costs[at]) + abs(shift), plus(block.spell(at), shift))
            for block in blocks
            for at in np.flatnonzero(_is_shifted(block.values, wanted))[:_GUESSES_A_ROUND].tolist()
            for shift in [int(wanted[0] - block.values[at, 0])]
        ]
        return [formula for _, formula in sorted(found, key=lambda each: each[0])[:_GUESSES_A_ROUND]]

    def _cases(self, view: Outlook, numbers: Numbers, wanted: Array) -> Iterator[Expr]:
        """A few terms that cover the lesson between them, and a test for where each overrules the commoner ones."""
        values = np.vstack([np.full((1, len(wanted)), 0), numbers.values[:_TERMS_OF_CASES]])
        costs, shifts = np.append(0, numbers.costs[:_TERMS_OF_CASES]), (0, 1, -1, 2, 3)
        matches = np.array([values + shift == wanted for shift in shifts])
        prices, chosen = costs + np.abs(shifts)[:, None], list[Expr]()
        while matches.shape[2]:
            current().tick(100 + matches.size // 500)
            gains = matches.sum(axis=2)
            row, at = np.unravel_index((gains - prices / 2 - (gains == 0) * _DEAREST).argmax(), gains.shape)
            if len(chosen) == _MOST_CASES or not gains[row, at]:
                return
            term = plus(numbers.spell(int(at) - 1), shifts[row]) if at else Num(shifts[row])
            chosen.append(view.whole(tidied(term), is_test=False))
            matches = matches[:, :, ~matches[row, at]]
        formula, *rights = chosen[0], *(self._lesson.agreement(substitute(term, self._lists)) for term in chosen)
        for index in range(1, len(chosen)) if np.any(rights, axis=0).all() else ():
            differ = rights[index] != np.any(rights[:index], axis=0)
            part = Synthesiser(self._lesson.about(differ, rights[index]), self._lists, [view])
            if (test := next(part.formulas(thorough=False), None)) is None:
                return
            formula = shortest(
                [op("if", test, chosen[index], formula), op("if", opposite(test), formula, chosen[index])]
            )
        yield formula


def _is_shifted(values: Array, wanted: Array) -> Array:
    """For each row, whether a small constant makes it `wanted`."""
    gaps = wanted - values
    return np.asarray((gaps == gaps[:, :1]).all(axis=1) & (np.abs(gaps[:, 0]) <= _LARGEST_SHIFT))
