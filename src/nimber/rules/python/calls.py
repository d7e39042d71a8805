"""Python's functions and methods as those of the language, where the meaning is certainly the same."""

from __future__ import annotations

import copy
import itertools
import math
from collections.abc import Iterator
from typing import Any

from nimber.model.phrases import phrase
from nimber.rules.functions import FUNCTIONS
from nimber.rules.python.opaque import Opaque
from nimber.rules.tree import Comprehension, Expr, For, Name, Num, Op, Step, Text, children, op, step_expr

_CALLS: list[tuple[Any, str]] = [
    (function, function.__name__)
    for function in (
        *(min, max, abs, sum, len, any, all, range, tuple, list, sorted, zip, enumerate, reversed, set),
        *(math.gcd, math.isqrt, itertools.product, itertools.combinations, itertools.accumulate, itertools.pairwise),
    )
]
ITERATORS = frozenset(("zip", "enumerate", "reversed", "combinations", "accumulate"))
"""In Python these give an iterator, which is not equal to the language's tuple, and is used up."""
_ANY_ORDER = frozenset(("sum", "min", "max", "any", "all", "sorted", "set"))
_IN_ORDER = _ANY_ORDER | {"star", "tuple", "join", "enumerate", "combinations", "accumulate"}


def is_copy(function: object) -> bool:
    return function is copy.copy or function is copy.deepcopy


def is_known(function: object) -> bool:
    """Whether the language has this function, which then changes nothing."""
    return any(function is known for known, _ in _CALLS)


def as_list(items: Expr) -> Expr:
    return op("[]", op("star", items))


def is_iterator(value: Expr) -> bool:
    """Whether `value` may be, or hold, something that its first loop uses up."""
    if isinstance(value, Comprehension):
        return not value.is_list or is_iterator(value.item)
    holders = ("()", "[]", "if", "and", "or")
    return isinstance(value, Op) and (
        value.op == "product" or value.op in ITERATORS or (value.op in holders and any(map(is_iterator, value.args)))
    )


def read_call(function: object, args: tuple[Expr, ...], named: tuple[Op, ...]) -> Expr:
    """`function` is one that `is_known`."""
    name = next(name for known, name in _CALLS if known is function)
    starred = any(isinstance(arg, Op) and arg.op == "star" for arg in args)
    if name in ("list", "sorted") and len(args) == 1 and not named:
        if name == "sorted" and isinstance(args[0], Op) and args[0].op == "set":
            return op("sorted", args[0])
        items = op("star", args[0])
        return op("[]", items if name == "list" else op("star", op("sort", items)))
    if name == "pairwise" and len(args) == 1 and not named and isinstance(args[0], Name):
        return op("zip", args[0], op("slice", args[0], 1, Op("none"), Op("none")))
    if name not in FUNCTIONS or any(n.op != f"{FUNCTIONS[name].keyword}=" for n in named):
        raise Opaque(phrase("calls {name} in a way that rules cannot", name=name))
    is_miscounted = not FUNCTIONS[name].least <= len(args) <= FUNCTIONS[name].most
    if is_miscounted or (starred and (name in ("gcd", "set", "sorted") or name in ITERATORS - {"zip"})):
        raise Opaque(phrase("calls {name} in a way that rules cannot", name=name))
    if name == "gcd":  # Python's gcd takes negative numbers, and the language's does not.
        args = tuple(op("abs", arg) for arg in args)
    return Op(name, (*args, *named))


def read_method(owner: Expr, name: str, args: tuple[Expr, ...]) -> Expr:
    match name, args:
        case "bit_length" | "bit_count", ():
            return op("popcount" if name == "bit_count" else name, op("abs", owner))
        case _, (Op("star"),):
            pass
        case "count" | "find", (item,):
            return op(name, owner, item)
        case "split", (Text() as wall,):
            return op("[]", op("star", op("split", owner, wall)))
        case "join", (pieces,) if owner == Text(""):
            return op("join", pieces)
        case "startswith" | "endswith", (Text(end),) if end:
            ends = (Op("none"), Num(len(end))) if name == "startswith" else (Num(-len(end)), Op("none"))
            return op("==", op("slice", owner, *ends, Op("none")), Text(end))
    raise Opaque(phrase("uses .{name} in a way that rules cannot", name=name))


def require_consumed(item: Expr, *steps: Step) -> None:
    """An iterator or a set may stand only where it is gone through once, and a set only where order is no matter.

    `steps` are those of a clause, whose order never matters.
    """
    misplaced = next(_misplaced(Comprehension(item, steps, is_list=True), ordered=False), None)
    if isinstance(misplaced, Op) and misplaced.op == "set":
        raise Opaque(phrase("keeps a set, or uses one where its order could matter"))
    if misplaced is not None:
        raise Opaque(phrase("keeps an iterator, or does more than go through it once"))


def _misplaced(expr: Expr, *, ordered: bool = True) -> Iterator[Expr]:
    """Unless `expr` is `ordered`, its own loops may take their items in any order."""
    allowed: list[tuple[Expr, bool]] = []
    if isinstance(expr, Comprehension):
        allowed = [(step_expr(step), not ordered) for step in expr.steps if isinstance(step, For)]
    elif isinstance(expr, Op) and expr.args:
        first, is_extreme = expr.args[0], expr.op in ("min", "max")
        if expr.op in ("zip", "product"):
            allowed = [(arg, False) for arg in expr.args]
        elif expr.op in ("in", "not in"):
            allowed = [(expr.args[1], True)]
        elif expr.op == "len":
            allowed = [(first, True)] if isinstance(first, Op) and first.op == "set" else []
        elif expr.op in _IN_ORDER and not (is_extreme and expr.args[1:] and not _is_default(expr.args[1])):
            allowed = [(first, expr.op in _ANY_ORDER)]
    for child in children(expr):
        in_any_order = [flag for place, flag in allowed if place is child]
        is_consumed, is_unordered = bool(in_any_order), any(in_any_order)
        made_by = child.op if isinstance(child, Op) else None
        if (made_by in ITERATORS and not is_consumed) or (made_by == "set" and not is_unordered):
            yield child
        if isinstance(expr, Op) and expr.op == "reversed" and isinstance(child, Comprehension) and not child.is_list:
            yield child
        yield from _misplaced(child, ordered=not is_unordered)


def _is_default(argument: Expr) -> bool:
    return isinstance(argument, Op) and argument.op == "default="
