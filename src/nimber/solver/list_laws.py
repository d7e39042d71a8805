"""Finding the law of lists or words of any length: the first guess to pass a trial is kept, and proved if it can be."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple, TypeAlias

from nimber.discovery.lists.examples import seems_symmetric
from nimber.discovery.lists.guess import Guess
from nimber.discovery.lists.stages import Stages
from nimber.discovery.lists.twins import MOST_PARAMETERS, ListTwin
from nimber.laws.invariants import NotShown
from nimber.laws.list_wording import point_text
from nimber.laws.lists import CheckedList, ListFinding, ProvedList, Tested, UnknownList
from nimber.laws.trials.notes import draw_note, obstacle, untested
from nimber.laws.trials.pool import Drawn
from nimber.laws.trials.trial import Trial, quick_function
from nimber.model.budget import OutOfBudget, OutOfWork, current, within, work_to_share
from nimber.model.errors import InputError, LimitError, RuleError
from nimber.model.messages import joined_notes
from nimber.model.phrases import clauses, phrase, told
from nimber.proof.certify import ByPieces, ListProof
from nimber.proof.list_statement import ListStatement, Point
from nimber.proof.prover import Unproved
from nimber.proof.statement import Shown
from nimber.rules.hoisting import evaluate_quickly
from nimber.rules.list_family import ListFamily
from nimber.rules.tree import Expr, Num, Op
from nimber.solver.list_heaps import law_from_heap
from nimber.solver.list_lengths import proved_lengths
from nimber.solver.list_proofs import OnlyOfOpenings, list_proof
from nimber.solver.supplied import supplied_law

_DEAREST_TO_TRUST = 12
_DEAREST_ON_SEARCH_ALONE = 17
"""A formula that costs more can fit every small position by chance, unless its equation is tested on large ones."""
_TWIN_SHARE, _FIRST_HEAP_SHARE, _HEAP_SHARE = 0.4, 0.03, 0.15
_GENERAL_SHARE = 0.25
_TWIN_FIRST, _TWIN_EARLY = 100, 12
"""The larger a constant of the rule, the less small positions show of the law, and the sooner the twin is tried."""

_Found: TypeAlias = tuple[Guess, Tested] | ProvedList | None


class _Untestable(Exception):
    """A guess has passed, but on too little to be called checked. The argument says why."""


def find_list_law(statement: ListStatement, *, with_lengths: bool = False) -> ListFinding:
    """It ends within the current budget, with the verdict `unknown` if need be. A proved law is kept with its game.

    `with_lengths`, a law that is only checked is also proved at as many fixed lengths as can be afforded.
    """
    laws, key = statement.game.laws, (statement.key, current().work_left)
    law: ListFinding = supplied_law(statement) or laws.get(key) or _law(statement)
    if isinstance(law, ProvedList) and current().seconds_left > 0:
        laws[key] = law
    if isinstance(law, CheckedList | UnknownList) and statement.tree is None:
        others = (clause for clause in clauses(law.note) if clause != "the rule is an opaque function")
        law = replace(law, note=joined_notes([statement.game.opacity, *others]))
    if isinstance(law, CheckedList) and with_lengths:
        lengths = proved_lengths(statement, law.shown.tree, law.least)
        if lengths.flaw is not None:
            note = phrase(
                "'{formula}' passes the tests, but is wrong at {position}, or one move on",
                formula=law.shown.text,
                position=point_text(statement, lengths.flaw),
            )
            return UnknownList(statement, note)
        return replace(law, lengths=lengths.proved)
    return law


def _law(statement: ListStatement) -> ListFinding:
    trial, notes, prover = Trial(statement), list[str](), Prover(statement)
    try:
        law = prover.of_heaps if trial.constants else law_from_heap(statement, _FIRST_HEAP_SHARE)
        if law is not None and not _is_a_parity(law) and _has_member(trial):
            return law
        try:
            found = _found(trial, notes, prover)
        except _Untestable as reason:
            notes.append(str(reason))
            found = prover.of_heaps
        if isinstance(found, ProvedList):
            return found
        if found is not None:
            guess, tested = found
            law, least, note, _ = prover.of_guess(guess)
            shown = statement.shown(guess.formula)
            return law or CheckedList(statement, shown, tested, guess.kind, guess.reading, least, note)
    except Drawn as drawn:
        notes.append(draw_note(trial.pool, drawn.args[0]))
    except OutOfBudget as error:
        notes += [obstacle(trial.pool), told(error)]
    with current().overtime(1):
        small = tuple(trial.pool.whole_lengths())
        return UnknownList(statement, joined_notes(notes), small, seems_symmetric(trial.pool))


def _is_a_parity(law: ProvedList) -> bool:
    """An xor of remainders by 2 reads better as a sum, which the guessers find."""
    assert isinstance(law.proof.evidence, ByPieces)
    match law.proof.evidence.heap.shown:
        case Shown(_, Op("%", (_, Num(2)))):
            return True
    return False


def _has_member(trial: Trial) -> bool:
    """Any formula would be proved of no positions."""
    draws = trial.pool.draws
    return any(draws.member(length, 6) is not None for length in range(6))


class _Attempt(NamedTuple):
    """The `law` if it is proved, the value that its parameters start from, and otherwise why it is not."""

    law: ProvedList | None
    least: int
    note: str = ""
    witness: Point | None = None


class Prover:
    """It tries each proof once."""

    def __init__(self, statement: ListStatement) -> None:
        self._statement = statement
        self.attempts: dict[Expr, _Attempt] = {}

    @cached_property
    def of_heaps(self) -> ProvedList | None:
        return law_from_heap(self._statement, _HEAP_SHARE)

    @cached_property
    def _general(self) -> Expr | None:
        """The law of the game without `--start`, if that is proved."""
        game, law = self._statement.game, None
        if self._statement.family.opening is not None and game.rest is not None:
            whole = ListStatement(ListFamily(game), grundy=self._statement.grundy)
            with suppress(InputError):
                law = within(_GENERAL_SHARE * work_to_share(), partial(_first_proved, whole))
        return None if law is None else law.shown.tree

    def proof(self, formula: Expr, least: int) -> ListProof | Unproved:
        proof = list_proof(self._statement, formula, least)
        if isinstance(proof, OnlyOfOpenings) and self._general is not None:
            return list_proof(self._statement, formula, least, self._general)
        return proof

    def of_guess(self, guess: Guess) -> _Attempt:
        statement = self._statement
        if guess.formula not in self.attempts:
            least = 1 if statement.parameters and not _holds_at_zero(statement, guess) else 0
            if isinstance(proof := self.proof(guess.formula, least), Unproved):
                witness = proof.witness if isinstance(proof, NotShown) else None
                self.attempts[guess.formula] = _Attempt(None, least, str(proof), witness)
            else:
                self.attempts[guess.formula] = _Attempt(ProvedList(proof, guess.kind, guess.reading), least)
        return self.attempts[guess.formula]


def _first_proved(statement: ListStatement) -> ProvedList | None:
    """Only the first guess is tried, and it is not tested."""
    trial, prover = Trial(statement), Prover(statement)
    with suppress(Drawn):
        trial.start()
        if not obstacle(trial.pool) and (guess := next(Stages(trial).early(), None)) is not None:
            return prover.of_guess(guess).law
    return None


def _found(trial: Trial, notes: list[str], prover: Prover | None) -> _Found:
    def of_heaps() -> ProvedList | None:
        return None if prover is None else prover.of_heaps

    trial.start()
    if note := obstacle(trial.pool):
        notes.append(note)
        return of_heaps() if trial.pool.has_member else None
    stages = Stages(trial)
    attempts: list[Callable[[], _Found]]
    attempts = [partial(_first_to_pass, trial, guesses, prover) for guesses in (stages.early(), stages.late())]
    if trial.constants:
        largest = trial.constants[-1]
        attempts.insert(0 if largest > _TWIN_FIRST else 1 if largest > _TWIN_EARLY else 2, partial(_by_twin, trial))
    attempts.insert(1, of_heaps)
    for attempt in attempts:
        if (found := attempt()) is not None:
            return found
    notes.append(
        stages.note or phrase("no formula, sum over pieces or automaton fits the positions that were searched")
    )
    return None


def _first_to_pass(trial: Trial, guesses: Iterator[Guess], prover: Prover | None) -> _Found:
    """The first guess is often right, and then quicker to prove than to test. A failed proof says where to test."""
    for guess in guesses:
        is_first = prover is not None and not prover.attempts and guess.cost <= _DEAREST_TO_TRUST
        tested = None if is_first else _tested(trial, guess)
        if prover is not None and (is_first or tested is not None):
            attempt = prover.of_guess(guess)
            if attempt.law is not None:
                return attempt.law
            if trial.suspect(attempt.witness) or is_first:
                tested = _tested(trial, guess)
        if tested is None:
            continue
        if tested.is_weak and guess.cost > _DEAREST_ON_SEARCH_ALONE:
            raise _Untestable(phrase("only long formulas fit, and they cannot be tested beyond the positions searched"))
        if note := untested(trial, tested, guess.formula):
            raise _Untestable(note)
        return guess, tested
    return None


def _tested(trial: Trial, guess: Guess) -> Tested | None:
    statement, game = trial.statement, trial.statement.game
    try:
        shown = statement.shown(guess.formula)
    except (RuleError, LimitError):  # It is too long or too deep to be a formula of the language.
        return None
    part_value = None
    if guess.part_value is not None:
        names = (*game.unset, *game.names)
        part_value = evaluate_quickly(guess.part_value, names, game.rest, word=game.letters is not None)
    current().report(phrase("testing a guess"))
    formula = quick_function(statement, shown.tree)
    return trial.passed(formula, part_value, wary=guess.cost > _DEAREST_TO_TRUST)


def _by_twin(trial: Trial) -> tuple[Guess, Tested] | None:
    """A law that is found with small numbers in place of the rule's large ones, and then tested at the true ones."""
    statement = trial.statement
    if statement.tree is None or len(trial.constants) + len(statement.parameters) > MOST_PARAMETERS:
        return None
    twin = ListTwin(statement, statement.tree, trial.constants)
    # The twin's rule may fail, or draw, at small numbers where the game's own never is.
    with suppress(InputError, Drawn, OutOfWork, _Untestable), current().share(_TWIN_SHARE * current().work_left):
        if not isinstance(general := _found(Trial(twin.statement), [], None), tuple):
            return None
        guess = twin.guess(general[0])
        with current().overtime(current().seconds_left):
            tested = _tested(trial, guess)
        return None if tested is None else (guess, tested)
    return None


def _holds_at_zero(statement: ListStatement, guess: Guess) -> bool:
    """Laws are looked for with parameters from 1, since at 0 many rules have no move, or one that changes nothing."""
    with suppress(InputError, Drawn, OutOfBudget):
        trial = Trial(statement, least=0)
        trial.pool.add_small(0.1)
        trial.search_more(0.1)
        return next(trial.mistakes(quick_function(statement, guess.formula)), None) is None
    return False
