"""What a law is about: a family of positions, with each symbolic parameter as one more coordinate."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, reduce
from math import prod
from operator import xor

import numpy as np

from nimber.discovery.periodic.codes import code_table
from nimber.engines.compiled import fill
from nimber.engines.intervals import Ranges, TooWide
from nimber.engines.search import Search
from nimber.engines.sieve import sieve
from nimber.model.budget import current
from nimber.model.errors import CyclesError, InputError
from nimber.model.game import NO_POSITION, OUTCOMES, P_CELL, cells_of
from nimber.model.oracle import Declined, NoGrundyValue
from nimber.proof.automaton import Array
from nimber.rules.binding import sequence_names
from nimber.rules.evaluator import tree_of
from nimber.rules.family import Family
from nimber.rules.flat import FlatClause, FlatRule, Loop, flat_rule
from nimber.rules.linear import ONE, facts_of
from nimber.rules.scalars import conjuncts, replaced, scalar
from nimber.rules.tighten import tightened
from nimber.rules.tree import Expr, Goal, If, Name

_SHORT_SIDE = 64
_FEW_CELLS, _FEW_TURNS = 1024, 8192
_FIRST_SIDE = (128, 24, 12, 8, 4)


class Subject:
    def __init__(self, family: Family, *, grundy: bool) -> None:
        game = family.game
        if grundy and not game.adds_by_xor:
            raise InputError(f"there are no Grundy values {'in misère play' if game.misere else 'with goals'}")
        if (tree := tree_of(game)) is not None and (lists := sequence_names(tree.rule).intersection(game.unset)):
            raise InputError(f"the parameter {min(lists)} is a sequence, so it needs a value: -p {min(lists)}=1,3,4")
        if clash := set(family.names).intersection(game.unset):
            raise InputError(f"{min(clash)} names both a coordinate of --start and a parameter")
        self.family, self.grundy, self.misere = family, grundy, game.misere
        self.parameters = game.unset
        self.names = (*family.names, *game.unset)
        self._sparse = False

    @cached_property
    def rule(self) -> FlatRule | None:
        """The flat rule over `names`, where the family has one."""
        family = self.family
        rule = None if family.opening is not None else flat_rule(family.game, family.arity)
        if rule is not None and family.heaps is not None:
            rule = _side_by_side(rule, family.names)
        if rule is None:
            return None
        kept = tuple(map(Name, self.parameters))
        clauses = tuple(clause._replace(parts=tuple(part + kept for part in clause.parts)) for clause in rule.clauses)
        return rule._replace(names=self.names, clauses=clauses)

    @cached_property
    def sides(self) -> dict[int, int]:
        """For each axis that `where` keeps short, the size that holds all of it."""
        where = None if self.rule is None else self.rule.where
        forms = [] if where is None else [form for test in conjuncts(where) for form in facts_of(test)]
        tops: dict[Expr, int] = {ONE: 1}
        for _ in self.names:
            for form in forms:
                if all(
                    term in tops if factor > 0 else isinstance(term, Name) or term == ONE
                    for term, factor in form.items()
                ):
                    room = sum(tops[term] * factor for term, factor in form.items() if factor > 0 or term == ONE)
                    for term, factor in form.items():
                        if factor < 0 and term != ONE:
                            tops[term] = min(max(room // -factor, 0), tops.get(term, _SHORT_SIDE))
        found = {axis: tops.get(Name(name), _SHORT_SIDE) + 1 for axis, name in enumerate(self.names)}
        return {axis: size for axis, size in found.items() if size <= _SHORT_SIDE}

    def boxes(self) -> Iterator[tuple[int, ...]]:
        """Ever larger boxes. A parameter grows more slowly than a coordinate, as periods depend on it."""
        coordinates = [axis for axis in range(len(self.family.names)) if axis not in self.sides]
        count = len(coordinates)
        side = _FIRST_SIDE[min(count, len(_FIRST_SIDE)) - 1] if count < 8 else 2
        side //= 2 if count == 1 and (self.sides or self.parameters) else 1
        for stage in range(40):
            few = max(3, int((10 if len(self.parameters) < 2 else 7 if len(self.parameters) < 4 else 3) * 1.5**stage))
            yield tuple(self.sides.get(axis, side if axis in coordinates else few) for axis in range(len(self.names)))
            if len(self.sides) == len(self.names):
                return
            side = side * 4 if count == 1 and not self.parameters else side * 2 if count < 5 or side < 8 else side + 4

    def table(self, box: Sequence[int]) -> Array:
        """Outcomes or Grundy values, as `nimber table` codes them."""
        current().reserve(32 * prod(box), "the table")
        values = self._by_code(box[0]) if self.family.plain and len(box) == 1 else None
        if values is None and self.rule is not None:
            if not self.grundy:
                with suppress(Declined, TooWide):
                    values = self._sieved(self.rule, box)
            if values is None:
                with suppress(Declined):
                    values = fill(self.rule, box, grundy=self.grundy, misere=self.misere)
        values = self._searched(box) if values is None else values
        self._sparse = 6 * int(np.count_nonzero(values == P_CELL)) < values.size
        return values

    def _by_code(self, count: int) -> Array | None:
        values = code_table(self.family.game, count)
        return values if values is None or self.grundy else np.minimum(values, 1)

    def _sieved(self, rule: FlatRule, box: Sequence[int]) -> Array | None:
        """The table by the sieve, where that pays. A small one is done before a kernel could be planned."""
        if prod(box) <= _FEW_CELLS:
            with suppress(Declined, TooWide):
                if Ranges(rule, box).moves <= _FEW_TURNS:
                    return sieve(rule, box, misere=self.misere)
        moves = Ranges(tightened(rule), box).moves
        pays = moves > (12 if self._sparse else 100) and prod(box) * moves > 20_000
        return sieve(tightened(rule), box, misere=self.misere) if pays else None

    def _searched(self, box: Sequence[int]) -> Array:
        values = np.full(box, NO_POSITION, np.int32)
        count, budget = len(self.family.names), current()
        for given in cells_of(box[count:]):
            family = self.family.given(given)
            search = Search(family.game)
            for cell in cells_of(box[:count]):
                budget.tick(16)
                if (parts := family.parts(cell)) is None:
                    continue
                try:
                    found = reduce(xor, map(search.grundy, parts), 0) if self.grundy else search.outcome(parts)
                except NoGrundyValue as cycle:
                    raise CyclesError(f"there are no Grundy values, since {cycle}") from None
                values[cell + given] = found if isinstance(found, int) else OUTCOMES.index(found)
        return values


def _side_by_side(heap: FlatRule, names: Sequence[str]) -> FlatRule | None:
    """Several heaps of a game as one position. A heap that splits or vanishes would change their number."""
    if any(len(clause.parts) != 1 for clause in heap.clauses):
        return None
    scopes = [{heap.names[0]: Name(name)} for name in names]
    clauses = []
    for index, scope in enumerate(scopes):
        for clause in heap.clauses:
            steps = tuple(
                Loop(s.name, replaced(s.low, scope), replaced(s.high, scope))
                if isinstance(s, Loop)
                else If(replaced(s.test, scope))
                for s in clause.steps
            )
            target: list[Expr] = [Name(name) for name in names]
            target[index] = replaced(clause.parts[0][0], scope)
            clauses.append(FlatClause(steps, (tuple(target),)))
    where = None if heap.where is None else scalar("and", *(replaced(heap.where, scope) for scope in scopes))
    goals = tuple(Goal(goal.wins, scalar("or", *(replaced(goal.test, s) for s in scopes))) for goal in heap.goals)
    return FlatRule(tuple(names), where, tuple(clauses), goals)
