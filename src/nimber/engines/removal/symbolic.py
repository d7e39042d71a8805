"""The value of an expression of a rule at all the positions that differ from one by cells that are gone.

A sequence has a fixed length, and its items may vary. Whatever does not vary is left to the evaluator.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from typing import Any, NamedTuple

from nimber.engines.removal.choices import Bits, Choice, Choices, NotRemoval, leaves, row_of
from nimber.model.budget import current
from nimber.model.game import Part
from nimber.rules import guarded
from nimber.rules.evaluator import TreeGame, evaluate
from nimber.rules.functions import KEYWORD_ARGUMENTS, OPERATORS
from nimber.rules.tree import Comprehension, Expr, For, Name, Op, Step, free_names, is_comparison

_BITWISE = {"&": operator.and_, "|": operator.or_, "^": operator.xor}
_REARRANGE = frozenset(("len", "tuple", "zip", "enumerate", "reversed", "combinations", "product"))
"""They never look at an item."""
_FOLDS: dict[str, Callable[[int, int], int]] = {"min": min, "max": max, "xor": operator.xor, "bit_or": operator.or_}
_LONGEST_SHIFT = 1 << 16


class Word(tuple[Any, ...]):
    """Its letters, some of which vary."""


class Some(NamedTuple):
    """A sequence in which an item is present only where its condition holds."""

    items: list[tuple[Any, Any]]

    def __bool__(self) -> bool:
        raise NotRemoval


class Scope(NamedTuple):
    values: dict[str, Any]
    varying: frozenset[str]

    def with_value(self, name: str, value: Any) -> Scope:
        if varies(value) != (name in self.varying):
            return Scope(self.values | {name: value}, self.varying ^ {name})
        return Scope(self.values | {name: value}, self.varying)


def varies(value: Any) -> bool:
    if isinstance(value, Iterator):  # To look inside would use it up.
        raise NotRemoval
    if isinstance(value, Choice | Bits | Word | Some):
        return True
    return isinstance(value, tuple | list) and any(map(varies, value))


def _is_word(value: Any) -> bool:
    return isinstance(value, str | Word) or (isinstance(value, Choice) and _is_word(value.kept))


def letters_of(word: Any) -> Word:
    """Every leaf of a diagram is one letter, for `Symbolic` makes no others."""
    return Word((word,) if isinstance(word, Choice) else word)


def _items(value: Any) -> Any:
    if isinstance(value, Some | Bits) or (isinstance(value, Choice) and not _is_word(value)):
        raise NotRemoval
    return letters_of(value) if isinstance(value, Choice) else value


class Symbolic:
    """Its methods raise `NotRemoval` for what they cannot follow, and may raise any error that the rule could."""

    def __init__(self, game: TreeGame) -> None:
        self.choices, self._game = Choices(), game
        self._names: dict[int, tuple[str, ...]] = {}
        self._plain: dict[int, Callable[[Part], Any]] = {}

    def turns(self, steps: Sequence[Step], scope: Scope, condition: Any = True) -> Iterator[tuple[Any, Scope]]:
        """Each turn of the loops that may be reached, with the condition for that."""
        if not steps:
            yield condition, scope
            return
        step = steps[0]
        if isinstance(step, For):
            cases = [
                (holds, self._bound(step, value, scope)) for holds, value in self._each(self.value(step.values, scope))
            ]
        else:
            cases = [(self.truth(self.value(step.test, scope)), scope)]
        for holds, inner in cases:
            if isinstance(joint := self.choices.both(condition, holds), Choice) or joint:
                yield from self.turns(steps[1:], inner, joint)

    def _bound(self, step: For, value: Any, scope: Scope) -> Scope:
        current().tick(2)
        for name, item in zip(step.names, _items(value) if step.unpack else (value,), strict=True):
            scope = scope.with_value(name, item)
        return scope

    def _each(self, values: Any) -> Iterable[tuple[Any, Any]]:
        return values.items if isinstance(values, Some) else ((True, item) for item in guarded.each(_items(values)))

    def truth(self, value: Any) -> Any:
        if isinstance(value, Bits):
            return self.choices.is_nonzero(value)
        return self.choices.lifted(bool, value) if isinstance(value, Choice) else bool(value)

    def value(self, expr: Expr, scope: Scope) -> Any:
        if isinstance(expr, Name):
            return scope.values[expr.id]
        if id(expr) not in self._names:
            self._names[id(expr)] = tuple(sorted(free_names(expr)))
        names = self._names[id(expr)]
        current().tick()
        if scope.varying.isdisjoint(names):
            if id(expr) not in self._plain:
                self._plain[id(expr)] = evaluate(expr, names, shape=self._game.shape)
            return self._plain[id(expr)](tuple(map(scope.values.__getitem__, names)))
        if isinstance(expr, Comprehension):
            items = [(holds, self.value(expr.item, inner)) for holds, inner in self.turns(expr.steps, scope)]
            if any(isinstance(holds, Choice) for holds, _ in items):
                return Some(items)
            return [item for _, item in items] if expr.is_list else iter([item for _, item in items])
        assert isinstance(expr, Op)
        return self._operation(expr, scope)

    def _operation(self, expr: Op, scope: Scope) -> Any:
        match expr.op, expr.args:
            case "if", (test, then, otherwise):
                return self._either(
                    self.value(test, scope), lambda: self.value(then, scope), lambda: self.value(otherwise, scope)
                )
            case "and" | "or", _:
                return self._short_circuit(expr.op == "and", expr.args, scope)
            case "slice", (whole, *ends):
                items = _items(self.value(whole, scope))
                cut = items[slice(*(None if end == Op("none") else self.value(end, scope) for end in ends))]
                return Word(cut) if isinstance(items, Word) else cut
        if any(isinstance(arg, Op) and arg.op in KEYWORD_ARGUMENTS for arg in expr.args):
            raise NotRemoval
        values: list[Any] = []
        for arg in expr.args:
            is_spread = isinstance(arg, Op) and arg.op == "star"
            values += (
                _items(self.value(arg.args[0], scope))
                if isinstance(arg, Op) and is_spread
                else [self.value(arg, scope)]
            )
        if is_comparison(expr.op):
            return self.choices.every(map(self._compared, expr.op.split(","), values, values[1:]))
        return self._applied(expr.op, values)

    def _short_circuit(self, is_and: bool, operands: Sequence[Expr], scope: Scope) -> Any:
        first = self.value(operands[0], scope)
        if len(operands) == 1:
            return first
        branches = [lambda: self._short_circuit(is_and, operands[1:], scope), lambda: first]
        return self._either(first, *(branches if is_and else reversed(branches)))

    def _either(self, test: Any, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
        if isinstance(holds := self.truth(test), Choice):
            return self._merged(holds, then(), otherwise())
        return then() if holds else otherwise()

    def _merged(self, holds: Choice, then: Any, otherwise: Any) -> Any:
        if _is_word(then) and _is_word(otherwise):
            pairs = zip(letters_of(then), letters_of(otherwise), strict=True)
            return Word(self.choices.lifted(OPERATORS["if"].call, holds, *pair) for pair in pairs)
        if type(then) is tuple and type(otherwise) is tuple:
            return tuple(self._merged(holds, *pair) for pair in zip(then, otherwise, strict=True))
        return self._on_numbers(OPERATORS["if"].call, holds, then, otherwise)

    def _on_numbers(self, function: Callable[..., Any], *values: Any) -> Any:
        if any(_is_word(value) or not isinstance(value, int | Choice | Bits) for value in values):
            raise NotRemoval
        return self.choices.lifted(function, *values)

    def _equal(self, left: Any, right: Any) -> Any:
        choices = self.choices
        if _is_word(left) and _is_word(right):
            left, right = letters_of(left), letters_of(right)
            return len(left) == len(right) and choices.every(
                choices.lifted(operator.eq, *pair) for pair in zip(left, right, strict=True)
            )
        if type(left) is type(right) and type(left) in (tuple, list):
            return len(left) == len(right) and choices.every(map(self._equal, left, right))
        if Bits in (type(left), type(right)) and isinstance(left, int | Bits) and isinstance(right, int | Bits):
            return choices.negated(choices.is_nonzero(choices.bitwise(operator.xor, left, right)))
        return self._on_numbers(operator.eq, left, right)

    def _compared(self, sign: str, left: Any, right: Any) -> Any:
        choices = self.choices
        if sign in ("!=", "not in"):
            return choices.negated(self._compared("==" if sign == "!=" else "in", left, right))
        if sign == "==":
            return self._equal(left, right)
        if sign != "in":
            if isinstance(left, Bits) and isinstance(right, int) and right == 0 and sign in ("<", ">="):
                return choices.lifted(operator.eq, left.row[-1], int(sign == "<"))
            return self._on_numbers(OPERATORS[sign].call, left, right)
        if _is_word(right):
            word, size = letters_of(right), len(letters_of(left))
            right = [Word(word[start : start + size]) for start in range(len(word) - size + 1)]
        return self._any(choices.both(holds, self._equal(left, item)) for holds, item in self._each(right))

    def _any(self, truths: Iterable[Any]) -> Any:
        return self.choices.negated(self.choices.every(map(self.choices.negated, truths)))

    def _applied(self, name: str, values: list[Any]) -> Any:
        choices = self.choices
        match name, values:
            case "()" | "[]", _:
                return tuple(values) if name == "()" else values
            case "not", [value]:
                return choices.negated(self.truth(value))
            case "any", [items]:
                return self._any(choices.both(holds, self.truth(item)) for holds, item in self._each(items))
            case "all", [items]:
                fails = (choices.both(holds, choices.negated(self.truth(item))) for holds, item in self._each(items))
                return choices.negated(self._any(fails))
            case "sum", [Some(items)]:
                return self._applied("sum", [[self._on_numbers(operator.mul, *pair) for pair in items]])
            case "sum", [items]:
                return reduce(lambda total, item: self._applied("+", [total, item]), _items(items), 0)
            case "count", [items, wanted] if not _is_word(items) or len(letters_of(wanted)) == 1:
                return self._applied("sum", [[self._equal(item, wanted) for item in _items(items)]])
            case "index", [items, int(place)]:
                return _items(items)[place]
            case "put", [items, int(place), item]:
                return self._put(items, place, item)
            case "join", [words] if all(map(_is_word, words := list(_items(words)))):
                return Word(letter for word in words for letter in letters_of(word))
            case "+", [left, right] if _is_word(left) and _is_word(right):
                return Word(letters_of(left) + letters_of(right))
            case "+", [left, right] if type(left) is type(right) and type(left) in (tuple, list):
                return left + right
            case "bits", [Bits(row)] if not isinstance(row[-1], Choice) and not row[-1]:
                return Some([(bit, place) for place, bit in enumerate(row)])
            case "bit_length" | "popcount", [Bits(row)] if not isinstance(row[-1], Choice) and not row[-1]:
                return self._applied("sum", [row]) if name == "popcount" else choices.bit_length(row)
            case "range" | "..", [_] | [_, _] if any(map(varies, values)):
                return self._range(*([0] * (2 - len(values))), *values, is_closed=name == "..")
            case "min" | "max", [items]:
                return reduce(lambda best, item: self._on_numbers(_FOLDS[name], best, item), _items(items))
        if name in _REARRANGE:
            return OPERATORS[name].call(*map(_items, values))
        if not any(map(varies, values)):
            return self._plainly(name, values)
        number = self._on_bits(name, values)
        return self._on_numbers(OPERATORS[name].call, *values) if number is None else number

    def _range(self, start: Any, stop: Any, *, is_closed: bool) -> Some:
        start, stop = self._on_numbers(int, start), self._on_numbers(operator.add, stop, int(is_closed))
        numbers = guarded.each(range(min(leaves(start)), max(leaves(stop))))
        return Some([(self.choices.lifted(lambda low, n, high: low <= n < high, start, n, stop), n) for n in numbers])

    def _plainly(self, name: str, values: list[Any]) -> Any:
        """What no longer varies, such as `range(len(h))`."""
        if name == "..":
            return range(values[0], values[1] + 1)
        return OPERATORS[name].call(*values) if name in OPERATORS else getattr(self._game.shape, name)(*values)

    def _put(self, items: Any, place: int, item: Any) -> Any:
        if not _is_word(items):
            return guarded.put(_items(items), place, item)
        if not _is_word(item):
            raise NotRemoval
        (letter,) = letters_of(item)
        return Word(guarded.put(tuple(letters_of(items)), place, letter))

    def _on_bits(self, name: str, values: list[Any]) -> Bits | None:
        if not any(isinstance(x, Bits) for x in values) or not all(isinstance(x, int | Bits) for x in values):
            return None
        match name, values:
            case "&" | "|" | "^", [left, right]:
                return self.choices.bitwise(_BITWISE[name], left, right)
            case "xor" | "bit_or", [first, *others]:
                return reduce(
                    lambda left, right: self.choices.bitwise(_FOLDS[name], left, right), others, Bits(row_of(first))
                )
            case "~", [number]:
                return self.choices.bitwise(operator.xor, number, -1)
            case "+" | "-", [left, right]:
                return self.choices.added(left, right, subtracts=name == "-")
            case ">>", [Bits(row), int(places)] if places >= 0:
                return Bits(row[places:] or row[-1:])
            case "<<", [Bits(row), int(places)] if 0 <= places < _LONGEST_SHIFT:
                return Bits((0,) * places + row)
            case "//", [number, int(divisor)] if divisor > 0 and divisor.bit_count() == 1:
                return self._on_bits(">>", [number, divisor.bit_length() - 1])
            case "%", [number, int(divisor)] if divisor > 0 and divisor.bit_count() == 1:
                return self._on_bits("&", [number, divisor - 1])
        return None
