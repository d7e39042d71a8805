"""The one interface to every method of answering: theorem, period, proved law, quotient, table or search."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Generic, Literal, NamedTuple, TypeVar

from nimber.model.game import Move, Outcome, Part, Parts, Ruleset
from nimber.model.messages import Message, Wording

T = TypeVar("T")

Basis = Literal["theorem", "period", "proof", "quotient", "search"]
BASES: tuple[Basis, ...] = ("theorem", "period", "proof", "quotient", "search")
"""An answer that rests on several bases names the last of them in this order."""

say_basis = Wording(
    "basis",
    theorem=("Basis: theorem", "依据：定理"),
    period=("Basis: period", "依据：已证明的周期"),
    proof=("Basis: proof", "依据：机器证明"),
    quotient=("Basis: quotient", "依据：已证明的商幺半群"),
    search=("Basis: search", "依据：穷举搜索"),
)


class Declined(Exception):
    """An oracle does not answer this question. A message, if any, says what it tried."""


class NoGrundyValue(Exception):
    """Play can cycle from a part, so that it has no value of its own, and its sums must be taken whole."""


class Answered(NamedTuple, Generic[T]):
    """An answer, with the oracle that gave it. That oracle's `basis` is the answer's."""

    value: T
    oracle: Oracle


class Oracle:
    """Exact answers about one game. A method raises `Declined` for whatever it does not cover.

    `parts` is a whole sum. Most oracles cover single parts only, and leave sums to the solver, which combines
    them by the game's algebra. Moves come in the rule's order, part by part, and may repeat.
    """

    basis: Basis
    has_reasons = False
    """Whether it can `explain` its answers, though their basis may be no law."""

    def __init__(self, game: Ruleset) -> None:
        self.game = game

    def cost(self, parts: Parts) -> float:
        """Roughly how many seconds a question about `parts` takes. The cheapest oracle is asked first."""
        return 0.0

    def answer(self, question: Callable[[Oracle], T], parts: Parts, *, grundy: bool) -> Answered[T]:
        """Put a `question` about `parts`, which needs their Grundy values or only their outcome.

        An oracle that must first find a law, or a period, hands the question on to what it has found.
        """
        return Answered(question(self), self)

    def in_any_order(self) -> Oracle:
        """This oracle for those who want one move only: it may give a move that is at hand before the others."""
        return self

    def outcome(self, parts: Parts) -> Outcome:
        raise Declined

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        """The moves to P-positions. Like every iterator here, it declines before it yields anything."""
        raise Declined

    def grundy(self, part: Part) -> int:
        raise Declined

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        """The results of the moves from `part` whose Grundy value is `value`."""
        raise Declined

    def explain(self, parts: Parts) -> Sequence[Message]:
        """The reasoning for the outcome, on the numbers of `parts`."""
        raise Declined


def only(parts: Parts) -> Part:
    """The part of a position that has exactly one. Any other position is declined."""
    if len(parts) != 1:
        raise Declined
    return parts[0]
