"""Answers from a table that reaches up to the position asked about."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod
from typing import TYPE_CHECKING

from nimber.model import limits
from nimber.model.algebra import XOR
from nimber.model.budget import OutOfBudget, OutOfWork, current
from nimber.model.game import OUTCOMES, Move, Outcome, Part, Parts, Ruleset
from nimber.model.oracle import Declined, Oracle, only
from nimber.model.phrases import phrase

if TYPE_CHECKING:
    from nimber.engines.boxes import BoxFiller
    from nimber.engines.compiled import Values

_LONGEST_SIDE = 1 << 40
_MOST_OVERESTIMATE = 20


class TableOracle(Oracle):
    basis = "search"

    def __init__(self, game: Ruleset) -> None:
        super().__init__(game)
        self._tables: dict[tuple[int, bool], Values] = {}
        self._refused = False

    def cost(self, parts: Parts) -> float:
        if len(parts) != 1 or self._holds(part := parts[0], grundy=True) or self._holds(part, grundy=False):
            return 0.0  # It answers, or declines, at once.
        try:
            return 1 + self._filler(part, grundy=False).estimate([x + 1 for x in part])
        except Declined:
            return 0.0

    def is_too_slow(self, seconds: float) -> bool:
        return seconds > _MOST_OVERESTIMATE * current().work_left

    def _filler(self, part: Part, *, grundy: bool) -> BoxFiller:
        in_reach = 0 < len(part) <= limits.COORDINATES and all(type(x) is int and 0 <= x < _LONGEST_SIDE for x in part)
        if self._refused or not in_reach or not self.game.takes(len(part)):
            raise Declined
        from nimber.engines.boxes import BoxFiller
        from nimber.rules.family import Family

        return BoxFiller(Family(self.game, arity=len(part)), grundy=grundy)

    def _holds(self, part: Part, *, grundy: bool) -> bool:
        table = self._tables.get((len(part), grundy))
        return table is not None and all(
            type(x) is int and 0 <= x < size for x, size in zip(part, table.shape, strict=True)
        )

    def _value(self, part: Part, *, grundy: bool) -> int:
        grundy = grundy or self._holds(part, grundy=True)
        if not self._holds(part, grundy=grundy):
            self._tables[len(part), grundy] = self._larger_table(part, grundy=grundy)
        return int(self._tables[len(part), grundy][part])

    def _larger_table(self, part: Part, *, grundy: bool) -> Values:
        filler, old = self._filler(part, grundy=grundy), self._tables.get((len(part), grundy))
        sizes = (0,) * len(part) if old is None else old.shape
        box = [size if x < size else max(x + 1, size + size // 2) for x, size in zip(part, sizes, strict=True)]
        budget, seconds = current(), filler.estimate(box)
        if not budget.fits(prod(box) * (4 if grundy else 1)):
            raise Declined(phrase("a table up to the position does not fit the memory budget"))
        if self.is_too_slow(seconds):
            raise Declined(phrase("a table up to the position would take too long"))
        try:
            return filler.by_engine(box)
        except (Declined, OutOfBudget) as error:
            self._refused = not isinstance(error, OutOfWork)  # The next question may have a larger share.
            budget.check()
            raise Declined from None

    def grundy(self, part: Part) -> int:
        return self._value(part, grundy=True)

    def outcome(self, parts: Parts) -> Outcome:
        return OUTCOMES[min(self._value(only(parts), grundy=False), 1)]

    def _sum(self, parts: Parts) -> int:
        return XOR.total(map(self.grundy, parts))

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        self.grundy(part)
        return (result for result in self.game.moves(part) if self._sum(result) == value)

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        self.outcome(parts)
        for result in self.game.moves(parts[0]):
            if self.outcome(result) == "P" if len(result) == 1 else self._sum(result) == 0 and not self.game.misere:
                yield Move(0, result)
