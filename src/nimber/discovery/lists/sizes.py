"""From the values of the pieces of size 0, 1, 2, ... to a formula for every size: a closed form, or a period."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from nimber.discovery.lists.batch import Batch
from nimber.discovery.periods import least_period
from nimber.discovery.synthesis.grammar import rows
from nimber.discovery.synthesis.terms import fingerprints
from nimber.discovery.templates.phrasing import plus, times
from nimber.engines.vector import Array
from nimber.model import limits
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.rules.evaluator import evaluate
from nimber.rules.tree import Expr, Name, Num, literal, op, substitute

SIZE = Name("n")

_SETTLED = 4
"""Below this size a value may be an exception to a closed form."""
_WINDOW = 44
_FEWEST = 9
_TERM_COST, _PAIR_COST = 4, 6
_MARGIN = 6
_FEW_EXCEPTIONS = 3
_BLEND_SHIFTS = ((0, 0), (-1, -1), (1, 1), (1, 0), (2, 0), (0, -1))


class _Terms(NamedTuple):
    """`values` has a row for each formula, from the size `_SETTLED` on."""

    formulas: list[Expr]
    costs: Array
    values: Array


def _at(formula: Expr, sizes: Array) -> Array:
    """-1 where it has an error."""
    function, values = evaluate(formula, (SIZE.id,)), np.full(len(sizes), -1)
    for place, size in enumerate(sizes.tolist()):
        with suppress(InputError):
            values[place] = function((size,))
    return values


@cache
def _terms() -> _Terms:
    """A shift of a feature of a shift of the size."""
    layer: list[tuple[int, Expr]] = [(0, SIZE)]
    for kind in ("shift", "feature", "shift"):
        layer = [
            (cost + row.cost, substitute(row.formula, {"a": inner}))
            for cost, inner in layer
            for row in rows(kind)
            if cost + row.cost <= _TERM_COST
        ]
    found: dict[bytes, tuple[Expr, int, Array]] = {}
    with current().uncounted():
        for cost, formula in [(0, Num(0)), *sorted(layer, key=lambda each: each[0])]:
            values = _at(formula, np.arange(_SETTLED, _SETTLED + _WINDOW))
            found.setdefault((values - values[0]).tobytes(), (formula, cost, values))
    formulas, costs, table = zip(*found.values(), strict=True)
    return _Terms(list(formulas), np.array(costs), np.array(table))


def size_formula(values: Array) -> Expr | None:
    """It gives each of `values` that is not negative. Where one is, no piece has that size."""
    known = np.flatnonzero(values >= 0)
    if not len(known) or not values[known].any():
        return Num(0)
    current().tick(2000)
    for formula in _candidates(values, known[known >= _SETTLED]):
        if (exact := _with_exceptions(formula, values)) is not None:
            return exact
    return None


def _candidates(values: Array, settled: Array) -> Iterator[Expr]:
    if len(settled) < _FEWEST:
        return
    yield from _closed_forms(values, settled, pairs=False)
    yield from _periodic(values, settled)
    yield from _closed_forms(values, settled, pairs=True)
    for modulus in (2, 3, 4):
        classes = [settled[settled % modulus == residue] for residue in range(modulus)]
        if min(map(len, classes)) >= _FEWEST:
            forms = [next(_closed_forms(values, sizes, pairs=False), None) for sizes in classes]
            if (formula := forms[-1]) is not None and None not in forms:
                for residue, form in reversed(list(enumerate(forms[:-1]))):
                    assert form is not None
                    formula = (
                        formula
                        if form == forms[-1]
                        else op("if", op("==", op("%", SIZE, modulus), residue), form, formula)
                    )
                yield formula


def _closed_forms(values: Array, sizes: Array, *, pairs: bool) -> Iterator[Expr]:
    """A term and a constant; or with `pairs` the sum or difference of two terms, and a constant."""
    terms, seen = _terms(), sizes[sizes < _SETTLED + _WINDOW]
    if len(seen) < (2 * _FEWEST if pairs else _FEWEST):
        return
    table, wanted = terms.values[:, seen - _SETTLED], values[seen]
    shapes = fingerprints(table - table[:, :1])
    wanted_shape = int(fingerprints((wanted - wanted[0])[None, :])[0])
    found: list[tuple[int, Expr]] = []
    if not pairs:
        for index in np.flatnonzero(shapes == wanted_shape).tolist():
            amount, term = int(wanted[0] - table[index, 0]), terms.formulas[index]
            found.append((int(terms.costs[index]), Num(amount) if term == Num(0) else plus(term, amount)))
    for sign, factor in (("+", 1), ("-", -1)) if pairs else ():
        current().tick(len(shapes) ** 2 // 300)
        for one, other in np.argwhere(shapes[:, None] + factor * shapes[None, :] == wanted_shape).tolist():
            cost, amount = (
                int(terms.costs[one] + terms.costs[other]),
                wanted[0] - table[one, 0] - factor * table[other, 0],
            )
            if cost <= _PAIR_COST:
                first = terms.formulas[one]
                if first == Num(0):
                    found.append((cost, op(sign, int(amount), terms.formulas[other])))
                else:
                    found.append((cost, plus(op(sign, first, terms.formulas[other]), int(amount))))
    for _, formula in sorted(found, key=lambda each: each[0]):
        if np.array_equal(_at(formula, sizes), values[sizes]):
            yield formula


def _periodic(values: Array, settled: Array) -> Iterator[Expr]:
    """It must hold for as long again as it took to start and to show itself once, as in Guy and Smith's theorem."""
    first = int(settled[0])
    if len(settled) != len(values) - first:
        return
    found = least_period(np.diff(values[first:]), max(len(settled) // 2 - 1, 1))
    if found is None:
        return
    start, period = first + found.preperiod, found.period
    if 2 * (start + period) + _MARGIN > len(values) + 2 * _SETTLED or start + period > limits.EXPORTED_VALUES:
        return
    saltus = int(values[start + period] - values[start])
    sizes = start + (np.arange(period) - start) % period
    if saltus < 0:
        return
    formula: Expr
    if saltus == period == 1:
        formula = plus(SIZE, int(values[start]) - start)
    elif saltus == period:
        formula = op("+", SIZE, _listed(values[sizes] - sizes, op("%", SIZE, period)))
    else:
        formula = _listed(values[sizes] - saltus * (sizes // period), op("%", SIZE, period))
        if saltus:
            formula = op("+", times(saltus, op("//", SIZE, period) if period > 1 else SIZE), formula)
    if np.array_equal(values[sizes], np.arange(period)) and not saltus:
        formula = op("%", SIZE, period)
    yield _with_exceptions(formula, values, start) or formula


def _listed(values: Array, index: Expr) -> Expr:
    return op("index", literal(tuple(values.tolist())), index) if len(values) > 1 else Num(int(values[0]))


def blended_formula(table: Array, place: Expr) -> Expr | None:
    """For values by place and size that depend only on one number that is made of the two, such as their xor.

    A shift down leaves out the place or size 0, which many games never reach.
    """
    for row, (first, second) in product(rows("blend"), _BLEND_SHIFTS):
        blend = substitute(row.formula, {"a": plus(place, first), "b": plus(SIZE, second)})
        places, sizes = np.nonzero(table >= 0)
        kept = np.minimum(places + first, sizes + second) >= 0
        values = table[places, sizes][kept]
        batch = Batch({"a": places[kept] + first, "b": sizes[kept] + second}, len(values))
        blended = batch.number(row.formula)
        current().tick(30 + len(values) // 20)
        if batch.failed.any():
            continue
        by_blend = np.full(blended.max(initial=0) + 1, -1)
        by_blend[blended] = values
        if np.array_equal(by_blend[blended], values) and (formula := size_formula(by_blend)) is not None:
            return substitute(formula, {SIZE.id: blend})
    return None


def table_formula(values: Array) -> Expr:
    """For pieces that are never larger than these."""
    return _listed(np.maximum(values, 0), SIZE)


def _with_exceptions(formula: Expr, values: Array, settled: int = _SETTLED) -> Expr | None:
    """None if `formula` is wrong at some size from `settled` on."""
    wrong = np.flatnonzero((_at(formula, np.arange(len(values))) != values) & (values >= 0)).tolist()
    if wrong and wrong[-1] >= settled:
        return None
    if len(wrong) > _FEW_EXCEPTIONS:
        return op("if", op("<=", SIZE, wrong[-1]), table_formula(values[: wrong[-1] + 1]), formula)
    for size in reversed(wrong):
        formula = op("if", op("==", SIZE, size), int(values[size]), formula)
    return formula
