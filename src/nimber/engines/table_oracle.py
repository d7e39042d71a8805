"""Answers from a compiled table that reaches up to the position asked about."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from math import prod
from operator import xor
from typing import TYPE_CHECKING

from nimber.model.budget import OutOfBudget, current
from nimber.model.game import OUTCOMES, Move, Outcome, Part, Parts, Ruleset
from nimber.model.oracle import Declined, Oracle, only

if TYPE_CHECKING:
    from nimber.engines.compiled import Values


class TableOracle(Oracle):
    basis = "search"

    def __init__(self, game: Ruleset) -> None:
        super().__init__(game)
        self._tables: dict[tuple[int, bool], Values] = {}
        self._refused = False

    def cost(self, parts: Parts) -> float:
        return sum(map(self._cost, parts))

    def _cost(self, part: Part) -> float:
        if self._holds(part, True) or self._holds(part, False) or not self._may_fill(part):
            return 0.0  # It answers, or declines, at once.
        from nimber.engines.compiled import estimate

        try:
            return 1 + estimate(self.game, [x + 1 for x in part], grundy=False)
        except Declined:
            return 0.0

    def _may_fill(self, part: Part) -> bool:
        return not self._refused and all(type(x) is int and 0 <= x < 1 << 40 for x in part)

    def _holds(self, part: Part, grundy: bool) -> bool:
        table = self._tables.get((len(part), grundy))
        return table is not None and all(
            type(x) is int and 0 <= x < size for x, size in zip(part, table.shape, strict=True)
        )

    def _value(self, part: Part, *, grundy: bool) -> int:
        grundy = grundy or self._holds(part, True)
        if not self._holds(part, grundy):
            self._fill(part, grundy)
        return int(self._tables[len(part), grundy][part])

    def _fill(self, part: Part, grundy: bool) -> None:
        if not self._may_fill(part):
            raise Declined
        from nimber.engines.compiled import compiled_table, estimate

        old = self._tables.get((len(part), grundy))
        sizes = (0,) * len(part) if old is None else old.shape
        box = [size if x < size else max(x + 1, size + size // 2) for x, size in zip(part, sizes, strict=True)]
        budget, seconds = current(), estimate(self.game, box, grundy=grundy)
        if not budget.fits(prod(box) * (4 if grundy else 1)):
            raise Declined("a table up to the position does not fit the memory budget")
        if seconds > 20 * budget.work_left:
            raise Declined("a table up to the position would take too long")
        try:
            self._tables[len(part), grundy] = compiled_table(self.game, box, grundy=grundy)
        except (Declined, OutOfBudget):
            self._refused = True
            budget.check()
            raise Declined from None

    def grundy(self, part: Part) -> int:
        return self._value(part, grundy=True)

    def outcome(self, parts: Parts) -> Outcome:
        return OUTCOMES[min(self._value(only(parts), grundy=False), 1)]

    def _sum(self, parts: Parts) -> int:
        return reduce(xor, map(self.grundy, parts), 0)

    def moves_to(self, part: Part, value: int) -> Iterator[Parts]:
        self.grundy(part)
        return (result for result in self.game.moves(part) if self._sum(result) == value)

    def winning_moves(self, parts: Parts) -> Iterator[Move]:
        self.outcome(parts)
        for result in self.game.moves(parts[0]):
            if self.outcome(result) == "P" if len(result) == 1 else self._sum(result) == 0 and not self.game.misere:
                yield Move(0, result)
