"""Cutting a clause's loops down to the turns that can give a move, for the evaluator.

In `n-k for k in 1..10**20` the loop ends at `n`. The moves, their order and the errors stay the same: a turn is
left out only if a guard or a negative coordinate would drop it, and nothing in it can raise an error.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from nimber.rules.ranks import Ranks, rank, ranks_after
from nimber.rules.scalars import SCALAR_OPS, conjuncts, is_total, operands, scalar
from nimber.rules.tree import Expr, For, If, Name, Num, Op, Step, free_names, is_comparison, substitute, walk

_MAX_NODES = 200


def clipped(steps: Sequence[Step], coordinates: Sequence[Expr], ranks: Ranks, *, signed: bool) -> tuple[Step, ...]:
    """`steps` with shorter ranges. The target is well formed and made of `coordinates`, in the scope `ranks`."""
    names = [*ranks, *(name for step in steps if isinstance(step, For) for name in step.names)]
    ranks, result = ranks_after(steps, ranks), list(steps)
    if len(set(names)) < len(names) or not all(_is_safe(x, ranks) for x in coordinates):
        return tuple(steps)
    needs = [] if signed else list(coordinates)  # Each is >= 0 in every move.
    for place, step in reversed(list(enumerate(steps))):
        if isinstance(step, If):
            if not _is_safe(step.test, ranks):
                break
            needs += [need for test in conjuncts(step.test) for need in _needs(test)]
        elif (ends := _ends(step)) is not None and not any(rank(end, ranks) for end in ends):
            result[place], needs = _clip(step, ends, needs)
            if not all(_is_safe(end, ranks) for end in ends):
                break
        elif _is_safe_listing(step, ranks):
            if step.is_let and isinstance(step.values, Op):
                (value,) = step.values.args
                values = dict(zip(step.names, _items(value, len(step.names)) if step.unpack else (value,), strict=True))
                needs = [substitute(need, values) for need in needs]
                needs = [need for need in needs if _is_short(need)]
            needs = [need for need in needs if free_names(need).isdisjoint(step.names)]
        else:
            break
    return tuple(result)


def _is_short(expr: Expr) -> bool:
    """Each `let` that uses the one before it twice would double a need."""
    return next(islice(walk(expr), _MAX_NODES, None), None) is None


def _is_safe(expr: Expr, ranks: Ranks) -> bool:
    """Whether `expr` is surely an integer, and raises no error."""
    for node in walk(expr):
        match node:
            case Op("min" | "max", (_,)):
                return False
            case Op(name) if name in SCALAR_OPS or (is_comparison(name) and "in" not in name):
                pass
            case _ if not isinstance(node, Name | Num) or rank(node, ranks):
                return False
    return is_total(expr)


def _is_safe_listing(loop: For, ranks: Ranks) -> bool:
    """Whether `loop` goes over a written tuple of safe items, which fit its names."""
    if not (isinstance(loop.values, Op) and loop.values.op in ("()", "[]")):
        return False
    rows = [_items(item, len(loop.names)) if loop.unpack else (item,) for item in loop.values.args]
    return all(row and all(_is_safe(x, ranks) for x in row) for row in rows)


def _items(expr: Expr, count: int) -> tuple[Expr, ...]:
    return expr.args if isinstance(expr, Op) and expr.op == "()" and len(expr.args) == count else ()


def _ends(loop: For) -> tuple[Expr, Expr] | None:
    """The first and the last value of a loop that counts upwards by one."""
    match None if loop.unpack else loop.values:
        case Op("..", (low, high)):
            return low, high
        case Op("range", args) if len(args) in (1, 2) and all(getattr(arg, "op", "") != "star" for arg in args):
            return args[0] if len(args) == 2 else Num(0), scalar("-", args[-1], 1)
    return None


def _needs(test: Expr) -> Iterator[Expr]:
    """Expressions that are >= 0 wherever `test` holds."""
    if isinstance(test, Op) and is_comparison(test.op):
        for sign, left, right in zip(test.op.split(","), test.args, test.args[1:], strict=False):
            if sign in (">", ">=", "=="):
                yield scalar("-", scalar("-", left, right), int(sign == ">"))
            if sign in ("<", "<=", "=="):
                yield scalar("-", scalar("-", right, left), int(sign == "<"))


def _clip(loop: For, ends: tuple[Expr, Expr], needs: Sequence[Expr]) -> tuple[For, list[Expr]]:
    """The loop cut down by `needs`, and what is needed outside it for any of its turns to meet them."""
    lows, highs, outer = [ends[0]], [ends[1]], []
    for need in needs:
        if (split := _split(need, loop.names[0])) is None:
            continue
        slope, rest = split
        outer.append(scalar("+", rest, scalar("*", slope, ends[slope > 0])) if slope else rest)
        if slope < 0 and (end := scalar("//", rest, -slope)) not in operands(ends[1], "min"):
            highs.append(end)
        elif slope > 0 and (end := scalar("neg", scalar("//", rest, slope))) not in operands(ends[0], "max"):
            lows.append(end)
    low, high = scalar("max", *lows), scalar("min", *highs)
    return loop if (low, high) == ends else loop._replace(values=Op("..", (low, high))), outer


def _split(expr: Expr, name: str) -> tuple[int, Expr] | None:
    """`expr` as `slope * name + rest`, if it has that form."""
    if name not in free_names(expr):
        return 0, expr
    match expr:
        case Name():
            return 1, Num(0)
        case Op("+" | "-" as sign, (a, b)) if (left := _split(a, name)) and (right := _split(b, name)):
            return left[0] + (right[0] if sign == "+" else -right[0]), scalar(sign, left[1], right[1])
        case Op("neg", (inner,)):
            return _split(Op("*", (Num(-1), inner)), name)
        case Op("*", (Num(factor), inner) | (inner, Num(factor))) if split := _split(inner, name):
            return factor * split[0], scalar("*", factor, split[1])
    return None
