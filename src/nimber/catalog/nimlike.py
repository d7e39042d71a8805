"""Games whose heaps behave exactly as Nim heaps, in misère play too."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from nimber.catalog.entry import Theorem
from nimber.model.algebra import XOR
from nimber.model.game import Move, Outcome, Parts, counted
from nimber.model.messages import Message, Wording

say = Wording(
    "xor",
    ones=(
        "No value is above 1, and {count} of them are 1. In misère play an odd count loses.",
        "所有值都不超过 1，其中有 {count} 个 1。取最后一个者输时，奇数个 1 必败。",
    ),
    endgame=(
        "Only one value is above 1. In misère play, lower it so that an odd number of 1s is left.",
        "只有一个值大于 1。取最后一个者输时，把它变小，留下奇数个 1。",
    ),
    as_normal=(
        "Two or more values are above 1, so misère play follows the xor as normal play does.",
        "至少两个值大于 1，所以和正常规则一样看异或和。",
    ),
)


class NimLike(Theorem):
    """A subclass gives `grundy` and `moves_to`. Bouton's theorem (1901) does the rest, in both conventions."""

    def outcome(self, parts: Parts) -> Outcome:
        if not self.game.misere:
            return XOR.outcome(map(self.grundy, parts))
        values = list(map(self.grundy, parts))
        losing_total = 1 if max(values, default=0) <= 1 else 0
        return "P" if XOR.total(values) == losing_total else "N"

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        values = list(map(self.grundy, parts))
        total = XOR.total(values)
        large = sum(value > 1 for value in values) if self.game.misere else None
        for index, part in enumerate(counted(parts)):
            target = values[index] ^ total
            if large == 0 or (large == 1 and values[index] > 1):  # In misère play, with no other heap above 1.
                target ^= 1
            for result in self.moves_to(part, target):
                yield Move(index, result)

    def explain(self, parts: Parts) -> Sequence[Message]:
        values = list(map(self.grundy, counted(parts)))
        large = sum(value > 1 for value in values)
        if not self.game.misere:
            return XOR.reasoning(values)
        if large > 1:
            return [say("as_normal"), *XOR.reasoning(values)]
        return [say("endgame") if large else say("ones", count=sum(values))]
