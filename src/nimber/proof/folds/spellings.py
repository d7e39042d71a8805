"""Spellings that the reader knows as a whole, each rewritten into another that means the same."""

from __future__ import annotations

from functools import cache

from nimber.rules.linear import ONE, linear
from nimber.rules.parser import parse_formula
from nimber.rules.tree import Clause, Comprehension, Expr, For, If, Name, Num, Op, Rule, Step, op, substitute, walk


@cache
def template(text: str) -> Expr:
    return parse_formula(text, ("h", "x", "k"))


def as_bit(expr: Expr) -> tuple[Expr, Expr] | None:
    """The number and the place, if `expr` is one binary digit at a place that varies."""
    match expr:
        case Op("&", (shifted, Num(1)) | (Num(1), shifted)) | Op("%", (shifted, Num(2))):
            match shifted:
                case Op(">>", (value, place)) if not isinstance(place, Num):
                    return value, place
                case Op("//", (value, power)) if (exponent := _exponent(power)) is not None:
                    return value, exponent
    return None


def _exponent(power: Expr) -> Expr | None:
    match power:
        case Op("**", (Num(2), exponent)) | Op("<<", (Num(1), exponent)) if not isinstance(exponent, Num):
            return exponent
    return None


def bit_test(test: Expr) -> Expr:
    """Where only its truth matters, `x & 1 << b` is a digit."""
    match test:
        case Op("&", (value, power)) if (place := _exponent(power)) is not None:
            return op("&", op(">>", value, place), 1)
    return test


def sorted_test(expr: Op) -> Expr:
    """`h == sort(*h)` compares neighbours."""
    for plain, other in (expr.args, expr.args[::-1]) if expr.op == "==" else ():
        items = plain.args[0] if isinstance(plain, Op) and plain.op == "tuple" and plain.args else plain
        as_tuples = op("sort", op("star", items)), op("tuple", op("sorted", items))
        if other in as_tuples:
            return substitute(template("h[:0] == () and all(a <= b for a, b in zip(h, h[1:]))"), {"h": plain})
    return expr


def without_masks(clause: Clause, rule: Rule) -> Clause:
    """A loop over the numbers below `2**len(h)`, whose digits alone are read, goes over the tuples of those digits."""
    size, whole = op("len", Name(rule.rest or "")), Comprehension(clause.target, clause.steps, is_list=True)
    bound = [name for node in walk(whole) if isinstance(node, Comprehension) for name in _bound_by(node)]
    for place, step in enumerate(() if rule.rest in bound else clause.steps):
        if isinstance(step, If) or step.unpack or (least := _least_mask(step.values, size)) is None:
            continue
        mask, rest = Name(step.names[0]), whole._replace(steps=clause.steps[place + 1 :])
        marked = _by_digits(rest, mask)
        reads = [node for node in walk(marked) if isinstance(node, Op) and node.op == "digit"]
        if bound.count(mask.id) == 1 and len(reads) == list(walk(rest)).count(mask):
            new = substitute(marked, {}, _indexed)
            assert isinstance(new, Comprehension)
            digits = For(step.names, op("product", op("()", 0, 1), op("repeat=", size)))
            return Clause(new.item, (*clause.steps[:place], digits, *[If(op("any", mask))] * least, *new.steps))
    return clause


def _indexed(name: str, *args: Expr) -> Expr:
    """A negative place is an error for a digit, so it must be one for an index too."""
    if name != "digit":
        return Op(name, args)
    digits, place = args
    return op("index", digits, op("if", op(">=", place, 0), place, op("len", digits)))


def _bound_by(comprehension: Comprehension) -> list[str]:
    return [name for step in comprehension.steps if isinstance(step, For) for name in step.names]


def _least_mask(values: Expr, size: Expr) -> int | None:
    match values:
        case Op("range", (stop,)):
            start: Expr = Num(0)
        case Op("range", (start, stop)):
            pass
        case Op("..", (start, last)):
            stop = op("+", last, 1)
        case _:
            return None
    is_whole = linear(stop) in ({op("**", 2, size): 1}, {op("<<", 1, size): 1})
    return linear(start).get(ONE, 0) if is_whole and start in (Num(0), Num(1)) else None


def _by_digits(expr: Expr, mask: Name) -> Expr:
    """With `digit(mask, place)` for each digit of `mask`."""
    if (bit := as_bit(expr)) is not None and bit[0] == mask and isinstance(bit[1], Name):
        return op("digit", *bit)
    if isinstance(expr, Op):
        args = (bit_test(expr.args[0]), *expr.args[1:]) if expr.op in ("if", "not") else expr.args
        return Op(expr.op, tuple(_by_digits(arg, mask) for arg in args))
    if not isinstance(expr, Comprehension):
        return expr
    steps: list[Step] = [
        If(_by_digits(bit_test(step.test), mask))
        if isinstance(step, If)
        else step._replace(values=_by_digits(step.values, mask))
        for step in expr.steps
    ]
    return Comprehension(_by_digits(expr.item, mask), tuple(steps), expr.is_list)
