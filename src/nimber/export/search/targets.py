"""Targets in the few forms that a program has code for, less the coordinates that stay out of its keys.

A *part* is an expression that gives a tuple. A *sum* is a list of parts, in which a star may spread a comprehension of
parts, a choice between sums, or `as_parts(x)`. That and `as_part(x)` stand where the form of `x` is in doubt.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from nimber.rules.hoisting import let_value
from nimber.rules.ranks import Ranks, rank, ranks_after
from nimber.rules.tree import Comprehension, Expr, For, Name, Op, Rule, Step, Text, walk
from nimber.rules.unchanged import tuple_items

Form = Literal["single", "tuple", "list"]
"""A number or a word; a tuple; a list."""

_TUPLES = (
    *("()", "tuple", "sort", "set", "reversed", "accumulate", "running_max", "running_min", "gaps", "counts"),
    *("digits", "bits", "divisors", "prime_factors", "neighbours", "children", "subtree", "ancestors"),
)
_OF_TUPLES = ("partitions", "combinations", "product", "zip", "enumerate")


class Scope(NamedTuple):
    """What is known of the names at some place in a rule."""

    ranks: Ranks
    forms: Mapping[str, Form | None]

    def after(self, steps: Iterable[Step]) -> Scope:
        scope = self
        for step in steps:
            if not isinstance(step, For):
                continue
            form: Form | None = None
            if (value := let_value(step)) is not None:
                form = scope.form(value)
            elif isinstance(step.values, Op) and step.values.op in _OF_TUPLES:
                form = "tuple"
            forms = dict.fromkeys(step.names, None if step.unpack else form)
            scope = Scope(ranks_after([step], scope.ranks), {**scope.forms, **forms})
        return scope

    def form(self, expr: Expr) -> Form | None:
        """None in doubt."""
        if rank(expr, self.ranks) == 0:
            return "single"
        match expr:
            case Text() | Op("join"):
                return "single"
            case Name(name):
                return self.forms[name]
            case Comprehension(is_list=True) | Op("[]" | "sorted"):
                return "list"
            case Op("slice", (whole, *_)):
                return self.form(whole)
            case Op("put" | "remove", (whole, *_)):
                return "tuple" if self.form(whole) == "list" else self.form(whole)
            case Op("+", (left, right)):
                return self.form(left) or self.form(right)
            case Op("*", (left, right)):
                return self.form(right) if self.form(left) == "single" else self.form(left)
            case Op("if", (_, then, otherwise)):
                return self.form(then) if self.form(then) == self.form(otherwise) else None
            case Op(name) if name in _TUPLES:
                return "tuple"
        return None

    def is_one_part(self, target: Expr, steps: tuple[Step, ...] = ()) -> bool:
        """Whether `target`, after `steps`, is surely no list."""
        if (form := self.after(steps).form(target)) is not None:
            return form != "list"
        return not any(map(_makes_list, walk(Comprehension(target, steps, is_list=False))))


def _makes_list(node: Expr) -> bool:
    return node.is_list if isinstance(node, Comprehension) else isinstance(node, Op) and node.op in ("[]", "sorted")


def coordinates(part: Expr, scope: Scope) -> list[Expr] | None:
    """What `part` is put together from, with a star on each run of coordinates. None if its form is not known."""
    form = scope.form(part)
    return [part] if form == "single" else tuple_items(part) if form == "tuple" else None


class Targets(NamedTuple):
    """The targets of `rule`, without the names `left_out`, which must be `unchanged`."""

    rule: Rule
    left_out: frozenset[str]

    def part(self, part: Expr, scope: Scope) -> Expr:
        if isinstance(part, Op) and part.op == "if":
            return Op("if", (part.args[0], *(self.part(way, scope) for way in part.args[1:])))
        if (items := coordinates(part, scope)) is None:
            return Op("as_part", (part,))
        match items:
            case [Op("star", (run,))]:
                return run if scope.form(run) == "tuple" else part
        singles = self.rule.names if self.rule.letters is None else self.rule.bound
        kept = [item for name, item in zip(singles, items, strict=False) if name not in self.left_out]
        if self.rule.rest not in self.left_out:
            kept += items[len(singles) :]
        return Op("()", tuple(kept))

    def sum(self, target: Expr, scope: Scope) -> Expr:
        match target:
            case Op("if", (test, then, otherwise)):
                return Op("if", (test, self.sum(then, scope), self.sum(otherwise, scope)))
            case Op("[]", items):
                return Op("[]", tuple(self._in_sum(item, scope) for item in items))
            case Comprehension(part, steps, is_list=True):
                return Comprehension(self.part(part, scope.after(steps)), steps, is_list=True)
        match scope.form(target):
            case None:
                return Op("as_parts", (target,))
            case "list":
                return self._each(target, scope)
        return Op("[]", (self.part(target, scope),))

    def _in_sum(self, item: Expr, scope: Scope) -> Expr:
        if isinstance(item, Op) and item.op == "star":
            return Op("star", (self._each(item.args[0], scope),))
        return self.part(item, scope)

    def _each(self, parts: Expr, scope: Scope) -> Expr:
        """The sum of the items of a sequence."""
        if isinstance(parts, Comprehension):
            return self.sum(parts._replace(is_list=True), scope)
        if isinstance(parts, Op) and parts.op == "+":
            return Op("[]", tuple(Op("star", (self._each(side, scope),)) for side in parts.args))
        return self.sum(Comprehension(Name("piece"), (For(("piece",), parts),), is_list=True), scope)
