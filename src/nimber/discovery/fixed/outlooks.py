"""Ways to look at a position: as it is, with its heaps sorted, or from each place round a circle."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import combinations
from string import ascii_lowercase
from typing import Literal

import numpy as np

from nimber.discovery.fixed.enumeration import Leaf, productions, terms
from nimber.discovery.fixed.lessons import Lesson
from nimber.discovery.fixed.phrasing import shortest, spelled_out
from nimber.discovery.synthesis.phrasing import plainly
from nimber.discovery.templates.periods import period
from nimber.discovery.templates.sample import Sample, spread
from nimber.engines.vector import Array
from nimber.model.budget import current
from nimber.rules.flat import flat_expr
from nimber.rules.items import MAX_SORTED
from nimber.rules.tree import Comprehension, Expr, For, Name, Op, free_names, fresh_name, literal, op, substitute

Way = Literal["plain", "sorted", "rotated"]
Moduli = list[tuple[Expr, Expr]]

_PARAMETER_VALUES, _MODULUS_TRIES = 40, 6000
_MOST_GATHERED = 8


def outlooks(lesson: Lesson, lists: Mapping[str, Expr]) -> list[Outlook]:
    """`lists` has the name of a `*h` for the tuple of its coordinates."""
    symmetry, moduli = lesson.symmetry, list(_moduli(lesson.sample))
    found = [Outlook(lesson.sample, lists, moduli, "plain", symmetry.block)]
    if 0 < len(symmetry.block) <= MAX_SORTED:
        found.insert(0, Outlook(lesson.sample, lists, moduli, "sorted", symmetry.block))
    if symmetry.ring and not lesson.sample.grundy:
        found.insert(0, Outlook(lesson.sample, lists, moduli, "rotated", symmetry.ring))
    return found


class Outlook:
    """The coordinates on `axes` are heaps alike. Once sorted or rotated, they go by the names `=0`, `=1` and so on."""

    def __init__(
        self,
        sample: Sample,
        lists: Mapping[str, Expr],
        moduli: list[tuple[Expr, Expr]],
        way: Way,
        axes: tuple[int, ...],
    ) -> None:
        self.way, self._sample, self._lists, self._moduli = way, sample, lists, moduli
        self._axes = list(axes or range(len(sample.coordinates)))
        self._heaps = Op("()", tuple(Name(sample.names[axis]) for axis in self._axes))
        self._list = next((Name(name) for name, items in lists.items() if items == self._heaps), self._heaps)
        self._places = [] if way == "plain" else [f"={place}" for place in range(len(axes))]
        self.turns = len(axes) if way == "rotated" else 1

    def heaps(self, points: Array) -> Array:
        return np.sort(points[self._axes], axis=0) if self.way == "sorted" else points[self._axes]

    def scope(self, points: Array) -> dict[str, Array]:
        """All the points, and then all again for each further turn."""
        heaps = self.heaps(points)
        turned = np.hstack([np.roll(heaps, -turn, axis=0) for turn in range(self.turns)])
        names = dict(zip(self._sample.names, np.tile(points, self.turns), strict=True))
        return names | dict(zip(self._places, turned, strict=False))

    @cached_property
    def leaves(self) -> list[Leaf]:
        hidden = self._heaps.args if self._places else ()
        own: list[Expr] = [*map(Name, self._places), *(x for x in map(Name, self._sample.names) if x not in hidden)]
        found: list[tuple[Expr, int]] = [(name, 1) for name in own]
        if len(hidden) == 2:
            found.append((op("abs", op("-", *hidden)), 1))
        if 2 < len(alike := own[: len(self._places)] or self._heaps.args) <= _MOST_GATHERED:
            found += [(op("+", *pair), 2) for pair in combinations(alike, 2)]
            found += [(op(name, *three), 3) for three in combinations(alike, 3) for name in ("xor", "min", "max")]
        for name, modulus in self._moduli:
            for subject in map(Name, self._places) if name in hidden else [name]:
                found += [(op("%", subject, modulus), 1), (op("//", subject, modulus), 3)]
            if free_names(modulus):
                found.append((modulus, 2))
        if 1 < len(self._axes) <= _MOST_GATHERED:
            found += self._gatherings()
        current().tick(150 * len(found))
        flats = [(term, flat_expr(substitute(term, self._lists)), cost) for term, cost in dict.fromkeys(found)]
        return [Leaf(term, flat, cost) for term, flat, cost in flats if flat is not None]

    def _gatherings(self) -> Iterator[tuple[Expr, int]]:
        """One number from all the heaps, or from one cheap term of each."""
        item = self.item
        steps = [(each.applied(a=item), each.row.cost) for each in productions("term") if not each.is_binary]
        steps += [(op("%", item, modulus), 1) for name, modulus in self._moduli if name == self._heaps.args[0]]
        for gathering in productions("gathering"):
            yield spelled_out(gathering.applied(h=self._list)), gathering.row.cost + 1
            for step, cost in steps if self.way != "rotated" and gathering.row.cost == 1 else ():
                if cost <= 2:
                    each = Comprehension(step, (For((item.id,), self._list),), is_list=True)
                    yield spelled_out(plainly(gathering.applied(h=each))), gathering.row.cost + 1 + cost

    @property
    def arranged(self) -> Expr:
        """The heaps as a list, in this order."""
        star = self._heaps.args if self._list == self._heaps else [op("star", self._list)]
        return op("sort", *star) if self.way == "sorted" else self._list

    @property
    def item(self) -> Name:
        """A name for one heap, in a loop over them."""
        return Name(fresh_name("x", (*self._sample.names, *self._lists)))

    def whole(self, formula: Expr, *, is_test: bool) -> Expr:
        """The formula about the position itself."""
        if not free_names(formula).intersection(self._places):
            return formula
        letters = [letter for letter in ascii_lowercase if letter not in (*self._sample.names, *self._lists)]
        names = [self._sample.names[axis] for axis in self._axes] if self._list == self._heaps else letters
        names = names[: len(self._places)]
        inner = substitute(formula, dict(zip(self._places, map(Name, names), strict=True)))
        among = op("rotations", self._list) if self.way == "rotated" else Op("[]", (self.arranged,))
        bound = op("any", Comprehension(inner, (For(tuple(names), among, unpack=True),), is_list=False))
        if self.way == "rotated":
            return bound
        items: list[Expr] = [op("index", self.arranged, place) for place in range(len(self._places))]
        items[0], items[-1] = (spelled_out(op(extreme, self._list)) for extreme in ("min", "max"))
        indexed = substitute(formula, dict(zip(self._places, items, strict=True)))
        return shortest([indexed, bound]) if is_test and len(self._places) > 2 else indexed


def _moduli(sample: Sample) -> Iterator[tuple[Expr, Expr]]:
    """Coordinates, each with its period: a number, or a term of the parameters."""
    table = sample.values if sample.grundy else sample.values == 0
    count = len(sample.coordinates)
    for axis in (axis for axis in sample.open_axes if axis < count):
        current().tick(table.size // 100)
        if (found := period(table, axis)) is not None and found.length > 1:
            yield sample.coordinates[axis], literal(found.length)
        elif sample.parameters and (term := _period_by_parameters(sample, table, axis)) is not None:
            yield sample.coordinates[axis], term


def _period_by_parameters(sample: Sample, table: Array, axis: int) -> Expr | None:
    """The cheapest term that is a multiple of each period that is seen, and mostly the period itself."""
    coordinates = tuple(range(len(sample.coordinates)))
    given = np.argwhere((sample.values >= 0).any(axis=coordinates))
    seen = {}
    for values in given[np.unique(spread(np.arange(len(given)), _PARAMETER_VALUES))].tolist():
        current().tick(200)
        if (found := period(table[(..., *values)], axis)) is not None:
            seen[tuple(values)] = found.length
    if len(set(seen.values())) < 3:
        return None
    leaves = [Leaf(Name(name), Name(name), 1) for name in sample.parameters]
    numbers = terms(leaves, dict(zip(sample.parameters, np.array(list(seen)).T, strict=True)), _MODULUS_TRIES)
    periods = np.array(list(seen.values()))
    fits = ((numbers.values > 0) & (numbers.values % periods == 0)).all(axis=1)
    fits &= 2 * (numbers.values == periods).sum(axis=1) > len(periods)
    return numbers.spell(int(fits.argmax())) if fits.any() else None
