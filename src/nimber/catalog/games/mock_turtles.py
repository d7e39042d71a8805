"""Mock Turtles: turn over one, two or three coins, the rightmost from heads to tails. Coins count from 1.

The value of coin n is the nth number with an odd count of 1 bits: n-1 followed by a parity bit.
"""

from collections.abc import Iterator

from nimber.catalog.coins import CoinTurning
from nimber.catalog.entry import Entry
from nimber.model.budget import current
from nimber.model.game import Part, Parts
from nimber.model.messages import Message, Wording

say = Wording(
    "mock-turtles",
    value=(
        "A head on coin {n} has value {value}: whichever of {even} and {odd} has an odd count of 1 bits.",
        "第 {n} 枚硬币朝上的 SG 函数值是 {value}：{even} 与 {odd} 中二进制有奇数个 1 的那个。",
    ),
)


class Odious(CoinTurning):
    grundy_formula = "2 * n - 1 - popcount(n - 1) % 2"

    def grundy(self, part: Part) -> int:
        before = int(part[0]) - 1
        return 2 * before + 1 - before.bit_count() % 2

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        (n,), change = part, value // 2
        if value == 0:
            yield ()
        elif value.bit_count() % 2:
            if change + 1 < n:
                yield ((change + 1,),)
        else:
            index = top = 1 << (change.bit_length() - 1)
            while index + 1 < n:  # Two values have an even count together. The larger has the top bit.
                current().tick()
                yield (index + 1,), ((index ^ change) + 1,)
                index = (index + 1) | top

    def working(self, head: Part) -> Message:
        return say("value", n=head[0], value=self.grundy(head), even=2 * head[0] - 2, odd=2 * head[0] - 1)


ENTRY = Entry(
    name="mock-turtles",
    rule="n where n >= 1 -> []; i for i in 1..n-1; [i, j] for i in 2..n-1 for j in 1..i-1",
    summary=(
        "Turn over 1 to 3 coins, the rightmost from heads to tails. List the heads, counting from 1.",
        "翻 1 到 3 枚硬币，最右一枚须由正面翻成反面。列出正面朝上的位置（从 1 起）。",
    ),
    known=(
        "Coin n has the value 2n-2 or 2n-1, whichever has an odd count of 1 bits.",
        "第 n 枚的 SG 函数值是 2n-2 与 2n-1 中二进制有奇数个 1 的那个。",
    ),
    example="mock-turtles 2 5 7 10",
    theorem=Odious,
    aliases=("mock-turtle", "mockturtles", "假海龟", "素甲鱼"),
)
