"""Building integer expressions, with constants folded. Folding never hides an error."""

import operator
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import Any

from nimber.model.errors import LimitError
from nimber.rules import functions
from nimber.rules.tree import COMPARISONS, FALSE, TRUE, Expr, Name, Num, Op, walk

_FOLD: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": functions.multiply,
    "**": functions.power,
    "//": operator.floordiv,
    "%": operator.mod,
    "<<": functions.shift_left,
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "neg": operator.neg,
    "~": operator.invert,
    "not": operator.not_,
    "abs": abs,
    "min": min,
    "max": max,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    **{n: functions.FUNCTIONS[n].call for n in functions.NATURAL_ARGUMENTS if not functions.FUNCTIONS[n].rank},
}
SCALAR_OPS = frozenset((*_FOLD, "and", "or", "if"))
"""Every operator of a flat rule. Comparisons have two operands, and `gcd` has two arguments."""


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
            return Num(int(_FOLD[name](*values)))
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
    if isinstance(expr, Op):
        return scalar(expr.op, *(replaced(arg, values) for arg in expr.args))
    return values.get(expr.id, expr) if isinstance(expr, Name) else expr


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
    for node in walk(expr):
        match node:
            case Op("//" | "%", (_, Num(divisor))) if divisor != 0:
                pass
            case Op("**" | "<<" | ">>", (_, Num(count))) if count >= 0:
                pass
            case Op(name) if name in ("//", "%", "**", "<<", ">>") or name in functions.NATURAL_ARGUMENTS:
                return False
    return True


def conjuncts(test: Expr) -> list[Expr]:
    """The tests that must all hold for `test` to hold, in order."""
    return operands(test, "and")


def operands(expr: Expr, name: str) -> list[Expr]:
    """What the associative operator `name` joins in `expr`; `expr` itself if it is something else."""
    if isinstance(expr, Op) and expr.op == name:
        return [part for arg in expr.args for part in operands(arg, name)]
    return [expr]
