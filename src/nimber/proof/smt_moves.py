"""Comparing the moves of two rules by z3. It shows that there is no difference, or gives up: it never names one."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import z3  # type: ignore[import-untyped]

from nimber.model.budget import OutOfBudget
from nimber.model.errors import UndecidedError
from nimber.proof.smt_claims import Claim
from nimber.proof.smt_terms import Move, Session, Term
from nimber.proof.translate import Unsupported
from nimber.proof.ways import Decider, Way
from nimber.rules.flat import FlatClause, FlatRule
from nimber.rules.tree import Expr


def decided(rule: FlatRule, width: int, compare: Callable[[Decider], bool]) -> bool:
    """What `compare` says with z3 as its decider, or False if z3 cannot tell."""
    session = Session()
    try:
        return session.run(partial(compare, _Z3(session, rule, width)))
    except OutOfBudget:
        raise
    except (UndecidedError, Unsupported):
        return False


def _require_never(claim: Claim, *tests: Term) -> None:
    if not claim.never(*tests):
        raise Unsupported


class _Z3:
    def __init__(self, session: Session, rule: FlatRule, width: int) -> None:
        self._session, self._rule, self._width = session, rule, width
        self._safe: set[FlatClause] = set()

    def where(self, test: Expr) -> None:
        claim = Claim(self._session, FlatRule(self._rule.names, None, (), ()))
        passes = z3.And(claim.is_source, claim.test(test, claim.source, claim.is_source))
        _require_never(claim, claim.any_of([passes, *claim.hazards]))

    def unmatched(self, way: Way, others: tuple[Way, ...]) -> None:
        for clause, _ in (way, *others):
            self._require_safe(clause)
        claim = Claim(self._session, self._rule)
        move = claim.move(way.clause, claim.source, claim.is_playing)
        left = self._left(claim, move, way)

        def matches(other: Way) -> Term:
            reply = claim.move(other.clause, claim.source, claim.true)
            return z3.And(reply.legal, *(x == y for x, y in zip(left, self._left(claim, reply, other), strict=True)))

        _require_never(claim, move.legal, *[claim.for_no_move(partial(matches, other)) for other in others])

    def _require_safe(self, clause: FlatClause) -> None:
        if clause not in self._safe:
            claim = Claim(self._session, self._rule)
            claim.move(clause, claim.source, claim.is_playing)
            if claim.hazards:
                _require_never(claim, claim.any_of(claim.hazards))
            self._safe.add(clause)

    def _left(self, claim: Claim, move: Move, way: Way) -> list[Term]:
        zeros = [claim.number(0)] * self._width
        return [x for at in way.order for x in (zeros if at is None else [*move.parts[at].values()][: self._width])]
