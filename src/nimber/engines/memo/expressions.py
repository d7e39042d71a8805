"""An expression of a rule as an expression of a kernel. A loop inside it becomes a function."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, NamedTuple

from nimber.engines.memo.kinds import (
    LETTER,
    NOTHING,
    NUMBER,
    WORD,
    Kind,
    Unsupported,
    Value,
    common,
    depth_of,
    is_sequence,
    is_word,
    item_of,
    kept,
    number,
    places_of,
    sequence_of,
    truth,
)
from nimber.engines.memo.writer import Scope, Writer, indented
from nimber.rules.tree import Comprehension, Expr, For, Name, Num, Op, Step, Text, is_comparison, is_star, op, walk

_CHECKED = {
    "+": "add", "-": "subtract", "*": "multiply", "//": "quotient", "%": "remainder",
    "**": "power", "<<": "shift_left", ">>": "shift_right",
}  # fmt: skip
_FREE = "  # free"
"""Ends a line that gives back the room which one turn of a loop took."""


class Loops(NamedTuple):
    """Their heads, and the depth and the scope of what goes inside."""

    lines: list[str]
    depth: int
    scope: Scope

    def around(self, body: Sequence[str], *, frees: bool) -> list[str]:
        """With `frees`, no sequence that is made in one turn lasts into the next."""
        return [line for line in self.lines if frees or not line.endswith(_FREE)] + indented(body, self.depth)


def _is_literal(expr: Expr) -> bool:
    return all(isinstance(node, Num | Text) or (isinstance(node, Op) and node.op == "()") for node in walk(expr))


def _literal(expr: Expr) -> Any:
    if isinstance(expr, Num | Text):
        return expr.value
    assert isinstance(expr, Op)
    return tuple(map(_literal, expr.args))


def looped(values: Expr) -> Comprehension:
    """`values` as a comprehension."""
    if isinstance(values, Comprehension):
        return values
    return Comprehension(Name("*item"), (For(("*item",), values),), is_list=False)


class Expressions:
    """`call` writes the language's functions. Whatever has no certain kind raises `Unsupported`."""

    def __init__(self, writer: Writer, call: Callable[[Expressions, Op, Scope], Value]) -> None:
        self.writer, self._call = writer, call

    def number(self, expr: Expr, scope: Scope) -> str:
        return number(self.value(expr, scope))

    def test(self, expr: Expr, scope: Scope) -> str:
        if isinstance(expr, Op) and expr.op in ("and", "or"):
            return "(" + f" {expr.op} ".join(self.test(arg, scope) for arg in expr.args) + ")"
        return truth(self.value(expr, scope))

    def value(self, expr: Expr, scope: Scope) -> Value:
        if isinstance(expr, Name):
            return scope[expr.id]
        if isinstance(expr, Comprehension):
            return self.collected([op("star", expr)], "list" if expr.is_list else "once", scope)
        if _is_literal(expr):
            return self.writer.constant(_literal(expr))
        assert isinstance(expr, Op)
        if expr.op in ("in", "not in") and isinstance(span := expr.args[1], Op) and span.op == "..":
            three = ", ".join(self.number(each, scope) for each in (expr.args[0], *span.args))
            return Value(f"({'' if expr.op == 'in' else 'not '}is_within({three}))", NUMBER)
        if is_comparison(expr.op):
            values = [self.value(arg, scope) for arg in expr.args]
            return Value(f"({' and '.join(map(self._compared, expr.op.split(','), values, values[1:]))})", NUMBER)
        match expr.op, expr.args:
            case "()" | "[]", items:
                return self.collected(items, "tuple" if expr.op == "()" else "list", scope)
            case ".." | "range", _:
                return self.collected([op("star", expr)], "range", scope)
            case "not", [operand]:
                return Value(f"(not {self.test(operand, scope)})", NUMBER)
            case "neg", [operand]:
                return Value(f"subtract(0, {self.number(operand, scope)})", NUMBER)
            case "~", [operand]:
                return Value(f"(~{self.number(operand, scope)})", NUMBER)
            case "&" | "|" | "^", [left, right]:
                return Value(f"({self.number(left, scope)} {expr.op} {self.number(right, scope)})", NUMBER)
            case "if", [test, then, otherwise]:
                first, second = self.value(then, scope), self.value(otherwise, scope)
                return Value(
                    f"({first.code} if {self.test(test, scope)} else {second.code})", common(first.kind, second.kind)
                )
            case "and" | "or", operands:
                return self._short_circuit(expr.op, [self.value(operand, scope) for operand in operands])
            case "index", [whole, place]:
                return self._item(self.value(whole, scope), place, scope)
            case "slice", [whole, *ends]:
                return self._slice(self.value(whole, scope), ends, scope)
            case name, [left, right] if name in _CHECKED:
                return self._arithmetic(name, self.value(left, scope), self.value(right, scope))
        return self._call(self, expr, scope)

    def _short_circuit(self, sign: str, values: Sequence[Value]) -> Value:
        kind = reduce(common, [value.kind for value in values])
        if not is_sequence(kind):
            return Value("(" + f" {sign} ".join(value.code for value in values) + ")", kind)
        code = values[-1].code
        for value in reversed(values[:-1]):
            code = f"({code} if {'' if sign == 'and' else 'not '}{truth(value)} else {value.code})"
        return Value(code, kind)

    def _arithmetic(self, sign: str, left: Value, right: Value) -> Value:
        if sign == "*" and is_sequence(right.kind):
            left, right = right, left
        if sign not in ("+", "*") or not is_sequence(left.kind):
            code = f"{_CHECKED[sign]}({number(left)}, {number(right)})"
            return Value(f"slow(state, {code})" if sign == "**" else code, NUMBER)
        kind = WORD if is_word(left.kind) else left.kind
        if kind.row or kind.form not in ("tuple", "list", "word"):
            raise Unsupported
        if sign == "*":
            return Value(self.writer.allocating(f"repeated(state, {left.code}, {number(right)})"), kind)
        return Value(self.writer.allocating(f"joined(state, {left.code}, {right.code})"), common(kind, right.kind))

    def _item(self, whole: Value, place: Expr, scope: Scope) -> Value:
        row = kept(whole.kind).row
        kind = row[place.value] if isinstance(place, Num) and 0 <= place.value < len(row) else item_of(whole.kind)
        return Value(f"item(state, {whole.code}, {self.number(place, scope)})", kind)

    def _slice(self, whole: Value, ends: Sequence[Expr], scope: Scope) -> Value:
        kind = WORD if is_word(whole.kind) else Kind(kept(whole.kind).form, item_of(whole.kind))
        start, stop, step = (None if end == Op("none") else self.number(end, scope) for end in ends)
        if step is None:
            return Value(f"sliced({whole.code}, {start or 0}, {stop or 'MOST'})", kind)
        start, stop = start or f"(MOST if {step} < 0 else 0)", stop or f"(-MOST if {step} < 0 else MOST)"
        return Value(self.writer.allocating(f"stepped(state, {whole.code}, {start}, {stop}, {step})"), kind)

    def _compared(self, sign: str, left: Value, right: Value) -> str:
        if sign in ("in", "not in"):
            return f"{found_at(right, left)} {'>=' if sign == 'in' else '<'} 0"
        if depth := depth_of(common(left.kind, right.kind)):
            return f"compare_sequences(state, {left.code}, {right.code}, {depth}) {sign} 0"
        return f"{left.code} {sign} {right.code}"

    # Loops

    def loops(self, steps: Sequence[Step], scope: Scope) -> Loops:
        lines: list[str] = []
        depth = 0
        for step in steps:
            if not isinstance(step, For):
                lines += indented([f"if {self.test(step.test, scope)}:"], depth)
                depth += 1
                continue
            if step.is_let and isinstance(step.values, Op):
                value = self.value(step.values.args[0], scope)
            else:
                head, value = self._loop(step.values, scope)
                mark = self.writer.fresh()
                head = [*head[:-1], f"{mark} = state.top{_FREE}", head[-1], f" state.top = {mark}{_FREE}"]
                lines += indented(head, depth)
                depth += 1
            bindings, scope = self._bound(step, value, scope)
            lines += indented(bindings, depth)
        return Loops(lines, depth, scope)

    def _loop(self, values: Expr, scope: Scope) -> tuple[list[str], Value]:
        """Lines that end in a `for`, and the item of one turn."""
        turn, source = self.writer.fresh(), self.writer.fresh()
        if isinstance(values, Op) and values.op in ("..", "range") and not any(map(is_star, values.args)):
            ends = [self.number(end, scope) for end in values.args]
            if values.op == "..":
                ends[1] = f"add({ends[1]}, 1)"
            ends = [*(["0"] if len(ends) == 1 else []), *ends, "1"][:3]
            names = f"{source}a, {source}b, {source}c"
            head = [f"{names} = {', '.join(ends)}", f"count_turns(state, {names})", f"for {turn} in range({names}):"]
            return head, Value(turn, NUMBER)
        if isinstance(values, Op) and values.op == "range":
            raise Unsupported
        if isinstance(values, Op) and values.op == "bits":
            return ["charge(state, 16)", f"for {turn} in bits(natural({self.number(values.args[0], scope)})):"], Value(
                turn, NUMBER
            )
        sequence = self.value(values, scope)
        head = [
            f"{source} = {sequence.code}",
            f"charge(state, length({source}))",
            f"for {turn} in range(length({source})):",
        ]
        return head, Value(f"cell(state, {source}, {turn})", item_of(sequence.kind))

    def _bound(self, step: For, value: Value, scope: Scope) -> tuple[list[str], Scope]:
        whole = self.writer.fresh()
        if not step.unpack:
            return [f"{whole} = {value.code}"], scope | {step.names[0]: Value(whole, kept(value.kind))}
        count, inner = len(step.names), dict(scope)
        lines = [f"{whole} = of_length({value.code}, {count}, {count})"]
        for place, (name, kind) in enumerate(zip(step.names, places_of(value.kind, count), strict=True)):
            inner[name] = Value(self.writer.fresh(), kind)
            lines.append(f"{inner[name].code} = cell(state, {whole}, {place})")
        return lines, inner

    def each(self, values: Expr, scope: Scope) -> tuple[Loops, Value]:
        """Loops through `values`, which are not built first if they are a range or a comprehension; and the item."""
        comprehension = looped(values)
        loops = self.loops(comprehension.steps, scope)
        item = self.value(comprehension.item, loops.scope)
        return loops, Value(item.code, kept(item.kind))

    def collected(self, items: Sequence[Expr], form: str, scope: Scope) -> Value:
        """The sequence of `items`, of which those with a star are spread."""
        writer, before = self.writer, self.writer.allocations
        pieces = [
            self.each(item.args[0], scope)
            if isinstance(item, Op) and is_star(item)
            else (Loops([], 0, scope), self.value(item, scope))
            for item in items
        ]
        kind = sequence_of(form, [value.kind for _, value in pieces])
        if kind.row and any(map(is_star, items)):
            raise Unsupported
        # The items can go straight to their places unless other sequences are made meanwhile.
        is_direct = writer.allocations == before
        frees = not is_direct and kind.item in (NUMBER, LETTER, NOTHING)
        lines = ["end = state.top" if is_direct else "start = state.held_count"]
        for loops, value in pieces:
            turn = f"end = placed(state, end, {value.code})" if is_direct else f"hold(state, {value.code})"
            lines += loops.around([turn], frees=frees)
        lines.append("return room(state, end - state.top)" if is_direct else "return held_since(state, start)")
        return Value(writer.allocating(writer.function(lines, scope)), kind, is_new=True)


def found_at(sequence: Value, wanted: Value) -> str:
    """The first place of `wanted`, or -1."""
    if is_word(sequence.kind) and wanted.kind == WORD:
        return f"find_word(state, {sequence.code}, {wanted.code}, 0)"
    return f"find_item(state, {sequence.code}, {wanted.code}, {depth_of(common(item_of(sequence.kind), wanted.kind))})"
