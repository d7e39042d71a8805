"""Whether the form of a formula shows that it takes time near linear in its input. In doubt, the answer is no.

A loop is *short* if it has a few turns whatever the input. Inside any other, a sequence from outside may be measured,
indexed and cut into windows, but not read through. Its own items may be, since together they are the input again.
"""

from __future__ import annotations

from typing import NamedTuple

from nimber.rules.hoisting import constant_of, is_table, let_value
from nimber.rules.ranks import Ranks, rank, ranks_after
from nimber.rules.tree import Comprehension, Expr, For, Name, Num, Op, Text, free_names

_FEW, _LENGTH, _ANY = range(3)
"""How large a number is: small, about the length of the input, or as large as an item."""
_MOST_FEW = 128
_RANGES = ("range", "..")
_EXPLOSIVE = ("product", "combinations", "rotations", "partitions", "divisors")
_LOGARITHMS = ("bit_length", "popcount", "valuation")
_FEW_ITEMS = ("bits", "digits", "prime_factors")


class _Scope(NamedTuple):
    ranks: Ranks
    sizes: dict[str, int]
    outside: frozenset[str]
    """The sequences that were made before the long loop that is open."""


def _size(expr: Expr, scope: _Scope) -> int:
    match expr:
        case Num(value):
            return _FEW if abs(value) <= _MOST_FEW else _ANY
        case Name(name):
            return scope.sizes.get(name, _ANY)
        case Op("len" | "count" | "find" | "leading", (items, *_)):
            return _ANY if free_names(items) & scope.outside else _LENGTH
        case Op("+" | "-" | "neg" | "once" | "range" | "..", args):
            return max(_size(arg, scope) for arg in args)
        case Op("*", args):
            return min(sum(_size(arg, scope) for arg in args), _ANY)
        case Op("//", (number, _)) | Op("%", (_, number)):
            return _size(number, scope)
        case Op("min", (_, _, *_) as args):
            return min(_size(arg, scope) for arg in args)
        case Op(name) if name in _LOGARITHMS:
            return _FEW
    return _ANY


def _is_short(values: Expr, scope: _Scope) -> bool:
    if not isinstance(values, Op):
        return isinstance(values, Text)
    if values.op in ("()", "[]"):
        return not any(isinstance(item, Op) and item.op == "star" for item in values.args)
    return values.op in _FEW_ITEMS or (values.op in _RANGES and _size(values, scope) == _FEW)


def _is_window(start: Expr, stop: Expr) -> bool:
    """Whether a slice between them has a fixed greatest length."""
    if start == Op("none") or stop == Op("none"):
        return (constant_of(stop) or 0) > 0 or (constant_of(start) or 0) < 0
    bases = []
    for end in (start, stop):
        is_shifted = isinstance(end, Op) and end.op in ("+", "-") and isinstance(end.args[1], Num)
        bases.append(end.args[0] if isinstance(end, Op) and is_shifted else end)
    return bases[0] == bases[1] or (isinstance(start, Num) and isinstance(stop, Num))


def _entered(step: For, scope: _Scope) -> _Scope:
    ranks, sizes, outside = scope
    if (value := let_value(step)) is not None:
        size = _size(value, scope)
        if isinstance(value, Op) and value.op == "once":
            step = step._replace(values=Op("()", value.args))
    elif _is_short(step.values, scope):
        size = _size(step.values, scope)
    else:
        size = _ANY
        sizes = {name: _FEW for name, known in sizes.items() if known == _FEW}
        outside = frozenset(name for name, depth in ranks.items() if depth)
    return _Scope(ranks_after([step], ranks), sizes | dict.fromkeys(step.names, size), outside - set(step.names))


def _is_quick(expr: Expr, scope: _Scope) -> bool:
    if isinstance(expr, Comprehension):
        for step in expr.steps:
            if not _is_quick(step.values if isinstance(step, For) else step.test, scope):
                return False
            scope = _entered(step, scope) if isinstance(step, For) else scope
        return _is_quick(expr.item, scope)
    if not isinstance(expr, Op) or is_table(expr):
        return not (isinstance(expr, Name) and expr.id in scope.outside)
    read = expr.args
    match expr:
        case Op("len", (Name(),)):
            return True
        case Op("index", (Name(), place)) if rank(expr, scope.ranks) == 0:
            read = (place,)
        case Op("slice", (Name(), start, stop, Op("none"))) if _is_window(start, stop):
            read = (start, stop)
        case Op("in" | "not in", (item, Op("range" | "..", ends))):
            read = (item, *ends)
        case Op("range" | "..") if _size(expr, scope) == _ANY:
            return False
        case Op("**" | "<<", (_, exponent)) if _size(exponent, scope) != _FEW:
            return False
        case Op("*", args) if rank(expr, scope.ranks):
            sizes = (int(bool(free_names(arg))) if rank(arg, scope.ranks) else _size(arg, scope) for arg in args)
            if sum(sizes) > _LENGTH:
                return False
        case Op("sum" | "accumulate", (items, *_)) if rank(items, scope.ranks) > 1:
            return False
    return expr.op not in _EXPLOSIVE and all(_is_quick(arg, scope) for arg in read)


def is_near_linear(formula: Expr, ranks: Ranks) -> bool:
    """For a formula that `without_repeats` has given.

    >>> from nimber.rules.parser import parse_formula
    >>> texts = "all(h[i - 1] < h[i] for i in range(1, len(h)))", "all(count(h, x) == 1 for x in h)"
    >>> [is_near_linear(parse_formula(text, "h"), {"h": 1}) for text in texts]
    [True, False]
    """
    return _is_quick(formula, _Scope(ranks, {}, frozenset()))
