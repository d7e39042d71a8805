"""The winning moves of a long list, from a law that sweeps have proved.

Whether a move wins depends only on the frame at its place. So the frames are worked out once, and an automaton gives
the choices at each place that has any. The rule's own evaluator then makes the move.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from nimber.laws.frame_columns import Columns
from nimber.model.errors import InputError
from nimber.model.game import Part, Parts, Ruleset
from nimber.model.oracle import Declined
from nimber.proof.automaton import TooLarge
from nimber.proof.certify import ListProof
from nimber.proof.folds import sequences
from nimber.proof.folds.moves import Move, leading_number, parameter
from nimber.proof.folds.sequences import Items, Letter, Value
from nimber.proof.folds.simplify import simplified
from nimber.proof.folds.terms import LENGTH, Outside, exists, put
from nimber.proof.list_checker import BySweeps
from nimber.proof.members import Solutions
from nimber.proof.obligations import VALUE, Obligations
from nimber.proof.sweeps.equations import Equations, equations_of
from nimber.proof.sweeps.frames import PLACE
from nimber.proof.sweeps.quantifiers import either_way, spread
from nimber.proof.sweeps.questions import MARK, MARKS, Question, around_mark
from nimber.proof.sweeps.sets import evaluated
from nimber.proof.translate import Unsupported
from nimber.rules.evaluator import TreeGame
from nimber.rules.hoisting import without_repeats
from nimber.rules.ranks import rule_ranks
from nimber.rules.tree import FALSE, TRUE, Clause, Comprehension, Expr, For, Name, Num, Step, literal, op

_NO_QUESTION = Question(TRUE, TRUE)


class SweepMoves:
    """`finds_all` is false once a move has been met that only a strategy stands for, or that no frame decides."""

    def __init__(self, proof: ListProof, evidence: BySweeps, game: Ruleset) -> None:
        self._statement, self._game, self._lemma = proof.statement, game, evidence.lemma
        self._obligations = Obligations(proof.statement, proof.shown.tree, evidence.plan)
        self._sets, self._reading = proof.statement.sets, proof.statement.reading
        self._equations: dict[tuple[Expr, ...], Equations] = {}
        self.finds_all = True

    def results(self, parameters: Part, part: Part, value: int | None) -> Iterator[Parts]:
        width, letters = len(self._game.names), self._reading.header.letters
        items = list(map(letters.index, part[-1])) if letters else part[width:]
        given = {parameter(at): x for at, x in enumerate(parameters)} | {VALUE: value or 0}
        given |= {leading_number(at): x for at, x in enumerate(part[:width])}
        for move in self._obligations.moves:
            try:
                for loops in self._turns(move, items, given):
                    yield from self._made(move.clause, loops, part)
            except (Declined, Outside, TooLarge, Unsupported):
                self.finds_all = False

    def _turns(self, move: Move, items: Sequence[int], given: dict[Name, int]) -> Iterator[list[Any]]:
        """The values of the clause's loops, for each turn that wins."""
        if move.arrays or len(move.places) > 2 or spread(move, wins := self._obligations.wins(move)):
            raise Declined
        terms = [wins, *(term for value in move.loops for term in _terms(value))]
        if len(move.places) < 2:
            yield from self._at_places(move, terms, {0: items}, given)
            return
        ways = [around_mark(way) for way in zip(*(either_way(move, term) for term in terms), strict=True)]
        for mark in self._marks(items, given):
            marks = [0] * mark + [1] * (len(items) - mark)
            for way in ways:
                yield from self._at_places(move, way, {0: items, MARKS: marks}, given)

    def _marks(self, items: Sequence[int], given: dict[Name, int]) -> list[int]:
        """Every place. Those that the lemma says have a partner come first."""
        assert self._lemma is not None
        is_sure = op("and", op("<", MARK, LENGTH), op("not", self._sets.known(*self._lemma)))
        equations = self._watching([put(is_sure, {MARK: PLACE})])
        sure = Columns(equations, {0: items}, given).passing(equations.watched[0], self._sets)
        return list(dict.fromkeys([*sure, *range(len(items))]))

    def _watching(self, terms: Sequence[Expr]) -> Equations:
        if (key := tuple(terms)) not in self._equations:
            self._equations[key] = equations_of(_NO_QUESTION, list(map(simplified, terms)))
        return self._equations[key]

    def _at_places(
        self, move: Move, terms: list[Expr], arrays: dict[int, Sequence[int]], given: dict[Name, int]
    ) -> Iterator[list[Any]]:
        here: dict[Expr, Expr] = dict.fromkeys(move.places[-1:], PLACE)
        is_place = op("<", PLACE, LENGTH) if move.places else op("==", PLACE, 0)
        equations = self._watching([op("and", is_place, put(terms[0], here)), *(put(term, here) for term in terms[1:])])
        columns, (wins, *loop_terms) = Columns(equations, arrays, given), equations.watched
        can_win = wins
        for choice in move.choices:
            can_win = exists(choice, can_win)
        places = columns.passing(can_win, self._sets)
        explicit = columns.explicit(wins) if places else {}
        for place in places:
            rest = evaluated(wins, {name: column[place] for name, column in explicit.items()})
            for choices in self._choices(move, Num(rest) if isinstance(rest, int) else rest, columns, place):
                values = iter([columns.at(put(term, choices), place) for term in loop_terms])
                yield [_value(each, values, self._reading.header.letters) for each in move.loops]

    def _choices(self, move: Move, wins: Expr, columns: Columns, place: int) -> Iterator[dict[Expr, Expr]]:
        if not move.choices:
            yield {}
            return
        automaton, own = self._sets.of(wins), [choice.id for choice in move.choices]
        known = [track for track in automaton.tracks if track not in own]
        numbers = tuple(columns.of(Name(track))[place] for track in known)
        for found in Solutions(automaton.arranged((*known, *own)), len(known)).of(numbers):
            yield dict(zip(move.choices, map(Num, found[len(known) :]), strict=True))

    def _made(self, clause: Clause, loops: list[Any], part: Part) -> list[Parts]:
        """What the clause leaves when its loops have these values."""
        values, rule = iter(loops), self._reading.rule
        steps: list[Step] = [
            step._replace(values=op("()", literal(next(values)))) if isinstance(step, For) and not step.is_let else step
            for step in clause.steps
        ]
        whole = Comprehension(clause.target, tuple(steps), is_list=True)
        ranks = rule_ranks(rule) | dict.fromkeys(self._statement.parameters, 0)

        def moves(comprehension: Expr) -> list[Parts]:
            assert isinstance(comprehension, Comprehension)
            one = rule._replace(clauses=(Clause(comprehension.item, comprehension.steps),))
            return list(TreeGame(one, "", self._game.params, misere=self._game.misere).moves(part))

        with suppress(InputError):  # What the quick way works out early may never be needed.
            return moves(without_repeats(whole, ranks, defers=False))
        return moves(whole)


def _terms(value: Value) -> Iterator[Expr]:
    if not isinstance(value, Items):
        yield sequences.term_of(value)
    elif value.singles is None or value.disorder != FALSE or value.kind not in ("tuple", "word"):
        raise Declined
    else:
        yield from (term for each in value.singles for term in _terms(each))


def _value(shape: Value, numbers: Iterator[int], letters: str) -> Any:
    if not isinstance(shape, Items):
        return letters[next(numbers)] if isinstance(shape, Letter) else next(numbers)
    items = tuple(_value(each, numbers, letters) for each in shape.singles or ())
    return "".join(items) if shape.kind == "word" else items
