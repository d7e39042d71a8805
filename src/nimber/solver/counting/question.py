"""What is to be counted, and what comes back."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from nimber.model.game import Outcome, Part
from nimber.rules.family import Family
from nimber.rules.scalars import scalar
from nimber.rules.tree import Expr, Name, Op, substitute

Spectrum = Counter[tuple[int, int]]
"""The Walsh-Hadamard transform of the Grundy values in a box: how many masks give each signed count and sum."""


class Tally(NamedTuple):
    """`total` is the sum of the coordinates times their factors."""

    number: int
    total: int
    positions: tuple[Part, ...] = ()


class Question(NamedTuple):
    """The positions from `low` to `high` that pass `where`. The first `listed` of them are wanted too."""

    family: Family
    low: tuple[int, ...]
    high: tuple[int, ...]
    where: Expr | None
    factors: tuple[int, ...]
    outcome: Outcome = "P"
    listed: int = 0

    def only_sorted(self) -> Question:
        rising = (scalar("<=", Name(a), Name(b)) for a, b in pairwise(self.family.names))
        return self._replace(where=_all([*rising, *filter(None, [self.where])]))

    def side_by_side(self, heaps: int) -> Question:
        """The same question about `heaps` parts as one position."""
        family = Family(self.family.game, start=self.family.start, arity=self.family.arity, heaps=heaps)
        scopes = ({self.family.names[0]: Name(name)} for name in family.names)
        where = None if self.where is None else _all([substitute(self.where, scope) for scope in scopes])
        return Question(family, self.low * heaps, self.high * heaps, where, self.factors * heaps, *self[5:])

    def order(self, position: Part) -> tuple[int, Part]:
        """Positions are listed outwards from the corner of the box, and then in dictionary order."""
        return max(x - least for x, least in zip(position, self.low, strict=True)), position


def _all(tests: list[Expr]) -> Expr | None:
    return None if not tests else tests[0] if len(tests) == 1 else Op("and", tuple(tests))
