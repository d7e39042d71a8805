"""Answers about one heap from its sequence of values: from a proved period, or from the values themselves."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from operator import xor
from typing import TYPE_CHECKING

from nimber.model.budget import current
from nimber.model.game import OUTCOMES, Move, Outcome, Part, Parts, Ruleset
from nimber.model.messages import Message, Wording
from nimber.model.oracle import Basis, Declined, Oracle, only

if TYPE_CHECKING:
    from nimber.discovery.periodic.finder import PeriodFinder
    from nimber.proof.periods import Periodic
    from nimber.proof.shapes import Shape
    from nimber.rules.codes import Code

_LISTED_MOVES = 1 << 16

say = Wording(
    "heap",
    period=(
        "From heap {preperiod} on, the values repeat with period {period}, as nimber has proved.",
        "nimber 已证明：从 {preperiod} 起，函数值以 {period} 为周期。",
    ),
    same=("Heap {heap} is like heap {small}: {value}.", "{heap} 与 {small} 相同：{value}。"),
)


class PeriodOracle(Oracle):
    """`found` is proved by the window of the game's shape."""

    basis: Basis = "period"

    def __init__(self, game: Ruleset, found: Periodic) -> None:
        super().__init__(game)
        self.found = found

    def _value(self, heap: int) -> int:
        return self.found.value(heap)

    def grundy(self, part: Part) -> int:
        if not self.game.adds_by_xor:
            raise Declined
        return self._value(part[0])

    def outcome(self, parts: Parts) -> Outcome:
        return OUTCOMES[min(self._value(only(parts)[0]), 1)]

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        if self.game.adds_by_xor:
            return (Move(0, result) for result in self.moves_to(only(parts), 0))
        return (Move(0, result) for result in self.game.moves(only(parts)) if result and self.outcome(result) == "P")

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        """In the rule's order where the moves are few, and otherwise by the amount taken and the smallest heap."""
        from nimber.proof.shapes import shape_of

        self.grundy(part)
        shape = shape_of(self.game)
        assert shape is not None
        code = None if shape.reach is not None else shape.code
        if code is not None and not code.repeat and part[0] ** max(code.most_heaps - 1, 1) > _LISTED_MOVES:
            return self._code_moves(shape, code, part[0], value)
        return (r for r in self.game.moves(part) if reduce(xor, (self._value(x) for (x,) in r), 0) == value)

    def _code_moves(self, shape: Shape, code: Code, heap: int, value: int) -> Iterator[Parts]:
        for taken, digit in enumerate(code.digits):
            for count in (count for count in range(4) if digit >> count & 1):
                for left in self._splits(heap - taken, count, 1, value):
                    if not (code.unequal and taken == 0 and left == (left[0],) * 2):
                        yield from shape.spelled(heap, left)

    def _splits(self, total: int, count: int, smallest: int, value: int) -> Iterator[tuple[int, ...]]:
        """The rising tuples of `count` heaps from `smallest` on that hold `total` stones and have `value`."""
        if count < 2:
            if (total >= smallest and self._value(total) == value) if count else total == value == 0:
                yield (total,) * count
            return
        # Past the preperiod, the smallest heap can hand a period of stones to the largest. So a whole period
        # with no split ends the search.
        heap, barren, budget = smallest, 0, current()
        while heap * count <= total and barren < self.found.period:
            budget.tick()
            barren += heap >= self.found.preperiod
            for others in self._splits(total - heap, count - 1, heap, value ^ self._value(heap)):
                barren = 0
                yield (heap, *others)
            heap += 1

    def explain(self, parts: Parts) -> Sequence[Message]:
        (heap,), (start, period, _, _) = only(parts), self.found
        if heap < self.found.size:
            raise Declined
        value = f"{self.outcome(parts)}" + (f", G = {self._value(heap)}" if self.game.adds_by_xor else "")
        same = say("same", heap=heap, small=start + (heap - start) % period, value=value)
        return [say("period", preperiod=start, period=period), same]


class HeapOracle(Oracle):
    """For codes and subtraction sets. It computes values until they reach the heap, or prove a period."""

    basis: Basis = "period"

    def cost(self, parts: Parts) -> float:
        return -1.0  # It declines at once, or does all that a table would do.

    @cached_property
    def _finder(self) -> PeriodFinder | None:
        if not self.game.one_coordinate:
            return None
        from nimber.discovery.periodic.finder import PeriodFinder
        from nimber.discovery.periodic.sequence import HeapSequence

        sequence = HeapSequence(self.game)
        return PeriodFinder(sequence) if sequence.engine or sequence.window else None

    @cached_property
    def _by_automaton(self) -> Oracle:
        from nimber.discovery.law import Certificate
        from nimber.discovery.law_oracle import LawOracle
        from nimber.discovery.subject import Subject
        from nimber.rules.family import Family

        assert self._finder is not None
        subject = Subject(Family(self.game), grundy=True)
        return LawOracle(self.game, subject, Certificate(True, self._finder.finding.automaton))

    def _source(self, part: Part) -> Oracle:
        if (finder := self._finder) is None:
            raise Declined
        from nimber.proof.periods import Periodic

        sequence, heap, budget = finder.sequence, part[0], current()
        with budget.share(budget.work_left / (1 if sequence.engine and sequence.window else 2)):
            finding = finder.run(max(heap + 1, finder.finding.heaps), thorough=True)
        if finding.verdict == "proved" and finding.found is not None and finding.automaton is None:
            self.basis = "period"
            return PeriodOracle(self.game, finding.found)
        if finding.automaton is not None:
            self.basis = "period"
            return self._by_automaton
        if heap >= (count := len(sequence.values)):
            raise Declined(f"the first {count:,} heaps prove no period", *[finding.note] * bool(finding.note))
        self.basis = "search"
        return PeriodOracle(self.game, Periodic(count, 1, 0, sequence.values))  # Nothing reads past its preperiod.

    def grundy(self, part: Part) -> int:
        return self._source(part).grundy(part)

    def outcome(self, parts: Parts) -> Outcome:
        return self._source(only(parts)).outcome(parts)

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        return self._source(only(parts)).winning_moves(parts)

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        return self._source(part).moves_to(part, value)

    def explain(self, parts: Parts) -> Sequence[Message]:
        """Only from a period that has already been needed."""
        if "_finder" not in vars(self) or self._finder is None or self._finder.finding.verdict != "proved":
            raise Declined
        return self._source(only(parts)).explain(parts)
