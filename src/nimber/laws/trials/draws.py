"""Members of a family of lists or words: the small ones in order, and seeded random ones that pass its `where`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, product
from math import gcd
from random import Random
from typing import Any

from nimber.formats.words import is_word
from nimber.laws.trials.styles import LIST_STYLES, WORD_STYLES, WordStyle, with_phrases
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.game import Part, Parts
from nimber.model.phrases import told
from nimber.proof.list_statement import ListStatement, Point
from nimber.rules.list_family import ListFamily
from nimber.rules.tree import expressions, quoted_words

_TRIES = 10
_FEW_LETTERS = 4
_RARE = 100
"""A word is rare if there are more than so many of its length."""
_PHRASE_STYLES = 4
_PARAMETER_SETS = 12
_SMALL_PARAMETER = 6
_STEPS_TO_READ, _STEPS_TO_DRAW = 4, 12


def size_of(statement: ListStatement, point: Point) -> tuple[Any, ...]:
    """Shorter is smaller; then a smaller largest number, a smaller sum, and dictionary order."""
    items, numbers = statement.items(point), point[: len(statement.numbers)]
    if statement.family.letters is not None:
        return len(items), max(numbers, default=0), numbers, tuple(map(statement.family.letters.find, items))
    return len(items), max(point, default=0), sum(point), point


def largest_number(statement: ListStatement, point: Point) -> int:
    largest: int = max(point[:-1] if statement.is_word else point, default=0)
    return largest


def top_of(statement: ListStatement, point: Point) -> int:
    """Its largest number, where a letter counts as its place in the alphabet."""
    letters = statement.family.letters
    places = () if letters is None else map(letters.find, point[-1])
    return max((largest_number(statement, point), *places))


def _word_styles(statement: ListStatement) -> list[WordStyle]:
    """The rare words that the rule looks for are planted, as is the one that its single letters spell."""
    letters = statement.family.letters or ""
    quoted = [] if statement.tree is None else quoted_words(expressions(statement.tree.rule))
    words = [*quoted, "".join(word for word in quoted if len(word) == 1 and len(letters) > _FEW_LETTERS)]
    rare = [word for word in words if len(letters) ** len(word) > _RARE]
    phrases = [word for word in rare if word != letters and is_word(word, letters)]
    return [*WORD_STYLES, *[partial(with_phrases, phrases)] * _PHRASE_STYLES] if phrases else list(WORD_STYLES)


class Draws:
    """A symbolic parameter takes few different values, since no search carries over from one to another.

    They start at `least`.
    """

    def __init__(self, statement: ListStatement, least: int = 1) -> None:
        self.statement, self.least = statement, least
        self.random = Random(0)
        self.tried = self.longest = 0
        """How many points have been read, and the greatest length among them."""
        self._families: dict[Part, ListFamily] = {(): statement.family}
        self._styles = [(style, low) for style in LIST_STYLES for low in (0, 1, 1, 2)]
        self._word_styles = _word_styles(statement)
        self._passes = [1.0] * len(self._word_styles if statement.is_word else self._styles)
        """For each style, about how often what it has made of late was a member."""
        self._members: list[Point] = []
        self._parameter_sets: list[Part] = []

    def family(self, point: Point) -> ListFamily:
        """With the parameters that `point` has."""
        values = point[: len(self.statement.parameters)]
        if values not in self._families:
            current().tick(2000)
            self._families[values] = self.statement.family.given(values)
        return self._families[values]

    def parts(self, point: Point) -> Parts | None:
        """None if `point` is no member. A test such as `min(h) > 0` has an error on a list too short for it."""
        current().tick(_STEPS_TO_READ)
        self.tried += 1
        self.longest = max(self.longest, len(self.statement.items(point)))
        family = self.family(point)
        try:
            return family.parts(point[len(self.statement.parameters) :])
        except InputError as error:
            if told(error).startswith("at the position"):
                return None
            raise

    # In order

    def in_order(self, length: int) -> Iterator[Point]:
        """Every point of this length, member or not, by its `top_of`."""
        statement, letters = self.statement, self.statement.family.letters
        width, numbers = len(statement.parameters), len(statement.numbers)
        for top in count():
            if top and not numbers and (not length or (letters is not None and top >= len(letters))):
                return
            items = range(top + 1 if letters is None else min(top + 1, len(letters)))
            sides = [range(self.least, top + 1)] * width + [range(top + 1)] * (numbers - width) + [items] * length
            for point in _with_largest(sides, top) if sides else [()]:
                word = () if letters is None else ("".join(letters[x] for x in point[numbers:]),)
                yield point[:numbers] + word if word else point

    # At random

    def member(self, length: int, top: int, *, wide: bool = False) -> Point | None:
        """One of about this length, with numbers up to about `top`. With `wide`, parameters may be as large."""
        for attempt in range(_TRIES):
            current().tick(_STEPS_TO_DRAW + length)
            (style,) = self.random.choices(range(len(self._passes)), self._passes)
            longer = attempt % 2 if attempt > _TRIES // 2 else 0  # The `where` may want the other parity.
            items = self._items(style, length + longer, top)
            point = self.statement.with_items(self._numbers(items, top, wide), items)
            passed = self.parts(point) is not None
            self._passes[style] = 0.8 * self._passes[style] + 0.2 * (1 if passed else 0.02)
            if passed:
                self.remember(point)
                return point
        return self._grown(length, top)

    def member_with(self, items: Part) -> Point | None:
        """One whose list has these items, in any order that the `where` allows."""
        numbers = self._numbers(items, _SMALL_PARAMETER, wide=False)
        orders = self.random.sample(items, len(items)), sorted(items), sorted(items, reverse=True)
        return next((point for order in orders if self.parts(point := (*numbers, *order)) is not None), None)

    def kin(self, point: Point) -> Point:
        """`point` with an item or two changed, added or taken away. A new number is made from those that it has."""
        statement, random = self.statement, self.random
        letters, items = statement.family.letters, list(statement.items(point))
        current().tick(_STEPS_TO_DRAW + len(items))
        for _ in range(random.randint(1, 2)):
            if letters is not None:
                fresh: Any = random.choice(letters)
            else:
                one, other, unit = *random.choices(items or [1], k=2), gcd(*items) or 1
                multiple = unit * random.randint(0, max(items, default=0) // unit + 3)
                fresh = random.choice(
                    (one + 1, max(one - 1, 0), one + other, abs(one - other), one, multiple, multiple)
                )
            place = random.randint(0, len(items))
            items[place : place + random.randint(0, 1)] = [fresh] * random.choice((0, 1, 1, 1, 2))
        return statement.with_items(point[: len(statement.numbers)], "".join(items) if letters else items)

    def remember(self, member: Point) -> None:
        self._members.append(member)

    def _items(self, style: int, length: int, top: int) -> Any:
        if (letters := self.statement.family.letters) is not None:
            few = self.random.choice((2, 3, _FEW_LETTERS, len(letters)))
            chosen = self.random.sample(letters, min(few, len(letters)))
            return "".join(self._word_styles[style](self.random, length, chosen))
        make, low = self._styles[style]
        return tuple(make(self.random, length, low, max(low, top)))

    def _numbers(self, items: Any, top: int, wide: bool) -> Part:
        random, statement = self.random, self.statement
        values = () if statement.is_word else items
        largest, total = max(values, default=top), sum(values)
        ranges = [(0, 3), (1, top), (1, top), (0, len(items)), (largest, largest + top), (1, total + 1)]
        leading = [
            random.randint(low, max(low, high)) for low, high in random.choices(ranges, k=len(statement.family.names))
        ]
        return (*self._parameters(top if wide else _SMALL_PARAMETER), *leading)

    def _parameters(self, top: int) -> Part:
        width, sets = len(self.statement.parameters), self._parameter_sets
        if not width:
            return ()
        if top <= _SMALL_PARAMETER and len(sets) >= _PARAMETER_SETS * width:
            return self.random.choice(sets)
        sets.append(tuple(self.random.randint(self.least, max(min(top, 40), self.least)) for _ in range(width)))
        return sets[-1] if top <= _SMALL_PARAMETER else sets.pop()

    def _grown(self, length: int, top: int) -> Point | None:
        """For a narrow `where`: a known member, changed step by step in ways that keep it one."""
        if not self._members:
            return None
        statement, random = self.statement, self.random
        near = random.choices(self._members, k=8)
        first = point = min(near, key=lambda member: abs(len(statement.items(member)) - length))
        for _ in range(2 * min(length, 40) + 4):
            items = list(statement.items(point))
            letters = statement.family.letters
            fresh = [random.choice(letters) if letters else random.randint(0, top) for _ in range(random.randint(1, 2))]
            place = random.randint(0, len(items))
            items[place : place + (len(fresh) if len(items) >= length else 0)] = fresh
            changed = statement.with_items(point[: len(statement.numbers)], "".join(items) if letters else items)
            if self.parts(changed) is not None:
                point = changed
        return None if point == first else point


def _with_largest(sides: Sequence[range], top: int) -> Iterator[Part]:
    """Each point of the box that has `top` in it, by the place where it first stands, from the last."""
    for place in reversed(range(len(sides))):
        if top in sides[place]:
            below = (range(side.start, min(side.stop, top)) for side in sides[:place])
            yield from product(*below, (top,), *sides[place + 1 :])
