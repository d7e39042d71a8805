"""Tame games, whose sums follow from Grundy values in misère play too (Conway, 1976).

A part is *fickle* if its value is 0 in one convention and 1 in the other. Any other part has the same value
in both. A misère sum is P when its xor is 0, unless every part is fickle: then it is P when its xor is 1.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import xor

from nimber.catalog.entry import Theorem
from nimber.catalog.nimlike import xor_reasoning
from nimber.model.budget import current
from nimber.model.game import Move, Outcome, Part, Parts
from nimber.model.messages import Message, Wording

_PARTS_SHOWN = 24

say = Wording(
    "tame",
    zero=("The value is 0, and every move changes it.", "SG 函数值为 0，任何一步都会改变它。"),
    nonzero=("The value is not 0, so some move makes it 0.", "SG 函数值不为 0，所以有一步能把它变成 0。"),
    swapped=(
        "That holds here, so the value {total} counts as {swapped}. The player to move loses when it counts as 0.",
        "这里正是如此，所以值 {total} 要当作 {swapped}。当作 0 时先手必败。",
    ),
    unswapped=(
        "That does not hold here, so the value {total} stands. The player to move loses when it is 0.",
        "这里并非如此，所以值仍是 {total}。值为 0 时先手必败。",
    ),
)


class Tame(Theorem, ABC):
    @abstractmethod
    def options(self, part: Part, values: Sequence[int]) -> Iterator[tuple[Part, int]]:
        """Each option of `part` that has one of `values`, with its value, in the rule's order."""

    @abstractmethod
    def fickle(self, part: Part) -> bool: ...

    @abstractmethod
    def working(self, part: Part) -> Message:
        """How the value of `part` is found."""

    @abstractmethod
    def exception(self) -> Message:
        """Which parts are fickle."""

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        return ((option,) for option, _ in self.options(part, (value,)))

    def outcome(self, parts: Parts) -> Outcome:
        losing_total = self.game.misere and all(map(self.fickle, parts))
        return "P" if reduce(xor, map(self.grundy, parts), 0) == losing_total else "N"

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        values = list(map(self.grundy, parts))
        firm = [not (self.game.misere and self.fickle(part)) for part in parts]
        total, firm_count = reduce(xor, values, 0), sum(firm)
        for index, part in enumerate(parts):
            rest, may_swap = total ^ values[index], self.game.misere and firm_count == firm[index]
            for option, value in self.options(part, (rest, rest ^ 1) if may_swap else (rest,)):
                current().tick(len(option))
                if value ^ rest == (may_swap and self.fickle(option)):
                    yield Move(index, (option,))

    def explain(self, parts: Parts) -> Sequence[Message]:
        lines, values = list(map(self.working, parts[:_PARTS_SHOWN])), list(map(self.grundy, parts))
        total = reduce(xor, values, 0)
        if self.game.misere:
            verdict = say("swapped" if all(map(self.fickle, parts)) else "unswapped", total=total, swapped=total ^ 1)
            return [*lines, *(xor_reasoning(values)[:1] if len(parts) > 1 else ()), self.exception(), verdict]
        return [*lines, *(xor_reasoning(values) if len(parts) != 1 else [say("nonzero" if total else "zero")])]
