"""What is to be counted, what comes back, and counting on an automaton, which most kinds of law can give."""

from __future__ import annotations

import collections
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from nimber.model.budget import current
from nimber.model.errors import UndecidedError
from nimber.model.game import Outcome, Part
from nimber.model.oracle import Basis, Declined
from nimber.model.phrases import phrase
from nimber.proof.automaton import Array, Automaton
from nimber.proof.boxes import Boxed
from nimber.proof.numeration import BINARY, Numeration
from nimber.proof.statement import Statement
from nimber.rules.family import Family
from nimber.rules.flat import flat_expr
from nimber.rules.scalars import scalar
from nimber.rules.tree import FALSE, Expr, Name, Op, substitute

_SHELL = 1 << 18

Spectrum = collections.Counter[tuple[int, int]]
"""The Walsh-Hadamard transform of the Grundy values in a box: how many masks give each signed count and sum."""


class Tally(NamedTuple):
    """`total` is the sum of the coordinates times their factors."""

    number: int
    total: int
    positions: tuple[Part, ...] = ()


class Question(NamedTuple):
    """The positions from `low` to `high` that pass `where`. The first `listed` of them are wanted too."""

    family: Family
    low: tuple[int, ...]
    high: tuple[int, ...]
    where: Expr | None
    factors: tuple[int, ...]
    outcome: Outcome = "P"
    listed: int = 0
    constant: int = 0
    """What each part adds to the sum besides. Counters leave it out."""

    @property
    def sides(self) -> tuple[int, ...]:
        return tuple(top - least + 1 for least, top in zip(self.low, self.high, strict=True))

    def cell_at(self, offsets: Sequence[int]) -> Part:
        return tuple(least + offset for least, offset in zip(self.low, offsets, strict=True))

    def chosen_set(self, losing: Automaton) -> Automaton:
        """What has the wanted outcome. A proved law shows that play ends, so there is no draw."""
        return {"P": losing, "N": ~losing, "D": losing ^ losing}[self.outcome]

    def chosen_test(self, loses: Expr) -> Expr:
        """The same for a flat formula."""
        return {"P": loses, "N": scalar("not", loses), "D": FALSE}[self.outcome]

    def only_sorted(self) -> Question:
        rising = (scalar("<=", Name(a), Name(b)) for a, b in pairwise(self.family.names))
        return self._replace(where=_all([*rising, *filter(None, [self.where])]))

    def side_by_side(self, heaps: int) -> Question:
        """The same question about `heaps` parts as one position."""
        family = Family(self.family.game, start=self.family.start, arity=self.family.arity, heaps=heaps)
        scopes = ({self.family.names[0]: Name(name)} for name in family.names)
        where = None if self.where is None else _all([substitute(self.where, scope) for scope in scopes])
        return Question(
            family, self.low * heaps, self.high * heaps, where, self.factors * heaps, self.outcome, self.listed
        )

    def order(self, position: Part) -> tuple[int, Part]:
        """Positions are listed outwards from the corner of the box, and then in dictionary order."""
        return max(x - least for x, least in zip(position, self.low, strict=True)), position


def _all(tests: list[Expr]) -> Expr | None:
    return None if not tests else tests[0] if len(tests) == 1 else Op("and", tuple(tests))


class Counter(Protocol):
    """One made from outcomes gives a `tally`, and one made from Grundy values a `spectrum`."""

    basis: Basis

    def tally(self) -> Tally: ...

    def spectrum(self) -> Spectrum: ...


def transformed(counts: Array, totals: Array) -> Spectrum:
    """The Walsh-Hadamard transform of two histograms, whose length is a power of two."""
    both = np.array([counts, totals], object)
    if np.abs(both).sum() < 1 << 62:
        both = both.astype(np.int64)
    for level in range(len(counts).bit_length() - 1):
        current().check()
        halves = both.reshape(2, -1, 2, 1 << level)
        both = np.stack([halves[:, :, 0] + halves[:, :, 1], halves[:, :, 0] - halves[:, :, 1]], axis=2)
    return collections.Counter(zip(*both.reshape(2, -1).tolist(), strict=True))


def region(question: Question, statement: Statement, numeration: Numeration) -> Automaton:
    """The positions that pass `where`. Raises `Unsupported` or `TooLarge`."""
    if question.where is None:
        return statement.sets(numeration).domain
    if (where := flat_expr(question.where)) is None:
        raise Declined(phrase("--where is outside the arithmetic of automata"))
    return statement.sets(numeration).law_of(where, grundy=False)


class AutomatonCounter:
    def __init__(self, question: Question, statement: Statement, law: Automaton, basis: Basis) -> None:
        self._question, self._law, self.basis = question, law, basis
        self._region = region(question, statement, law.numeration)

    @cached_property
    def _wanted(self) -> Automaton:
        return (self._question.chosen_set(self._law) & self._region).arranged(self._law.tracks)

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
            raise UndecidedError(
                phrase("too many positions are equally near the corner of the box to list the first ones")
            )
        return tuple(sorted(corner(enough).members(), key=question.order)[:wanted])

    def spectrum(self) -> Spectrum:
        question = self._question
        if self._law.numeration != BINARY:
            raise Declined(phrase("the law's digits are not binary, so its values cannot be combined by xor"))
        values = (self._law & self._region).arranged(self._law.tracks)
        return Boxed(values, question.low, question.high).spectrum(question.factors)
