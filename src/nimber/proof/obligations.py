"""Everything that must be impossible if a formula is the law at every length, each as a question for a sweep.

If play always ends, only the true law satisfies the defining equation. So it is enough that: nothing raises an error;
every move lowers a measure; no move keeps the value, or leads from P to P; and some move reaches each smaller value,
or leads from N to P.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from nimber.model.phrases import phrase
from nimber.proof.folds import sequences
from nimber.proof.folds.after import after, in_order
from nimber.proof.folds.facts import Facts
from nimber.proof.folds.moves import Header, Move, Position, parameter
from nimber.proof.folds.sequences import term_of
from nimber.proof.folds.simplify import made, negated, simplified
from nimber.proof.folds.terms import LENGTH, Fold, Outside, fresh
from nimber.proof.list_statement import ListStatement
from nimber.proof.sweeps.plans import Plan, steered
from nimber.proof.sweeps.quantifiers import Invariants, Lemma, lemma, somewhere, spread, with_some_turn
from nimber.proof.sweeps.questions import MARK, Question
from nimber.rules.binding import bind, integer_params
from nimber.rules.scalars import fold
from nimber.rules.tree import FALSE, TRUE, Clause, Expr, Name, Num, op

VALUE = Name("value")
"""The Grundy value that a move is to reach."""

_KEEPS_NO_VALUE, _KEEPS_NO_P = phrase("no move keeps the value"), phrase("no move leads from P to P")
_REACHES = phrase("some move reaches each smaller value")
WINS = phrase("every N-position has a move to P")
ENDS = phrase("play always ends")
STAYS = phrase("play keeps to the positions that the formula is about")
_SAFE = phrase("never fails, has no negative term in a fold, and sorts only where the order does not matter")
_FORMULA_IS_SAFE = phrase("the formula {is_safe}", is_safe=_SAFE)
_RULE_IS_SAFE = phrase("the rule {is_safe}", is_safe=_SAFE)
_START_IS_SAFE = phrase("--start {is_safe}", is_safe=_SAFE)


class Obligation(NamedTuple):
    """No list may pass `question`. Otherwise it is not shown that `what`."""

    what: str
    question: Question


class Obligations:
    """Those of `formula` by `plan`. Reading any of them may raise `Outside`."""

    def __init__(self, statement: ListStatement, formula: Expr, plan: Plan) -> None:
        self._statement, self._formula, self._plan, self._game = statement, formula, plan, statement.reading
        game, self._read = self._game, Header.term if statement.grundy else Header.test
        self._law = self._read(game.header, plan.general or formula)
        parameters = map(parameter, range(len(statement.parameters)))
        self._least = made("and", TRUE, *(op(">=", name, plan.least) for name in parameters))
        within, self._within_fails = game.header.test(plan.within)
        self._playing = made("and", self._least, game.header.is_position.value, within, op("not", game.is_over))
        self._strays = made("and", op("not", game.is_over), op("not", within))
        self.lemma: Lemma | None = None
        """That of the winning moves with two places, once their obligation has been read."""

    @cached_property
    def _steered(self) -> list[tuple[list[Move], Expr]]:
        rule = self._game.rule
        return [self._game.header.moves(steered(rule, strategy), rule) for strategy in self._plan.strategies]

    @cached_property
    def moves(self) -> list[Move]:
        """The rule's own, and then those of the strategies."""
        return [*self._game.moves, *(move for moves, _ in self._steered for move in moves)]

    def value(self, move: Move) -> Expr:
        """Of what the move leaves: the Grundy value, or whether it is P."""
        values = self._game.in_each_part(self._law.value, move)
        if self._statement.grundy:
            return simplified(fold("^", values))
        if len(values) > 1:
            raise Outside(phrase("leaves a sum of parts, and only Grundy values add"))
        value = values[0] if values else Num(int(not self._statement.game.misere))
        for wins, goal in reversed(self._game.goals):
            value = made("if", self._game.in_some_part(goal.value, move), int(wins), value)
        return value

    def wins(self, move: Move) -> Expr:
        """The move is legal, and leads to P or to `VALUE`."""
        arrives = op("==", self.value(move), VALUE) if self._statement.grundy else self.value(move)
        return made("and", self._game.is_legal(move), arrives)

    def every(self, invariants: Invariants) -> Iterator[Obligation]:
        yield from self.of_equation(invariants)
        yield from self.of_termination()

    def of_equation(self, invariants: Invariants) -> Iterator[Obligation]:
        yield from self._of_keeping()
        yield from self._of_winning(invariants)
        yield from self._of_openings()
        yield from self._of_safety()

    def _of_keeping(self) -> Iterator[Obligation]:
        law = self._law.value
        for move in self._game.moves:
            if self._statement.grundy:
                keeps = op("and", self._game.is_legal(move), op("==", self.value(move), law))
                yield _no_turn(_KEEPS_NO_VALUE, self._playing, move, keeps)
            else:
                yield _no_turn(_KEEPS_NO_P, made("and", self._playing, law), move, self.wins(move))

    def _of_winning(self, invariants: Invariants) -> Iterator[Obligation]:
        """In misère play a position with no move is N as it stands."""
        game, law = self._game, self._law.value
        for _, failure in self._steered:
            yield Obligation(phrase("the strategy never fails"), Question(TRUE, made("and", self._playing, failure)))
        if self._statement.grundy:
            given, what = made("and", self._playing, op("<", VALUE, law)), _REACHES
        else:
            given, what = made("and", self._playing, op("not", law)), WINS
        none_wins, self.lemma = self._none(given, self.wins, invariants)
        if not self._statement.game.misere:
            yield Obligation(what, _question(given, none_wins, self.moves))
            return
        for move in game.moves:
            _, can_move = with_some_turn(TRUE, move, game.is_legal(move))
            yield Obligation(what, _question(given, made("and", none_wins, can_move), self.moves))
        is_p = made("and", self._playing, law)
        is_stuck, _ = self._none(is_p, game.is_legal, invariants)
        yield Obligation(phrase("every P-position has a move"), _question(is_p, is_stuck, self.moves))

    def _none(self, given: Expr, test: Callable[[Move], Expr], invariants: Invariants) -> tuple[Expr, Lemma | None]:
        """A test that holds, at least, where `given` does and no move passes `test`. So a move may be left out."""
        tests = [(move, test(move)) for move in self.moves if not move.arrays and len(move.places) <= 2]
        tests = [(move, passes) for move, passes in tests if not spread(move, passes)]
        found, statement = [somewhere(move, passes) for move, passes in tests if len(move.places) < 2], self._statement
        of_pairs = None
        if pairs := [(move, passes) for move, passes in tests if len(move.places) == 2]:
            of_pairs = lemma(given, self._law.value, pairs, statement.sweep, invariants)
            found.append(Fold("any", 0, MARK, (op("not", statement.sets.known(*of_pairs)),)).closed())
        return made("and", TRUE, *(op("not", each) for each in found)), of_pairs

    def _of_openings(self) -> Iterator[Obligation]:
        """Each member of the family is a position that the other obligations cover, and the formula has its value."""
        game, opening = self._game, self._statement.family.opening
        header, given = game.header, self._least
        moves, failure = [Move(Clause(FALSE), (), (), False, TRUE, (header.position,), ())], FALSE
        if opening is not None:
            opening = bind(opening, integer_params(self._statement.game))
            if (opening.letters is None) != (not header.letters) or not set(opening.letters or "") <= set(
                header.letters
            ):
                raise Outside(phrase("has openings of another kind than its positions"))
            header, place = Header(opening, self._statement.parameters, header.letters), fresh()
            foreign = (at for at, letter in enumerate(header.letters) if letter not in (opening.letters or ""))
            is_foreign = op("or", FALSE, *(op("==", header.own_item(place), at) for at in foreign))
            is_spelled = op("not", Fold("any", 0, place, (is_foreign,)).closed())
            given = made("and", given, is_spelled, header.is_position.value)
            yield Obligation(_START_IS_SAFE, Question(TRUE, made("and", self._least, header.is_position.fails)))
            moves, failure = header.moves(opening.clauses[0], game.rule)  # type: ignore[assignment]
        formula = self._read(header, self._formula)
        yield Obligation(_START_IS_SAFE, Question(TRUE, made("and", given, failure)))
        for move in moves:
            is_position = op("not", game.in_some_part(negated(game.header.is_position.value), move))
            for what, test in (
                (_FORMULA_IS_SAFE, formula.fails),
                (_RULE_IS_SAFE, game.in_some_part(game.goal_fails, move)),
                (STAYS, game.in_some_part(self._strays, move)),
                (phrase("the formula is right about the openings"), op("!=", formula.value, self.value(move))),
            ):
                yield Obligation(what, Question(TRUE, made("and", given, game.is_natural(move), is_position, test)))

    def _of_safety(self) -> Iterator[Obligation]:
        game, playing = self._game, self._playing
        is_position, where_fails = game.header.is_position
        yield Obligation(_RULE_IS_SAFE, Question(TRUE, made("and", self._least, where_fails)))
        yield Obligation(STAYS, Question(TRUE, made("and", self._least, is_position, self._within_fails)))
        is_unsafe = op("or", self._law.fails, op("<", self._law.value, 0))
        yield Obligation(_FORMULA_IS_SAFE, Question(TRUE, made("and", playing, is_unsafe)))
        for failure in game.failures:
            yield Obligation(_RULE_IS_SAFE, Question(playing, failure))
        target_fails = made("or", game.where.fails, op("and", game.where.value, game.goal_fails))
        for move in game.moves:
            fails = op("and", game.is_natural(move), game.in_some_part(target_fails, move))
            yield _no_turn(_RULE_IS_SAFE, playing, move, fails)
            yield _no_turn(STAYS, playing, move, op("and", game.is_legal(move), game.in_some_part(self._strays, move)))

    def of_termination(self) -> Iterator[Obligation]:
        """Each part that is left ranks below the position. For a sum that is enough, by the order of multisets."""
        game, measures = self._game, list(map(self._game.header.term, self._plan.measures))
        if any(measure.fails != FALSE for measure in measures):
            raise Outside(phrase("has a measure that may fail"))
        natural = [made("max", measure.value, 0) for measure in measures]
        for move in game.moves:
            for part in move.parts:
                ends = op("or", after(game.is_over, part, move.facts), self._falls(natural, part, move.facts))
                yield _no_turn(ENDS, self._playing, move, op("and", game.is_legal(move), op("not", ends)))

    def _falls(self, measures: Sequence[Expr], part: Position, facts: Facts) -> Expr:
        if measures:
            before, now = measures[0], after(measures[0], part, facts)
        elif self._plan.order:
            before, now = LENGTH, sequences.length(part.items, facts)
        else:
            return FALSE
        is_less, is_level = made("<", now, before, facts=facts), made("==", now, before, facts=facts)
        if is_level == FALSE:
            return is_less
        facts = facts.given(is_level)
        later = self._falls(measures[1:], part, facts) if measures else self._comes_first(part, facts)
        return made("or", is_less, op("and", is_level, later))

    def _comes_first(self, part: Position, facts: Facts) -> Expr:
        """Whether `part`, which is as long as the list, is the smaller where they first differ."""
        place = fresh()
        new = term_of(sequences.at(in_order(part.items), place, facts.given(op("<", place, LENGTH))))
        old = self._game.header.own_item(place)
        change = op("if", op("==", new, old), 0, op("if", op("<", new, old), 1, 2))
        first = Fold("first" if self._plan.order == "left" else "reversed first", 0, place, (change,)).closed()
        return simplified(op("==", first, 1), facts)


def _no_turn(what: str, given: Expr, move: Move, test: Expr) -> Obligation:
    return Obligation(what, _question(*with_some_turn(given, move, test), [move]))


def _question(given: Expr, test: Expr, moves: Sequence[Move]) -> Question:
    """Where no move has a place, only the last frame needs the folds, and so they need no right registers."""
    if test == FALSE or not any(move.places for move in moves):
        return Question(TRUE, FALSE if test == FALSE else made("and", given, test))
    return Question(given, test)
