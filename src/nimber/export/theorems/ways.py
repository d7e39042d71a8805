"""A clause as the ways to make its move, each a list of tests on few variables.

A prover builds an automaton for every subformula, and one over a whole move can have a million states. So a wide `or`,
a small offset between loops, and a `min`, `max`, `abs` or `if` in the target are split into their cases.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import combinations, islice
from typing import NamedTuple

from nimber.export.theorems.digits import is_natural
from nimber.model.budget import current
from nimber.rules.flat import FlatClause
from nimber.rules.linear import ONE, combine, facts_of, linear, written
from nimber.rules.scalars import conjuncts, is_total, operands, replaced, scalar, swapped
from nimber.rules.tree import Expr, If, Name, Num, Op, free_names, walk

_MOST_WAYS, _MOST_OFFSETS = 48, 20
_LONGEST_TEST = 40
_FEW = 2
"""A test on so many variables has a small automaton."""


class Way(NamedTuple):
    """At any natural values of `loops` that pass the `tests`, a move leads to `parts`, if they are positions."""

    loops: tuple[str, ...]
    tests: tuple[Expr, ...]
    parts: tuple[tuple[Expr, ...], ...]

    def given(self, old: Expr, new: Expr, *tests: Expr) -> Way:
        """The way with `new` for `old`, and with more tests."""
        parts = tuple(tuple(swapped(value, old, new) for value in part) for part in self.parts)
        return Way(self.loops, (*(swapped(test, old, new) for test in self.tests), *tests), parts)


def whole_way(clause: FlatClause, names: Mapping[str, Expr], new_loop: Callable[[], str]) -> Way:
    """`clause`, with `names` for its coordinates."""
    scope, loops, tests = dict(names), [], []
    for step in clause.steps:
        if isinstance(step, If):
            tests += conjuncts(replaced(step.test, scope))
            continue
        loops.append(new_loop())
        low, high = replaced(step.low, scope), replaced(step.high, scope)
        scope[step.name] = turn = Name(loops[-1])
        if not is_natural(low):  # A variable cannot be negative, so it counts from the start.
            scope[step.name], low, high = scalar("+", low, turn), Num(0), scalar("-", high, low)
        tests += [scalar("<=", bound, turn) for bound in operands(low, "max")]
        tests += [scalar("<=", turn, bound) for bound in operands(high, "min")]
    return Way(tuple(loops), tuple(tests), tuple(tuple(replaced(x, scope) for x in part) for part in clause.parts))


def ways_of(whole: Way) -> list[Way]:
    """Together they have the moves of `whole`."""
    ways = [whole]
    for split in (_by_guards, _by_offsets, _by_targets):
        finer = list(islice((case for way in ways for case in split(way)), _MOST_WAYS + 1))
        ways = ways if len(finer) > _MOST_WAYS else finer
    return ways


def _by_guards(way: Way) -> Iterator[Way]:
    for place, test in enumerate(way.tests):
        names, branches = free_names(test), operands(test, "or")
        if len(branches) > 1 and len(names) > _FEW and names.intersection(way.loops):
            for branch in branches:
                yield from _by_guards(
                    way._replace(tests=(*way.tests[:place], *conjuncts(branch), *way.tests[place + 1 :]))
                )
            return
    yield way


def _by_offsets(way: Way) -> Iterator[Way]:
    """Where there are several loops, a sum that two tests keep to a few values is taken one value at a time."""
    tests = [simple for test in way.tests for simple in _inequalities(test)] if len(way.loops) > 1 else []
    bounds = [(test, forms[0]) for test in tests if len(forms := facts_of(test)) == 1]
    bounds.sort(key=lambda bound: -len(free_names(bound[0])))
    for (lower, form), (upper, other) in combinations(bounds, 2):
        room = combine(form, other, 1)
        if room.keys() <= {ONE} and room.get(ONE, 0) < _MOST_OFFSETS and free_names(lower).intersection(way.loops):
            kept = [test for test in tests if test not in (lower, upper)]
            for value in range(room.get(ONE, 0) + 1):
                yield way._replace(tests=(*kept, Op("==", (written(form), Num(value)))))
            return
    yield way


def _inequalities(test: Expr) -> list[Expr]:
    """Tests that say `test` together: a bound on an `abs` or a `max` is one on each of its arguments."""
    current().tick(16)
    if len(forms := facts_of(test)) != 1 or not is_total(test) or sum(1 for _ in walk(test)) > _LONGEST_TEST:
        return [test]
    for term, factor in forms[0].items():
        if isinstance(term, Op) and term.op in (("min",) if factor > 0 else ("max", "abs")):
            values = (term.args[0], scalar("neg", term.args[0])) if term.op == "abs" else term.args
            rest = combine(forms[0], {term: factor}, -1)
            each = (Op("<=", (Num(0), written(combine(rest, linear(value), factor)))) for value in values)
            return [simple for one in each for simple in _inequalities(one)]
    return [test]


def _by_targets(way: Way) -> Iterator[Way]:
    current().tick(16)
    values = [value for part in way.parts for value in part]
    terms = [x for value in values for x in walk(value) if isinstance(x, Op) and x.op in ("min", "max", "abs", "if")]
    choices = [term for term in terms if term.op == "if"]
    if choices:  # The outermost first, since a branch may have no value where it is not chosen.
        choice, then, otherwise = choices[0].args
        yield from _by_targets(way.given(choices[0], then, choice))
        yield from _by_targets(way.given(choices[0], otherwise, scalar("not", choice)))
    elif not terms or any(isinstance(x, Op) and x.op in ("and", "or") for value in values for x in walk(value)):
        yield way
    elif (term := terms[-1]).op == "abs":
        (value,) = term.args
        yield from _by_targets(way.given(term, value, scalar("<=", 0, value)))
        yield from _by_targets(way.given(term, scalar("neg", value), scalar("<", value, 0)))
    else:
        x, y, *others = term.args
        known = [pair for pair in ((x, y), (y, x)) if _is_below(*pair, way.tests)]
        for low, high in known[:1] or ((x, y), (y, x)):
            chosen = scalar(term.op, low if term.op == "min" else high, *others)
            yield from _by_targets(way.given(term, chosen, *([] if known else [scalar("<=", low, high)])))


def _is_below(low: Expr, high: Expr, tests: tuple[Expr, ...]) -> bool:
    """Whether a chain of `tests` says that `low <= high`."""
    steps = [test.args for test in tests if isinstance(test, Op) and test.op in ("<=", "<")]
    above = {low}
    while wider := {larger for smaller, larger in steps if smaller in above} - above:
        above |= wider
    return high in above
