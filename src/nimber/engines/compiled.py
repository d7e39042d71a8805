"""Filling a table with a generated kernel. It starts interpreted, and is compiled if the work is long."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from math import ceil, prod
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nimber.engines import jit
from nimber.engines import kernel_source as source
from nimber.engines.intervals import TooWide, usual_moves, without_far_bounds
from nimber.engines.kernel_expressions import PYTHON_HELPERS
from nimber.engines.plan import Plan, narrowest, plan_for
from nimber.engines.resume import Resume
from nimber.engines.shapes.line_source import LineKernel, side_arguments
from nimber.engines.shapes.lines import Lines, lines_of
from nimber.engines.shapes.subtraction import SubtractionFill, heap_nanoseconds, subtraction_set
from nimber.model.budget import current, drive
from nimber.model.game import UNDECIDED
from nimber.model.oracle import Declined
from nimber.model.phrases import phrase
from nimber.rules.flat import FlatRule
from nimber.rules.tighten import tightened

Values = NDArray[np.signedinteger[Any]]

_PYTHON_SECONDS = 0.5
_PYTHON_SLOWNESS, _SECONDS_TO_START = 50, 0.5
_PYTHON_MOVES = 1 << 20  # A cell cannot be interrupted, so these bound the moves of one cell.
_COMPILED_MOVES = 1 << 30
_COMPILED_STEPS = 1 << 27  # Of one cell, once its lines have been taken out.
_PYTHON_STEPS = 1 << 20  # Lines with less work than this stay interpreted, however busy the machine is.
_WORTH_A_SAMPLE = 0.1
_FEW_MOVES = 16
_MAX_CLAUSES = 256
_LONG_SOURCE = 8000  # Characters. From here on, compiling takes several seconds.
_ROOM_TO_GROW = 1 << 26
_LONGEST_SIDE = 1 << 16
_NANOSECONDS = {"lines": (8, 0.8, 2.5), "sweep": (2, 0.5, 1.6), "on demand": (10, 2, 3.5)}
"""For each kernel, on a 2 GHz core: a cell, a move for outcomes, and a move for Grundy values."""


def interpret_up_to(seconds: float) -> None:
    """From now on in this process, compile a kernel only where Python would need longer than this."""
    global _PYTHON_SECONDS
    _PYTHON_SECONDS = seconds


def fill(
    rule: FlatRule,
    box: Sequence[int],
    *,
    grundy: bool,
    misere: bool,
    force_jit: bool = False,
    resume: Resume | None = None,
) -> Values:
    """Outcomes or Grundy values for coordinate i in `0..box[i]-1`.

    Raises `Declined` wherever the evaluator must take over: play cycles or leaves every box, a value might pass
    64 bits, or the rule raises an error.
    """
    job: _Fill | SubtractionFill
    if (moves := _subtraction(rule, box, grundy=grundy, misere=misere)) is not None:
        _spend(_subtraction_seconds(moves, box, grundy=grundy))
        job = SubtractionFill(moves, box[0], grundy=grundy, misere=misere, force_jit=force_jit)
    else:
        rule = _prepared(rule, grundy=grundy, misere=misere)
        job = _Fill(rule, tuple(box), grundy=grundy or rule.splits, misere=misere, force_jit=force_jit)

    def as_asked(values: Values) -> Values:
        return np.minimum(values, 1).astype(np.int8) if job.grundy and not grundy else values

    if resume is None:
        drive(job)
    else:
        # Outcomes cannot restore the Grundy values that a rule which splits is filled with.
        if resume.known is not None and resume.known.ndim == len(box) and job.grundy == grundy:
            job.restore(resume.known)
        drive(job, lambda: resume.offer(lambda: as_asked(job.snapshot())))
    values = as_asked(job.table[tuple(map(slice, box))])
    if grundy and values.itemsize < 4:
        current().reserve(4 * values.size, phrase("the table"))
    return np.ascontiguousarray(values, np.int32 if grundy else np.int8)


def estimate(rule: FlatRule, box: Sequence[int], *, grundy: bool, misere: bool) -> float:
    """Roughly the seconds that `fill` takes once compiled. Raises `Declined` if it would at once."""
    if (moves := _subtraction(rule, box, grundy=grundy, misere=misere)) is not None:
        return _subtraction_seconds(moves, box, grundy=grundy)
    plan = _plan(_prepared(rule, grundy=grundy, misere=misere), box)
    grundy = grundy or rule.splits
    return _kernel_seconds(plan, lines_of(plan, grundy=grundy), grundy=grundy)


def _subtraction_seconds(moves: tuple[int, ...], box: Sequence[int], *, grundy: bool) -> float:
    return box[0] * heap_nanoseconds(moves, grundy=grundy) * 1e-9


def _kernel_seconds(plan: Plan, shapes: Lines, *, grundy: bool) -> float:
    cell, outcome_move, grundy_move = _NANOSECONDS["lines" if shapes.lines else "sweep" if plan.sweep else "on demand"]
    return plan.cells * (cell + (grundy_move if grundy else outcome_move) * shapes.cost) * 1e-9


def _usual_seconds(plan: Plan, shapes: Lines, *, grundy: bool) -> float:
    """`_kernel_seconds` takes every cell for the worst one, which would use up a share that the table fits in."""
    if (worst := _kernel_seconds(plan, shapes, grundy=grundy)) < _WORTH_A_SAMPLE or shapes.lines:
        return worst
    return _kernel_seconds(plan, shapes._replace(cost=ceil(usual_moves(plan.rule, plan.shape))), grundy=grundy)


def _spend(compiled_seconds: float) -> None:
    """Count the work as a new process would do it, so that it is the same whatever is in the cache."""
    current().spend(compiled_seconds + min(_PYTHON_SLOWNESS * compiled_seconds, _SECONDS_TO_START))


def _subtraction(rule: FlatRule, box: Sequence[int], *, grundy: bool, misere: bool) -> tuple[int, ...] | None:
    """The rule's subtraction set, unless it has none or another kernel is as quick."""
    if len(box) != 1 or box[0] >> 60 or (grundy and misere):
        return None
    with suppress(Declined):
        shapes = lines_of(_plan(_prepared(rule, grundy=grundy, misere=misere), box), grundy=grundy)
        if shapes.lines and shapes.cost < _FEW_MOVES:
            return None
    return subtraction_set(rule, box[0]) or subtraction_set(tightened(rule), box[0])


def _prepared(rule: FlatRule, *, grundy: bool, misere: bool) -> FlatRule:
    if len(rule.clauses) > _MAX_CLAUSES or ((grundy or rule.splits) and (misere or rule.goals)):
        raise Declined
    return without_far_bounds(tight if len((tight := tightened(rule)).clauses) <= _MAX_CLAUSES else rule)


def _plan(rule: FlatRule, shape: Sequence[int]) -> Plan:
    try:
        plan = plan_for(rule, shape)
    except TooWide:
        raise Declined from None
    if plan.moves * plan.weight > _COMPILED_MOVES or plan.cells >> 60:
        raise Declined
    return plan


class _Fill:
    doing = phrase("filling the table")

    def __init__(self, rule: FlatRule, box: tuple[int, ...], *, grundy: bool, misere: bool, force_jit: bool):
        self.box, self.grundy, self.misere, self._jit = box, grundy, misere, force_jit
        plan = _plan(rule, box)
        self.table: Values = np.empty((0,) * len(box), np.int32 if grundy else np.int8)
        self._stack = np.zeros(1024, np.int64)
        self._spent, self._restored = 0.0, 0
        self._start(plan)

    def _start(self, plan: Plan) -> None:
        """Move to the storage of `plan`, keeping the values that are known."""
        known, shapes = self.table, lines_of(plan, grundy=self.grundy)
        if shapes.cost * plan.weight > _COMPILED_STEPS:
            raise Declined
        _spend(_usual_seconds(plan, shapes, grundy=self.grundy))
        # A mex is at most the number of moves, and an xor of such values less than twice that.
        marks = 2 * plan.moves + 2 if plan.rule.splits else min(plan.moves, plan.cells) + 2
        dtype = narrowest(marks) if self.grundy and shapes.lines else known.dtype
        marks = marks if self.grundy and shapes.plain else 1
        current().reserve(plan.cells * dtype.itemsize + 8 * marks, phrase("the table"))
        table = np.empty(plan.shape, dtype)
        blank = plan.sweep and not known.size
        if not blank:
            table.fill(UNDECIDED)
            table[tuple(map(slice, known.shape))] = np.maximum(known, UNDECIDED)
        self.plan, self.table, self._shapes, self._blank = plan, table, shapes, blank
        self._seen = np.zeros(marks, np.int64)
        self._state = np.zeros(source.NEEDED + len(self.box), np.int64)
        self.total = plan.cells if plan.sweep else prod(self.box)
        self._kernel: Callable[..., int] | None = None
        self._side: list[Any] = []
        self._jit = self._jit or plan.moves > _PYTHON_MOVES or jit.is_loaded(self._source(jit=True))

    def restore(self, known: Values) -> None:
        """Take over `known`. A sweep goes on from its first gap."""
        common = tuple(slice(min(sizes)) for sizes in zip(known.shape, self.table.shape, strict=True))
        self.table.fill(UNDECIDED)
        # The kernel's side arrays have no room for a larger value. It is found again, once the storage has grown.
        most = min(self.plan.moves, self.plan.cells) if self.grundy else 1
        self.table[common], self._blank = known[common], False
        self.table[common][known[common] > most] = UNDECIDED
        if self.plan.sweep:
            gaps = self.table.reshape(-1) == UNDECIDED
            self._state[source.NEXT] = self._restored = int(gaps.argmax()) if gaps.any() else gaps.size

    def snapshot(self) -> Values:
        """The whole storage, since a sweep cannot go on from the box alone."""
        values: Values = np.maximum(self.table, UNDECIDED)
        if self._blank:
            values.reshape(-1)[self.done :] = UNDECIDED
        return values

    @property
    def done(self) -> int:
        return int(self._state[source.NEXT])

    def _source(self, *, jit: bool) -> str:
        if self._shapes.lines:
            text = LineKernel(self.plan, self._shapes, grundy=self.grundy, misere=self.misere, jit=jit).write()
            return f"{text}# {self.table.dtype}\n"  # Each type of cell is compiled on its own.
        return source.Kernel(self.plan, grundy=self.grundy, misere=self.misere, jit=jit).write()

    def advance(self, effort: int) -> bool:
        arrays: list[Any] = [self.table.reshape(-1), self._seen, self._stack, self._state]
        cells = max(1, effort // (self._shapes.cost + 1))
        if self._kernel is None and self._shapes.lines:
            self._side = side_arguments(self.plan, self._shapes, self.done, grundy=self.grundy, jit=self._jit)
        arguments = (*(arrays if self._jit else (a.data for a in arrays)), cells, *self.box, *self.plan.shape)
        arguments += tuple(self._side)
        if self._kernel is None:
            text = self._source(jit=self._jit)
            if self._jit:
                self._kernel = jit.compiled(text, arguments, by_deadline=len(text) > _LONG_SOURCE)
            else:
                self._kernel = jit.interpreted(text, **PYTHON_HELPERS)
        started = perf_counter()
        try:
            status = self._kernel(*arguments)
        except (ArithmeticError, ValueError):
            raise Declined from None
        self._spent += perf_counter() - started
        if status == source.CYCLE:
            raise Declined
        if status == source.LEFT_THE_BOX:
            self._grow()
        elif status == source.STACK_FULL:
            current().reserve(2 * self._stack.nbytes, phrase("the table"))
            self._stack = np.concatenate([self._stack, self._stack])
        elif status == source.PAUSED and not self._jit and self._is_long():
            self._jit, self._kernel = True, None
        return status == source.FINISHED

    def _is_long(self) -> bool:
        """Whether Python would pass its half second. Only a sweep has a pace to judge by."""
        if self._shapes.lines and self.total * self._shapes.cost < _PYTHON_STEPS:
            return False
        if self.plan.sweep and self._spent > 0.005:
            return self._spent * (self.total - self.done) > _PYTHON_SECONDS * (self.done - self._restored)
        return self._spent > _PYTHON_SECONDS

    def _grow(self) -> None:
        needed = self._state[source.NEEDED :].tolist()
        shape = [size if y < size else max(y + 1, 2 * size) for size, y in zip(self.plan.shape, needed, strict=True)]
        plan = _plan(self.plan.rule, shape)
        too_sparse = plan.cells > max(_ROOM_TO_GROW, 8 * prod(self.box))
        endless = max(shape) > max(_LONGEST_SIDE, 64 * max(self.box))
        if too_sparse or endless or not current().fits(plan.cells * self.table.itemsize):
            raise Declined
        self._start(plan)
