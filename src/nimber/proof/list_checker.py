"""The checker of a law for every length: every obligation must have an invariant that holds no end."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from nimber.model.phrases import phrase
from nimber.proof.automaton import TooLarge
from nimber.proof.folds.terms import Outside
from nimber.proof.list_statement import ListStatement
from nimber.proof.obligations import Obligations
from nimber.proof.prover import TOO_LARGE, Unproved
from nimber.proof.sweeps.plans import Plan
from nimber.proof.sweeps.quantifiers import Lemma
from nimber.proof.sweeps.sweep import Region, Sweep
from nimber.proof.translate import Unsupported
from nimber.rules.tree import Expr

_RULE_OR_FORMULA = phrase("the rule or the formula")


class SweepClaim(NamedTuple):
    """`formula` is the law at every length. `invariants` has a region for each sweep, in their order."""

    formula: Expr
    plan: Plan
    invariants: tuple[Region, ...]


class BySweeps(NamedTuple):
    plan: Plan
    lemma: Lemma | None


@contextmanager
def within_the_method(subject: str = _RULE_OR_FORMULA) -> Iterator[None]:
    """Whatever the method cannot take is `Unproved`."""
    try:
        yield
    except Outside as reason:
        raise Unproved(phrase("{subject} {predicate}", subject=subject, predicate=reason)) from None
    except Unsupported:
        note = phrase("{subject} has arithmetic that automata on binary digits cannot follow", subject=subject)
        raise Unproved(note) from None
    except (TooLarge, RecursionError):
        raise Unproved(TOO_LARGE) from None


def check_sweeps(statement: ListStatement, formula: Expr, claim: SweepClaim) -> BySweeps:
    claimed = iter(claim.invariants)

    def invariants(sweep: Sweep) -> Region:
        if (region := sweep.checked(next(claimed, {}))) is None:
            raise Unproved(phrase("an invariant lacks a start, or is not closed"))
        return region

    with within_the_method():
        obligations = Obligations(statement, formula, claim.plan)
        for what, question in obligations.every(invariants):
            sweep = statement.sweep(question)
            if not sweep.ends(invariants(sweep)).empty:
                raise Unproved(phrase("it was not shown that {what}", what=what))
    return BySweeps(claim.plan, obligations.lemma)
