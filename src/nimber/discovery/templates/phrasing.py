"""Tests put as a person would put them, and their length."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np

from nimber.engines.vector import Vectors
from nimber.rules.flat import flat_expr
from nimber.rules.tree import FALSE, TRUE, Expr, Name, Num, Op, free_uses, is_comparison, literal, op, walk

_OPPOSITE = {"==": "!=", "<": ">=", "<=": ">", "in": "not in", "and": "or"}
_OPPOSITE |= {second: first for first, second in _OPPOSITE.items()}


def comparisons(formula: Expr) -> int:
    """Each comparison counts, and so does each member of an `in` and each entry of a table that is indexed.

    >>> from nimber.rules.parser import parse_formula
    >>> comparisons(parse_formula("a % 7 in (0, 2) and 1 <= b < 4 or (a, b) == (1, 1)", "ab"))
    5
    """
    count = 0
    for node in walk(formula):
        match node:
            case Op("in" | "not in", (_, Op("()" | "[]", members))) | Op("index", (Op("()" | "[]", members), _)):
                count += len(members)
            case Op(name) if is_comparison(name):
                count += name.count(",") + 1
    return count


def plus(expr: Expr, amount: int) -> Expr:
    return op("+" if amount > 0 else "-", expr, abs(amount)) if amount else expr


def times(factor: int, expr: Expr) -> Expr:
    return expr if factor == 1 else op("*", factor, expr)


def chained(sign: str, terms: Iterable[Expr]) -> Expr:
    return reduce(lambda left, right: op(sign, left, right), terms)


def compared(feature: Expr, sign: str, value: int) -> Expr:
    """`a - b == -1` is put as `a == b - 1`, and `a - b <= -1` as `a < b`."""
    if isinstance(feature, Op) and feature.op == "-":
        left, right = feature.args
        return op("<", left, right) if (sign, value) == ("<=", -1) else op(sign, left, plus(right, value))
    if isinstance(feature, Op) and feature.op == "%" and sign == "<=":
        return op("<", feature, value + 1)
    return op(sign, feature, value)


def negated(test: Expr) -> Expr:
    match test:
        case Num(value):
            return FALSE if value else TRUE
        case Op("and" | "or" as name, args):
            return joined(_OPPOSITE[name], map(negated, args))
        case Op("!=", (Op("%", (_, Num(2))) as parity, Num(value))):
            return op("==", parity, value)
        case Op("==", (Op("%", (_, Num(2))) as parity, Num(value))):
            return op("==", parity, 1 - value)
        case Op(name, args) if name in _OPPOSITE:
            return Op(_OPPOSITE[name], args)
        case Op("not", (inner,)):
            return inner
    return op("not", test)


def joined(name: str, tests: Iterable[Expr]) -> Expr:
    """The `and` or the `or` of `tests`, with those on one subject gathered into an `in` or a chain."""
    neutral, decisive = (TRUE, FALSE) if name == "and" else (FALSE, TRUE)
    parts: list[Expr] = []
    for test in tests:
        for part in test.args if isinstance(test, Op) and test.op == name else (test,):
            if part == decisive:
                return decisive
            for place, earlier in enumerate(parts):
                both = _merged(name, earlier, part) or _merged(name, part, earlier) or _factored(name, earlier, part)
                if both is not None:
                    parts[place] = both
                    break
            else:
                if part != neutral:
                    parts.append(part)
    parts.sort(key=lambda part: _place(name, part))
    return _listed(Op(name, tuple(parts))) if len(parts) > 1 else parts[0] if parts else neutral


def _place(name: str, test: Expr) -> int:
    """An empty heap comes first in an `or`, and exclusions come last in an `and`."""
    match name, test:
        case "or", Op("==", (Name(), Num(0))):
            return -1
        case "and", Op("!=" | "not in", (Name() | Op("()"), _)):
            return 1
    return 0


def _listed(test: Op) -> Expr:
    """Tests on one residue as the list of the residues that pass, if that is no longer."""
    residues = [node for node in walk(test) if isinstance(node, Op) and node.op == "%"]
    match residues:
        case [Op("%", (Name(name), Num(modulus))) as residue, *rest] if rest and set(rest) == {residue}:
            if len(free_uses(test)) == len(residues) and (flat := flat_expr(test)) is not None:
                members = np.flatnonzero(Vectors({name: np.arange(modulus)}).test(flat))
                if 1 < len(members) <= comparisons(test):
                    return op("in", residue, literal(tuple(members)))
    return test


def _merged(name: str, first: Expr, second: Expr) -> Expr | None:
    if not (isinstance(first, Op) and isinstance(second, Op)) or first.args[:1] != second.args[:1]:
        return None
    signs = ("!=", "not in") if name == "and" else ("==", "in")
    if first.op in signs and second.op in signs:
        members = [m for test in (first, second) for m in _members(test)]
        numbers = [member.value for member in members if isinstance(member, Num)]
        if len(numbers) == len(members):
            return op(signs[1], first.args[0], literal(tuple(sorted(numbers))))
    bounds = isinstance(first.args[-1], Num) and isinstance(second.args[-1], Num)
    if name == "and" and bounds and first.op in (">", ">=") and second.op in ("<", "<="):
        return op(f"{first.op.replace('>', '<')},{second.op}", first.args[1], *second.args)
    return None


def _factored(name: str, first: Expr, second: Expr) -> Expr | None:
    """`x and y or x and z` as `x and (y or z)`, and the same with `and` and `or` exchanged."""
    inner = _OPPOSITE[name]
    sides = [test.args if isinstance(test, Op) and test.op == inner else (test,) for test in (first, second)]
    if not (common := [part for part in sides[0] if part in sides[1]]):
        return None
    rests = (joined(inner, (part for part in side if part not in common)) for side in sides)
    return joined(inner, (*common, joined(name, rests)))


def _members(test: Op) -> tuple[Expr, ...]:
    right = test.args[1]
    return right.args if test.op.endswith("in") and isinstance(right, Op) else (right,)


def among_values(subject: Expr, values: Sequence[int]) -> Expr:
    return joined("or", (op("==", subject, value) for value in values))


def among(names: Sequence[str], points: Sequence[Sequence[int]]) -> Expr:
    """That the position is one of `points`."""
    if not points:
        return FALSE
    single = len(names) == 1
    subject = Name(names[0]) if single else Op("()", tuple(map(Name, names)))
    members = tuple(point[0] if single else tuple(point) for point in points)
    return op("in", subject, literal(members)) if len(members) > 1 else op("==", subject, literal(members[0]))
