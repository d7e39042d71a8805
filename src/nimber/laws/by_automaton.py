"""A law that an automaton proves. It may have a formula as well."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from nimber.laws.equations import EquationLaw
from nimber.laws.fields import Fields, integers
from nimber.laws.numerations import loaded_numeration, stored_numeration
from nimber.model.errors import InputError, UndecidedError
from nimber.model.game import Part, Parts
from nimber.model.messages import Message, Wording
from nimber.model.phrases import phrase
from nimber.proof.automaton import Automaton, TooLarge
from nimber.proof.certify import Claim, Proof
from nimber.proof.checker import Checker
from nimber.proof.claims import AutomatonClaim, ByAutomaton, ByPowers
from nimber.proof.members import Solutions
from nimber.proof.statement import Statement
from nimber.proof.translate import Unsupported
from nimber.rules.evaluator import evaluate
from nimber.rules.tree import op

if TYPE_CHECKING:
    from nimber.laws.descriptions import Description

_SHORT_FORMULA = 120

say = Wording(
    "automaton",
    verdict=(
        "Verdict: proved for every size, by an automaton of {states} states on digits in {numeration}.",
        "结论：已证明，对任意规模成立（{states} 状态自动机，{numeration}）。",
    ),
    no_formula=(
        "No short formula was found, but `solve` and `export` can use the automaton.",
        "没有找到简短的公式，但 solve 和 export 可以使用这个自动机。",
    ),
    explanation=(
        "nimber has proved that an automaton of {states} states on the digits ({numeration}) decides this game.",
        "nimber 已证明：一个 {states} 状态的自动机按各位数字（{numeration}）判定此游戏。",
    ),
)


class AutomatonLaw(EquationLaw):
    def __init__(self, proof: Proof) -> None:
        super().__init__(proof)
        self._automaton = self._proved_automaton()
        self._size = {"states": len(self._automaton), "numeration": self._automaton.numeration.name}
        self._clauses: dict[int, tuple[Solutions, Callable[[Part], Parts]]] = {}
        self._description: Description | None = None

    def _proved_automaton(self) -> Automaton:
        assert self.proof.evidence.automaton is not None
        return self.proof.evidence.automaton

    @cached_property
    def _values(self) -> Solutions:
        return Solutions(self._automaton, len(self.parts.names))

    def value(self, numbers: Part) -> int:
        if self.formula is not None:
            return super().value(numbers)
        return next(self._values.of(numbers))[-1] if self.parts.grundy else self._automaton.accepts(numbers)

    @cached_property
    def _checker(self) -> Checker:
        """For the user's spelling, unless these digits cannot say it."""
        evidence, numeration = self.proof.evidence, self._automaton.numeration
        assert self.parts.prover is not None and isinstance(evidence, ByAutomaton | ByPowers)
        if evidence.twin is None:
            return self.parts.prover.checker(numeration)
        with suppress(Unsupported, TooLarge):
            checker = self.parts.prover.checker(numeration)
            for clause in checker.rule.clauses:
                checker.move(clause)
            return checker
        return Checker(evidence.twin, numeration, misere=self.parts.game.misere)

    def _clause(self, index: int) -> tuple[Solutions, Callable[[Part], Parts]]:
        """The loop values at which a clause reaches what is wanted, and its target as a function of them."""
        if index not in self._clauses:
            checker, parts = self._checker, self.parts
            clause = checker.rule.clauses[index]
            loops = [loop.name for loop in clause.loops]
            try:
                reaches = checker.reaches(clause, self._automaton, grundy=parts.grundy)
                relation = checker.set_of(reaches, *parts.tracks[len(parts.names) :], *loops)
                solutions = Solutions(relation, len(parts.tracks))
            except TooLarge:
                raise UndecidedError(phrase("the automaton for the moves of the proved law grew too large")) from None
            target = op("()", *(op("()", *part) for part in clause.parts))
            self._clauses[index] = solutions, evaluate(target, (*parts.names, *loops))
        return self._clauses[index]

    def results(self, numbers: Part, value: int | None) -> Iterator[Parts]:
        given = numbers if value is None else (*numbers, value)
        try:
            for index in range(len(self._checker.rule.clauses)):
                solutions, target = self._clause(index)
                for solution in solutions.of(given):
                    yield target(numbers + solution[len(given) :])
        except Unsupported:
            raise UndecidedError(phrase("the digits of the proved law cannot say the moves of this spelling")) from None

    def explanation(self) -> Message:
        return say("explanation", **self._size) if self.formula is None else super().explanation()

    def wording(self) -> Sequence[Message]:
        verdict = say("verdict", **self._size)
        lines = [verdict, say("no_formula")] if self.shown is None else [verdict]
        return lines if (description := self._described()) is None else [*lines, *description.wording()]

    def facts(self) -> dict[str, Any]:
        return super().facts() | ({} if (description := self._described()) is None else description.facts())

    def _described(self) -> Description | None:
        """A short formula needs none. One that the caller's budget has left empty is made again."""
        if self.shown is not None and len(self.shown.text) <= _SHORT_FORMULA:
            return None
        if self._description is None or not self._description.terms:
            from nimber.laws.descriptions import Description

            self._description = Description(self.proof)
        return self._description

    def stored(self) -> dict[str, Any]:
        automaton = self._automaton
        return {
            "formula": None if self.formula is None else self.formula.text,
            "automaton": {
                **stored_numeration(automaton.numeration),
                "next": automaton.table.tolist(),
                "accepting": np.flatnonzero(automaton.accepting).tolist(),
            },
        }

    @classmethod
    def load(cls, certificate: Fields, parts: Statement) -> Claim | None:
        if "automaton" not in certificate:
            return None
        machine = Fields(certificate.get("automaton", dict))
        numeration, rows = loaded_numeration(machine), machine.get("next", list)
        symbols = numeration.radix ** len(parts.tracks)
        if not rows or any(len(integers(row, phrase("each row of 'next'"), len(rows))) != symbols for row in rows):
            raise InputError(phrase("each state of its automaton needs {symbols} transitions", symbols=symbols))
        accepting = np.zeros(len(rows), np.bool_)
        accepting[integers(machine.get("accepting", list), "'accepting'", len(rows))] = True
        return AutomatonClaim(Automaton(numeration, parts.tracks, np.array(rows), accepting))
