"""Random lists in the shapes that problems ask for. A list drawn item by item is hardly ever sorted or distinct."""

from __future__ import annotations

from collections.abc import Callable
from random import Random

Shape = Callable[[Random, int, int, int], list[int]]
"""From a length and two limits to a list. It may pass the upper limit, where the shape needs the room."""


def _any(random: Random, length: int, low: int, high: int) -> list[int]:
    return [random.randint(low, high) for _ in range(length)]


def _positive(random: Random, length: int, low: int, high: int) -> list[int]:
    return _any(random, length, min(max(low, random.choice((1, 1, 2))), high), high)


def _few_values(random: Random, length: int, low: int, high: int) -> list[int]:
    return random.choices(_any(random, random.randint(1, 3), low, high), k=length)


def _mostly_one_value(random: Random, length: int, low: int, high: int) -> list[int]:
    usual = random.randint(low, high)
    return [item if random.random() < 0.2 else usual for item in _any(random, length, low, high)]


def _distinct(random: Random, length: int, low: int, high: int) -> list[int]:
    least = max(low, random.randint(0, 1))
    rising = sorted(_any(random, length, least, max(high - length + 1, least)))
    return random.sample([item + place for place, item in enumerate(rising)], length)


def _permutation(random: Random, length: int, low: int, high: int) -> list[int]:
    least = max(low, random.randint(0, 1))
    return random.sample(range(least, least + length), length)


def _no_equal_neighbours(random: Random, length: int, low: int, high: int) -> list[int]:
    least = min(max(low, random.randint(0, 1)), max(high - 1, low))
    items = [random.randint(least, high)]
    while len(items) < length:
        other = random.randint(least, max(high - 1, least))
        items.append(other + (other >= items[-1]))
    return items[:length]


def _rising_pairs(random: Random, length: int, low: int, high: int) -> list[int]:
    pairs = (sorted(_distinct(random, 2, max(low, 1), high)) for _ in range((length + 1) // 2))
    return [item for pair in pairs for item in pair][:length]


def _with_the_least(random: Random, length: int, low: int, high: int) -> list[int]:
    return random.sample([low, *_any(random, length - 1, low, high)], length)


def _palindrome(random: Random, length: int, low: int, high: int) -> list[int]:
    half = _any(random, (length + 1) // 2, low, high)
    return half + half[: length // 2][::-1]


def _in_order(shape: Shape, *, falling: bool = False) -> Shape:
    return lambda *asked: sorted(shape(*asked), reverse=falling)


SHAPES: tuple[Shape, ...] = (
    _any,
    _any,
    _positive,
    _positive,
    _few_values,
    _mostly_one_value,
    _distinct,
    _permutation,
    _no_equal_neighbours,
    _rising_pairs,
    _with_the_least,
    _palindrome,
    *(_in_order(shape, falling=falling) for shape in (_positive, _distinct) for falling in (False, True)),
)
