"""The quotient as a method: for sums whose parts do not add by xor, it is found for the parts at hand.

It has a short turn before most of the search, and a long one later. Each goes on from where the last one stopped.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from nimber.engines.search import Glance, Search
from nimber.model.budget import OutOfBudget, OutOfTime, OutOfWork, current, work_to_share
from nimber.model.errors import InputError
from nimber.model.game import Parts, Ruleset
from nimber.model.oracle import Answered, Declined, NoGrundyValue, Oracle
from nimber.solver.finders import WORTH_A_LAW

if TYPE_CHECKING:
    from nimber.discovery.quotients.finder import QuotientFinder
    from nimber.laws.quotient_oracle import QuotientOracle

T = TypeVar("T")

_MOMENT, _SHORT_TURN, _LONG_SHARE = 0.08, 0.5, 0.4
_FIRST_WALK, _LONGEST_WALK = 0.1, 1.5
"""The seconds of work for listing the parts: in the short turn, and in all."""
_MOST_HEAPS = 20_000
"""A larger heap is reached only by a period."""
_SMALL_NUMBER = 1000


def needs_quotient(game: Ruleset, parts: Parts) -> bool:
    """Whether play from `parts` has sums, and these do not add by xor."""
    return not game.algebra.has_grundy and (len(parts) > 1 or (game.may_split and len(parts) == 1))


class Quotients:
    """What has been found for one game so far, and the work that it took."""

    def __init__(self, game: Ruleset) -> None:
        self.game, self._spent, self._walked = game, 0.0, 0.0
        self._proved: QuotientOracle | None = None
        self._is_hopeless = False

    @cached_property
    def _finder(self) -> QuotientFinder:
        from nimber.discovery.quotients.finder import QuotientFinder

        return QuotientFinder(self.game)

    def covering(self, parts: Parts, seconds: float, seconds_to_walk: float) -> QuotientOracle:
        """Raises `Declined`. The `seconds` are for all questions together."""
        if not needs_quotient(self.game, parts):
            raise Declined
        if self._proved is not None and self._proved.quotient.covers(parts):
            return self._proved
        if self._is_hopeless or self._spent >= seconds or self.game.goal(parts) is not None:
            raise Declined
        budget = current()
        before = budget.work_done
        try:
            with budget.share(seconds - self._spent):
                self._search(parts, seconds_to_walk)
            return self._certified()
        except (NoGrundyValue, InputError):  # The rule may fail at a part that the answer does not need.
            self._is_hopeless = True
            raise Declined from None
        except OutOfTime:
            raise
        except OutOfBudget:
            budget.check()
            raise Declined(*self._how_far()) from None
        finally:
            self._spent += budget.work_done - before

    def _search(self, parts: Parts, seconds_to_walk: float) -> None:
        finder, distinct = self._finder, list(dict.fromkeys(parts))
        if finder.takes_every_heap:
            if finder.window is None and max(distinct)[0] > _MOST_HEAPS:
                raise Declined
        else:
            before = current().work_done
            try:
                with current().share(seconds_to_walk - self._walked):
                    finder.list_parts(distinct)
            except OutOfWork:
                self._walked += current().work_done - before
                raise
        finder.take(distinct)

    def _certified(self) -> QuotientOracle:
        from nimber.laws.quotient_oracle import QuotientOracle
        from nimber.proof.certify import certify
        from nimber.proof.prover import Unproved
        from nimber.proof.quotients import SumStatement

        try:
            quotient = certify(SumStatement(self.game, ()), self._finder.claim())
        except Unproved:
            self._is_hopeless = True
            raise Declined from None
        self._proved = QuotientOracle(self.game, quotient)
        return self._proved

    def _how_far(self) -> list[str]:
        if "_finder" not in vars(self) or (whereabouts := self._finder.whereabouts) is None:
            return []
        return [f"no quotient was found: {whereabouts}"]


class ShortTurn(Oracle):
    """A moment of plain search comes first, so that a small sum waits for nothing to load."""

    basis = "quotient"

    def __init__(self, quotients: Quotients, search: Search) -> None:
        super().__init__(quotients.game)
        self._quotients, self._glance = quotients, Glance(search, _MOMENT)

    def answer(self, question: Callable[[Oracle], T], parts: Parts, *, grundy: bool) -> Answered[T]:
        if not needs_quotient(self.game, parts):
            raise Declined
        with suppress(Declined):
            return self._glance.answer(question, parts, grundy=grundy)
        try:
            oracle = self._quotients.covering(parts, min(_SHORT_TURN, work_to_share() / 4), _FIRST_WALK)
        except Declined:
            raise Declined from None  # The long turn gives the reason.
        return oracle.answer(question, parts, grundy=grundy)


class LongTurn(Oracle):
    basis = "quotient"

    def __init__(self, quotients: Quotients) -> None:
        super().__init__(quotients.game)
        self._quotients = quotients

    def cost(self, parts: Parts) -> float:
        """Huge heaps that never split are likelier to have a law of a few numbers."""
        is_small = all(not isinstance(x, int) or abs(x) <= _SMALL_NUMBER for part in parts for x in part)
        return WORTH_A_LAW if is_small or self.game.may_split else 2 * WORTH_A_LAW

    def answer(self, question: Callable[[Oracle], T], parts: Parts, *, grundy: bool) -> Answered[T]:
        oracle = self._quotients.covering(parts, _LONG_SHARE * work_to_share(), _LONGEST_WALK)
        return oracle.answer(question, parts, grundy=grundy)
