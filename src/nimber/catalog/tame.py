"""Tame games, whose sums follow from Grundy values in misère play too (Conway, 1976).

A part is *fickle* if its value is 0 in one convention and 1 in the other. Any other part has the same value
in both. A misère sum is P when its xor is 0, unless every part is fickle: then it is P when its xor is 1.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from nimber.catalog.entry import Theorem
from nimber.model.algebra import XOR
from nimber.model.budget import current
from nimber.model.game import Move, Outcome, Part, Parts, counted, once_each
from nimber.model.messages import PARTS_SHOWN, Message, Wording

say = Wording(
    "tame",
    zero=("The value is 0, and every move changes it.", "SG 函数值为 0，任何一步都会改变它。"),
    nonzero=("The value is not 0, so some move makes it 0.", "SG 函数值不为 0，所以有一步能把它变成 0。"),
    swapped=(
        "That holds here, so the value {total} counts as {swapped}. The player to move loses when it counts as 0.",
        "这里正是如此，所以值 {total} 要当作 {swapped}。当作 0 时，轮到走的一方必败。",
    ),
    unswapped=(
        "That does not hold here, so the value {total} stands. The player to move loses when it is 0.",
        "这里并非如此，所以值仍是 {total}。值为 0 时，轮到走的一方必败。",
    ),
)


class Tame(Theorem, ABC):
    exception: Message
    """Which parts are fickle."""

    @abstractmethod
    def options(self, part: Part, values: Sequence[int]) -> Iterator[tuple[Part, int]]:
        """Each option of `part` that has one of `values`, with its value, in the rule's order."""

    @abstractmethod
    def fickle(self, part: Part) -> bool: ...

    @abstractmethod
    def working(self, part: Part) -> Message:
        """How the value of `part` is found."""

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        return ((option,) for option, _ in self.options(part, (value,)))

    def outcome(self, parts: Parts) -> Outcome:
        values = map(self.grundy, counted(parts))
        if self.game.misere and all(map(self.fickle, counted(parts))):
            return "P" if XOR.total(values) == 1 else "N"
        return XOR.outcome(values)

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        targets = XOR.targets(map(self.grundy, counted(parts)))
        swapping = [self.game.misere and self.fickle(part) for part in counted(parts)]
        firm_count = swapping.count(False)

        def winning(index: int) -> Iterator[Part]:
            others_firm = firm_count if swapping[index] else firm_count - 1
            target, may_swap = targets[index], self.game.misere and not others_firm
            for option, value in self.options(parts[index], (target, target ^ 1) if may_swap else (target,)):
                current().tick(len(option))
                if value == (target ^ 1 if may_swap and self.fickle(option) else target):
                    yield option

        return (Move(index, (option,)) for index, option in once_each(counted(parts), winning))

    def explain(self, parts: Parts) -> Sequence[Message]:
        lines, values = list(map(self.working, parts[:PARTS_SHOWN])), list(map(self.grundy, counted(parts)))
        total = XOR.total(values)
        if self.game.misere:
            swaps = all(map(self.fickle, counted(parts)))
            verdict = say("swapped" if swaps else "unswapped", total=total, swapped=total ^ 1)
            return [*lines, *(XOR.reasoning(values)[:1] if len(parts) > 1 else ()), self.exception, verdict]
        return [*lines, *(XOR.reasoning(values) if len(parts) != 1 else [say("nonzero" if total else "zero")])]
