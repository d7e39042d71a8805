"""Finding the law of a family of positions."""

from __future__ import annotations

from math import prod

from nimber.discovery.families import Derivation
from nimber.discovery.guessing import Guessing, Tables, guessed_formulas
from nimber.discovery.law import Certificate, Finding
from nimber.discovery.subject import Subject
from nimber.model.budget import current, within
from nimber.proof.automaton import Automaton
from nimber.rules.family import Family
from nimber.rules.printer import expr_text
from nimber.rules.tree import Expr, walk

_NAMING_CELLS = 256


def discover(family: Family, *, grundy: bool) -> Finding:
    """It ends within the current budget, with the verdict `unknown` if need be."""
    subject = Subject(family, grundy=grundy)
    derivation = Derivation(subject)
    if derivation.base is not None and derivation.base is not subject:
        with current().share(current().seconds_left * 0.6):
            certificate = Guessing(derivation.base).run().certificate
        if certificate is not None:
            return _derived(derivation, certificate)
    return Guessing(subject).run()


def _derived(derivation: Derivation, certificate: Certificate) -> Finding:
    subject = derivation.subject
    formula = derivation.formula(certificate)
    if formula is not None:
        formula = subject.family.read_formula(expr_text(formula))
    automaton = None
    if formula is None or subject.family.heaps is None:
        seconds = min(current().seconds_left / 3, 5)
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
