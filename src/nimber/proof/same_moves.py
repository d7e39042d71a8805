"""Proving that two flat rules over the same names have the same positions, goals and moves, at every size.

The parts that a move leaves may come in any order. Where there is no goal, a part of zeros that has no move counts for
nothing in a sum, so `[n, 0]` is `n`. Neither decider takes an expression that might raise an error.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial, reduce
from itertools import permutations
from operator import or_

from nimber.model.budget import current, within, work_to_share
from nimber.model.game import Part, Parts
from nimber.model.phrases import joined, phrase
from nimber.proof.automaton import Automaton, TooLarge
from nimber.proof.checker import Checker
from nimber.proof.logic import all_of
from nimber.proof.members import first
from nimber.proof.numeration import BINARY, ZECKENDORF, Numeration
from nimber.proof.prover import Unproved
from nimber.proof.translate import Unsupported
from nimber.proof.ways import Decider, Way
from nimber.rules.flat import FlatClause, FlatRule
from nimber.rules.scalars import scalar
from nimber.rules.tree import TRUE, Expr, If, Name, Num

_NO_POSITION, _PLAYING, _WON, _LOST = range(4)
_MOST_PARTS, _FEW_COORDINATES = 4, 3
_SHARE, _LEAST_SECONDS = 0.2, 3.0
COMPARISON_OUT_OF_TIME = joined("; ", (phrase("the comparison ran out of time"), phrase("--timeout gives more")))


class Differs(Unproved):
    """The rules differ at `numbers`, a value for each name: in a move, or else in what is a position or a goal."""

    def __init__(self, numbers: Part, result: Parts | None = None, *, is_ours: bool = False) -> None:
        super().__init__(phrase("the two rules differ"))
        self.numbers, self.result, self.is_ours = numbers, result, is_ours


class _Automata:
    def __init__(self, rule: FlatRule, width: int, numeration: Numeration) -> None:
        self._rule, self._width, self._numeration = rule, width, numeration
        self._moves = cache(self._moves_of)

    def where(self, test: Expr) -> Part | None:
        return first(Checker(FlatRule(self._rule.names, test, (), ()), self._numeration, misere=False).domain, room=0)

    def unmatched(self, way: Way, others: tuple[Way, ...]) -> Part | None:
        moves = self._moves((way,))
        return first((moves & ~self._moves(others)).arranged(moves.tracks) if others else moves, room=0)

    def _moves_of(self, ways: tuple[Way, ...]) -> Automaton:
        if len(ways) > 1:
            return reduce(or_, (self._moves((way,)) for way in ways))
        checker = Checker(self._rule._replace(clauses=(ways[0].clause,)), self._numeration, misere=False)
        (clause,), zeros = checker.rule.clauses, (Num(0),) * self._width
        left = [x for at in ways[0].order for x in (zeros if at is None else clause.parts[at][: self._width])]
        tracks = [f"=left {index}" for index in range(len(left))]
        arrives = scalar("and", *(scalar("==", Name(track), x) for track, x in zip(tracks, left, strict=True)))
        tests = [checker.playing, checker.move(clause), checker.translator.test(arrives, checker.turns(clause))]
        return checker.set_of(all_of(tests, [loop.name for loop in clause.loops]), *tracks)


def check_same_moves(ours: FlatRule, theirs: FlatRule, width: int, numeration: Numeration = BINARY) -> None:
    """Raises `Differs` or `Unproved` unless they are the same. The names after the first `width` are parameters.

    `theirs` raises no error, and `numeration` has a proved adder.
    """
    compare = partial(_compare, ours, theirs, width)

    def by_automata() -> bool:
        for each in dict.fromkeys((BINARY, ZECKENDORF, numeration)):
            with suppress(Unsupported):
                return compare(_Automata(ours, width, each))
        return False

    def by_z3() -> bool:
        with current().loading():
            from nimber.proof.smt_moves import decided

        return decided(ours, width, compare)

    # An automaton for a move reads every coordinate twice.
    methods: list[Callable[[], bool]] = [by_automata, by_z3] if width <= _FEW_COORDINATES else [by_z3, by_automata]
    seconds = max(_SHARE * work_to_share(), _LEAST_SECONDS)
    reason = phrase("neither automata nor z3 could compare them")
    for method in methods:
        with suppress(TooLarge, RecursionError):
            if proved := within(seconds, method):
                return
            if proved is None:
                reason = COMPARISON_OUT_OF_TIME
    raise Unproved(reason)


def _status(rule: FlatRule) -> Expr:
    status: Expr = Num(_PLAYING)
    for goal in reversed(rule.goals):
        status = scalar("if", goal.test, _WON if goal.wins else _LOST, status)
    return scalar("if", rule.where or TRUE, status, _NO_POSITION)


def _compare(ours: FlatRule, theirs: FlatRule, width: int, decider: Decider) -> bool:
    """Once positions and goals agree, the decider may read the clauses of both under the header of one."""
    our_status, their_status = _status(ours), _status(theirs)
    if our_status != their_status and (place := decider.where(scalar("!=", our_status, their_status))) is not None:
        raise Differs(place)
    clauses = ours.clauses + theirs.clauses
    counts = {len(clause.parts) for clause in clauses}
    if max(counts, default=0) > _MOST_PARTS:
        raise Unsupported
    has_goals = bool(ours.goals or theirs.goals)
    pads = len(counts) > 1 and not has_goals and _zeros_are_stuck(clauses, ours.names[:width], decider)

    def way(clause: FlatClause) -> Way:
        padding = max(counts) - len(clause.parts) if pads else 0
        return Way(clause, (*range(len(clause.parts)), *[None] * padding))

    for rule, other in ((ours, theirs), (theirs, ours)):
        shared, ways = set(other.clauses), list(map(way, other.clauses))
        others = [Way(clause, order) for clause, own in ways for order in dict.fromkeys(permutations(own))]
        for own in (way(clause) for clause in rule.clauses if clause not in shared):
            current().tick(len(others))
            found = decider.unmatched(own, tuple(each for each in others if len(each.order) == len(own.order)))
            if found is not None:
                starts = range(len(ours.names), len(found), width)[: len(own.clause.parts)]
                result = tuple(found[at : at + width] for at in starts)
                raise Differs(found[: len(ours.names)], result, is_ours=rule is ours)
    return True


def _zeros_are_stuck(clauses: Sequence[FlatClause], coordinates: Sequence[str], decider: Decider) -> bool:
    guards = [If(scalar("==", Name(name), 0)) for name in coordinates]
    from_zeros = (clause._replace(steps=(*guards, *clause.steps)) for clause in dict.fromkeys(clauses))
    return all(decider.unmatched(Way(clause, ()), ()) is None for clause in from_zeros)
