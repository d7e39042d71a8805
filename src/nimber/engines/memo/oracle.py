"""The compiled memoised search as an oracle."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from nimber.engines.search import Search
from nimber.engines.whole import charged, lookup_steps
from nimber.model.algebra import XOR
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.game import Move, Outcome, Part, Parts, once_each
from nimber.model.oracle import Declined, Oracle
from nimber.rules.evaluator import TreeGame, tree_of

if TYPE_CHECKING:
    from nimber.engines.memo.moves import CompiledRule
    from nimber.engines.memo.search import MemoSearch
    from nimber.engines.memo.sums import NumberedSums

_WORTH_COMPILING = 0.2
"""With a smaller share of work, in seconds, no kernel is compiled."""


class MemoOracle(Oracle):
    """It declines where play cycles, and where the rule fails or passes 64 bits: `plain` is for those.

    Once a position is decided, `plain` also stands in for any of its options that would be declined.
    """

    basis = "search"

    def __init__(self, plain: Search, least_share: float = _WORTH_COMPILING) -> None:
        super().__init__(plain.game)
        self._plain, self._least_share = plain, least_share
        self.searches: dict[bool, MemoSearch] = {}
        """Of single parts: for Grundy values, and for outcomes."""
        self._sums: tuple[NumberedSums, MemoOracle] | None = None
        self._sums_refused = False

    @property
    def stored(self) -> int:
        return sum(search.stored for search in self.searches.values()) + (self._sums[1].stored if self._sums else 0)

    @cached_property
    def _compiled(self) -> tuple[TreeGame, CompiledRule] | None:
        if (tree := tree_of(self.game)) is None:
            return None
        from nimber.engines.memo.kinds import Unsupported
        from nimber.engines.memo.moves import CompiledRule

        try:
            return tree, CompiledRule(tree)
        except (Unsupported, RecursionError):
            return None

    def _search(self, part: Part, *, grundy: bool) -> MemoSearch:
        if self._plain.may_loop or self._plain.is_hopeless((part,)) or self._compiled is None:
            raise Declined
        if grundy not in self.searches:
            if current().work_left < self._least_share:
                raise Declined
            from nimber.engines.memo.search import MemoSearch

            self.searches[grundy] = MemoSearch(*self._compiled, grundy=grundy)
        return self.searches[grundy]

    def grundy(self, part: Part) -> int:
        if not self.game.algebra.has_grundy:
            raise Declined
        return self._search(part, grundy=True).value(part)

    def outcome(self, parts: Parts) -> Outcome:
        if (ended := self.game.goal(parts)) is not None:
            return ended
        if not parts:
            return self._plain.graph.stuck
        if self._plain.may_loop or self._plain.is_hopeless(parts):
            raise Declined
        if len(parts) == 1 and self._compiled is not None and not self._compiled[1].splits:
            value = self.searches[True].known(parts[0]) if True in self.searches else None
            if value is None:
                value = self._search(parts[0], grundy=False).value(parts[0])
            return "N" if value else "P"
        if self.game.algebra.has_grundy:
            return XOR.outcome(map(self.grundy, parts))
        return self._whole(parts)

    def _whole(self, parts: Parts) -> Outcome:
        if self._sums_refused or not (self.game.may_split or len(parts) > 1):
            raise Declined
        if self._sums is None and current().work_left < self._least_share:
            raise Declined
        if self._sums is None or self._sums[0].position(parts) is None:
            from nimber.engines.memo.sums import NumberedSums

            try:
                sums = NumberedSums(self.game, parts)
            except (Declined, InputError):  # The rule may fail at a part that the answer does not need.
                self._sums_refused = True
                raise Declined from None
            self._sums = sums, MemoOracle(Search(sums.game), self._least_share)
        sums, oracle = self._sums
        position = sums.position(parts)
        assert position is not None
        return oracle.outcome((position,))

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        self.grundy(part)
        return (result for result in self._plain.graph.results(part) if XOR.total(map(self.grundy, result)) == value)

    def _is_lost(self, parts: Parts) -> bool:
        try:
            return self.outcome(parts) == "P"
        except Declined:
            return self._plain.outcome(parts) == "P"

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        if self.outcome(parts) == "P":
            return iter(())

        def winning(index: int) -> Iterator[Parts]:
            results = charged(self._plain.graph.results(parts[index]), lookup_steps([parts]))
            return (result for result in results if self._is_lost(Move(index, result).applied(parts)))

        return (Move(index, result) for index, result in once_each(parts, winning))
