"""Ways of writing numbers as digits, most significant first."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import accumulate, count, islice, pairwise, takewhile
from operator import mul
from typing import Any

from nimber.model.budget import current
from nimber.model.phrases import phrase


class Numeration:
    """Greedy digits over weights that obey `u[i] = factors[0]*u[i-1] + factors[1]*u[i-2] + ...`.

    `start` has as many first weights as there are factors, so factors of 0 at the end allow an irregular start. By
    default each is what the recurrence makes of those before it, plus 1 if no factor is negative. Base k is (k,),
    Zeckendorf is (1, 1), and the Pell type is (a, 1). Addition is a finite automaton if the other roots of the
    recurrence lie inside the unit circle.

    >>> ZECKENDORF.digits(83)
    [1, 0, 1, 0, 0, 1, 0, 1, 0]
    >>> list(islice(Numeration(1, 0, 0, 1, 0).weights(), 8))
    [1, 2, 3, 4, 6, 8, 11, 15]
    """

    __slots__ = ("_hash", "_signed", "factors", "radix", "start")

    def __init__(self, *factors: int, start: Sequence[int] = ()) -> None:
        """Raises `ValueError` unless the weights rise from 1."""
        self.factors, self.start = factors, tuple(start) or _usual_start(factors)
        if not factors or len(self.start) != len(factors) or self.start[0] != 1:
            raise ValueError("a numeration needs factors, and as many weights from 1")
        self._signed = min(factors) < 0
        if self._signed and min(accumulate(factors)) < 1:
            raise ValueError("a negative factor must be outweighed by those before it")
        steps = list(pairwise([*self.start, self.following(self.start)]))
        gaps = [above - weight for weight, above in steps]
        if min(gaps) < 1 or min(self.bounds(gaps)) < 0 or min(self.bounds(self.start)) < 0:
            raise ValueError("the weights of a numeration must rise")
        self.radix = next(r for r in count(2) if min(self.bounds([r * weight - above for weight, above in steps])) >= 0)
        """The number of different digits."""
        self._hash = hash((self.factors, self.start))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Numeration) and (self.factors, self.start) == (other.factors, other.start)

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return f"Numeration({', '.join(map(str, self.factors))}, start={self.start})"

    @property
    def is_base(self) -> bool:
        """Whether the weights are powers, so that every string of digits is valid."""
        return len(self.factors) == 1

    @property
    def is_classic(self) -> bool:
        """Whether it is a base, or the usual numeration of `u[i] = a*u[i-1] + b*u[i-2]` with 1 <= b <= a."""
        if len(self.factors) != 2:
            return self.is_base
        return 1 <= self.factors[1] <= self.factors[0] and self.start == _usual_start(self.factors)

    @property
    def name(self) -> str:
        if self.is_base:
            return phrase("base {radix}", radix=self.radix)
        if self.is_classic:
            a, b = self.factors
            if b > 1:
                return phrase("the numeration u(i) = {a} u(i-1) + {b} u(i-2)", a=a, b=b)
            return phrase("Zeckendorf") if a == 1 else phrase("Pell-type ({a})", a=a)
        if self == TRIBONACCI:
            return phrase("Tribonacci")
        terms = (f"{factor} u(i-{back})" for back, factor in enumerate(self.factors, 1) if factor)
        recurrence = f" {' + '.join(terms)}".replace("+ -", "- ").replace(" 1 u", " u")
        weights = ", ".join(map(str, self.start))
        return phrase("the numeration u(i) ={recurrence} from {weights}", recurrence=recurrence, weights=weights)

    def following(self, terms: Sequence[int]) -> int:
        """What the recurrence puts after `terms`."""
        return sum(map(mul, self.factors, reversed(terms)))

    def bounds(self, terms: Sequence[Any]) -> list[Any]:
        """If none of these is negative, none is in the sequence that starts with `terms`. They may be arrays.

        With a negative factor the terms must not fall either. The next is then a sum of their steps, each taken once
        or more, so it does not fall.
        """
        if not self._signed:
            return list(terms)
        return [terms[0], *(after - before for before, after in pairwise(terms))]

    def weights(self) -> Iterator[int]:
        window, budget = deque(self.start), current()
        while True:
            budget.tick()
            window.append(self.following(window))
            yield window.popleft()

    def length(self, number: int) -> int:
        if self == BINARY:
            return max(number, 0).bit_length()
        return sum(1 for _ in takewhile(lambda weight: weight <= number, self.weights()))

    def _falling_weights(self, length: int) -> Iterator[int]:
        """The first `length` weights, from the last. The recurrence runs backwards, as a list might fill the memory."""
        order = max(back for back, factor in enumerate(self.factors, 1) if factor)
        *nearer, farthest = self.factors[:order]
        above = deque(islice(self.weights(), length, length + order), maxlen=order)
        for place in reversed(range(length)):
            if place < len(self.start):
                weight = self.start[place]
            else:
                top, *others = reversed(above)
                weight = (top - sum(map(mul, nearer, others))) // farthest
            above.appendleft(weight)
            yield weight

    def digits(self, number: int, length: int = 0) -> list[int]:
        """The digits of `number`, with zeros in front up to `length`."""
        length = max(length, self.length(number))
        if length == 0:
            return []
        if self == BINARY:  # The general way takes quadratic time.
            return list(map(int, format(number, f"0{length}b")))
        digits, budget = [], current()
        for weight in self._falling_weights(length):
            budget.tick()
            digit, number = divmod(number, weight)
            digits.append(digit)
        return digits

    def value(self, digits: Sequence[int]) -> int:
        if self == BINARY and {*digits} <= {0, 1}:
            return int("0" + "".join("01"[digit] for digit in digits), 2)
        return sum(digit * weight for digit, weight in zip(reversed(digits), self.weights(), strict=False) if digit)

    def after(self, values: Sequence[int], digit: int) -> tuple[int, ...]:
        """`values` are those of some digits if 0, 1, 2... zeros follow, one for each factor. So is the result."""
        shifted = (*values[1:], self.following(values))
        return tuple([value + digit * weight for value, weight in zip(shifted, self.start, strict=True)])


def _usual_start(factors: Sequence[int]) -> tuple[int, ...]:
    weights: list[int] = []
    for _ in factors:
        weights.append(sum(map(mul, factors, reversed(weights))) + (min(factors) >= 0 or not weights))
    return tuple(weights)


BINARY = Numeration(2)
ZECKENDORF = Numeration(1, 1)
TRIBONACCI = Numeration(1, 1, 1)
