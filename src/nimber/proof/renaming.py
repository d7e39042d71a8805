"""Rules that differ only in their names and in the order of their clauses.

Coordinates and loops are numbered by their places, so two such rules become one tree.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import TypeAlias

from nimber.model.budget import current
from nimber.rules.scalars import scalar
from nimber.rules.tree import ARITHMETIC, Comprehension, Expr, For, If, Name, Num, Op, Rule, Step, substitute

Values: TypeAlias = Mapping[str, Name | Num]
"""For each symbolic parameter of a law, a symbolic parameter of another rule, or a number."""


def nameless(rule: Rule, values: Values | None = None) -> Hashable:
    """Equal for two rules only if they have the same positions, goals and moves, with `values` for the parameters."""
    scope: dict[str, Expr] = {**(values or {}), **_numbered(rule.bound, 0)}

    def tree(expr: Expr) -> Expr:
        return _nameless(expr, scope, len(rule.bound))

    return (
        (len(rule.names), rule.rest is None, None if rule.letters is None else frozenset(rule.letters)),
        None if rule.where is None else tree(rule.where),
        frozenset(tree(Comprehension(clause.target, clause.steps, is_list=True)) for clause in rule.clauses),
        tuple((goal.wins, tree(goal.test)) for goal in rule.goals),
    )


def renamed(formula: Expr, scope: Mapping[str, Expr]) -> Expr:
    """`formula` in other names. Where a number takes the place of one, the arithmetic on it is worked out."""
    has_numbers = any(isinstance(value, Num) for value in scope.values())
    return substitute(formula, scope, _worked_out if has_numbers else None)


def _worked_out(name: str, *args: Expr) -> Expr:
    is_constant = name in ARITHMETIC and all(isinstance(arg, Num) for arg in args)
    return scalar(name, *args) if is_constant else Op(name, args)


def _numbered(names: tuple[str, ...], first: int) -> dict[str, Name]:
    """No name of a rule starts with `=`."""
    return {name: Name(f"={number}") for number, name in enumerate(names, first)}


def _as_range(values: Expr) -> Expr:
    """One tree for `0..n-1`, `range(n)` and `range(0, n)`."""
    match values:
        case Op("..", (low, high)):
            return Op("range", (low, _plus(high, 1)))
        case Op("range", args) if 1 <= len(args) <= 2 and not any(isinstance(x, Op) and x.op == "star" for x in args):
            return Op("range", (args[0] if len(args) == 2 else Num(0), _plus(args[-1], 0)))
    return values


def _plus(expr: Expr, number: int) -> Expr:
    match expr:
        case Op("+" | "-" as sign, (inner, Num(value))):
            return _plus(inner, number + value if sign == "+" else number - value)
    return _worked_out("+", expr, Num(number))


def _nameless(expr: Expr, scope: Mapping[str, Expr], bound: int) -> Expr:
    current().tick()
    if isinstance(expr, Op):
        return _worked_out(expr.op, *(_nameless(arg, scope, bound) for arg in expr.args))
    if not isinstance(expr, Comprehension):
        return scope.get(expr.id, expr) if isinstance(expr, Name) else expr
    steps: list[Step] = []
    for step in expr.steps:
        if isinstance(step, For):
            numbered = _numbered(step.names, bound)
            names = tuple(numbered[name].id for name in step.names)
            steps.append(For(names, _as_range(_nameless(step.values, scope, bound)), step.unpack))
            scope, bound = {**scope, **numbered}, bound + len(names)
        else:
            steps.append(If(_nameless(step.test, scope, bound)))
    return Comprehension(_nameless(expr.item, scope, bound), tuple(steps), expr.is_list)
