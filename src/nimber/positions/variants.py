"""The cases of an input format as positions of one game, whose parameters may change from case to case."""

from __future__ import annotations

from copy import copy
from functools import lru_cache

from nimber.formats.schema import Binding, Case, Schema, bind
from nimber.model.errors import InputError
from nimber.model.game import Part
from nimber.positions.naming import entry_of
from nimber.positions.setup import Setup
from nimber.positions.solution import solver_for
from nimber.rules.list_family import ListFamily
from nimber.rules.tree import parameters
from nimber.solver.solver import Solver
from nimber.solver.variants import Variants

_KEPT = 64
"""How many solvers are kept, each with its searches and tables."""


def binding_for(game: Setup, schema: Schema) -> Binding:
    """Coordinates go by the names of `--start`, or else by the game's. Fewer may name a catalogue opening."""
    rules, header = game.rules, game.header
    fewest = len(game.openings.names) if game.start is None and game.opening is not None else None
    binding = bind(schema, header.names, header.rest, rules.parameters, fewest=fewest, letters=header.letters)
    for name in rules.unset:
        if name not in binding.parameters:
            raise InputError(f"the parameter {name} has no value: name a field of the input after it, or -p {name}=3")
    return binding


class CaseVariants(Variants):
    """The variants of `game` that the cases of `schema` ask for.

    With `list_laws`, a list or a word that is too large to search may be answered from a law for every length.
    """

    def __init__(self, game: Setup, schema: Schema, *, list_laws: bool = False) -> None:
        self._list_laws = list_laws
        self._game, self.binding, entry = game, binding_for(game, schema), entry_of(game)
        super().__init__(game.rules, self.binding.parameters, entry.theorem if entry else None)
        self._openings = None
        if (
            game.lists is None
            and game.opening is not None
            and (opening := game.openings.opening)
            and not parameters(opening)
        ):
            self._openings = game.openings
            _ = self._openings._open  # Compiled once, and shared by the copies.
        self._kept = lru_cache(_KEPT)(self._make)

    def at(self, case: Case) -> tuple[Setup, Solver]:
        """The game with the parameters that `case` sets, and its solver."""
        return self._kept(tuple(self.binding.params(case).values()) if self.binding.parameters else ())

    def _make(self, values: Part) -> tuple[Setup, Solver]:
        game = self._game
        if self._list_laws and game.lists is not None and not values:
            return game, solver_for(game, game.rules)
        solver = self.new_solver(values)
        if values:
            game = copy(game)
            game.rules = solver.game
            vars(game).pop("openings", None)
            if game.lists is not None:
                game.lists = ListFamily(solver.game, start=game.start)
            if self._openings is not None:
                game.openings = copy(self._openings)
                game.openings.game = solver.game
        return game, solver

    def forget(self) -> None:
        """Let go of every search and table."""
        self._kept.cache_clear()
