"""Euclid, in the form where both numbers stay positive.

The Grundy value is floor(|a/b - b/a|) (Nivasch, 2006). In misère play 0 and 1 swap on the multiples of
consecutive Fibonacci numbers (Gurvich, 2007).
"""

from collections.abc import Iterator, Sequence
from math import gcd

from nimber.catalog.entry import Entry
from nimber.catalog.tame import Tame
from nimber.model.game import Part
from nimber.model.messages import Message, Wording

say = Wording(
    "euclid",
    value=(
        "The value is floor({a}/{b} - {b}/{a}) = {value}. It is 0 just when the ratio is below phi = 1.618...",
        "SG 函数值是 floor({a}/{b} - {b}/{a}) = {value}。两数之比小于 phi = 1.618... 时它才是 0。",
    ),
    misere=(
        "In misère play the values 0 and 1 swap when every pair is in the ratio of consecutive Fibonacci numbers.",
        "反常规则下，若每一对数之比都等于相邻斐波那契数之比，则值 0 和 1 互换。",
    ),
)


class Ratio(Tame):
    grundy_formula = "abs(a * a - b * b) // (a * b)"
    losing_formula = "max(a, b) <= floor_phi(min(a, b))"
    exception = say("misere")

    def grundy(self, part: Part) -> int:
        a, b = map(int, part)
        return abs(a * a - b * b) // (a * b)

    def options(self, part: Part, values: Sequence[int]) -> Iterator[tuple[Part, int]]:
        small, large = sorted(part)
        # An option whose quotient q is not 0 has the value q or q - 1.
        for quotient in sorted({0, *values, *(value + 1 for value in values)}, reverse=True):
            if 0 < (left := large % small + quotient * small) < large:
                option = (left, small) if part[0] == large else (small, left)
                if (value := self.grundy(option)) in values:
                    yield option, value

    def fickle(self, part: Part) -> bool:
        b, a = sorted(map(int, part))
        return abs(a * a - a * b - b * b) == gcd(a, b) ** 2

    def working(self, part: Part) -> Message:
        return say("value", a=max(part), b=min(part), value=self.grundy(part))


ENTRY = Entry(
    name="euclid",
    rule="a, b where a >= 1 and b >= 1 -> (a-k*b, b) for k in 1..(a-1)//b; (a, b-k*a) for k in 1..(b-1)//a",
    summary=(
        "Subtract a multiple of the smaller number from the larger. Both stay positive.",
        "从较大数中减去较小数的正整数倍，两数都须保持为正。",
    ),
    known=("P when max(a, b) / min(a, b) is below phi.", "max(a, b) / min(a, b) 小于 phi 时必败。"),
    example="euclid 25 7",
    theorem=Ratio,
    aliases=("euclids-game", "欧几里得", "欧几里德"),
)
