"""Whether the numbers of a target only rise or only fall as one loop runs."""

from __future__ import annotations

from nimber.play.formulas import Formulas, Names
from nimber.rules.tree import Expr, Name, Op, free_names


def is_linear(expr: Expr, variable: str) -> bool:
    """Whether each number in the value of `expr` is a linear function of `variable`."""
    match expr:
        case Name():
            return True
        case Op("+" | "-" | "neg" | "()" | "[]" | "star", args):
            return all(is_linear(arg, variable) for arg in args)
        case Op("put", (items, place, item)) if variable not in free_names(place):
            return is_linear(items, variable) and is_linear(item, variable)
        case Op("*", (left, right)) if variable not in free_names(left) & free_names(right):
            return is_linear(left, variable) and is_linear(right, variable)
    return variable not in free_names(expr)


class Trends:
    """`first` and `last` are the names at the two ends of the loop over `variable`."""

    def __init__(self, formulas: Formulas, variable: str, first: Names, last: Names) -> None:
        self._formulas, self._variable, self._names = formulas, variable, (first, last)

    def is_monotone(self, expr: Expr) -> bool:
        if is_linear(expr, self._variable):
            return True
        if not isinstance(expr, Op) or not all(map(self.is_monotone, expr.args)):
            return False
        if expr.op in ("()", "[]", "neg", "isqrt", "floor_phi", "bit_length"):
            return True
        if expr.op in ("put", "//", ">>"):
            return self._is_fixed(expr.args[1])
        if expr.op not in ("+", "-", "*", "**", "<<", "min", "max"):
            return False
        ends: list[tuple[int, ...]] = [
            tuple(self._formulas.value(arg, names) for names in self._names) for arg in expr.args
        ]
        if not all(isinstance(end, int) for pair in ends for end in pair):
            return expr.op == "+"
        slopes = [last - first for first, last in ends]
        if expr.op == "-":
            slopes[1] = -slopes[1]
        if min(slopes) < 0 < max(slopes):
            return False
        if expr.op == "**":
            return min(ends[0]) >= (0 if self._is_fixed(expr.args[1]) else 1)
        if expr.op in ("*", "<<"):
            return min(map(min, ends)) >= 0
        return True

    def _is_fixed(self, expr: Expr) -> bool:
        return self._variable not in free_names(expr)
