"""The period that a row of openings shows. A move leaves the row, so no window of values can prove one."""

from __future__ import annotations

from array import array

import numpy as np

from nimber.discovery.periods import PeriodFinding, least_period
from nimber.model.budget import current
from nimber.model.errors import UndecidedError
from nimber.model.game import NO_POSITION
from nimber.model.phrases import phrase, told
from nimber.proof.automaton import Array
from nimber.rules.family import Family
from nimber.solver.tables import SolvingFiller

_USUAL_COUNT, _USUAL_WORK = 1000, 10.0
"""Where no limit is given: how many openings are looked at, and the seconds of work for them."""
_SECONDS_TO_LOOK = 2.0


class OpeningSequence:
    """The Grundy values of a family of one number where the game has them, and otherwise its outcomes."""

    window = None

    def __init__(self, family: Family) -> None:
        self._family, self.grundy = family, family.game.algebra.has_grundy
        self.values: Array = np.zeros(0, np.int64)

    def find_period(self, limit: int | None) -> PeriodFinding:
        """Solve the first `limit` openings, or as many as the budget allows."""
        filler, budget = SolvingFiller(self._family, grundy=self.grundy), current()
        solved, stopped = array("q"), ""
        try:
            with budget.share(_USUAL_WORK if limit is None else budget.work_left):
                for number in range(limit or _USUAL_COUNT):
                    current().tick(16)
                    parts = self._family.parts((number,))
                    solved.append(NO_POSITION if parts is None else filler.solved(parts))
        except UndecidedError as error:
            stopped = phrase("--max gives more") if limit is None else told(error)
        self.values = np.array(solved, np.int64)
        with budget.overtime(_SECONDS_TO_LOOK):
            found = least_period(self.values, len(solved) // 2)
        if found is None or found.size + found.period > len(solved):
            return PeriodFinding(len(solved), note=stopped, cut_short=bool(stopped))
        note = phrase("a move leaves these openings, so their values alone prove nothing")
        return PeriodFinding(len(solved), found, note=note, cut_short=bool(stopped))
