"""A `while` that counts up to a limit, as in `k = 1; while k * k <= n: ...; k += 1`, as a loop over its values."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from nimber.model.phrases import phrase
from nimber.rules.python.breaks import Steps, first_stop
from nimber.rules.python.definitions import mentioned, own_nodes, stored
from nimber.rules.python.expressions import Expressions, Scope
from nimber.rules.python.opaque import Opaque
from nimber.rules.tree import Comprehension, Expr, For, If, Name, Num, Op, fresh_name, let, op

_LONGEST_SHIFT = 64
_NOT_COUNTING = phrase("is a `while` that does more than count up to a limit")


def counting(
    test: ast.expr, body: Sequence[ast.stmt], steps: Steps, expressions: Expressions, scope: Scope
) -> tuple[Steps, For]:
    """Some steps, and then the one that gives the counter its values. The last statement of `body` raises that."""
    match body[-1:]:
        case [ast.AugAssign(ast.Name(name), sign, amount)] if name in scope:
            start, stride = _start(name, steps), expressions.read(amount, scope)
        case _:
            raise Opaque(_NOT_COUNTING)
    stop = first_stop(op("not", expressions.read(test, scope)), name, start)
    skips = any(isinstance(node, ast.Continue) for node in own_nodes(body))
    if stop is None or skips or not {name, *mentioned(test)}.isdisjoint(stored(body[:-1])):
        raise Opaque(_NOT_COUNTING)
    match sign, start, stride:
        case ast.Add(), _, Num(step) if step > 0:
            return (), For((name,), op("range", start, stop, *([step] if step > 1 else [])))
        case ast.Mult(), Num(first), Num(base) if first > 0 and base > 1:
            pass
        case ast.LShift(), Num(first), Num(shift) if first > 0 and 0 < shift <= _LONGEST_SHIFT:
            base = 1 << shift
        case _:
            raise Opaque(_NOT_COUNTING)
    expressions.taken.add(exponent := fresh_name("e", expressions.taken))
    power = op("**", base, Name(exponent))
    power = power if first == 1 else op("*", first, power)
    turns = For((exponent,), op("range", op("bit_length", op("max", stop, 0)))), If(op("<", power, stop))
    if any(isinstance(node, ast.Break) for node in own_nodes(body)):
        return (), For((name,), Comprehension(power, turns, is_list=True))
    return turns, let(name, power)


def _start(name: str, steps: Steps) -> Expr:
    """The value of `name`: as a number, if it was given one."""
    match [step for step in steps if isinstance(step, For) and name in step.names][-1:]:
        case [For(_, Op("()", (Num() as first,)), False)]:
            return first
    return Name(name)
