"""The kinds of proved law. A new one is added here."""

from nimber.laws.by_automaton import AutomatonLaw
from nimber.laws.by_formula import FormulaLaw
from nimber.laws.by_period import PeriodLaw
from nimber.laws.by_powers import PowerLaw
from nimber.laws.by_quotient import QuotientLaw
from nimber.laws.law import ProvedLaw
from nimber.proof.certify import Proof
from nimber.proof.claims import ByAutomaton, ByPowers, ByZ3
from nimber.proof.period_checker import ByWindow
from nimber.proof.quotient_checker import ByQuotient

KINDS: dict[type, type[ProvedLaw]] = {
    ByWindow: PeriodLaw,
    ByAutomaton: AutomatonLaw,
    ByZ3: FormulaLaw,
    ByPowers: PowerLaw,
    ByQuotient: QuotientLaw,
}
"""For each type of evidence, its law. A law file's certificate goes to the first that can load it."""


def law_of(proof: Proof) -> ProvedLaw:
    return KINDS[type(proof.evidence)](proof)
