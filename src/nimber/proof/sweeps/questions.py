"""What a sweep is asked, and how a second place in the list is made part of the question."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from nimber.proof.folds.facts import NOTHING
from nimber.proof.folds.monoids import is_commutative, product_of
from nimber.proof.folds.simplify import STATE, made, simplified
from nimber.proof.folds.terms import LENGTH, Fold, Vector, is_a, item, names, put, rewritten
from nimber.proof.sweeps.frames import PLACE, Window, in_some_window
from nimber.proof.sweeps.narrowing import Need
from nimber.rules.linear import ONE, combine, difference, linear, written
from nimber.rules.tree import FALSE, Expr, Name, Op, op

MARK = Name("mark")
"""A place in the list that a question may single out."""
MARKS = -1
"""The array that is 0 before `MARK`, and 1 from there on."""
_AFTER_MARK = Name("after")


class Question(NamedTuple):
    """Is there a list that passes `given` and `test`, for some values of the free names and some other arrays?

    `given` is tested at every frame, which keeps the sweep small. Each of `outputs` is kept, as far as its need goes,
    from every list that passes.
    """

    given: Expr
    test: Expr
    outputs: tuple[tuple[Expr, Need], ...] = ()


class Reading(NamedTuple):
    """A constant that has the `value` of the frame where `when` holds. With no such frame, it has any value."""

    when: Expr
    value: Expr


def around_mark(terms: Sequence[Expr]) -> list[Expr]:
    """`terms`, with a window around `MARK` taken out of each fold. No fold then depends on it but for its range."""
    inside = NOTHING.given(op("<", MARK, LENGTH))

    def split(term: Expr, window: Window) -> Expr:
        def change(node: Expr) -> Expr | None:
            if not (isinstance(node, Op) and node.op == "fold"):
                return None
            fold = Fold.of(node)
            before, past = (
                op("<", fold.variable, op("+", MARK, window.low)),
                op(">", fold.variable, op("+", MARK, window.high)),
            )
            sides = window.beyond(fold, MARK, -1), window.beyond(fold, MARK, 1)
            units = (FALSE,) * len(fold.terms)

            def far(left: Vector, right: Vector) -> Vector:
                both = tuple(op("if", before, a, op("if", past, b, 0)) for a, b in zip(left, right, strict=True))
                return tuple(Fold(fold.monoid, at, fold.variable, both).closed() for at in range(len(both)))

            near = [tuple(split(term, window) for term in terms) for terms in window.inside(fold, MARK)]
            if is_commutative(fold.monoid):
                return product_of(fold.monoid, len(units), [far(*sides), *near])[fold.component]
            return product_of(fold.monoid, len(units), [far(sides[0], units), *near, far(units, sides[1])])[
                fold.component
            ]

        return rewritten(term, change)

    return in_some_window(lambda window: [simplified(split(term, window), inside) for term in terms])


def _is_past_mark(place: Expr) -> Expr:
    is_marked = op("and", op(">=", place, 0), op(">=", item(place, MARKS, 2), 1))
    return op("or", op(">=", place, LENGTH), is_marked)


class Constants:
    """Gives a name to each item and number that stays the same all along a sweep, and says where it is read."""

    def __init__(self) -> None:
        self.readings: dict[Name, Reading] = {}
        self._names: dict[Expr, Name] = {}
        self.has_mark = False

    def meaning(self, name: Name) -> Expr:
        items = {own: node for node, own in self._names.items()}
        return op("-", LENGTH, MARK) if name == _AFTER_MARK else items.get(name, name)

    def conditions(self) -> list[Expr]:
        """What each frame must pass: the marks rise, and the last is 1."""
        if not self.has_mark:
            return []
        never_falls = op("or", op("not", _is_past_mark(op("-", PLACE, 1))), _is_past_mark(PLACE))
        return [simplified(never_falls), made("or", op("<", PLACE, LENGTH), _is_past_mark(op("-", PLACE, 1)))]

    def named(self, term: Expr) -> Expr:
        if MARK in names(term):
            self.has_mark = True
            is_mark = made("and", _is_past_mark(PLACE), op("not", _is_past_mark(op("-", PLACE, 1))))
            self.readings |= {MARK: Reading(is_mark, PLACE), _AFTER_MARK: Reading(is_mark, op("-", LENGTH, PLACE))}
        return simplified(rewritten(term, self._change))

    def _change(self, node: Expr) -> Expr | None:
        if is_a(node, "item"):
            assert isinstance(node, Op)
            return self._item(node)
        if is_a(node, ">=", "==", "!="):
            assert isinstance(node, Op)
            return _by_marks(node)
        return None

    def _item(self, node: Op) -> Expr | None:
        index, *array = node.args
        origin = set(linear(index)) - {ONE}
        if origin == {MARK}:
            reading = Reading(self.readings[MARK].when, Op("item", (put(index, {MARK: PLACE}), *array)))
        elif origin <= {LENGTH}:
            reading = Reading(made("==", PLACE, index), Op("item", (PLACE, *array)))
        else:
            return None
        name = self._names.setdefault(node, Name(f"{STATE}read{len(self._names):03d}"))
        self.readings[name] = reading
        return name


def _by_marks(comparison: Op) -> Expr | None:
    """A comparison of `MARK` with another place is read from the marks, and one with the length from `_AFTER_MARK`."""
    form = difference(*comparison.args)
    others = [term for term in form if term not in (MARK, ONE)]
    if MARK not in form or len(others) != 1 or not isinstance(others[0], Name):
        return None
    if others == [LENGTH]:
        return put(comparison, {LENGTH: op("+", MARK, _AFTER_MARK)})
    if abs(sign := form[others[0]]) != 1 or form[MARK] != -sign:
        return None
    place = written(combine({MARK: 1}, form, sign))
    reaches, passes = _is_past_mark(place), _is_past_mark(op("-", place, 1))
    if comparison.op == ">=":
        return reaches if sign > 0 else op("not", passes)
    is_mark = op("and", reaches, op("not", passes))
    return is_mark if comparison.op == "==" else op("not", is_mark)
