"""The cases of an input format as positions of one game, whose parameters may change from case to case."""

from __future__ import annotations

from copy import copy
from functools import lru_cache
from typing import TYPE_CHECKING

from nimber.formats.binding import Binding, bind, shared_parameter
from nimber.formats.schema import Case, Schema, every_field
from nimber.model.errors import InputError
from nimber.model.game import Part, Parts, Ruleset
from nimber.model.phrases import phrase
from nimber.positions.naming import entry_of
from nimber.positions.setup import Setup
from nimber.positions.solution import solver_for
from nimber.rules.binding import sequence_names
from nimber.rules.evaluator import tree_of
from nimber.rules.list_family import ListFamily
from nimber.rules.tree import parameters
from nimber.solver.list_finder import bits_of, list_law
from nimber.solver.solver import Solver
from nimber.solver.variants import FEW_SETTINGS, Variants

if TYPE_CHECKING:
    from nimber.laws.lists import ProvedList

_KEPT = 64
"""How many solvers are kept, each with its searches and tables."""
_SMALL_LIST = 16
"""The bits of a list that is searched sooner than a law is found."""


def is_a_default(rules: Ruleset, name: str) -> bool:
    """Whether the parameter has only the value that its Python function suggests, which an input may replace."""
    from nimber.rules.function_game import FunctionGame

    defaults = rules.called.defaults if isinstance(rules, FunctionGame) else {}
    return name in defaults and rules.params[name] == defaults[name]


def binding_for(game: Setup, schema: Schema) -> Binding:
    """Coordinates go by the names of `--start`, or else by the game's. Fewer may name a catalogue opening."""
    rules, header = game.rules, game.header
    fewest = len(game.openings.names) if game.start is None and game.opening is not None else None
    binding = bind(schema, header.names, header.rest, rules.parameters, fewest=fewest, letters=header.letters)
    for name in rules.unset:
        if name not in binding.parameters:
            raise InputError(
                phrase(
                    "the parameter {name} has no value: name a field of the input after it, or -p {name}=3", name=name
                )
            )
    if binding.heaps is not None and (tree := tree_of(rules)) is not None:
        counts = {field.name: field.count for field in every_field(schema.fields)}
        for name in set(binding.parameters) - sequence_names(tree.written):
            if counts[name] is not None and counts[name] == counts[binding.heaps]:
                raise shared_parameter(name)
    return binding


class CaseVariants(Variants):
    """The variants of `game` that the cases of `schema` ask for.

    With `list_laws`, a list or a word that is too large to search may be answered from a law for every length.
    """

    def __init__(self, game: Setup, schema: Schema, *, list_laws: bool = False) -> None:
        self._uses_list_laws = list_laws and game.lists is not None
        self._list_laws: dict[bool, ProvedList | None] = {}
        self._game, self.binding, entry = game, binding_for(game, schema), entry_of(game)
        super().__init__(game.rules, self.binding.parameters, entry.theorem if entry else None)
        self._openings = None
        if (
            game.lists is None
            and game.rules.on is None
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
        game, rules = self._game, self.new_rules(values)
        if values:
            game = copy(game)
            game.rules = rules
            vars(game).pop("openings", None)
            vars(game).pop("_shaped_openings", None)
            if game.lists is not None:
                game.lists = ListFamily(rules, start=game.start)
            if self._openings is not None:
                game.openings = copy(self._openings)
                game.openings.game = rules
        return game, solver_for(game, rules) if self._uses_list_laws else Solver(rules)

    def prepare(self, rules: Ruleset, parts: Parts, *, grundy: bool) -> None:
        """One law for every length and all values comes before those for each length."""
        is_one_list = self._uses_list_laws and rules.rest is not None and len(parts) == 1
        if is_one_list and self._general is not None and self._theorem is None:
            if not self._list_laws and self._made <= FEW_SETTINGS and bits_of(parts[0]) <= _SMALL_LIST:
                return
            if grundy not in self._list_laws:
                self._list_laws[grundy] = self._list_law(self._general, grundy and rules.algebra.has_grundy)
            if (law := self._list_laws[grundy]) is not None:
                rules.oracles = rules.oracles or (law.oracle(rules),)
                return
        super().prepare(rules, parts, grundy=grundy)

    def _list_law(self, general: Ruleset, grundy: bool) -> ProvedList | None:
        from nimber.laws.lists import ProvedList
        from nimber.proof.list_statement import ListStatement
        from nimber.solver.supplied import supplied_law

        general.laws = self._rules.laws  # The user may have supplied the law for all values.
        family = ListFamily(general, start=self._game.start)
        of_values = supplied_law(ListStatement(family, grundy=True)) if general.algebra.has_grundy else None
        law = of_values or list_law(ListStatement(family, grundy=grundy))
        return law if isinstance(law, ProvedList) else None

    def forget(self) -> None:
        """Let go of every search and table."""
        self._kept.cache_clear()
