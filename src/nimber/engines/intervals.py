"""Interval arithmetic over a box. It shows that 64-bit code computes what the evaluator would."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product
from math import isqrt

from nimber.rules.flat import FlatClause, FlatRule, Loop
from nimber.rules.functions import NATURAL_ARGUMENTS
from nimber.rules.scalars import operands, scalar
from nimber.rules.tree import COMPARISONS, Expr, If, Name, Num, Op, free_names, walk

Interval = tuple[int, int]
_LIMIT = 1 << 62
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


class Ranges:
    """The ranges of a rule's expressions when coordinate i lies in `0..shape[i]-1`.

    `may_fail` is False if no expression can raise an error there, and `moves` bounds the number of
    targets of one position. `weight` is roughly the steps that the slowest function inside a loop takes.
    """

    def __init__(self, rule: FlatRule, shape: Sequence[int]) -> None:
        self.box = {name: (0, size - 1) for name, size in zip(rule.names, shape, strict=True)}
        self.may_fail, self.weight = False, 1
        for test in rule.tests():
            self.of(test, self.box)
        self.trips = [self._clause(clause) for clause in rule.clauses]
        self.moves = sum(self.trips)

    def scope(self, clause: FlatClause) -> dict[str, Interval]:
        scope = dict(self.box)
        for loop in clause.loops:
            low, high = self.of(loop.low, scope)[0], self.of(loop.high, scope)[1]
            scope[loop.name] = (low, max(low, high))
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

    def of(self, expr: Expr, scope: Mapping[str, Interval]) -> Interval:
        if isinstance(expr, Num):
            low = high = expr.value
        elif isinstance(expr, Name):
            low, high = scope[expr.id]
        else:
            assert isinstance(expr, Op)
            low, high = self._apply(expr.op, [self.of(arg, scope) for arg in expr.args])
        if not -_LIMIT < low <= high < _LIMIT:
            raise TooWide
        return low, high

    def _from(self, least: int, interval: Interval) -> Interval:
        """The part of `interval` that raises no error."""
        self.may_fail |= interval[0] < least
        return max(interval[0], least), max(interval[1], least)

    def _apply(self, name: str, args: list[Interval]) -> Interval:
        a, b = args[0], args[-1]
        size = max(-a[0], a[1])
        match name:
            case "+":
                return a[0] + b[0], a[1] + b[1]
            case "-":
                return a[0] - b[1], a[1] - b[0]
            case "*":
                return _hull([x * y for x, y in product(a, b)])
            case "//" | "%":
                self.may_fail |= b[0] <= 0 <= b[1]
                if name == "%":
                    return min(0, b[0] + 1), max(0, b[1] - 1)
                return _hull([x // y for x, y in product(a, b)]) if b[0] > 0 else (-size, size)
            case "**" | "<<":
                count = self._from(0, b)[1]
                if count > 62:
                    raise TooWide
                most = max(size, 1) ** count if name == "**" else size << count
                return (min(a[0], 1) if a[0] >= 0 else -most), most
            case ">>":
                self._from(0, b)
                return min(a[0], 0), max(a[1], 0)
            case "&" | "|" | "^":
                if name == "&" and max(a[0], b[0]) >= 0:
                    return 0, min(high for low, high in args if low >= 0)
                most = (1 << max(size, -b[0], b[1]).bit_length()) - 1
                return (0 if min(a[0], b[0]) >= 0 else -most - 1), most
            case "neg" | "~":
                return -a[1] - (name == "~"), -a[0] - (name == "~")
            case "abs":
                return max(a[0], -a[1], 0), size
            case "min":
                return min(low for low, _ in args), min(high for _, high in args)
            case "max":
                return max(low for low, _ in args), max(high for _, high in args)
            case "and" | "or" | "if":
                return _hull([end for interval in args[name == "if" :] for end in interval])
        if name == "not" or name in COMPARISONS:
            return 0, 1
        most = self._from(0, a)[1]
        other = self._from(2 if name == "valuation" else 0, b)[1]
        if (name == "floor_phi" and 5 * most * most >= _LIMIT) or (name == "is_prime" and most >> 40):
            raise TooWide
        if name in ("popcount", "bit_length", "valuation"):
            return 0, most.bit_length()
        return 0, {"isqrt": isqrt(most), "is_prime": 1, "floor_phi": 2 * most}.get(name, max(most, other))


def _hull(values: list[int]) -> Interval:
    return min(values), max(values)
