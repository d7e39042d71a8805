"""Deciding a formula that a user gives: a proof, the smallest counterexample, or agreement on a box."""

from __future__ import annotations

from contextlib import suppress
from typing import Literal, NamedTuple

from nimber.discovery.discover import discover
from nimber.discovery.families import Derivation
from nimber.discovery.guessing import Tables, first_cell, mistakes
from nimber.discovery.subject import Subject
from nimber.model.budget import OutOfBudget, current, within
from nimber.model.errors import InputError
from nimber.proof.automaton import Automaton, TooLarge
from nimber.proof.members import first, least
from nimber.proof.prover import Attempt, Prover
from nimber.rules.evaluator import evaluate
from nimber.rules.family import Family
from nimber.rules.linear import descends
from nimber.rules.tree import Expr

_ENOUGH_SECONDS = 1.0


class Result(NamedTuple):
    verdict: Literal["proved", "checked", "refuted", "unknown"]
    counterexample: tuple[int, ...] | None = None
    box: tuple[int, ...] = ()
    note: str = ""


def check(family: Family, formula: Expr, *, grundy: bool) -> Result:
    """The smallest counterexample is the one whose largest number is least, then the first in dictionary order."""
    return _Check(Subject(family, grundy=grundy), formula).run()


class _Check:
    def __init__(self, subject: Subject, formula: Expr) -> None:
        self._subject, self._formula = subject, formula
        self._derivation = Derivation(subject)
        self._tables = Tables(subject)
        self._attempt = Attempt(False, reason="the rule is outside the arithmetic that nimber can prove things about")
        self._box: tuple[int, ...] = ()

    def run(self) -> Result:
        try:
            if (result := self._decide()) is not None:
                return result
        except OutOfBudget as error:
            self._tables.stopped = str(error)
        if self._attempt.flaws is not None:
            return Result("refuted", self._first_flaw(self._attempt.flaws), note=self._attempt.reason)
        if not self._box:
            return Result("unknown", note=self._tables.stopped)
        return Result("checked", box=self._box, note=self._attempt.reason)

    def _decide(self) -> Result | None:
        failure = None
        for stage, table in enumerate(self._tables):
            wrong, failed = mistakes(self._formula, self._subject, table)
            if (cell := first_cell(wrong)) is not None:
                return Result("refuted", cell)
            if (failure := first_cell(failed)) is not None and stage:
                break
            self._box = table.shape
            if stage > 1 and self._attempt.flaws is None and self._tables.seconds > _ENOUGH_SECONDS:
                break
            whole = len(self._subject.sides) == table.ndim
            if (stage == 1 or whole) and failure is None and (result := self._prove()) is not None:
                return result
        if failure is not None:
            evaluate(self._formula, self._subject.names)(failure)  # Raises the error, with its position.
            raise InputError("a formula must give a number or a truth value")
        return None

    def _prove(self) -> Result | None:
        subject, budget = self._subject, current()
        base = self._derivation.base
        if base is None or base.rule is None:
            return None
        prover = Prover(base.rule, misere=base.misere, grundy=base.grundy)
        if not prover.reads_rule:
            return None
        budget.report("proving")
        self._attempt = Attempt(False, reason="no proof was found in time")
        if base is subject:
            self._attempt = (
                within(min(budget.work_left / 3, 20), lambda: prover.formula(self._formula)) or self._attempt
            )
            if self._attempt.proved:
                return Result("proved")
        return within(min(budget.work_left / 3, 20), self._against_the_law)

    def _against_the_law(self) -> Result | None:
        law = discover(self._subject.family, grundy=self._subject.grundy)
        if law.certificate is None:
            return None
        if law.formula == self._formula:
            return Result("proved")
        automaton = law.automaton or self._derivation.automaton(law.certificate)
        differences = None if automaton is None else self._derivation.differences(self._formula, automaton)
        if differences is not None:
            with suppress(TooLarge):
                return Result("proved") if differences.empty else Result("refuted", least(differences))
        return None

    def _first_flaw(self, flaws: Automaton) -> tuple[int, ...] | None:
        """Where moves go down in dictionary order, everything before the first flaw is right, so it is wrong."""
        rule = self._subject.rule
        with suppress(TooLarge, OutOfBudget):
            if rule is not None and descends(rule):
                return first(flaws)
        return None
