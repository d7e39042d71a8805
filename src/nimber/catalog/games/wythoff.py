"""Wythoff's game (1907).

Misère play has the same P-positions, but for (0, 1), (1, 0) and (2, 2) in place of (0, 0), (1, 2) and (2, 1).
"""

from collections.abc import Iterator, Sequence

from nimber.arith.golden import floor_phi
from nimber.catalog.entry import Entry, OutcomeTheorem
from nimber.model.game import Move, Outcome, Parts
from nimber.model.messages import Message, Wording
from nimber.model.oracle import only

say = Wording(
    "wythoff",
    pair=(
        "The difference is k = {k}, and the golden pair for it is (floor(k*phi), floor(k*phi) + k) = ({low}, {high}).",
        "两堆之差 k = {k}，对应的奇异局势是 (floor(k*phi), floor(k*phi) + k) = ({low}, {high})。",
    ),
    loses=(
        "That is this position. No move leads from one golden pair to another.",
        "正是当前局面。奇异局势之间不能一步到达。",
    ),
    both=("Both heaps are {take} above it: take {take} from each.", "两堆都比它多 {take} 个：各取 {take} 个。"),
    one=(
        "This position is not that pair. But {kept} forms a golden pair with {partner}: lower {other} to it.",
        "当前局面不是它。但 {kept} 与 {partner} 构成奇异局势：把 {other} 取到 {partner}。",
    ),
    stuck=("There is no move, which wins in misère play.", "无法行动，在反常规则下获胜。"),
    misere=(
        "In misère play (0, 1), (1, 0) and (2, 2) take the place of the pairs (0, 0), (1, 2) and (2, 1).",
        "反常规则下，(0, 1)、(1, 0)、(2, 2) 取代 (0, 0)、(1, 2)、(2, 1)。",
    ),
)


class GoldenPairs(OutcomeTheorem):
    def _smaller(self, difference: int) -> int:
        """The smaller heap of the one P-position with this difference."""
        return (2, 0)[difference] if self.game.misere and difference < 2 else floor_phi(difference)

    def _partner(self, heap: int) -> int:
        """The one heap that forms a P-position with `heap`."""
        if self.game.misere and heap <= 2:
            return (1, 0, 2)[heap]
        k = floor_phi(heap + 1) - heap - 1  # floor((heap+1) / phi)
        return heap + k if floor_phi(k) == heap else k

    def outcome(self, parts: Parts) -> Outcome:
        a, b = only(parts)
        if a > b:
            a, b = b, a
        return "P" if a == (self._smaller(b - a) if b - a < 2 else floor_phi(b - a)) else "N"

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        a, b = only(parts)
        take = min(a, b) - self._smaller(abs(a - b))
        for x, y in ((self._partner(b), b), (a, self._partner(a)), (a - take, b - take)):
            if x + y < a + b:
                yield Move(0, ((x, y),))

    def explain(self, parts: Parts) -> Sequence[Message]:
        a, b = only(parts)
        k = abs(a - b)
        lines = [say("pair", k=k, low=floor_phi(k), high=floor_phi(k) + k)]
        if self.game.misere:
            lines.append(say("misere"))
        if (move := next(self.winning_moves(parts), None)) is None:
            return [*lines, say("loses" if self.outcome(parts) == "P" else "stuck")]
        x, y = move.result[0]
        if x < a and y < b:
            return [*lines, say("both", take=a - x)]
        kept, other, partner = (a, b, y) if x == a else (b, a, x)
        return [*lines, say("one", kept=kept, other=other, partner=partner)]


ENTRY = Entry(
    name="wythoff",
    rule="a, b -> (a-k, b) for k in 1..a; (a, b-k) for k in 1..b; (a-k, b-k) for k in 1..min(a, b)",
    summary=(
        "Two heaps: take any amount from one, or the same from both.",
        "两堆：从一堆取任意多个，或从两堆取同样多个。",
    ),
    known=("P when min(a, b) = floor(|a-b| * phi).", "min(a, b) = floor(|a-b| * phi) 时必败。"),
    example="wythoff 8 13",
    theorem=GoldenPairs,
    aliases=("威佐夫",),
)
