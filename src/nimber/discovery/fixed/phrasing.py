"""A synthesised formula of a few numbers, written as a paper would write it."""

from __future__ import annotations

from collections.abc import Iterable

from nimber.discovery.synthesis.phrasing import rewritten
from nimber.discovery.templates.phrasing import chained
from nimber.rules.linear import ONE, difference, linear, written
from nimber.rules.printer import expr_text
from nimber.rules.tree import Comprehension, Expr, For, Num, Op, op, substitute

_SIGNS = {"sum": "+", "bit_or": "|"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


def length(formula: Expr) -> int:
    return len(expr_text(formula))


def shortest(formulas: Iterable[Expr]) -> Expr:
    return min(formulas, key=length)


def _items(sequence: Expr) -> tuple[Expr, ...] | None:
    match sequence:
        case Op("star", (inner,)):
            return _items(inner)
        case Op("()", items):
            return items
        case Comprehension(item, (For((name,), Op("()", items), False),)):
            return tuple(substitute(item, {name: each}) for each in items)
    return None


def spelled_out(gathering: Expr) -> Expr:
    """`sum((a, b))` as `a + b`, and `max((a, b))` as `max(a, b)`, where that is no longer."""

    def change(expr: Expr) -> Expr:
        if isinstance(expr, Op) and expr.op in (*_SIGNS, "min", "max", "xor", "gcd") and len(expr.args) == 1:
            items = _items(expr.args[0])
            if items is not None:
                return shortest([chained(_SIGNS[expr.op], items) if expr.op in _SIGNS else op(expr.op, *items), expr])
        return expr

    return rewritten(gathering, change)


def tidied(formula: Expr) -> Expr:
    return rewritten(formula, lambda expr: _balanced(_collected(expr)))


def _collected(expr: Expr) -> Expr:
    """`a + 1 + 1` as `a + 2`. Nothing is dropped that might have raised an error: a guess is tested afterwards."""
    return shortest([expr, written(linear(expr))]) if isinstance(expr, Op) and expr.op in ("+", "-", "*") else expr


def _balanced(expr: Expr) -> Expr:
    """`a - b == c` as `a == b + c`, with the shorter side first."""
    if not isinstance(expr, Op) or expr.op not in _MIRRORED:
        return expr
    match expr:
        case Op("==" | "!=", (Op("abs", (Op("-", pair),)) | Op("xor", (_, _) as pair), Num(0))):
            return Op(expr.op, pair)
    form = difference(*expr.args)
    constant = form.pop(ONE, 0)
    sides = [(expr.op, 1), (_MIRRORED[expr.op], -1)]
    spellings = []
    for sign, factor in sides:
        left = {term: own * factor for term, own in form.items() if own * factor > 0}
        right = {term: -own * factor for term, own in form.items() if own * factor < 0}
        if left:
            spellings.append(op(sign, written(left), written(right | {ONE: -constant * factor} if constant else right)))
    if expr.op != "==" and not any(isinstance(side, Op) and side.op == "-" for side in expr.args):
        return expr
    return min(spellings, key=lambda each: length(each.args[0]), default=expr)
