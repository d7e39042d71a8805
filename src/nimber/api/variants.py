"""One `Game` under many values of its parameters."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from functools import lru_cache

from nimber.api.game import Game
from nimber.api.naming import rule_for
from nimber.catalog.entry import find
from nimber.model.game import Part
from nimber.rules.tree import parameters
from nimber.solver import variants
from nimber.solver.solver import Solver


class Variants:
    def __init__(self, game: Game, names: Sequence[str]) -> None:
        self._game, spec = game, game._spec
        theorem = find(spec).theorem if isinstance(spec, str) and rule_for(spec) is None else None
        self._solvers = variants.Variants(game._rules, names, theorem)
        self.prepare = self._solvers.prepare
        self._openings = None
        if game._opening is not None and (opening := game._openings.opening) and not parameters(opening):
            self._openings = game._openings
            _ = self._openings._open  # Compiled once, and shared by the copies.
        self.at = lru_cache(64)(self._make)

    def _make(self, values: Part) -> tuple[Game, Solver]:
        game, solver = self._game, self._solvers.at(values)
        if values:
            game = copy(game)
            game._rules = solver.game
            vars(game).pop("_openings", None)
            if self._openings is not None:
                game._openings = copy(self._openings)
                game._openings.game = solver.game
        return game, solver

    def forget(self) -> None:
        self.at.cache_clear()
        self._solvers.forget()
