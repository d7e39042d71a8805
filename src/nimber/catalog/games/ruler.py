"""Ruler: turn over any run of coins, the rightmost from heads to tails. Coins count from 1.

The value of coin n is the largest power of 2 that divides n, so the coins up to n add to its Gray code.
"""

from collections.abc import Iterator

from nimber.arith.decimal import brief
from nimber.catalog.coins import CoinTurning
from nimber.catalog.entry import Entry
from nimber.model.errors import UndecidedError
from nimber.model.game import Part, Parts
from nimber.model.messages import Message, Wording
from nimber.model.phrases import phrase

_LONGEST_RUN = 1_000_000

say = Wording(
    "ruler",
    value=(
        "A head on coin {n} has value {value}, the largest power of 2 that divides {n}.",
        "第 {n} 枚硬币朝上的 SG 函数值是 {value}，即整除 {n} 的最大的 2 的幂。",
    ),
)


def _from_gray(code: int) -> int:
    for step in range(code.bit_length().bit_length()):
        code ^= code >> (1 << step)
    return code


class LowestBit(CoinTurning):
    grundy_formula, losing_formula = "n & -n", "False"

    def grundy(self, part: Part) -> int:
        return int(part[0] & -part[0])

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        (n,) = part
        first = ((n - 1) ^ _from_gray(value)) + 1
        if n - first >= _LONGEST_RUN:
            reason = phrase(
                "the player to move wins by turning over the coins from {first} to {last}, but a move lists "
                "at most {limit:,} coins (--batch gives the outcome alone)",
                first=brief(first),
                last=brief(n),
                limit=_LONGEST_RUN,
            )
            raise UndecidedError(reason)
        if first <= n:
            yield tuple(zip(range(first, n)))

    def working(self, head: Part) -> Message:
        return say("value", n=head[0], value=self.grundy(head))


ENTRY = Entry(
    name="ruler",
    rule="n where n >= 1 -> [j for j in i..n-1] for i in 1..n",
    summary=(
        "Turn over any run of coins, the rightmost from heads to tails. List the heads, counting from 1.",
        "翻任意一段连续的硬币，最右一枚须由正面翻成反面。列出正面朝上的位置（从 1 起）。",
    ),
    known=(
        "The value of coin n is the largest power of 2 that divides n.",
        "第 n 枚的 SG 函数值是整除 n 的最大的 2 的幂。",
    ),
    example="ruler 3 4 6 10",
    theorem=LowestBit,
    aliases=("ruler-game", "尺子", "直尺"),
)
