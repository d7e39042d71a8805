"""The loop of discovery: tabulate, guess, test on a larger table, prove, and name."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, tee
from math import prod
from time import monotonic

import numpy as np

from nimber.discovery import learner
from nimber.discovery.law import Certificate, Finding
from nimber.discovery.subject import Subject
from nimber.discovery.templates import Sample, comparisons, formulas
from nimber.engines.vector import on_box
from nimber.model.budget import OutOfBudget, OutOfWork, current, within
from nimber.model.errors import UndecidedError
from nimber.model.game import D_CELL, P_CELL
from nimber.proof.automaton import Array, Automaton, TooLarge
from nimber.proof.members import least
from nimber.proof.prover import Attempt, Prover
from nimber.proof.translate import Unsupported
from nimber.rules.flat import flat_expr
from nimber.rules.printer import expr_text
from nimber.rules.tree import Expr, Op, walk

READABLE = 8
"""Comparisons in a formula that a person takes in at a glance."""

_MOST_CELLS = 10 << 20
_TABLE_SECONDS = 2.5
_HASTY_SECONDS = 0.3
_CHECKED_CELLS, _CHECKED_SECONDS = 1 << 15, 0.15


def mistakes(formula: Expr, subject: Subject, table: Array) -> tuple[Array, Array]:
    """The positions of `table` where `formula` is wrong, and those where it raises an error."""
    values, failed = on_box(formula, subject.names, table.shape)
    wrong = values != table if subject.grundy else (values != 0) != (table == P_CELL)
    return wrong & ~failed & (table >= 0), failed & (table >= 0)


def fits(formula: Expr, subject: Subject, table: Array) -> bool:
    return not any(found.any() for found in mistakes(formula, subject, table))


def guessed_formulas(subject: Subject, table: Array, effort: int = 1) -> Iterator[Expr]:
    """Each guess is printed and parsed again, so that what gets proved is what the user reads."""
    sample = Sample(subject.names, subject.parameters, table, subject.grundy, frozenset(subject.sides))
    return (subject.family.read_formula(expr_text(formula)) for formula in islice(formulas(sample, effort), 3))


class Tables:
    """Ever larger tables of a subject, for as long as they stay affordable."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self.last: Array | None = None
        self.seconds = 0.0
        self.reach = 0
        """A coordinate that the tables should go beyond, whatever it costs."""
        self.stopped = ""

    def __iter__(self) -> Iterator[Array]:
        budget = current()
        for box in self._subject.boxes():
            if self.last is not None:
                urgent = max(self.last.shape) <= 8 * self.reach
                if prod(box) > _MOST_CELLS * (16 if urgent else 1) or (self.seconds > _TABLE_SECONDS and not urgent):
                    return
            budget.report("tabulating", prod(box))
            started = monotonic()
            try:
                with budget.share(budget.work_left * 0.7 if self.last is None else min(budget.work_left / 2, 20)):
                    self.last = self._subject.table(box)
            except UndecidedError as error:
                late = "a larger table would pass the time budget; --timeout gives more"
                self.stopped = late if isinstance(error, OutOfWork) else str(error)
                return
            self.seconds = monotonic() - started
            yield self.last


class Guessing:
    def __init__(self, subject: Subject, *, name: bool = True) -> None:
        self._subject, self._name = subject, name
        rule = subject.rule
        usable = rule is not None and (subject.grundy or not rule.splits)
        self._prover = Prover(rule, misere=subject.misere, grundy=subject.grundy) if rule and usable else None
        self.provable = self._prover is not None and self._prover.reads_rule
        self._tables = Tables(subject)
        self._attempts: dict[object, Attempt] = {}
        self._guessed: dict[tuple[int, ...], Iterator[Expr]] = {}
        self._checked: Finding | None = None
        self._unrefuted: Finding | None = None
        """The law of the round before, which stands if the budget ends in this one."""

    def run(self) -> Finding:
        subject, tables = self._subject, self._tables
        try:
            if (found := self._search()) is not None:
                return found
        except OutOfBudget as error:
            tables.stopped = str(error)
        box = () if tables.last is None else tables.last.shape
        note = tables.stopped or "no formula or automaton fits the tables"
        return (
            self._checked
            or self._unrefuted
            or Finding(subject.family, subject.grundy, "unknown", box=box, note=note, table=tables.last)
        )

    def _search(self) -> Finding | None:
        subject, earlier = self._subject, None
        for table in self._tables:
            previous = self._checked
            if previous is not None and previous.formula is not None and fits(previous.formula, subject, table):
                self._unrefuted = previous
            else:
                self._unrefuted = None
            self._checked = None
            if not subject.grundy and (table == D_CELL).any():
                place = ", ".join(map("{} = {}".format, subject.names, first_cell(table == D_CELL) or ()))
                self._tables.stopped = f"a law cannot describe draws, as at {place}; 'where' can leave them out"
                return None
            if len(subject.sides) == table.ndim:
                earlier = table  # It holds every position.
            if earlier is not None:
                kept = [] if previous is None or previous.formula is None else [previous.formula]
                if (found := self._round(kept, earlier, table)) is not None:
                    return found
            elif (found := self._at_once(table)) is not None:
                return found
            earlier = table
            enough = table.size > _CHECKED_CELLS or self._tables.seconds > _CHECKED_SECONDS
            if self._checked is not None and previous is not None and enough and not self._may_learn:
                return None
        # No larger table is left to test on, so the checker itself is the test.
        if earlier is None:
            return None
        for formula in self._guesses(earlier) if self._may_learn and not subject.parameters else ():
            if (attempt := self._attempt(formula, formula)).proved:
                return self._proved(attempt.automaton, formula, earlier)
        return self._learned(earlier, earlier)

    def _at_once(self, table: Array) -> Finding | None:
        """The first guess is mostly right, and a short proof costs less than a larger table to test it on."""
        prover = self._prover
        if prover is None or not self.provable or self._subject.parameters:
            return None
        formula = next(self._guesses(table), None)
        if formula is None or comparisons(formula) > READABLE or _has_root(formula):
            return None
        attempt = within(min(current().work_left / 10, _HASTY_SECONDS), lambda: prover.formula(formula, z3=False))
        return self._proved(attempt.automaton, formula, table) if attempt and attempt.proved else None

    def _guesses(self, table: Array) -> Iterator[Expr]:
        """`guessed_formulas`, each worked out once."""
        if table.shape not in self._guessed:
            self._guessed[table.shape] = guessed_formulas(self._subject, table)
        self._guessed[table.shape], guesses = tee(self._guessed[table.shape])
        return guesses

    @property
    def _may_learn(self) -> bool:
        """Whether an automaton might yet be proved where no formula is."""
        if self._prover is None or self._prover.might_not_end:
            return False
        return self.provable and not (self._subject.parameters and self._checked)

    def _round(self, kept: list[Expr], earlier: Array, table: Array) -> Finding | None:
        """Guess from the `earlier` table, and try to prove what survives the larger one."""
        subject = self._subject
        for guesses in (kept, self._guesses(earlier)):
            for formula in guesses:
                if fits(formula, subject, table):
                    if _has_root(formula):  # Its proof may take all the time, so the quicker one goes first.
                        self._proved_automaton(earlier, table)
                    attempt = self._attempt(formula, formula)
                    if attempt.proved:
                        return self._proved(attempt.automaton, formula, table)
                    if attempt.flaws is None and self._checked is None:
                        self._checked = Finding(
                            subject.family, subject.grundy, "checked", formula, box=table.shape, note=attempt.reason
                        )
            if self._checked is not None:
                break
        return self._learned(earlier, table)

    def _learned(self, earlier: Array, table: Array) -> Finding | None:
        automaton = self._proved_automaton(earlier, table)
        return None if automaton is None else self._proved(automaton, None, table)

    def _proved_automaton(self, earlier: Array, table: Array) -> Automaton | None:
        subject = self._subject
        if self._may_learn:
            for automaton in learner.automata(earlier, subject.names, subject.sides, grundy=subject.grundy):
                if learner.agrees(automaton, table, grundy=subject.grundy):
                    key = automaton.numeration, automaton.table.tobytes(), automaton.accepting.tobytes()
                    if self._attempt(key, automaton).proved:
                        return automaton
        return None

    def _attempt(self, key: object, claim: Expr | Automaton) -> Attempt:
        prover, budget = self._prover, current()
        if prover is None or not self.provable:
            return Attempt(False, reason="the rule is outside the arithmetic that nimber can prove things about")
        if key not in self._attempts:
            budget.report("proving")
            attempt = within(
                budget.work_left * 0.85,
                lambda: prover.automaton(claim) if isinstance(claim, Automaton) else prover.formula(claim),
            )
            self._attempts[key] = attempt = attempt or Attempt(False, reason="the proof ran out of time")
            if attempt.flaws is not None:
                with suppress(TooLarge):
                    self._tables.reach = max(self._tables.reach, *(least(attempt.flaws) or (0,)))
        return self._attempts[key]

    def _proved(self, automaton: Automaton | None, formula: Expr | None, table: Array) -> Finding:
        subject = self._subject
        if automaton is not None and self._name and (formula is None or comparisons(formula) > READABLE):
            seconds = min(current().work_left * 0.8, 3)
            formula = within(seconds, lambda: self._shorter(automaton, formula, table)) or formula
        certificate = Certificate(subject.grundy, automaton, formula, whole=subject.family.heaps is not None)
        return Finding(subject.family, subject.grundy, "proved", formula, automaton, certificate)

    def _shorter(self, automaton: Automaton, formula: Expr | None, table: Array) -> Expr | None:
        assert self._prover is not None
        for guess in guessed_formulas(self._subject, table, effort=2):
            if formula is None or comparisons(guess) < comparisons(formula):
                with suppress(Unsupported, TooLarge):
                    checker = self._prover.checker(automaton.numeration)
                    flat = flat_expr(guess)
                    if flat and (checker.law_of(flat, grundy=self._subject.grundy) ^ automaton).empty:
                        return guess
        return None


def _has_root(formula: Expr) -> bool:
    return any(isinstance(node, Op) and node.op == "isqrt" for node in walk(formula))


def first_cell(cells: Array) -> tuple[int, ...] | None:
    """The marked cell whose largest coordinate is least; among those, the first in dictionary order."""
    found = np.argwhere(cells)
    return tuple(found[found.max(axis=1).argmin()].tolist()) if len(found) else None
