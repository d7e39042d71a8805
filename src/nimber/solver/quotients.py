"""The quotient as a method: for sums whose parts do not add by xor, it is found for the parts at hand.

It has a short turn before most of the search, and longer ones later. Each goes on from where the last one stopped.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from nimber.engines.search import Glance, Search
from nimber.model.budget import OutOfBudget, OutOfTime, OutOfWork, current, work_to_share
from nimber.model.errors import InputError
from nimber.model.game import Part, Parts, Ruleset
from nimber.model.oracle import Answered, Declined, NoGrundyValue, Oracle
from nimber.model.phrases import phrase
from nimber.solver.finders import WORTH_A_LAW

if TYPE_CHECKING:
    from nimber.discovery.quotients.finder import QuotientFinder
    from nimber.laws.quotient_oracle import QuotientOracle

T = TypeVar("T")

_MOMENT, _MOMENT_A_QUESTION = 0.08, 0.001
"""The seconds of plain search that come first, and what each further question adds to them."""
_SHORT_TURN = 0.25
_FIRST_WALK, _LONGEST_WALK = 0.1, 1.5
"""The seconds of work for listing the parts: in the short turn, and in all."""
_AHEAD_A_CHECK = 6
"""After the first quotient, the search goes on beyond the question for so many times the work of the last check."""
_MOST_HEAPS = 20_000
"""A larger heap is reached only by a period."""
_SMALL_NUMBER = 1000


def has_sums(game: Ruleset, parts: Parts) -> bool:
    return len(parts) > 1 or (game.may_split and len(parts) == 1)


def cost_beside_laws(game: Ruleset, parts: Parts) -> float:
    """Huge heaps that never split are likelier to have a law of a few numbers, so that is looked for first."""
    is_small = all(not isinstance(x, int) or abs(x) <= _SMALL_NUMBER for part in parts for x in part)
    return WORTH_A_LAW if is_small or game.may_split else 2 * WORTH_A_LAW


class Quotients:
    """What has been found for one game so far. `upcoming` parts, such as those of a table, will be asked about."""

    def __init__(self, game: Ruleset) -> None:
        self.game = game
        self.upcoming: Iterator[Part] = iter(())
        self._proved: QuotientOracle | None = None
        self._spent = self._walked = self._last_check = 0.0
        """Seconds of work: since the last success, on listing parts in vain, and on the last check."""
        self._is_hopeless = False
        self._flaw: str | None = None

    @cached_property
    def _finder(self) -> QuotientFinder:
        from nimber.discovery.quotients.finder import QuotientFinder

        return QuotientFinder(self.game)

    @property
    def may_have_a_period(self) -> bool:
        return self._finder.window is not None

    def at_hand(self, parts: Parts) -> QuotientOracle | None:
        return self._proved if self._proved is not None and self._proved.covers(parts) else None

    def covering(
        self, parts: Parts, seconds: float, seconds_to_walk: float = _LONGEST_WALK, *, only_for_sums: bool = False
    ) -> QuotientOracle:
        """Raises `Declined`. Work that has led to nothing so far is taken off the `seconds`."""
        if (oracle := self.at_hand(parts)) is not None:
            return oracle
        is_found = "_finder" in vars(self) and self._finder.has(parts)
        if self._is_hopeless or (self._spent >= seconds and not is_found) or self.game.goal(parts) is not None:
            raise Declined(*self._how_far())
        budget, distinct = current(), list(dict.fromkeys(parts))
        before = budget.work_done
        try:
            if not is_found:
                with budget.share(seconds - self._spent):
                    self._list(distinct, seconds_to_walk, needs_a_split=only_for_sums and len(parts) == 1)
                    self._finder.take(distinct)
            self._go_ahead()
            self._proved = self._certified()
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
        if not is_found:
            self._spent = 0.0
        return self._proved

    def _list(self, parts: list[Part], seconds: float, *, needs_a_split: bool) -> None:
        finder, before = self._finder, current().work_done
        if finder.takes_every_heap:
            if finder.window is None and max(parts, default=(0,))[0] > _MOST_HEAPS:
                raise Declined
            return
        if self._walked >= seconds:
            raise Declined
        try:
            with current().share(seconds - self._walked):
                finder.list_parts(parts)
            if needs_a_split and not finder.splits:
                raise Declined
        except (OutOfWork, Declined):
            self._walked += current().work_done - before
            raise

    def _go_ahead(self) -> None:
        """Otherwise each of many rising questions would pay for a check of everything before it."""
        if self._proved is None:
            return
        finder = self._finder
        seconds = min(_AHEAD_A_CHECK * self._last_check, current().work_left / 4)
        with suppress(OutOfBudget), current().share(seconds):  # If the time is up, the check notices.
            if finder.takes_every_heap:
                finder.take_heaps(2 * finder.count)
                return
            for part in self.upcoming:
                if self.game.goal((part,)) is None:
                    finder.take([part])

    def _certified(self) -> QuotientOracle:
        from nimber.laws.quotient_oracle import QuotientOracle
        from nimber.proof.certify import certify
        from nimber.proof.prover import Unproved
        from nimber.proof.quotients import SumStatement

        before = current().work_done
        try:
            quotient = certify(SumStatement(self.game, ()), self._finder.claim())
        except Unproved as failure:
            self._is_hopeless = True
            self._flaw = phrase("the quotient that was found fails the checker: {failure}", failure=failure)
            raise Declined(self._flaw) from None
        self._last_check = current().work_done - before
        return QuotientOracle(self.game, quotient)

    def _how_far(self) -> list[str]:
        if self._flaw is not None:
            return [self._flaw]
        if "_finder" not in vars(self) or (whereabouts := self._finder.whereabouts) is None:
            return []
        return [phrase("no quotient was found: {note}", note=whereabouts)]


class ShortTurn(Oracle):
    """A moment of plain search comes first, so that a small sum waits for nothing to load."""

    basis = "quotient"

    def __init__(self, quotients: Quotients, search: Search) -> None:
        super().__init__(quotients.game)
        self._quotients, self._search, self._moment = quotients, search, _MOMENT

    def answer(self, question: Callable[[Oracle], T], parts: Parts, *, grundy: bool) -> Answered[T]:
        if not has_sums(self.game, parts):
            raise Declined
        if (oracle := self._quotients.at_hand(parts)) is None:
            with suppress(Declined):
                return self._by_search(question, parts)
            try:
                seconds = min(_SHORT_TURN, work_to_share() / 4)
                oracle = self._quotients.covering(parts, seconds, _FIRST_WALK, only_for_sums=True)
            except Declined:
                raise Declined from None  # The long turn gives the reason.
        return oracle.answer(question, parts, grundy=grundy)

    def _by_search(self, question: Callable[[Oracle], T], parts: Parts) -> Answered[T]:
        moment, before = min(self._moment + _MOMENT_A_QUESTION, _MOMENT), current().work_done
        try:
            return Glance(self._search, moment).answer(question, parts, grundy=False)
        finally:
            self._moment = max(moment - (current().work_done - before), 0.0)


class LongTurn(Oracle):
    """It has a `share` of the work, less what earlier turns have spent in vain."""

    basis = "quotient"

    def __init__(self, quotients: Quotients, share: float) -> None:
        super().__init__(quotients.game)
        self._quotients, self._share = quotients, share

    def cost(self, parts: Parts) -> float:
        return cost_beside_laws(self.game, parts)

    def answer(self, question: Callable[[Oracle], T], parts: Parts, *, grundy: bool) -> Answered[T]:
        if not has_sums(self.game, parts):
            raise Declined
        oracle = self._quotients.covering(parts, self._share * work_to_share(), only_for_sums=True)
        return oracle.answer(question, parts, grundy=grundy)
