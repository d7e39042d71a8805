"""One game under many values of its parameters, where these are data that change from case to case."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any

from nimber.discovery.symbolic import Region, region_of, restricted
from nimber.model.budget import current, within
from nimber.model.errors import InputError
from nimber.model.game import Parameters, Part, Parts, Ruleset
from nimber.model.oracle import Oracle
from nimber.rules.binding import bind, sequence_names
from nimber.rules.evaluator import TreeGame, evaluate, tree_of
from nimber.rules.tree import Rule
from nimber.solver.solver import Solver

if TYPE_CHECKING:
    from nimber.discovery.law_oracle import LawOracle

_KEPT = 64
"""How many solvers are kept, each with its searches and tables."""
_FEW, _SMALL = 16, 1000
"""Up to this many settings, on numbers up to this size, solving each costs less than a law for all."""
_SECONDS_FOR_LAW = 15.0
_MOST_COORDINATES = 6
_MOST_LAWS = 12

_SHARED = ("written", "name", "parameters", "misere", "signed", "names", "rest", "has_goals", "may_split")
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
        if names:
            tree = tree_of(rules.with_params(dict.fromkeys(names, 1)))
            if tree is not None and sequence_names(tree.written).isdisjoint(names):
                fixed = {name: value for name, value in tree.params.items() if name not in names}
                self._general = TreeGame(tree.written, tree.name, fixed, misere=tree.misere, signed=tree.signed)
                if (where := self._general.rule.where) is not None:
                    self._where = evaluate(where, (*names, *tree.names), tree.rest)
        self._laws: dict[tuple[int, int, bool, Region], LawOracle | None] = {}
        self._made = 0
        self._kept = lru_cache(_KEPT)(self._make)

    def _make(self, values: Part) -> Solver:
        rules, params = self._rules, dict(zip(self._names, values, strict=True))
        if params:
            if self._general is None or not all(type(value) is int for value in values):
                rules = rules.with_params(params)
            else:
                rules = _Instance(self._general, params, self._where)
            if self._theorem is not None:
                rules.oracles = (self._theorem(rules),)
        self._made += 1
        return Solver(rules)

    def at(self, values: Part) -> Solver:
        """The solver for these values of `names`. Its `game` has them as parameters."""
        return self._kept(values)

    def forget(self) -> None:
        """Let go of every search and table."""
        self._kept.cache_clear()

    def prepare(self, rules: Ruleset, parts: Parts, *, grundy: bool) -> None:
        """Give `rules`, which came from `at`, the law for all values that covers `parts`, once that pays."""
        if self._general is None or self._theorem is not None or not parts:
            return
        params = rules.params
        if not all(type(params[name]) is int and params[name] >= 0 for name in self._names):
            return
        together = len(parts) > 1 and not rules.adds_by_xor
        shape = len(parts) if together else 1, len(parts[0]), rules.adds_by_xor and (grundy or len(parts) > 1)
        for narrow in (False, True):
            key = (*shape, region_of(params, self._names) if narrow else ())
            if key not in self._laws:
                numbers = [*map(params.get, self._names), *(x for part in parts for x in part)]
                small = all(isinstance(x, int) and x <= _SMALL for x in numbers)
                if (small and self._made <= _FEW) or len(self._laws) >= _MOST_LAWS:
                    return
                seconds = min(current().work_left / 4, _SECONDS_FOR_LAW)
                self._laws[key] = within(seconds, partial(self._law, rules, *key))
            if (law := self._laws[key]) is not None:
                self._laws[key] = law = copy(law)  # A copy of the latest keeps what the oracle has worked out.
                law.turn_to(rules)
                rules.oracles = (law,)
                return

    def _law(self, rules: Ruleset, heaps: int, arity: int, grundy: bool, region: Region) -> LawOracle | None:
        from nimber.discovery.families import Derivation
        from nimber.discovery.guessing import Guessing
        from nimber.discovery.law_oracle import LawOracle
        from nimber.discovery.subject import Subject
        from nimber.rules.family import Family

        assert self._general is not None
        general = restricted(self._general, region)
        if (law := self._rules.laws.get("supplied")) and law.symbolic == self._general.unset and heaps == 1:
            base, certificate = law._base, law._finding.certificate
            if base and certificate and certificate.grundy >= grundy and len(base.family.names) == arity:
                return LawOracle(rules, base, certificate)
        if heaps * arity > _MOST_COORDINATES:
            return None
        with suppress(InputError):  # The rule may fail for small values that the data do not hold.
            family = Family(general, heaps=heaps) if heaps > 1 else Family(general, arity=arity)
            base = Derivation(Subject(family, grundy=grundy)).base
            if base is not None and (guessing := Guessing(base, name=False)).provable:
                certificate = guessing.run().certificate
                return None if certificate is None else LawOracle(rules, base, certificate)
        return None
