"""The quotient of a game, size by size, for as far as it can be found."""

from __future__ import annotations

from typing import NamedTuple

from nimber.discovery.quotients.finder import QuotientFinder
from nimber.laws.by_quotient import PartialLaw, QuotientLaw, parts_up_to
from nimber.model.budget import OutOfBudget, current
from nimber.model.errors import CyclesError, UndecidedError
from nimber.model.oracle import NoGrundyValue
from nimber.model.phrases import joined, phrase, told
from nimber.proof.certify import certify
from nimber.proof.prover import Unproved
from nimber.proof.quotients import QuotientClaim
from nimber.proof.statement import Statement
from nimber.rules.family import Family

_SHARE_TO_SEARCH = 0.7
"""Of the timeout. The rest is for checking what was found."""
_LEAST_TO_CHECK = 5.0
_EMPTY_CELLS = 20_000
_EARLY = 1.0
"""What was found in so many seconds of work is kept, in case the check of everything runs out of the budget."""


class Grown(NamedTuple):
    """`note` says why the search stopped short, if it did."""

    law: QuotientLaw | PartialLaw
    note: str | None = None


def grown(family: Family, top: int | None) -> Grown:
    """Up to the size `top`, or else until a period is proved, the positions give out or the budget ends."""
    statement, budget = Statement(family, grundy=False), current()
    finder, note = QuotientFinder(family.game), None
    early = last = last_with_parts = (-1, finder.stage)
    try:
        with budget.overtime(_SHARE_TO_SEARCH * budget.seconds_left):
            while last[0] != top and finder.period is None:
                size = last[0] + 1
                finder.take(parts := parts_up_to(family, size, size))
                last = size, finder.stage
                if size == 0 or budget.work_done <= _EARLY:
                    early = last
                if parts:
                    last_with_parts = last
                elif top is None and _is_over(family, max(last_with_parts[0], 0), size):
                    last = last_with_parts if last_with_parts[0] >= 0 else last
                    break
            finder.look_for_a_period()
    except NoGrundyValue as cycle:
        raise CyclesError(phrase("a quotient needs play to end, and {cycle}", cycle=cycle)) from None
    except OutOfBudget as error:
        note = joined(": ", filter(None, [finder.whereabouts, told(error)]))
    if last[0] < 0:
        raise UndecidedError(phrase("no quotient was found: {note}", note=note))
    try:
        return Grown(_checked(statement, last[0], finder.claim(None if finder.period else last[1])), note)
    except OutOfBudget as error:
        note = phrase("a quotient up to {size:,} was found, but not checked: {error}", size=last[0], error=error)
        return Grown(_checked(statement, early[0], finder.claim(early[1])), note)


def _is_over(family: Family, filled: int, size: int) -> bool:
    """Whether so many cells past the size `filled` have held no game that a finite one is likely."""
    width = len(family.names)
    return bool(size**width - filled**width > _EMPTY_CELLS)


def _checked(statement: Statement, size: int, claim: QuotientClaim) -> QuotientLaw | PartialLaw:
    try:
        with current().overtime(max(current().seconds_left, _LEAST_TO_CHECK)):
            if claim.period is not None:
                return QuotientLaw(certify(statement, claim))
            return PartialLaw(statement, size, claim)
    except Unproved as failure:
        raise UndecidedError(
            phrase("the quotient that was found fails the checker: {failure}", failure=failure)
        ) from None
