"""Finding the law of lists or words of any length: the first guess to pass a trial is kept, and proved if it can be."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from nimber.discovery.lists.examples import seems_symmetric
from nimber.discovery.lists.guess import Guess
from nimber.discovery.lists.stages import Stages
from nimber.discovery.lists.twins import MOST_PARAMETERS, ListTwin
from nimber.laws.list_wording import point_text
from nimber.laws.lists import CheckedList, ListFinding, ProvedList, Tested, UnknownList
from nimber.laws.trials.notes import draw_note, obstacle, untested
from nimber.laws.trials.pool import Drawn
from nimber.laws.trials.trial import Trial, quick_function
from nimber.model.budget import OutOfBudget, OutOfWork, current
from nimber.model.errors import InputError, LimitError, RuleError
from nimber.model.messages import joined_notes
from nimber.proof.list_statement import ListStatement
from nimber.proof.prover import Unproved
from nimber.rules.hoisting import evaluate_quickly
from nimber.solver.list_heaps import law_from_heap
from nimber.solver.list_lengths import proved_lengths
from nimber.solver.list_proofs import list_proof

_DEAREST_TO_TRUST = 12
_DEAREST_ON_SEARCH_ALONE = 17
"""A formula that costs more can fit every small position by chance, unless its equation is tested on large ones."""
_TWIN_SHARE = 0.4
_TWIN_FIRST, _TWIN_EARLY = 100, 12
"""The larger a constant of the rule, the less small positions show of the law, and the sooner the twin is tried."""


class _Untestable(Exception):
    """A guess has passed, but on too little to be called checked. The arguments are why, and the guess."""


def find_list_law(statement: ListStatement, *, with_lengths: bool = False) -> ListFinding:
    """It ends within the current budget, with the verdict `unknown` if need be. A proved law is kept with its game.

    `with_lengths`, a law that is only checked is also proved at as many fixed lengths as can be afforded.
    """
    laws, key = statement.game.laws, (statement.key, current().work_left)
    law: ListFinding = laws.get((statement.key, "supplied")) or laws.get(key) or _law(statement)
    if isinstance(law, ProvedList) and current().seconds_left > 0:
        laws[key] = law
    if isinstance(law, CheckedList) and with_lengths:
        lengths = proved_lengths(statement, law.shown.tree, law.least)
        if lengths.flaw is not None:
            place = point_text(statement, lengths.flaw)
            return UnknownList(
                statement, f"'{law.shown.text}' passes the tests, but is wrong at {place}, or one move on"
            )
        return replace(law, lengths=lengths.proved)
    return law


def _law(statement: ListStatement) -> ListFinding:
    trial, notes = Trial(statement), list[str]()
    of_heaps = cache(partial(law_from_heap, statement))
    try:
        if trial.constants and (law := of_heaps()) is not None:
            return law
        try:
            found = _found(trial, notes, of_heaps)
        except _Untestable as reason:
            notes.append(reason.args[0])
            found = _proved(statement, reason.args[1])[0] or of_heaps()
        if isinstance(found, ProvedList):
            return found
        if found is not None:
            guess, tested = found
            law, least, note = _proved(statement, guess)
            with suppress(OutOfBudget):
                law = law or of_heaps()
            return law or CheckedList(
                statement, statement.shown(guess.formula), tested, guess.kind, guess.reading, least, note
            )
    except Drawn as drawn:
        notes.append(draw_note(trial.pool, drawn.args[0]))
    except OutOfBudget as error:
        notes += [obstacle(trial.pool), str(error)]
    with current().overtime(1):
        small = tuple(trial.pool.whole_lengths())
        return UnknownList(statement, joined_notes(notes), small, seems_symmetric(trial.pool))


def _proved(statement: ListStatement, guess: Guess) -> tuple[ProvedList | None, int, str]:
    """The law if it is proved, the value that its parameters start from, and otherwise why it is not."""
    least = 1 if statement.parameters and not _holds_at_zero(statement, guess) else 0
    if isinstance(proof := list_proof(statement, guess.formula, least), Unproved):
        return None, least, str(proof)
    return ProvedList(proof, guess.kind, guess.reading), least, ""


def _found(
    trial: Trial, notes: list[str], of_heaps: Callable[[], ProvedList | None]
) -> tuple[Guess, Tested] | ProvedList | None:
    trial.start()
    if note := obstacle(trial.pool):
        notes.append(note)
        return of_heaps()
    stages = Stages(trial)
    attempts: list[Callable[[], tuple[Guess, Tested] | ProvedList | None]]
    attempts = [partial(_first_to_pass, trial, guesses) for guesses in (stages.early(), stages.late())]
    if trial.constants:
        largest = trial.constants[-1]
        attempts.insert(0 if largest > _TWIN_FIRST else 1 if largest > _TWIN_EARLY else 2, partial(_by_twin, trial))
    attempts.insert(1, of_heaps)
    for attempt in attempts:
        if (found := attempt()) is not None:
            return found
    notes.append(stages.note or "no formula, sum over pieces or automaton fits the positions that were searched")
    return None


def _first_to_pass(trial: Trial, guesses: Iterator[Guess]) -> tuple[Guess, Tested] | None:
    for guess in guesses:
        if (tested := _tested(trial, guess)) is None:
            continue
        if tested.is_weak and guess.cost > _DEAREST_ON_SEARCH_ALONE:
            raise _Untestable("only long formulas fit, and they cannot be tested beyond the positions searched", guess)
        if note := untested(trial, tested, guess.formula):
            raise _Untestable(note, guess)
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
    current().report("testing a guess")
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
        if not isinstance(general := _found(Trial(twin.statement), [], lambda: None), tuple):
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
