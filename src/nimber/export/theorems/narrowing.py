"""A way to move, rewritten so that each test has few variables. Every step is a substitution.

The target becomes variables, of which the law is asked. Those are bound before they meet the coordinates wherever a
test sees them only through their sum or their difference.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from nimber.export.theorems.ways import Way
from nimber.rules.linear import ONE, Linear, combine, difference, facts_of, linear, written
from nimber.rules.scalars import is_total, replaced, scalar
from nimber.rules.tree import COMPARISONS, TRUE, Expr, Name, Num, Op, free_names, walk

_FEW = 2
_BY_SIZE = frozenset(("+", "-", "neg", "*", "abs", "min", "max", "and", "or", "not", *COMPARISONS))
"""Under any other operator, two variables in place of one make a much larger automaton."""


def narrowed(way: Way, source: Sequence[str], new_variable: Callable[[str], str]) -> list[Way]:
    """Together they have the moves of `way`. Their parts are made of variables."""
    variables: dict[Expr, str] = {}
    for part in way.parts:
        for old, value in zip(source, part, strict=True):
            if value not in variables:
                variables[value] = value.id if isinstance(value, Name) else new_variable(old)
    equations = {variable: value for value, variable in variables.items() if not isinstance(value, Name)}
    tests = [*way.tests, *(Op("==", (Name(variable), value)) for variable, value in equations.items())]
    parts = tuple(tuple(Name(variables[value]) for value in part) for part in way.parts)
    named = Way((*way.loops, *equations), tuple(tests), parts)
    if len(equations) > 1:
        ways = list(_separated(_tidied(_without_loops(named)), new_variable))
        if not any(_is_dear(test) for each in ways for test in each.tests):
            return ways
    return list(_separated(_tidied(named), new_variable))


def _is_dear(test: Expr) -> bool:
    """Whether it has more variables than a sum, or as many and a multiple of one."""
    has_multiple = any(isinstance(node, Op) and node.op == "*" for node in walk(test))
    return len(free_names(test)) + has_multiple > _FEW + 1


def _without_loops(way: Way) -> Way:
    """Each loop that an equation fixes gives way to its value, unless it is in the target."""
    in_target = {name for part in way.parts for value in part for name in free_names(value)}
    for place in reversed(range(len(way.tests))):
        loops = [loop for loop in way.loops if loop not in in_target]
        if (solution := _solved(way.tests[place], loops, way.tests)) is not None:
            tests = tuple(replaced(test, dict([solution])) for test in way.tests)
            way = Way(tuple(loop for loop in way.loops if loop != solution[0]), tests, way.parts)
    return way


def _tidied(way: Way) -> Way:
    zeros = [difference(*test.args) for test in way.tests if isinstance(test, Op) and test.op == "=="]
    tests = dict.fromkeys(collected(_shortest(test, zeros)) for test in way.tests)
    return way._replace(tests=tuple(test for test in tests if test != TRUE))


def _solved(equation: Expr, loops: Sequence[str], tests: Sequence[Expr]) -> tuple[str, Expr] | None:
    """A loop that a linear `equation` fixes, and its value. The loop's lower bound is among the tests."""
    form = difference(*equation.args) if isinstance(equation, Op) and equation.op == "==" else {}
    if any(isinstance(term, Op) for term in form):
        return None
    others = (node for test in tests for node in walk(test) if isinstance(node, Op) and node.op not in _BY_SIZE)
    for loop in sorted(set(loops).difference(*map(free_names, others))):
        if abs(factor := form.get(Name(loop), 0)) == 1:
            return loop, written(combine({Name(loop): 1}, form, -factor))
    return None


def collected(expr: Expr) -> Expr:
    """Like terms are collected at every depth, and a comparison has no minus sign."""
    if not isinstance(expr, Op):
        return expr
    args = [collected(arg) for arg in expr.args]
    if expr.op not in COMPARISONS:
        return written(linear(scalar(expr.op, *args)))
    form = difference(*args)
    left = {term: factor for term, factor in form.items() if factor > 0}
    right = combine(left, form, -1)
    is_plain = all(isinstance(term, Name | Num) for term in form)
    if is_plain and ((expr.op == "<=" and not left) or (expr.op == ">=" and not right)):
        return TRUE
    return scalar(expr.op, written(left), written(right))


def _width(form: Linear) -> int:
    return len({name for term in form if term != ONE for name in free_names(term)})


def _shortest(test: Expr, zeros: Sequence[Linear]) -> Expr:
    """A wide inequality on fewer variables, if adding one of the forms `zeros` does that."""
    if len(forms := facts_of(test)) != 1 or _width(forms[0]) <= _FEW:
        return test
    best = min([*forms, *(combine(forms[0], zero, sign) for zero in zeros for sign in (1, -1))], key=_width)
    return test if best is forms[0] else Op("<=", (Num(0), written(best)))


def _separated(way: Way, new_variable: Callable[[str], str]) -> Iterator[Way]:
    """The first wide test that sees two bound variables only through their sum or difference gets a name for that."""
    for place, test in enumerate(way.tests):
        names = free_names(test)
        if len(names) <= _FEW + 1 or not is_total(test):
            continue
        for x, y in combinations([Name(loop) for loop in way.loops if loop in names], 2):
            for sign in ("+", "-"):
                if y.id in free_names(collected(replaced(test, {x.id: scalar(sign, Num(0), y)}))):
                    continue
                gap = Name(new_variable("d"))
                cases: list[tuple[Expr, Expr, Expr]]  # The sides of the equation for `gap`, and what x then is.
                if sign == "-":
                    cases = [(scalar("+", x, y), gap, scalar("-", gap, y))]
                else:
                    cases = [
                        (x, scalar("+", y, gap), scalar("+", y, gap)),
                        (y, scalar("+", x, gap), scalar("-", y, gap)),
                    ]
                for left, right, value in cases:
                    tests = list(way.tests)
                    tests[place : place + 1] = collected(replaced(test, {x.id: value})), Op("==", (left, right))
                    yield Way((*way.loops, gap.id), tuple(tests), way.parts)
                return
    yield way
