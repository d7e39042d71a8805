"""The functions of the rule language in C++: a loop for each fold, and a helper of `cpp_parts.py` for the others."""

from __future__ import annotations

from abc import ABC
from functools import reduce

from nimber.arith import intervals
from nimber.arith.intervals import Interval, hull
from nimber.export.lists.cpp_loops import MADE_BY_LOOPS, Loops, arguments
from nimber.export.lists.cpp_types import (
    LENGTH,
    LETTER,
    LONGEST,
    TRUTH,
    WORD,
    Items,
    Number,
    Type,
    Value,
    as_items,
    common,
    spelled,
)
from nimber.export.lists.cpp_writer import Scope, negated
from nimber.export.lists.plan import Unsupported
from nimber.model.phrases import phrase
from nimber.rules.functions import FUNCTIONS
from nimber.rules.printer import ATOM
from nimber.rules.tree import Expr, Num, Op, is_star

_FOLDS = {"xor": "^", "bit_or": "|", "gcd": "gcd", "sum": "+"}
_EXTREMES = {"min": "least", "max": "greatest"}
_ITEMS_OF_A_NUMBER = {"bits": (0, 126), "digits": (0, 9), "divisors": (1, 2**64), "prime_factors": (2, 2**64)}
_NEVER_COMPARE = ("automaton", "chained", "combinations", "put", "reversed", "rotations", "without")
_PLACE = Number((-1, LONGEST))


def _bounds(items: Value) -> Interval:
    return Value("", as_items(items.type).each).bounds


class Calls(Loops, ABC):
    def call(self, call: Op, scope: Scope) -> Value:
        name, (plain, keyword) = call.op, arguments(call)
        if name in ("xor", "bit_or", "gcd"):
            return self._fold(name, plain, scope)
        if name in _EXTREMES:
            return self._extreme(name, plain, keyword, scope)
        if name == "mex":
            numbers = self.display(plain, scope, "tuple")
            return self._call("mex", Number((0, min(max(_bounds(numbers)[1] + 1, 0), LONGEST))), numbers)
        if name == "sort":
            items = self.display(plain, scope, "tuple")
            return self._call("sorted", items.type, items)
        if any(map(is_star, plain)):
            raise Unsupported(phrase("it spreads a sequence over the arguments of {name}", name=name))
        if name in MADE_BY_LOOPS:
            return self.collected(call, scope, MADE_BY_LOOPS[name])
        if name == "sum":
            return self._fold(name, (*plain[1:], Op("star", plain[:1])), scope)
        if name in ("any", "all"):
            return self._quantified(name, plain[0], scope)
        args = [self.value(arg, scope) for arg in plain or (Op("()"),)]
        if FUNCTIONS[name].bounds is not None:
            return self.arithmetic.apply(name, *args)
        if name in _ITEMS_OF_A_NUMBER:
            return self._call(
                name, Items(Number(self.arithmetic.fitted(*_ITEMS_OF_A_NUMBER[name]))), self.number(args[0])
            )
        items = self.sequence(args[0])
        if name == "sorted" and keyword is not None:
            falling = Value(self.test(keyword, scope)[0], TRUTH)
            return self._call(name, Items(as_items(items.type).item, "list"), items, falling)
        return self._of_one(name, items) if len(args) == 1 else self._of_several(name, items, *args[1:])

    def _call(self, helper: str, type: Type, *args: Value) -> Value:
        if helper not in _NEVER_COMPARE and isinstance(args[0].type, Items):
            self.needs.compare(args[0].type.each)
        return Value(f"{helper}({', '.join(arg.text for arg in args)})", type)

    def number(self, value: Value) -> Value:
        """`value`, which must be one."""
        return value._replace(type=Number(value.bounds))

    def _fold(self, name: str, args: tuple[Expr, ...], scope: Scope) -> Value:
        sign, arithmetic = _FOLDS[name], self.arithmetic
        if not any(map(is_star, args)):
            values = [self.value(arg, scope) for arg in (*[Num(0)] * (2 - len(args)), *args)]
            return reduce(lambda left, right: arithmetic.apply(sign, left, right), values)
        total, met = self.names.fresh("total"), [(0, 0)]

        def include(item: Value) -> None:
            met.append(item.bounds)
            step = f"{sign}= {item.text}" if sign in "^|" else f"= {name.replace('sum', 'add')}({total}, {item.text})"
            self.emit(f"{total} {step};")

        self.emit(f"Int {total} = 0;", variable=total)
        for arg in args:
            if isinstance(arg, Op) and arg.op == "star":
                self.each(arg.args[0], scope, include)
            else:
                include(self.value(arg, scope))
        low, high = bounds = hull(*met)
        if name == "sum":
            bounds = low * arithmetic.most, high * arithmetic.most
        elif name != "gcd":
            bounds = intervals.bitwise(bounds, bounds)
        return Value(total, Number(arithmetic.fitted(*bounds)))

    def _quantified(self, name: str, values: Expr, scope: Scope) -> Value:
        flag = self.names.fresh("some" if name == "any" else "every")
        self.emit(f"bool {flag} = {'false' if name == 'any' else 'true'};", variable=flag)
        settled = flag if name == "any" else negated((flag, ATOM))[0]
        self.each(values, scope, lambda item: self.emit(f"{flag} = {self.truth(item)[0]};"), until=settled)
        return Value(f"Int({flag})", TRUTH, test=(flag, ATOM))

    def _extreme(self, name: str, args: tuple[Expr, ...], default: Expr | None, scope: Scope) -> Value:
        if len(args) == 1 and not is_star(args[0]):
            items = self.sequence(self.value(args[0], scope))
            if default is None:
                return self._call(_EXTREMES[name], as_items(items.type).each, items)
            items, otherwise = self.alike(items, self.value(default, scope))
            return self._call(_EXTREMES[name] + "_or", otherwise.type, items, otherwise)
        if default is not None:
            raise Unsupported(phrase("its {name} has several arguments and a default", name=name))
        if any(map(is_star, args)):
            items = self.named(self.display(args, scope, "tuple"), "items")
            if not isinstance(as_items(items.type).each, Number):
                raise Unsupported(phrase("it spreads sequences over the arguments of {name}", name=name))
            self.emit(f'if ({items.text}.size() < 2) refuse("{name} of fewer than two arguments");')
            return self._call(_EXTREMES[name], as_items(items.type).each, items)
        values = [self.value(arg, scope) for arg in args]
        type = reduce(common, (value.type for value in values))
        if isinstance(type, Number):
            return self.arithmetic.apply(name, *values)
        return self._call(_EXTREMES[name], type, self.listed(values, Items(type)))

    def alike(self, items: Value, item: Value) -> tuple[Value, Value]:
        """A sequence and one item, in types that let the item be compared with those of the sequence."""
        type = as_items(common(Items(as_items(items.type).item), Items(item.type)))
        return self.converted(items, type), self.converted(item, type.each)

    def search(self, name: str, items: Value, item: Value) -> Value:
        """`count`, `find`, `leading` or `split`. In a word, all but `leading` look for a subword."""
        is_word = items.type == WORD
        if is_word and name != "leading" and common(WORD, item.type) == item.type:
            helper = name + "_word"
        else:
            helper, (items, item) = name, self.alike(items, item)
        if name == "split":
            return self._call(helper, Items(WORD if is_word else items.type), items, item)
        return self._call(helper, _PLACE if name == "find" else Number((0, LONGEST + 1)), items, item)

    def _of_one(self, name: str, items: Value) -> Value:
        type, most = as_items(items.type), self.arithmetic.most
        as_tuple = Items(type.item)
        match name:
            case "len" if type.kind != "generator":
                return Value(f"{items.text}.size()", LENGTH)
            case "tuple":
                return items._replace(type=as_tuple)
            case "reversed" | "running_max" | "running_min":
                return self._call(name, as_tuple, items)
            case "sorted":
                return self._call(name, Items(type.item, "list"), items)
            case "set":
                return self._call("distinct", as_tuple, items)
            case "counts":
                return self._call(name, Items(LENGTH), items)
            case "runs" | "rotations":
                return self._call(name, Items(WORD if type == WORD else as_tuple), items)
            case "inversions":
                return self._call(name, Number((0, LONGEST**2)), items)
            case "gaps":
                bounds = intervals.difference(_bounds(items), _bounds(items))
                return self._call(name, Items(Number(self.arithmetic.fitted(*bounds))), items)
            case "accumulate":
                low, high = hull(_bounds(items), (0, 0))
                return self._call(name, Items(Number(self.arithmetic.fitted(low * most, high * most))), items)
            case "join" if type.item in (LETTER, None):
                return self.converted(items, WORD)
            case "join" if type.item == WORD:
                return self._call("chained", WORD, items)
        raise Unsupported(phrase("it calls {name} on a {type}", name=name, type=spelled(type)))

    def _of_several(self, name: str, items: Value, second: Value, *others: Value) -> Value:
        type = as_items(items.type)
        kept = WORD if type == WORD else Items(type.item)
        match name:
            case "count" | "find" | "leading" | "split":
                return self.search(name, items, second)
            case "remove":
                return self._call("without", kept, items, self.number(second))
            case "put":
                return self._put(items, self.number(second), others[0])
            case "combinations":
                return self._call(name, Items(Items(type.item), "generator"), items, self.number(second))
            case "automaton":
                row = as_items(type.each)
                states = Number(hull(_bounds(Value("", row)), (0, 0)))
                symbols = self.sequence(second)
                symbols = self.converted(symbols, Items(Number(_bounds(symbols))))
                return self._call(name, states, self.converted(items, Items(Items(states))), symbols)
        raise Unsupported(phrase("it calls {name}", name=name))

    def _put(self, items: Value, place: Value, item: Value) -> Value:
        is_word = items.type == WORD
        items, item = self.alike(items, item)
        changed = self._call("put", items.type, items, place, item)
        return self._of_one("join", changed) if is_word else changed
