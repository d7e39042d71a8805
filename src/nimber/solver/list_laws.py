"""Finding the law of lists or words of any length: each guess goes through a trial, and the first to pass is kept."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from nimber.discovery.lists.examples import seems_symmetric
from nimber.discovery.lists.guess import Guess
from nimber.discovery.lists.stages import Stages
from nimber.discovery.lists.twins import MOST_PARAMETERS, ListTwin
from nimber.laws.lists import CheckedList, Tested, UnknownList
from nimber.laws.trials.notes import draw_note, obstacle, untested
from nimber.laws.trials.pool import Drawn
from nimber.laws.trials.trial import Trial
from nimber.model.budget import OutOfBudget, OutOfWork, current
from nimber.model.errors import InputError, LimitError, RuleError
from nimber.model.messages import joined_notes
from nimber.proof.list_statement import ListStatement
from nimber.rules.hoisting import evaluate_quickly

_DEAREST_TO_TRUST = 12
_DEAREST_ON_SEARCH_ALONE = 17
"""A formula that costs more can fit every small position by chance, unless its equation is tested on large ones."""
_TWIN_SHARE = 0.4
_TWIN_FIRST, _TWIN_EARLY = 100, 12
"""The larger a constant of the rule, the less small positions show of the law, and the sooner the twin is tried."""


class _Untestable(Exception):
    """A guess has passed, but on too little to be called checked. The argument says why."""


def find_list_law(statement: ListStatement) -> CheckedList | UnknownList:
    """It ends within the current budget, with the verdict `unknown` if need be."""
    trial, notes = Trial(statement), list[str]()
    try:
        found = _found(trial, notes)
        if found is not None:
            guess, tested = found
            least = 1 if statement.parameters and not _holds_at_zero(statement, guess) else 0
            return CheckedList(statement, statement.shown(guess.formula), tested, guess.kind, guess.reading, least)
    except Drawn as drawn:
        notes.append(draw_note(trial.pool, drawn.args[0]))
    except OutOfBudget as error:
        notes += [obstacle(trial.pool), str(error)]
    with current().overtime(1):
        small = tuple(trial.pool.whole_lengths())
        return UnknownList(statement, joined_notes(notes), small, seems_symmetric(trial.pool))


def _found(trial: Trial, notes: list[str]) -> tuple[Guess, Tested] | None:
    trial.start()
    if note := obstacle(trial.pool):
        notes.append(note)
        return None
    stages = Stages(trial)
    attempts = [partial(_first_to_pass, trial, guesses) for guesses in (stages.early(), stages.late())]
    if trial.constants:
        largest = trial.constants[-1]
        attempts.insert(0 if largest > _TWIN_FIRST else 1 if largest > _TWIN_EARLY else 2, partial(_by_twin, trial))
    try:
        for attempt in attempts:
            if (found := attempt()) is not None:
                return found
        notes.append(stages.note or "no formula, sum over pieces or automaton fits the positions that were searched")
    except _Untestable as reason:
        notes.append(str(reason))
    return None


def _first_to_pass(trial: Trial, guesses: Iterator[Guess]) -> tuple[Guess, Tested] | None:
    for guess in guesses:
        if (tested := _tested(trial, guess)) is None:
            continue
        if tested.is_weak and guess.cost > _DEAREST_ON_SEARCH_ALONE:
            raise _Untestable("only long formulas fit, and they cannot be tested beyond the positions searched")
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
    current().report("testing a guess")
    formula = statement.quick_function(shown.tree)
    return trial.passed(formula, part_value, wary=guess.cost > _DEAREST_TO_TRUST)


def _by_twin(trial: Trial) -> tuple[Guess, Tested] | None:
    """A law that is found with small numbers in place of the rule's large ones, and then tested at the true ones."""
    statement = trial.statement
    if statement.tree is None or len(trial.constants) + len(statement.parameters) > MOST_PARAMETERS:
        return None
    twin = ListTwin(statement, statement.tree, trial.constants)
    # The twin's rule may fail, or draw, at small numbers where the game's own never is.
    with suppress(InputError, Drawn, OutOfWork), current().share(_TWIN_SHARE * current().work_left):
        if (general := _found(Trial(twin.statement), [])) is None:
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
        return next(trial.mistakes(statement.quick_function(guess.formula)), None) is None
    return False
