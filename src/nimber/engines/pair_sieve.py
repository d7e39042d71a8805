"""A sieve for rules with many moves and few P-positions: each P-position is held against every cell still open.

It never lists moves. Each clause becomes a test of whether one position moves to another, and only positions are
looked at, so a rule that keeps its heaps sorted costs only its sorted positions. It needs no compiler.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import permutations
from math import prod
from typing import NamedTuple

import numpy as np

from nimber.engines.intervals import Ranges, TooWide
from nimber.engines.sieve import settled_cells
from nimber.engines.vector import Array, Vectors
from nimber.model.budget import current
from nimber.model.game import N_CELL, P_CELL
from nimber.model.oracle import Declined
from nimber.model.phrases import phrase
from nimber.rules.flat import FlatClause, FlatRule
from nimber.rules.items import before_sorting
from nimber.rules.linear import Facts
from nimber.rules.scalars import fold, scalar
from nimber.rules.tighten import tightened
from nimber.rules.tree import Expr, If, Name, Op, walk

_MOST_TESTS = 2000
_BYTES_A_NUMBER = 24
_CELLS_A_STEP, _FEW = 400, 4


class _Way(NamedTuple):
    """A position moves to the target `=0`, `=1`... if all `tests` hold; or with `sorts`, to that target sorted."""

    tests: list[Expr]
    sorts: bool


def pair_sieve(rule: FlatRule, box: Sequence[int]) -> Array:
    """Outcomes in normal play. It declines unless moves surely stay in `box`, and lower the sum of the coordinates."""
    try:
        if Ranges(rule, box).may_fail:
            raise Declined
    except TooWide:
        raise Declined from None
    ways = list(_ways(rule, tuple(box)))
    budget = current()
    budget.reserve(4 * prod(box), phrase("the table"))
    budget.tick(prod(box) // 64)
    table, settled = settled_cells(rule, box)
    budget.reserve(_BYTES_A_NUMBER * len(box) * int(np.count_nonzero(table == P_CELL)), phrase("the table"))
    cells = np.array(np.nonzero(~settled))
    cells = cells[:, np.argsort(cells.sum(axis=0), kind="stable")]
    table[~settled] = N_CELL
    for goal in np.argwhere(table == P_CELL).tolist():
        cells = _not_reaching(rule, ways, cells, goal)
    while cells.size:  # Whatever the first open cell moves to has been decided, and is not P.
        losing = cells[:, 0].tolist()
        table[tuple(losing)] = P_CELL
        cells = _not_reaching(rule, ways, cells[:, 1:], losing)
    return table


def _not_reaching(rule: FlatRule, ways: list[_Way], cells: Array, target: list[int]) -> Array:
    reaches, is_sorted = np.zeros(cells.shape[1], np.bool_), target == sorted(target)
    for way in ways:
        targets = [tuple(target)] if not way.sorts else dict.fromkeys(permutations(target)) if is_sorted else ()
        for numbers in targets:
            given = {f"={axis}": np.int64(number) for axis, number in enumerate(numbers)}
            reaches[_passing(way.tests, rule.names, cells, given)] = True
    current().tick(cells.size // 256)
    return cells[:, ~reaches]


def _passing(tests: list[Expr], names: Sequence[str], cells: Array, given: dict[str, np.int64]) -> Array:
    """The places of the cells that pass. Once few are left, the later tests see only those."""
    places, holds = None, np.True_
    for test in tests:
        current().tick(12 + cells.shape[1] // _CELLS_A_STEP)
        holds = holds & Vectors(dict(zip(names, cells, strict=True)) | given).test(test)
        if not (count := np.count_nonzero(holds)):
            return np.zeros(0, np.int64)
        if holds.ndim and count * _FEW < cells.shape[1]:
            chosen = np.flatnonzero(holds)
            cells, places, holds = cells[:, chosen], chosen if places is None else places[chosen], np.True_
    chosen = np.flatnonzero(np.broadcast_to(holds, cells.shape[1]))
    return chosen if places is None else np.asarray(places[chosen])


@lru_cache(maxsize=16)
def _solved(rule: FlatRule) -> list[tuple[list[FlatClause], list[_Way], bool]]:
    """For each clause: its cases before any sorting, its ways, and whether it sorts."""
    found = []
    for clause in rule.clauses:
        if len(clause.parts) != 1:
            raise Declined
        unsorted = before_sorting(clause.parts[0])
        part = unsorted or clause.parts[0]
        lands = (If(scalar("==", x, Name(f"={axis}"))) for axis, x in enumerate(part))
        cases, solved = (
            tightened(rule._replace(clauses=(each,))).clauses
            for each in (FlatClause(clause.steps, (part,)), FlatClause((*clause.steps, *lands), ()))
        )
        if any(each.loops for each in solved):
            raise Declined
        ways = [_Way(sorted(each.guards, key=_urgency), sorts=unsorted is not None) for each in solved]
        found.append((list(cases), ways, unsorted is not None))
    return found


def _urgency(test: Expr) -> tuple[bool, bool, int]:
    """A test of the target alone costs nothing, and an equation leaves few cells."""
    nodes = list(walk(test))
    reads_cells = any(isinstance(node, Name) and not node.id.startswith("=") for node in nodes)
    return reads_cells, not (isinstance(test, Op) and test.op == "=="), len(nodes)


def _ways(rule: FlatRule, box: tuple[int, ...]) -> Iterator[_Way]:
    names = list(map(Name, rule.names))
    if len(rule.clauses) > _MOST_TESTS:
        raise Declined
    for cases, ways, sorts in _solved(rule):
        for case in cases:
            facts, part = Facts(case), case.parts[0]
            if not facts.at_least(fold("+", names), fold("+", part), 1):
                raise Declined
            for coordinate, side in zip(part, [min(box)] * len(box) if sorts else box, strict=True):
                if not any(
                    facts.at_least(name, coordinate) for name, own in zip(names, box, strict=True) if own <= side
                ):
                    raise Declined
        yield from ways
