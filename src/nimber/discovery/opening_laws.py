"""A law from the few openings that can be searched. It must be short for them, and predict the dearest of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

import numpy as np

from nimber.discovery.guessing import Guessing, draws_note
from nimber.discovery.openings import Cell, Openings, usual_work
from nimber.discovery.tables import Tables
from nimber.discovery.templates import Sample, formulas
from nimber.discovery.templates.few import Priced, cheapest, evidence
from nimber.discovery.templates.sample import Cells, spread
from nimber.laws.law import Checked, Unknown
from nimber.laws.tables import fits
from nimber.model.budget import OutOfBudget, current
from nimber.model.game import D_CELL, UNDECIDED
from nimber.model.messages import joined_notes
from nimber.model.phrases import phrase
from nimber.proof.automaton import Array
from nimber.proof.certify import Proof
from nimber.proof.statement import Statement
from nimber.rules.tree import Expr, walk

_FEWEST, _FEWEST_VALUES = 6, 12
"""Openings. A formula for fewer Grundy values than this is about as often wrong as right."""
_TRIALS = ((4, 1.0), (8, 10.0))
"""One opening in so many is held back, and the values must then hold so many bits to spare."""
_BITS_A_BIT = 1.4
"""Of evidence, for each that a formula costs. Small games show far more false patterns than chance would."""
_FITTED_CELLS = 192
_ENOUGH_FOR_TEMPLATES, _BITS_A_NODE, _GUESSES = 40, 2, 3
_WORK_TO_GUESS, _SECONDS_PAST_DEADLINE = 2.0, 1.0


def law_of_openings(statement: Statement) -> Proof | Checked | Unknown:
    """From whole tables if two can be filled, one to guess from and one to test on; or else one opening at a time."""
    tables, before, work = Tables(statement), current().work_done, usual_work()
    found = Guessing(statement, proof_only=False, tables=tables).run()
    if (
        not isinstance(found, Unknown)
        or tables.filled > 1
        or (tables.last is not None and _draws(statement, tables.last))
    ):
        return found
    openings = Openings(statement, tables)
    openings.glance()
    if current().work_done - before > 2 * work:  # The second table has had the work, and the memo holds what it found.
        work /= 4
    openings.grow(work)
    return _concluded(statement, openings) if openings.order else found


def glance_at_openings(statement: Statement) -> Checked | Unknown:
    """For when other methods have used up the time."""
    openings = Openings(statement, Tables(statement))
    openings.glance()
    return _concluded(statement, openings) if openings.order else Unknown(statement, openings.stopped, cut_short=True)


def _draws(statement: Statement, table: Array) -> bool:
    return not statement.grundy and bool((table == D_CELL).any())


def _concluded(statement: Statement, openings: Openings) -> Checked | Unknown:
    table, count, budget = openings.table, len(openings.order), current()
    if _draws(statement, table):
        return Unknown(statement, draws_note(statement, table), table, openings=count)
    reason = phrase("the guessing was cut short")
    seconds = max(budget.seconds_left, _SECONDS_PAST_DEADLINE)
    with suppress(OutOfBudget), budget.overtime(seconds).share(_WORK_TO_GUESS):
        if openings.box and (formula := guessed_from_few(statement, table, openings.order)) is not None:
            note = joined_notes([statement.obstacle, openings.stopped])
            return Checked(statement, statement.shown(formula), openings.box, note, openings=count)
        if count < _FEWEST:
            reason = phrase("the openings are too few to guess from")
        else:
            reason = phrase("no short formula fits the openings")
    return Unknown(statement, joined_notes([reason, openings.stopped]), table, bool(openings.stopped), count)


def guessed_from_few(statement: Statement, table: Array, order: Sequence[Cell]) -> Expr | None:
    """A formula that fits `table`, though it was fitted without the last of the positions in `order`."""
    if len(order) < (_FEWEST_VALUES if statement.grundy else _FEWEST):
        return None
    sample = Sample(statement.names, statement.parameters, table, statement.grundy)
    indices = np.ravel_multi_index(tuple(np.array(order).T), table.shape)
    bits = evidence(_smallest_first(sample, indices))
    for part, margin in _TRIALS:
        held_back = max(len(order) // part, _least_test(table.flat[indices]))
        for formula, price in _guesses(sample, indices[:-held_back], np.max(order, axis=0)):
            if _BITS_A_BIT * price + margin <= bits and fits(tree := statement.shown(formula).tree, statement, table):
                return tree
    return None


def _least_test(values: Array) -> int:
    """How many of the last values make a test. A run of equal ones is none, unless it is half of them all."""
    run = int((values[::-1] != values[-1]).argmax())
    return max(run + 1, 2) if 2 * run < len(values) else 2


def _smallest_first(sample: Sample, indices: Array) -> Cells:
    points = Cells(sample, indices).points
    return Cells(sample, indices[np.lexsort((points.sum(axis=0), points.max(axis=0)))])


def _guesses(sample: Sample, indices: Array, reach: Array) -> Iterator[Priced]:
    """Those that fit the cells at `indices`. The templates for whole tables have a turn only if these are many."""
    indices = _smallest_first(sample, indices).indices
    fitted = np.concatenate([indices[:_FITTED_CELLS], spread(indices[_FITTED_CELLS:], _FITTED_CELLS)])
    if (found := cheapest(sample, cells := Cells(sample, fitted), reach)) is not None:
        yield found
    if len(indices) >= _ENOUGH_FOR_TEMPLATES:
        values = np.full(sample.values.shape, UNDECIDED, sample.values.dtype)
        values.flat[indices] = sample.values.flat[indices]
        values = values[tuple(slice(top + 1) for top in cells.points.max(axis=1))]
        for formula in islice(formulas(sample._replace(values=values)), _GUESSES):
            yield Priced(formula, _BITS_A_NODE * sum(1 for _ in walk(formula)))
