"""The period of a lone heap's outcomes, where moves leave sums that do not add by xor. Only a quotient proves one."""

from __future__ import annotations

from math import inf

import numpy as np

from nimber.discovery.periods import PeriodFinding, least_period
from nimber.model.budget import current, work_to_share
from nimber.model.game import NO_POSITION
from nimber.model.phrases import phrase
from nimber.proof.automaton import Array
from nimber.proof.certify import Proof
from nimber.proof.statement import Statement

_SHARE, _SECONDS_A_HEAP = 0.2, 0.02


class QuotientSequence:
    """The outcomes of the heaps, coded like a table."""

    grundy, window = False, None

    def __init__(self, statement: Statement) -> None:
        self._statement = statement
        self.values: Array = np.zeros(0, np.int8)

    def find_period(self, limit: int | None) -> PeriodFinding | None:
        """None unless a quotient proves one from the first `limit` heaps."""
        from nimber.laws.by_quotient import QuotientLaw
        from nimber.solver.finding import by_quotient, needs_a_quotient

        game = self._statement.game
        if not needs_a_quotient(game):
            return None
        with current().share(min(_SHARE * work_to_share(), (limit or inf) * _SECONDS_A_HEAP)):
            proof = by_quotient(self._statement, heaps=limit)
        if not isinstance(proof, Proof):
            return None
        quotient = QuotientLaw(proof).quotient
        assert quotient.periodic is not None
        start, period, _, elements = quotient.periodic
        wins = (~quotient.losing[elements]).astype(np.int8)
        count = max(limit or 0, len(wins))
        current().reserve(3 * count, phrase("the outcomes"))
        values = np.concatenate([wins[:start], np.resize(wins[start : start + period], count + period - start)])
        if game.fault((0,)) is not None:
            values[0] = NO_POSITION
        self.values = values[:count]
        return PeriodFinding(count, least_period(values, period), proof)
