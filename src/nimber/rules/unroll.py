"""Expressions with their sequences worked out, so that only integer arithmetic is left."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from nimber.model.budget import current
from nimber.rules.functions import KEYWORD_ARGUMENTS, LIST_FUNCTIONS, OPERATORS
from nimber.rules.items import (
    MAX_ITEMS,
    MAX_SORTED,
    MAX_TERMS,
    Items,
    NotFlat,
    Scope,
    Value,
    constant,
    equal,
    in_order,
    number,
    safe,
    sequence,
)
from nimber.rules.scalars import SCALAR_OPS, fold, is_total, scalar, truth
from nimber.rules.tree import FALSE, TRUE, Comprehension, Expr, For, Name, Num, Op, Step, Text, is_comparison
from nimber.rules.unroll_lists import list_function


def bound(loop: For, value: Value, scope: Scope) -> Scope:
    values = sequence(value).values if loop.unpack else [value]
    if len(values) != len(loop.names):
        raise NotFlat
    return {**scope, **dict(zip(loop.names, values, strict=True))}


def test(expr: Expr, scope: Scope) -> Expr:
    """`expr` where only its truth matters."""
    if isinstance(expr, Op) and expr.op in ("and", "or"):
        return scalar(expr.op, *(test(arg, scope) for arg in expr.args))
    value = unroll(expr, scope)
    return Num(int(bool(safe(value).values))) if isinstance(value, Items) else number(value)


def unroll(expr: Expr, scope: Scope) -> Value:
    """The value of `expr`, where `scope` gives the values of some names. Raises `NotFlat`."""
    current().tick()
    if isinstance(expr, Num):
        return expr
    if isinstance(expr, Name):
        return scope.get(expr.id, expr)
    if isinstance(expr, Text):
        raise NotFlat
    if isinstance(expr, Comprehension):
        guarded = []
        for guard, inner in _turns(expr.steps, TRUE, scope):
            guarded.append((guard, unroll(expr.item, inner)))
            if len(guarded) > MAX_TERMS:
                raise NotFlat
        return Items(tuple(guarded), expr.is_list)
    if is_comparison(expr.op):
        links = zip(expr.op.split(","), pairwise(expr.args), strict=True)
        return scalar("and", *(_compare(sign, left, right, scope) for sign, (left, right) in links))
    if expr.op == "not":
        return scalar("not", test(expr.args[0], scope))
    if expr.op == "if":
        condition = test(expr.args[0], scope)
        if isinstance(condition, Num):
            return unroll(expr.args[1 if condition.value else 2], scope)
        return _choose(condition, unroll(expr.args[1], scope), unroll(expr.args[2], scope))
    args: list[Value] = []
    for arg in expr.args:
        if isinstance(arg, Op) and arg.op == "star":
            args += sequence(unroll(arg.args[0], scope)).values
        elif isinstance(arg, Op) and (arg.op == "none" or arg.op in KEYWORD_ARGUMENTS):
            args.append(Op(arg.op, tuple(number(unroll(inner, scope)) for inner in arg.args)))
        else:
            args.append(unroll(arg, scope))
    try:
        return list_function(expr.op, args) if expr.op in LIST_FUNCTIONS else _apply(expr.op, args)
    except (IndexError, ValueError, TypeError, OverflowError):  # The evaluator will name the position.
        raise NotFlat from None


def _turns(steps: Sequence[Step], guard: Expr, scope: Scope) -> Iterator[tuple[Expr, Scope]]:
    if guard == FALSE:
        return
    if not steps:
        yield guard, scope
    elif isinstance(step := steps[0], For) and step.is_let:
        (value,) = sequence(unroll(step.values, scope)).values
        if isinstance(value, Items):
            safe(value)
        elif not is_total(value):
            guard = scalar("and", guard, Op("==", (value, value)))  # Keeps its error, used or not.
        yield from _turns(steps[1:], guard, bound(step, value, scope))
    elif isinstance(step, For):
        for present, value in safe(unroll(step.values, scope)).guarded:
            yield from _turns(steps[1:], scalar("and", guard, present), bound(step, value, scope))
    else:
        yield from _turns(steps[1:], scalar("and", guard, truth(test(step.test, scope))), scope)


def _choose(condition: Expr, then: Value, otherwise: Value) -> Value:
    if not isinstance(then, Items):
        return scalar("if", condition, then, number(otherwise))
    left, right = then.values, sequence(otherwise).values
    if not left or len(left) != len(right) or then.is_list != sequence(otherwise).is_list:
        raise NotFlat
    return Items.of([_choose(condition, a, b) for a, b in zip(left, right, strict=True)], is_list=then.is_list)


def _compare(sign: str, left: Expr, right: Expr, scope: Scope) -> Expr:
    value = unroll(left, scope)
    if not sign.endswith("in"):
        other = unroll(right, scope)
        if not isinstance(value, Items) or sign not in ("==", "!="):
            return scalar(sign, number(value), number(other))
        holds = equal(value, other)
    elif isinstance(right, Op) and right.op in ("..", "range") and len(right.args) < 3:
        ends = [number(unroll(end, scope)) for end in right.args]
        low, high = safe(Items.of([Num(0), *ends][-2:])).values
        above = scalar("<=" if right.op == ".." else "<", number(value), number(high))
        holds = scalar("and", scalar(">=", number(value), number(low)), above)
    else:
        members = safe(unroll(right, scope)).guarded
        if not (members and members[0][0] == TRUE):
            safe(Items.of([value]))
        holds = scalar("or", *(scalar("and", guard, equal(value, item)) for guard, item in members))
    return holds if sign in ("==", "in") else scalar("not", holds)


def _apply(name: str, args: list[Value]) -> Value:
    match name, args:
        case "()" | "[]", _:
            return Items.of(args, is_list=name == "[]")
        case "..", [low, high]:
            return _apply("range", [low, Num(constant(high) + 1)])
        case "range", _:
            return Items.of([Num(i) for i in range(*map(constant, args))[: MAX_ITEMS + 1]])
        case "tuple", [Items(guarded)]:
            return Items(guarded)
        case "+", [Items() as left, Items() as right] if left.is_list == right.is_list:
            return Items.of(left.values + right.values, is_list=left.is_list)
        case "*", [Items() as items, Num(times)] | [Num(times), Items() as items]:
            if len(items.guarded) * times > MAX_ITEMS:
                raise NotFlat
            return Items.of(safe(items).values * times, is_list=items.is_list)
        case "index", [items, Op("%", (_, Num(count))) as index] if 0 < count <= len(safe(items).values):
            return _looked_up(safe(items).values[:count], index, 0)
        case "index", [items, index]:
            return safe(items).values[constant(index)]
        case "slice", [Items() as items, *ends]:
            window = slice(*(None if end == Op("none") else constant(end) for end in ends))
            return Items.of(safe(items).values[window], is_list=items.is_list)
        case "put", [items, index, value]:
            values = safe(items).values
            values[constant(index)] = value
            return Items.of(values)
        case "sort", _ if len(args) <= MAX_SORTED:
            return Items.of(in_order([number(arg) for arg in args]))
        case "product", _:
            return _product(args)
        case "len", [items]:
            guards = [guard for guard, _ in safe(items).guarded]
            return Num(len(guards)) if set(guards) <= {TRUE} else fold("+", guards)
        case "sum" | "any" | "all", [Items(guarded)] if len(guarded) <= MAX_TERMS:
            if name == "sum":
                return fold("+", (scalar("if", guard, number(item), 0) for guard, item in guarded))
            tests = [(guard, truth(number(item))) for guard, item in safe(args[0]).guarded]
            if name == "any":
                return scalar("or", *(scalar("and", guard, item) for guard, item in tests))
            return scalar("and", *(scalar("or", scalar("not", guard), item) for guard, item in tests))
        case "min" | "max", [Items() as items, *default]:
            fallback = [d.args[0] for d in default if isinstance(d, Op) and d.op == "default="]
            if len(safe(Items.of(fallback)).guarded) != len(default) or not (items.values or fallback):
                raise NotFlat
            return scalar(name, *map(number, items.values or fallback))
        case "xor", _ if len(args) <= MAX_TERMS:
            return fold("^", map(number, args))
        case "gcd", _:
            return fold("gcd", map(number, args)) if len(args) != 2 else scalar(name, *map(number, args))
        case "min" | "max", _ if len(args) < 2 or (isinstance(args[-1], Op) and args[-1].op == "default="):
            raise NotFlat
    if name not in SCALAR_OPS or not OPERATORS[name].least <= len(args) <= OPERATORS[name].most:
        raise NotFlat
    return scalar(name, *map(number, args))


def _looked_up(values: list[Value], index: Expr, start: int) -> Value:
    """A binary search, as `if`, for the item at an index that is known to be in range."""
    if (half := len(values) // 2) == 0:
        return values[0] if start or is_total(index) else _choose(scalar("==", index, 0), values[0], values[0])
    lower, upper = _looked_up(values[:half], index, start), _looked_up(values[half:], index, start + half)
    return _choose(scalar("<", index, start + half), lower, upper)


def _product(args: list[Value]) -> Items:
    repeat = 1
    if args and isinstance(last := args[-1], Op) and last.op == "repeat=":
        args, repeat = args[:-1], constant(last.args[0])
    factors = [safe(arg).values for arg in args]
    if repeat > MAX_TERMS:
        raise NotFlat
    rows = zip(range(MAX_ITEMS + 1), product(*factors, repeat=repeat), strict=False)
    return Items.of([Items.of(row) for _, row in rows])
