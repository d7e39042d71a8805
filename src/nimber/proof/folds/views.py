"""The functions that make one sequence of others. The item at each place is a term in that place."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations

from nimber.model.phrases import phrase
from nimber.proof.folds.facts import Facts
from nimber.proof.folds.reader import Context, Reader
from nimber.proof.folds.sequences import Items, Letter, Run, Value, at, chosen, length, number, progression, sequence
from nimber.proof.folds.simplify import made, simplified
from nimber.proof.folds.spellings import template
from nimber.proof.folds.terms import Outside, fresh
from nimber.rules.tree import FALSE, TRUE, Expr, Num, Op, op


def fixed_step(term: Expr) -> int:
    if not isinstance(term, Num) or not term.value:
        raise Outside(phrase("has a step that is not a fixed number"))
    return term.value


def _over(places: Run, value: Callable[[Expr, Facts], Value], facts: Facts) -> Run:
    inside = facts.given(simplified(places.guard, facts))
    return replace(places, value=value(simplified(number(places.value)), inside))


def _picked(items: Items, places: Run, facts: Facts) -> tuple[Run, ...]:
    """The items at some `places`, which are all inside the sequence."""
    return (_over(places, lambda place, inside: at(items, place, inside), facts),) if items.runs else ()


def _by_place(kind: str, size: Expr, value: Callable[[Expr, Facts], Value], facts: Facts) -> Items:
    return Items(kind, (_over(progression(FALSE, size, 1, facts), value, facts),))


def sliced(reader: Reader, expr: Op, context: Context) -> Items:
    items, facts = reader.indexable(reader.value(expr.args[0], context), context), context.facts
    size = reader.length(items, context)
    start, stop, stride = (None if arg == Op("none") else reader.term(arg, context) for arg in expr.args[1:])
    step = fixed_step(stride or TRUE)
    low, high = (FALSE, size) if step > 0 else (Num(-1), made("-", size, 1))

    def bound(written: Expr | None, default: Expr) -> Expr:
        if written is None:
            return default
        return made("min", op("max", reader.from_left(written, size, context), low), high, facts=facts)

    if step < 0:
        first, last = bound(start, high), bound(stop, low)
    else:  # A start past the end picks nothing, so it need not be brought back.
        first, last = made("max", reader.from_left(start or FALSE, size, context), 0, facts=facts), bound(stop, high)
    return Items(items.kind, _picked(items, progression(first, last, step, facts), facts))


def enumerated(items: Items, start: Expr, facts: Facts) -> Items:
    if (singles := items.singles) is not None:
        return Items.of("tuple", [Items.of("tuple", [op("+", start, place), x]) for place, x in enumerate(singles)])

    def pair(place: Expr, inside: Facts) -> Value:
        return Items.of("tuple", [op("+", start, place), at(items, place, inside)])

    return _by_place("tuple", length(items, facts), pair, facts)


def zipped(columns: Sequence[Items], facts: Facts) -> Items:
    def row(place: Expr, inside: Facts) -> Value:
        return Items.of("tuple", [at(column, place, inside) for column in columns])

    size = reduce(lambda a, b: made("min", a, b, facts=facts), (length(column, facts) for column in columns))
    return _by_place("tuple", size, row, facts)


def with_item(items: Items, place: Expr, new: Value, facts: Facts) -> Items:
    """`put`."""
    if isinstance(new, Items) or (items.kind == "word" and not isinstance(new, Letter)):
        raise Outside(phrase("puts a sequence in place of an item"))

    def value(other: Expr, inside: Facts) -> Value:
        return chosen(made("==", other, place, facts=inside), new, at(items, other, inside))

    return _by_place("word" if items.kind == "word" else "tuple", length(items, facts), value, facts)


def without(items: Items, place: Expr, facts: Facts) -> Items:
    """`remove`."""
    before, past = progression(FALSE, place, 1, facts), progression(made("+", place, 1), length(items, facts), 1, facts)
    runs = (*_picked(items, before, facts), *_picked(items, past, facts))
    return Items("word" if items.kind == "word" else "tuple", runs)


def pairs(items: Items, facts: Facts) -> Items:
    """`combinations` of two."""
    if (singles := items.singles) is not None:
        return Items.of("generator", [Items.of("tuple", pair) for pair in combinations(singles, 2)])
    first, second = fresh(), fresh()
    guard = made("and", op("<", first, second), op("<", second, length(items, facts)))
    pair = Items.of("tuple", [at(items, place, facts.given(guard)) for place in (first, second)])
    return Items("generator", (Run((first, second), guard, pair),))


def joined(reader: Reader, items: Items, context: Context) -> Items:
    runs: list[Run] = []
    for run in items.runs:
        if isinstance(run.value, Letter):
            runs.append(run)
        elif run.is_single and sequence(run.value).kind == "word" and items.disorder == FALSE:
            runs += reader.ordered(run.value, context).runs
        else:
            raise Outside(phrase("joins words in a loop"))
    return Items("word", tuple(runs), items.disorder)


def in_order(reader: Reader, items: Items, kind: str, context: Context) -> Items:
    """`sorted`: the same items, with a test of whether they are out of order."""
    if any(isinstance(run.value, Items) for run in items.runs):
        raise Outside(phrase("sorts sequences"))
    if items.disorder != FALSE or any(run.length is None for run in items.runs):
        return Items(kind, items.runs, TRUE)
    falls = template("any(h[i] > h[i + 1] for i in range(len(h) - 1))")
    return Items(kind, items.runs, reader.test(falls, context._replace(values={"h": items.of_kind("tuple")})))
