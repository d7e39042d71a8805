"""Formulas for the set of zeros of a table."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from nimber.discovery.templates.atoms import Atoms, Survey
from nimber.discovery.templates.classics import misere_nim
from nimber.discovery.templates.decisions import Decisions, Effort
from nimber.discovery.templates.phrasing import among, comparisons, joined, negated
from nimber.discovery.templates.sample import Cells, Sample, corner, mistakes, spread, telling_cells
from nimber.engines.vector import Array
from nimber.rules.tree import Expr, Name, op

_MAX_CELLS = 3000
_LATE = 200
_ROUNDS = 4


def outcome_formulas(sample: Sample, effort: int) -> Iterator[Expr]:
    """Guesses that the caller has yet to compare with the whole sample."""
    survey = Survey(sample)
    if len(sample.names) == 1 and survey.periods and survey.periods[0].start > _LATE:
        yield from _late_change(sample, survey.periods[0].start, effort)
    cells = Cells(sample, _first_cells(survey))
    for formula in misere_nim(sample, survey.lengths):
        if np.array_equal(cells.of(formula), cells.values == 0) and sample.values.flat[0] != 0:
            yield formula
    for _ in range(_ROUNDS):
        if (fitted := _fit(survey, cells, effort)) is None:
            return
        if not len(wrong := mistakes(sample, fitted)):
            yield fitted
            return
        cells = Cells(sample, np.unique(np.concatenate([cells.indices, wrong[:32], spread(wrong, 96)])))


def _first_cells(survey: Survey) -> Array:
    sample = survey.sample
    if survey.periodic:
        sides = list(sample.values.shape)
        margin = 2 * max((sides[axis] for axis in sample.bounded), default=0)
        for axis, (start, length) in survey.periods.items():
            sides[axis] = start + max(2 * length, length + margin, 4)
        if len(indices := corner(sample, sides)) <= _MAX_CELLS:
            return indices
    return telling_cells(sample, 256)


def _fit(survey: Survey, cells: Cells, effort: int) -> Expr | None:
    sample, wanted = survey.sample, cells.values == 0
    excusable = (cells.points < np.array(survey.irregular)[:, None]).all(axis=0)
    # Without a period, only the shortness of a formula is evidence for it.
    evidence = int(min(wanted.sum(), (~wanted).sum()))
    longest = 40 if survey.periodic else min(2 + evidence // 3, 4 if len(sample.names) == 1 else 12 * effort)
    atoms = Atoms(survey, cells, effort)
    if effort == 1:
        search = Effort(2, 8, longest)
    else:
        search = Effort(max(3, min(24, 150_000 // atoms.bits.size)), 24, longest)
    if (found := Decisions(atoms, wanted, excusable, search).shortest()) is None:
        return None
    formula, wrong = found
    extra, missing = (among(sample.names, cells.points[:, wrong & side].T.tolist()) for side in (~wanted, wanted))
    return joined("or", (joined("and", (formula, negated(extra))), missing))


def _late_change(sample: Sample, start: int, effort: int) -> Iterator[Expr]:
    """One formula up to a far threshold, and a periodic one from there on."""
    tail = sample.values.copy()
    length = Survey(sample).periods[0].length
    tail[:start] = tail[start + (np.arange(start) - start) % length]
    after = next(outcome_formulas(sample._replace(values=tail), effort), None)
    before = next(outcome_formulas(sample._replace(values=sample.values[: start - min(start // 4, 64)]), effort), None)
    if before is None or after is None or not len(wrong := mistakes(sample, before)):
        return
    change, name = int(wrong[0]), Name(sample.names[0])
    formula = after if before == after else op("if", op("<", name, change), before, after)
    wrong = mistakes(sample, formula)
    if comparisons(formula) + len(wrong) <= 40:
        wanted = sample.values[wrong] == 0
        extra, missing = (among(sample.names, wrong[side, None].tolist()) for side in (~wanted, wanted))
        yield joined("or", (joined("and", (formula, negated(extra))), missing))
