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
from nimber.rules.tree import FALSE, Expr, Name, op, substitute

_MAX_CELLS = 3000
_LATE = 200
_ROUNDS = 4
_WORK = 60_000
_SHORT, _LONGEST = 8, 40


def outcome_formulas(sample: Sample, effort: int) -> Iterator[Expr]:
    """Formulas that agree with the whole sample, the best first."""
    survey = Survey(sample)
    cells = Cells(sample, _first_cells(survey))
    for formula in misere_nim(sample, survey.lengths) if sample.values.flat[0] > 0 else ():
        if np.all(cells.of(formula) == (cells.values == 0)) and not len(mistakes(sample, formula)):
            yield formula
    found = list(_late_change(survey, effort))
    if not found or comparisons(found[0]) > 3:
        found += _fitted(survey, cells, effort)
    if not survey.periodic and (not found or comparisons(found[0]) > 2):
        found += _blocks(sample, effort)
    if not found or (effort > 1 and min(map(comparisons, found)) > _SHORT):
        found += _slices(sample)
    yield from sorted(found, key=comparisons)


def _fitted(survey: Survey, cells: Cells, effort: int) -> Iterator[Expr]:
    """Fit to a few cells, and again with those that prove the fit wrong."""
    sample = survey.sample
    for _ in range(_ROUNDS):
        if (formula := _fit(survey, cells, effort)) is None:
            return
        if not len(wrong := mistakes(sample, formula)):
            yield formula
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
    excusable = np.asarray((cells.points < np.array(survey.irregular)[:, None]).all(axis=0))
    # Without a period, only the shortness of a formula is evidence for it.
    evidence = int(min(wanted.sum(), (~wanted).sum()))
    longest = _LONGEST if survey.periodic else min(2 + evidence // 3, 4 if len(sample.names) == 1 else 12 * effort)
    atoms = Atoms(survey, cells, effort)
    width = 2 if effort == 1 else max(3, min(24, _WORK // atoms.bits.size))

    def shortest(search: Effort) -> Expr | None:
        if (found := Decisions(atoms, wanted, excusable, search).shortest()) is None:
            return None
        return _with_exceptions(sample, found[0], cells.indices[found[1]])

    formula = shortest(Effort(width, 8 if effort == 1 else 24, longest))
    if formula is None or not survey.periodic or not 1 < (length := comparisons(formula)) <= _SHORT:
        return formula
    # Plain tests read better, and are worth a comparison more. A bare list is worth two.
    if length == 2:
        longest_list, longest_plain = 1, 2
    elif survey.settled:
        longest_list, longest_plain = length + 2, length + 1
    else:
        longest_list = longest_plain = length
    if (listed := _listing(survey, cells, min(longest_list, _SHORT))) is not None:
        return listed
    return shortest(Effort(3, 8, min(longest_plain, _SHORT), plain=True)) or formula


def _listing(survey: Survey, cells: Cells, longest: int) -> Expr | None:
    """The zeros one by one if they end, or the residues of those of a single heap."""
    sample = survey.sample
    formula: Expr = FALSE
    if len(sample.names) == 1 and survey.periods:
        start, length = survey.periods[0]
        residues = np.sort((start + np.flatnonzero(sample.values[start : start + length] == 0)) % length).tolist()
        subject = op("%", Name(sample.names[0]), length)
        if len(residues) > longest:
            return None
        formula = joined("or", (op("==", subject, residue) for residue in residues))
    elif (cells.values == 0).sum() > longest:
        return None
    wrong = mistakes(sample, formula)
    return _with_exceptions(sample, formula, wrong) if comparisons(formula) + len(wrong) <= longest else None


def _with_exceptions(sample: Sample, formula: Expr, wrong: Array) -> Expr:
    cells = Cells(sample, wrong)
    extra, missing = (among(sample.names, cells.points[:, (cells.values == 0) == zero].T.tolist()) for zero in (0, 1))
    return joined("or", (joined("and", (formula, negated(extra))), missing))


def _late_change(survey: Survey, effort: int) -> Iterator[Expr]:
    """One formula up to a far threshold, and a periodic one from there on."""
    sample = survey.sample
    if len(sample.names) > 1 or not survey.periods or survey.periods[0].start <= _LATE:
        return
    start, length = survey.periods[0]
    tail, head = sample.values[start + (np.arange(len(sample.values)) - start) % length], sample.values[: start - 50]
    before, after = (next(outcome_formulas(sample._replace(values=part), effort), None) for part in (head, tail))
    if before is None or after is None or not len(wrong := mistakes(sample, before)):
        return
    formula = after if before == after else op("if", op("<", Name(sample.names[0]), int(wrong[0])), before, after)
    if comparisons(formula) + len(wrong := mistakes(sample, formula)) <= _LONGEST:
        yield _with_exceptions(sample, formula, wrong)


def _blocks(sample: Sample, effort: int) -> Iterator[Expr]:
    """A table of equal blocks is a smaller table, of quotients."""
    values, quotients = sample.values, dict[str, Expr]()
    for axis in sample.open_axes:
        others = tuple(other for other in range(values.ndim) if other != axis)
        size = int(np.gcd.reduce(np.flatnonzero(np.diff(values, axis=axis).any(axis=others)) + 1))
        if 1 < size <= values.shape[axis] // 8:
            values = values.take(range(0, values.shape[axis], size), axis)
            quotients[sample.names[axis]] = op("//", Name(sample.names[axis]), size)
    if quotients:
        yield from (
            substitute(formula, quotients) for formula in outcome_formulas(sample._replace(values=values), effort)
        )


def _slices(sample: Sample) -> Iterator[Expr]:
    """A formula for each value of the shortest bounded coordinate."""
    shape = sample.values.shape
    axis = min(sample.bounded, key=lambda axis: shape[axis], default=None)
    if axis is None or len(shape) == 1 or shape[axis] > _SHORT or sample.names[axis] in sample.parameters:
        return
    names = sample.names[:axis] + sample.names[axis + 1 :]
    bounded = frozenset(other - (other > axis) for other in sample.bounded - {axis})
    cases: dict[Expr, list[Expr]] = {}
    for value, values in enumerate(np.moveaxis(sample.values, axis, 0)):
        if (values >= 0).any():
            part = Sample(names, sample.parameters, values, False, bounded)
            if (case := next(outcome_formulas(part, 1), None)) is None:
                return
            cases.setdefault(case, []).append(op("==", Name(sample.names[axis]), value))
    *others, formula = sorted(cases, key=lambda case: len(cases[case]))
    for case in reversed(others):
        formula = op("if", joined("or", cases[case]), case, formula)
    if comparisons(formula) <= _LONGEST:
        yield formula
