"""The interval analysis. It shows where machine integers compute what the evaluator would."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import isqrt
from random import Random

from nimber.arith.intervals import Interval
from nimber.rules.flat import FlatClause, FlatRule, Loop
from nimber.rules.functions import NATURAL_ARGUMENTS, OPERATORS
from nimber.rules.scalars import operands, scalar
from nimber.rules.tree import Expr, If, Name, Num, Op, free_names, walk

_LIMIT = 1 << 62
_SAMPLED_CELLS = 32
_SLOW = NATURAL_ARGUMENTS | {"**"}


class TooWide(Exception):
    """A value might not fit in 64 bits."""


def without_far_bounds(rule: FlatRule) -> FlatRule:
    """`rule` with `min(10**20, n)` as `n` in the ends of its loops. It is the same wherever `Ranges` accepts it."""

    def near(bound: Expr, joiner: str, sign: int) -> Expr:
        ends = [end for end in operands(bound, joiner) if not (isinstance(end, Num) and sign * end.value >= _LIMIT)]
        return scalar(joiner, *ends) if ends else bound

    def step(old: Loop | If) -> Loop | If:
        return Loop(old.name, near(old.low, "max", -1), near(old.high, "min", 1)) if isinstance(old, Loop) else old

    return rule._replace(clauses=tuple(c._replace(steps=tuple(map(step, c.steps))) for c in rule.clauses))


class Intervals:
    """Bounds on flat expressions. `may_fail` is False while none that it has seen can raise an error."""

    may_fail = False

    def of(self, expr: Expr, scope: Mapping[str, Interval]) -> Interval:
        if isinstance(expr, Num):
            return self.fitted(expr.value, expr.value)
        if isinstance(expr, Name):
            return self.fitted(*scope[expr.id])
        assert isinstance(expr, Op)
        return self.fitted(*self.applied(expr.op, [self.of(arg, scope) for arg in expr.args]))

    def turns(self, loop: Loop, scope: Mapping[str, Interval]) -> Interval:
        low, high = self.of(loop.low, scope)[0], self.of(loop.high, scope)[1]
        return low, max(low, high)

    def applied(self, name: str, args: list[Interval]) -> Interval:
        """Bounds on the true value of an operator, wherever it has one."""
        row = OPERATORS[name]
        assert row.bounds is not None
        self.may_fail |= row.divides and args[-1][0] <= 0 <= args[-1][1]
        for place, floor in enumerate(row.floors):
            if floor is not None and args[place][0] < floor:
                self.may_fail, args[place] = True, (floor, max(args[place][1], floor))
        return row.bounds(*args)

    def fitted(self, low: int, high: int) -> Interval:
        """What becomes of an interval in the target's integers."""
        return low, high


def usual_moves(rule: FlatRule, shape: Sequence[int]) -> float:
    """The mean number of targets at a fixed sample of cells. The worst cell may have a hundred times as many."""
    intervals, chance, total = Intervals(), Random(0), 0
    for _ in range(_SAMPLED_CELLS):
        cell = [chance.randrange(size) for size in shape]
        for clause in rule.clauses:
            scope, trips = {name: (x, x) for name, x in zip(rule.names, cell, strict=True)}, 1
            for loop in clause.loops:
                low, high = scope[loop.name] = intervals.turns(loop, scope)
                trips *= high - low + 1
            total += trips
    return total / _SAMPLED_CELLS


class Ranges(Intervals):
    """The ranges of a rule's expressions when coordinate i lies in `0..shape[i]-1`.

    It raises `TooWide` unless they all fit in 64 bits. `moves` bounds the number of targets of one position.
    `weight` is roughly the steps that the slowest function inside a loop takes.
    """

    def __init__(self, rule: FlatRule, shape: Sequence[int]) -> None:
        self.box = {name: (0, size - 1) for name, size in zip(rule.names, shape, strict=True)}
        self.weight = 1
        for test in rule.tests():
            self.of(test, self.box)
        self.trips = [self._clause(clause) for clause in rule.clauses]
        self.moves = sum(self.trips)

    def scope(self, clause: FlatClause) -> dict[str, Interval]:
        scope = dict(self.box)
        for loop in clause.loops:
            scope[loop.name] = self.turns(loop, scope)
        return scope

    def _clause(self, clause: FlatClause) -> int:
        scope, trips = self.scope(clause), 1
        for expr in clause.expressions():
            self.of(expr, scope)
            for node in walk(expr) if clause.loops else ():
                if isinstance(node, Op) and node.op in _SLOW and not free_names(node) <= self.box.keys():
                    divisors = isqrt(max(self.of(node.args[0], scope)[1], 0)) if node.op == "is_prime" else 0
                    self.weight = max(self.weight, 16, divisors // 16)
        for step in clause.steps:
            if isinstance(step, Loop):
                trips *= scope[step.name][1] - scope[step.name][0] + 1
        return trips

    def applied(self, name: str, args: list[Interval]) -> Interval:
        if (ceiling := OPERATORS[name].ceiling) is not None and args[-1][1] > ceiling:
            raise TooWide
        return super().applied(name, args)

    def fitted(self, low: int, high: int) -> Interval:
        if not -_LIMIT < low <= high < _LIMIT:
            raise TooWide
        return low, high
