"""The quotient of a game, size by size, for as far as it can be found."""

from __future__ import annotations

from typing import NamedTuple

from nimber.discovery.quotients.finder import QuotientFinder
from nimber.laws.by_quotient import PartialLaw, QuotientLaw, parts_up_to
from nimber.model.budget import OutOfBudget, current
from nimber.model.errors import CyclesError, UndecidedError
from nimber.model.oracle import NoGrundyValue
from nimber.proof.certify import certify
from nimber.proof.prover import Unproved
from nimber.proof.statement import Statement
from nimber.rules.family import Family

_SHARE_TO_SEARCH = 0.75
"""Of the timeout. The rest is for checking what was found."""
_LEAST_TO_CHECK = 5.0


class Grown(NamedTuple):
    """`note` says why the search stopped short, if it did."""

    law: QuotientLaw | PartialLaw
    note: str | None = None


def grown(family: Family, top: int | None) -> Grown:
    """Up to the size `top`, or else until a period is proved or the budget ends."""
    statement, budget = Statement(family, grundy=False), current()
    finder, note = QuotientFinder(family.game), None
    reached, stage = -1, finder.stage
    try:
        with budget.overtime(_SHARE_TO_SEARCH * budget.seconds_left):
            while reached != top and finder.period is None:
                finder.take(parts_up_to(family, reached + 1, reached + 1))
                reached, stage = reached + 1, finder.stage
            finder.look_for_a_period()
    except NoGrundyValue as cycle:
        raise CyclesError(f"a quotient needs play to end, and {cycle}") from None
    except OutOfBudget as error:
        note = ": ".join(filter(None, [finder.whereabouts, str(error)]))
    if reached < 0:
        raise UndecidedError(f"no quotient was found: {note}")
    try:
        with budget.overtime(max(budget.seconds_left, _LEAST_TO_CHECK)):
            if finder.period is not None:
                return Grown(QuotientLaw(certify(statement, finder.claim())))
            return Grown(PartialLaw(statement, reached, finder.claim(stage)), note)
    except Unproved as failure:
        raise UndecidedError(f"the quotient that was found fails the checker: {failure}") from None
