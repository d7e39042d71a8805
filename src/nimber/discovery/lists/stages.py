"""The order in which the guessers for lists and words get their turns: cheap and plain laws first."""

from __future__ import annotations

from collections.abc import Iterator

from nimber.discovery.lists.automata import automaton_guesses
from nimber.discovery.lists.enumeration import Level
from nimber.discovery.lists.formulas import Synthesiser
from nimber.discovery.lists.guess import Guess
from nimber.discovery.lists.pieces import Pieces
from nimber.laws.trials.trial import Trial

_TINY, _SMALL, _LARGE = Level(2, 600, 3000), Level(4, 3000, 15_000), Level(6, 12_000, 80_000)
_MORE_SEARCHES = 1.0


class Stages:
    def __init__(self, trial: Trial) -> None:
        self._trial, self._pieces, self._synthesiser = trial, Pieces(trial.pool), Synthesiser(trial)

    @property
    def note(self) -> str:
        """What was seen on the way that may help a person."""
        return self._pieces.note

    def early(self) -> Iterator[Guess]:
        yield from self._synthesiser.guesses(_TINY, most=9, rounds=4)
        yield from self._synthesiser.guesses(_SMALL, most=12, rounds=4)
        yield from self._pieces.guesses()

    def late(self) -> Iterator[Guess]:
        trial, synthesiser = self._trial, self._synthesiser
        yield from synthesiser.guesses(_TINY, most=18, rounds=6)
        yield from synthesiser.guesses(_LARGE, most=14, rounds=3)
        yield from synthesiser.guesses(_SMALL, most=22, rounds=6)
        yield from automaton_guesses(trial.pool)
        trial.search_more(_MORE_SEARCHES)
        yield from synthesiser.guesses(_SMALL, most=32, rounds=5)
        yield from synthesiser.guesses(_LARGE, most=26, rounds=2)
