"""Finding the clauses whose targets change little from one cell to the next along a line.

Rays, growing ranges and sliding windows are one shape: turn `k` of the loop at a cell has the same target as
turn `k - shift` at the cell one `step` before. That much is proved from the tree. The kernel reads the loop's
bounds at every cell, so how they move affects only its speed, and is judged from a sample.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from math import prod
from random import Random
from statistics import fmean
from typing import NamedTuple

from nimber.engines.intervals import Ranges
from nimber.engines.plan import LANES, Plan
from nimber.rules.flat import FlatClause
from nimber.rules.linear import linear
from nimber.rules.scalars import replaced
from nimber.rules.tighten import tightened
from nimber.rules.tree import COMPARISONS, Expr, Name, Num, Op, free_names

_SAMPLES = 12
_LONGEST_PERIOD = 12
_MAX_LINES = 16
_MAX_DRIFT = 1 << 20  # A turn that has left the loop's range is evaluated once more, and must stay in 64 bits.
_SPARE_BYTES = 1 << 26


class Line(NamedTuple):
    """A clause with one loop. With `slides`, targets also leave its range, so their values are counted.

    `newest` is the only turn that is new at each cell, if it is proved that no other comes or goes.
    """

    clause: FlatClause
    step: tuple[int, ...]
    shift: int
    slides: bool
    newest: Expr | None

    def slots(self, shape: Sequence[int]) -> int:
        """How far apart in storage two neighbours on a line are, which is how many lines are open at once."""
        return sum(step * prod(shape[axis + 1 :]) for axis, step in enumerate(self.step))


class Lines(NamedTuple):
    """The clauses of a rule, sorted by shape. `cost` is the work of one cell, in moves."""

    lines: tuple[Line, ...]
    plain: tuple[FlatClause, ...]
    cost: int


def words_for(plan: Plan) -> int:
    """The 64-bit words of a set that holds any Grundy value and is never full, in whole groups of `LANES`."""
    return ((min(plan.moves, plan.cells) + 1) // (64 * LANES) + 1) * LANES


def side_bytes(line: Line, plan: Plan, *, grundy: bool) -> int:
    values = words_for(plan) * (8 + 256 * line.slides) if grundy else 0
    return (line.slots(plan.shape) + 1) * (32 + values)


@lru_cache(maxsize=64)
def lines_of(plan: Plan, *, grundy: bool) -> Lines:
    rule = plan.rule
    if not plan.sweep or plan.may_fail or rule.splits or not plan.cells:
        return Lines((), rule.clauses, plan.moves)
    ranges = Ranges(rule, plan.shape)
    lines: list[Line] = []
    plain: list[FlatClause] = []
    cost = 0.0
    for clause, trips in zip(rule.clauses, ranges.trips, strict=True):
        for pieces in _as_single_loops(clause, plan, ranges):
            if len(lines) + len(pieces) > _MAX_LINES:
                continue
            found = [best for piece in pieces if (best := _best_line(piece, plan, grundy))]
            if len(found) == len(pieces):
                lines += [line for _, line in found]
                cost += sum(work for work, _ in found)
                break
        else:
            plain.append(clause)
            cost += trips
    if not lines:
        return Lines((), rule.clauses, plan.moves)
    if grundy and (len(lines) > 1 or lines[0].slides):  # The mex then has no word to start from.
        cost += len(lines) * words_for(plan) / 16
    return Lines(tuple(lines), tuple(plain), int(cost))


def _as_single_loops(clause: FlatClause, plan: Plan, ranges: Ranges) -> Iterator[Sequence[FlatClause]]:
    """Ways to write `clause` as a few that have at most one loop each."""
    if len(clause.loops) == 1:
        yield [clause]
    elif len(clause.loops) == 2:
        scope = ranges.scope(clause)
        for loop in clause.loops:
            low, high = scope[loop.name]
            if high - low < _MAX_LINES:
                yield tightened(plan.rule._replace(clauses=tuple(clause.unrolled(loop.name, low, high)))).clauses


def _best_line(clause: FlatClause, plan: Plan, grundy: bool) -> tuple[float, Line] | None:
    if len(clause.loops) != 1 or len(clause.parts) != 1:
        return None
    turn = clause.loops[0].name
    steady = [*clause.parts[0], *(guard for guard in clause.guards if turn in free_names(guard))]
    found = []
    for step, shift in _directions(clause, plan.shape):
        change = {turn: shift, **dict(zip(plan.rule.names, step, strict=True))}
        if all(_drift(expr, change) == 0 for expr in steady):
            found += _priced(Line(clause, step, shift, False, _newest(clause, change)), plan, grundy)
            if found and (shift or sum(step) > 1):
                break
    return min(found, key=lambda priced: priced[0], default=None)


def _newest(clause: FlatClause, change: Mapping[str, int]) -> Expr | None:
    loop = clause.loops[0]
    if any(_drift(guard, change) != 0 for guard in clause.guards):
        return None
    shift, ends = change[loop.name], (_drift(loop.low, change), _drift(loop.high, change))
    return loop.low if ends == (shift - 1, shift) else loop.high if ends == (shift, shift + 1) else None


def _directions(clause: FlatClause, shape: Sequence[int]) -> Iterator[tuple[tuple[int, ...], int]]:
    """Steps and shifts to try: each axis, then multiples of the direction in which the loop moves its target."""
    axes = range(len(shape))
    tries = [(tuple(int(axis == chosen) for axis in axes), 0) for chosen in reversed(axes)]
    slope = [linear(x).get(Name(clause.loops[0].name), 0) for x in clause.parts[0]]
    sign = 1 if min(slope) < 0 else -1
    for shift in range(sign, sign * (_LONGEST_PERIOD + 1), sign):
        step = tuple(-shift * x for x in slope)
        tries += [(step, 0), (step, shift)]
    for step, shift in tries:
        if any(step) and all(0 <= x < size for x, size in zip(step, shape, strict=True)):
            yield step, shift


def _drift(expr: Expr, change: Mapping[str, int]) -> int | None:
    """What is added to `expr` when `change` is added to its names, if that is the same everywhere."""
    if not isinstance(expr, Op):
        return change[expr.id] if isinstance(expr, Name) else 0
    drifts = [drift for arg in expr.args if (drift := _drift(arg, change)) is not None]
    if len(drifts) < len(expr.args) or max(map(abs, drifts)) > _MAX_DRIFT:
        return None
    if not any(drifts):
        return 0
    first, last = drifts[0], drifts[-1]
    match expr.op, expr.args:
        case "+", _:
            return first + last
        case "-", _:
            return first - last
        case "neg", _:
            return -first
        case "*", (Num(factor), _) | (_, Num(factor)):
            return factor * (first + last)
        case "//" | "%", (_, Num(divisor)) if divisor and first % divisor == 0:
            return first // divisor if expr.op == "//" else 0
        case "min" | "max", _ if len(set(drifts)) == 1:
            return first
    return 0 if expr.op in COMPARISONS and first == last else None


def _priced(line: Line, plan: Plan, grundy: bool) -> list[tuple[float, Line]]:
    """The line with its work for each cell, or nothing if the plain loop is as good."""
    loop, shape, rng = line.clause.loops[0], plan.shape, Random(0)

    def turns(cell: Sequence[int], shift: int = 0) -> range:
        values = dict(zip(plan.rule.names, map(Num, cell), strict=True))
        low, high = replaced(loop.low, values), replaced(loop.high, values)
        assert isinstance(low, Num) and isinstance(high, Num)
        return range(low.value + shift, high.value + shift + 1)

    cells = [[rng.randrange(x, size) for x, size in zip(line.step, shape, strict=True)] for _ in range(_SAMPLES)]
    lengths, changes, slides = [], [], False
    for cell in (*cells, [size - 1 for size in shape]):
        new, old = turns(cell), turns([x - step for x, step in zip(cell, line.step, strict=True)], line.shift)
        shared = len(range(max(new.start, old.start), min(new.stop, old.stop)))
        lengths.append(len(new))
        changes.append(len(new) + len(old) - 2 * shared)
        slides |= shared < len(old)
    line = line._replace(slides=slides)
    starts = 1 - prod(1 - x / size for x, size in zip(line.step, shape, strict=True))
    clearing = (min(plan.moves, plan.cells) // 64 + 1) * (8 if slides else 0.25) if grundy else 0
    work = fmean(changes) + starts * (fmean(lengths) + clearing) + (6 if slides and grundy else 2)
    fits = side_bytes(line, plan, grundy=grundy) <= max(_SPARE_BYTES, 8 * plan.cells)
    return [(work, line)] if fits and work < fmean(lengths) else []
