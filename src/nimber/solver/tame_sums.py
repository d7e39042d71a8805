"""Misère sums in which every part in reach is tame: they add as positions of Nim do, whatever their quotient's size."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from nimber.model.budget import OutOfBudget, OutOfTime, current, work_to_share
from nimber.model.errors import InputError, UndecidedError
from nimber.model.game import Parts, Ruleset
from nimber.model.oracle import BASES, Answered, Basis, Declined, NoGrundyValue, Oracle
from nimber.solver.quotients import cost_beside_laws, has_sums

if TYPE_CHECKING:
    from nimber.solver.genus.finder import TameFinder
    from nimber.solver.genus.theorems import Solvers

T = TypeVar("T")

_SHORT_TURN, _LONG_SHARE = 1.0, 0.25


class TameSums:
    """What its two turns share. Work that has led to nothing is taken off the next turn."""

    def __init__(self, game: Ruleset, solver_for: Solvers) -> None:
        self.game, self._solver_for = game, solver_for
        self._bases: set[Basis] = {"theorem"}
        self._wasted = 0.0
        self._is_hopeless = False

    @cached_property
    def _finder(self) -> TameFinder:
        from nimber.solver.genus.finder import TameFinder

        return TameFinder(self.game, self._bases, self._solver_for)

    def oracle_for(self, parts: Parts, seconds: float) -> Oracle:
        """Raises `Declined`. After a wild part, it tries no other."""
        if self._is_hopeless or self._wasted >= seconds or not has_sums(self.game, parts):
            raise Declined
        from nimber.solver.genus.oracle import GenusOracle

        budget = current()
        before = budget.work_done
        try:
            with budget.share(seconds - self._wasted):
                self._finder.genus(parts)
        except OutOfTime:
            raise
        except (Declined, NoGrundyValue, InputError, UndecidedError) as failure:
            budget.check()
            self._wasted += budget.work_done - before
            self._is_hopeless = not isinstance(failure, OutOfBudget)
            raise Declined from None
        oracle = GenusOracle(self.game, self._finder)
        oracle.basis = max(self._bases, key=BASES.index)
        return oracle


class TameTurn(Oracle):
    """The short turn is enough for parts that a theorem covers."""

    basis = "theorem"

    def __init__(self, sums: TameSums, *, is_long: bool) -> None:
        super().__init__(sums.game)
        self._sums, self._is_long = sums, is_long

    def cost(self, parts: Parts) -> float:
        return cost_beside_laws(self.game, parts)

    def answer(self, question: Callable[[Oracle], T], parts: Parts, *, grundy: bool) -> Answered[T]:
        seconds = _LONG_SHARE * work_to_share()
        oracle = self._sums.oracle_for(parts, seconds if self._is_long else min(_SHORT_TURN, seconds / 2))
        return oracle.answer(question, parts, grundy=grundy)
