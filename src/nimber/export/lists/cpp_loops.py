"""Loops in C++. A comprehension, a range, `zip` and `enumerate` are run in place, and make no list."""

from __future__ import annotations

from abc import ABC
from collections.abc import Callable, Sequence
from functools import reduce

from nimber.arith.intervals import hull
from nimber.export.lists.cpp_types import (
    LENGTH,
    Items,
    Kind,
    Number,
    Row,
    Type,
    Value,
    as_items,
    common,
    row_of,
    spelled,
    storable,
)
from nimber.export.lists.cpp_writer import Deferred, Scope, Writer
from nimber.export.lists.plan import Unsupported
from nimber.model.phrases import phrase
from nimber.rules.hoisting import constant_of, let_value, stem_of
from nimber.rules.printer import SUM
from nimber.rules.tree import Comprehension, Expr, For, Num, Op, Step

Body = Callable[[Value], object]
"""It writes what a loop does with one item."""

MADE_BY_LOOPS: dict[str, Kind] = {
    "range": "range",
    "..": "range",
    "zip": "tuple",
    "enumerate": "tuple",
    "product": "generator",
}


def arguments(call: Op) -> tuple[tuple[Expr, ...], Expr | None]:
    """Those that have no keyword, and the value of the one that has."""
    match call.args:
        case (*plain, Op(name, (value,))) if name.endswith("=") and name[0].isalpha():
            return tuple(plain), value
    return call.args, None


def range_ends(call: Op) -> tuple[Expr, Expr, Expr]:
    """The start, the stop and the step."""
    if call.op == "..":
        return call.args[0], Op("+", (call.args[1], Num(1))), Num(1)
    if len(call.args) == 1:
        return Num(0), call.args[0], Num(1)
    return call.args[0], call.args[1], call.args[2] if len(call.args) == 3 else Num(1)


class Loops(Writer, ABC):
    def each(self, values: Expr, scope: Scope, body: Body, stem: str = "item", until: str | None = None) -> None:
        """Run `body` on the items of `values`, and stop once `until` holds. A list is made whole, errors and all."""
        if isinstance(values, Comprehension) and not (values.is_list and until):
            item = values.item
            self._steps(values.steps, scope, lambda inner: body(self.value(item, inner)), until)
        elif isinstance(values, Op) and values.op in ("range", ".."):
            self._count(values, scope, body, "i" if stem == "item" else stem, until)
        elif isinstance(values, Op) and values.op in ("zip", "enumerate"):
            self._side_by_side(values, scope, body, until)
        elif isinstance(values, Op) and values.op == "product":
            self._nested(self._factors(values, scope), [], body, until)
        else:
            self._through(self.sequence(self.value(values, scope)), body, stem, until)

    def _turn(self, head: str, variable: str, item: Callable[[], Value], body: Body, until: str | None) -> None:
        with self.under(head, variable):
            body(item())
            if until is not None:
                self.emit(f"if ({until}) break;")

    def _through(self, items: Value, body: Body, stem: str, until: str | None) -> None:
        type, variable = as_items(items.type).each, self.names.fresh(stem)
        head = f"for (const {spelled(type)}{'&' if isinstance(type, Items | Row) else ''} {variable} : {items.text})"
        self._turn(head, variable, lambda: Value(variable, type), body, until)

    def _count(self, call: Op, scope: Scope, body: Body, stem: str, until: str | None) -> None:
        stems = ("start", "stop", "step")
        start, stop, step = (
            self.named(self.value(end, scope), name) for end, name in zip(range_ends(call), stems, strict=True)
        )
        variable, last = self.names.fresh(stem), stop.at(SUM)
        bounds = hull(start.bounds, stop.bounds)
        if step.bounds[0] > 0:
            goes_on, bounds = f"{variable} < {last}", (start.bounds[0], max(start.bounds[0], stop.bounds[1] - 1))
        elif step.bounds[1] < 0:
            goes_on = f"{variable} > {last}"
        else:
            self.emit(f'if ({step.at(SUM)} == 0) refuse("a range has the step 0");')
            goes_on = f"{step.at(SUM)} > 0 ? {variable} < {last} : {variable} > {last}"
        item = Value(variable, Number(bounds))
        onward = (
            f"++{variable}" if step.constant == 1 else f"{variable} = {self.arithmetic.apply('+', item, step).text}"
        )
        self._turn(f"for (Int {variable} = {start.text}; {goes_on}; {onward})", variable, lambda: item, body, until)

    def _side_by_side(self, call: Op, scope: Scope, body: Body, until: str | None) -> None:
        plain, keyword = arguments(call)
        columns = plain if call.op == "zip" else plain[:1]
        lists = [self.named(self.sequence(self.value(column, scope)), "column") for column in columns]
        place = Value(self.names.fresh("i"), LENGTH)
        fields = [Value(f"{items.text}[{place.text}]", as_items(items.type).each) for items in lists]
        if call.op == "enumerate":
            first = self.named(self.value(keyword or (*plain, Num(0))[1], scope), "start")
            fields.insert(0, place if first.constant == 0 else self.arithmetic.apply("+", place, first))
        goes_on = " && ".join(dict.fromkeys(f"{place.text} < {items.text}.size()" for items in lists))
        head = f"for (Int {place.text} = 0; {goes_on}; ++{place.text})"
        self._turn(head, place.text, lambda: row_of(fields), body, until)

    def _factors(self, call: Op, scope: Scope) -> list[Value]:
        plain, keyword = arguments(call)
        repeat = 1 if keyword is None else constant_of(keyword)
        if repeat is None or not 0 < len(plain) * repeat <= 16:
            raise Unsupported(phrase("its product needs a fixed, small number of factors"))
        return [self.named(self.sequence(self.value(factor, scope)), "factor") for factor in plain] * repeat

    def _nested(self, factors: list[Value], chosen: list[Value], body: Body, until: str | None) -> None:
        if factors:
            self._through(factors[0], lambda x: self._nested(factors[1:], [*chosen, x], body, until), "item", until)
        else:
            body(row_of(chosen))

    def _steps(self, steps: Sequence[Step], scope: Scope, last: Callable[[Scope], object], until: str | None) -> None:
        if not steps:
            last(scope)
            return
        step, later = steps[0], steps[1:]
        if not isinstance(step, For):
            with self.under(f"if ({self.test(step.test, scope)[0]})"):
                self._steps(later, scope, last, until)
            return

        def enter(item: Value) -> None:
            self._steps(later, {**scope, **self._bound(step, item)}, last, until)

        value = let_value(step)
        if value is None:
            self.each(step.values, scope, enter, "item" if step.unpack else step.names[0], until)
        elif isinstance(value, Op) and value.op == "once":
            deferred = Deferred(value.args[0], scope, self.names.fresh(stem_of(step.names[0])), self.emit(""))
            self._steps(later, {**scope, step.names[0]: deferred}, last, until)
        else:
            enter(self.value(value, scope))

    def _bound(self, step: For, item: Value) -> dict[str, Value]:
        if isinstance(item.type, Items) and item.type.kind == "generator":
            raise Unsupported(phrase("it gives a name to a generator"))
        if not step.unpack:
            return {step.names[0]: self.named(item, stem_of(step.names[0]))}
        if isinstance(item.type, Row) and len(item.type.fields) == len(step.names):
            fields = self.fields(item)
        else:
            row = self.named(self.sequence(item), "row")
            self.emit(f'if ({row.text}.size() != {len(step.names)}) refuse("a row has the wrong length");')
            fields = [Value(f"{row.text}[{place}]", as_items(row.type).each) for place in range(len(step.names))]
        is_spare = isinstance(step.values, Op) and step.values.op == "zip"
        return {name: self.named(x, name, is_spare=is_spare) for name, x in zip(step.names, fields, strict=True)}

    def forced(self, deferred: Deferred) -> Value:
        for block in self.blocks:
            if deferred in block.known:
                return block.known[deferred]
        variable = deferred.variable
        with self.under(f"if (!know_{variable})"):
            value = self.value(deferred.expr, deferred.scope)
            self.emit(f"{variable} = {value.text}, know_{variable} = true;")
        deferred.declaration.text = f"{spelled(value.type)} {variable}{{}}; bool know_{variable} = false;"
        self.blocks[-1].known[deferred] = known = Value(variable, value.type)
        return known

    def collected(self, values: Expr, scope: Scope, kind: Kind) -> Value:
        """The list of what a loop over `values` meets."""
        variable, declaration = self.names.fresh("items"), self.emit("")
        met: list[Value] = []

        def push(item: Value) -> None:
            met.append(item)
            self.emit(f"{variable}.push({item.text});")

        self.each(values, scope, push)
        type = Items(storable(met[0].type), kind)
        declaration.text = f"{spelled(type)} {variable};"
        return Value(variable, type)

    def display(self, items: Sequence[Expr], scope: Scope, kind: Kind) -> Value:
        """The sequence of `items`, where a star spreads one."""
        pieces: list[Value | list[Value]] = []
        types: list[Type] = [Items(None, kind)]
        for item in items:
            if isinstance(item, Op) and item.op == "star":
                pieces.append(spread := self.sequence(self.value(item.args[0], scope)))
                types.append(Items(as_items(spread.type).item, kind))
                continue
            if not pieces or not isinstance(pieces[-1], list):
                pieces.append([])
            assert isinstance(pieces[-1], list)
            pieces[-1].append(single := self.value(item, scope))
            types.append(Items(storable(single.type), kind))
        type = as_items(reduce(common, types))
        return self.chained([self.listed(x, type) if isinstance(x, list) else x for x in pieces], type)

    def chained(self, pieces: list[Value], type: Items) -> Value:
        if len(pieces) < 2:
            return self.converted(pieces[0], type) if pieces else self.listed([], type)
        return Value(f"chained({self.listed(pieces, Items(type)).text})", type)
