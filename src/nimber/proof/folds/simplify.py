"""One function, `simplified`, which gives a term of the same value wherever some facts hold.

It writes sums and comparisons in one way, so that equal folds are seen to be equal, and it settles comparisons of
indexes. That is how a term is shown not to depend on where a move is made.
"""

from __future__ import annotations

from collections.abc import Callable
from math import gcd

from nimber.model.budget import current
from nimber.proof.folds.facts import NOTHING, Facts
from nimber.proof.folds.terms import LENGTH, Fold, bounds, exists, fresh, is_test, looked_up, names, opened
from nimber.rules.linear import ONE, Linear, combine, difference, facts_of, linear
from nimber.rules.scalars import SCALAR_OPS, conjuncts, operands, scalar
from nimber.rules.tree import FALSE, TRUE, Expr, Name, Num, Op, Text, op

STATE = "$"
"""The names of a sweep's state begin with it. They are not indexes."""

_STEPS_A_NODE = 8


def made(name: str, *args: Expr | int, facts: Facts = NOTHING) -> Expr:
    return simplified(op(name, *args), facts)


def simplified(term: Expr, facts: Facts = NOTHING) -> Expr:
    if not isinstance(term, Op):
        return term
    current().tick(_STEPS_A_NODE)
    name, args = term.op, term.args
    if name in ("and", "or"):
        return _joined(name, args, facts)
    if name == "not":
        return negated(simplified(args[0], facts))
    if name == "if":
        return _choice(args[0], lambda facts: simplified(args[1], facts), lambda f: simplified(args[2], f), facts)
    if name in ("fold", "exists"):
        new = _fold(Fold.of(term), facts) if name == "fold" else _exists(term, facts)
        return _settled(new, facts) if is_test(new) else new
    args = tuple(simplified(arg, facts) for arg in args)
    if name in ("==", "!="):
        return _compared(name, difference(*args), facts)
    if name in (">=", ">", "<=", "<"):
        return _compared(">=", facts_of(Op(name, args))[0], facts)
    if name == "item":
        return _by_cases(linear(args[0]), lambda form, _: Op(name, (_written(form), *args[1:])), facts)
    return _arithmetic(name, args, facts)


def truth(term: Expr, facts: Facts = NOTHING) -> Expr:
    return simplified(term if is_test(term) else op("!=", term, 0), facts)


def negated(test: Expr) -> Expr:
    """For a test that is simplified."""
    match test:
        case Num(value):
            return Num(int(not value))
        case Op("not", (inner,)):
            return inner
        case Op("==" | "!=" as sign, sides):
            return Op("==" if sign == "!=" else "!=", sides)
        case Op(">=", (left, right)):
            return _atom(">=", _less(difference(right, left), 1))
        case Op("and" | "or" as name, parts):
            return Op("and" if name == "or" else "or", tuple(map(negated, parts)))
    return Op("not", (test,))


def _less(form: Linear, amount: int) -> Linear:
    return combine(form, {ONE: amount}, -1)


def _ordered(form: Linear) -> Linear:
    def key(pair: tuple[Expr, int]) -> tuple[int, str]:
        return (0, pair[0].id) if isinstance(pair[0], Name) else (1 + (pair[0] == ONE), "")

    return dict(sorted(form.items(), key=key))


def _written(form: Linear) -> Expr:
    total: Expr | None = None
    for term, factor in _ordered(form).items():
        part = Num(factor) if term == ONE else term if factor == 1 else Op("*", (Num(factor), term))
        total = part if total is None else Op("+", (total, part))
    return total or FALSE


def _arithmetic(name: str, args: tuple[Expr, ...], facts: Facts) -> Expr:
    match name, args:
        case "min" | "max", (a, b):
            for low, high in ((a, b), (b, a)):
                if facts.nonnegative(difference(high, low)):
                    return low if name == "min" else high
        case "%", (dividend, Num(modulus)) if modulus > 0:
            form = {term: factor for term, factor in linear(dividend).items() if factor % modulus}
            form = _less(form, form.get(ONE, 0) // modulus * modulus)
            least, greatest = bounds(reduced := _written(form))
            return reduced if least >= 0 and greatest < modulus else scalar("%", reduced, modulus)
        case "bit", (number, Num(place)) if 0 <= place < 64:
            return made("%", op("//", number, 1 << place), 2)
        case "lookup", (Text(table), Num(row), Num(column)):
            return Num(looked_up(table, row, column))
        case "table", (_, *numbers) if all(number == FALSE for number in numbers):
            return FALSE
    is_linear = name in ("+", "-", "neg") or (name == "*" and any(isinstance(arg, Num) for arg in args))
    if is_linear:
        return _written(linear(Op(name, args)))
    return scalar(name, *args) if name in SCALAR_OPS else Op(name, args)


# Tests


def _settled(test: Expr, facts: Facts) -> Expr:
    if not facts.tests:
        return test
    return TRUE if test in facts.tests else FALSE if negated(test) in facts.tests else test


def _joined(name: str, tests: tuple[Expr, ...], facts: Facts) -> Expr:
    neutral, kept = TRUE if name == "and" else FALSE, list[Expr]()
    for test in tests:
        if isinstance(test := simplified(test, facts), Num):
            if test != neutral:
                return test
            continue
        kept += operands(test, name)
        facts = facts.given(test if name == "and" else negated(test))
    return Op(name, tuple(kept)) if len(kept) > 1 else kept[0] if kept else neutral


def _choice(test: Expr, then: Callable[[Facts], Expr], otherwise: Callable[[Facts], Expr], facts: Facts) -> Expr:
    if isinstance(test := simplified(test, facts), Num):
        return then(facts) if test.value else otherwise(facts)
    a, b = then(facts.given(test)), otherwise(facts.given(negated(test)))
    if a == b:
        return a
    for condition, value, other in ((test, a, b), (negated(test), b, a)):
        if other == FALSE and is_test(value):
            return scalar("and", *conjuncts(condition), *conjuncts(value))
        if other == TRUE and is_test(value):
            return scalar("or", *operands(negated(condition), "or"), *operands(value, "or"))
    return Op("if", (test, a, b))


def _is_index(term: Expr) -> bool:
    if isinstance(term, Op):
        is_plain = term.op in ("+", "-", "*", "//", "if", "min", "max")
        return is_plain and all(map(_is_index, term.args[term.op == "if" :]))
    return not (isinstance(term, Name) and term.id.startswith(STATE))


def _by_cases(form: Linear, use: Callable[[Linear, Facts], Expr], facts: Facts) -> Expr:
    """`use` of `form`, in each case of every choice between indexes that it has."""
    for term, factor in form.items():
        if isinstance(term, Op) and term.op in ("if", "min", "max") and _is_index(term):
            test = term.args[0] if term.op == "if" else Op("<=" if term.op == "min" else ">=", term.args)
            a, b = (combine(combine(form, {term: -factor}, 1), linear(case), factor) for case in term.args[-2:])
            return _choice(test, lambda f: _by_cases(a, use, f), lambda f: _by_cases(b, use, f), facts)  # noqa: B023
    return use(form, facts)


def _compared(sign: str, form: Linear, facts: Facts) -> Expr:
    return _by_cases(form, lambda form, facts: _decided(sign, form, facts), facts)


def _decided(sign: str, form: Linear, facts: Facts) -> Expr:
    """`form` is `sign` 0."""
    for term, factor in form.items() if sign == ">=" else ():
        match term:
            case Op("//", (dividend, Num(divisor))) if abs(factor) == 1 and divisor > 0 and _is_index(dividend):
                scaled = combine(combine({}, combine(form, {term: -factor}, 1), divisor), linear(dividend), factor)
                return _compared(sign, _less(scaled, 0 if factor > 0 else 1 - divisor), facts)
    opposite = combine({}, form, -1)
    if facts.nonnegative(_less(opposite, 1)) or (sign != ">=" and facts.nonnegative(_less(form, 1))):
        return Num(int(sign == "!="))
    if sign == ">=":
        return TRUE if facts.nonnegative(form) else _settled(_atom(sign, form), facts)
    for side, other in ((form, opposite), (opposite, form)):
        if facts.nonnegative(side):
            return _decided(">=", other if sign == "==" else _less(side, 1), facts)
    return _settled(_atom(sign, form), facts)


def _atom(sign: str, form: Linear) -> Expr:
    form = _ordered(form)
    common = gcd(*(factor for term, factor in form.items() if term != ONE)) or 1
    if sign == ">=":
        form = {term: factor // common for term, factor in form.items()}
    elif next(iter(form.values()), 0) < 0:
        form = combine({}, form, -1)
    left, right = ({term: side * factor for term, factor in form.items() if side * factor > 0} for side in (1, -1))
    if sign == ">=" and len(left) == 1 and right == {ONE: 1} and is_test(lone := _written(left)):
        return lone
    if sign == ">=" and not left and len(right) == 1 and is_test(lone := _written(right)):
        return negated(lone)
    return Op(sign, (_written(left), _written(right)))


# Binders


def _exists(term: Op, facts: Facts) -> Expr:
    variable = fresh()
    parts = conjuncts(simplified(opened(term, variable)[0], facts))
    inside = [part for part in parts if variable in names(part)]
    outside = [part for part in parts if variable not in names(part)]
    return scalar("and", *outside, exists(variable, scalar("and", *inside)) if inside else TRUE)


def _fold(fold: Fold, facts: Facts) -> Expr:
    """That the list is short is forgotten, or a fold would take a new form wherever that is known."""
    others = tuple(each for each in facts.inequalities if dict(each).get(LENGTH, 0) >= 0)
    inside = facts._replace(inequalities=others).given(op("<", fold.variable, LENGTH))
    terms = tuple(simplified(term, inside) for term in fold.terms)
    if all(term == FALSE for term in terms):
        return FALSE
    if fold.monoid == "any" and fold.variable not in names(*terms):
        return made("and", op(">=", LENGTH, 1), terms[0], facts=facts)
    if fold.monoid == "sum" and isinstance(terms[0], Num):
        return made("*", terms[0], LENGTH)
    return fold._replace(terms=terms).closed()
