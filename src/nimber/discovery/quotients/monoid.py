"""A monoid whose elements are numbered in the order of their least sums, and how it is made finer and coarser."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nimber.discovery.quotients.pace import charge
from nimber.engines.part_lists import Options
from nimber.model.budget import current
from nimber.model.phrases import phrase
from nimber.proof.automaton import Array

Sum = tuple[int, ...]

_MIXER, _SPREADER = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9)
_BYTES_A_CELL = 16


def with_room(array: Array, rows: int) -> Array:
    """`array`, or a longer copy that has at least so many `rows`."""
    if rows <= len(array):
        return array
    current().reserve(2 * rows * array[:1].nbytes, phrase("the quotient"))
    longer = np.zeros((2 * rows, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


class Counter(NamedTuple):
    """It counts up to `threshold`, and from there modulo `period`."""

    threshold: int
    period: int

    @property
    def size(self) -> int:
        return self.threshold + self.period

    def reduced(self, counts: Array) -> Array:
        return np.where(counts < self.threshold, counts, self.threshold + (counts - self.threshold) % self.period)


class Monoid:
    """A generator is a part whose element no earlier parts give. `steps` has a row of products for each.

    The least sum of an element is that of its `parent`, with the generator `last`. `losing` labels the elements.
    """

    def __init__(
        self, generators: list[int], steps: Array, parent: Array, last: Array, losing: Array, elements: Array
    ) -> None:
        self.generators, self.steps, self.parent, self.last, self.losing = generators, steps, parent, last, losing
        self.order, self.parts = len(parent), len(elements)
        self._elements = elements.astype(np.intp)
        self._rows: dict[int, Array] = {0: np.arange(self.order, dtype=np.int32)}
        self._factors = np.empty((0, self.order), np.int32)
        self._offsets: dict[int, int] = {}
        self._part_offsets = np.empty(0, np.intp)
        """Where the row of each part's element starts in `_factors`. Only parts that were needed have one."""
        self._with_offsets = 0

    @classmethod
    def trivial(cls, *, losing: bool) -> Monoid:
        identity = np.zeros(1, np.int32)
        return cls([], np.empty((0, 1), np.int32), identity, identity, np.array([losing]), np.empty(0, np.intp))

    @property
    def elements(self) -> Array:
        """That of each part."""
        return self._elements[: self.parts]

    def add_part(self, element: int) -> None:
        self._elements = with_room(self._elements, self.parts + 1)
        self._elements[self.parts] = element
        self.parts += 1

    def reach(self, place: int) -> int:
        """How many elements the parts up to `place` give."""
        later = bisect_right(self.generators, place)
        return self.order if later == len(self.generators) else int(self.steps[later, 0])

    def least_sum(self, element: int) -> Sum:
        places = []
        while element:
            places.append(self.generators[self.last[element]])
            element = self.parent[element]
        return tuple(places)

    def row(self, element: int) -> Array:
        """The product of `element` with each element."""
        missing, known = [], element
        while known not in self._rows:
            missing.append(known)
            known = int(self.parent[known])
        for each in reversed(missing):
            charge(2, self.order)
            self._rows[each] = self.steps[self.last[each]].take(self._rows[known])
            known = each
        return self._rows[element]

    def product(self, places: Sequence[int]) -> int:
        product = 0
        for place in places:
            product = int(self.row(int(self._elements[place]))[product])
        return product

    def _note_factors(self, parts: int) -> None:
        self._part_offsets = with_room(self._part_offsets, parts)
        for place in range(self._with_offsets, parts):
            if (element := int(self._elements[place])) not in self._offsets:
                count = len(self._offsets)
                self._factors = with_room(self._factors, count + 1)
                self._factors[count], self._offsets[element] = self.row(element), count * self.order
            self._part_offsets[place] = self._offsets[element]
            self._with_offsets = place + 1

    def option_elements(self, place: int, options: Options) -> Array:
        """The distinct products of what the moves of the part at `place` leave."""
        self._note_factors(place)
        charge(4 + 3 * len(options.groups), options.moves + self.order // 16)
        reached, factors = np.zeros(self.order, bool), self._factors.ravel()
        for group in options.groups:
            products: Array = self._elements[group[0]] if group else np.zeros(1, np.intp)
            for column in group[1:]:
                products = factors.take(self._part_offsets[column] + products)
            reached.put(products, True)
        return reached.nonzero()[0]

    def counting(self, counter: Counter, weights: Array) -> Monoid:
        """The finer monoid that also counts the `weights` of the parts. An element keeps the label that it had.

        There may be a weight for one more part, which has the identity here.
        """
        size, counts = counter.size, np.arange(counter.size)
        current().reserve(_BYTES_A_CELL * (len(self.generators) + 2) * self.order * size, phrase("a finer monoid"))
        elements = np.append(self.elements, 0)[: len(weights)]
        pairs_of_parts = elements * size + counter.reduced(weights)
        numbers = np.full(self.order * size, -1, np.int32)
        numbers[0] = 0
        pairs, parents, lasts = [np.zeros(1, np.int32)], [np.zeros(1, np.int32)], [0]
        generators, actions, count = list[int](), list[Array](), 1
        while len(unnumbered := np.flatnonzero(numbers[pairs_of_parts] < 0)):
            place = int(unnumbered[0])
            shifted = counter.reduced(counts + weights[place]).astype(np.int32)
            action = (self.row(int(elements[place]))[:, None] * size + shifted).ravel()
            charge(10, 2 * len(action))
            block = np.concatenate(pairs)
            while len(block):  # Each block has one more copy of the part than the block before it.
                charge(12, 8 * len(block))
                products = action[block]
                new = np.flatnonzero(numbers[products] < 0)
                new = new[np.sort(np.unique(products[new], return_index=True)[1])]
                parents.append(numbers[block[new]])
                block = products[new]
                numbers[block] = np.arange(count, count + len(block))
                pairs.append(block)
                lasts.append(len(generators))
                count += len(block)
            generators.append(place)
            actions.append(action)
        listed = np.concatenate(pairs)
        steps = np.array([numbers[action[listed]] for action in actions], np.int32).reshape(-1, count)
        last = np.repeat(np.array(lasts, np.int32), list(map(len, pairs)))
        losing = self.losing[listed // size]
        return Monoid(generators, steps, np.concatenate(parents), last, losing, numbers[pairs_of_parts])

    def _fingerprints(self) -> Array:
        """A hash of each element's outcomes in all contexts. A context is a few copies of each generator."""
        prints = self.losing.astype(np.uint64) + _MIXER
        for step in self.steps:
            powers, power = {0}, 0
            while (power := int(step[power])) not in powers:
                powers.add(power)
                charge(4, 2 * self.order)
                prints = (prints * _MIXER + prints.take(step)) * _SPREADER
                prints ^= prints >> np.uint64(29)
        return prints

    def minimised(self) -> Monoid:
        """With the elements made one that no context tells apart."""
        charge(20, (12 + len(self.steps)) * self.order)
        _, firsts, classes = np.unique(self._fingerprints(), return_index=True, return_inverse=True)
        kept = np.sort(firsts)
        numbers = np.searchsorted(kept, firsts).astype(np.int32)[classes]
        used = np.unique(self.last[kept[1:]])
        last = np.searchsorted(used, self.last[kept]).astype(np.int32)
        generators, steps = [self.generators[each] for each in used], numbers[self.steps[used][:, kept]]
        return Monoid(generators, steps, numbers[self.parent[kept]], last, self.losing[kept], numbers[self.elements])
