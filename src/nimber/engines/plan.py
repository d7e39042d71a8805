"""Deciding how a table is filled: how much storage, and in what order."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nimber.engines.intervals import Ranges, TooWide
from nimber.rules.flat import FlatRule
from nimber.rules.linear import Facts, descends
from nimber.rules.tree import Expr, Name, Op, free_names

LANES = 8
"""The 64-bit words of a vector, which fill one cache line."""

_MOST_AXES = 64  # NumPy's limit.


class Plan(NamedTuple):
    """`shape` is the storage, which holds at least the box that was asked for.

    A coordinate in `clamped` matters only up to the edge of the storage, so targets are cut to it. With
    `sweep`, every target lies in the storage and earlier in it, so that one pass fills the table.
    """

    rule: FlatRule
    shape: tuple[int, ...]
    clamped: frozenset[int]
    sweep: bool
    may_fail: bool
    moves: int
    weight: int

    @property
    def cells(self) -> int:
        return prod(self.shape)


def narrowest(most: int) -> np.dtype[np.signedinteger[Any]]:
    """The smallest type of cell for values up to `most`."""
    return np.dtype(np.int8 if most < 1 << 7 else np.int16 if most < 1 << 15 else np.int32)


def aligned_zeros(words: int) -> NDArray[np.int64]:
    """Words that start on a cache line."""
    room = np.zeros(words + LANES, np.int64)
    return room[-room.ctypes.data % 64 // 8 :][:words]


def plan_for(rule: FlatRule, box: Sequence[int]) -> Plan:
    """Raises `TooWide` if 64-bit code could be wrong in the storage, or if no array can have its shape."""
    if len(box) > _MOST_AXES:
        raise TooWide
    shape = list(box)
    growing = _growing(rule)
    clamped = set()
    for axis in growing:
        caps = _caps(rule, rule.names[axis], {rule.names[i] for i in growing})
        if caps is not None:
            ranges = Ranges(rule, shape)
            size = max([shape[axis], *(ranges.of(cap, ranges.box)[1] + 1 for cap in caps)])
            if size <= 2 * max(box):
                shape[axis] = size
                clamped.add(axis)
    ranges = Ranges(rule, shape)
    inside = all(
        ranges.of(part[axis], ranges.scope(clause))[1] < shape[axis]
        for axis in growing - clamped
        for clause in rule.clauses
        for part in clause.parts
    )
    return Plan(
        rule, tuple(shape), frozenset(clamped), inside and _descends(rule), ranges.may_fail, ranges.moves, ranges.weight
    )


_descends = lru_cache(maxsize=64)(descends)


@lru_cache(maxsize=64)
def _growing(rule: FlatRule) -> frozenset[int]:
    """The coordinates that a move might raise."""
    return frozenset(
        axis
        for clause in rule.clauses
        for part in clause.parts
        for axis, name in enumerate(rule.names)
        if not Facts(clause).at_least(Name(name), part[axis])
    )


def _caps(rule: FlatRule, name: str, growing: set[str]) -> list[Expr] | None:
    """For each use of `name`, an expression that it is under a `min` with; None if a use has none."""
    steady = set(rule.names) - growing
    caps: list[Expr] = []

    def capped(expr: Expr) -> bool:
        if not isinstance(expr, Op):
            return expr != Name(name)
        if expr.op == "min" and Name(name) in expr.args:
            others = [arg for arg in expr.args if free_names(arg) <= steady]
            caps.extend(others[:1])
            return bool(others) and all(capped(arg) for arg in expr.args if arg != Name(name))
        return all(map(capped, expr.args))

    everything = [*rule.tests(), *(expr for clause in rule.clauses for expr in clause.expressions())]
    return caps if all(map(capped, everything)) else None
