"""The flat form of a rule, which the compiler and the prover read: integer loops, guards and targets.

It has the moves of the rule, in any order, and raises an error wherever the rule does.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from nimber.model.game import Ruleset
from nimber.rules import unroll
from nimber.rules.evaluator import tree_of
from nimber.rules.items import Items, NotFlat, Scope, Value, leaves, number, sequence
from nimber.rules.scalars import conjuncts, is_total, replaced, scalar
from nimber.rules.tree import FALSE, TRUE, Expr, For, Goal, If, Name, Num, Op, Rule, Step

_MAX_CLAUSES = 20_000
_MAX_ARITY = 256  # A clause for each coordinate, each with a whole target, grows as the square.
_SAME_ITEMS = ("reversed", "sorted", "set", "tuple")
"""A loop over one of these gives the same moves as a loop over its argument."""


class Loop(NamedTuple):
    """`for name in low..high`. The name starts with `$`, so it hides no coordinate or parameter."""

    name: str
    low: Expr
    high: Expr


class FlatClause(NamedTuple):
    steps: tuple[Loop | If, ...]
    parts: tuple[tuple[Expr, ...], ...]

    @property
    def loops(self) -> list[Loop]:
        return [step for step in self.steps if isinstance(step, Loop)]

    @property
    def guards(self) -> list[Expr]:
        return [step.test for step in self.steps if isinstance(step, If)]

    def blocks(self) -> Iterator[Loop | If]:
        """The steps, with each run of guards as one. Python refuses source that is indented 100 times."""
        for are_guards, run in groupby(self.steps, key=lambda step: isinstance(step, If)):
            if are_guards:
                yield If(scalar("and", *FlatClause(tuple(run), ()).guards))
            else:
                yield from run

    def expressions(self) -> Iterator[Expr]:
        for step in self.steps:
            yield from (step.low, step.high) if isinstance(step, Loop) else (step.test,)
        for part in self.parts:
            yield from part

    def replaced(self, values: Mapping[str, Expr]) -> FlatClause:
        """The clause with `values` in place of some names, simplified."""
        steps = (
            Loop(step.name, replaced(step.low, values), replaced(step.high, values))
            if isinstance(step, Loop)
            else If(replaced(step.test, values))
            for step in self.steps
        )
        return FlatClause(tuple(steps), tuple(tuple(replaced(x, values) for x in part) for part in self.parts))

    def unrolled(self, name: str, first: int, last: int) -> Iterator[FlatClause]:
        """A clause for each turn from `first` to `last` of the loop over `name`, whose bounds become guards."""
        steps: list[Loop | If] = []
        for step in self.steps:
            if isinstance(step, Loop) and step.name == name:
                steps += If(scalar("<=", step.low, Name(name))), If(scalar("<=", Name(name), step.high))
            else:
                steps.append(step)
        for turn in range(first, last + 1):
            clause = FlatClause(tuple(steps), self.parts).replaced({name: Num(turn)})
            if FALSE not in clause.guards:
                kept = (step for step in clause.steps if not (isinstance(step, If) and isinstance(step.test, Num)))
                yield FlatClause(tuple(kept), clause.parts)


class FlatRule(NamedTuple):
    """Every expression is made of `SCALAR_OPS`. A free name that is not in `names` is a parameter."""

    names: tuple[str, ...]
    where: Expr | None
    clauses: tuple[FlatClause, ...]
    goals: tuple[Goal, ...]

    @property
    def splits(self) -> bool:
        return any(len(clause.parts) > 1 for clause in self.clauses)

    def tests(self) -> list[Expr]:
        """The expressions that are about one position: `where` and the goals."""
        return [*([] if self.where is None else [self.where]), *(goal.test for goal in self.goals)]


def flat_rule(game: Ruleset, arity: int | None = None) -> FlatRule | None:
    """The flat form of `game` on parts of `arity` coordinates, or None if it has none."""
    tree = tree_of(game)
    if tree is None or game.signed or game.on is not None or (arity is None and game.rest is not None):
        return None
    return flatten(tree.rule, len(game.names) if arity is None else arity)


@lru_cache(maxsize=64)
def flatten(rule: Rule, arity: int) -> FlatRule | None:
    if arity > _MAX_ARITY:
        return None
    names, scope = rule.names, {}
    if rule.rest is not None:
        extra = [f"{rule.rest}[{i}]" for i in range(arity - len(names))]
        names, scope = (*names, *extra), {rule.rest: Items.of([Name(name) for name in extra])}
    clauses: list[FlatClause] = []
    try:
        for clause in rule.clauses:
            for steps, inner in _expand(clause.steps, clause.target, (), scope):
                clauses.append(FlatClause(steps, _parts(inner, arity, variadic=rule.rest is not None)))
                if len(clauses) > _MAX_CLAUSES:
                    return None
        where = None if rule.where is None else unroll.test(rule.where, scope)
        goals = tuple(Goal(goal.wins, unroll.test(goal.test, scope)) for goal in rule.goals)
    except (NotFlat, RecursionError):
        return None
    return FlatRule(names, where, tuple(clauses), goals)


def flat_expr(expr: Expr, scope: Scope | None = None) -> Expr | None:
    """A formula in `SCALAR_OPS`, or None."""
    try:
        return number(unroll.unroll(expr, scope or {}))
    except (NotFlat, RecursionError):
        return None


def _parts(target: Value, arity: int, *, variadic: bool) -> tuple[tuple[Expr, ...], ...]:
    is_sum = isinstance(target, Items) and target.is_list
    parts = []
    for part in sequence(target).values if is_sum else [target]:
        coordinates = part.values if isinstance(part, Items) else [part]
        if len(coordinates) != arity or (part.is_list if isinstance(part, Items) else is_sum and variadic):
            raise NotFlat
        parts.append(tuple(map(number, coordinates)))
    return tuple(parts)


_Done = tuple[Loop | If, ...]


def _expand(steps: Sequence[Step], target: Expr, done: _Done, scope: Scope) -> list[tuple[_Done, Value]]:
    """The flat steps and the target of each clause that the remaining `steps` give."""
    if not steps:
        return [(done, unroll.unroll(target, scope))]
    step, rest = steps[0], steps[1:]
    if isinstance(step, If):
        guarded = _guard(done, unroll.test(step.test, scope))
        return _ended(done) if guarded is None else _expand(rest, target, guarded, scope)

    def turns(ways: Sequence[tuple[_Done | None, Value]]) -> list[tuple[_Done, Value]]:
        found: list[tuple[_Done, Value]] = []
        for before, value in ways:
            if before is not None:
                found += _expand(rest, target, before, unroll.bound(step, value, scope))
            if len(found) > _MAX_CLAUSES:
                raise NotFlat
        return found or _ended(done)

    try:
        return turns(_as_loops(step, done, scope))
    except NotFlat:  # The values are not a range, or the body needs each of them as a constant.
        items = sequence(unroll.unroll(step.values, scope))
    risky = [leaf for leaf in leaves(items) if not is_total(leaf)]
    if len(risky) > 8 or (risky and any(guard != TRUE for guard, _ in items.guarded)):
        raise NotFlat
    done = (*done, *(If(Op("==", (leaf, leaf))) for leaf in risky))  # Keeps their errors, used or not.
    return turns([(_guard(done, guard), value) for guard, value in items.guarded])


def _ended(done: _Done) -> list[tuple[_Done, Value]]:
    """No clause is left, which is the whole truth only if the steps so far cannot raise an error."""
    if not all(map(is_total, FlatClause(done, ()).expressions())):
        raise NotFlat
    return []


def _guard(done: _Done, test: Expr) -> _Done | None:
    """The steps with one more guard, or None if it never holds."""
    if isinstance(test, Num):
        return done if test.value else None
    return (*done, *map(If, conjuncts(test)))


def _as_loops(step: For, done: _Done, scope: Scope) -> list[tuple[_Done | None, Value]]:
    """The step as one or two integer loops, each with the value of the step's name."""
    values = step.values
    while isinstance(values, Op) and values.op in _SAME_ITEMS and len(values.args) == 1:
        values = values.args[0]
    if not isinstance(values, Op) or values.op not in ("..", "range", "divisors", "bits"):
        raise NotFlat
    args = [number(unroll.unroll(arg, scope)) for arg in values.args]
    k = Name(f"${sum(isinstance(s, Loop) for s in done)}")

    def loop(low: Expr | int, high: Expr, *guards: Expr) -> _Done:
        return (*done, Loop(k.id, Num(low) if isinstance(low, int) else low, high), *map(If, guards))

    match values.op, args:
        case "..", [low, high]:
            return [(loop(low, high), k)]
        case "range", [stop]:
            return [(loop(0, scalar("-", stop, 1)), k)]
        case "range", [start, stop]:
            return [(loop(start, scalar("-", stop, 1)), k)]
        case "range", [start, stop, Num(stride)] if stride != 0:
            last = scalar("//", scalar("-", scalar("-", stop, start), 1 if stride > 0 else -1), stride)
            return [(loop(0, last), scalar("+", start, scalar("*", stride, k)))]
        case "divisors", [n]:
            small = loop(1, scalar("isqrt", n), scalar("==", scalar("%", n, k), 0))
            return [(small, k), (small, scalar("//", n, k))]
        case "bits", [m]:
            return [(loop(0, scalar("-", scalar("bit_length", m), 1), scalar("&", scalar(">>", m, k), 1)), k)]
    raise NotFlat
