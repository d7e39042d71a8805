"""A loop that `break` or a `while` test ends, as a loop that runs to its end."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import pairwise

from nimber.model.phrases import phrase
from nimber.rules.python.opaque import Opaque
from nimber.rules.scalars import is_total
from nimber.rules.tree import (
    TRUE,
    Comprehension,
    Expr,
    For,
    If,
    Name,
    Num,
    Op,
    Step,
    free_names,
    fresh_name,
    op,
    step_expr,
    substitute,
    walk,
)

Steps = tuple[Step, ...]

_SHORT_RANGE = 256
_NONE = Op("none")
_NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


def without_break(
    loops: Sequence[For],
    breaks: Sequence[Steps],
    others: Sequence[Steps],
    taken: Collection[str],
    fixed: Collection[str],
) -> Steps:
    """The steps that give exactly the turns which Python begins, or of those at least all that do anything.

    `breaks` lead from the start of a turn to each `break`, and `others` to each target. `fixed` names are the same
    at every position.
    """
    loop = loops[0]
    if len(loops) == len(breaks) == 1 and not loop.unpack and (test := _first_test(breaks[0], others)) is not None:
        if (shortened := _shortened(loop, test)) is not None:
            return (shortened,)
        if _is_short(loop.values, fixed) and _holds_for_good(test, loop):
            return (loop,)  # Each later turn stops at the same test.
    tests = [step_expr(step) for steps in breaks for step in steps]
    if not any(map(_looks_at_items, tests)) and not _is_short(loop.values, fixed):
        raise Opaque(phrase("leaves a long loop early, at a place that cannot be worked out"))
    return _until_broken(loops, breaks, taken)


def _looks_at_items(test: Expr) -> bool:
    return any(isinstance(node, Op) and node.op in ("index", "slice") for node in walk(test))


def _first_test(to_break: Steps, others: Sequence[Steps]) -> Expr | None:
    """The test of a `break` that comes before all else, with the values of the names before it put in."""
    if not to_break or not isinstance(last := to_break[-1], If):
        return None
    *lets, test = *to_break[:-1], last.test
    passing = [op("not", test), *(test.args if isinstance(test, Op) and test.op == "not" else ())]
    if not all(any(steps[: len(to_break)] == (*lets, If(each)) for each in passing) for steps in others):
        return None
    for step in reversed(to_break[:-1]):
        match step:
            case For((name,), Op("()", (value,)), False):
                test = substitute(test, {name: value})
            case _:
                return None
    return test


def _above(test: Expr) -> tuple[Expr, Expr, bool] | None:
    """`test` as `larger > smaller`, and whether it holds at equality too."""
    match test:
        case Op("not", (Op(sign, args),)) if sign in _NEGATED:
            return _above(Op(_NEGATED[sign], args))
        case Op(">" | ">=" as sign, (larger, smaller)):
            return larger, smaller, sign == ">="
        case Op("<" | "<=" as sign, (smaller, larger)):
            return larger, smaller, sign == "<="
    return None


def _plus(value: Expr, amount: int) -> Expr:
    if isinstance(value, Num):
        return Num(value.value + amount)
    return op("+" if amount > 0 else "-", value, abs(amount)) if amount else value


def first_stop(test: Expr, name: str, start: Expr) -> Expr | None:
    """A number `stop` such that, of the values of `name` from `start` up, `test` holds just for those from `stop`."""
    if (sides := _above(test)) is None:
        return None
    larger, smaller, or_equal = sides
    if name not in free_names(larger):
        match smaller:
            case Op("-", (whole, taken)):  # `0 > n - k` is `k > n - 0`.
                larger, smaller = taken, whole if larger == Num(0) else op("-", whole, larger)
    match larger:
        case Op("+", (other, part)) if name not in free_names(other):
            larger, smaller = part, op("-", smaller, other)
        case Op("+", (part, other)) if name not in free_names(other):
            larger, smaller = part, op("-", smaller, other)
    if name in free_names(smaller):
        return None
    turn, most = Name(name), _plus(smaller, -or_equal)
    match larger:
        case Name() if larger == turn:
            return _plus(smaller, 1 - or_equal)
        case Op("*", (Num(times), other) | (other, Num(times))) if other == turn and times > 0:
            return _plus(op("//", most, times), 1)
    if larger in (op("*", turn, turn), op("**", turn, 2)) and isinstance(start, Num) and start.value >= 0:
        stop = _plus(op("isqrt", op("max", most, 0)), 1)
        return stop if start.value else op("if", op("<", most, 0), 0, stop)
    return None


def _rising_range(values: Expr) -> tuple[Expr, Expr, tuple[Expr, ...]] | None:
    """The start, the stop and any stride of a range that is known to go up."""
    if not isinstance(values, Op) or values.op != "range" or any(getattr(x, "op", "") == "star" for x in values.args):
        return None
    match values.args:
        case (stop,):
            return Num(0), stop, ()
        case (start, stop):
            return start, stop, ()
        case (start, stop, Num(stride)) if stride > 0:
            return start, stop, (Num(stride),)
    return None


def _shortened(loop: For, test: Expr) -> For | None:
    if (ends := _rising_range(loop.values)) is None or (stop := first_stop(test, loop.names[0], ends[0])) is None:
        return None
    if _looks_at_items(test) or not is_total(test):
        stop = op("if", op("<", *ends[:2]), stop, ends[1])  # An empty range never tries the test, which may fail.
    return loop._replace(values=op("range", ends[0], op("min", ends[1], stop), *ends[2]))


def _is_short(values: Expr, fixed: Collection[str]) -> bool:
    """Whether going through all of `values` cannot take far longer than Python takes to leave them."""
    if not isinstance(values, Op) or values.op != "range":
        return True
    nodes = list(walk(values))
    is_small = all(abs(node.value) <= _SHORT_RANGE for node in nodes if isinstance(node, Num))
    grows = any(isinstance(node, Op) and node.op in ("**", "<<") for node in nodes)
    counts_items = any(isinstance(node, Op) and node.op == "len" for node in nodes)
    return is_small and not grows and (counts_items or free_names(values) <= set(fixed))


def _holds_for_good(test: Expr, loop: For) -> bool:
    """Whether `test`, once it holds at a turn of `loop`, holds at each later one."""
    least: Expr
    match loop.values:
        case Op("()" | "[]", items) if items and all(isinstance(item, Num) for item in items):
            if any(a.value > b.value for a, b in pairwise(item for item in items if isinstance(item, Num))):
                return False
            least = items[0]
        case values if (ends := _rising_range(values)) is not None:
            least = ends[0]
        case _:
            return False
    if first_stop(test, loop.names[0], least) is not None:
        return True
    match _above(test):
        case (Op("**", (Num(base), Name(name))) | Op("<<", (Num(base), Name(name))), smaller, _) if base > 0:
            return (name,) == loop.names and name not in free_names(smaller)
    return False


def _until_broken(loops: Sequence[For], breaks: Sequence[Steps], taken: Collection[str]) -> Steps:
    """Each turn, with the test that no earlier one reached a `break`."""
    loop, *unpacking = loops
    turn = Name(fresh_name("turn", taken))
    items = loop.values
    if not isinstance(items, Name) and not (isinstance(items, Op) and items.op in ("()", "[]", "range")):
        items = op("tuple", items)
    reached = list(map(_passes, breaks))
    earlier = loop._replace(values=op("slice", items, _NONE, turn, _NONE))
    broken = Comprehension(reached[0] if len(reached) == 1 else op("or", *reached), (earlier, *unpacking), False)
    this_turn = loop._replace(values=op("()", op("index", items, turn)), is_let=True)
    return For((turn.id,), op("range", op("len", items))), If(op("not", op("any", broken))), this_turn, *unpacking


def _passes(steps: Steps) -> Expr:
    """Whether a turn gets through these tests and assignments."""
    if not steps:
        return TRUE
    if not isinstance(first := steps[0], If):
        return op("any", Comprehension(TRUE, steps, is_list=False))
    return op("and", first.test, _passes(steps[1:])) if steps[1:] else first.test
