"""A list is a sum of heaps if each move changes one item, and looks at no other."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from nimber.proof.folds.facts import NOTHING
from nimber.proof.folds.game import ListGame
from nimber.proof.folds.moves import Move
from nimber.proof.folds.simplify import made, negated
from nimber.proof.folds.terms import LENGTH, Fold, Outside, item, names, nodes, put, rewritten
from nimber.proof.pieces.layouts import AFTER, BEFORE, NOT_A_SUM, layout_of
from nimber.rules.linear import combine, facts_of, written
from nimber.rules.scalars import conjuncts, scalar
from nimber.rules.tree import FALSE, TRUE, Clause, Expr, For, If, Name, Op, Step, fresh_name, op

Slots = tuple[Expr | None, ...]
"""The target of a move: `BEFORE`, `AFTER`, and None for each part that the heap leaves."""


class OfItems(NamedTuple):
    """The rule of one heap, with the `slots` of each clause. With `drops_zeros`, a move removes the other zeros."""

    where: Expr
    clauses: tuple[Clause, ...]
    slots: tuple[Slots, ...]
    drops_zeros: bool


def of_items(game: ListGame, heap: Name, given: Mapping[Expr, Name]) -> OfItems:
    """`given` has the user's name for each parameter and leading number, which no move may change."""
    if game.where.fails != FALSE:
        raise Outside(NOT_A_SUM)
    tests = []
    for test in conjuncts(game.where.value):
        match test:
            case Op("not", (Op("fold") as never,)) if (fold := Fold.of(never)).monoid == "any":
                tests.append(_of_heap(negated(fold.terms[0]), fold.variable, heap, given))
            case _:
                tests.append(_of_heap(test, BEFORE, heap, given))
    layouts = [list(layout_of(move, 0, 1)) for move in game.moves]
    if any([value for _, value in layout if value in (BEFORE, AFTER)] != [BEFORE, AFTER] for layout in layouts):
        raise Outside(NOT_A_SUM)
    drops = {guard == FALSE for layout in layouts for guard, value in layout if value in (BEFORE, AFTER)}
    if len(drops) > 1 or (True in drops and not all(_needs_a_stone(game, move) for move in game.moves)):
        raise Outside(NOT_A_SUM)
    found = [each for pair in zip(game.moves, layouts, strict=True) for each in _clauses(*pair, heap, given)]
    clauses, slots = tuple(clause for clause, _ in found), tuple(slots for _, slots in found)
    return OfItems(scalar("and", *tests), clauses, slots, True in drops)


def _of_heap(term: Expr, place: Name, heap: Name, renamed: Mapping[Expr, Name]) -> Expr:
    """`term` must depend on the list only through the item at `place`."""
    stand_in = Name("=heap")
    term = rewritten(term, lambda node: stand_in if node == item(place) else None)
    if nodes(term, "item", "fold", "exists", "table", "lookup", "bit") or not names(term) <= {stand_in, *renamed}:
        raise Outside(NOT_A_SUM)
    return put(term, {**renamed, stand_in: heap})


def _needs_a_stone(game: ListGame, move: Move) -> bool:
    """If an item that is 0 has no move, it makes no difference to remove it."""
    place = move.places[0]
    return made("and", op("<", place, LENGTH), op("==", item(place), 0), game.is_natural(move)) == FALSE


def _clauses(
    move: Move, layout: list[tuple[Expr, Expr]], heap: Name, given: Mapping[Expr, Name]
) -> Iterator[tuple[Clause, Slots]]:
    """One for each choice of the parts that are there."""
    place, taken = move.places[0], [heap.id, *(name.id for name in given.values())]
    loops = [Name(fresh_name("k" * (at + 1), taken)) for at in range(len(move.choices))]
    renamed = dict(given)
    renamed.update(zip(move.choices, loops, strict=True))
    doubtful = list(dict.fromkeys(test for test, value in layout if test != TRUE and value not in (BEFORE, AFTER)))
    for truths in product((True, False), repeat=len(doubtful)):
        holds = dict(zip(doubtful, truths, strict=True))
        ways = (test if is_true else negated(test) for test, is_true in holds.items())
        if (guard := made("and", move.guard, *ways, facts=NOTHING.given(op("<", place, LENGTH)))) == FALSE:
            continue
        left = [value for test, value in layout if value in (BEFORE, AFTER) or holds.get(test, True)]
        parts = [_of_heap(value, place, heap, renamed) for value in left if value not in (BEFORE, AFTER)]
        steps = _steps(_of_heap(guard, place, heap, renamed), loops)
        target = parts[0] if len(parts) == 1 else op("[]", *parts)
        yield Clause(target, steps), tuple(value if value in (BEFORE, AFTER) else None for value in left)


def _steps(guard: Expr, variables: list[Name]) -> tuple[Step, ...]:
    """Loops and tests that give just the natural `variables` that pass `guard`."""
    steps: list[Step] = []
    pending = [test for test in conjuncts(guard) if test != TRUE]
    for at in range(len(variables) + 1):
        later = set(variables[at:])
        ready = [test for test in pending if not names(test) & later]
        pending = [test for test in pending if test not in ready]
        steps += _loop(variables[at - 1], ready) if at else map(If, ready)
    if any(nodes(step.test, "among") for step in steps if isinstance(step, If)):
        raise Outside(NOT_A_SUM)
    return tuple(steps)


def _loop(variable: Name, tests: list[Expr]) -> list[Step]:
    lows, highs, others = list[Expr](), list[Expr](), list[Expr]()
    for test in tests:
        if isinstance(test, Op) and test.op == "among" and test.args[0] == variable:
            return [For((variable.id,), test.args[1]), *(If(other) for other in tests if other is not test)]
        form = facts_of(test)[0] if isinstance(test, Op) and test.op == ">=" else {}
        factor = form.get(variable, 0)
        rest = combine(form, {variable: factor}, -1)
        if factor > 1 or not factor or variable in names(*rest):
            others.append(test)
        else:
            (lows if factor > 0 else highs).append(
                made("//", written(combine({}, rest, -1 if factor > 0 else 1)), abs(factor))
            )
    if not highs:
        raise Outside(NOT_A_SUM)
    low: Expr = FALSE
    for bound in lows:
        low = made("max", low, bound)
    return [For((variable.id,), op("..", low, scalar("min", *highs))), *map(If, others)]
