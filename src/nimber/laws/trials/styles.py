"""Ways to make a random list or word. Uniform ones alone are nearly all N, and seldom pass a narrow `where`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random

ListStyle = Callable[[Random, int, int, int], list[int]]
"""From a length, and the least and the greatest item that is wanted."""

WordStyle = Callable[[Random, int, Sequence[str]], list[str]]


def _uniform(random: Random, length: int, low: int, top: int) -> list[int]:
    return [random.randint(low, top) for _ in range(length)]


def _tied(random: Random, length: int, low: int, top: int) -> list[int]:
    return random.choices(_uniform(random, random.randint(1, 3), low, top), k=length)


def _paired(random: Random, length: int, low: int, top: int) -> list[int]:
    return random.sample((2 * _uniform(random, (length + 1) // 2, low, top))[:length], length)


def _distinct(random: Random, length: int, low: int, top: int) -> list[int]:
    return random.sample(range(low, max(top + 1, low + length + top // 2)), length)


def _permutation(random: Random, length: int, low: int, top: int) -> list[int]:
    return random.sample(range(low, low + length), length)


def _common_factor(random: Random, length: int, low: int, top: int) -> list[int]:
    factor = random.choice([factor for factor in (1, 2, 3, 4, 5, 6, 8, 12, 30) if factor <= max(top // 2, 1)][-5:])
    return [factor * x for x in _uniform(random, length, min(low, 1), max(top // factor, 1))]


def _mostly_small(random: Random, length: int, low: int, top: int) -> list[int]:
    items = _uniform(random, length, low, min(top, low + random.randint(0, 2)))
    for _ in range(random.randint(1, 2) if items else 0):
        items[random.randrange(length)] = random.randint(low, top)
    return items


def _close_together(random: Random, length: int, low: int, top: int) -> list[int]:
    middle = random.randint(low, top)
    return _uniform(random, length, max(low, middle - 2), middle)


def _one_as_large_as_the_rest(random: Random, length: int, low: int, top: int) -> list[int]:
    items = _uniform(random, max(length - 1, 0), low, max(low, top // max(length, 1)))
    return random.sample([*items, max(low, sum(items) + random.randint(-2, 2))], length)


def _rising_pairs(random: Random, length: int, low: int, top: int) -> list[int]:
    return [x for _ in range((length + 1) // 2) for x in sorted(_distinct(random, 2, low, top))]


def _ordered(style: ListStyle, *, falling: bool = False) -> ListStyle:
    return lambda random, length, low, top: sorted(style(random, length, low, top), reverse=falling)


LIST_STYLES: tuple[ListStyle, ...] = (
    *[_uniform] * 3,
    _tied,
    _paired,
    _distinct,
    _permutation,
    _common_factor,
    *[_mostly_small] * 2,
    _close_together,
    _one_as_large_as_the_rest,
    _rising_pairs,
    _ordered(_uniform),
    _ordered(_distinct),
    _ordered(_uniform, falling=True),
    _ordered(_distinct, falling=True),
)


def _any_letters(random: Random, length: int, letters: Sequence[str]) -> list[str]:
    return random.choices(letters, k=length)


def _mostly_one_letter(random: Random, length: int, letters: Sequence[str]) -> list[str]:
    return random.choices(letters, [random.choice((3, 8, 20)), *[1] * (len(letters) - 1)], k=length)


def _long_runs(random: Random, length: int, letters: Sequence[str]) -> list[str]:
    word: list[str] = []
    while len(word) < length:
        word += random.choice(letters) * random.randint(1, max(length // 2, 1))
    return word[:length]


def _unequal_neighbours(random: Random, length: int, letters: Sequence[str]) -> list[str]:
    word: list[str] = []
    for _ in range(length):
        word.append(random.choice([letter for letter in letters if [letter] != word[-1:]] or letters))
    return word


def _palindrome(random: Random, length: int, letters: Sequence[str]) -> list[str]:
    half = _any_letters(random, (length + 1) // 2, letters)
    return half + half[: length // 2][::-1]


def _nearly_periodic(random: Random, length: int, letters: Sequence[str]) -> list[str]:
    word = (_any_letters(random, random.randint(2, 4), letters) * length)[:length]
    if word:
        word[random.randrange(length)] = random.choice(letters)
    return word


def with_phrases(phrases: Sequence[str], random: Random, length: int, letters: Sequence[str]) -> list[str]:
    """Each piece goes to an end or into the middle, where taking it out may join another."""
    word: list[str] = []
    while len(word) < length:
        phrase = random.choice(phrases)
        place = random.choice((0, len(word), random.randint(0, len(word))))
        word[place:place] = random.choice((phrase, phrase, random.choice(phrase), random.choice(letters)))
    return word


WORD_STYLES: tuple[WordStyle, ...] = (
    *[_any_letters] * 3,
    *[_mostly_one_letter] * 2,
    _long_runs,
    _unequal_neighbours,
    _palindrome,
    _nearly_periodic,
)
