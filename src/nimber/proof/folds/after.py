"""A term about a position, carried over to the position that a move leaves."""

from __future__ import annotations

from collections.abc import Mapping

from nimber.model.phrases import phrase
from nimber.proof.folds import sequences
from nimber.proof.folds.facts import Facts
from nimber.proof.folds.monoids import is_commutative
from nimber.proof.folds.moves import Position, leading_number
from nimber.proof.folds.sequences import Items, Run, term_of
from nimber.proof.folds.simplify import made, simplified
from nimber.proof.folds.terms import LENGTH, Fold, Outside, Vector, own_item_alone, put, rewritten
from nimber.rules.tree import FALSE, Expr, Op, op


def after(term: Expr, position: Position, facts: Facts) -> Expr:
    """`term` at `position`, wherever the `facts` hold and no number of that position is negative."""
    values: dict[Expr, Expr] = {leading_number(place): value for place, value in enumerate(position.numbers)}
    values[LENGTH] = sequences.length(position.items, facts)
    return simplified(_moved(term, position.items, values, facts), facts)


def in_order(items: Items) -> Items:
    if items.disorder != FALSE:
        raise Outside(phrase("sorts its target, and the order of the items matters"))
    return items


def _moved(term: Expr, items: Items, values: Mapping[Expr, Expr], facts: Facts) -> Expr:
    def change(node: Expr) -> Expr | None:
        if node in values or not isinstance(node, Op):
            return values.get(node)
        if node.op == "item":
            index = simplified(_moved(node.args[0], items, values, facts), facts)
            return term_of(sequences.at(in_order(items), index, facts))
        return _refolded(Fold.of(node), items, values, facts) if node.op == "fold" else None

    return rewritten(term, change)


def _refolded(fold: Fold, items: Items, values: Mapping[Expr, Expr], facts: Facts) -> Expr:
    """A fold that reads each item alone goes over the runs of `items`. Any other goes over their places."""
    key: Expr
    if (own := own_item_alone(fold)) is not None:
        looped, key = _merged(items, facts) if is_commutative(fold.monoid) else in_order(items), own
    else:
        looped, key = Items.counted("tuple", values[LENGTH], lambda place: place), fold.variable

    def terms(run: Run) -> Vector:
        inside = facts.given(simplified(run.guard, facts))
        return tuple(_moved(term, items, {**values, key: term_of(run.value)}, inside) for term in fold.terms)

    return sequences.total(fold.monoid, len(fold.terms), looped, terms, facts)[fold.component]


def _merged(items: Items, facts: Facts) -> Items:
    """The same items in another order: slices of the list that do not overlap are one run, and so one fold."""
    runs: list[Run] = []
    for run in items.runs:
        for index, other in enumerate(runs if len(run.variables) == 1 else ()):
            same: dict[Expr, Expr] = dict.fromkeys(run.variables, other.variables[0]) if other.variables else {}
            guard, value = put(run.guard, same), put(term_of(run.value), same)
            is_alike = len(other.variables) == 1 and simplified(value) == simplified(term_of(other.value))
            if is_alike and made("and", guard, other.guard, facts=facts) == FALSE:
                runs[index] = Run(other.variables, op("or", other.guard, guard), other.value)
                break
        else:
            runs.append(run)
    return Items(items.kind, tuple(runs))
