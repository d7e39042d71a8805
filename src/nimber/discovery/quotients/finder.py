"""From a game, and the parts at hand, to the claim of a quotient."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nimber.discovery.periods import least_period
from nimber.discovery.quotients.monoid import Monoid
from nimber.discovery.quotients.search import QuotientSearch
from nimber.engines.part_lists import CodeHeaps, PartList, WalkedParts
from nimber.model.budget import current
from nimber.model.game import Part, Ruleset, part_text
from nimber.model.phrases import phrase
from nimber.proof.claims import PeriodClaim
from nimber.proof.quotients import QuotientClaim
from nimber.proof.shapes import shape_of

_LOOKS_A_DOUBLING = 32


class Stage(NamedTuple):
    """`monoid` is the quotient of so many of the first `parts`."""

    monoid: Monoid
    parts: int


class QuotientFinder:
    """It goes on from where it stopped. The heaps of a code or a subtraction set are all taken, from 0 up."""

    def __init__(self, game: Ruleset) -> None:
        shape = shape_of(game)
        code = None if shape is None else shape.code_of_sums
        self.window = None if shape is None else shape.window
        self.takes_every_heap = code is not None or self.window is not None
        self.period: PeriodClaim | None = None
        self._parts: PartList = WalkedParts(game) if code is None else CodeHeaps(code)
        self._search = QuotientSearch(self._parts, misere=game.misere)
        self._next_look = 0

    @property
    def count(self) -> int:
        """How many parts have an element."""
        return self._search.monoid.parts

    @property
    def splits(self) -> bool:
        """False only if no move of a listed part leaves a sum."""
        return not isinstance(self._parts, WalkedParts) or self._parts.splits

    @property
    def stage(self) -> Stage:
        return Stage(self._search.monoid, self.count)

    @property
    def whereabouts(self) -> str | None:
        """The part for which the monoid is being enlarged, and how far that has got."""
        if (order := self._search.order_on_trial) is None:
            return None
        part = self._parts.parts[self.count]
        if self.takes_every_heap:
            return phrase(
                "at heap {heap}, a monoid of {order:,} elements was not yet enough", heap=part[0], order=order
            )
        shown = part_text(part)
        return phrase("at the part {part}, a monoid of {order:,} elements was not yet enough", part=shown, order=order)

    def has(self, parts: Iterable[Part]) -> bool:
        """Whether each of `parts` has its element already."""
        places, count = self._parts.places, self.count
        return all(places.get(part, count) < count for part in parts)

    def list_parts(self, parts: Iterable[Part]) -> None:
        """The first step of `take`. Raises `NoGrundyValue` if play can cycle."""
        if not self.takes_every_heap:
            self._parts.include(parts)

    def take(self, parts: Sequence[Part]) -> None:
        """Go on until each of `parts`, which are no goals, has an element."""
        self.list_parts(parts)
        if self.takes_every_heap:
            self.take_heaps(max(parts, default=(0,))[0])
            return
        last = max(map(self._parts.places.__getitem__, parts), default=-1)
        while self.count <= last:
            self._take_next()

    def take_heaps(self, top: float) -> None:
        """Go on up to the heap `top`, or until the elements of the heaps have a period that a theorem proves."""
        while self.count <= top and self.period is None:
            self._parts.include([(self.count,)])
            self._take_next()
            if self.count >= self._next_look:
                self.look_for_a_period()

    def _take_next(self) -> None:
        current().report(phrase("finding the quotient"), self.count)
        self._search.take_next_part()

    def look_for_a_period(self) -> None:
        if (window := self.window) is None or self.period is not None:
            return
        elements = self._search.monoid.elements
        self._next_look = len(elements) + len(elements) // _LOOKS_A_DOUBLING
        current().tick(10 + len(elements) // 256)
        longest_start = (len(elements) - window.reach) // max(window.heaps, 1 + window.unequal)
        found = least_period(elements, max(len(elements) - longest_start, 1)) if longest_start > 1 else None
        if found is not None and window.proves(found):
            self.period = PeriodClaim(max(found.preperiod, 1), found.period)

    def claim(self, stage: Stage | None = None) -> QuotientClaim:
        """As things stand, with just the heaps that a period needs; or as they stood at `stage`, with no period."""
        (monoid, count), period = stage or self.stage, None if stage else self.period
        if period is not None and self.window is not None:
            count = self.window.needs(period.preperiod, period.period)
        listed, walked = self._parts.parts[:count], self._parts if isinstance(self._parts, WalkedParts) else None
        return QuotientClaim(monoid.steps, monoid.losing, listed, monoid.elements[:count], period, walked)
