"""A call of one of the language's functions as an expression of a kernel."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from nimber.engines.memo.expressions import Expressions, found_at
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
    is_word,
    item_of,
    kept,
    number,
    numbers,
    sequence_of,
    truth,
)
from nimber.engines.memo.writer import Scope
from nimber.model.shape import Shape
from nimber.rules.functions import KEYWORD_ARGUMENTS, SHAPE_FUNCTIONS
from nimber.rules.tree import Expr, Name, Num, Op, is_star, op

_NUMBERS = Kind("tuple", NUMBER)
_OF_NUMBERS = {
    "abs": "magnitude({})",
    "isqrt": "slow(state, isqrt({}))",
    "popcount": "popcount(natural({}))",
    "bit_length": "bit_length(natural({}))",
    "is_prime": "is_prime(state, {})",
    "valuation": "slow(state, valuation({}, {}))",
    "floor_phi": "slow(state, floor_phi({}))",
    "lowest_fib": "slow(state, lowest_fib({}))",
}
_LISTS_OF_A_NUMBER = {
    "bits": ("set_bits", _NUMBERS),
    "digits": ("digits", _NUMBERS),
    "divisors": ("divisors", _NUMBERS),
    "prime_factors": ("prime_factors", _NUMBERS),
    "partitions": ("partitions", Kind("once", _NUMBERS)),
}
_FOLDS = {"xor": "({} ^ {})", "bit_or": "({} | {})", "gcd": "slow(state, gcd({}, {}))", "sum": "add({}, {})"}


class Calls:
    """An instance is the `call` of `Expressions`."""

    def __init__(self, shape: Shape | None) -> None:
        self._shape = shape
        self._tables: dict[str, Value] = {}

    def __call__(self, code: Expressions, call: Op, scope: Scope) -> Value:
        name, arguments, keyword = call.op, list(call.args), None
        if arguments and isinstance(last := arguments[-1], Op) and last.op in KEYWORD_ARGUMENTS:
            keyword, arguments = last.args[0], arguments[:-1]
        if (value := _of_any_count(code, name, arguments, keyword, scope)) is not None:
            return value
        if any(map(is_star, arguments)):
            raise Unsupported
        if (value := _looping(code, name, arguments, scope)) is not None:
            return value
        values = [code.value(argument, scope) for argument in [*arguments, *([] if keyword is None else [keyword])]]
        if name in SHAPE_FUNCTIONS:
            return self._of_the_shape(code, name, values)
        if name in _OF_NUMBERS:
            return Value(_OF_NUMBERS[name].format(*map(number, values)), NUMBER)
        if (found := _number_of_a_list(name, values)) is not None:
            return Value(found, NUMBER)
        value = _list(name, values)
        return value._replace(code=code.writer.allocating(value.code))

    def _of_the_shape(self, code: Expressions, name: str, values: Sequence[Value]) -> Value:
        shape = self._shape
        assert shape is not None
        if name == "at":
            return Value(f"grid_cell({number(values[0])}, {number(values[1])}, {shape.rows}, {shape.cols})", NUMBER)
        if name not in self._tables:
            self._tables[name] = code.writer.constant(map(getattr(shape, name), range(shape.size)))
        table = self._tables[name]
        return Value(
            f"item(state, {table.code}, natural({number(values[0])}))",
            NUMBER if name in ("parent", "depth") else _NUMBERS,
        )


def _fold(code: Expressions, name: str, values: Expr, first: str, scope: Scope) -> Value:
    loops, item = code.each(values, scope)
    turn = f"total = {_FOLDS[name].format('total', number(item))}"
    return Value(
        code.writer.function([f"total = {first}", *loops.around([turn], frees=True), "return total"], scope), NUMBER
    )


def _extreme(code: Expressions, name: str, values: Expr, default: Expr | None, scope: Scope) -> Value:
    loops, item = code.each(values, scope)
    fallback = None if default is None else code.value(default, scope)
    kind = item.kind if fallback is None else common(item.kind, fallback.kind)
    is_better = f"compare(state, each, best, {depth_of(kind)}) {'<' if name == 'min' else '>'} 0"
    turn = [f"each = {item.code}", f"if is_empty or {is_better}:", " best, is_empty = each, False"]
    lines = [f"best, is_empty = {0 if fallback is None else fallback.code}, True"]
    lines += loops.around(turn, frees=depth_of(kind) == 0)
    if fallback is None:
        lines += ["if is_empty:", " raise RuleFails"]
    return Value(code.writer.function([*lines, "return best"], scope), kind)


def _of_any_count(
    code: Expressions, name: str, arguments: Sequence[Expr], keyword: Expr | None, scope: Scope
) -> Value | None:
    """The functions that take any number of arguments."""
    together, is_spread = op("()", *arguments), any(map(is_star, arguments))
    match name:
        case "min" | "max" if len(arguments) == 1 and not is_spread:
            return _extreme(code, name, arguments[0], keyword, scope)
        case "min" | "max" if keyword is None and not is_spread:
            values = [code.value(argument, scope) for argument in arguments]
            if all(value.kind == NUMBER for value in values):
                return Value(f"{name}({', '.join(value.code for value in values)})", NUMBER)
            return _extreme(code, name, together, None, scope)
        case "min" | "max" if keyword is None:
            # A lone argument would be taken for the sequence.
            spread = code.value(together, scope)
            inner = scope | {"*spread": Value("spread", spread.kind)}
            best = _extreme(code, name, Name("*spread"), None, inner)
            lines = [f"spread = of_length({spread.code}, 2, MOST)", f"return {best.code}"]
            return Value(code.writer.function(lines, scope), best.kind)
        case "xor" | "bit_or" | "gcd" if is_spread:
            return _fold(code, name, together, "0", scope)
        case "xor" | "bit_or" | "gcd":
            return Value(
                reduce(_FOLDS[name].format, [code.number(argument, scope) for argument in arguments], "0"), NUMBER
            )
        case "mex":
            return Value(code.writer.allocating(f"mex(state, {numbers(code.value(together, scope))})"), NUMBER)
        case "sort":
            only = arguments[0] if len(arguments) == 1 else None
            items = code.value(only.args[0] if isinstance(only, Op) and is_spread else together, scope)
            kind = Kind("tuple", item_of(items.kind))
            return Value(
                code.writer.allocating(f"sort_in_place(state, {items.changeable}, {depth_of(item_of(kind))})"), kind
            )
        case "zip" | "product":
            return _rows(code, name, arguments, keyword, scope)
    return None


def _rows(code: Expressions, name: str, arguments: Sequence[Expr], repeat: Expr | None, scope: Scope) -> Value:
    """Of `zip` or `product`."""
    columns = code.value(op("()", *(each if is_star(each) else op("tuple", each) for each in arguments)), scope)
    if columns.kind.row and repeat is None:
        row = sequence_of("tuple", [item_of(kind) for kind in columns.kind.row])
    else:
        row = Kind("tuple", NOTHING if columns.kind.item == NOTHING else item_of(item_of(columns.kind)))
    if name == "zip":
        return Value(code.writer.allocating(f"zipped(state, {columns.code})"), Kind("tuple", row))
    factors = f"repeated(state, {columns.code}, natural({code.number(repeat or Num(1), scope)}))"
    return Value(code.writer.allocating(f"product(state, {factors})"), Kind("once", row))


def _looping(code: Expressions, name: str, arguments: Sequence[Expr], scope: Scope) -> Value | None:
    """The functions that go through their argument without building it."""
    match name, arguments:
        case "tuple", [] | [_]:
            return code.collected([op("star", values) for values in arguments], "tuple", scope)
        case "sum", [values, *start]:
            return _fold(code, name, values, code.number(start[0], scope) if start else "0", scope)
        case "any" | "all", [values]:
            loops, item = code.each(values, scope)
            turn = [f"if {'' if name == 'any' else 'not '}{truth(item)}:", f" return {name == 'any'}"]
            if getattr(values, "is_list", False):  # Every item is worked out, so an error in a later one counts.
                turn[1] = f" found = {name == 'any'}"
            lines = [f"found = {name == 'all'}", *loops.around(turn, frees=True), "return found"]
            return Value(code.writer.function(lines, scope), NUMBER)
    return None


def _depth_beside(sequence: Value, wanted: Value) -> int:
    return depth_of(common(item_of(sequence.kind), wanted.kind))


def _number_of_a_list(name: str, values: Sequence[Value]) -> str | None:
    match name, values:
        case "len", [items] if items.kind not in (NUMBER, NOTHING):
            return truth(items)
        case "find", [items, wanted]:
            return found_at(items, wanted)
        case "count", [items, wanted] if is_word(items.kind) and wanted.kind == WORD:
            return f"count_word(state, {items.code}, {wanted.code})"
        case "count" | "leading", [items, wanted]:
            function = "count_item" if name == "count" else name
            return f"{function}(state, {items.code}, {wanted.code}, {_depth_beside(items, wanted)})"
        case "inversions", [items]:
            return f"inversions(state, {items.code}, {depth_of(item_of(items.kind))})"
        case "automaton", [table, symbols] if item_of(kept(item_of(kept(table.kind)))) == NUMBER:
            return f"automaton(state, {table.code}, {numbers(symbols)})"
    return None


def _list(name: str, values: Sequence[Value]) -> Value:
    if name in _LISTS_OF_A_NUMBER:
        function, kind = _LISTS_OF_A_NUMBER[name]
        return Value(f"{function}(state, {number(values[0])})", kind)
    if not values:
        raise Unsupported
    items, item = values[0].code, item_of(values[0].kind)
    plain = Kind("tuple", item)
    like = WORD if is_word(values[0].kind) else plain
    match name, values[1:]:
        case "put", [place, new] if like == WORD and new.kind == WORD:
            return Value(f"spliced(state, {items}, {number(place)}, {new.code})", WORD)
        case "put", [place, new]:
            kind = Kind(like.form, common(item, kept(new.kind)))
            return Value(f"with_item(state, {values[0].changeable}, {number(place)}, {new.code})", kind, is_new=True)
        case "remove", [place]:
            return Value(f"spliced(state, {items}, {number(place)}, 0)", like)
        case "enumerate", [] | [_]:
            first = number(values[1]) if values[1:] else "0"
            return Value(f"enumerated(state, {items}, {first})", Kind("tuple", sequence_of("tuple", [NUMBER, item])))
        case "reversed", []:
            return Value(f"stepped(state, {items}, MOST, -MOST, -1)", plain)
        case "sorted", [] | [_]:
            ordered = f"in_order(state, {items}, {depth_of(item)})"
            if values[1:]:
                ordered = f"(stepped(state, {ordered}, MOST, -MOST, -1) if {number(values[1])} else {ordered})"
            return Value(ordered, Kind("list", item))
        case "combinations", [count]:
            return Value(f"combinations(state, {items}, {number(count)})", Kind("once", plain))
        case "rotations", []:
            return Value(f"rotations(state, {items})", Kind("tuple", like))
        case "accumulate" | "gaps", []:
            return Value(f"{name}(state, {numbers(values[0])})", _NUMBERS)
        case "running_max" | "running_min", []:
            return Value(f"running(state, {items}, {1 if name == 'running_max' else -1}, {depth_of(item)})", plain)
        case "set", []:
            return Value(f"distinct(state, {items}, {depth_of(item)})", plain)
        case "counts", []:
            return Value(f"counts(state, {items}, {depth_of(item)})", _NUMBERS)
        case "runs", []:
            return Value(f"runs(state, {items}, {depth_of(item)})", Kind("tuple", like))
        case "split", [wall] if like == WORD and wall.kind == WORD:
            return Value(f"split_at_word(state, {items}, {wall.code})", Kind("tuple", WORD))
        case "split", [wall]:
            return Value(
                f"split_at_item(state, {items}, {wall.code}, {_depth_beside(values[0], wall)})", Kind("tuple", like)
            )
        case "join", [] if item in (LETTER, WORD, NOTHING):
            return Value(f"join(state, {items})", WORD)
    raise Unsupported
