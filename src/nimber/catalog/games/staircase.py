"""Staircase nim. h[i] coins lie on stair i, and stair 0 is the ground.

The odd stairs are Nim heaps. Coins that arrive from an even stair can be passed on at once, so they change
nothing, in either convention.
"""

from collections.abc import Iterator, Sequence

from nimber.catalog.entry import Entry
from nimber.catalog.tame import Tame
from nimber.model.algebra import XOR
from nimber.model.game import Part, Parts, value_text
from nimber.model.messages import Message, Wording

say = Wording(
    "staircase",
    odd=(
        "The first number is the ground, stair 0. The odd stairs act as Nim heaps: {heaps}, with xor {value}.",
        "第一个数是地面（第 0 级）。奇数级相当于尼姆堆：{heaps}，异或和为 {value}。",
    ),
    even=(
        "Coins that are moved off an even stair can be passed on to the next even one.",
        "对手从偶数级移下来的硬币，可以接着移到下一个偶数级。",
    ),
    misere=(
        "In misère play the values 0 and 1 swap when no odd stair has more than one coin.",
        "反常规则下，若每个奇数级都至多一枚硬币，则值 0 和 1 互换。",
    ),
)


class OddStairs(Tame):
    exception = say("misere")

    def grundy(self, part: Part) -> int:
        return XOR.total(part[1::2])

    def options(self, part: Part, values: Sequence[int]) -> Iterator[tuple[Part, int]]:
        total = self.grundy(part)
        for i in range(1, len(part)):
            heap, sign = (part[i], 1) if i % 2 else (part[i - 1], -1)
            for count, value in sorted((sign * (heap - (heap ^ total ^ value)), value) for value in values):
                if 1 <= count <= part[i]:
                    yield (*part[: i - 1], part[i - 1] + count, part[i] - count, *part[i + 1 :]), value

    def fickle(self, part: Part) -> bool:
        return all(heap <= 1 for heap in part[1::2])

    def working(self, part: Part) -> Message:
        return say("odd", heaps=value_text(part[1::2]), value=self.grundy(part))

    def explain(self, parts: Parts) -> Sequence[Message]:
        if len(parts) != 1 or self.game.misere:
            return super().explain(parts)
        return [self.working(parts[0]), say("even"), *XOR.reasoning(parts[0][1::2])]


ENTRY = Entry(
    name="staircase",
    rule="*h -> put(put(h, i, h[i]-k), i-1, h[i-1]+k) for i in 1..len(h)-1 for k in 1..h[i]",
    summary=(
        "Move any coins from one stair to the one below. The first number is the ground, stair 0.",
        "把某一级上任意多枚硬币移到下一级。第一个数是地面（第 0 级）。",
    ),
    known=("P when the xor of the odd stairs is 0.", "奇数级的异或和为 0 时必败。"),
    example="staircase 0 3 4 5",
    theorem=OddStairs,
    aliases=("staircase-nim", "stair", "stairs", "阶梯", "阶梯尼姆", "阶梯nim", "台阶"),
)
