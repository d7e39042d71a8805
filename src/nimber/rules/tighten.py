"""Moving guards into the bounds of loops, so that a loop visits little more than the moves.

`for k in 0..n if k == 2 or k == 5` becomes two clauses with no loop. The moves stay the same.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from math import gcd

from nimber.rules.flat import FlatClause, FlatRule, Loop
from nimber.rules.linear import ONE, Facts, Linear, combine, difference, facts_of, linear, written
from nimber.rules.scalars import conjuncts, is_total, operands, replaced, scalar
from nimber.rules.tree import Expr, If, Name, Num, Op, free_names

_MAX_CASES = 256


@lru_cache(maxsize=64)
def tightened(rule: FlatRule) -> FlatRule:
    return rule._replace(clauses=tuple(dict.fromkeys(new for old in rule.clauses for new in _tighten(old))))


def _tighten(clause: FlatClause) -> list[FlatClause]:
    if not clause.loops or not all(map(is_total, clause.expressions())):
        return [clause]  # Skipping a turn of a loop might skip an error.
    names = [loop.name for loop in clause.loops]
    tests = [test for loop in clause.loops for test in _within(loop)] + clause.guards
    tests += [scalar(">=", coordinate, 0) for part in clause.parts for coordinate in part]
    found = []
    for case in _cases(tests, set(names)):
        try:
            found += _rebuild(*_solve_equations(names, case, clause.parts))
        except _Unbounded:
            return [clause]
    return found


class _Unbounded(Exception):
    pass


def _within(loop: Loop) -> Iterator[Expr]:
    for sign, bound, joiner in ((">=", loop.low, "max"), ("<=", loop.high, "min")):
        yield from (Op(sign, (Name(loop.name), end)) for end in operands(bound, joiner))


def _cases(tests: list[Expr], loops: set[str]) -> list[list[Expr]]:
    """Split at each `or` whose every branch says something about the range of a loop."""

    def bounds_a_loop(branch: Expr) -> bool:
        return any(Name(name) in form for test in conjuncts(branch) for form in facts_of(test) for name in loops)

    cases: list[list[Expr]] = [[]]
    for test in tests:
        ways = [[test]]
        if isinstance(test, Op) and test.op == "or" and all(map(bounds_a_loop, test.args)):
            ways = [case for branch in test.args for case in _cases(conjuncts(branch), loops)]
        cases = [case + way for case in cases for way in (ways if len(cases) * len(ways) <= _MAX_CASES else [[test]])]
    return cases


_Parts = tuple[tuple[Expr, ...], ...]


def _alone(name: str, form: Linear) -> bool:
    """Whether `name` is a term of `form`, and inside no other."""
    return Name(name) in form and not any(name in free_names(term) for term in form if isinstance(term, Op))


def _solve_equations(names: list[str], tests: list[Expr], parts: _Parts) -> tuple[list[str], list[Expr], _Parts]:
    for test in tests:
        if not (isinstance(test, Op) and test.op == "=="):
            continue
        form = difference(*test.args)
        free = [name for name in reversed(names) if _alone(name, form)]
        common = gcd(*form.values())
        values: dict[str, Expr] = {}
        if unit := next((name for name in free if abs(form[Name(name)]) == common), None):
            factor = form.pop(Name(unit))
            values = {unit: written({term: -c // factor for term, c in form.items()})}
        elif len(free) == len(form) == 2:  # p*j == q*k has the solutions j = q*t, k = p*t.
            (unit, kept), (p, q) = free, (form[Name(name)] // common for name in free)
            values = {unit: written({Name(kept): -q if p > 0 else q}), kept: written({Name(kept): abs(p)})}
        if values:
            others = [replaced(other, values) for other in tests if other is not test]
            moved = tuple(tuple(written(linear(replaced(x, values))) for x in part) for part in parts)
            return _solve_equations([name for name in names if name != unit], others, moved)
    return names, tests, parts


def _rebuild(names: list[str], tests: list[Expr], parts: _Parts) -> list[FlatClause]:
    """Give each test to the innermost loop that it mentions, as a bound if it can be one."""
    steps: list[Loop | If] = []
    for depth, name in reversed(list(enumerate(names))):
        lows: list[Linear] = []
        highs: list[Linear] = []
        guards, outer = [], []
        for test in dict.fromkeys(tests):
            forms = facts_of(test)
            if name not in free_names(test):
                outer.append(test)
            elif forms and all(_alone(name, form) for form in forms):
                for form in forms:
                    (lows if form[Name(name)] > 0 else highs).append(form)
            else:
                guards.append(If(test))
        steps[:0] = [Loop(name, _bound(name, lows, "max"), _bound(name, highs, "min")), *guards]
        for low, high in ((low, high) for low in lows for high in highs):  # An outer loop need not visit an empty one.
            gap = combine(combine({}, low, -high[Name(name)]), high, low[Name(name)])
            if len(outer) < 24 and any(_alone(other, gap) for other in names[:depth]):
                outer.append(scalar(">=", written(gap), 0))
        tests = outer
    if Num(0) in tests:
        return []
    checked_anyway = {scalar(">=", x, 0) for part in parts for x in part}
    first = [If(test) for test in dict.fromkeys(tests) if test not in checked_anyway and not _plainly_true(test)]
    return [FlatClause((*first, *steps), parts)]


_NOTHING_KNOWN = FlatClause((), ())


def _plainly_true(test: Expr) -> bool:
    forms = facts_of(test)
    return isinstance(test, Num) or (bool(forms) and all(_surely(written(form), Num(0)) for form in forms))


def _surely(big: Expr, small: Expr) -> bool:
    """Whether `big >= small`, whatever the values of the loops."""
    loose = any(name.startswith("$") for term in difference(big, small) for name in free_names(term))
    return not loose and Facts(_NOTHING_KNOWN).at_least(big, small)


def _bound(name: str, forms: list[Linear], joiner: str) -> Expr:
    ends: list[Expr] = []
    for form in forms:
        factor = form[Name(name)]
        rest = combine(form, {Name(name): factor}, -1)
        top = rest if factor < 0 else combine({ONE: factor - 1}, rest, -1)
        ends.append(scalar("//", written(top), abs(factor)))
    kept: list[Expr] = []
    for end in ends:
        if not any(_surely(end, other) if joiner == "min" else _surely(other, end) for other in kept):
            kept = [other for other in kept if not (_surely(other, end) if joiner == "min" else _surely(end, other))]
            kept.append(end)
    if not kept:
        raise _Unbounded
    return scalar(joiner, *kept)
