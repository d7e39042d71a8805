"""Moving out of a loop what does not change in it, so that `x - min(h) for x in h` takes linear time."""

from __future__ import annotations

from nimber.rules.functions import FUNCTIONS
from nimber.rules.tree import Comprehension, Expr, For, If, Name, Op, Step, free_names, fresh_name, let, step_expr, walk

_MAY_BE_USED_UP = ("product", "combinations")


def hoisted(formula: Expr) -> Expr:
    """`formula` with a `let` at the head of each comprehension for every call in it that its loops do not affect.

    Such a call is then made even where the loop is empty, or a test would have passed it over, so it must be one
    that has no error.

    >>> from nimber.rules.parser import parse_formula
    >>> from nimber.rules.printer import expr_text
    >>> expr_text(hoisted(parse_formula("sum(x - min(h) for x in h)", "h")))
    'sum(x - fixed let fixed = min(h) for x in h)'
    """
    taken = {node.id for node in walk(formula) if isinstance(node, Name)}
    for node in walk(formula):
        if isinstance(node, Comprehension):
            taken |= _bound(node)
    return _Hoister(taken).inside(formula)


def _bound(loop: Comprehension) -> set[str]:
    return {name for step in loop.steps if isinstance(step, For) for name in step.names}


def _is_dear(expr: Expr) -> bool:
    """Whether it may take more than constant time, and gives a value that can be used many times."""
    if isinstance(expr, Comprehension):
        return expr.is_list
    if not isinstance(expr, Op) or expr.op in _MAY_BE_USED_UP:
        return False
    if expr.op == "len":
        return not isinstance(expr.args[0], Name)
    return expr.op == "slice" or expr.op in FUNCTIONS


def _with_expr(step: Step, expr: Expr) -> Step:
    return step._replace(values=expr) if isinstance(step, For) else If(expr)


class _Hoister:
    def __init__(self, taken: set[str]) -> None:
        self._taken = taken

    def inside(self, expr: Expr) -> Expr:
        if isinstance(expr, Op):
            return Op(expr.op, tuple(map(self.inside, expr.args)), expr.at)
        if not isinstance(expr, Comprehension):
            return expr
        found: dict[Expr, str] = {}
        changing = _bound(expr)
        first, *later = expr.steps
        steps = [first, *(_with_expr(step, self._lifted(step_expr(step), changing, found)) for step in later)]
        item = self._lifted(expr.item, changing, found)
        steps[:0] = [let(name, value) for value, name in found.items()]
        steps = [_with_expr(step, self.inside(step_expr(step))) for step in steps]
        return Comprehension(self.inside(item), tuple(steps), expr.is_list)

    def _lifted(self, expr: Expr, changing: set[str], found: dict[Expr, str]) -> Expr:
        """`expr` with a name, which is put in `found`, for each dear part that uses no `changing` name."""
        if _is_dear(expr) and not free_names(expr) & changing:
            if expr not in found:
                found[expr] = fresh_name("fixed", self._taken)
                self._taken.add(found[expr])
            return Name(found[expr])
        if isinstance(expr, Op):
            return Op(expr.op, tuple(self._lifted(arg, changing, found) for arg in expr.args), expr.at)
        if isinstance(expr, Comprehension):
            changing = changing | _bound(expr)
            steps = tuple(_with_expr(step, self._lifted(step_expr(step), changing, found)) for step in expr.steps)
            return Comprehension(self._lifted(expr.item, changing, found), steps, expr.is_list)
        return expr
