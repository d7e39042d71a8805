"""The forward sieve for outcomes: from each P-position, mark N everything that moves to it.

The work goes with the number of P-positions, so it is quick where they are sparse. It needs no compiler.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from nimber.engines.intervals import Ranges, TooWide
from nimber.engines.vector import Array, Vectors, axes
from nimber.model.budget import current
from nimber.model.game import N_CELL, NO_POSITION, P_CELL
from nimber.model.oracle import Declined
from nimber.model.phrases import phrase
from nimber.rules.flat import FlatClause, FlatRule
from nimber.rules.linear import Linear, difference, facts_of, linear, written
from nimber.rules.scalars import operands, scalar
from nimber.rules.tree import Expr, Name, Num, Op, free_names

_MAX_OFFSETS = 1 << 24
_CELLS_AN_OFFSET, _CELLS_A_STEP = 100, 4096


class _Steps(NamedTuple):
    """The amounts that a clause takes, a column each, with the loop values and the tests that remain."""

    offsets: Array
    loops: dict[str, Array]
    tests: list[Expr]


def sieve(rule: FlatRule, box: Sequence[int], *, misere: bool) -> Array:
    """Outcomes in `box`. It declines unless each clause takes away amounts that its loops alone decide."""
    try:
        ranges = Ranges(rule, box)
    except TooWide:
        raise Declined from None
    if ranges.may_fail or any(len(clause.parts) != 1 for clause in rule.clauses):
        raise Declined
    budget = current()
    budget.reserve(12 * prod(box), phrase("the table"))
    clauses = _merged([_steps(rule, clause, ranges, box) for clause in rule.clauses])
    table, settled = settled_cells(rule, box)
    if misere:
        table[~settled & ~_can_move(rule, table != NO_POSITION, settled, clauses)] = N_CELL
    stencil = None if (table[settled] == P_CELL).any() else _stencil(clauses, box)
    clauses = [steps for steps in clauses if steps.tests or stencil is None]
    cells, closed = bytearray(table.tobytes()), settled.reshape(-1)  # A bytearray finds the next P quickly.
    flat = np.frombuffer(cells, np.int8)
    strides = [prod(box[axis + 1 :]) for axis in range(len(box))]
    jumps = [np.dot(strides, steps.offsets) for steps in clauses]
    sides, anything_closed = np.array(box)[:, None], bool(closed.any())
    at = cells.find(P_CELL)
    while at >= 0:
        here = np.array([at // stride % side for stride, side in zip(strides, box, strict=True)])[:, None]
        if stencil is not None:
            above = flat.reshape(box)[tuple(slice(start, None) for start in here[:, 0])]
            budget.tick(16 + above.size // _CELLS_A_STEP)
            above |= stencil[tuple(map(slice, above.shape))]
        for steps, jump in zip(clauses, jumps, strict=True):
            budget.tick(64 + len(jump) // 16)
            marks = (steps.offsets < sides - here).all(axis=0)
            if steps.tests:
                vectors = Vectors(dict(zip(rule.names, here + steps.offsets, strict=True)) | steps.loops)
                for test in steps.tests:
                    marks &= vectors.test(test)
            sources = at + jump[marks]
            flat[sources[~closed[sources]] if anything_closed else sources] = N_CELL
        at = cells.find(P_CELL, at + 1)
    return flat.reshape(box)


def _steps(rule: FlatRule, clause: FlatClause, ranges: Ranges, box: Sequence[int]) -> _Steps:
    coordinates = set(rule.names)
    amounts = [written(difference(Name(name), x)) for name, x in zip(rule.names, clause.parts[0], strict=True)]
    if any(free_names(amount) & coordinates for amount in amounts):
        raise Declined
    scope = ranges.scope(clause)
    loops: dict[str, Array] = {}
    count = 1
    tests = list(clause.guards)
    for loop in clause.loops:
        low, high = (np.full(count, end) for end in scope[loop.name])
        for sign, bound, joiner, narrow in ((">=", loop.low, "max", np.maximum), ("<=", loop.high, "min", np.minimum)):
            for end in operands(bound, joiner):
                if not free_names(end) & coordinates:
                    narrow(edge := low if sign == ">=" else high, Vectors(loops).value(end), out=edge)
                elif not (sign == "<=" and _only_keeps_target_natural(end, loop.name, clause)):
                    tests.append(scalar(sign, Name(loop.name), end))
        sizes = np.maximum(high - low + 1, 0)
        if (count := int(sizes.sum())) > _MAX_OFFSETS:
            raise Declined
        current().tick(count // 32)
        loops = {name: np.repeat(values, sizes) for name, values in loops.items()}
        loops[loop.name] = np.repeat(low - (np.cumsum(sizes) - sizes), sizes) + np.arange(count)
    vectors = Vectors(loops)
    offsets = np.array([np.broadcast_to(vectors.value(amount), count) for amount in amounts])
    keep = (offsets < np.array(box)[:, None]).all(axis=0)
    for test in tests:
        if not free_names(test) & coordinates:
            keep &= vectors.test(test)
    offsets = offsets[:, keep]
    if (offsets < 0).any() or not offsets.any(axis=0).all():
        raise Declined  # Play might leave the box, or stand still.
    loops = {name: values[keep] for name, values in loops.items()}
    least_sources = Vectors(dict(zip(rule.names, offsets, strict=True)) | loops)
    tests = [test for test in tests if free_names(test) & coordinates]
    needless = [test for test in tests if _stays_true(test, coordinates) and least_sources.test(test).all()]
    return _Steps(offsets, loops, [test for test in tests if test not in needless])


def _stays_true(test: Expr, coordinates: set[str]) -> bool:
    """Whether no rise of a coordinate can make `test` false."""

    def rises(form: Linear) -> bool:
        return all(factor > 0 and grows(term) for term, factor in form.items() if free_names(term) & coordinates)

    def grows(term: Expr) -> bool:
        match term:
            case Op("//", (top, Num(divisor))):
                return divisor > 0 and rises(linear(top))
        return isinstance(term, Name)

    return len(forms := facts_of(test)) == 1 and rises(forms[0])


def _only_keeps_target_natural(high: Expr, loop: str, clause: FlatClause) -> bool:
    """Whether `loop <= high` says no more than that a coordinate of the target is >= 0."""
    match high:
        case Op("//", (top, Num(factor))):
            pass
        case _:
            top, factor = high, 1
    room = scalar("-", top, scalar("*", factor, Name(loop)))
    return factor > 0 and any(not difference(room, coordinate) for coordinate in clause.parts[0])


def _merged(clauses: list[_Steps]) -> list[_Steps]:
    plain = [steps.offsets for steps in clauses if not steps.tests]
    guarded = [steps for steps in clauses if steps.tests]
    return guarded + ([_Steps(np.concatenate(plain, axis=1), {}, [])] if plain else [])


def _stencil(clauses: list[_Steps], box: Sequence[int]) -> Array | None:
    """The amounts that need no test, as a box with N at each, if they are so many that this is the quicker way.

    An `or` with it makes N of P, and leaves N and what is no position as they are.
    """
    plain = [steps.offsets for steps in clauses if not steps.tests]
    if not plain or plain[0].shape[1] * _CELLS_AN_OFFSET < prod(box):
        return None
    stencil = np.full(box, P_CELL, np.int8)
    stencil[tuple(plain[0])] = N_CELL
    return stencil


def settled_cells(rule: FlatRule, box: Sequence[int]) -> tuple[Array, Array]:
    """The table with every open cell taken for P, and the cells that no move can change."""
    vectors = Vectors(axes(rule.names, box))
    table, settled = np.full(box, P_CELL, np.int8), np.zeros(box, np.bool_)
    if rule.where is not None:
        settled |= ~vectors.test(rule.where)
        table[settled] = NO_POSITION
    for goal in rule.goals:
        reached = vectors.test(goal.test) & ~settled
        table[reached] = P_CELL if goal.wins else N_CELL
        settled |= reached
    return table, settled


def _can_move(rule: FlatRule, position: Array, settled: Array, clauses: list[_Steps]) -> Array:
    """Which open cells have a move. Small amounts with no test settle most of them, so they are tried first."""
    stuck = np.array(np.nonzero(~settled))
    for steps in sorted(clauses, key=lambda steps: len(steps.tests)):
        order = np.argsort(steps.offsets.sum(axis=0), kind="stable")
        done = 0
        while done < len(order) and stuck.size:
            chosen = order[done : done + max(1, (1 << 16) // stuck.shape[1])]
            done += len(chosen)
            current().tick(64 + len(chosen) * stuck.shape[1] // 16)
            targets = stuck[:, :, None] - steps.offsets[:, None, chosen]
            legal = (targets >= 0).all(axis=0) & position[tuple(np.maximum(targets, 0))]
            loops = {name: values[chosen] for name, values in steps.loops.items()}
            vectors = Vectors(dict(zip(rule.names, stuck[:, :, None], strict=True)) | loops)
            for test in steps.tests:
                legal &= vectors.test(test)
            stuck = stuck[:, ~legal.any(axis=1)]
    moves = np.ones(position.shape, np.bool_)
    moves[tuple(stuck)] = False
    return moves
