"""Looking for a proof of a formula at every length: as a sum of heaps, or by sweeps. `certify` has the last word."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from itertools import islice

from nimber.discovery.lists.plans import Planner
from nimber.laws.invariants import Invariants, NotShown
from nimber.laws.law import ProvedLaw
from nimber.model.budget import OutOfBudget, OutOfWork, current, work_to_share
from nimber.model.game import part_text
from nimber.model.notes import introduced
from nimber.model.phrases import phrase
from nimber.proof.certify import OUT_OF_TIME, Corollary, ListProof, Proof, attempt, certify
from nimber.proof.claims import FormulaClaim
from nimber.proof.folds.terms import Outside
from nimber.proof.list_checker import SweepClaim, within_the_method
from nimber.proof.list_statement import ListStatement
from nimber.proof.obligations import ENDS, STAYS, WINS, Obligations
from nimber.proof.pieces.formulas import value_of_piece
from nimber.proof.pieces.heaps import pieces_of
from nimber.proof.prover import FORMULA_OUTSIDE, Unproved
from nimber.proof.statement import Statement
from nimber.proof.sweeps.plans import Plan
from nimber.rules.tree import Expr
from nimber.solver.finding import find_law

_SHARE, _QUICK_SHARE = 0.25, 0.1
_PLANS_TRIED, _MEASURES_TRIED = 4, 4


class OnlyOfOpenings(Unproved):
    """The formula is not the law of every position that play reaches."""


def list_proof(
    statement: ListStatement, formula: Expr, least: int = 0, general: Expr | None = None
) -> ListProof | Unproved:
    """With a share of the work. It is `Unproved` too if the budget ends. The symbolic parameters start from `least`.

    `general` is the law of the game's own positions, where the formula is right only for the openings.
    """
    work = work_to_share() * _SHARE
    failures: list[Unproved] = []
    for method in (_by_pieces, partial(_by_sweeps, general=general)):
        try:
            with current().share(work):
                if (proof := method(statement, formula, least)) is not None:
                    return proof
        except Unproved as failure:
            failures.append(failure)
        except OutOfBudget:
            failures.append(Unproved(OUT_OF_TIME))
    return next((each for each in failures if isinstance(each, NotShown) and each.witness is not None), failures[0])


def _by_pieces(statement: ListStatement, formula: Expr, least: int) -> ListProof | None:
    try:
        pieces = pieces_of(statement, least)
        value = value_of_piece(statement, pieces, formula)
    except (Outside, RecursionError):
        return None
    try:
        return certify(statement, Corollary(_heap_proof(pieces.heap, value), formula, least))
    except Unproved as failure:
        raise Unproved(introduced(phrase("it is a sum of heaps, but for one heap "), str(failure))) from None


def _heap_proof(heap: Statement, value: Expr) -> Proof:
    """A heap that splits is likely to need a period, which the formula's own automaton would find dear."""
    work = current().work_left * (_QUICK_SHARE if heap.game.may_split else 0.5)
    if isinstance(direct := attempt(heap, FormulaClaim(value), work), Proof):
        return direct
    might_follow = direct.flaws is None and str(direct) != FORMULA_OUTSIDE and (heap.provable or heap.is_one_heap)
    if might_follow and isinstance(law := find_law(heap, proof_only=True), ProvedLaw):
        return law.proof
    raise direct


def _by_sweeps(statement: ListStatement, formula: Expr, least: int, general: Expr | None) -> ListProof:
    with within_the_method(phrase("the rule")):
        planner = Planner(statement, least)
    general = general or planner.in_own_names(formula)
    plan = Plan(general=None if general == formula else general, least=least)
    with within_the_method(phrase("the formula")):
        obligations = Obligations(statement, formula, plan)
    if (position := planner.breach(general)) is not None:
        place = part_text(position)
        raise OnlyOfOpenings(
            phrase("play reaches positions such as {position}, whose outcome the formula does not give", position=place)
        )
    with within_the_method():
        invariants = Invariants(statement)
        plan = plan._replace(strategies=planner.strategies(obligations, general), within=planner.within())
        for plans_left in reversed(range(_PLANS_TRIED)):
            try:
                invariants.settle(Obligations(statement, formula, plan).of_equation(invariants.of))
                break
            except NotShown as failure:
                if not plans_left or (mended := _mended(plan, failure, planner, obligations, general)) == plan:
                    raise
                plan = mended
    for measures, order in islice(planner.measures(), _MEASURES_TRIED):
        plan = plan._replace(measures=measures, order=order)
        with suppress(Unproved, OutOfWork), within_the_method(), current().share(current().work_left / 2):
            invariants.settle(Obligations(statement, formula, plan).of_termination())
            break
    else:
        raise NotShown(ENDS)
    return certify(statement, SweepClaim(formula, plan, tuple(invariants.found)))


def _mended(plan: Plan, failure: NotShown, planner: Planner, obligations: Obligations, general: Expr) -> Plan:
    """What was guessed from a few small positions may be why the proof fails."""
    if failure.what == STAYS:
        return plan._replace(within=None)
    if failure.what == WINS and failure.witness is not None and plan.strategies:
        planner.learn(failure.witness)
        return plan._replace(strategies=planner.strategies(obligations, general))
    return plan
