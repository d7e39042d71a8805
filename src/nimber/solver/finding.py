"""Finding the law of a statement, once for each game. Whatever needs a law asks `find_law`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import NamedTuple, TypeAlias

from nimber.catalog.entry import Theorem
from nimber.discovery.guessing import Guessing
from nimber.discovery.naming import named_for_family
from nimber.discovery.opening_laws import glance_at_openings, law_of_openings
from nimber.discovery.periods import PeriodFinder
from nimber.discovery.quotients.finder import QuotientFinder
from nimber.discovery.symbolic import LARGE, twins
from nimber.discovery.tables import MOST_CELLS, has_openings
from nimber.laws.kinds import law_of
from nimber.laws.law import Checked, Finding, ProvedLaw, Unknown
from nimber.model.budget import OutOfBudget, OutOfTime, OutOfWork, current
from nimber.model.errors import InputError
from nimber.model.game import Parts, Ruleset
from nimber.model.messages import joined_notes
from nimber.model.notes import introduced
from nimber.model.oracle import Declined
from nimber.model.phrases import phrase, told
from nimber.proof.automaton import TooLarge
from nimber.proof.certify import Claim, Corollary, Proof, certify
from nimber.proof.claims import AutomatonClaim, FormulaClaim
from nimber.proof.prover import Unproved
from nimber.proof.quotient_checker import ByQuotient
from nimber.proof.shapes import shape_of
from nimber.proof.statement import Statement
from nimber.rules.constants import constants
from nimber.rules.evaluator import tree_of
from nimber.rules.family import Family
from nimber.solver.supplied import supplied_law, supplied_quotient

_MOST_COORDINATES = 6
_PERIODS_TO_SEE = 8
_SECONDS_TO_WRITE, _SECONDS_FOR_A_LATE_QUOTIENT = 3.0, 5.0

Result: TypeAlias = Proof | Checked | Unknown | None


class Strategy(NamedTuple):
    """`search` takes a statement, and whether only a proof is of use. It has `share` of the work, unless it is last."""

    applies: Callable[[Statement], bool]
    search: Callable[[Statement, bool], Result]
    share: float


def _parts(statement: Statement) -> Statement:
    return statement.base or statement


# A catalogue's theorem


def _catalogue_formula(statement: Statement) -> str | None:
    parts = _parts(statement)
    theorems = [oracle for oracle in parts.game.oracles if isinstance(oracle, Theorem)]
    if not theorems or not parts.family.plain or parts.game.misere:
        return None
    return theorems[0].grundy_formula if parts.grundy else theorems[0].losing_formula


def _by_catalogue(statement: Statement, proof_only: bool) -> Result:
    parts = _parts(statement)
    formula = parts.family.read_formula(_catalogue_formula(statement) or "")
    if proof_only and not parts.provable:
        return None
    return Guessing(parts, proof_only=proof_only, hint=formula).run()


# A period of one heap


def _has_window(statement: Statement, *, splits: bool) -> bool:
    if statement.base is None or not statement.base.is_one_heap:
        return False
    if (shape := shape_of(statement.game)) is None or shape.splits != splits:
        return False
    return shape.window is not None if splits else shape.reach is not None


def _by_period(statement: Statement, proof_only: bool) -> Result:
    heap = statement if statement.is_one_heap else _parts(statement)
    finding = PeriodFinder(heap).run()
    if finding.proof is None:
        how_far = phrase("the first {count:,} heaps prove no period: ", count=finding.heaps)
        return Unknown(statement, introduced(how_far, finding.note), cut_short=finding.cut_short)
    if not proof_only:
        with suppress(OutOfBudget), current().overtime(max(current().seconds_left, _SECONDS_TO_WRITE)):
            _ = finding.proof.shown, finding.proof.automaton
    return finding.proof


# A quotient whose heaps have a period


def may_have_a_periodic_quotient(game: Ruleset) -> bool:
    if game.algebra.has_grundy or game.unset:
        return False
    return (shape := shape_of(game)) is not None and shape.window is not None


def needs_a_quotient(game: Ruleset) -> bool:
    """Whether even a lone heap leads to sums that do not add, so that no other law could be proved."""
    return may_have_a_periodic_quotient(game) and (shape := shape_of(game)) is not None and shape.splits


def _has_sums_of_whole_heaps(statement: Statement) -> bool:
    if not may_have_a_periodic_quotient(statement.game) or needs_a_quotient(statement.game):
        return False
    return statement.base is None or not statement.base.is_one_heap


def by_quotient(statement: Statement, proof_only: bool = True, *, heaps: int | None = None) -> Proof | Unknown:
    """For a game that `may_have_a_periodic_quotient`. It looks at no more than so many `heaps`."""
    if (supplied := supplied_quotient(statement.game)) is not None and supplied.periodic is not None:
        return certify(statement, supplied.claim)
    finder = QuotientFinder(statement.game)
    try:
        finder.take_heaps(inf if heaps is None else heaps - 1)
        finder.look_for_a_period()
        if finder.period is not None:
            return certify(statement, finder.claim())
        note = phrase("the elements of the first {count:,} heaps prove no period", count=finder.count)
        return Unknown(statement, note)
    except Unproved as failure:
        return Unknown(statement, phrase("the quotient that was found fails the checker: {failure}", failure=failure))
    except OutOfTime:
        raise
    except OutOfBudget as error:
        how_far = finder.whereabouts or phrase("the first {count:,} heaps prove no period", count=finder.count)
        note = introduced(phrase("no quotient was found: {how_far}: ", how_far=how_far), told(error))
        return Unknown(statement, note, cut_short=True)


def _by_small_quotient(statement: Statement, proof_only: bool) -> Result:
    """A quotient may be infinite, so it does not get all the work even when it is the last strategy."""
    with current().share(_SECONDS_FOR_A_LATE_QUOTIENT):
        found = by_quotient(statement)
    return found if isinstance(found, Proof) else None


# The same game with small numbers


def _has_large_number(statement: Statement, *, beyond_tables: bool) -> bool:
    if statement.tree is None or not (parts := _parts(statement)).provable:
        return False
    largest = max(constants(statement.tree.rule), default=0)
    return largest > LARGE and ((_PERIODS_TO_SEE * largest) ** len(parts.names) > MOST_CELLS) == beyond_tables


def _by_smaller_numbers(statement: Statement, proof_only: bool) -> Result:
    parts = _parts(statement)
    for twin in twins(parts):
        # The twin's rule may fail at small numbers, where the game's own never is.
        with suppress(Unproved, InputError, TooLarge, OutOfWork), current().share(current().work_left / 2):
            general = Guessing(twin.statement, proof_only=proof_only).run()
            claim: Claim
            if general.shown is not None:
                claim = FormulaClaim(twin.formula(general.shown.tree))
            elif isinstance(general, Proof) and general.automaton is not None:
                claim = AutomatonClaim(twin.automaton(general.automaton))
            else:
                continue
            return certify(parts, claim)
    return None


# Guessing from tables


def _by_guessing(statement: Statement, proof_only: bool) -> Result:
    if proof_only and not statement.provable:
        return None
    if has_openings(statement):
        return law_of_openings(statement)
    return Guessing(statement, proof_only=proof_only).run()


def _by_guessing_parts(statement: Statement, proof_only: bool) -> Result:
    return _by_guessing(_parts(statement), proof_only)


def _has_provable_parts(statement: Statement) -> bool:
    return _parts(statement) is not statement and _parts(statement).provable


STRATEGIES = (
    Strategy(lambda statement: needs_a_quotient(statement.game), by_quotient, 0.3),
    Strategy(lambda statement: _catalogue_formula(statement) is not None, _by_catalogue, 0.25),
    Strategy(lambda statement: _has_window(statement, splits=True), _by_period, 0.5),
    Strategy(lambda statement: _has_large_number(statement, beyond_tables=True), _by_smaller_numbers, 0.3),
    Strategy(_has_provable_parts, _by_guessing_parts, 0.5),
    Strategy(lambda statement: True, _by_guessing, 0.7),
    Strategy(_has_sums_of_whole_heaps, _by_small_quotient, 0.2),
    Strategy(lambda statement: _has_window(statement, splits=False), _by_period, 0.3),
    Strategy(lambda statement: _has_large_number(statement, beyond_tables=False), _by_smaller_numbers, 0.3),
    Strategy(lambda statement: _has_window(statement, splits=True), _by_period, 1),  # It goes on with its values.
)


def find_law(statement: Statement, *, proof_only: bool = False) -> Finding:
    """It ends within the current budget, with the verdict `unknown` if need be. A proved law is kept with its game.

    With `proof_only`, no work goes into a formula that is shorter, or that is only checked.
    """
    budget = current()
    # How short a formula is found depends on the budget, and the same question must get the same answer.
    key = statement.key, "proof only" if proof_only else budget.work_left
    law: Finding = supplied_law(statement) or statement.game.laws.get(key) or _found(statement, proof_only)
    if isinstance(law, ProvedLaw) and budget.seconds_left > 0:
        statement.game.laws[key] = law
    if isinstance(law, Checked | Unknown) and statement.tree is None:
        return replace(law, note=joined_notes([statement.game.opacity, law.note]))
    return law


def proved_law(statement: Statement | None) -> ProvedLaw:
    """For those who have other methods to fall back on. Raises `Declined`, with what was tried."""
    if statement is None:
        raise Declined
    try:
        law = find_law(statement, proof_only=True)
    except InputError as error:  # The rule fails somewhere in a table, which the question may never reach.
        raise Declined from error
    if isinstance(law, Checked):
        fits = phrase("the law '{formula}' fits small positions, but is not proved: ", formula=law.shown.text)
        raise Declined(introduced(fits, law.note))
    if isinstance(law, Unknown):
        raise Declined(introduced(phrase("no law was proved: "), law.note))
    return law


def _found(statement: Statement, proof_only: bool) -> Finding:
    checked: Checked | None = None
    failures: list[Unknown] = []
    try:
        if (of_parts := supplied_law(_parts(statement))) is not None:
            return law_of(_carried_over(statement, of_parts.proof, proof_only))
        for strategy, share in _shares(statement):
            with current().share(share):
                result = _tried(strategy, statement, proof_only or checked is not None)
            if isinstance(result, Proof):
                return law_of(_carried_over(statement, result, proof_only))
            if isinstance(result, Checked) and result.statement is statement:
                checked = checked or result
            elif isinstance(result, Unknown):
                failures.append(result)
            current().check()
    except OutOfBudget as error:
        if not (failures and failures[-1].cut_short):  # Otherwise the strategy has said so, and how far it got.
            failures.append(Unknown(statement, told(error), cut_short=True))
    finding = _short_of_proof(statement, checked, failures)
    if isinstance(finding, Unknown) and finding.table is None and has_openings(statement) and not proof_only:
        seen = glance_at_openings(statement)
        return replace(seen, note=joined_notes([seen.note, finding.note])) if seen.openings else finding
    return finding


def _shares(statement: Statement) -> Iterator[tuple[Strategy, float]]:
    *others, last = [strategy for strategy in STRATEGIES if strategy.applies(statement)]
    for strategy in others:
        yield strategy, strategy.share * current().work_left
    yield last, inf


def _tried(strategy: Strategy, statement: Statement, proof_only: bool) -> Result:
    try:
        return strategy.search(statement, proof_only)
    except OutOfWork as error:
        return Unknown(statement, told(error), cut_short=True)


def _carried_over(statement: Statement, proof: Proof, proof_only: bool) -> Proof:
    """The proof of `statement`, from one of it or of its parts."""
    if proof.statement is statement:
        has_no_formula_yet = isinstance(proof.evidence, ByQuotient) and statement.family.opening is not None
        return named_for_family(proof) if has_no_formula_yet and not proof_only and proof.automaton else proof
    proof = certify(statement, Corollary(proof))
    if proof_only or (proof.shown is not None and statement.family.heaps is not None):
        return proof
    return named_for_family(proof)


def _short_of_proof(statement: Statement, checked: Checked | None, failures: list[Unknown]) -> Checked | Unknown:
    """What the statement's own tables gave, and besides that, the last search that the budget cut short."""
    cut_short = [each.note for each in failures if each.cut_short]
    if checked is not None:
        return replace(checked, note=joined_notes([checked.note, *cut_short[-1:]]))
    own = next((each for each in failures if each.statement is statement and each.table is not None), None)
    if own is not None:
        return replace(own, note=joined_notes([own.note, *cut_short[-1:]]), cut_short=bool(cut_short))
    notes = cut_short or [each.note for each in failures] or [statement.obstacle]
    return Unknown(statement, notes[-1], cut_short=bool(cut_short))


def statement_for(game: Ruleset, parts: Parts, *, grundy: bool) -> Statement | None:
    """The statement whose law answers for `parts`: that of one part, or of heaps together if they do not add."""
    numbers = [x for part in parts for x in part]
    if not 0 < len(numbers) <= _MOST_COORDINATES or not all(type(x) is int for x in numbers):
        return None
    if tree_of(game) is None or game.on is not None or (grundy and not game.algebra.has_grundy):
        return None
    if len(parts) == 1:
        return Statement(Family(game, arity=len(numbers)), grundy=grundy).base
    if game.one_coordinate and not game.algebra.adds:
        return Statement(Family(game, heaps=len(parts)), grundy=False).base
    return None
