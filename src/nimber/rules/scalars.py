"""Building integer expressions, with constants folded. Folding never hides an error."""

from collections.abc import Iterable, Mapping
from functools import reduce

from nimber.model.errors import LimitError
from nimber.rules.functions import NATURAL_ARGUMENTS, OPERATORS
from nimber.rules.tree import COMPARISONS, FALSE, TRUE, Expr, Num, Op, substitute, walk

SCALAR_OPS = frozenset(name for name, row in OPERATORS.items() if row.bounds)
"""Every operator of a flat rule. Comparisons have two operands, and `gcd` has two arguments."""
_PARTIAL = frozenset(name for name, row in OPERATORS.items() if row.floors or row.divides)


def scalar(name: str, *operands: Expr | int) -> Expr:
    """`Op(name, operands)`, simplified.

    >>> from nimber.rules.tree import Name
    >>> scalar("+", Name("a"), scalar("*", 0, Name("k")))
    Name(id='a')
    """
    args = tuple(Num(a) if isinstance(a, int) else a for a in operands)
    if name in ("and", "or"):
        return _logical(name, args)
    if name == "if":
        return args[1 if args[0].value else 2] if isinstance(args[0], Num) else Op(name, args)
    values = [arg.value for arg in args if isinstance(arg, Num)]
    if name in ("min", "max") and len(args) == 1:
        return args[0]
    if len(values) == len(args):
        try:
            return Num(int(OPERATORS[name].call(*values)))
        except (ArithmeticError, ValueError, LimitError):
            return Op(name, args)
    match name, args:
        case ("+" | "-" | "^" | "|", (x, Num(0))) | ("+" | "^" | "|", (Num(0), x)):
            return x
        case ("*" | "//", (x, Num(1))) | ("*", (Num(1), x)):
            return x
        case ("*", (x, Num(0)) | (Num(0), x)) if is_total(x):
            return FALSE
    return Op(name, args)


def _logical(name: str, args: tuple[Expr, ...]) -> Expr:
    kept: list[Expr] = []
    for index, arg in enumerate(args):
        if not isinstance(arg, Num) or index == len(args) - 1:
            kept.append(arg)
        elif bool(arg.value) == (name == "or"):
            kept.append(arg)
            break
    neutral = TRUE if name == "and" else FALSE
    if len(kept) > 1 and kept[-1] == neutral and is_boolean(kept[-2]):
        kept.pop()
    return Op(name, tuple(kept)) if len(kept) > 1 else kept[0] if kept else neutral


def replaced(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    """A flat expression with `values` in place of some names, simplified."""
    return substitute(expr, values, scalar)


def swapped(expr: Expr, old: Expr, new: Expr) -> Expr:
    """`expr` with `new` wherever `old` stands in it."""
    if expr == old or not isinstance(expr, Op):
        return new if expr == old else expr
    return Op(expr.op, tuple(swapped(arg, old, new) for arg in expr.args))


def fold(name: str, items: Iterable[Expr], start: int = 0) -> Expr:
    """`items` joined by an associative operator whose neutral value is `start`."""
    first: Expr = Num(start)
    return reduce(lambda left, right: scalar(name, left, right), items, first)


def is_boolean(expr: Expr) -> bool:
    """Whether `expr` is surely 0 or 1."""
    if isinstance(expr, Op) and expr.op in ("and", "or", "if"):
        return all(map(is_boolean, expr.args[expr.op == "if" :]))
    return expr in (TRUE, FALSE) or (isinstance(expr, Op) and (expr.op in COMPARISONS or expr.op == "not"))


def truth(expr: Expr) -> Expr:
    return expr if is_boolean(expr) else scalar("!=", expr, 0)


def is_total(expr: Expr) -> bool:
    """Whether the form of `expr` alone shows that it never raises an error."""
    return not any(isinstance(node, Op) and node.op in _PARTIAL and _may_fail(node) for node in walk(expr))


def _may_fail(node: Op) -> bool:
    if node.op in NATURAL_ARGUMENTS or not isinstance(last := node.args[-1], Num):
        return True
    return last.value == 0 if OPERATORS[node.op].divides else last.value < 0


def conjuncts(test: Expr) -> list[Expr]:
    """The tests that must all hold for `test` to hold, in order."""
    return operands(test, "and")


def operands(expr: Expr, name: str) -> list[Expr]:
    """What the associative operator `name` joins in `expr`; `expr` itself if it is something else."""
    if isinstance(expr, Op) and expr.op == name:
        return [part for arg in expr.args for part in operands(arg, name)]
    return [expr]
