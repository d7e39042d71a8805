"""Reading tuples out of an automaton."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from nimber.model.budget import current
from nimber.proof.automaton import Array, Automaton, reachable, symbol_digits
from nimber.proof.deciding import automaton_of
from nimber.proof.logic import Member, all_of, at_most

_LARGEST = "=largest"


def values(automaton: Automaton, known: Mapping[str, int]) -> Iterator[int]:
    """The values of the one track that `known` lacks, rising. There must be a least one, or finitely many."""
    numeration = automaton.numeration
    given = [track for track in automaton.tracks if track in known]
    (wanted,) = (track for track in automaton.tracks if track not in known)
    table = automaton.over([*given, wanted]).reshape(len(automaton), -1, numeration.radix)
    word = automaton.word([known[track] for track in given])
    # The value may be longer than the known numbers. A finite set needs no more room than there are states.
    _, room = reachable(table[:, 0])
    word = [0] * max(room, min(len(automaton), 64)) + word
    alive, steps = [automaton.accepting], {}
    for symbol in reversed(word):
        current().tick(16)
        if (key := (alive[-1].tobytes(), symbol)) not in steps:
            steps[key] = np.asarray(alive[-1][table[:, symbol]].any(axis=1))
        alive.append(steps[key])
    alive.reverse()
    digits: list[int] = []
    pending = [(0, 0, 0)] if alive[0][0] else []
    while pending:
        place, state, digit = pending.pop()
        digits[max(place - 1, 0) :] = [digit]
        if place == len(word):
            yield numeration.value(digits)
            continue
        row = table[state, word[place]].tolist()
        pending += [(place + 1, row[d], d) for d in reversed(range(len(row))) if alive[place + 1][row[d]]]


class Solutions:
    """The tuples of an automaton that agree with given values on its first tracks, in dictionary order."""

    def __init__(self, automaton: Automaton, given: int) -> None:
        self._tracks = automaton.tracks
        self._stages = [automaton]
        for track in reversed(automaton.tracks[given + 1 :]):
            self._stages.insert(0, self._stages[0].exists([track]))
        self._given = given

    def of(self, numbers: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        if len(numbers) == len(self._tracks):
            if len(numbers) > self._given or self._stages[-1].accepts(numbers):
                yield numbers
            return
        stage = self._stages[len(numbers) - self._given]
        for value in values(stage, dict(zip(self._tracks, numbers, strict=False))):
            yield from self.of((*numbers, value))


def least(automaton: Automaton) -> tuple[int, ...] | None:
    """The tuple whose largest number is least; among those, the first in dictionary order."""
    bounds = [at_most({track: 1}, {_LARGEST: 1}) for track in automaton.tracks]
    bounded = automaton_of(all_of([Member(automaton, automaton.tracks), *bounds]), automaton.numeration)
    found = first(bounded.arranged((_LARGEST, *automaton.tracks)), room=0)
    return None if found is None else found[1:]


def first(automaton: Automaton, room: int | None = None) -> tuple[int, ...] | None:
    """The first tuple in dictionary order, among those at most `room` digits longer than the shortest.

    The default is enough for all tuples: no track needs more extra digits than there are states.
    """
    if automaton.empty:
        return None
    table, length, reached = automaton.table, 0, np.array([0])
    while not automaton.accepting[reached].any():
        length, reached = length + 1, np.unique(table[reached])
    length += len(automaton) * len(automaton.tracks) if room is None else room
    digits = symbol_digits(automaton.numeration.radix, len(automaton.tracks))
    allowed, numbers = [np.arange(len(digits))] * length, []
    for track in digits.T:
        alive = [automaton.accepting]
        for symbols in reversed(allowed):
            current().tick(table.size // 64)
            alive.append(np.asarray(alive[-1][table[:, symbols]].any(axis=1)))
        states, chosen = np.array([0]), []
        for place, symbols in enumerate(allowed):
            goes_on = alive[length - place - 1][table[states][:, symbols]].any(axis=0)
            chosen.append(int(track[symbols[goes_on]].min()))
            allowed[place] = symbols[track[symbols] == chosen[-1]]
            states = np.unique(table[states][:, allowed[place]])
        numbers.append(automaton.numeration.value(chosen))
    return tuple(numbers)


def digit_rows(automaton: Automaton, numbers: Array, length: int) -> Iterator[Array]:
    """The digits of an array of numbers, a place at a time from the highest."""
    for weight in [weight for _, weight in zip(range(length), automaton.numeration.weights(), strict=False)][::-1]:
        digit, numbers = np.divmod(numbers, weight)
        yield digit


def accepted(automaton: Automaton, columns: list[Array]) -> Array:
    """Whether each tuple is accepted. `columns` has an array for each track, and they broadcast together."""
    length = automaton.numeration.length(max(int(column.max(initial=0)) for column in columns))
    state: Array = np.zeros(np.broadcast_shapes(*(column.shape for column in columns)), np.int32)
    for digits in zip(*(digit_rows(automaton, column, length) for column in columns), strict=True):
        current().tick(state.size // 16)
        symbol = 0
        for digit in digits:
            symbol = symbol * automaton.numeration.radix + digit
        state = automaton.table[state, symbol]
    result: Array = automaton.accepting[state]
    return result
