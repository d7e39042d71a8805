"""Misère canonical forms (Conway, On Numbers and Games, chapter 12), each with its genus.

G simplifies to H if it has all of H's options, and each of its other options has a move to H. If H is 0, G must also
be an N-position. Games that are equal in every misère sum simplify to the same form.

A form is a number, larger than those of its options. `form ^ 1` is the form plus a nim-heap of 1, so only the even
ones are stored. The forms 0 and 1 are those nim-heaps.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator

from nimber.engines.depth_first import mex
from nimber.engines.genus.exponents import ValueList, Values
from nimber.model.budget import current
from nimber.model.genus import TAME_KINDS, Genus, Kind


class Forms:
    def __init__(self) -> None:
        self._list = ValueList()
        self._options: list[tuple[int, ...]] = [()]
        """Rising. Like `_kinds`, it has an item for each even form."""
        self._kinds: list[Kind] = ["heap"]
        self._value_indexes = [0, 1]
        self._by_options: dict[tuple[int, ...], int] = {(): 0}

    def __len__(self) -> int:
        return len(self._value_indexes)

    def genus(self, form: int) -> Genus:
        values = self._values(form)
        return Genus(values.grundy, values.exponents, self._kinds[form >> 1])

    def options(self, form: int) -> Iterable[int]:
        return self._options_of_odd(form) if form & 1 else self._options[form >> 1]

    def _options_of_odd(self, form: int) -> Iterator[int]:
        yield form ^ 1
        for option in self._options[form >> 1]:
            yield option ^ 1

    def _has_option(self, form: int, option: int) -> bool:
        if form & 1 and option == form ^ 1:
            return True
        rising, wanted = self._options[form >> 1], option ^ (form & 1)
        place = bisect_left(rising, wanted)
        return place < len(rising) and rising[place] == wanted

    def _values(self, form: int) -> Values:
        return self._list.values[self._value_indexes[form]]

    def with_options(self, options: set[int]) -> int:
        """The form of the game that has these forms as its options."""
        current().tick(4 + len(options) // 3)
        rising = tuple(sorted(options))
        if (form := self._by_options.get(rising)) is not None:
            return form
        newest = rising[-1]
        if len(options) == len(self._options[newest >> 1]) + 1 and options.issuperset(self.options(newest | 1)):
            return newest | 1
        index = self._list.of_game(set(map(self._value_indexes.__getitem__, rising)))
        if (form := self._simpler(options, newest, index)) is not None:
            return form
        kind = self._kind(rising, self._list.values[index])
        form = self._by_options[rising] = len(self)
        self._options.append(rising)
        self._kinds.append(kind)
        self._value_indexes += (index, index ^ 1)
        return form

    def _simpler(self, options: set[int], newest: int, index: int) -> int | None:
        """The form that the game simplifies to. It is an option of the newest option, and has the game's values.

        Equal values also see to it that only an N-position simplifies to 0.
        """
        indexes = self._value_indexes
        for form in self.options(newest):
            if indexes[form] == index and options.issuperset(self.options(form)):
                current().tick(len(options) // 2)
                if all(self._has_option(other, form) for other in options.difference(self.options(form))):
                    return form
        return None

    def _kind(self, options: tuple[int, ...], values: Values) -> Kind:
        """Winning Ways' test: the tame options alone give both values, and each wild one can be answered."""
        grundy, misere, kinds = values.grundy, values.misere, self._kinds
        looks_tame = grundy == misere or max(grundy, misere) < 2
        if not looks_tame and grundy > 1:
            return "wild"
        current().tick(len(options) // 4)
        if grundy == len(options) and all(kinds[option >> 1] == "heap" for option in options):
            return "heap"
        tame = [self._values(option) for option in options if kinds[option >> 1] in TAME_KINDS]
        if mex({each.grundy for each in tame}) != grundy or mex({each.misere for each in tame}) != misere:
            return "wild"
        answered = self._has_tame_answers if looks_tame else self._has_restive_answers
        if not all(answered(option, values) for option in options if kinds[option >> 1] not in TAME_KINDS):
            return "wild"
        return "tame" if looks_tame else "restive"

    def _answers(self, form: int, kinds: tuple[Kind, ...]) -> list[Values]:
        current().tick(1 + len(self._options[form >> 1]) // 4)
        return [self._values(option) for option in self.options(form) if self._kinds[option >> 1] in kinds]

    def _has_tame_answers(self, wild: int, values: Values) -> bool:
        """Whether `wild` has moves to tame games that restore each of the two values."""
        answers = self._answers(wild, TAME_KINDS)
        restores_normal = any(answer.grundy == values.grundy for answer in answers)
        return restores_normal and any(answer.misere == values.misere for answer in answers)

    def _has_restive_answers(self, wild: int, values: Values) -> bool:
        """The same with tame or restive games, whose other value must be one of four."""
        answers = self._answers(wild, (*TAME_KINDS, "restive"))
        allowed = (0, 1, values.misere, values.misere ^ 1)
        restores_normal = any(answer.grundy == values.grundy and answer.misere in allowed for answer in answers)
        return restores_normal and any(each.misere == values.misere and each.grundy in allowed for each in answers)
