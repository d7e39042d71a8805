"""The three searches as one oracle, and the turns that the compiled ones get before other methods.

A search keeps its table, so a turn that runs out loses nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from math import comb, inf, log2
from typing import TypeVar

from nimber.engines.memo.oracle import MemoOracle
from nimber.engines.removal.oracle import RemovalOracle
from nimber.engines.search import Glance, Search
from nimber.engines.table_oracle import TableOracle
from nimber.model.budget import OutOfBudget, OutOfTime, current, work_to_share
from nimber.model.game import Part, Parts
from nimber.model.oracle import Answered, Declined, Oracle, only
from nimber.rules.evaluator import tree_of
from nimber.rules.unchanged import unchanged
from nimber.solver.allowance import Allowance
from nimber.solver.finders import WORTH_A_LAW
from nimber.solver.quotients import has_sums

T = TypeVar("T")

_BEFORE_READING = 0.02
"""The seconds of plain search that come before a rule is read as a removal game."""
_FEW_MOVES, _MANY_MOVES = 20, 255
_SLOW_TABLE, _SHARE_OF_A_TABLE = 3.0, 0.25
_SMALL_BITS, _HUGE_BITS, _SHORT_TURN = 25, 80, 1.0
_MOVES_COUNTED, _SECONDS_A_MOVE = 2000, 5e-8
"""Of the first position, which has about twice as many as most."""
_LATER_POSITIONS = 1.0
_SAMPLE, _LONGEST_SORTED = 200, 1000


def _first_answer(oracles: Sequence[Oracle], question: Callable[[Oracle], T]) -> Answered[T]:
    for oracle in oracles[:-1]:
        with suppress(Declined):
            return Answered(question(oracle), oracle)
    return Answered(question(oracles[-1]), oracles[-1])


class Searches(Oracle):
    """Each takes over only where the one before it declines."""

    basis = "search"

    def __init__(self, plain: Search) -> None:
        super().__init__(plain.game)
        self.removal, self.memo, self.plain = RemovalOracle(plain.game), MemoOracle(plain), plain

    @property
    def stored(self) -> int:
        return self.removal.stored + self.memo.stored + self.plain.stored

    def cost(self, parts: Parts) -> float:
        return inf

    def answer(self, question: Callable[[Oracle], T], parts: Parts, *, grundy: bool) -> Answered[T]:
        return _first_answer([self.removal, self.memo, self.plain], question)


class _Turn(Oracle):
    basis = "search"

    def __init__(self, searches: Searches) -> None:
        super().__init__(searches.game)
        self._searches, self._allowance = searches, Allowance(_LATER_POSITIONS)

    def _within(self, seconds: float, parts: Parts, work: Callable[[], T]) -> Answered[T]:
        """It gives way when its work or the memory runs out, for another method may need far less."""
        try:
            found = self._allowance.attempt(seconds, parts, lambda: Answered(work(), self))
        except OutOfTime:
            raise
        except OutOfBudget:
            current().check()
            raise Declined from None
        if found is None:
            raise Declined
        return found

    def _by_memo(self, seconds: float, parts: Parts, question: Callable[[Oracle], T]) -> Answered[T]:
        """Not for a game that only removes, whose own search is the better one."""
        if self._searches.removal.has_applied:
            raise Declined
        return self._within(seconds, parts, lambda: question(self._searches.memo))


class RemovalFirst(_Turn):
    """On a shape, or on some bits of a few numbers, no law is likely. A list or a word may still have one."""

    def answer(self, question: Callable[[Oracle], T], parts: Parts, *, grundy: bool) -> Answered[T]:
        removal, part = self._searches.removal, only(parts)
        if not removal.may_apply:
            raise Declined

        def work() -> T:
            if not removal.has_searched(part):
                with suppress(Declined):
                    return question(Glance(self._searches.plain, _BEFORE_READING))
                if not _FEW_MOVES <= removal.count_moves(part) <= (_MANY_MOVES if self.game.shape is None else inf):
                    raise Declined
            return question(removal)

        if self.game.shape is not None or self.game.rest is None:
            return Answered(work(), self)
        return self._within(work_to_share() / 3, parts, work)


class BeforeTable(_Turn):
    """Where few cells of a table's box can be reached, a search ends within a part of the table's time."""

    def __init__(self, searches: Searches, table: TableOracle) -> None:
        super().__init__(searches)
        self._table = table

    def cost(self, parts: Parts) -> float:
        return self._table.cost(parts)

    def answer(self, question: Callable[[Oracle], T], parts: Parts, *, grundy: bool) -> Answered[T]:
        if (seconds := self._table.cost(parts)) < _SLOW_TABLE or self._table.is_too_slow(seconds):
            raise Declined
        return self._by_memo(min(_SHARE_OF_A_TABLE * seconds, work_to_share() / 3), parts, question)


class BeforeLaws(_Turn):
    """A long turn if the search is likely to end in it; a short one if it well might; else none."""

    def cost(self, parts: Parts) -> float:
        return WORTH_A_LAW

    def answer(self, question: Callable[[Oracle], T], parts: Parts, *, grundy: bool) -> Answered[T]:
        if self.game.shape is not None:
            raise Declined
        bits = sum(map(self._bits, parts))
        if bits <= _SMALL_BITS:
            moves = sum(1 for _ in islice(self._searches.plain.graph.moves(parts), _MOVES_COUNTED))
            is_within_reach = 2**bits * moves * _SECONDS_A_MOVE < work_to_share() / 2
            return self._by_memo(work_to_share() * 2 / 3 if is_within_reach else 3 * _SHORT_TURN, parts, question)
        if bits > _HUGE_BITS or not self._searches.plain.stored:
            raise Declined
        return self._by_memo(_SHORT_TURN, parts, question)

    def _bits(self, part: Part) -> float:
        """The logarithm of the count of positions that are no larger than `part`, and look like those met so far."""
        game, tree = self.game, tree_of(self.game)
        if tree is None:
            return inf
        fixed, count = unchanged(tree.rule), len(game.names)
        numbers = [x for name, x in zip(game.names, part, strict=False) if name not in fixed]
        items = () if game.rest in fixed or game.letters is not None else part[count:]
        if not all(type(x) is int and x >= 0 for x in (*numbers, *items)):
            return inf
        bits = sum(log2(x + 1) for x in numbers)
        if game.letters is not None and game.rest not in fixed and isinstance(part[-1], str):
            return bits + len(part[-1]) * log2(len(game.letters))
        in_box = sum(log2(x + 1) for x in items)
        if 1 < len(items) < _LONGEST_SORTED and self._stays_sorted():
            return bits + min(in_box, log2(comb(max(items) + len(items), len(items))))
        return bits + in_box

    def _stays_sorted(self) -> bool:
        deep, count = self._searches.plain.deep, len(self.game.names)
        met = [*islice(deep.values, _SAMPLE), *(part for parts in islice(deep.outcomes, _SAMPLE) for part in parts)]
        steps = [(a, b) for part in met for a, b in pairwise(part[count:])]
        return bool(steps) and (all(a <= b for a, b in steps) or all(a >= b for a, b in steps))


class BeforeQuotient(BeforeLaws):
    """A short turn for sums that do not add by xor, since their quotient may take far less than the whole search."""

    def _by_memo(self, seconds: float, parts: Parts, question: Callable[[Oracle], T]) -> Answered[T]:
        if not has_sums(self.game, parts):
            raise Declined
        return super()._by_memo(min(seconds, _SHORT_TURN), parts, question)
