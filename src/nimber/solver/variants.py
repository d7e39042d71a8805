"""One game under many values of its parameters, where these are data that change from case to case."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.game import Parameters, Part, Parts, Ruleset
from nimber.model.oracle import Oracle
from nimber.rules.binding import bind, sequence_names
from nimber.rules.evaluator import TreeGame, evaluate, tree_of
from nimber.rules.tree import Rule

if TYPE_CHECKING:
    from nimber.discovery.symbolic import Region
    from nimber.laws.law import ProvedLaw

FEW_SETTINGS, _SMALL = 16, 1000
"""Up to this many settings, on numbers up to this size, solving each costs less than a law for all."""
_MOST_LAWS, _FEW_HEAPS = 12, 3

_SHARED = ("written", "name", "parameters", "misere", "signed", "names", "rest", "letters", "has_goals", "may_split")
"""What a `TreeGame` holds that no value of a parameter changes."""


class _Instance(TreeGame):
    """`general` with values for its other parameters. They enter the rule only if the rule is needed."""

    def __init__(self, general: TreeGame, params: Parameters, where: Callable[[Part], Any] | None) -> None:
        vars(self).update({name: getattr(general, name) for name in _SHARED})
        self.params, self.unset = {**general.params, **params}, ()
        if where is not None:
            values = tuple(params.values())
            self._where = lambda part: where(values + part)
        elif general.rule.where is None:
            self._where = None

    @cached_property
    def rule(self) -> Rule:  # type: ignore[override]
        return bind(self.written, self.params)


class Variants:
    """`game` with any values for the parameters in `names`. A theorem, or one proved law, serves them all."""

    def __init__(self, rules: Ruleset, names: Sequence[str], theorem: Callable[[Ruleset], Oracle] | None) -> None:
        self._rules, self._names, self._theorem = rules, tuple(names), theorem
        self._general: TreeGame | None = None
        self._where: Callable[[Part], Any] | None = None
        if names and rules.on is None:
            tree = tree_of(rules.with_params(dict.fromkeys(names, 1)))
            if tree is not None and sequence_names(tree.written).isdisjoint(names):
                fixed = {name: value for name, value in tree.params.items() if name not in names}
                self._general = TreeGame(tree.written, tree.name, fixed, misere=tree.misere, signed=tree.signed)
                if (where := self._general.rule.where) is not None:
                    self._where = evaluate(where, (*names, *tree.names), tree.rest, word=tree.letters is not None)
        self._laws: dict[tuple[int, int, bool, Region], ProvedLaw | None] = {}
        self._made = 0

    def new_rules(self, values: Part) -> Ruleset:
        """The game with these values for the parameters in `names`."""
        rules, params = self._rules, dict(zip(self._names, values, strict=True))
        if params:
            if self._general is None or not all(type(value) is int for value in values):
                rules = rules.with_params(params)
            else:
                rules = _Instance(self._general, params, self._where)
            if self._theorem is not None:
                rules.oracles = (self._theorem(rules),)
        self._made += 1
        return rules

    def prepare(self, rules: Ruleset, parts: Parts, *, grundy: bool) -> None:
        """Give `rules`, which came from `new_rules`, the law for all values that covers `parts`, once that pays."""
        if self._general is None or self._theorem is not None or not parts:
            return
        params = rules.params
        if not all(type(params[name]) is int and params[name] >= 0 for name in self._names):
            return
        numbers = [*map(params.get, self._names), *(x for part in parts for x in part)]
        small = self._made <= FEW_SETTINGS and all(isinstance(x, int) and x <= _SMALL for x in numbers)
        if small and not self._laws:
            return
        from nimber.discovery.symbolic import region_of
        from nimber.solver.finding import may_have_a_periodic_quotient

        is_law_unlikely = len(parts) > _FEW_HEAPS or (len(parts) > 1 and self._made <= FEW_SETTINGS)
        if is_law_unlikely and not self._rules.laws and may_have_a_periodic_quotient(rules):
            return  # Each setting is soon settled by itself.
        grundy = rules.algebra.has_grundy and (grundy or len(parts) > 1)
        parts = rules.algebra.summands(parts)[0]
        for region in ((), region_of(params, self._names)):
            if (key := (len(parts), len(parts[0]), grundy, region)) not in self._laws:
                if small or len(self._laws) >= _MOST_LAWS:
                    return
                self._laws[key] = self._law(region, parts, grundy=grundy)
            if (law := self._laws[key]) is not None:
                rules.oracles = (law.oracle(rules),)
                return

    def _law(self, region: Region, parts: Parts, *, grundy: bool) -> ProvedLaw | None:
        from nimber.discovery.symbolic import restricted
        from nimber.laws.law import ProvedLaw
        from nimber.solver.finders import half_of_the_work
        from nimber.solver.finding import find_law, statement_for
        from nimber.solver.supplied import supplied_law

        assert self._general is not None
        general = restricted(self._general, region)
        general.laws = self._rules.laws  # The user may have supplied the law for all values.
        with suppress(InputError), current().share(half_of_the_work() / 2):  # The rule may fail for small values.
            if (for_values := statement_for(general, parts, grundy=True)) and (law := supplied_law(for_values)):
                return law
            if (statement := statement_for(general, parts, grundy=grundy)) is not None:
                found = find_law(statement, proof_only=True)
                return found if isinstance(found, ProvedLaw) else None
        return None
