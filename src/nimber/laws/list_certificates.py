"""The certificate of a law for every length, as a law file holds it.

For sweeps that is the plan, in the rule language. The invariants follow from it, and are not stored: their tracks
depend on how the rule is read. `verify` works them out again, and has them checked. For pieces it is that of one heap.
"""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

from nimber.laws.fields import Fields
from nimber.laws.invariants import claim_by_plan
from nimber.laws.kinds import KINDS, law_of
from nimber.model.errors import InputError
from nimber.model.phrases import phrase
from nimber.proof.certify import ByPieces, Claim, Corollary, ListProof, certify
from nimber.proof.folds.terms import Outside
from nimber.proof.list_checker import BySweeps
from nimber.proof.list_statement import ListStatement
from nimber.proof.pieces.heaps import pieces_of
from nimber.proof.prover import Unproved
from nimber.proof.statement import Statement
from nimber.proof.sweeps.plans import ORDERS, Plan, Strategy
from nimber.rules.list_family import ListFamily
from nimber.rules.printer import expr_text
from nimber.rules.tree import Expr


class OfHeap(NamedTuple):
    heap: Statement
    claim: Claim | None


Certificate: TypeAlias = Plan | OfHeap


def certificate_of(proof: ListProof) -> dict[str, Any]:
    if isinstance(proof.evidence, ByPieces):
        return {"heap": law_of(proof.evidence.heap).stored()}
    assert isinstance(proof.evidence, BySweeps)
    plan = proof.evidence.plan
    return {
        "measures": list(map(expr_text, plan.measures)),
        "order": plan.order,
        "strategies": [
            {"clause": clause, "choices": {name: expr_text(choice) for name, choice in choices}}
            for clause, choices in plan.strategies
        ],
        "within": None if plan.within is None else expr_text(plan.within),
        "general": None if plan.general is None else expr_text(plan.general),
    }


def read_certificate(certificate: Fields, statement: ListStatement, least: int) -> Certificate:
    if "heap" in certificate:
        try:
            heap = pieces_of(statement, least).heap
        except Outside as reason:
            raise InputError(
                phrase("its certificate is that of one heap, but the rule {reason}", reason=reason)
            ) from None
        claims = (kind.load(Fields(certificate.get("heap", dict)), heap) for kind in KINDS.values())
        return OfHeap(heap, next((claim for claim in claims if claim is not None), None))
    if statement.game.rest is None:
        raise InputError(phrase("its certificate has a plan, but its rule is not about a list or a word"))

    def formula(text: Any) -> Expr:
        if not isinstance(text, str):
            raise InputError(phrase("its certificate has a formula that is not a string"))
        return ListFamily(statement.game).read_formula(text)

    def strategy(stored: Any) -> Strategy:
        fields = Fields(stored if isinstance(stored, dict) else {})
        choices = tuple((name, formula(text)) for name, text in fields.get("choices", dict).items())
        return Strategy(fields.get("clause", int), choices)

    if (order := certificate.get("order", str)) not in ORDERS:
        raise InputError(phrase("its 'order' is unknown"))
    within, general = (certificate.get(key, str, optional=True) for key in ("within", "general"))
    return Plan(
        tuple(map(formula, certificate.get("measures", list))),
        order,
        tuple(map(strategy, certificate.get("strategies", list))),
        None if within is None else formula(within),
        None if general is None else formula(general),
        least,
    )


def proved_again(statement: ListStatement, formula: Expr, certificate: Certificate, least: int) -> ListProof:
    """Raises `Unproved`."""
    if isinstance(certificate, Plan):
        return certify(statement, claim_by_plan(statement, formula, certificate))
    heap, claim = certificate
    if claim is None:
        raise Unproved(phrase("its certificate is empty"))
    return certify(statement, Corollary(certify(heap, claim), formula, least))
