"""A sequence of known length, as the flat form sees it: an integer expression for each item."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from nimber.rules.scalars import is_total, operands, scalar
from nimber.rules.tree import FALSE, TRUE, Expr, Num, children

MAX_ITEMS = 20_000
_MAX_NODES = 4_000
_MAX_HEIGHT = 125  # Whatever reads a flat rule recurses, and a printer takes up to seven frames a level.
MAX_TERMS = 100
MAX_SORTED = 5


class NotFlat(Exception):
    """The expression needs sequences as it runs."""


class Items(NamedTuple):
    """A sequence of known length. An item is present only if its guard holds; most guards are `TRUE`."""

    guarded: tuple[tuple[Expr, Value], ...]
    is_list: bool = False

    @classmethod
    def of(cls, values: Sequence[Value], *, is_list: bool = False) -> Items:
        if len(values) > MAX_ITEMS:
            raise NotFlat
        return cls(tuple((TRUE, value) for value in values), is_list)

    @property
    def values(self) -> list[Value]:
        if any(guard != TRUE for guard, _ in self.guarded):
            raise NotFlat
        return [value for _, value in self.guarded]


Value: TypeAlias = Expr | Items
Scope: TypeAlias = Mapping[str, Value]


def leaves(value: Value) -> Iterator[Expr]:
    """Every expression that building `value` evaluates."""
    if isinstance(value, Items):
        for guard, item in value.guarded:
            yield guard
            yield from leaves(item)
    else:
        yield value


def number(value: Value) -> Expr:
    if isinstance(value, Items):
        raise NotFlat
    level, nodes = [value], 0
    for _ in range(_MAX_HEIGHT):
        nodes += len(level)
        if nodes > _MAX_NODES:
            break
        if not (level := [child for node in level for child in children(node)]):
            return value
    raise NotFlat


def sequence(value: Value) -> Items:
    if not isinstance(value, Items):
        raise NotFlat
    return value


def constant(value: Value) -> int:
    if not isinstance(value, Num):
        raise NotFlat
    return value.value


def safe(value: Value) -> Items:
    """A sequence whose items may be dropped or reordered, because none of them can raise an error."""
    if not all(map(is_total, leaves(value))):
        raise NotFlat
    return sequence(value)


def equal(left: Value, right: Value) -> Expr:
    if not isinstance(left, Items):
        return scalar("==", left, number(right))
    ours, theirs = safe(left).values, safe(right).values
    if left.is_list != sequence(right).is_list or len(ours) != len(theirs):
        return FALSE
    return scalar("and", *map(equal, ours, theirs))


def in_order(values: list[Expr]) -> list[Expr]:
    """Insertion sort, as `min` and `max`."""
    ordered: list[Expr] = []
    for value in values:
        lower = [scalar("min", value, item) for item in ordered] + [value]
        ordered = [lower[0], *(scalar("max", a, b) for a, b in zip(ordered, lower[1:], strict=True))]
    return ordered


def before_sorting(items: Sequence[Expr]) -> tuple[Expr, ...] | None:
    """What `in_order` was given, if it gave `items`."""
    values = operands(items[0], "min")[::-1] if items else []
    return tuple(values) if len(items) > 1 and in_order(values) == list(items) else None
