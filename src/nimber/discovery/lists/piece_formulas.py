"""A formula for the value of a piece, from ever larger tables of those values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

import numpy as np

from nimber.discovery.lists.piece_values import Piece, PieceValues
from nimber.discovery.lists.sizes import blended_formula, size_formula, table_formula
from nimber.discovery.templates import Sample, formulas
from nimber.discovery.templates.periods import period
from nimber.engines.vector import Array
from nimber.model import limits
from nimber.model.budget import current, within
from nimber.model.phrases import phrase
from nimber.rules.evaluator import evaluate
from nimber.rules.tree import Expr, Name, Num, Text, literal, op

_FIRST_SIZE, _ENOUGH_SIZES = 14, 400
_CONFIRMING, _LONGEST_TABLE = 0.5, 7.0
"""Seconds of work: for which a table grows on though a formula fits it, and though none does."""
_SHORTEST_LIST, _LONGEST_LIST = 205, 520
"""Values with no pattern are listed for this many sizes, which cover every position that a trial tests."""
_PLACES_A_SIZE = 1.5
_GIVEN_VALUES = (10, 7, 4)
_FIRST_SHOWN = 24


class PieceFormulas:
    """`largest`, if it is known, is the size that no piece passes."""

    def __init__(self, values: PieceValues, largest: int | None) -> None:
        self._values, self._largest = values, largest
        letters = values.header.letters or ""
        self._kinds: list[Piece] = [()]
        """What a piece may have beside its size, if that is not a number."""
        if values.cut.also == "walls":
            self._kinds = list(product(["", *letters.replace(values.letters["c"], "")], repeat=2))
        elif values.cut.also == "letter":
            self._kinds = list(zip(letters))
        self.first_values: list[int] = []
        """What there is to show, where nothing fits and the size alone matters."""

        self.listed_to: int | None = None
        """The largest size that the last formula covers, if it only lists the values that were worked out."""
        self._size = 0
        """That of the last table that was filled."""

    def __iter__(self) -> Iterator[Expr]:
        """Each formula that fits two tables running, of which the second is large or dear. Raises `NoSum`."""
        budget, size, earlier = current(), _FIRST_SIZE, None
        began, offered = budget.work_done, set()
        is_short = self._values.cut.is_short and not self._values.given
        most = _LONGEST_LIST if is_short else limits.EXPORTED_VALUES
        work = 2 * _LONGEST_TABLE if is_short else _LONGEST_TABLE
        while (left := work - (budget.work_done - began)) > 0 and self._size < most:
            budget.report(phrase("valuing pieces"), size)
            if (fitted := within(left, partial(self._fitted, size))) is None:
                break
            (formula,), self._size = fitted, size
            is_whole = self._largest is not None and size > self._largest
            is_dear = budget.work_done - began > _CONFIRMING or size > _ENOUGH_SIZES
            if formula is not None and formula not in offered and (is_whole or (formula == earlier and is_dear)):
                offered.add(formula)
                yield formula
            if is_whole:
                return
            earlier, size = formula, min(size + size // 3, most if self._largest is None else self._largest + 1)
        if earlier is not None and earlier not in offered:
            yield earlier
        if is_short and self._size > _SHORTEST_LIST:
            self._largest = self.listed_to = self._size - 1
            yield from filter(None, self._fitted(self._size))

    def _row(self, before: Piece, size: int) -> Array:
        values = (self._values.value((*before, n)) for n in range(size))
        return np.array([-1 if value is None else value for value in values], np.int64)

    def _fitted(self, size: int) -> tuple[Expr | None]:
        """In a tuple, so that `within` can tell a table that nothing fits from one that was too dear."""
        return (self._formula(size),)

    def _formula(self, size: int) -> Expr | None:
        if self._values.given:
            return self._by_templates(size) if self._kinds == [()] else None
        if self._values.cut.also == "place":
            sizes = max(size * 2 // 3, _FIRST_SIZE)
            table = np.array([self._row((place,), sizes) for place in range(int(_PLACES_A_SIZE * size))])
            formula = _by_place(table) or blended_formula(table, Name("i"))
            return formula or (self._by_templates(size) if size < 3 * _FIRST_SIZE else None)
        rows = [self._row(kind, size) for kind in self._kinds]
        if self._kinds == [()]:
            self.first_values = np.maximum(rows[0][:_FIRST_SHOWN], 0).tolist()
        forms = {kind: self._of_sizes(row) for kind, row in zip(self._kinds, rows, strict=True) if (row >= 0).any()}
        found = {kind: form for kind, form in forms.items() if form is not None}
        return _by_kind(self._values.names[:-1], found) if found and len(found) == len(forms) else None

    def _of_sizes(self, row: Array) -> Expr | None:
        is_whole = self._largest is not None and len(row) > self._largest
        return size_formula(row) or (table_formula(row) if is_whole else None)

    def _by_templates(self, size: int) -> Expr | None:
        """With the guesser for a fixed few numbers."""
        values = self._values
        sides = [_GIVEN_VALUES[min(len(values.given), len(_GIVEN_VALUES)) - 1] + size // 16] * len(values.given)
        if values.cut.also == "place":
            sides.append(size)
        if len(sides) > len(_GIVEN_VALUES):
            return None
        table = np.full((*sides, 2 * size), -1, np.int64)
        for before in product(*map(range, sides)):
            if all(before[: len(values.given)]):
                table[before] = self._row(before, 2 * size)
        table = np.moveaxis(table, range(len(values.given)), range(-len(values.given), 0)) if values.given else table
        return next(formulas(Sample((*values.names, *values.given), values.given, table, grundy=True)), None)


def _by_place(table: Array) -> Expr | None:
    """A formula in the size for each place, where these repeat along the row."""
    if (found := period(table)) is None:
        return None
    start, length = found
    forms = [size_formula(row) for row in table[: start + length]]
    if None in forms:
        return None
    place, residue = Name("i"), op("%", Name("i"), length)
    repeating = {(at % length,): form for at, form in enumerate(forms) if at >= start and form is not None}
    formula = _by_member(residue, repeating)
    for at, form in reversed(list(enumerate(forms[:start]))):
        if form is not None and form != repeating[at % length,]:
            formula = op("if", op("==", place, at), form, formula)
    return formula


def _by_member(subject: Expr, forms: dict[Piece, Expr]) -> Expr:
    """A case for each form, by the value of `subject`. That of 0, or else the commonest, needs no test."""
    groups: dict[Expr, list[Piece]] = {}
    for kind, form in sorted(forms.items()):
        groups.setdefault(form, []).append(kind)
    *others, formula = sorted(groups, key=lambda form: (form == Num(0), len(groups[form])))
    for form in reversed(others):
        members = tuple(kind[0] if len(kind) == 1 else kind for kind in groups[form])
        test = op("in", subject, literal(members)) if len(members) > 1 else op("==", subject, literal(members[0]))
        formula = op("if", test, form, formula)
    return formula


def _by_kind(names: Sequence[str], forms: dict[Piece, Expr]) -> Expr:
    if len(names) < 2 or len(set(forms.values())) == 1:
        return _by_member(Name("".join(names)), forms)
    for test, holds in _wall_tests(names, forms):
        if len(inside := {forms[kind] for kind in holds}) == 1 and len(holds) < len(forms):
            others = {kind: form for kind, form in forms.items() if kind not in holds}
            return op("if", test, inside.pop(), _by_kind(names, others))
    raise AssertionError("a test for one pair of walls always serves")


def _wall_tests(names: Sequence[str], forms: dict[Piece, Expr]) -> list[tuple[Expr, list[Piece]]]:
    """Each with the kinds that pass it. Those about the ends of the word come first."""
    left, right = map(Name, names)
    at_left, at_right = op("==", left, Text("")), op("==", right, Text(""))
    tests: list[Expr] = [op("and", at_left, at_right), op("or", at_left, at_right), op("==", left, right)]
    tests += [op("==", wall, Text(kind[side])) for kind in forms for side, wall in enumerate((left, right))]
    tests += [op("and", op("==", left, Text(kind[0])), op("==", right, Text(kind[1]))) for kind in forms]
    return [(test, list(filter(evaluate(test, names), forms))) for test in tests]
