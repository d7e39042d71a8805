"""Guessing an automaton for P-positions that lie along a line, one line for each order of the heaps.

With the right digits, each larger heap is a sum of shifts of the smallest, up to a small rest. Which rests go with a
smallest heap is then a question about one number, and a small table has enough of those to learn from.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from itertools import product, takewhile
from typing import NamedTuple

import numpy as np

from nimber.discovery.merging import labelling, shifts
from nimber.discovery.numerations import growth
from nimber.discovery.templates.periods import period
from nimber.model.budget import current, within
from nimber.model.game import P_CELL
from nimber.proof.automaton import Array, Automaton, TooLarge, explore
from nimber.proof.deciding import automaton_of
from nimber.proof.logic import Form, Formula, Member, Test, all_of, any_of, at_most, equal, plus
from nimber.proof.numeration import Numeration

_MOST_HEAPS, _MOST_SHIFTS = 3, 3
_FEWEST_LEADS = 24
_WIDEST = 12.0
"""How far from its line a P-position may lie."""
_LARGEST_MULTIPLE, _LARGEST_FACTOR = 3, 2
_LATE_START, _NO_UNIT = 64, 4
_NUMERATIONS_TRIED, _SECONDS_TO_BUILD = 6, 0.6

_Rests = frozenset[tuple[int, ...]]
"""For one lead: each of its P-positions, as the rest of each larger heap."""


class _Sum(NamedTuple):
    """`multiple` times a heap is nearly the sum of the smallest with 0, 1, 2... zeros after it, each times a factor."""

    multiple: int
    factors: tuple[int, ...]

    @property
    def cost(self) -> int:
        return 2 * self.multiple + sum(map(abs, self.factors))


def line_automata(table: Array, names: Sequence[str], numerations: Sequence[Numeration]) -> Iterator[Automaton]:
    """Automata that may be the P-set of `table`."""
    if not 1 < table.ndim <= _MOST_HEAPS or np.count_nonzero(table == P_CELL) > _WIDEST * max(table.shape):
        return
    points = np.argwhere(table == P_CELL)
    orders = np.argsort(points, axis=1, kind="stable")
    groups = [(order, points[(orders == order).all(axis=1)]) for order in np.unique(orders, axis=0)]
    is_finite = [4 * group.max() < min(table.shape) for _, group in groups]
    lines = [
        _Line(group[:, order], [names[axis] for axis in order], np.array(table.shape)[order])
        for (order, group), finite in zip(groups, is_finite, strict=True)
        if not finite
    ]
    if not lines or not all(line.is_straight for line in lines):
        return
    strays = [point for (_, group), finite in zip(groups, is_finite, strict=True) if finite for point in group.tolist()]
    listed = [all_of(equal({name: 1}, {"": x}) for name, x in zip(names, point, strict=True)) for point in strays]
    for numeration in _likeliest(lines, numerations):
        formulas = list(takewhile(lambda formula: formula is not None, (line.formula(numeration) for line in lines)))
        if len(formulas) == len(lines):
            whole = any_of([*filter(None, formulas), *listed])
            with suppress(TooLarge):
                if (found := within(_SECONDS_TO_BUILD, partial(automaton_of, whole, numeration))) is not None:
                    yield found.arranged(names)


def _likeliest(lines: list[_Line], numerations: Sequence[Numeration]) -> list[Numeration]:
    """A slope is near some sum in most numerations, so only the plainest few are learned in."""
    costs: dict[Numeration, int] = {}
    for numeration in numerations:
        current().tick(15)
        sums = list(takewhile(bool, (line.sums(numeration) for line in lines)))
        if len(sums) == len(lines):
            # Only a unit's digits serve every slope of its field. Those of another serve little but its own.
            is_unit = abs(next(filter(None, reversed(numeration.factors)))) == 1
            beyond_a_shift = max(each.cost for own in sums for each in own) - _Sum(1, (0, 1)).cost
            costs[numeration] = beyond_a_shift * (1 if is_unit else _NO_UNIT) + len(numeration.factors)
    return sorted(costs, key=costs.__getitem__)[:_NUMERATIONS_TRIED]


class _Line:
    """`points` has a row for each P-position, whose heaps rise. The smallest is its *lead*."""

    def __init__(self, points: Array, names: list[str], sides: Array) -> None:
        self._names = names
        far = points[2 * points[:, 0] >= points[:, 0].max()]
        slopes = far.sum(axis=0) / max(far[:, 0].sum(), 1)
        self._known = int(((sides - 1 - _WIDEST) / np.maximum(slopes, 1)).min())
        """For the leads below this, the table has all their P-positions."""
        self._points = points[points[:, 0] < self._known]

    @cached_property
    def _fit(self) -> tuple[Array, Array]:
        """The slope of each heap against the lead, and how far each point is off."""
        centred = self._points - self._points.mean(axis=0)
        slopes = (centred * centred[:, :1]).sum(axis=0) / (centred[:, 0] ** 2).sum()
        return slopes, np.abs(centred - centred[:, :1] * slopes)

    @property
    def is_straight(self) -> bool:
        enough = self._known >= _FEWEST_LEADS and 3 * len(np.unique(self._points[:, 0])) >= _FEWEST_LEADS
        return enough and bool(self._fit[1].max() <= _WIDEST)

    def sums(self, numeration: Numeration) -> list[_Sum]:
        """For each larger heap, the plainest that has its slope; or nothing."""
        if self._known < numeration.radix * (numeration.radix + 1):
            return []
        found, doubt = [], 0.3 / self._known + 8 / self._known**1.5
        multiples, higher, worth = _combinations(numeration)
        for slope in self._fit[0][1:]:
            rests = multiples * slope - worth
            near = np.flatnonzero(np.abs(rests - np.rint(rests)) <= doubt * multiples).tolist()
            sums = [_Sum(int(multiples[at]), (round(rests[at]), *higher[at])) for at in near]
            if not sums:
                return []
            found.append(min(sums, key=lambda each: each.cost))
        return found

    def formula(self, numeration: Numeration) -> Formula | None:
        sums, leads = self.sums(numeration), self._points[:, 0]
        shifted = np.array([shifts(numeration, leads, places) for places in range(len(sums[0].factors))])
        rests = [each.multiple * self._points[:, at] - each.factors @ shifted for at, each in enumerate(sums, 1)]
        seen: list[set[tuple[int, ...]]] = [set() for _ in range(self._known)]
        current().tick(200 + len(leads))
        for lead, *own in np.array([leads, *rests]).T.tolist():
            seen[lead].add(tuple(own))
        labels = list(map(frozenset, seen))
        if (tests := _tests_of_labels(labels, self._names[0], numeration)) is None:
            return None
        cases = (
            self._with_rests(numeration, sums, own, any_of(test for label, test in tests if own in label))
            for own in sorted(_Rests().union(*labels))
        )
        return any_of(cases)

    def _with_rests(self, numeration: Numeration, sums: list[_Sum], rests: tuple[int, ...], lead: Formula) -> Formula:
        first, *others = self._names
        count = max(places for each in sums for places, factor in enumerate(each.factors) if factor or not places)
        names = [first, *(f"=shift {places}" for places in range(1, count + 1))]
        facts: list[Formula] = [Member(_shift(numeration), (names[at], names[at + 1])) for at in range(count)]
        for other, each, rest in zip(others, sums, rests, strict=True):
            total: Form = plus({"": rest}, dict(zip(names, each.factors, strict=False)))
            facts.append(equal({other: each.multiple}, total))
        return all_of([lead, *facts], names[1:])


def _tests_of_labels(labels: list[_Rests], lead: str, numeration: Numeration) -> list[tuple[_Rests, Formula]] | None:
    """For each label, some leads that have it. Together they are all the leads."""
    numbers: dict[_Rests, int] = {}
    numbered = [numbers.setdefault(label, len(numbers)) for label in labels]
    found = period(np.array(numbered))
    if found is not None and found.start <= _LATE_START and numeration.is_base:
        late = at_most({"": found.start}, {lead: 1})
        return [
            *((labels[x], equal({lead: 1}, {"": x})) for x in range(found.start)),
            *(
                (labels[x], all_of([late, Test({lead: 1}, False, found.length, frozenset({x % found.length}))]))
                for x in range(found.start, found.start + found.length)
            ),
        ]
    if (learned := labelling(numeration, numbered)) is None:
        return None
    return [(label, Member(learned.numbers_with(number, lead), (lead,))) for label, number in numbers.items()]


@cache
def _combinations(numeration: Numeration) -> tuple[Array, list[tuple[int, ...]], Array]:
    """Each multiple of a heap with each choice of factors for the shifts, and the slope that those give."""
    order = max(back for back, factor in enumerate(numeration.factors, 1) if factor)
    factors = range(-_LARGEST_FACTOR, _LARGEST_FACTOR + 1) if order <= _MOST_SHIFTS else range(-1, 2)
    rows = list(product(range(1, _LARGEST_MULTIPLE + 1), product(factors, repeat=min(order - 1, _MOST_SHIFTS))))
    powers = [growth(numeration) ** places for places in range(1, order)]
    worth = [sum(factor * power for factor, power in zip(higher, powers, strict=False)) for _, higher in rows]
    return np.array([multiple for multiple, _ in rows]), [higher for _, higher in rows], np.array(worth)


@cache
def _shift(numeration: Numeration) -> Automaton:
    """The second track is the first with a zero after it. A state is the digit that the first must have next."""
    return explore(numeration, ("0", "1"), 0, lambda due, digits: digits[1] if digits[0] == due else -1, (0).__eq__)
