"""A proved law as an oracle: outcomes, values and winning moves at any size."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from operator import xor

from nimber.discovery.law import Certificate
from nimber.discovery.subject import Subject
from nimber.model.budget import current
from nimber.model.errors import UndecidedError
from nimber.model.game import Move, Outcome, Part, Parts, Ruleset
from nimber.model.messages import Message, Wording
from nimber.model.oracle import Declined, Oracle
from nimber.proof.automaton import TooLarge
from nimber.proof.checker import VALUE, Checker
from nimber.proof.members import Solutions
from nimber.rules.evaluator import evaluate
from nimber.rules.flat import flat_expr
from nimber.rules.printer import expr_text
from nimber.rules.tree import op

say = Wording(
    "law",
    formula=("nimber has proved that P holds exactly when {formula}.", "nimber 已证明：必败当且仅当 {formula}。"),
    values=("nimber has proved that the Grundy value is {formula}.", "nimber 已证明：SG 函数值等于 {formula}。"),
    automaton=(
        "nimber has proved that an automaton of {states} states on the digits ({numeration}) decides this game.",
        "nimber 已证明：一个 {states} 状态的自动机按各位数字（{numeration}）判定此游戏。",
    ),
)


class LawOracle(Oracle):
    """`certificate` is proved for `subject`. `game` is its game, with a value for each symbolic parameter."""

    basis = "proof"

    def __init__(self, game: Ruleset, subject: Subject, certificate: Certificate) -> None:
        super().__init__(game)
        self._subject, self._certificate = subject, certificate
        self.turn_to(game)
        self._arity = len(subject.family.names)
        self._formula = None if certificate.formula is None else evaluate(certificate.formula, subject.names)
        self._solutions: dict[int, Solutions] = {}

    def turn_to(self, game: Ruleset) -> None:
        """Answer for other values of the symbolic parameters, keeping the automata that are built."""
        self.game, self._given = game, tuple(game.params[name] for name in self._subject.parameters)

    def _numbers(self, parts: Parts) -> tuple[int, ...]:
        numbers = tuple(x for part in parts for x in part)
        shaped = self._certificate.whole or len(parts) == 1
        if (
            not shaped
            or len(numbers) != self._arity
            or not all(type(x) is int and x >= 0 for x in numbers + self._given)
        ):
            raise Declined
        return numbers + self._given

    @cached_property
    def _values(self) -> Solutions:
        assert self._certificate.automaton is not None
        return Solutions(self._certificate.automaton, len(self._subject.names))

    def grundy(self, part: Part) -> int:
        numbers = self._numbers((part,))
        if not self._certificate.grundy:
            raise Declined
        return int(self._formula(numbers)) if self._formula else next(self._values.of(numbers))[-1]

    def outcome(self, parts: Parts) -> Outcome:
        if self._certificate.grundy:
            return "N" if reduce(xor, map(self.grundy, parts), 0) else "P"
        if not parts:
            return "N" if self.game.misere else "P"
        numbers, automaton = self._numbers(parts), self._certificate.automaton
        losing = self._formula(numbers) if self._formula else automaton and automaton.accepts(numbers)
        return "P" if losing else "N"

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        self.grundy(part)
        return self._results(self._numbers((part,)), value)

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        for result in self._results(self._numbers(parts), 0 if self._certificate.grundy else None):
            if self._certificate.whole:
                index = next(i for i, part in enumerate(parts) if part[0] != result[0][i])
                yield Move(index, ((result[0][index],),))
            else:
                yield Move(0, result)

    @cached_property
    def _checker(self) -> Checker:
        assert self._subject.rule is not None and self._certificate.automaton is not None
        return Checker(self._subject.rule, self._certificate.automaton.numeration, misere=self.game.misere)

    def _results(self, numbers: tuple[int, ...], value: int | None) -> Iterator[Parts]:
        """The results of the moves to P-positions, or to a Grundy value."""
        law, rule, formula = self._certificate.automaton, self._subject.rule, self._certificate.formula
        if law is None:
            with current().loading():
                from nimber.proof.smt import results

            assert rule is not None and formula is not None
            found = results(rule, flat_expr(formula) or formula, numbers, misere=self.game.misere, value=value)
            yield from (tuple(part[: self._arity] for part in result) for result in found)
            return
        names, extra = self._subject.names, () if value is None else (value,)
        for index, clause in enumerate(self._checker.rule.clauses):
            loops = [loop.name for loop in clause.loops]
            if index not in self._solutions:
                try:
                    reaches = self._checker.reaches(clause, law, grundy=value is not None)
                    relation = self._checker.set_of(reaches, *[VALUE] * len(extra), *loops)
                    self._solutions[index] = Solutions(relation, len(names) + len(extra))
                except TooLarge:
                    raise UndecidedError("the automaton for the moves of the proved law grew too large") from None
            target = op("()", *(op("()", *part[: self._arity]) for part in clause.parts))
            for solution in self._solutions[index].of(numbers + extra):
                yield evaluate(target, (*names, *loops))(numbers + solution[len(names) + len(extra) :])

    def explain(self, parts: Parts) -> Sequence[Message]:
        self._numbers(parts)
        certificate = self._certificate
        if certificate.formula is not None:
            return [say("values" if certificate.grundy else "formula", formula=expr_text(certificate.formula))]
        assert certificate.automaton is not None
        return [say("automaton", states=len(certificate.automaton), numeration=certificate.automaton.numeration.name)]
