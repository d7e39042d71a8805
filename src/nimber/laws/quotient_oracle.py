"""Answering from a quotient, which is the third algebra of sums."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import TYPE_CHECKING

from nimber.engines.whole import charged
from nimber.laws.splits import Splits
from nimber.model.algebra import Adviser, Algebra, Valuer
from nimber.model.budget import current
from nimber.model.game import Move, Outcome, Part, Parts, Ruleset, counted, once_each, part_text
from nimber.model.messages import PARTS_SHOWN, Message, Wording
from nimber.model.oracle import Declined, Oracle
from nimber.model.phrases import phrase
from nimber.proof.quotients import Quotient

if TYPE_CHECKING:
    from nimber.laws.presentations import Presentation

_STEPS_A_MOVE = 3

say = Wording(
    "product",
    monoid=(
        "The parts multiply in a quotient of order {order}, with the generators {generators}.",
        "这些部分在一个 {order} 阶幺半群（商幺半群）中相乘，其生成元是 {generators}。",
    ),
    part=("{part} has the element {element}.", "{part} 对应元素 {element}。"),
    P=("The product is {product}, which is in the P-portion.", "乘积是 {product}，它是必败元素。"),
    N=("The product is {product}, which is not in the P-portion.", "乘积是 {product}，它不是必败元素。"),
)


class QuotientAlgebra(Algebra[int, int]):
    """A part's value is its element. There are no inverses, so its target is the product of the other parts."""

    value_name = phrase("the element")

    def __init__(self, game: Ruleset, quotient: Quotient) -> None:
        self._game, self._quotient = game, quotient
        self._barren: set[tuple[int, int]] = set()
        """The heaps of the window, each with a context in which it has no winning move."""

    def value(self, oracle: Valuer, summand: Parts) -> int:
        return self._quotient.element(summand[0])

    def outcome(self, values: Iterable[int]) -> Outcome:
        return "P" if self._quotient.losing[self._quotient.product(values)] else "N"

    def targets(self, values: Iterable[int]) -> list[int]:
        values, times = list(values), self._quotient.times
        before = accumulate(values, times, initial=0)
        after = list(accumulate(reversed(values), times, initial=0))[-2::-1]
        return list(map(times, before, after))

    def moves(self, oracle: Adviser, summand: Parts, target: int) -> Iterator[Move]:
        (part,) = summand
        results = self._listed(part, target) if self._quotient.periodic is None else self._by_period(part[0], target)
        return (Move(0, result) for result in results)

    def _listed(self, part: Part, context: int) -> Iterator[Parts]:
        for result in charged(self._game.moves(part), _STEPS_A_MOVE):
            if (self._game.goal(result) or self.outcome([context, *map(self._quotient.element, result)])) == "P":
                yield result

    def _by_period(self, heap: int, context: int) -> Iterator[Parts]:
        """Past the window, the options of a heap repeat too. So most heaps of a long sum are passed over at once."""
        quotient, found = self._quotient, self._quotient.periodic
        assert found is not None
        laps = max((heap - len(found.values)) // found.period + 1, 0)
        if (twin := (heap - laps * found.period, context)) in self._barren:
            return
        results = Splits(self._game, found, quotient.times, quotient.losing.item).moves(heap, context)
        if (first := next(results, None)) is None:
            self._barren.add(twin)
        else:
            yield from chain([first], results)

    @cached_property
    def _presentation(self) -> Presentation:
        from nimber.laws.presentations import Presentation

        return Presentation(self._quotient)

    def reasoning(self, values: Iterable[int], names: Iterable[str] = ()) -> list[Message]:
        values, shown = list(values), self._presentation
        generators = ", ".join(f"{name}: {part_text(part)}" for name, part in shown.generators.items())
        lines = [say("monoid", order=self._quotient.order, generators=generators)] if generators else []
        lines += [say("part", part=name, element=shown.name(value)) for name, value in zip(names, values, strict=False)]
        return [*lines, say(self.outcome(values), product=shown.name(self._quotient.product(values)))]


class QuotientOracle(Oracle):
    """It answers for any sum of the parts that `quotient` covers."""

    basis = "quotient"

    def __init__(self, game: Ruleset, quotient: Quotient) -> None:
        super().__init__(game)
        self.quotient, self._algebra = quotient, QuotientAlgebra(game, quotient)
        self._last: tuple[Parts, list[int]] | None = None

    def covers(self, parts: Parts) -> bool:
        return self.quotient.covers(counted(parts))

    def _values(self, parts: Parts) -> list[int]:
        """One answer needs those of the same sum several times."""
        if self._last is None or self._last[0] is not parts:
            if not self.covers(parts):
                raise Declined
            self._last = parts, [self._algebra.value(self, (part,)) for part in counted(parts)]
        return self._last[1]

    def outcome(self, parts: Parts) -> Outcome:
        return self._algebra.outcome(self._values(parts))

    def contexts(self, parts: Parts) -> list[int]:
        """For each part, the product of the others."""
        current().tick(len(parts))
        return self._algebra.targets(self._values(parts))

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        targets = self.contexts(parts)
        found = once_each(parts, lambda index: self._algebra.moves(self, (parts[index],), targets[index]))
        return (Move(index, move.result) for index, move in found)

    def explain(self, parts: Parts) -> Sequence[Message]:
        return self._algebra.reasoning(self._values(parts), map(part_text, parts[:PARTS_SHOWN]))
