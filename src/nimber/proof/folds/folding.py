"""From a loop to a fold. A fold goes over the places of the list, so a loop is counted anew by the item it reads."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from nimber.model.phrases import phrase
from nimber.proof.folds import idioms
from nimber.proof.folds.facts import Facts
from nimber.proof.folds.monoids import opposite, product_of
from nimber.proof.folds.simplify import made, simplified
from nimber.proof.folds.terms import LENGTH, Outside, Vector, exists, fresh, names, nodes, put, rewritten
from nimber.rules.linear import ONE, combine, difference, linear, written
from nimber.rules.scalars import conjuncts
from nimber.rules.tree import FALSE, Expr, Name, Num, Op, op

_OVERHANG = 3
"""How far past either end of the list a loop may go."""
_ENDS = ((1, 0), (0, 1), (1, 1), (2, 2), (3, 3))


class Stretch(NamedTuple):
    """Some turns of a loop: one for each `place` in the list that passes `guard`, or with no `place` one at most.

    `moved` puts the place for the loop's variable in a term.
    """

    place: Name | None
    guard: Expr
    moved: Callable[[Expr], Expr]


def is_index(variable: Name, terms: Sequence[Expr]) -> bool:
    """Whether it picks an item, or is compared with something that does, or with the length."""
    indexes = names(*(node.args[0] for term in terms for node in nodes(term, "item")))
    compared = [set(difference(*node.args)) - {ONE} for term in terms for node in nodes(term, ">=", "==", "!=")]
    partners = [sides - {variable} for sides in compared if variable in sides]
    return variable in indexes or any(others and others <= {*indexes, LENGTH} for others in partners)


def stretches(
    variable: Name, guard: Expr, terms: Sequence[Expr], facts: Facts, hidden: set[Name]
) -> tuple[list[Stretch], bool]:
    """The turns of a loop in the order of the list, and whether the loop itself goes the other way.

    An item whose index has a `hidden` name cannot count it.
    """
    indexes = [linear(node.args[0]) for term in (guard, *terms) for node in nodes(term, "item")]
    usable = [form for form in indexes if variable in form and names(*form) <= names(guard, *terms) - hidden]
    index = max(usable or [linear(variable)], key=lambda form: form.get(ONE, 0))
    stride, start = index[variable], written(combine(index, {variable: index[variable]}, -1))
    if variable in names(start):
        raise Outside(phrase("has an index that is not linear"))

    def stretch(at: Expr, *, is_place: bool = False) -> Stretch:
        gone = op("-", at, start) if stride > 0 else op("-", start, at)
        moved = partial(_recounted, variable=variable, multiple=gone, stride=abs(stride))
        is_turn = op("and", op(">=", gone, 0), op("==", op("%", gone, abs(stride)), 0), moved(guard))
        inside = facts.given(op("<", at, LENGTH)) if is_place else facts
        return Stretch(at if is_place and isinstance(at, Name) else None, simplified(is_turn, inside), moved)

    far = op("+", fresh(), _OVERHANG)
    if stretch(op("-", -1, far)).guard != FALSE or stretch(op("+", LENGTH, far)).guard != FALSE:
        raise Outside(phrase("has a loop that goes over something other than the list"))
    found = [stretch(Num(at)) for at in range(-_OVERHANG, 0)]
    found.append(stretch(fresh(), is_place=True))
    found += [stretch(op("+", LENGTH, past)) for past in range(_OVERHANG)]
    return [each for each in found if each.guard != FALSE], stride < 0


def _recounted(term: Expr, *, variable: Name, multiple: Expr, stride: int) -> Expr:
    """`term`, where `stride` times `variable` is `multiple`."""

    def change(node: Expr) -> Expr | None:
        match node:
            case Op("*", (Num(factor), inner)) if inner == variable and factor % stride == 0:
                return op("*", factor // stride, multiple)
        return op("//", multiple, stride) if node == variable else None

    return rewritten(term, change)


def folded(monoid: str, variables: Sequence[Name], guard: Expr, terms: Vector, facts: Facts) -> Vector:
    """The product of `terms` over the values of `variables` that pass `guard`, in dictionary order.

    A term that is negative counts as 0.
    """
    if (guard := simplified(guard, facts)) == FALSE:
        return (FALSE,) * len(terms)
    if not variables:
        return tuple(made("if", guard, op("max", term, 0), 0, facts=facts) for term in terms)
    *outer, last = variables
    before = made("and", *(test for test in conjuncts(guard) if last not in names(test)), facts=facts)
    inner = _over(monoid, last, simplified(guard, facts.given(before)), terms, facts.given(before))
    return folded(monoid, outer, before, inner, facts)


def _over(monoid: str, variable: Name, guard: Expr, terms: Vector, facts: Facts) -> Vector:
    terms = tuple(made("max", term, 0, facts=facts.given(guard)) for term in terms)
    if all(term == FALSE for term in terms):
        return terms
    if monoid == "any" and any(variable in names(node.args[1]) for node in nodes(terms[0], "bit")):
        return (simplified(idioms.some_column(variable, guard, terms[0]), facts),)
    if monoid == "any" and not is_index(variable, (guard, *terms)):
        return (simplified(exists(variable, op("and", guard, terms[0])), facts),)
    found, is_backwards = stretches(variable, guard, terms, facts, set())
    monoid = opposite(monoid) if is_backwards else monoid
    factors: list[Vector] = []
    for place, test, moved in found:
        inside = facts if place is None else facts.given(op("<", place, LENGTH))
        guarded = tuple(made("if", test, moved(term), 0, facts=inside) for term in terms)
        factors += [guarded] if place is None else _without_ends(monoid, place, guarded, facts)
    return tuple(simplified(total, facts) for total in product_of(monoid, len(terms), factors))


def _without_ends(monoid: str, place: Name, terms: Vector, facts: Facts) -> Iterator[Vector]:
    """The factors of a fold. If some name matters only at an end of the list, that end is taken out."""

    def middle(front: int, back: int) -> Vector:
        is_inside = op("and", op(">=", place, front), op("<", place, op("-", LENGTH, back)))
        return tuple(made("if", is_inside, term, 0, facts=facts.given(op("<", place, LENGTH))) for term in terms)

    def others(terms: Vector) -> set[Name]:
        return names(*terms) - {place, LENGTH}

    def single(at: Expr, guard: Expr) -> Vector:
        return tuple(made("if", guard, put(term, {place: at}), 0, facts=facts) for term in terms)

    front = back = 0
    if others(terms) and (fewest := others(middle(*_ENDS[-1]))) != others(terms):
        front, back = next(ends for ends in _ENDS if others(middle(*ends)) == fewest)
    for at in range(front):
        yield single(Num(at), op("<", at, LENGTH))
    inner = middle(front, back)
    yield idioms.unnested(monoid, place, inner)
    for from_end in range(back, 0, -1):
        yield single(op("-", LENGTH, from_end), op(">=", op("-", LENGTH, from_end), front))
