"""The one door to `proved`. Only `certify` builds a `Proof` or a `ListProof`, and only they have that verdict.

Whatever finds a claim may be wrong, since nothing it says is believed. A formula is printed and parsed again before
it is checked, so that what is proved is the very text that is shown.
"""

from __future__ import annotations

from functools import cached_property
from typing import Final, NamedTuple, TypeAlias, overload

from nimber.model.budget import current, within
from nimber.model.errors import InputError, RuleError, told_reason
from nimber.model.phrases import joined, phrase, told
from nimber.proof.automaton import Automaton, TooLarge, from_table
from nimber.proof.claims import AutomatonClaim, ByAutomaton, ByPowers, ByZ3, Evidence, FormulaClaim, PeriodClaim
from nimber.proof.corollaries import check_same, derived_automaton, derived_formula
from nimber.proof.list_checker import BySweeps, SweepClaim, check_sweeps, within_the_method
from nimber.proof.list_statement import ListStatement
from nimber.proof.period_checker import check_period
from nimber.proof.pieces.formulas import value_of_piece
from nimber.proof.pieces.heaps import pieces_of
from nimber.proof.prover import TOO_LARGE, Prover, Unproved
from nimber.proof.quotient_checker import check_every_size, check_quotient
from nimber.proof.quotients import Quotient, QuotientClaim, SumStatement
from nimber.proof.renaming import Values, renamed
from nimber.proof.spellings import OTHER_POSITIONS, carried_evidence, check_lists, scope_of
from nimber.proof.statement import Shown, Statement
from nimber.rules.tree import Expr

OUT_OF_TIME = joined("; ", (phrase("the proof ran out of time"), phrase("--timeout gives more")))

_KEY = object()


class Proof:
    """`statement` is settled for every size. `evidence` is about that of `parts`, which may be this proof itself."""

    verdict: Final = "proved"

    def __init__(
        self, key: object, statement: Statement, evidence: Evidence, shown: Shown | None, parts: Proof | None
    ) -> None:
        if key is not _KEY:
            raise TypeError("only certify builds a proof")
        self.statement, self.evidence, self._shown, self.parts = statement, evidence, shown, parts or self
        self.original: Proof | None = None
        """The proof for another spelling, if the evidence was checked for that one and not for this."""

    @property
    def shown(self) -> Shown | None:
        if self._shown is None and self.parts is self:
            return self.evidence.shown
        return self._shown

    @cached_property
    def automaton(self) -> Automaton | None:
        """The law over the statement's tracks. For a family it is worked out when it is first needed."""
        of_parts = self.evidence.automaton
        return of_parts if of_parts is None or self.parts is self else derived_automaton(self.statement, of_parts)


class ByPieces(NamedTuple):
    """The position is a sum of heaps, and `heap` proves the value of one."""

    heap: Proof
    least: int


class BySpelling(NamedTuple):
    """The rule is that of `premise` in other names, with `values` for its parameters."""

    premise: ListProof
    values: Values


class ListProof:
    """`statement` is settled for every length and size, by the formula that is `shown`."""

    verdict: Final = "proved"

    def __init__(
        self, key: object, statement: ListStatement, evidence: BySweeps | ByPieces | BySpelling, shown: Shown
    ) -> None:
        if key is not _KEY:
            raise TypeError("only certify builds a proof")
        self.statement, self.evidence, self.shown = statement, evidence, shown

    @property
    def least(self) -> int:
        """The value that the symbolic parameters start from."""
        if isinstance(evidence := self.evidence, BySpelling):
            return evidence.premise.least
        return evidence.least if isinstance(evidence, ByPieces) else evidence.plan.least


class Corollary(NamedTuple):
    """The claim that the law follows from `premise`, which proves the statement itself, its `base`, or one piece.

    `formula` says the same as that law. Without one, the premise's own is carried over. For pieces it must be given,
    and the symbolic parameters start from `least`.
    """

    premise: Proof
    formula: Expr | None = None
    least: int = 0


class Respelling(NamedTuple):
    """The claim that the game is that of `premise`, with `values` for its parameters, and so has the same law.

    The premise is proved by its own evidence, and not from its parts.
    """

    premise: Proof | ListProof
    values: Values


Claim: TypeAlias = FormulaClaim | AutomatonClaim | PeriodClaim | QuotientClaim | Corollary | Respelling


@overload
def certify(statement: Statement, claim: Claim) -> Proof: ...
@overload
def certify(statement: ListStatement, claim: SweepClaim | Corollary | Respelling) -> ListProof: ...
@overload
def certify(statement: SumStatement, claim: QuotientClaim) -> Quotient: ...
def certify(
    statement: Statement | ListStatement | SumStatement, claim: Claim | SweepClaim
) -> Proof | ListProof | Quotient:
    """Raises `Unproved` with the reason, or `OutOfBudget`. The sums of some parts are no statement about every size."""
    if isinstance(statement, SumStatement):
        if not isinstance(claim, QuotientClaim):
            raise Unproved(phrase("only a quotient decides sums of any number of parts"))
        return check_quotient(statement, claim)
    if isinstance(statement, ListStatement):
        return _of_every_length(statement, claim)
    evidence: Evidence
    match claim:
        case SweepClaim():
            raise Unproved(phrase("a sweep is about lists or words of any length"))
        case FormulaClaim():
            evidence = _check_formula(statement, claim)
        case AutomatonClaim():
            evidence = _check_automaton(statement, claim)
        case PeriodClaim():
            evidence = check_period(statement, claim)
        case QuotientClaim():
            evidence = check_every_size(statement, claim)
        case Corollary():
            return _follows(statement, claim)
        case Respelling():
            return _respelled(statement, claim)
    return Proof(_KEY, statement, evidence, None, None)


def attempt(statement: Statement, claim: Claim, seconds: float) -> Proof | Unproved:
    """`certify`, with a share of the work."""
    current().report(phrase("proving"))
    try:
        return within(seconds, lambda: certify(statement, claim)) or Unproved(OUT_OF_TIME)
    except Unproved as failure:
        return failure


def _prover(statement: Statement) -> Prover:
    if statement.prover is None:
        raise Unproved(statement.obstacle)
    return statement.prover


def _shown(statement: Statement | ListStatement, formula: Expr) -> Shown:
    try:
        return statement.shown(formula)
    except RuleError as error:
        fault = phrase("{reason} (column {column})", reason=told_reason(error), column=error.column)
    except InputError as error:
        fault = told(error)
    raise Unproved(phrase("the formula cannot be read back: {fault}", fault=fault))


def _check_formula(statement: Statement, claim: FormulaClaim) -> Evidence:
    shown = _shown(statement, claim.formula)
    if (powers := _prover(statement).check_count(shown.tree)) is not None:
        return ByPowers(powers, shown)
    automaton = _prover(statement).check_formula(shown.tree, by_z3=claim.by_z3)
    return ByZ3(shown) if automaton is None else ByAutomaton(automaton, shown)


def _check_automaton(statement: Statement, claim: AutomatonClaim) -> Evidence:
    given = claim.automaton
    if given.tracks != statement.tracks:
        raise Unproved(phrase("the automaton does not read the numbers of a position"))
    try:  # The checker relies on the invariants of an automaton, which a guess need not keep.
        automaton = from_table(given.numeration, given.tracks, given.table, given.accepting)
    except TooLarge:
        raise Unproved(TOO_LARGE) from None
    _prover(statement).check_automaton(automaton)
    return ByAutomaton(automaton)


def _of_every_length(statement: ListStatement, claim: Claim | SweepClaim) -> ListProof:
    if isinstance(claim, Respelling):
        return _respelled_list(statement, claim)
    if not isinstance(claim, SweepClaim | Corollary) or claim.formula is None:
        raise Unproved(phrase("such a claim is about a fixed few numbers"))
    shown = _shown(statement, claim.formula)
    if isinstance(claim, SweepClaim):
        return ListProof(_KEY, statement, check_sweeps(statement, shown.tree, claim), shown)
    with within_the_method():
        pieces = pieces_of(statement, claim.least)
        value = value_of_piece(statement, pieces, shown.tree)
    return ListProof(
        _KEY, statement, ByPieces(_follows(pieces.heap, Corollary(claim.premise, value)), claim.least), shown
    )


def _respelled(statement: Statement, claim: Respelling) -> Proof:
    premise, values = claim.premise, dict(claim.values)
    if not isinstance(premise, Proof) or premise.parts is not premise:
        raise Unproved(OTHER_POSITIONS)
    scope = scope_of(statement, premise.statement, values)
    shown = None if premise.shown is None else _shown(statement, renamed(premise.shown.tree, scope))
    evidence = carried_evidence(statement, premise.statement, values, premise.evidence, shown)
    carried = Proof(_KEY, statement, evidence, shown, None)
    carried.original = premise.original or premise
    return carried


def _respelled_list(statement: ListStatement, claim: Respelling) -> ListProof:
    premise, values = claim.premise, dict(claim.values)
    if not isinstance(premise, ListProof) or not isinstance(premise.evidence, BySweeps):
        raise Unproved(OTHER_POSITIONS)
    check_lists(statement, premise.statement, values, premise.least)
    shown = _shown(statement, renamed(premise.shown.tree, scope_of(statement, premise.statement, values)))
    return ListProof(_KEY, statement, BySpelling(premise, values), shown)


def _follows(statement: Statement, claim: Corollary) -> Proof:
    premise = claim.premise
    if premise.statement.key == statement.key:
        proof = premise
    elif statement.base is not None and premise.statement.key == statement.base.key and premise.parts is premise:
        derived = None if premise.shown is None else _shown(statement, derived_formula(statement, premise.shown.tree))
        proof = Proof(_KEY, statement, premise.evidence, derived, premise)
    else:
        raise Unproved(OTHER_POSITIONS)
    if claim.formula is None:
        return proof
    shown = _shown(statement, claim.formula)
    if proof.shown is not None and (shown.text == proof.shown.text or shown.tree == proof.shown.tree):
        return proof
    if proof.automaton is None:
        raise Unproved(phrase("the proved law has no automaton to compare the formula with"))
    check_same(statement, shown.tree, proof.automaton)
    restated = Proof(_KEY, statement, proof.evidence, shown, None if proof.parts is proof else proof.parts)
    restated.automaton, restated.original = proof.automaton, proof.original
    return restated
