"""A labelled monoid on trial: where it first fails, and whether it can take one more part as it is."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from operator import or_

import numpy as np

from nimber.discovery.quotients import kernels
from nimber.discovery.quotients.monoid import Monoid, Sum, with_room
from nimber.discovery.quotients.pace import Pace, charge
from nimber.engines.part_lists import PartList
from nimber.model.budget import OutOfBudget, current
from nimber.model.phrases import phrase
from nimber.proof.automaton import Array
from nimber.proof.quotients import MOST_ELEMENTS

_FIRST_FRAMES, _FIRST_POOL = 64, 8
_LETTER_FIELDS = ("places", "reach", "helpless", "times", "firsts", "before")


class _LosingContexts(dict[int, int]):
    """For each element, the set of those with which it makes a P-position. A set is the bits of a number."""

    def __init__(self, monoid: Monoid) -> None:
        self._monoid = monoid

    def __missing__(self, element: int) -> int:
        charge(3, self._monoid.order)
        flags = self._monoid.losing.take(self._monoid.row(element))
        self[element] = int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
        return self[element]


class _Letters:
    """The parts that a least failure may have, as `kernels.Descent` reads them."""

    def __init__(self, monoid: Monoid) -> None:
        self._monoid, self.count, order = monoid, 0, monoid.order
        self._arrays: list[Array] = [np.empty(0, np.int64), np.empty(0, np.int64), np.empty((0, order), np.uint8)]
        self._arrays += [np.empty((0, order + extra), np.uint16) for extra in (0, 1, 0)]

    def add(self, place: int, element: int, helpless: int) -> None:
        order = self._monoid.order
        charge(16, 8 * order)
        times = self._monoid.row(element).astype(np.uint16)
        flags = np.unpackbits(np.frombuffer(helpless.to_bytes(order // 8 + 1, "little"), np.uint8), bitorder="little")
        firsts = np.cumsum(np.bincount(times.astype(np.intp) + 1, minlength=order + 1))
        rows = place, self._monoid.reach(place), flags[:order], times, firsts, np.argsort(times, kind="stable")
        self._arrays = [with_room(array, self.count + 1) for array in self._arrays]
        for array, row in zip(self._arrays, rows, strict=True):
            array[self.count] = row
        self.count += 1

    def arrays(self) -> dict[str, Array]:
        return {name: array.ravel() for name, array in zip(_LETTER_FIELDS, self._arrays, strict=True)}


class Candidate:
    """Every sum of the parts before the last is labelled rightly. `clash` is the least P with a move to a P."""

    def __init__(self, monoid: Monoid, parts: PartList, pace: Pace) -> None:
        order = monoid.order
        if order > MOST_ELEMENTS:
            raise OutOfBudget(phrase("nimber tries none of more than {most:,}", most=MOST_ELEMENTS))
        current().reserve(order * order * 17 // 8, phrase("the monoid's table"))
        self.monoid, self._parts, self._pace = monoid, parts, pace
        self._everything = (1 << order) - 1
        self._loses_with, self._letters = _LosingContexts(monoid), _Letters(monoid)
        self._helpless: dict[int, int] = {}
        """For each element, the contexts in which some part with it is helpless."""
        self._fitted: dict[int, int] = {}
        """The element of an earlier part that wins in exactly these contexts."""
        self._table, self._filled = np.empty(order * order, np.uint16), np.zeros(order, np.int64)
        self._table[:order], self._filled[0] = np.arange(order), order
        self._seen: Array | None = None
        """The pairs that led to no failure. They are kept from part to part, unless a descent stops early."""
        self._clash: Sum | None = None
        for place, element in enumerate(monoid.elements.tolist()):
            if (wins := self._winning_contexts(place)) is not None:
                self._note_clash(place, wins & self._loses_with[element])
                if new := self._new_contexts(element, wins):
                    self._letters.add(place, element, new)
                    self._helpless[element] = self._helpless.get(element, 0) | new

    def _winning_contexts(self, place: int) -> int | None:
        """None for a part that has no move."""
        options = self._parts.options(place)
        if options.stuck:
            return None
        if options.wins:
            return self._everything
        reached = self.monoid.option_elements(place, options).tolist()
        charge(2, len(reached) * (20 + self.monoid.order // 32))
        return reduce(or_, map(self._loses_with.__getitem__, reached), 0)

    def _new_contexts(self, element: int, wins: int) -> int:
        """Where an earlier part with the same element is helpless too, that one makes the lesser sum."""
        return self._everything & ~(wins | self._loses_with[element] | self._helpless.get(element, 0))

    def _note_clash(self, place: int, contexts: int) -> None:
        if contexts:
            least = (contexts & -contexts).bit_length() - 1
            clash = tuple(sorted((place, *self.monoid.least_sum(least)), reverse=True))
            self._clash = min(self._clash or clash, clash)

    def least_failure(self, known_right: Sum) -> Sum | None:
        """The least sum with a wrong label. None before `known_right` has one."""
        return self._least_helpless(self.monoid.parts - 1, known_right, self._clash) or self._clash

    def take_next_part(self) -> bool:
        """Give the next part an element of this monoid, which has no failure, if any will do."""
        place = self.monoid.parts
        wins = self._winning_contexts(place)
        element = 0 if wins is None else self._fitted.get(wins)
        if element is None and wins is not None:
            element = next((each for each in self._suspects(wins) if self._fits(place, each, wins)), None)
            if element is None:
                return False
            self._fitted[wins] = element
        assert element is not None
        self.monoid.add_part(element)
        return True

    def _suspects(self, wins: int) -> Iterator[int]:
        """The elements that no move joins to a P-position, those first that need the least checking."""
        order, loses_with = self.monoid.order, self._loses_with
        if len(loses_with) < order:
            current().reserve(4 * order * order, phrase("the quotient"))
        charge(1, order * (30 + order // 32))
        suspects = [each for each in range(order) if not loses_with[each] & wins and (wins | loses_with[each]) & 1]
        return iter(sorted(suspects, key=lambda each: self._new_contexts(each, wins).bit_count()))

    def _fits(self, place: int, element: int, wins: int) -> bool:
        if not (new := self._new_contexts(element, wins)):
            return True
        count, fits = self._letters.count, False
        try:
            self._letters.add(place, element, new)
            fits = self._least_helpless(place, (), None) is None
        finally:
            if fits:
                self._helpless[element] = self._helpless.get(element, 0) | new
            else:
                self._letters.count = count
        return fits

    def _least_helpless(self, place: int, low: Sum, high: Sum | None) -> Sum | None:
        """Among the sums that have the part at `place`, the least N-position with no winning move."""
        order, letters, last = self.monoid.order, self._letters.arrays(), self._letters.count - 1
        if last < 0 or letters["places"][last] != place:
            return None
        charge(20, order)
        seen, self._seen = np.zeros(order * order // 8 + 1, np.uint8) if self._seen is None else self._seen, None
        frames, pool = np.zeros(_FIRST_FRAMES * kernels.FRAME, np.int64), np.zeros(_FIRST_POOL * order, np.uint16)
        frames[: kernels.FRAME], pool[:order] = (0, last, last, 0, order, 1, high is not None), np.arange(order)
        bounds = {"low": np.array([*low, -1], np.int64), "high": np.array([*(high or ()), -1], np.int64)}
        room: dict[str, Array] = {"table": self._table, "filled": self._filled, "seen": seen}
        job = kernels.Descent(effort=0, depth=0, order=order, frames=frames, pool=pool, **letters, **room, **bounds)
        while (status := self._pace.run(kernels.descend, job)) == kernels.NEEDS_ROOM:
            job.frames = frames = with_room(frames, (job.depth + 2) * kernels.FRAME)
            job.pool = pool = with_room(pool, int(frames[job.depth * kernels.FRAME + kernels.END]) + order)
        if status == kernels.FOUND:
            taken = frames[kernels.NEXT_LETTER :: kernels.FRAME][: job.depth + 1] - 1
            return tuple(letters["places"][taken].tolist())
        self._seen = seen
        return None
