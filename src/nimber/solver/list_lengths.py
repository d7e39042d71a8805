"""Where no proof for every length is found: the lengths at which a formula is proved for every size."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from nimber.laws.law import ProvedLaw
from nimber.model.budget import OutOfBudget, current, work_to_share
from nimber.model.errors import InputError
from nimber.proof.automaton import TooLarge
from nimber.proof.certify import Corollary, certify
from nimber.proof.claims import FormulaClaim
from nimber.proof.list_statement import ListStatement, Point
from nimber.proof.numeration import BINARY
from nimber.proof.prover import Unproved
from nimber.proof.statement import Statement
from nimber.proof.translate import Unsupported
from nimber.rules.family import Family
from nimber.rules.printer import expr_text
from nimber.rules.tree import Expr
from nimber.solver.finding import find_law

_LONGEST, _SHARE = 6, 0.04


class Lengths(NamedTuple):
    """`flaw`, if there is one, is a position where the formula is wrong, or is wrong one move on."""

    proved: tuple[int, ...] = ()
    flaw: Point | None = None


def proved_lengths(statement: ListStatement, formula: Expr, least: int) -> Lengths:
    """From length 1, until one is too dear. A length that has no position is passed over."""
    proved: list[int] = []
    work = _SHARE * work_to_share()
    with suppress(OutOfBudget, InputError), current().share(work):
        for length in () if statement.is_word else range(1, _LONGEST + 1):
            family = Family(statement.game, start=statement.family.start, arity=len(statement.family.names) + length)
            try:
                if _is_proved(Statement(family, grundy=statement.grundy), family.read_formula(expr_text(formula))):
                    proved.append(length)
            except Unproved as failure:
                count = len(family.names)
                place = failure.place and (*failure.place[count:], *failure.place[:count])
                is_real = place and min(place[: len(statement.parameters)], default=least) >= least
                return Lengths(tuple(proved), place if is_real else None)
    return Lengths(tuple(proved))


def _is_proved(fixed: Statement, formula: Expr) -> bool:
    """False if there is no such position. Otherwise it is proved, or `Unproved` is raised."""
    if fixed.base is None or not fixed.base.provable:
        raise Unproved(fixed.obstacle)
    with suppress(Unsupported, TooLarge):
        if fixed.sets(BINARY).domain.empty:
            return False
    if fixed.provable:
        certify(fixed, FormulaClaim(formula))
    elif isinstance(law := find_law(fixed, proof_only=True), ProvedLaw):
        certify(fixed, Corollary(law.proof, formula))
    else:
        raise Unproved(law.note)
    return True
