"""Ways of writing numbers as digits, most significant first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from nimber.model.budget import current


class Numeration(NamedTuple):
    """Greedy digits over the weights `u[0] = 1`, `u[1] = radix`, `u[i] = a*u[i-1] + b*u[i-2]`.

    With `b == 0` this is base `a`. Otherwise `1 <= b <= a`, digits go up to `a`, and a digit `a` is
    followed by one below `b`: Zeckendorf is (1, 1), and the Pell type (Ostrowski) is (a, 1). The other root
    of the recurrence lies inside the unit circle, which is why addition is a finite automaton.

    >>> ZECKENDORF.digits(83)
    [1, 0, 1, 0, 0, 1, 0, 1, 0]
    """

    a: int
    b: int = 0

    @property
    def radix(self) -> int:
        """The number of different digits."""
        return self.a + 1 if self.b else self.a

    @property
    def name(self) -> str:
        if not self.b:
            return f"base {self.a}"
        if self.b == 1:
            return "Zeckendorf" if self.a == 1 else f"Pell-type ({self.a})"
        return f"the numeration u(i) = {self.a} u(i-1) + {self.b} u(i-2)"

    def weights(self) -> Iterator[int]:
        weight, following, budget = 1, self.radix, current()
        while True:
            budget.tick()
            yield weight
            weight, following = following, self.a * following + self.b * weight

    def length(self, number: int) -> int:
        if self == BINARY:
            return max(number, 0).bit_length()
        return sum(1 for _ in takewhile(lambda weight: weight <= number, self.weights()))

    def digits(self, number: int, length: int = 0) -> list[int]:
        """The digits of `number`, with zeros in front up to `length`."""
        length = max(length, self.length(number))
        if length == 0:
            return []
        if self == BINARY:  # The general way takes quadratic time.
            return list(map(int, format(number, f"0{length}b")))
        weight, above = islice(self.weights(), length - 1, length + 1)
        digits, budget = [], current()
        for _ in range(length):
            budget.tick()
            digit, number = divmod(number, weight)
            digits.append(digit)
            weight, above = (above - self.a * weight) // self.b if self.b else weight // self.a, weight
        return digits

    def value(self, digits: Sequence[int]) -> int:
        if self == BINARY and {*digits} <= {0, 1}:
            return int("0" + "".join("01"[digit] for digit in digits), 2)
        return sum(digit * weight for digit, weight in zip(reversed(digits), self.weights(), strict=False) if digit)


BINARY = Numeration(2)
ZECKENDORF = Numeration(1, 1)
