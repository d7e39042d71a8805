"""What the program for a fixed few numbers answers from: a law, a quotient or a table."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from nimber.export.plan import Plan, law_plan, table_plan
from nimber.export.text import law_lines, quotient_lines, warning
from nimber.laws.by_quotient import PartialLaw, QuotientLaw
from nimber.laws.law import Finding, ProvedLaw, Unknown
from nimber.model.budget import DEFAULT_TIMEOUT, Budget
from nimber.model.errors import CyclesError, InputError, LimitError, UndecidedError
from nimber.model.phrases import phrase, told
from nimber.positions.quotient_programs import Box, found_plan, quotient_plan, reaches_sums, supplied_plan
from nimber.proof.certify import Proof
from nimber.proof.statement import Statement
from nimber.solver.finding import find_law, may_have_a_periodic_quotient

_SECONDS_BEFORE_TABLE = 10.0
_SECONDS_AFTER_GUESSING = 5.0
"""The time that a quotient still gets when the search for a law has used up the timeout."""
_FOR_A_LIST = phrase("give the list a fixed length, as in h[3], or use --search")


class Choice(NamedTuple):
    """`about` has the lines on it for the head of the program."""

    plan: Plan
    about: Sequence[str]
    verdict: str
    formula: str | None = None
    warning: str | None = None
    law: ProvedLaw | None = None


def _by_quotient(plan: Plan) -> Choice:
    """Only a quotient whose period `certify` has accepted gives a plan with no limits."""
    return Choice(plan, quotient_lines(plan), PartialLaw.verdict if plan.limits else Proof.verdict)


class Chooser:
    """`box` has the sizes that `--max` asks for."""

    def __init__(
        self, statement: Statement, box: Box | None, target: str, timeout: float | None, memory: int | None
    ) -> None:
        self._statement, self._family, self._game = statement, statement.family, statement.game
        self._box, self._target, self._memory = box, target, memory
        self._budget = Budget(timeout, memory)
        self._seconds = _SECONDS_BEFORE_TABLE if box is not None and timeout is DEFAULT_TIMEOUT else None
        """The work that an attempt gets, if a table will do in its place."""

    def for_a_list(self, remedy: str = _FOR_A_LIST) -> Choice:
        """For any number of heaps that do not add by xor. Only a quotient will do, or else the `remedy`."""
        if unset := self._game.unset:
            name = unset[0]
            raise InputError(
                phrase(
                    "these heaps do not add by xor, and their quotient needs a value for {name}, as in -p {name}=3. "
                    "Or else {remedy}",
                    name=name,
                    remedy=remedy,
                )
            )
        if (plan := self._supplied()) is not None:
            return _by_quotient(plan)
        if self._box is None and not may_have_a_periodic_quotient(self._game):
            raise InputError(
                phrase(
                    "these heaps do not add by xor, and no theorem gives their quotient a period: bound them with "
                    "--max N, write the rule on a list `*h` for a law of every length, or {remedy}",
                    remedy=remedy,
                )
            )
        try:
            with self._budget:
                return _by_quotient(found_plan(self._family, self._box, None))
        except (UndecidedError, LimitError) as error:
            smaller = phrase("Bound the heaps with --max N") if self._box is None else phrase("Try a smaller --max")
            raise type(error)(
                phrase("{error}. {advice}, or {remedy}", error=error, advice=smaller, remedy=remedy)
            ) from None

    def for_one_part(self) -> Choice:
        """For a part that needs no quotient: it has a Grundy value, or else stays one part."""
        return self._by_finding(self._finding())

    def for_positions(self, *, only_one: bool) -> Choice:
        """With `only_one`, the input holds just the numbers of one position of the family."""
        if self._game.algebra.has_grundy or self._game.unset:
            return self._by_finding(self._finding())
        if (plan := self._supplied()) is not None:
            return _by_quotient(plan)
        has_bounded_sums = self._box is not None and reaches_sums(self._family)
        if has_bounded_sums and self._statement.base is None:  # No other law could be proved.
            return self._up_to_max(Unknown(self._statement, self._statement.obstacle))
        finding = self._finding()
        if isinstance(finding, QuotientLaw) and not (only_one and finding.shown is not None):
            try:
                with Budget(None, self._memory):
                    return _by_quotient(quotient_plan(self._family, finding.quotient, self._box))
            except LimitError as error:
                if self._box is None:
                    raise LimitError(phrase("{error}: try --max N or --search", error=error)) from None
                return self._by_table_of_sums(Unknown(self._statement, told(error)), error)
        if has_bounded_sums and not isinstance(finding, ProvedLaw):
            return self._up_to_max(finding)
        return self._by_finding(finding)

    def _supplied(self) -> Plan | None:
        with Budget(None, self._memory):
            return supplied_plan(self._family, self._box)

    def _finding(self) -> Finding:
        with self._budget.share(inf if self._seconds is None else self._seconds):
            return find_law(self._statement)

    def _up_to_max(self, finding: Finding) -> Choice:
        budget = self._budget
        try:
            with budget.overtime(max(budget.seconds_left, min(budget.timeout, _SECONDS_AFTER_GUESSING))):
                return _by_quotient(found_plan(self._family, self._box, self._seconds))
        except CyclesError:
            return self._by_finding(finding)
        except (UndecidedError, InputError) as error:  # The rule may fail where the table is never asked.
            return self._by_table_of_sums(finding, error)

    def _by_table_of_sums(self, finding: Finding, cause: Exception) -> Choice:
        doubt = phrase(
            "the program takes one position a case, and searches whole sums, which is slow: {cause}", cause=cause
        )
        return self._by_finding(finding)._replace(warning=doubt)

    def _by_finding(self, finding: Finding) -> Choice:
        with Budget(None, self._memory):
            if self._box is not None and not isinstance(finding, ProvedLaw):
                plan = table_plan(self._family, self._box, grundy=self._statement.grundy)
            elif isinstance(finding, Unknown):
                raise UndecidedError(
                    phrase(
                        "no law was found: {note}. With --max N, the program fills the table up to N instead, and with "
                        "--search it searches each position",
                        note=finding.note,
                    )
                )
            else:
                plan = law_plan(finding)
            formula = None if plan.limits or finding.shown is None else finding.shown.text
            about = law_lines(finding, plan, self._target)
        law = finding if isinstance(finding, ProvedLaw) else None
        return Choice(plan, about, finding.verdict, formula, None if plan.limits else warning(finding), law)
