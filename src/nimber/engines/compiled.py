"""Filling a table with a generated kernel. It starts interpreted, and is compiled if the work is long."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nimber.engines import jit
from nimber.engines import kernel_source as source
from nimber.engines.intervals import TooWide
from nimber.engines.kernel_expressions import PYTHON_HELPERS
from nimber.engines.plan import Plan, plan_for
from nimber.engines.resume import Resume
from nimber.model.budget import current, drive
from nimber.model.game import UNDECIDED, Ruleset
from nimber.model.oracle import Declined
from nimber.rules.flat import FlatRule, flat_rule
from nimber.rules.tighten import tightened

Values = NDArray[np.signedinteger[Any]]

_PYTHON_SECONDS = 0.5
_PYTHON_MOVES = 1 << 20  # A cell cannot be interrupted, so these bound the moves of one cell.
_COMPILED_MOVES = 1 << 30
_MAX_CLAUSES = 256
_ROOM_TO_GROW = 1 << 26
_LONGEST_SIDE = 1 << 16


def compiled_table(
    game: Ruleset, box: Sequence[int], *, grundy: bool, force_jit: bool = False, resume: Resume | None = None
) -> Values:
    """Outcomes or Grundy values for coordinate i in `0..box[i]-1`.

    Raises `Declined` wherever the evaluator must take over: the rule has no flat form, play cycles or
    leaves every box, a value might pass 64 bits, or the rule raises an error.
    """
    return fill(_flat(game, len(box)), box, grundy=grundy, misere=game.misere, force_jit=force_jit, resume=resume)


def fill(
    rule: FlatRule,
    box: Sequence[int],
    *,
    grundy: bool,
    misere: bool,
    force_jit: bool = False,
    resume: Resume | None = None,
) -> Values:
    """`compiled_table` for a flat rule."""
    rule = _prepared(rule, grundy=grundy, misere=misere)
    job = _Fill(rule, tuple(box), grundy=grundy or rule.splits, misere=misere, force_jit=force_jit)

    def as_asked(values: Values) -> Values:
        values = np.ascontiguousarray(values[tuple(map(slice, box))])
        return np.minimum(values, 1).astype(np.int8) if job.grundy and not grundy else values

    if resume is None:
        drive(job)
    else:
        # Outcomes cannot restore the Grundy values that a rule which splits is filled with.
        if resume.known is not None and resume.known.ndim == len(box) and job.grundy == grundy:
            job.restore(resume.known)
        drive(job, lambda: resume.offer(lambda: as_asked(job.snapshot())))
    return as_asked(job.table)


def estimate(game: Ruleset, box: Sequence[int], *, grundy: bool) -> float:
    """Roughly the seconds that `compiled_table` takes. Raises `Declined` if it would at once."""
    plan = _plan(_prepared(_flat(game, len(box)), grundy=grundy, misere=game.misere), box)
    return plan.cells * (plan.moves / 4 + 2) * 1e-9


def _flat(game: Ruleset, arity: int) -> FlatRule:
    if not arity or (rule := flat_rule(game, arity)) is None:
        raise Declined
    return rule


def _prepared(rule: FlatRule, *, grundy: bool, misere: bool) -> FlatRule:
    if len(rule.clauses) > _MAX_CLAUSES or ((grundy or rule.splits) and (misere or rule.goals)):
        raise Declined
    return tight if len((tight := tightened(rule)).clauses) <= _MAX_CLAUSES else rule


def _plan(rule: FlatRule, shape: Sequence[int]) -> Plan:
    try:
        plan = plan_for(rule, shape)
    except TooWide:
        raise Declined from None
    if plan.moves > _COMPILED_MOVES or plan.cells >> 60:
        raise Declined
    return plan


class _Fill:
    doing = "filling the table"

    def __init__(self, rule: FlatRule, box: tuple[int, ...], *, grundy: bool, misere: bool, force_jit: bool):
        self.box, self.grundy, self.misere, self._jit = box, grundy, misere, force_jit
        self.table: Values = np.empty((0,) * len(box), np.int32 if grundy else np.int8)
        self._stack = np.zeros(1024, np.int64)
        self._spent = 0.0
        self._start(_plan(rule, box))

    def _start(self, plan: Plan) -> None:
        """Move to the storage of `plan`, keeping the values that are known."""
        self.plan, known = plan, self.table
        # A mex is at most the number of moves, and an xor of such values less than twice that.
        marks = 2 * plan.moves + 2 if plan.rule.splits else min(plan.moves, plan.cells) + 2
        marks = marks if self.grundy else 1
        current().reserve(plan.cells * known.itemsize + 8 * marks, "the table")
        self.table = np.empty(plan.shape, known.dtype)
        if not plan.sweep:
            self.table.fill(UNDECIDED)
            self.table[tuple(map(slice, known.shape))] = np.maximum(known, UNDECIDED)
        self._seen = np.zeros(marks, np.int64)
        self._state = np.zeros(source.NEEDED + len(self.box), np.int64)
        self.total = plan.cells if plan.sweep else prod(self.box)
        self._kernel: Callable[..., int] | None = None
        self._jit = self._jit or plan.moves > _PYTHON_MOVES or jit.is_loaded(self._source(jit=True))

    def restore(self, known: Values) -> None:
        common = tuple(slice(min(sizes)) for sizes in zip(known.shape, self.table.shape, strict=True))
        self.table.fill(UNDECIDED)
        self.table[common] = known[common]
        if self.plan.sweep:
            gaps = self.table.reshape(-1) == UNDECIDED
            self._state[source.NEXT] = gaps.argmax() if gaps.any() else gaps.size

    def snapshot(self) -> Values:
        values: Values = np.maximum(self.table, UNDECIDED)
        if self.plan.sweep:
            values.reshape(-1)[self.done :] = UNDECIDED
        return values

    @property
    def done(self) -> int:
        return int(self._state[source.NEXT])

    def _source(self, *, jit: bool) -> str:
        return source.kernel_source(self.plan, grundy=self.grundy, misere=self.misere, jit=jit)

    def advance(self, effort: int) -> bool:
        arrays: list[Any] = [self.table.reshape(-1), self._seen, self._stack, self._state]
        cells = max(1, effort // (self.plan.moves + 1))
        arguments = (*(arrays if self._jit else (a.data for a in arrays)), cells, *self.box, *self.plan.shape)
        if self._kernel is None:
            text = self._source(jit=self._jit)
            self._kernel = jit.compiled(text, arguments) if self._jit else jit.interpreted(text, **PYTHON_HELPERS)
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
            current().reserve(2 * self._stack.nbytes, "the table")
            self._stack = np.concatenate([self._stack, self._stack])
        elif status == source.PAUSED and not self._jit and self._is_long():
            self._jit, self._kernel = True, None
        return status == source.FINISHED

    def _is_long(self) -> bool:
        """Whether Python would pass its half second. Only a sweep has a pace to judge by."""
        if self.plan.sweep and self._spent > 0.005:
            return self._spent * (self.total - self.done) > _PYTHON_SECONDS * self.done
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
