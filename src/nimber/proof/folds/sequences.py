"""The values that the reader computes with: terms, letters, and sequences whose length is not known."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from nimber.model.phrases import phrase
from nimber.proof.folds.facts import Facts
from nimber.proof.folds.folding import folded
from nimber.proof.folds.monoids import product_of
from nimber.proof.folds.simplify import made, negated, simplified
from nimber.proof.folds.terms import Outside, Vector, fresh, put
from nimber.rules.scalars import fold
from nimber.rules.tree import FALSE, TRUE, Expr, Name, Num, op

MOST_RUNS = 130


@dataclass(frozen=True)
class Letter:
    rank: Expr


@dataclass(frozen=True)
class Run:
    """`value`, once for all values of `variables` that pass `guard`, in dictionary order.

    A run that has a `length` can be indexed. It has one variable at most, which goes up from `first` by ones.
    """

    variables: tuple[Name, ...]
    guard: Expr
    value: Value
    length: Expr | None = None
    first: Expr = FALSE

    @property
    def is_single(self) -> bool:
        return not self.variables and self.guard == TRUE


@dataclass(frozen=True)
class Items:
    """`kind` is Python's type: tuple, list, word, range or generator.

    Where `disorder` holds, the runs have the right items in the wrong order. That is how a sort is read.
    """

    kind: str
    runs: tuple[Run, ...]
    disorder: Expr = FALSE

    def __post_init__(self) -> None:
        if len(self.runs) > MOST_RUNS:
            raise Outside(phrase("writes out too many items"))

    @classmethod
    def of(cls, kind: str, values: Sequence[Value]) -> Items:
        return cls(kind, tuple(Run((), TRUE, value, TRUE) for value in values))

    @classmethod
    def counted(cls, kind: str, length: Expr, value: Callable[[Name], Value]) -> Items:
        """`length` is not negative."""
        place = fresh()
        return cls(kind, (Run((place,), op("<", place, length), value(place), length),))

    def of_kind(self, kind: str) -> Items:
        return replace(self, kind=kind)

    @property
    def singles(self) -> list[Value] | None:
        return [run.value for run in self.runs] if all(run.is_single for run in self.runs) else None


Value: TypeAlias = Expr | Letter | Items


def number(value: Value) -> Expr:
    if isinstance(value, Letter | Items):
        raise Outside(phrase("does arithmetic on a sequence"))
    return value


def term_of(value: Value) -> Expr:
    return value.rank if isinstance(value, Letter) else number(value)


def sequence(value: Value) -> Items:
    if isinstance(value, Letter):
        return Items.of("word", [value])
    if not isinstance(value, Items):
        raise Outside(phrase("takes a number for a sequence"))
    return value


def changed(value: Value, change: Callable[[Expr], Expr]) -> Value:
    """With `change` applied to each term. Each loop gets a new variable, so that two copies never share one."""
    if isinstance(value, Letter):
        return Letter(change(value.rank))
    if not isinstance(value, Items):
        return change(value)
    runs = []
    for run in map(renamed, value.runs):
        size = None if run.length is None else change(run.length)
        runs.append(Run(run.variables, change(run.guard), changed(run.value, change), size, change(run.first)))
    return Items(value.kind, tuple(runs), change(value.disorder))


def renamed(run: Run) -> Run:
    new = tuple(fresh() for _ in run.variables)
    if not new:
        return run
    values: dict[Expr, Expr] = dict(zip(run.variables, new, strict=True))
    return replace(run, variables=new, guard=put(run.guard, values), value=changed(run.value, lambda t: put(t, values)))


def terms_in(value: Value) -> Iterator[Expr]:
    if not isinstance(value, Items):
        yield term_of(value)
        return
    for run in value.runs:
        yield run.guard
        yield from terms_in(run.value)


def variables_in(value: Value) -> set[Name]:
    runs = value.runs if isinstance(value, Items) else ()
    return {name for run in runs for name in (*run.variables, *variables_in(run.value))}


def chosen(test: Expr, then: Value, otherwise: Value) -> Value:
    """`then if test else otherwise`, for a test that is simplified."""
    if isinstance(test, Num):
        return then if test.value else otherwise
    if isinstance(then, Letter) and isinstance(otherwise, Letter):
        return Letter(op("if", test, then.rank, otherwise.rank))
    if not isinstance(then, Letter | Items):
        return op("if", test, then, number(otherwise))
    ours, theirs = sequence(then), sequence(otherwise)
    if ours.kind != theirs.kind:
        raise Outside(phrase("chooses between sequences of two types"))
    runs = [
        replace(run, guard=op("and", way, run.guard), length=run.length and op("if", way, run.length, 0))
        for way, items in ((test, ours), (negated(test), theirs))
        for run in items.runs
    ]
    return Items(ours.kind, tuple(runs), op("if", test, ours.disorder, theirs.disorder))


def total(monoid: str, width: int, items: Items, terms: Callable[[Run], Vector], facts: Facts) -> Vector:
    """The fold of the `terms` of each item, in the order of the runs."""
    factors = [folded(monoid, run.variables, run.guard, terms(run), facts) for run in map(renamed, items.runs)]
    return tuple(simplified(each, facts) for each in product_of(monoid, width, factors))


def some(items: Items, test: Callable[[Value], Expr], facts: Facts) -> Expr:
    return total("any", 1, items, lambda run: (test(run.value),), facts)[0]


def length(items: Items, facts: Facts) -> Expr:
    counts = (run.length or folded("sum", run.variables, run.guard, (TRUE,), facts)[0] for run in items.runs)
    return simplified(fold("+", counts), facts)


def at(items: Items, index: Expr, facts: Facts) -> Value:
    """The item at an index from 0. Outside the sequence it is any value of the same type."""
    if any(run.length is None for run in items.runs):
        raise Outside(phrase("counts places among items that a test has picked"))
    if not items.runs:
        raise Outside(phrase("indexes an empty sequence"))
    run, *later = items.runs
    assert run.length is not None
    is_here = made("<", index, run.length, facts=facts) if later else TRUE
    here: Value = FALSE
    if is_here != FALSE:
        place: dict[Expr, Expr] = dict.fromkeys(run.variables, op("+", run.first, index))
        here = changed(run.value, lambda term: put(term, place))
    if is_here == TRUE:
        return here
    rest = at(Items(items.kind, tuple(later)), made("-", index, run.length), facts.given(negated(is_here)))
    return chosen(is_here, here, rest)


def progression(start: Expr, stop: Expr, step: int, facts: Facts) -> Run:
    """`range(start, stop, step)`."""
    count, room = fresh(), op("-", stop, start) if step > 0 else op("-", start, stop)
    size = made("max", op("//", op("+", room, abs(step) - 1), abs(step)), 0, facts=facts)
    if step == 1 and made(">=", start, 0, facts=facts) == TRUE:
        return Run((count,), op("and", op(">=", count, start), op("<", count, stop)), count, size, start)
    return Run((count,), op("<", op("*", abs(step), count), room), op("+", start, op("*", step, count)), size)
