"""The numbers that are written in a rule."""

from __future__ import annotations

from collections.abc import Callable

from nimber.rules.flat import flat_expr
from nimber.rules.tree import Comprehension, Expr, For, If, Num, Op, Rule, free_names, map_rule


def with_constants(expr: Expr, change: Callable[[int], Expr | None]) -> Expr:
    """`expr` with `change` of each constant, such as `10**9 + 7`, in its place wherever that gives something."""
    if isinstance(expr, Comprehension):
        steps = tuple(
            step._replace(values=with_constants(step.values, change))
            if isinstance(step, For)
            else If(with_constants(step.test, change))
            for step in expr.steps
        )
        return Comprehension(with_constants(expr.item, change), steps, expr.is_list)
    if not free_names(expr) and isinstance(constant := flat_expr(expr), Num):
        return change(constant.value) or expr
    if isinstance(expr, Op):
        return Op(expr.op, tuple(with_constants(arg, change) for arg in expr.args))
    return expr


def constants(rule: Rule) -> list[int]:
    found: list[int] = []
    map_rule(rule, lambda expr: with_constants(expr, found.append))
    return sorted(set(found))


def expression_constants(expr: Expr) -> list[int]:
    return constants(Rule((), None, expr, ()))


def move_constants(rule: Rule, above: int) -> list[int]:
    """Those of its clauses and goals. What stands in `where` mostly just limits the input."""
    return [number for number in constants(rule._replace(where=None)) if number > above]
