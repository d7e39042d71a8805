"""A quotient as a program holds it: the products with its generators, packed into short text."""

from __future__ import annotations

from collections.abc import Sequence
from string import ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple

DIGITS = digits + ascii_lowercase + ascii_uppercase + "+-"
_DIGITS_A_LINE = 108


class Monoid(NamedTuple):
    """The functions `element_at`, `product_of` and `is_losing`. The identity is 0.

    `steps` has a row for each generator, with its product with each element. `elements` are those of the heaps or
    cells, with `order` for one that is no position. With a `start`, they repeat from there on. The last
    elements stand for so many `goals`.
    """

    order: int
    steps: Sequence[Sequence[int]]
    p_portion: Sequence[int]
    elements: Sequence[int]
    start: int | None = None
    goals: int = 0

    @property
    def tables(self) -> dict[str, Sequence[int]]:
        """All the values that a program lists, by their names in it."""
        steps = [product for row in self.steps for product in row]
        return {"STEPS": steps, "P_PORTION": self.p_portion, "ELEMENTS": self.elements}

    @property
    def has_holes(self) -> bool:
        return self.order in self.elements

    @property
    def width(self) -> int:
        """How many digits each value has."""
        width = 1
        while len(DIGITS) ** width <= self.order:
            width += 1
        return width

    def packed(self, values: Sequence[int]) -> str:
        """A string literal of Python and of C++, over several lines if need be.

        >>> print(Monoid(100, [], [], []).packed([1, 10, 64]))
        "010a10"
        """
        base = len(DIGITS)
        weights = [base**place for place in reversed(range(self.width))]
        text = "".join(DIGITS[value // weight % base] for value in values for weight in weights)
        if len(text) <= _DIGITS_A_LINE // 2:
            return f'"{text}"'
        return "".join(f'\n    "{text[at : at + _DIGITS_A_LINE]}"' for at in range(0, len(text), _DIGITS_A_LINE))

    def with_goals(self, wins: Sequence[bool]) -> Monoid:
        """The element `order + i` stands for the goal i. It absorbs all but earlier goals, as the game is then over."""
        goals = range(self.order, self.order + len(wins))
        steps = [[*row, *goals] for row in self.steps]
        steps += [[goal] * self.order + [min(goal, other) for other in goals] for goal in goals]
        won = [goal for goal, is_won in zip(goals, wins, strict=True) if is_won]
        return self._replace(order=goals.stop, steps=steps, p_portion=[*self.p_portion, *won], goals=len(wins))
