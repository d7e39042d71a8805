"""Wythoff's game in which the two takes may differ by less than a (Fraenkel, 1982).

With r = (2 - a + sqrt(a*a + 4)) / 2, the P-positions are the pairs floor(n*r) and floor(n*r) + a*n.
In misère play with a > 1 they are floor(n*r + 1/r) and that plus a*n + 1 (Fraenkel, 1984). With a = 1,
(2, 2) and (0, 1) take the place of the first two pairs.
"""

from collections.abc import Iterator, Sequence
from math import isqrt

from nimber.catalog.entry import Entry, OutcomeTheorem
from nimber.model.game import Move, Outcome, Parts, Ruleset
from nimber.model.messages import Message, Wording
from nimber.model.oracle import only

say = Wording(
    "a-wythoff",
    pairs=(
        "With r = (2 - {a} + sqrt({square})) / 2, losing pair n is floor(n*r) and floor(n*r) + {a}*n.",
        "令 r = (2 - {a} + sqrt({square})) / 2，第 n 个奇异局势是 floor(n*r) 与 floor(n*r) + {a}*n。",
    ),
    shifted=(
        "With r = (2 - {a} + sqrt({square})) / 2, losing pair n of misère play is floor(n*r + 1/r) and {a}*n + 1 more.",
        "令 r = (2 - {a} + sqrt({square})) / 2，反常规则下第 n 个奇异局势是 floor(n*r + 1/r) 与它加 {a}*n + 1。",
    ),
    swapped=(
        "In misère play (2, 2) and (0, 1) take the place of pairs 0 and 1.",
        "反常规则下，(2, 2) 和 (0, 1) 取代第 0 个和第 1 个奇异局势。",
    ),
    loses=(
        "This position is pair {n}, ({low}, {high}). No move leads from one pair to another.",
        "当前局面正是第 {n} 个：({low}, {high})。奇异局势之间不能一步到达。",
    ),
    wins=(
        "This position is no such pair. Take {i} and {j} to reach pair {n}, ({low}, {high}).",
        "当前局面不是奇异局势。两堆分别取 {i} 个和 {j} 个，走到第 {n} 个：({low}, {high})。",
    ),
    stuck=("There is no move, which wins in misère play.", "无法行动，在反常规则下获胜。"),
)


class BeattyPairs(OutcomeTheorem):
    def __init__(self, game: Ruleset) -> None:
        super().__init__(game)
        self._a = self.parameter("a", least=1)
        self._shift = int(game.misere and self._a > 1)

    def _floor(self, n: int, m: int) -> int:
        """The floor of n*r + m/r."""
        a = self._a
        return ((a - 2) * (m - a * n) + isqrt((a * n + m) ** 2 * (a * a + 4))) // (2 * a)

    def _pair(self, n: int) -> tuple[int, int]:
        if self.game.misere and self._a == 1 and n < 2:
            return ((2, 2), (0, 1))[n]
        low = self._floor(n, self._shift)
        return low, low + self._a * n + self._shift

    def _pairs_near(self, *indexes: int) -> set[tuple[int, int]]:
        """The pairs within one of these indexes, both ways round."""
        pairs = {self._pair(n) for index in indexes for n in range(max(index - 1, 0), index + 2)}
        return pairs | {(high, low) for low, high in pairs}

    def _partner(self, heap: int) -> int:
        n = self._floor(0, heap)
        return next(other for own, other in self._pairs_near(n, heap - n) if own == heap)

    def outcome(self, parts: Parts) -> Outcome:
        low, high = sorted(only(parts))
        return "P" if self._pair((high - low) // self._a) == (low, high) else "N"

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        x, y = only(parts)
        targets = [pair for pair in ((self._partner(y), y), (x, self._partner(x))) if sum(pair) < x + y]
        near = sorted(self._pairs_near(abs(x - y) // self._a), reverse=True)
        targets += [(u, v) for u, v in near if u < x and v < y and abs((x - u) - (y - v)) < self._a]
        return (Move(0, (target,)) for target in targets)

    def explain(self, parts: Parts) -> Sequence[Message]:
        (x, y), a = only(parts), self._a
        lines = [say("shifted" if self._shift else "pairs", a=a, square=a * a + 4)]
        if self.game.misere and a == 1:
            lines.append(say("swapped"))
        move = next(self.winning_moves(parts), None)
        if move is None and self.outcome(parts) == "N":
            return [*lines, say("stuck")]
        u, v = (x, y) if move is None else move.result[0]
        key = "loses" if move is None else "wins"
        return [*lines, say(key, i=x - u, j=y - v, n=abs(u - v) // a, low=min(u, v), high=max(u, v))]


ENTRY = Entry(
    name="a-wythoff",
    rule="x, y -> (x-i, y) for i in 1..x; (x, y-j) for j in 1..y; "
    "(x-i, y-j) for i in 1..x for j in max(1, i-a+1)..min(y, i+a-1)",
    summary=(
        "Two heaps: take any amount from one, or from both amounts that differ by less than a.",
        "两堆：从一堆取任意多个，或从两堆同时取，所取个数之差小于 a。",
    ),
    known=(
        "P when |x-y| = a*n and min(x, y) = floor(n * (2 - a + sqrt(a*a + 4)) / 2).",
        "|x-y| = a*n 且 min(x, y) = floor(n * (2 - a + sqrt(a*a + 4)) / 2) 时必败。",
    ),
    example="a-wythoff 8 13 -p a=2",
    theorem=BeattyPairs,
    aliases=("generalized-wythoff", "generalised-wythoff", "扩展威佐夫", "广义威佐夫"),
)
