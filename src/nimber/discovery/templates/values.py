"""Formulas for Grundy values."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from nimber.discovery.templates import classics
from nimber.discovery.templates.atoms import Survey
from nimber.discovery.templates.outcomes import outcome_formulas
from nimber.discovery.templates.periods import period
from nimber.discovery.templates.phrasing import chained, comparisons, negated, plus, times
from nimber.discovery.templates.sample import Cells, Sample, agreement, mistakes, telling_cells
from nimber.engines.vector import Array
from nimber.rules.tree import FALSE, Expr, Name, Num, Op, literal, op

_MAX_CASES = 5
_MAX_ENTRIES = 64
_MAX_EXCEPTIONS = 8


def value_formulas(sample: Sample, effort: int) -> Iterator[Expr]:
    """Formulas that agree with the whole sample, the best first."""
    return (formula for formula in _guesses(sample, effort) if not len(mistakes(sample, formula)))


def _guesses(sample: Sample, effort: int) -> Iterator[Expr]:
    cells = Cells(sample, telling_cells(sample, 128))
    matches: dict[Expr, Array] = {}
    for term in _terms(sample):
        if (values := cells.of(term)) is None:
            continue
        for amount in (0, 1, -1):
            shifted = Num(term.value + amount) if isinstance(term, Num) else plus(term, amount)
            matches.setdefault(shifted, values + amount == cells.values)
    yield from (term for term, right in sorted(matches.items(), key=lambda item: _shifted(item[0])) if right.all())
    yield from _sums(sample, effort)
    yield from sorted([*_cases(sample, matches, effort), *_tables(sample)], key=comparisons)


def _shifted(term: Expr) -> bool:
    return isinstance(term, Op) and term.op in ("+", "-")


def _terms(sample: Sample) -> Iterator[Expr]:
    survey, heaps = Survey(sample), sample.coordinates
    yield from (Num(0), Num(2), *heaps)
    subjects = list(heaps)
    for chosen in classics.subsets(heaps) if len(heaps) < 5 else [tuple(heaps)]:
        subjects += [chained("+", chosen), op("min", *chosen), op("max", *chosen)]
        if len(chosen) == 2:
            subjects.append(op("abs", op("-", *chosen)))
    yield from subjects
    yield from classics.nim_sums(sample, survey.lengths)
    for subject in subjects:
        for modulus in sorted({2, 3, 4, *survey.lengths.values()} - {1}):
            yield (residue := op("%", subject, modulus))
            for small in range(2, min(modulus, 12)):
                yield from (op("//", residue, small), op("%", residue, small))
        for divisor in (2, 3, 4):
            yield from (op("//", subject, divisor), op("//", plus(subject, 1), divisor))
        for length in classics.parameter_moduli(sample):
            yield (residue := op("%", subject, length))
            yield op("%", residue, 2)
            yield from (op("//", residue, Name(name)) for name in sample.parameters)
    for heap in heaps if len(heaps) < 3 else ():
        yield from classics.digit_features(heap)
        yield from (op("%", feature, 2) for feature in classics.digit_features(heap))


def _sums(sample: Sample, effort: int) -> Iterator[Expr]:
    """The xor of one formula for each coordinate, if the table is a sum of games."""
    count = len(sample.names)
    if count == 1 or sample.parameters or sample.values.min() < 0:
        return
    lines = [np.moveaxis(sample.values, axis, -1)[(0,) * (count - 1)] for axis in range(count)]
    total = np.zeros_like(sample.values)
    for line in np.ix_(*lines):
        total ^= line
    if not np.array_equal(total, sample.values):
        return
    parts = []
    for axis, line in enumerate(lines):
        alone = Sample((sample.names[axis],), (), line, True, frozenset({0} if axis in sample.bounded else ()))
        if (part := next(value_formulas(alone, effort), None)) is None:
            return
        parts.append(part)
    yield chained("^", [part for part in parts if part != FALSE] or [FALSE])


def _cases(sample: Sample, matches: dict[Expr, Array], effort: int) -> Iterator[Expr]:
    """A few terms that cover the table between them, and a test for where each one overrules the commoner ones."""
    terms, table = list(matches), np.array(list(matches.values()))
    chosen: list[Expr] = []
    while table.shape[1]:
        best = int(table.sum(axis=1).argmax())
        if len(chosen) == _MAX_CASES or not table[best].any():
            return
        chosen.append(terms[best])
        table = table[:, ~table[best]]
    formula, position = chosen[0], sample.values >= 0
    rights = [agreement(sample, term) for term in chosen]
    for index in range(1, len(chosen)):
        earlier = np.any(rights[:index], axis=0)
        needed, harmful = rights[index] & ~earlier, earlier & ~rights[index]
        region = np.where(position & (needed | harmful), harmful.astype(np.int8), -1)
        part = sample._replace(values=region, grundy=False)
        if (test := next(outcome_formulas(part, effort), None)) is None:
            return
        formula = op("if", test, chosen[index], formula)
    yield formula


def _tables(sample: Sample) -> Iterator[Expr]:
    """A periodic or arithmetic-periodic sequence, with its entries listed."""
    if len(sample.names) > 1:
        return
    name, values = Name(sample.names[0]), sample.values.astype(np.int64)
    if sample.bounded and len(values) <= _MAX_ENTRIES:
        yield op("index", literal(tuple(np.maximum(values, 0))), name)
    if (found := period(np.diff(values))) is None or found.length > _MAX_ENTRIES:
        return
    start, length = found
    saltus = int(values[start + length] - values[start])
    rest = values - saltus * (np.arange(len(values)) // length)
    entries = [int(rest[start + (residue - start) % length]) for residue in range(length)]
    if saltus < 0:
        return
    lowest, residue = min(0, *entries), op("%", name, length)
    listed = op("index", literal(tuple(entry - lowest for entry in entries)), residue)
    formula: Expr = listed if length > 1 else Num(entries[0] - lowest)
    if saltus:
        growth = times(saltus, op("//", name, length) if length > 1 else name)
        formula = plus(growth, entries[0]) if len(set(entries)) == 1 else plus(op("+", growth, formula), lowest)
    odd = [n for n in range(start) if values[n] >= 0 and rest[n] != entries[n % length]]
    if len(odd) <= _MAX_EXCEPTIONS and 2 * len(odd) <= start + 1:
        for n in reversed(odd):
            formula = op("if", op("==", name, n), int(values[n]), formula)
        yield formula
    elif start <= _MAX_ENTRIES:
        head = op("index", literal(tuple(np.maximum(values[:start], 0))), name)
        yield op("if", negated(op("<", name, start)), formula, head)
