"""Bash's game: take from 1 to m.

A heap n has one option with each remainder mod m+1 but its own, as far as its size allows. A move that
raises the remainder can be undone at once, so the heap acts as the Nim heap n mod (m+1) in both conventions.
"""

from collections.abc import Iterator, Sequence

from nimber.catalog.entry import Entry
from nimber.catalog.nimlike import NimLike
from nimber.model.game import Part, Parts, Ruleset
from nimber.model.messages import PARTS_SHOWN, Message, Wording

say = Wording(
    "bash",
    remainder=(
        "{n} = {quotient} * {period} + {rest}: the remainder mod m+1 is {rest}.",
        "{n} = {quotient} * {period} + {rest}：除以 m+1 余 {rest}。",
    ),
    loses=(
        "Remainder {losing} loses: whatever is taken, the reply makes the two takes add up to {period}.",
        "余数为 {losing} 时必败：无论取几个，对手都能把两次之和凑成 {period}。",
    ),
    wins=(
        "Take {take} to leave remainder {losing}, then answer each take of k with {period} - k.",
        "取 {take} 个使余数为 {losing}；之后对手取 k 个，就取 {period} - k 个。",
    ),
    stuck=("There is no move, which wins in misère play.", "无法行动，在反常规则下获胜。"),
)


class Remainder(NimLike):
    def __init__(self, game: Ruleset) -> None:
        super().__init__(game)
        self._period = max(self.parameter("m"), 0) + 1

    def grundy(self, part: Part) -> int:
        return int(part[0]) % self._period

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        take = (part[0] - value) % self._period
        if value < self._period and 1 <= take <= part[0]:
            yield ((part[0] - take,),)

    def explain(self, parts: Parts) -> Sequence[Message]:
        period, losing, shown = self._period, int(self.game.misere), parts[:PARTS_SHOWN]
        lines = [say("remainder", n=n, quotient=n // period, period=period, rest=n % period) for (n,) in shown]
        if len(parts) != 1:
            return [*lines, *super().explain(parts)]
        if self.outcome(parts) == "P":
            return [*lines, say("loses", losing=losing, period=period)]
        if parts[0][0] == 0 or period == 1:
            return [say("stuck")]
        return [*lines, say("wins", take=(parts[0][0] - losing) % period, losing=losing, period=period)]


ENTRY = Entry(
    name="bash",
    rule="n -> n-k for k in 1..m",
    summary=("Take from 1 to m from one heap.", "从一堆中取 1 到 m 个。"),
    known=("P when n is a multiple of m+1.", "n 是 m+1 的倍数时必败。"),
    example="bash 23 -p m=2",
    theorem=Remainder,
    aliases=("巴什", "bachet"),
)
