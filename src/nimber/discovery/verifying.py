"""Proving a stored law again, with the checker alone: nothing is guessed."""

from __future__ import annotations

from contextlib import suppress

from nimber.discovery.families import Derivation
from nimber.discovery.guessing import first_cell, mistakes
from nimber.discovery.law import Certificate, Finding
from nimber.discovery.periodic.law import is_one_heap, period_formula, proved_again
from nimber.discovery.subject import Subject
from nimber.model.errors import RefutedError
from nimber.model.game import part_text
from nimber.proof.automaton import TooLarge
from nimber.proof.members import least
from nimber.proof.prover import Prover
from nimber.rules.printer import expr_text


def verified(law: Finding) -> Finding:
    """`law`, once it has passed. Otherwise `RefutedError` gives the reason."""
    subject = Subject(law.family, grundy=law.grundy)
    if law.certificate is None:
        assert law.formula is not None
        wrong, failed = mistakes(law.formula, subject, subject.table(law.box))
        if (cell := first_cell(wrong | failed)) is not None:
            raise RefutedError(f"its formula is wrong at {part_text(cell)}")
        return law
    derivation = Derivation(subject)
    assert derivation.base is not None
    if (claim := law.certificate.period) is None:
        _prove(derivation.base, law.certificate)
    else:
        law = law._replace(certificate=proved_again(derivation.base, claim.preperiod, claim.period))
    assert law.certificate is not None
    derived = derivation.formula(law.certificate)
    if law.certificate.period is not None and is_one_heap(subject):
        derived = period_formula(subject, law.certificate.period)
    if law.formula is not None and derived is not None and expr_text(law.formula) == expr_text(derived):
        return law._replace(automaton=law.certificate.automaton if derivation.base is subject else None)
    automaton = derivation.automaton(law.certificate)
    if law.formula is not None and (automaton is None or not derivation.same(law.formula, automaton)):
        raise RefutedError("its formula does not follow from its certificate")
    return law._replace(automaton=automaton)


def _prove(base: Subject, certificate: Certificate) -> None:
    assert base.rule is not None
    prover = Prover(base.rule, misere=base.misere, grundy=base.grundy)
    automaton, formula = certificate.automaton, certificate.formula
    if automaton is not None:
        attempt = prover.automaton(automaton)
    elif formula is not None:
        attempt = prover.formula(formula)
    else:
        raise RefutedError("its certificate is empty")
    if not attempt.proved:
        place = ""
        with suppress(TooLarge):
            place = "" if attempt.flaws is None else f" at {part_text(least(attempt.flaws) or ())}"
        raise RefutedError(f"its proof fails: {attempt.reason}{place}")
    if automaton is not None and formula is not None and not Derivation(base).same(formula, automaton):
        raise RefutedError("the formula and the automaton of its certificate differ")
