"""The oracles that must find something first: a law, or the values of a heap and their period.

They load the provers only when a position needs them, since a small search should not wait for that.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, TypeVar

from nimber.model.budget import current, work_to_share
from nimber.model.game import Parts, Ruleset
from nimber.model.oracle import Answered, Declined, Oracle, only
from nimber.model.phrases import phrase

if TYPE_CHECKING:
    from nimber.discovery.periods import PeriodFinder

T = TypeVar("T")
WORTH_A_LAW = 6.0
"""A table that would take more seconds than this waits until a law has been looked for."""
_LONG_LIST = 6
"""From this length on, a law for every length is tried before a law for this one."""


def half_of_the_work() -> float:
    """What looking for a law may take, so that plain search has its turn."""
    return work_to_share() / 2


class Discoverer(Oracle):
    """It looks for a law when a position is too large to search, and answers only from a proof.

    For a list, `of_every_length` is asked before a law for a second length, or for a long list, is looked for.
    """

    basis = "proof"

    def __init__(self, game: Ruleset, of_every_length: Callable[[bool], Oracle | None] | None = None) -> None:
        super().__init__(game)
        self._of_every_length = of_every_length
        self._found: dict[tuple[int, int, bool], Oracle | Declined] = {}

    def cost(self, parts: Parts) -> float:
        return 0.0 if any(isinstance(law, Oracle) for law in self._found.values()) else WORTH_A_LAW

    def answer(self, question: Callable[[Oracle], T], parts: Parts, *, grundy: bool) -> Answered[T]:
        shape = len(parts), sum(map(len, parts))
        law = self._found.get((*shape, True))
        if not isinstance(law, Oracle):
            if (*shape, grundy) not in self._found:
                self._found[*shape, grundy] = self._find(parts, grundy=grundy)
            law = self._found[*shape, grundy]
        if isinstance(law, Declined):
            raise Declined(*law.args)
        return law.answer(question, parts, grundy=grundy)

    def _find(self, parts: Parts, *, grundy: bool) -> Oracle | Declined:
        from nimber.solver.finding import proved_law, statement_for

        statement = statement_for(self.game, parts, grundy=grundy)
        if self._of_every_length is not None and statement is not None and self.game.rest is not None:
            is_dear = len(parts[0]) >= _LONG_LIST or any(shape[1] != len(parts[0]) for shape in self._found)
            if is_dear and (general := self._of_every_length(grundy)) is not None:
                return general
        try:
            with current().share(half_of_the_work()):
                return proved_law(statement).oracle(self.game)
        except Declined as refusal:
            return Declined(*refusal.args)  # A new one, which holds no frames of the search.


class HeapOracle(Oracle):
    """For codes and subtraction sets. It computes values until they reach the heap, or prove a period."""

    basis = "period"

    def __init__(self, game: Ruleset) -> None:
        super().__init__(game)
        self._source: Oracle | None = None
        self._reach: float = 0
        """The heaps below this are those that `_source` answers for."""

    @cached_property
    def _finder(self) -> PeriodFinder | None:
        if not self.game.one_coordinate:
            return None
        from nimber.discovery.periods import PeriodFinder
        from nimber.proof.statement import Statement
        from nimber.rules.family import Family

        finder = PeriodFinder(Statement(Family(self.game), grundy=self.game.algebra.has_grundy))
        return finder if finder.sequence.engine or finder.sequence.window else None

    def answer(self, question: Callable[[Oracle], T], parts: Parts, *, grundy: bool) -> Answered[T]:
        part = only(parts)
        if self._finder is None or type(heap := part[0]) is not int:
            raise Declined
        if self._source is None or heap >= self._reach:
            self._source = self._reaching(self._finder, heap)
        return self._source.answer(question, parts, grundy=grundy)

    def _reaching(self, finder: PeriodFinder, heap: int) -> Oracle:
        from nimber.laws.by_period import PeriodOracle
        from nimber.laws.kinds import law_of
        from nimber.proof.periods import Periodic

        sequence = finder.sequence
        nothing_could_do_better = sequence.engine is not None and sequence.window is not None
        with current().share(inf if nothing_could_do_better else current().work_left / 2):
            finding = finder.run(max(heap + 1, finder.finding.heaps), thorough=True)
        if finding.proof is not None:
            self._reach = inf
            return law_of(finding.proof).oracle(self.game, "period")
        if heap >= (count := len(sequence.values)):
            reasons = [phrase("the first {count:,} heaps prove no period", count=count), finding.note]
            raise Declined(*filter(None, reasons))
        self._reach = count
        return PeriodOracle(self.game, Periodic(count, 1, 0, sequence.values), "search")  # No heap past them is read.
