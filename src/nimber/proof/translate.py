"""Flat expressions into first-order formulas."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count, product
from math import isqrt, prod
from typing import NamedTuple

from nimber.proof import digit_counts, relations
from nimber.proof.automaton import Automaton, TooLarge
from nimber.proof.deciding import automaton_of
from nimber.proof.logic import (
    FALSE,
    TRUE,
    Form,
    Formula,
    Member,
    Test,
    all_of,
    any_of,
    at_most,
    equal,
    holds,
    negation,
    plus,
)
from nimber.proof.numeration import BINARY, ZECKENDORF, Numeration
from nimber.rules.scalars import operands, replaced, scalar, swapped
from nimber.rules.tree import COMPARISONS, Expr, Name, Num, Op, free_names, walk

_MAX_CASES = 512
_MAX_MODULUS = 2048
_serial = count()


class Unsupported(Exception):
    """The expression is outside what automata in this numeration can say, or might raise an error."""


class Case(NamedTuple):
    """Where `guard` holds, the value is `form`. Both may use the `hidden` variables, which `guard` fixes."""

    guard: Formula
    form: Form
    hidden: tuple[str, ...] = ()


Context = tuple[Formula, ...]
"""What is known to hold wherever an expression is evaluated."""


def fresh() -> str:
    return f"#{next(_serial):012d}"


def member(automaton: Automaton, forms: Sequence[Form]) -> Formula:
    """The values of `forms` are natural numbers, and a tuple of `automaton`."""
    names: list[str] = []
    hidden, equations = [], []
    for form in forms:
        name = next(iter(form), "")
        if not name or form != {name: 1} or name in names:
            hidden.append(name := fresh())
            equations.append(equal({name: 1}, form))
        names.append(name)
    return all_of([*equations, Member(automaton, tuple(names))], hidden)


class Translator:
    def __init__(self, numeration: Numeration) -> None:
        self.numeration = numeration

    def member(self, automaton: Automaton, values: Sequence[Expr], context: Context) -> Formula:
        return any_of(
            all_of([case.guard, member(automaton, forms)], case.hidden) for case, forms in self._each(values, context)
        )

    def test(self, expr: Expr, context: Context) -> Formula:
        """Where `expr` is true."""
        if (periodic := self._periodic(expr, context)) is not None:
            return periodic
        if isinstance(expr, Op) and expr.op in ("and", "or"):
            parts: list[Formula] = []
            for arg in expr.args:
                parts.append(self.test(arg, context))
                context = (*context, parts[-1] if expr.op == "and" else negation(parts[-1]))
            return all_of(parts) if expr.op == "and" else any_of(parts)
        if isinstance(expr, Op) and expr.op == "not":
            return negation(self.test(expr.args[0], context))
        if isinstance(expr, Op) and expr.op == "if":
            choice = self.test(expr.args[0], context)
            ways = zip((choice, negation(choice)), expr.args[1:], strict=True)
            return any_of([all_of([way, self.test(value, (*context, way))]) for way, value in ways])
        if isinstance(expr, Op) and expr.op in (digit_counts.AT_MOST, digit_counts.RESIDUE):
            count, numbers = self._count(expr, context), tuple(x.value for x in expr.args if isinstance(x, Num))
            passing = digit_counts.counted(count.op, self.numeration, expr.op, numbers)
            return self.member(passing, count.args[:1], context)
        if not (isinstance(expr, Op) and expr.op in COMPARISONS):
            expr = Op("!=", (expr, Num(0)))
        if (simpler := digit_counts.simpler_test(expr)) is not None:
            return self.test(simpler, context)
        if expr.op == "!=":
            return negation(self.test(Op("==", expr.args), context))
        small, big = expr.args[::-1] if expr.op in (">", ">=") else expr.args
        if expr.op != "==" and (len(operands(small, "max")) > 1 or len(operands(big, "min")) > 1):
            pairs = product(operands(small, "max"), operands(big, "min"))
            return all_of([self.test(Op(expr.op.replace(">", "<"), pair), context) for pair in pairs])
        relation, margin = equal if expr.op == "==" else at_most, {"": int(expr.op in ("<", ">"))}
        cases = self._each([small, big], context)
        return any_of([all_of([c.guard, relation(plus(a, margin), b)], c.hidden) for c, (a, b) in cases])

    def _periodic(self, expr: Expr, context: Context) -> Formula | None:
        """A test that sees its names only through one remainder is a list of the remainders that pass."""
        if any(isinstance(node, Op) and node.op in digit_counts.OPERATORS for node in walk(expr)):
            return None
        for node in walk(expr):
            match node:
                case Op("%", (inner, Num(modulus))) if 0 < modulus <= _MAX_MODULUS and not digit_counts.has_count(
                    inner
                ):
                    outer = swapped(expr, node, Name("%"))
                    if free_names(outer) != {"%"}:
                        continue
                    results = [replaced(outer, {"%": Num(rest)}) for rest in range(modulus)]
                    if all(isinstance(result, Num) for result in results):
                        allowed = frozenset(rest for rest, result in enumerate(results) if result != Num(0))
                        tests = ((c, Test(c.form, False, modulus, allowed)) for c in self.cases(inner, context))
                        return any_of([all_of([c.guard, holds(test)], c.hidden) for c, test in tests])
        return None

    def _each(self, values: Sequence[Expr], context: Context) -> list[tuple[Case, list[Form]]]:
        """Every combination of the cases of `values`."""
        options = [self.cases(value, context) for value in values]
        if prod(map(len, options)) > _MAX_CASES:
            raise TooLarge
        found = []
        for chosen in product(*options):
            if (guard := all_of(case.guard for case in chosen)) is not FALSE:
                hidden = tuple(name for case in chosen for name in case.hidden)
                found.append((Case(guard, {}, hidden), [case.form for case in chosen]))
        return found

    def cases(self, expr: Expr, context: Context) -> list[Case]:
        """`expr` as linear forms, one for each of some cases that cover everything and do not overlap."""
        match expr:
            case Num(value):
                return [Case(TRUE, {"": value} if value else {})]
            case Name(name):
                return [Case(TRUE, {name: 1})]
            case Op("if", (test, then, otherwise)):
                choice = self.test(test, context)
                ways = ((choice, then), (negation(choice), otherwise))
                return [
                    case._replace(guard=all_of([way, case.guard]))
                    for way, value in ways
                    if way is not FALSE
                    for case in self.cases(value, (*context, way))
                ]
        assert isinstance(expr, Op)
        if expr.op == digit_counts.POWER:
            if (count := self._count(expr, context)).op == "popcount":
                raise Unsupported
            marked, power = digit_counts.marked_place(count.op, self.numeration), fresh()
            return [Case(self.member(marked, [count.args[0], Name(power)], context), {power: 1}, (power,))]
        if (simpler := digit_counts.simpler_value(expr) or self._rewritten(expr)) is not None:
            return self.cases(simpler, context)
        args = operands(expr, expr.op) if expr.op in ("&", "|", "^") else list(expr.args)
        if expr.op == "isqrt":
            return self._root(expr.args[0], context)
        return [
            Case(guard, new.form, case.hidden + new.hidden)
            for case, forms in self._each(args, context)
            for new in self._apply(expr.op, forms, (*context, case.guard))
            if (guard := all_of([case.guard, new.guard])) is not FALSE
        ]

    def _count(self, expr: Op, context: Context) -> Op:
        """The count that `expr` is about, if these digits show it and it raises no error."""
        count = expr.args[0]
        assert isinstance(count, Op)
        if not self.numeration.is_base or digit_counts.base_of(count) != self.numeration.radix:
            raise Unsupported
        self._require_never(self.test(scalar("<", count.args[0], 0), context), context)
        return count

    def _require_never(self, error: Formula, context: Context) -> None:
        if error is not FALSE and not automaton_of(all_of([*context, error]), self.numeration).empty:
            raise Unsupported

    def _rewritten(self, expr: Op) -> Expr | None:
        match expr.op, expr.args:
            case "and" | "or", (first, *others):
                rest = scalar(expr.op, *others)
                return scalar("if", first, *((rest, 0) if expr.op == "and" else (first, rest)))
            case "<<" | ">>", (value, Num(places)) if 0 <= places < 64:
                return scalar("*" if expr.op == "<<" else "//", value, 1 << places)
            case "**", (value, Num(1)):
                return value
            case "~", (value,):
                return scalar("-", -1, value)
        return Op("if", (expr, Num(1), Num(0))) if expr.op in COMPARISONS or expr.op == "not" else None

    def _apply(self, name: str, forms: list[Form], context: Context) -> Iterator[Case]:
        a, b = forms[0], forms[-1]
        if name in ("+", "-", "neg"):
            yield Case(TRUE, plus({} if name == "neg" else a, b, 1 if name == "+" else -1))
        elif name == "*" and (set(a) <= {""} or set(b) <= {""}):
            yield Case(TRUE, plus({}, b, a.get("", 0)) if set(a) <= {""} else plus({}, a, b.get("", 0)))
        elif name in ("min", "max", "abs"):
            forms, sign = [a, plus({}, a, -1)] if name == "abs" else forms, 1 if name == "min" else -1
            for i, best in enumerate(forms):  # The first of equals is chosen.
                gaps = ((j, plus({}, plus(other, best, -1), sign)) for j, other in enumerate(forms) if j != i)
                yield Case(all_of(at_most({"": int(j < i)}, gap) for j, gap in gaps), best)
        elif name in ("//", "%") and set(b) == {""}:
            yield from _divided(a, b[""], remainder=name == "%")
        elif name in ("&", "|", "^") and self.numeration == BINARY:
            yield from _bitwise(name, forms)
        elif name in ("lowest_fib", "floor_phi") and self.numeration == ZECKENDORF:
            self._require_never(at_most(a, {"": -1}), context)
            result = fresh()
            lowest = member(relations.lowest_weight(self.numeration), [a, {result: 1}])
            yield Case(lowest if name == "lowest_fib" else self._beatty(a, result), {result: 1}, (result,))
        else:
            raise Unsupported

    def _beatty(self, index: Form, result: str) -> Formula:
        larger = plus({result: 1}, index, self.numeration.factors[0])
        return member(relations.shifted_pairs(self.numeration), [{result: 1}, larger])

    def _root(self, square: Expr, context: Context) -> list[Case]:
        """`isqrt(d*k*k)`, where the root of d is a multiple of half the root of t*t + 4 for the numeration (t, 1)."""
        factors = _factors(square)
        varying = [factor for factor in factors if not isinstance(factor, Num)]
        d, t = prod(factor.value for factor in factors if isinstance(factor, Num)), self.numeration.factors[0]
        if not self.numeration.is_classic:
            raise Unsupported
        c = isqrt(max(4 * d // (t * t + 4), 0))
        is_square = len(varying) == 2 and varying[0] == varying[1]
        if self.numeration != Numeration(t, 1) or not is_square or c * c * (t * t + 4) != 4 * d:
            raise Unsupported
        found = []
        for case in self.cases(Op("abs", (varying[0],)), context):
            # With r as in shifted_pairs, k*sqrt(d) = c*k*r + c*k*(t - 2)/2. Doubling keeps that whole.
            scale, result = 1 + c * t % 2, fresh()
            guard = all_of([case.guard, self._beatty(plus({}, case.form, scale * c), result)])
            total = plus({result: 1}, case.form, scale * c * (t - 2) // 2)
            for half in _divided(total, scale, remainder=False):
                found.append(Case(all_of([guard, half.guard]), half.form, (*case.hidden, result, *half.hidden)))
        return found


def _factors(expr: Expr) -> list[Expr]:
    match expr:
        case Op("*", (left, right)):
            return _factors(left) + _factors(right)
        case Op("**", (base, Num(2))):
            return [base, base]
    return [expr]


def _divided(value: Form, divisor: int, *, remainder: bool) -> Iterator[Case]:
    """Python's floor division: the remainder has the sign of the divisor."""
    if abs(divisor) == 1:
        yield Case(TRUE, {} if remainder else plus({}, value, divisor))
        return
    name, sign = fresh(), 1 if divisor > 0 else -1
    if remainder:
        wraps = holds(Test(plus(value, {name: -sign}), False, abs(divisor), frozenset({0})))
        yield Case(all_of([wraps, at_most({name: 1}, {"": abs(divisor) - 1})]), {name: sign}, (name,))
        return
    top = plus({}, value, sign)
    for side, quotient in ((at_most({}, top), {name: 1}), (at_most(top, {"": -1}), {name: -1})):
        rest = plus(top, quotient, -abs(divisor))
        yield Case(all_of([side, at_most({}, rest), at_most(rest, {"": abs(divisor) - 1})]), quotient, (name,))


def _bitwise(sign: str, forms: list[Form]) -> Iterator[Case]:
    """A negative number x is handled as its complement, ~x = -1 - x."""
    name = fresh()
    sides = [[n for n in (False, True) if at_most(*((f, {"": -1}) if n else ({}, f))) is not FALSE] for f in forms]
    if prod(map(len, sides)) > _MAX_CASES:
        raise TooLarge
    for negatives in product(*sides):
        flips = (*negatives, relations.is_negative(sign, list(negatives)))
        values = [plus({"": -1}, f, -1) if flip else f for f, flip in zip([*forms, {name: 1}], flips, strict=True)]
        yield Case(member(relations.bitwise(sign, flips), [*values[:-1], {name: 1}]), values[-1], (name,))
