"""Rows of the grammar, run on thousands of lists at once. Its slow twin is the evaluator."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache, reduce
from typing import Any

import numpy as np

from nimber.discovery.lists.ragged import Lists
from nimber.engines.vector import Array
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.rules.evaluator import evaluate
from nimber.rules.tree import Comprehension, Expr, For, If, Name, Num, Op, Text, free_names, quoted_words, substitute

FAILED = np.iinfo(np.int64).min
"""Stands in a table for an error."""

_ITEMS_A_STEP, _STEPS_A_CALL = 90, 25
_WIDEST_TABLE = 1 << 13
_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "//": np.floor_divide,
    "%": np.remainder,
    "&": np.bitwise_and,
    "|": np.bitwise_or,
    "xor": np.bitwise_xor,
    "gcd": np.gcd,
    "neg": np.negative,
    "abs": np.abs,
    "min": np.minimum,
    "max": np.maximum,
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "if": np.where,
}
_FOLDS = {"xor": np.bitwise_xor, "bit_or": np.bitwise_or, "gcd": np.gcd, "max": np.maximum, "min": np.minimum}
_RUN_LENGTH, _RUN_ITEM = Op("len", (Name("run"),)), Op("index", (Name("run"), Num(0)))


class Unsupported(Exception):
    """The formula has no form on arrays."""


class _Table:
    """A function of one item, by the evaluator, for each value that has been met."""

    def __init__(self, formula: Expr, name: str) -> None:
        self._function, self._known = evaluate(formula, (name,)), dict[int, int]()
        self._of_letters = bool(quoted_words([formula]))

    def _value(self, item: int) -> int:
        if item not in self._known:
            try:
                with current().uncounted():  # Or the work would depend on what was asked before.
                    self._known[item] = int(self._function((chr(item) if self._of_letters else item,)))
            except InputError:
                self._known[item] = FAILED
        return self._known[item]

    def __call__(self, items: Array) -> Array:
        low, high = int(items.min(initial=0)), int(items.max(initial=0))
        if high - low > _WIDEST_TABLE:
            values, places = np.unique(items, return_inverse=True)
            return np.array(list(map(self._value, values.tolist())), np.int64)[places]
        present = np.flatnonzero(np.bincount(items - low, minlength=1))
        table = np.zeros(high - low + 1, np.int64)
        table[present] = list(map(self._value, (present + low).tolist()))
        return np.asarray(table[items - low])


_table = cache(_Table)


class Batch:
    """`scope` holds `Lists`, or arrays with a number for each of `size` cases. `failed` marks those with an error."""

    def __init__(self, scope: Mapping[str, Any], size: int) -> None:
        self._scope, self.failed = scope, np.zeros(size, bool)

    def number(self, expr: Expr) -> Array:
        return np.broadcast_to(np.asarray(self.value(expr), np.int64), self.failed.shape)

    def lists(self, expr: Expr) -> Lists:
        if not isinstance(value := self.value(expr), Lists):
            raise Unsupported
        current().tick(_STEPS_A_CALL + (len(value.items) + len(value)) // _ITEMS_A_STEP)
        return value

    def value(self, expr: Expr) -> Any:
        match expr:
            case Num(value):
                return value
            case Text(letter) if len(letter) == 1:
                return ord(letter)
            case Name(name):
                return self._scope[name]
            case Comprehension():
                return self._comprehension(expr)
            case Op() if (found := self._of_lists(expr)) is not None:
                return found
            case Op():
                return self._of_numbers(expr)
        raise Unsupported

    def _of_numbers(self, expr: Op) -> Any:
        current().tick(_STEPS_A_CALL // 4 + len(self.failed) // (4 * _ITEMS_A_STEP))
        if expr.op in _OPERATORS and (len(expr.args) == 2 or expr.op in ("neg", "abs", "if")):
            args = [self.value(arg) for arg in expr.args]
            if any(isinstance(arg, Lists) for arg in args):
                if expr.op == "==" and all(isinstance(arg, Lists) for arg in args):
                    return args[0].equals(args[1]).astype(np.int64)
                raise Unsupported
            if expr.op == "gcd":
                self.failed |= np.minimum(*args) < 0
            if expr.op in ("//", "%"):
                self.failed |= args[1] == 0
                args[1] = args[1] + (args[1] == 0)
            return np.asarray(_OPERATORS[expr.op](*args), np.int64)
        names = sorted(free_names(expr))
        if len(names) != 1 or isinstance(self._scope[names[0]], Lists):
            raise Unsupported
        values = _table(expr, names[0])(self._scope[names[0]])
        self.failed |= values == FAILED
        return np.where(values == FAILED, 0, values)

    def _of_lists(self, expr: Op) -> Any:
        """None if `expr` is no function of a list."""
        if not any(isinstance(self._scope[name], Lists) for name in free_names(expr)):
            return None
        match expr.op, expr.args:
            case "len", (inner,):
                return self.lists(inner).lengths
            case "sum", (inner,):
                return (lists := self.lists(inner)).total(lists.items)
            case (("max" | "min") as name, (inner, Op("default=", (Num(empty),)))):
                return self.lists(inner).fold(_FOLDS[name], empty)
            case (("xor" | "bit_or" | "gcd") as name, (Op("star", (inner,)),)):
                lists = self.lists(inner)
                if name == "gcd":
                    self.failed |= lists.fold(np.minimum) < 0
                return lists.fold(_FOLDS[name])
            case "mex", (Op("star", (inner,)),):
                return self.lists(inner).mex()
            case "inversions", (inner,):
                return self.lists(inner).inversions()
            case (("count" | "find" | "leading") as name, (inner, item)):
                return self._search(name, self.lists(inner), self.number(item))
            case "==", (Op("slice") as inner, Text(letter)) if len(letter) == 1:
                lists = self.lists(inner)
                return ((lists.lengths == 1) & (lists.total(lists.items) == ord(letter))).astype(np.int64)
            case "sorted", (inner,):
                return self.lists(inner).in_order
            case "set", (inner,):
                return self.lists(inner).distinct
            case "counts", (inner,):
                return self.lists(inner).in_order.run_lengths()
            case "gaps", (inner,):
                return self.lists(inner).gaps()
            case "accumulate", (inner,):
                return self.lists(inner).accumulated()
            case (("running_max" | "running_min") as name, (inner,)):
                return self.lists(inner).running_extremes(1 if name == "running_max" else -1)
            case "()", (first, Op("star", (inner,))) if not free_names(first):
                return self.lists(inner).after(int(self.value(first)))
            case "slice", (inner, *bounds):
                start, stop, step = (None if bound == Op("none") else self._bound(bound) for bound in bounds)
                return self.lists(inner).sliced(start, stop, 1 if step is None else int(step))
        return None

    def _bound(self, bound: Expr) -> Any:
        match bound:
            case Op("neg", (Num(value),)):
                return -value
        return self.value(bound)

    @staticmethod
    def _search(name: str, lists: Lists, item: Array) -> Array:
        equal = lists.items == item[lists.owners]
        if name == "count":
            return lists.total(equal)
        if name == "leading":
            return lists.first_place(~equal)
        place = lists.first_place(equal)
        return np.where(place < lists.lengths, place, -1)

    def _comprehension(self, expr: Comprehension) -> Lists:
        loop, *guards = expr.steps
        tests = [guard.test for guard in guards if isinstance(guard, If)]
        if not isinstance(loop, For) or len(tests) < len(guards):
            raise Unsupported
        lists, own = self._loop(loop)
        parts = [expr.item, *tests]
        if loop.names == ("run",):
            parts = [_with_run_names(part) for part in parts]
        fixed: dict[str, Any] = {}
        parts = [self._with_fixed_names(part, set(own), fixed) for part in parts]
        inner = Batch(own | {name: value[lists.owners] for name, value in fixed.items()}, len(lists.items))
        item, *truths = map(inner.number, parts)
        if inner.failed.any():
            self.failed |= lists.total(inner.failed) > 0
        result = lists.with_items(item)
        return result.kept(reduce(np.logical_and, (truth != 0 for truth in truths))) if truths else result

    def _loop(self, loop: For) -> tuple[Lists, dict[str, Array]]:
        """Lists with an item for each turn, and the loop's variables at each."""
        match loop:
            case For(("run",), Op("runs", (inner,))):
                lists = self.lists(inner)
                return (lengths := lists.run_lengths()), {
                    "run_length": lengths.items,
                    "run_item": lists.run_items().items,
                }
            case For((place, name), Op("enumerate", (inner,))):
                return (lists := self.lists(inner)), {place: lists.places, name: lists.items}
            case For((left, right), Op("zip", (first, second))):
                both = self.lists(first), self.lists(second)
                one, other = (side.sliced(None, np.minimum(both[0].lengths, both[1].lengths), 1) for side in both)
                return one, {left: one.items, right: other.items}
            case For((name,), inner, False):
                return (lists := self.lists(inner)), {name: lists.items}
        raise Unsupported

    def _with_fixed_names(self, expr: Expr, changing: set[str], fixed: dict[str, Any]) -> Expr:
        """`expr` with a name for each part that is the same all through a list. `fixed` gets its values."""
        names = free_names(expr)
        if names and not names & changing:
            if not names <= self._scope.keys() or isinstance(self.value(expr), Lists):
                raise Unsupported
            fixed[name := f"fixed{len(fixed)}"] = self.number(expr)
            return Name(name)
        if isinstance(expr, Comprehension):
            raise Unsupported
        if isinstance(expr, Op):
            return Op(expr.op, tuple(self._with_fixed_names(arg, changing, fixed) for arg in expr.args))
        return expr


def _with_run_names(expr: Expr) -> Expr:
    """Of a run, only its length and its item are at hand."""
    names = {_RUN_LENGTH: Name("run_length"), _RUN_ITEM: Name("run_item")}
    return substitute(expr, {}, lambda name, *args: names.get(Op(name, args), Op(name, args)))
