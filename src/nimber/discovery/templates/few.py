"""Formulas for a few values, where almost anything can be made to fit.

Each test, term and exception has a price in bits, which is about how surprising it is. The cheapest formula that fits
is worth stating only if the values hold more bits than it costs.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, permutations
from math import inf, lgamma, log, log2
from typing import NamedTuple

import numpy as np

from nimber.discovery.templates.classics import digit_features, parameter_moduli
from nimber.discovery.templates.phrasing import among, chained, compared, joined, negated, plus, times
from nimber.discovery.templates.sample import Cells, Sample
from nimber.engines.vector import Array
from nimber.model.budget import current
from nimber.rules.flat import flat_expr
from nimber.rules.tree import FALSE, TRUE, Expr, Name, Num, op

_CONSTANT = 1.0
"""The price of a constant, which pays for the `and` or the `or` that it stands for."""
_BRANCH = 2.0
"""What an `if` costs besides, when neither side is a constant."""
_DEAREST, _SHORTEST_STAY = 22.0, 6
_NEVER = 1024.0
"""The price of an exception that is not among the smallest cells."""
_LARGEST_MODULUS, _LARGEST_THRESHOLD, _CORNER = 12, 8, 4
_GUARDS, _GUARDS_TRIED = 2, 4
_PRODUCTS_A_STEP = 20_000


class Priced(NamedTuple):
    formula: Expr
    bits: float


def evidence(cells: Cells) -> float:
    """The bits in the values of `cells`, which come smallest first.

    A rare value is easy to fit by chance, so the common one counts for little, unless it has clearly come to stay.
    """
    values = cells.values.tolist()
    if len(set(values[len(values) // 2 :])) == 1:
        return len(values) if len(set(values[-_SHORTEST_STAY:])) == 1 else 0
    counts = Counter(values).values()
    orders = (lgamma(len(values) + 2) - sum(lgamma(count + 1) for count in counts)) / log(2)
    return min(orders, len(values) * log2(len(counts)))


def cheapest(sample: Sample, cells: Cells, reach: Array) -> Priced | None:
    """The cheapest formula that is right on `cells`. `reach` is how far each axis is known, if only for testing."""
    found = _Fitting(sample, cells, reach).under_guards(np.ones(len(cells.values), np.bool_), _GUARDS)
    if found.bits > _DEAREST:
        return None
    return Priced(_with_exceptions(sample, cells, found.formula), found.bits)


# What formulas are made of


def _residue_tests(subject: Expr, largest: int) -> Iterator[Priced]:
    for modulus in range(2, largest + 1):
        residue, bits = op("%", subject, modulus), 1 + 2 * log2(modulus)
        yield from (Priced(op("==", residue, value), bits + (value > 0) / 2) for value in range(modulus))
        for size in range(2, modulus - 1):
            yield Priced(op("<", residue, size), bits + 1)
        for pair in combinations(range(modulus), 2) if modulus > 3 else ():
            yield Priced(joined("or", (op("==", residue, value) for value in pair)), bits + log2(modulus))


def _tests_of_one(name: Expr, least: int, most: int, *, alone: bool) -> Iterator[Priced]:
    """A threshold must leave half of the axis beyond it, and a period must be seen twice."""
    half = (most - least + 1) // 2
    for step in range(half if alone else min(half, _LARGEST_THRESHOLD)):
        bits = 1.5 + 1.25 * log2(step + 1)
        yield Priced(op("<", name, least + step + 1) if step else op("==", name, least), bits)
        if step and not alone:
            yield Priced(op("==", name, least + step), bits + step / 2)
    yield from _residue_tests(name, min(half, _LARGEST_MODULUS if alone else 4))
    yield Priced(op("is_prime", name), 7)
    yield Priced(op("==", op("&", name, plus(name, -1)), 0), 6)
    yield Priced(op("==", op("&", name, plus(name, 1)), 0), 7)
    yield Priced(op("==", op("*", op("isqrt", name), op("isqrt", name)), name), 8)
    yield Priced(op("==", name, op("lowest_fib", name)), 9)
    for feature in [*digit_features(name), op("-", name, op("popcount", name))]:
        yield Priced(op("==", op("%", feature, 2), 0), 9)


def _joint_terms(names: list[Expr]) -> Iterator[Priced]:
    groups = [*combinations(names, 2), *([tuple(names)] if len(names) > 2 else [])]
    for group in groups:
        yield from (Priced(chained(sign, group), 2) for sign in "+*")
        yield from (Priced(op(extreme, *group), 3) for extreme in ("min", "max"))
        yield Priced(chained("^", group), 4)
        if len(group) == 2:
            yield from (Priced(op("abs", op("-", *group)), 4), Priced(op("gcd", *group), 5))


def _tests(sample: Sample, least: Array, reach: Array) -> Iterator[Priced]:
    names: list[Expr] = [Name(name) for name in sample.names]
    choice = log2(len(names))
    for name, low, high in zip(names, least.tolist(), reach.tolist(), strict=True):
        for test, bits in _tests_of_one(name, low, high, alone=len(names) == 1):
            yield Priced(test, bits + choice)
    for term, price in _joint_terms(names):
        yield from (Priced(test, bits + price + choice) for test, bits in _residue_tests(term, 3))
        yield from (Priced(op("<=", term, top), 2 + top + price + choice) for top in range(4))
    for first, second in permutations(names, 2):
        for shift in (0, 1, 2):
            for sign in ("==", "<="):
                yield Priced(compared(op("-", first, second), sign, shift), 3 + 2 * shift + choice)
                yield Priced(op(sign, first, plus(times(2, second), shift)), 6 + 2 * shift + choice)
        yield Priced(op("==", op("%", first, 2), op("%", second, 2)), 4 + choice)
        for shift in (0, 1, 2):
            for value in (0, 1):
                yield Priced(op("==", op("%", first, plus(second, shift)), value), 6 + shift + value + choice)


def _terms(sample: Sample) -> Iterator[Priced]:
    """Those that a Grundy value may be."""
    names = sample.coordinates
    yield from (Priced(Num(value), _CONSTANT + value) for value in range(5))
    subjects = [*(Priced(name, log2(len(names))) for name in names), *_joint_terms(names)]
    for subject, price in subjects:
        terms = [Priced(subject, 2), Priced(times(2, subject), 6)]
        for size in range(2, 9 if len(names) == 1 else 5):
            for shift in (0, 1, -1):
                bits = 1 + 2 * log2(size) + 2 * abs(shift)
                terms += [Priced(op(sign, plus(subject, shift), size), bits + (sign == "//")) for sign in ("%", "//")]
        terms += [Priced(op("%", op("//", plus(subject, shift), 2), 2), 6 + shift) for shift in (0, 1)]
        terms += [Priced(op("%", subject, modulus), 6) for modulus in parameter_moduli(sample)]
        if isinstance(subject, Name):
            features = digit_features(subject)
            terms += [Priced(term, 8) for term in (*features, op("&", subject, op("neg", subject)))]
            terms += [Priced(op("%", term, 2), 9) for term in (*features, op("-", subject, op("popcount", subject)))]
        for term, bits in terms:
            yield from (Priced(plus(term, shift), price + bits + 2 * abs(shift)) for shift in (0, 1, -1))


# Fitting


class _Choices:
    """Formulas that differ on `cells`, the cheapest first, with a row of `values` for each."""

    def __init__(self, offers: Iterable[Priced], cells: Cells) -> None:
        distinct: dict[bytes, tuple[Priced, Array]] = {}
        for offer in sorted(offers, key=lambda offer: offer.bits):
            if (values := _values(offer.formula, cells)) is not None:
                distinct.setdefault(values.tobytes(), (offer, values))
        self.formulas = [offer.formula for offer, _ in distinct.values()]
        self.bits = _rounded(np.array([offer.bits for offer, _ in distinct.values()]))
        self.values = np.array([values for _, values in distinct.values()])


def _values(formula: Expr, cells: Cells) -> Array | None:
    flat = flat_expr(formula)
    return None if flat is None else cells.of(flat)


def _rounded(bits: Array) -> Array:
    """To quarters, whose sums are exact in any order, so that every machine makes the same choice."""
    return np.asarray(np.round(bits * 4) / 4, np.float64)


class _Fitting:
    """A formula is a few guards that each give a constant, and then one answer, or a test between two answers."""

    def __init__(self, sample: Sample, cells: Cells, reach: Array) -> None:
        self._grundy, self._guarded = sample.grundy, len(sample.names) > 1
        least = cells.points.min(axis=1)
        tests = [*_tests(sample, least, reach)]
        tests += [Priced(negated(test), bits) for test, bits in tests]
        self._tests = _Choices(tests, cells)
        answers = _terms(sample) if sample.grundy else [Priced(FALSE, _CONSTANT), Priced(TRUE, _CONSTANT), *tests]
        self._answers = _Choices(answers, cells)
        self._constant = np.array([isinstance(formula, Num) for formula in self._answers.formulas])
        wanted = cells.values if sample.grundy else cells.values == 0
        self._wrong = (self._answers.values != wanted).T.astype(np.float64)
        self._holds = self._tests.values != 0
        steps = cells.points - least[:, None]
        prices = 1.5 * len(steps) + 1.5 * np.log2(steps + 1).sum(axis=0)
        if sample.grundy:
            prices += 1 + np.log2(cells.values + 1)
        is_small = (3 * steps < (reach - least + 1)[:, None]).all(axis=0)
        if self._guarded:
            is_small &= (steps < _CORNER).all(axis=0)
        self._exceptions = np.where(is_small, _rounded(prices), _NEVER)

    def under_guards(self, open_cells: Array, guards: int) -> Priced:
        """The cheapest formula for `open_cells`, with the price of its exceptions but without them."""
        answers, tests, prices = self._answers, self._tests, self._exceptions * open_cells
        current().tick(self._holds.size * len(answers.bits) // _PRODUCTS_A_STEP)
        alone = prices @ self._wrong + answers.bits
        inside = (self._holds * prices) @ self._wrong + answers.bits
        outside = alone - inside + answers.bits
        first, second = inside.argmin(axis=1), outside.argmin(axis=1)
        branches = tests.bits + inside.min(axis=1) + outside.min(axis=1)
        branches += _BRANCH * ~(self._constant[first] | self._constant[second])
        best = Priced(answers.formulas[alone.argmin()], alone.min())
        if branches[at := int(branches.argmin())] < best.bits:
            sides = answers.formulas[first[at]], answers.formulas[second[at]]
            best = Priced(self._branch(tests.formulas[at], *sides), branches[at])
        if not (guards and self._guarded):
            return best
        settles = self._constant[first] & (inside.min(axis=1) == answers.bits[first])
        worth = settles * (self._holds & open_cells).sum(axis=1) / tests.bits
        for at in np.argsort(-worth, kind="stable")[:_GUARDS_TRIED].tolist():
            price = tests.bits[at] + answers.bits[first[at]] if worth[at] else inf
            if price + _CONSTANT < best.bits:
                rest = self.under_guards(open_cells & ~self._holds[at], guards - 1)
                if price + rest.bits < best.bits:
                    formula = self._branch(tests.formulas[at], answers.formulas[first[at]], rest.formula)
                    best = Priced(formula, price + rest.bits)
        return best

    def _branch(self, test: Expr, then: Expr, otherwise: Expr) -> Expr:
        if not self._grundy:
            for case, answer, other in ((test, then, otherwise), (negated(test), otherwise, then)):
                if answer == TRUE:
                    return joined("or", (case, other))
                if answer == FALSE:
                    return joined("and", (negated(case), other))
        return op("if", test, then, otherwise)


def _with_exceptions(sample: Sample, cells: Cells, formula: Expr) -> Expr:
    values = _values(formula, cells)
    assert values is not None

    def at(chosen: Array) -> Expr:
        return among(sample.names, sorted(cells.points[:, chosen].T.tolist()))

    if sample.grundy:
        wrong = values != cells.values
        for value in sorted(set(cells.values[wrong].tolist()), reverse=True):
            formula = op("if", at(wrong & (cells.values == value)), value, formula)
        return formula
    said, losing = values != 0, cells.values == 0
    return joined("or", (joined("and", (formula, negated(at(said & ~losing)))), at(losing & ~said)))
