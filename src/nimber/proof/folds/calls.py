"""The language's functions, as the reader takes them. Many are defined by others, in the language itself."""

from __future__ import annotations

from functools import reduce

from nimber.model.phrases import phrase
from nimber.proof.folds import aggregates, views
from nimber.proof.folds.reader import Context, Reader, numbers
from nimber.proof.folds.sequences import MOST_RUNS, Items, Letter, Value, number, sequence
from nimber.proof.folds.simplify import made, simplified
from nimber.proof.folds.spellings import as_bit, template
from nimber.proof.folds.terms import Outside
from nimber.rules.functions import KEYWORD_ARGUMENTS
from nimber.rules.tree import FALSE, TRUE, Num, Op, op

_DEFINITIONS = {
    "count": "sum(1 for y in h if y == x)",
    "find": "min((i for i, y in enumerate(h) if y == x), default=-1)",
    "leading": "min((i for i, y in enumerate(h) if y != x), default=len(h))",
    "gaps": "tuple(h[i + 1] - h[i] for i in range(len(h) - 1))",
    "inversions": "sum(1 for j in range(len(h)) for i in range(j) if h[i] > h[j])",
    "accumulate": "tuple(sum(h[:i + 1]) for i in range(len(h)))",
    "running_max": "tuple(max(h[:i + 1]) for i in range(len(h)))",
    "running_min": "tuple(min(h[:i + 1]) for i in range(len(h)))",
    "reversed": "h[::-1]",
    "len of runs": "sum(1 for i in range(len(h)) if i == 0 or h[i] != h[i - 1])",
}


class FullReader(Reader):
    def called(self, expr: Op, context: Context) -> Value:
        if (bit := as_bit(expr)) is not None:
            value, place = (self.term(part, context) for part in bit)
            self.fails(op("or", op("<", value, 0), op("<", place, 0)), context)
            return op("bit", value, place)
        match expr:
            case Op("len", (Op("runs", (listed,)),)):
                return self._defined("len of runs", self.value(listed, context), FALSE, context)
        if expr.op == "slice":
            return views.sliced(self, expr, context)
        named = [arg for arg in expr.args if isinstance(arg, Op) and arg.op in KEYWORD_ARGUMENTS]
        keywords = {arg.op: self.value(arg.args[0], context) for arg in named}
        given = self.display("tuple", expr.args[: len(expr.args) - len(named)], context)
        if expr.op in ("xor", "bit_or"):
            return aggregates.bitwise(self, expr.op, given, context)
        if expr.op == "sort":
            return views.in_order(self, given, "tuple", context)
        if given.singles is None and expr.op in ("min", "max") and not keywords:
            self.fails(op("<", self.length(given, context), 2), context)
            return aggregates.extreme(self, expr.op, given, None, context)
        if (args := self.ordered(given, context).singles) is None:
            raise Outside(phrase("spreads a list over {function}", function=expr.op))
        match expr.op, args:
            case "min" | "max", [items]:
                return aggregates.extreme(self, expr.op, sequence(items), keywords.get("default="), context)
            case "enumerate", [items, *start]:
                first = number(keywords.get("start=", start[0] if start else FALSE))
                return views.enumerated(self.listed(items, context), first, context.facts)
        if keywords:
            raise Outside(phrase("gives {function} a keyword", function=expr.op))
        return self._applied(expr.op, args, context)

    def _defined(self, name: str, items: Value, other: Value, context: Context) -> Value:
        values = {"h": sequence(items).of_kind("tuple"), "x": other}
        return self.value(template(_DEFINITIONS[name]), context._replace(values=values))

    def _applied(self, name: str, args: list[Value], context: Context) -> Value:
        facts = context.facts
        match name, args:
            case "len", [items]:
                return self.length(items, context)
            case "sum", [items, *start]:
                return made("+", aggregates.total(sequence(items), facts), number(start[0]) if start else 0)
            case "any" | "all", [items]:
                return aggregates.quantified(self, name, sequence(items), context)
            case "automaton", [table, symbols]:
                return aggregates.last_state(self, table, self.listed(symbols, context), context)
            case "tuple", _:
                return sequence(args[0]).of_kind("tuple") if args else Items("tuple", ())
            case "sorted", [items]:
                return views.in_order(self, sequence(items), "list", context)
            case "zip", [_, *_]:
                return views.zipped([self.listed(items, context) for items in args], facts)
            case "put" | "remove", [items, index, *new]:
                edited = self.indexable(items, context)
                place = self.place(edited, simplified(number(index), facts), context)
                return views.with_item(edited, place, new[0], facts) if new else views.without(edited, place, facts)
            case "combinations", [items, Num(2)]:
                return views.pairs(self.listed(items, context), facts)
            case "join", [items]:
                return views.joined(self, sequence(items), context)
            case "*", [Items() | Letter() as items, Num(times)] | [Num(times), Items() | Letter() as items]:
                if (once := self.indexable(items, context)).kind != "range" and times <= MOST_RUNS:
                    return Items(once.kind, once.runs * times)
            case _, [items, *other] if name in _DEFINITIONS and not any(isinstance(x, Items) for x in other):
                return self._defined(name, items, other[0] if other else FALSE, context)
            case "set" | "counts", [items] if sequence(items).kind == "word":
                return aggregates.by_letter(self, name, sequence(items), context)
        if any(isinstance(arg, Letter | Items) for arg in args) or not args or (name == "gcd" and len(args) != 2):
            raise Outside(phrase("uses {function} on a sequence", function=name))
        terms = [simplified(number(arg), facts) for arg in args]
        if name == "..":
            return numbers(terms[0], made("+", terms[1], 1), 1, context)
        if name == "range":
            first, stop = terms[:2] if len(terms) > 1 else (FALSE, terms[0])
            return numbers(first, stop, views.fixed_step(terms[2] if len(terms) > 2 else TRUE), context)
        if name in ("min", "max"):
            return reduce(lambda a, b: made(name, a, b, facts=facts), terms)
        return self.operation(name, terms, context)
