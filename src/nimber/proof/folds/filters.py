"""A target that a test picks out of the list, where it can fail at one place only, has items that can be indexed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce

from nimber.proof.folds.facts import Facts
from nimber.proof.folds.sequences import Items, Run, changed, renamed
from nimber.proof.folds.simplify import made, simplified
from nimber.proof.folds.terms import LENGTH, names, nodes, put
from nimber.rules.linear import combine, difference, written
from nimber.rules.scalars import conjuncts
from nimber.rules.tree import FALSE, TRUE, Expr, Op, op


def indexable(items: Items, is_known: Callable[[Expr], Expr], facts: Facts) -> Items:
    """The same items. `is_known` gives a test that holds of the item at any index in the list."""
    runs = (each for run in items.runs for each in (_cut(run, is_known, facts) if run.length is None else [run]))
    return replace(items, runs=tuple(runs))


def _cut(run: Run, is_known: Callable[[Expr], Expr], facts: Facts) -> list[Run]:
    if len(run.variables) != 1:
        return [run if run.variables else replace(run, length=run.guard)]
    (variable,) = run.variables
    bounded = facts.given(*(test for test in conjuncts(run.guard) if not nodes(test, "item")))
    indexes = (node.args[0] for node in nodes(run.guard, "item") if node.args[1] == FALSE)
    inside = (at for at in indexes if made("and", op(">=", at, 0), op("<", at, LENGTH), facts=bounded) == TRUE)
    known = facts.given(*map(is_known, inside))
    if (whole := _interval(run, simplified(run.guard, known))) is not None:
        return [whole]
    for node in nodes(run.guard, "==", "!=", ">="):
        form = difference(*node.args)
        sign = form.get(variable, 0)
        pivot = written(combine({variable: 1}, form, -sign))
        if abs(sign) != 1 or variable in names(pivot):
            continue
        sides = [_interval(run, made("and", op(side, variable, pivot), run.guard, facts=known)) for side in "<>"]
        if sides[0] is not None and sides[1] is not None:
            there = made("and", op(">=", pivot, 0), put(run.guard, {variable: pivot}), facts=facts)
            single = Run((), there, changed(run.value, partial(put, values={variable: pivot})), there)
            return [sides[0], single, renamed(sides[1])]
    return [run]


def _interval(run: Run, guard: Expr) -> Run | None:
    """`run` with this `guard`, if that only bounds its variable."""
    (variable,), lows, stops, others = run.variables, list[Expr]([FALSE]), list[Expr](), list[Expr]()
    for test in conjuncts(guard):
        form = difference(*test.args) if isinstance(test, Op) and test.op == ">=" else {}
        sign = form.get(variable, 0)
        bound = written(combine({variable: 1}, form, -sign))
        if variable not in names(test):
            others.append(test)
        elif abs(sign) != 1 or variable in names(bound):
            return None
        else:
            (lows if sign > 0 else stops).append(bound if sign > 0 else op("+", bound, 1))
    if not stops:
        return replace(run, guard=FALSE, length=FALSE) if guard == FALSE else None
    first, stop = reduce(lambda a, b: made("max", a, b), lows), reduce(lambda a, b: made("min", a, b), stops)
    size = made("if", op("and", 1, *others), op("max", op("-", stop, first), 0), 0)
    return replace(run, guard=guard, length=size, first=first)
