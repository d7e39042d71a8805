"""A quotient that has passed the checker: a monoid in which the product of its parts decides any sum."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from nimber.engines.part_lists import WalkedParts
from nimber.model.game import Part, Ruleset
from nimber.proof.automaton import Array
from nimber.proof.claims import PeriodClaim
from nimber.proof.periods import Periodic

MOST_ELEMENTS = (1 << 16) - 1
"""An element is 16 bits."""


class SumStatement(NamedTuple):
    """Which sums of `parts`, with any number of copies of each, are P."""

    game: Ruleset
    parts: Sequence[Part]


class QuotientClaim(NamedTuple):
    """A sum of `parts` is P exactly when the product of their `elements` is `losing`.

    The elements are numbered from the identity, 0. `steps` has a row for each generator, with its product with each
    element. A move leaves only earlier parts. With a `period`, the parts are the heaps from 0, and their elements
    go on repeating for ever. `walked` saves reading the moves again, if it lists the same parts of the same game.
    """

    steps: Array
    losing: Array
    parts: Sequence[Part]
    elements: Array
    period: PeriodClaim | None = None
    walked: WalkedParts | None = None


class Quotient:
    """The true `claim`, with the whole multiplication `table`. No smaller monoid decides these sums."""

    def __init__(self, claim: QuotientClaim, table: Array) -> None:
        self.claim, self.table, self.losing = claim, table, claim.losing
        self.periodic = None if claim.period is None else Periodic(*claim.period, claim.elements)
        self._elements: dict[Part, int] = dict(zip(claim.parts, claim.elements.tolist(), strict=True))

    @property
    def order(self) -> int:
        return len(self.table)

    @property
    def p_portion(self) -> list[int]:
        return [int(element) for element in np.flatnonzero(self.losing)]

    def covers(self, parts: Iterable[Part]) -> bool:
        return self.periodic is not None or all(part in self._elements for part in parts)

    def element(self, part: Part) -> int:
        """Of a part that it `covers`."""
        if (found := self._elements.get(part)) is not None:
            return found
        assert self.claim.period is not None
        start, period, _ = self.claim.period
        return self._elements[start + (part[0] - start) % period,]

    def times(self, left: int, right: int) -> int:
        return int(self.table.item(left, right))

    def product(self, elements: Iterable[int]) -> int:
        return reduce(self.times, elements, 0)
