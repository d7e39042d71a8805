"""Finding the law of a family of positions."""

from __future__ import annotations

from contextlib import suppress
from math import prod

from nimber.discovery.families import Derivation
from nimber.discovery.guessing import Guessing, Tables, guessed_formulas
from nimber.discovery.law import Certificate, Finding
from nimber.discovery.periodic.law import is_one_heap, period_certificate, period_formula
from nimber.discovery.subject import Subject
from nimber.model.budget import OutOfBudget, OutOfWork, current, within
from nimber.proof.automaton import Automaton
from nimber.proof.shapes import shape_of
from nimber.rules.family import Family
from nimber.rules.printer import expr_text
from nimber.rules.tree import Expr, walk

_NAMING_CELLS = 256


def discover(family: Family, *, grundy: bool, name: bool = True) -> Finding:
    """It ends within the current budget, with the verdict `unknown` if need be.

    Without `name` only a proof is of use, and no time goes into a formula that is short or only checked.
    """
    try:
        return _discover(Derivation(Subject(family, grundy=grundy)), name)
    except OutOfBudget as error:
        return Finding(family, grundy, "unknown", note=str(error))


def _discover(derivation: Derivation, name: bool) -> Finding:
    base, budget = derivation.base, current()
    shape = shape_of(derivation.subject.family.game) if base is not None and is_one_heap(base) else None
    if base is None or shape is None or not shape.splits:
        with budget.share(budget.work_left * (0.7 if shape is not None and shape.reach is not None else 1)):
            finding = _guessed(derivation, name)
        if base is None or shape is None or finding.verdict == "proved":
            return finding
        with suppress(OutOfWork):
            return _by_period(derivation, base) or finding
        return finding
    periodic = None
    with suppress(OutOfWork), budget.share(budget.work_left / 2):
        periodic = _by_period(derivation, base)
    return periodic or _guessed(derivation, name)


def _guessed(derivation: Derivation, name: bool) -> Finding:
    subject, base = derivation.subject, derivation.base
    if not name and (base is None or not Guessing(base).provable):
        return Finding(subject.family, subject.grundy, "unknown")
    if base is not None and base is not subject:
        with current().share(current().work_left * 0.6):
            certificate = Guessing(base, name=name).run().certificate
        if certificate is not None:
            return _derived(derivation, certificate)
    return Guessing(subject, name=name).run()


def _by_period(derivation: Derivation, base: Subject) -> Finding | None:
    subject = derivation.subject
    if (certificate := period_certificate(base)) is None:
        return None
    with current().overtime(max(current().seconds_left, 3)):
        if certificate.period is None or not is_one_heap(subject):
            return _derived(derivation, certificate)
        formula = period_formula(subject, certificate.period)
        automaton = within(2, lambda: derivation.automaton(certificate))
    return Finding(subject.family, subject.grundy, "proved", formula, automaton, certificate)


def _derived(derivation: Derivation, certificate: Certificate) -> Finding:
    subject = derivation.subject
    formula = derivation.formula(certificate)
    if formula is not None:
        formula = subject.family.read_formula(expr_text(formula))
    automaton = None
    if formula is None or subject.family.heaps is None:
        seconds = min(current().work_left / 3, 5)
        if (automaton := within(seconds, lambda: derivation.automaton(certificate))) is not None:
            law, plainest = automaton, formula
            formula = within(seconds, lambda: _shorter(derivation, law, plainest)) or formula
    return Finding(subject.family, subject.grundy, "proved", formula, automaton, certificate)


def _shorter(derivation: Derivation, law: Automaton, formula: Expr | None) -> Expr | None:
    for table in Tables(derivation.subject):
        for guess in guessed_formulas(derivation.subject, table):
            if formula is not None and len(list(walk(guess))) >= len(list(walk(formula))):
                return None
            if derivation.same(guess, law):
                return guess
        if prod(table.shape) > _NAMING_CELLS:
            break
    return None
