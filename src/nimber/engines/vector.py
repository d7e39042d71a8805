"""Expressions evaluated on whole arrays at once, with the evaluator's meaning."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nimber.engines.intervals import Ranges, TooWide
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.game import cells_of
from nimber.rules.evaluator import evaluate
from nimber.rules.flat import FlatRule, flat_expr
from nimber.rules.functions import NATURAL_ARGUMENTS, OPERATORS
from nimber.rules.tree import COMPARISONS, Expr, Name, Num, Op

Array = NDArray[Any]


def _valuations(numbers: Any, bases: Any) -> Any:
    counts = np.zeros_like(numbers)
    while (divides := (numbers % bases == 0) & (numbers > 0)).any():
        counts, numbers = counts + divides, np.where(divides, numbers // bases, numbers)
    return counts


_ON_ARRAYS: dict[str, Any] = {
    "*": np.multiply,
    "**": np.power,
    "<<": np.left_shift,
    "not": np.logical_not,
    "gcd": np.gcd,
    "valuation": _valuations,
    "min": lambda *arrays: reduce(np.minimum, arrays),
    "max": lambda *arrays: reduce(np.maximum, arrays),
}
"""In place of an operator's own `call`. The other signs work on arrays as they are."""
_TESTS = COMPARISONS | {"not"}
_WIDEST = 1 << 62


class Vectors:
    """Evaluates flat expressions that fit in 64 bits. `failed` marks where one raised an error."""

    def __init__(self, scope: Mapping[str, Any]) -> None:
        self._scope = scope
        self.failed: Any = np.False_

    def test(self, expr: Expr, live: Any = np.True_) -> Any:
        if isinstance(expr, Op) and expr.op in _TESTS:
            return _ON_ARRAYS.get(expr.op, OPERATORS[expr.op].call)(*(self.value(arg, live) for arg in expr.args))
        if isinstance(expr, Op) and expr.op in ("and", "or"):
            holds = np.bool_(expr.op == "and")
            for arg in expr.args:
                if expr.op == "and":
                    holds = holds & self.test(arg, live & holds)
                else:
                    holds = holds | self.test(arg, live & ~holds)
            return holds
        return self.value(expr, live) != 0

    def value(self, expr: Expr, live: Any = np.True_) -> Any:
        """`live` marks where `expr` is really evaluated: errors elsewhere do not count."""
        if isinstance(expr, Num):
            return np.int64(expr.value)
        if isinstance(expr, Name):
            return self._scope[expr.id]
        assert isinstance(expr, Op)
        name = expr.op
        if name in _TESTS:
            return self.test(expr, live).astype(np.int64)
        if name == "if":
            holds = self.test(expr.args[0], live)
            return np.where(holds, self.value(expr.args[1], live & holds), self.value(expr.args[2], live & ~holds))
        if name in ("and", "or"):
            result = self.value(expr.args[0], live)
            for arg in expr.args[1:]:
                goes_on = (result != 0) == (name == "and")
                result = np.where(goes_on, self.value(arg, live & goes_on), result)
            return result
        args = [self.value(arg, live) for arg in expr.args]
        row = OPERATORS[name]
        if row.divides:
            args[-1] = self._mended(args[-1], args[-1] == 0, 1, live)
        for place, floor in enumerate(row.floors):
            if floor is not None:
                args[place] = self._mended(args[place], args[place] < floor, floor, live)
        if name in _ON_ARRAYS or name not in NATURAL_ARGUMENTS:
            return _ON_ARRAYS.get(name, row.call)(*args)
        tick = current().tick

        def call(*numbers: Any) -> Any:
            tick(2)
            return row.call(*map(int, numbers))

        each = np.vectorize(call, [np.int64])
        if row.floors == (0,) and (top := int(np.max(args[0], initial=0))) < np.size(args[0]):
            return each(np.arange(top + 1))[args[0]]  # There are fewer values than cells.
        return each(*args)

    def _mended(self, value: Any, wrong: Any, stand_in: int, live: Any) -> Any:
        if not wrong.any():
            return value
        self.failed = self.failed | (wrong & live)
        return np.where(wrong, stand_in, value)


def axes(names: Sequence[str], shape: Sequence[int]) -> dict[str, Array]:
    """Each coordinate of a box, as arrays that broadcast against each other."""
    return dict(zip(names, np.indices(tuple(shape), np.int64, sparse=True), strict=True))


def on_box(expr: Expr, names: Sequence[str], shape: Sequence[int]) -> tuple[Array, Array]:
    """The value of any integer expression at each cell of a box, and where it raises an error instead.

    A value past 62 bits is cut to that size, which keeps it apart from every table entry.
    """
    if (flat := flat_expr(expr)) is not None:
        with suppress(TooWide):
            ranges = Ranges(FlatRule(tuple(names), None, (), ()), shape)
            ranges.of(flat, ranges.box)
            vectors = Vectors(axes(names, shape))
            values = vectors.value(flat)
            return np.broadcast_to(values, shape), np.broadcast_to(vectors.failed, shape)
    function, budget = evaluate(expr, names), current()
    values, failed = np.zeros(shape, np.int64), np.zeros(shape, np.bool_)
    for cell in cells_of(shape):
        budget.tick(8)
        try:
            values[cell] = max(-_WIDEST, min(function(cell), _WIDEST))
        except (InputError, TypeError):
            failed[cell] = True
    return values, failed
