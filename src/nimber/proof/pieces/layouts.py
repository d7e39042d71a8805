"""The target of a move that copies the list, but for a few items at its place."""

from __future__ import annotations

from collections.abc import Iterator

from nimber.model.phrases import phrase
from nimber.proof.folds.facts import Facts
from nimber.proof.folds.folding import stretches
from nimber.proof.folds.moves import Move, leading_number
from nimber.proof.folds.sequences import Run, term_of
from nimber.proof.folds.simplify import made, simplified
from nimber.proof.folds.terms import LENGTH, Outside, item, put
from nimber.rules.tree import FALSE, TRUE, Expr, Name, op

BEFORE, AFTER, BREAK = Name("=before"), Name("=after"), Name("=break")
"""All the items on one side of those few; and the end of one part of a sum, where another follows."""
NOT_A_SUM = phrase("does not act on one item, or one run of a letter, alone")


def layout_of(move: Move, kinds: int, width: int) -> Iterator[tuple[Expr, Expr]]:
    """Each value of the target, with the test that it is there. A side has FALSE if it loses its zeros.

    The few are `width` items from the place on. `kinds` is the number of letters, and only a word may break.
    """
    if len(move.places) != 1 or move.arrays or not move.parts or (len(move.parts) > 1 and not kinds):
        raise Outside(NOT_A_SUM)
    for index, (numbers, items) in enumerate(move.parts):
        if items.disorder != FALSE or numbers != tuple(map(leading_number, range(len(numbers)))):
            raise Outside(NOT_A_SUM)
        if index:
            yield TRUE, BREAK
        for run in items.runs:
            yield from _of_run(run, move, kinds, width)


def _of_run(run: Run, move: Move, kinds: int, width: int) -> Iterator[tuple[Expr, Expr]]:
    place, facts = move.places[0], move.facts
    guard, value = simplified(run.guard, facts), simplified(term_of(run.value), facts)
    if not run.variables:
        yield guard, value
        return
    found, is_backwards = stretches(run.variables[0], guard, [value], facts, set())
    if len(run.variables) > 1 or is_backwards:
        raise Outside(NOT_A_SUM)
    for there, guard, moved in found:
        if there is None:
            raise Outside(NOT_A_SUM)
        copy = guard, moved(value), item(there, 0, kinds)
        yield from _side(BEFORE, *copy, facts.given(op("<", there, place)))
        for offset in range(width):
            kept, new = (simplified(put(term, {there: made("+", place, offset)}), facts) for term in copy[:2])
            if kept != FALSE:
                yield kept, new
        yield from _side(AFTER, *copy, facts.given(op(">=", there, op("+", place, width)), op("<", there, LENGTH)))


def _side(side: Name, guard: Expr, value: Expr, old: Expr, facts: Facts) -> Iterator[tuple[Expr, Expr]]:
    """A run has all of a side as it was, or all but its zeros, or none of it."""
    if (kept := simplified(guard, facts)) == FALSE:
        return
    if simplified(value, facts) != old or kept not in (TRUE, made(">=", old, 1)):
        raise Outside(NOT_A_SUM)
    yield TRUE if kept == TRUE else FALSE, side
