"""The functions of `sequences.py` on sequences of known length, as integer arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, combinations, islice, pairwise
from typing import Any

from nimber.model.errors import LimitError
from nimber.rules.functions import FUNCTIONS, KEYWORD_ARGUMENTS
from nimber.rules.items import (
    MAX_ITEMS,
    MAX_SORTED,
    MAX_TERMS,
    Items,
    NotFlat,
    Value,
    constant,
    equal,
    in_order,
    leaves,
    number,
    safe,
)
from nimber.rules.scalars import fold, scalar
from nimber.rules.tree import TRUE, Expr, Num, Op

_MAX_PAIRED = 12
"""Items in a function whose arithmetic grows as their square."""


def list_function(name: str, args: list[Value]) -> Value:
    """Raises `NotFlat` where the shape of the result depends on the items, as that of `runs` does."""
    keywords: dict[str, int] = {}
    if args and isinstance(last := args[-1], Op) and last.op in KEYWORD_ARGUMENTS:
        args, keywords = args[:-1], {last.op.removesuffix("="): constant(last.args[0])}
    if all(isinstance(leaf, Num) for arg in args for leaf in leaves(arg)):
        try:
            return _value(FUNCTIONS[name].call(*map(_plain, args), **keywords))
        except LimitError:
            raise NotFlat from None
    if name not in _SYMBOLIC:
        raise NotFlat
    return _SYMBOLIC[name](*args, **keywords)


def _plain(value: Value) -> Any:
    if not isinstance(value, Items):
        return constant(value)
    items = list(map(_plain, value.values))
    return items if value.is_list else tuple(items)


def _value(plain: Any) -> Value:
    if isinstance(plain, int):
        return Num(int(plain))
    return Items.of(list(map(_value, islice(plain, MAX_ITEMS + 1))), is_list=isinstance(plain, list))


def _numbers(items: Value, most: int = MAX_TERMS) -> list[Expr]:
    if len(values := safe(items).values) > most:
        raise NotFlat
    return list(map(number, values))


def _rows(rows: Iterator[Sequence[Value]]) -> Items:
    return Items.of([Items.of(row) for row in islice(rows, MAX_ITEMS + 1)])


def _zip(*sequences: Value) -> Items:
    return _rows(zip(*(safe(items).values for items in sequences), strict=False))


def _enumerate(items: Value, start: Value | int = 0) -> Items:
    first = start if isinstance(start, int) else _numbers(Items.of([start]))[0]
    return _rows((scalar("+", first, place), item) for place, item in enumerate(safe(items).values))


def _sorted(items: Value, *, reverse: int = 0) -> Items:
    if not isinstance(items, Items) or len(items.values) > MAX_SORTED:
        raise NotFlat
    rising = in_order(list(map(number, items.values)))
    return Items.of(rising[::-1] if reverse else rising, is_list=True)


def _combinations(items: Value, size: Value) -> Items:
    values = safe(items).values
    return _rows(combinations(values, min(constant(size), len(values) + 1)))


def _rotations(items: Value) -> Items:
    values = _numbers(items, _MAX_PAIRED)
    return _rows(values[turn:] + values[:turn] for turn in range(len(values)))


def _set(items: Value) -> Items:
    """An item is present if it differs from those before it. Nothing reads the order of items that may be absent."""
    values = _numbers(items, _MAX_PAIRED)
    known = sorted({value.value for value in values if isinstance(value, Num)})
    guarded: list[tuple[Expr, Value]] = [(TRUE, Num(value)) for value in known]
    for value in values:
        if not isinstance(value, Num):
            guarded.append((scalar("and", *(scalar("!=", value, number(other)) for _, other in guarded)), value))
    return Items(tuple(guarded))


def _matches(items: Value, item: Value) -> list[Expr]:
    """For each place, whether it is present and holds `item`."""
    safe(Items.of([item]))
    if len(guarded := safe(items).guarded) > MAX_TERMS:
        raise NotFlat
    return [scalar("and", guard, equal(value, item)) for guard, value in guarded]


def _first(tests: Sequence[Expr], otherwise: int) -> Expr:
    """The place of the first test that holds."""
    found: Expr = Num(otherwise)
    for place, test in reversed(list(enumerate(tests))):
        found = scalar("if", test, place, found)
    return found


def _find(items: Value, item: Value) -> Expr:
    return _first(_matches(Items.of(safe(items).values), item), -1)


def _leading(items: Value, item: Value) -> Expr:
    matches = _matches(Items.of(safe(items).values), item)
    return _first([scalar("not", match) for match in matches], len(matches))


def _remove(items: Value, index: Value) -> Items:
    values = safe(items).values
    del values[constant(index)]
    return Items.of(values)


def _mex(*args: Value) -> Expr:
    values = _numbers(Items.of(args), _MAX_PAIRED)
    missing = [scalar("and", *(scalar("!=", value, least) for value in values)) for least in range(len(values))]
    return _first(missing, len(values))


def _inversions(items: Value) -> Expr:
    return fold("+", (scalar(">", a, b) for a, b in combinations(_numbers(items, _MAX_PAIRED), 2)))


_SYMBOLIC: dict[str, Callable[..., Value]] = {
    "zip": _zip,
    "enumerate": _enumerate,
    "reversed": lambda items: Items(safe(items).guarded[::-1]),
    "sorted": _sorted,
    "combinations": _combinations,
    "rotations": _rotations,
    "accumulate": lambda items: Items.of(list(accumulate(_numbers(items), partial(scalar, "+")))),
    "running_max": lambda items: Items.of(list(accumulate(_numbers(items), partial(scalar, "max")))),
    "running_min": lambda items: Items.of(list(accumulate(_numbers(items), partial(scalar, "min")))),
    "set": _set,
    "count": lambda items, item: fold("+", _matches(items, item)),
    "find": _find,
    "leading": _leading,
    "remove": _remove,
    "gaps": lambda items: Items.of([scalar("-", b, a) for a, b in pairwise(_numbers(items))]),
    "inversions": _inversions,
    "mex": _mex,
    "bit_or": lambda *args: fold("|", _numbers(Items.of(args))),
}
