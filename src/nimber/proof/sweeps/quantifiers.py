"""\"Some move does this\" and \"no move does this\", as tests that a sweep can follow."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import product
from operator import or_
from typing import NamedTuple, TypeAlias

from nimber.model.phrases import phrase
from nimber.proof.automaton import Automaton
from nimber.proof.folds.facts import NOTHING
from nimber.proof.folds.moves import Move
from nimber.proof.folds.simplify import made, simplified
from nimber.proof.folds.terms import LENGTH, Fold, Outside, exists, names, outer_folds, put
from nimber.proof.sweeps.narrowing import NOTHING_NEEDED, Need
from nimber.proof.sweeps.questions import MARK, Question, around_mark
from nimber.proof.sweeps.sweep import Region, Sweep
from nimber.rules.tree import FALSE, Expr, Name, op

_FAR = 6

Sweeper: TypeAlias = Callable[[Question], Sweep]
Invariants: TypeAlias = Callable[[Sweep], Region]
"""It gives a region that holds every start of a sweep and is closed under its steps, or it raises an exception."""


class Lemma(NamedTuple):
    """Where no move with one of its two places at `MARK` will do, the `terms` are in the set `found`."""

    found: Automaton
    terms: tuple[Expr, ...]


def spread(move: Move, test: Expr) -> set[Name]:
    """The choices that `test` needs at items far from the places of the move."""
    found: set[Name] = set()
    places = [MARK if MARK in names(test) else place for place in move.places[:-1]] + list(move.places[-1:])
    for fold in map(Fold.of, outer_folds(test) if move.choices else ()):
        for sides in product((1, -1), repeat=len(places)):
            gaps = (op("*", side, op("-", fold.variable, place)) for side, place in zip(sides, places, strict=True))
            facts = NOTHING.given(op("<", fold.variable, LENGTH), *(op(">", gap, _FAR) for gap in gaps))
            found |= names(*(simplified(term, facts) for term in fold.terms))
    return found.intersection(move.choices)


def somewhere(move: Move, test: Expr) -> Expr:
    """Whether `test` holds for some choices at some last place. A choice that is spread stays a free name."""
    free = spread(move, test)
    for choice in reversed(move.choices):
        test = test if choice in free else exists(choice, test)
    return simplified(Fold("any", 0, move.places[-1], (test,)).closed() if move.places else test)


def with_some_turn(given: Expr, move: Move, test: Expr) -> tuple[Expr, Expr]:
    """Two tests that some values of their free names pass, if `given` holds and some turn of `move` passes `test`."""
    test = simplified(test, NOTHING.given(*(op("<", place, LENGTH) for place in move.places)))
    if len(move.places) < 2 or test == FALSE:
        return given, somewhere(move, test)
    if len(move.places) > 2:
        raise Outside(phrase("has a move that picks more than two places"))
    given, test = around_mark([given, put(test, {move.places[0]: MARK})])
    return given, made("and", op("<", MARK, LENGTH), somewhere(move, test))


def either_way(move: Move, term: Expr) -> list[Expr]:
    """`term` of a move with two places, with `MARK` as the first and then as the second. The last name is the other."""
    first, last = move.places
    return [put(term, {first: MARK}), put(term, {first: last, last: MARK})]


def lemma(
    given: Expr, law: Expr, tests: Sequence[tuple[Move, Expr]], sweeper: Sweeper, invariants: Invariants
) -> Lemma:
    """For moves with two places. A sweep finds what can be seen of the lists where none at `MARK` passes its test.

    It keeps the folds of `law`, and the items and numbers that it reads near `MARK`.
    """
    folds = list(dict.fromkeys(outer_folds(law)))
    turns = [(move, way) for move, test in tests for way in either_way(move, test)]
    given, *marked = around_mark([given, *folds, *(test for _, test in turns)])
    marked, passing = marked[: len(folds)], marked[len(folds) :]
    nowhere = (op("not", somewhere(move, test)) for (move, _), test in zip(turns, passing, strict=True))
    is_stuck = made("and", op("<", MARK, LENGTH), *nowhere)
    trial = sweeper(Question(given, is_stuck, tuple((value, NOTHING_NEEDED) for value in marked)))
    exact, kept = trial.equations, list[tuple[Expr, Expr, Need]]()
    for fold, value, local in zip(folds, marked, exact.outputs, strict=True):
        needs = map(trial.needs.of, names(local).intersection(exact.frames.registers))
        kept.append((fold, value, reduce(or_, needs, NOTHING_NEEDED)))
    kept += [(meaning, name, trial.needs.of(name)) for name, meaning in exact.meanings.items()]
    sweep = sweeper(Question(given, is_stuck, tuple((value, need) for _, value, need in kept)))
    found = sweep.ends(invariants(sweep))
    terms = {track: need.reduced(meaning) for track, (meaning, _, need) in zip(sweep.outputs, kept, strict=True)}
    return Lemma(found, tuple(terms[track] for track in found.tracks))
