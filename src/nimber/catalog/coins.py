"""Coin turning. Each head is a part, and a move leaves a part for every other coin that it turns over.

Turning a head to tails leaves two equal parts, which cancel in normal play. They do not cancel in misère play,
so the theorems here cover normal play alone.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from nimber.catalog.entry import Theorem
from nimber.model.algebra import XOR
from nimber.model.game import Move, Outcome, Part, Parts, counted
from nimber.model.messages import PARTS_SHOWN, Message, Wording
from nimber.model.oracle import Declined, only

say = Wording(
    "coins",
    cancel=(
        "A coin that the move lists twice is a head turned to tails: the two cancel.",
        "走法中出现两次的硬币是由正面翻成了反面：两者抵消。",
    ),
)


class CoinTurning(Theorem, ABC):
    """A subclass gives `grundy` and `moves_to`."""

    @abstractmethod
    def working(self, head: Part) -> Message:
        """How the value of a lone head is found."""

    def _normal(self, parts: Parts) -> Parts:
        if self.game.misere:
            raise Declined
        return parts

    def outcome(self, parts: Parts) -> Outcome:
        return "N" if self.grundy(only(self._normal(parts))) else "P"

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        return (Move(0, result) for result in self.moves_to(only(self._normal(parts)), 0))

    def explain(self, parts: Parts) -> Sequence[Message]:
        values = list(map(self.grundy, counted(self._normal(parts))))
        lines = list(map(self.working, parts[:PARTS_SHOWN]))
        return lines if len(parts) == 1 else [*lines, *XOR.reasoning(values), say("cancel")]
