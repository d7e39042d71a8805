"""Finite automata that read the digits of several numbers together, and the logic on them.

Every automaton here keeps two invariants: it accepts only valid digit strings, and zeros in front make no
difference to it. So it stands for a set of tuples of natural numbers. A *loose* one may accept invalid strings
too, and is only ever a part for `antichains.projection`.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from operator import sub
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from nimber.model.budget import current
from nimber.proof.numeration import Numeration
from nimber.proof.subsets import determinised

State = TypeVar("State", bound=Hashable)
Array = NDArray[Any]

MAX_STATES = 60_000
MAX_ENTRIES = 1 << 25


class TooLarge(Exception):
    """An automaton passed the cap on its size. That decides nothing."""


def _admit(states: int, symbols: int) -> None:
    current().tick(64)
    if states > MAX_STATES or states * symbols > MAX_ENTRIES:
        raise TooLarge


@lru_cache(maxsize=256)
def symbol_digits(radix: int, tracks: int) -> Array:
    """Row s holds the digit of each track in symbol s. The first track is the most significant."""
    _admit(64, radix**tracks)
    return np.indices((radix,) * tracks).reshape(tracks, radix**tracks).T


@lru_cache(maxsize=4096)
def _reading(radix: int, tracks: int, chosen: tuple[int, ...]) -> Array:
    """For each symbol, the symbol that the `chosen` tracks alone spell."""
    places = radix ** np.arange(len(chosen) - 1, -1, -1)
    reading: Array = symbol_digits(radix, tracks)[:, list(chosen)] @ places
    return reading


class Automaton:
    """Deterministic and complete. It starts in state 0, and `table[state, symbol]` is the next state."""

    __slots__ = ("accepting", "numeration", "table", "tracks")

    def __init__(self, numeration: Numeration, tracks: Sequence[str], table: Array, accepting: Array) -> None:
        self.numeration, self.tracks, self.table, self.accepting = numeration, tuple(tracks), table, accepting

    def __len__(self) -> int:
        return len(self.table)

    @property
    def empty(self) -> bool:
        return not self.accepting.any()

    def word(self, numbers: Sequence[int], length: int = 0) -> list[int]:
        """The symbols that spell one number on each track."""
        length = max(length, self.numeration.length(max(numbers, default=0)))
        symbols = [0] * length
        for number in numbers:
            digits = self.numeration.digits(number, length)
            symbols = [symbol * self.numeration.radix + digit for symbol, digit in zip(symbols, digits, strict=True)]
        return symbols

    def accepts(self, numbers: Sequence[int]) -> bool:
        state, step = 0, self.table.item
        for symbol in self.word(numbers):
            state = step(state, symbol)
        return bool(self.accepting[state])

    def dead(self) -> int:
        """The state from which nothing is accepted, or -1. A minimal automaton has at most one."""
        found = np.flatnonzero((self.table == np.arange(len(self))[:, None]).all(axis=1) & ~self.accepting)
        return int(found[0]) if len(found) else -1

    def over(self, tracks: Sequence[str]) -> Array:
        """The table for the symbols of `tracks`, among which are all of this automaton's."""
        chosen = tuple(map(tracks.index, self.tracks))
        _admit(len(self), self.numeration.radix ** len(tracks))
        return self.table[:, _reading(self.numeration.radix, len(tracks), chosen)]

    def renamed(self, names: Sequence[str]) -> Automaton:
        return Automaton(self.numeration, names, self.table, self.accepting)

    def arranged(self, tracks: Sequence[str]) -> Automaton:
        """The same set over exactly `tracks`, in that order. A new track may hold any number."""
        whole = self if set(tracks) <= set(self.tracks) else self & everything(self.numeration, tuple(tracks))
        return Automaton(self.numeration, tracks, whole.over(tracks), whole.accepting)

    def __and__(self, other: Automaton) -> Automaton:
        return _product(self, other, np.logical_and)

    def __or__(self, other: Automaton) -> Automaton:
        tracks = tuple(dict.fromkeys(self.tracks + other.tracks))
        return _product(self.arranged(tracks), other.arranged(tracks), np.logical_or)

    def __xor__(self, other: Automaton) -> Automaton:
        tracks = tuple(dict.fromkeys(self.tracks + other.tracks))
        return _product(self.arranged(tracks), other.arranged(tracks), np.logical_xor)

    def __invert__(self) -> Automaton:
        flipped = Automaton(self.numeration, self.tracks, self.table, ~self.accepting)
        return flipped if self.numeration.is_base else flipped & everything(self.numeration, self.tracks)

    def exists(self, gone: Iterable[str]) -> Automaton:
        """The set with the tracks `gone` projected away, by the subset construction."""
        dropped = [track for track in self.tracks if track in set(gone)]
        if not dropped:
            return self
        kept = [track for track in self.tracks if track not in dropped]
        symbols = self.numeration.radix ** len(kept)
        options = self.over(kept + dropped).reshape(len(self), symbols, -1)
        # The dropped numbers may be longer than the others, so any state behind zeros can be the first.
        start = reachable(options[:, 0])[0]
        table, accepting = determinised(options, self.accepting, start, self.dead(), _admit)
        return Automaton(self.numeration, kept, table, accepting).minimal()

    def minimal(self) -> Automaton:
        """Moore's refinement, on an automaton whose every state can be reached."""
        table, classes, count = self.table, self.accepting.astype(np.int32), 0
        rows = np.empty((len(table), table.shape[1] + 1), np.int32)
        while True:
            current().tick(64 + rows.size // 64)
            rows[:, 0], rows[:, 1:] = classes, classes[table]
            numbers: dict[bytes, int] = {}
            keys = rows.view(f"V{rows.shape[1] * 4}").reshape(-1).tolist()
            classes = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int32)
            if len(numbers) in (count, len(table)):
                break
            count = len(numbers)
        chosen = np.empty(len(numbers), np.int32)
        chosen[classes] = np.arange(len(table))
        return Automaton(self.numeration, self.tracks, classes[table[chosen]], self.accepting[chosen])


def reachable(successors: Array) -> tuple[set[int], int]:
    """The states that state 0 leads to, if each row lists where its state may go; and the steps to the farthest."""
    states, steps = {0}, 0
    while (wider := states.union(successors[list(states)].reshape(-1).tolist())) != states:
        states, steps = wider, steps + 1
    return states, steps


def explore(
    numeration: Numeration,
    tracks: Sequence[str],
    start: State,
    step: Callable[[State, Any], State],
    accepts: Callable[[State], Any],
    inputs: Sequence[Hashable] | None = None,
    *,
    loose: bool = False,
) -> Automaton:
    """The automaton of a function on states, kept to valid digits unless it is `loose`.

    `step` is given the tuple of digits of a symbol, or else that symbol's item of `inputs`.
    """
    if inputs is None:
        inputs = list(map(tuple, symbol_digits(numeration.radix, len(tracks)).tolist()))
    kinds = {kind: index for index, kind in enumerate(dict.fromkeys(inputs))}
    numbers, states, rows = {start: 0}, [start], []
    for state in states:
        _admit(len(states), len(inputs))
        row = []
        for kind in kinds:
            if (following := step(state, kind)) not in numbers:
                numbers[following] = len(states)
                states.append(following)
            row.append(numbers[following])
        rows.append(row)
    small = Automaton(numeration, (), np.array(rows, np.int32), np.array([bool(accepts(s)) for s in states])).minimal()
    found = Automaton(numeration, tracks, small.table[:, [kinds[kind] for kind in inputs]], small.accepting)
    return found if loose or numeration.is_base else found & everything(numeration, found.tracks)


def everything(numeration: Numeration, tracks: tuple[str, ...]) -> Automaton:
    """All tuples: the valid digit strings."""
    return _valid(numeration, len(tracks)).renamed(tracks)


@lru_cache(maxsize=256)
def _valid(numeration: Numeration, count: int) -> Automaton:
    tracks = tuple(map(str, range(count)))
    if numeration.is_base or not tracks:
        symbols = len(symbol_digits(numeration.radix, count))
        return Automaton(numeration, tracks, np.zeros((1, symbols), np.int32), np.array([True]))
    if count > 1:
        return _valid(numeration, count - 1) & everything(numeration, tracks[-1:])
    return _greedy(numeration)


def _greedy(numeration: Numeration) -> Automaton:
    """Digits are greedy if every suffix is worth less than the weight of the place before it.

    For each suffix, a state holds its value less that weight, as `Numeration.after` keeps values. The shortest
    suffix that fails has greedy digits to come, which add less than a weight, so one that lacks as much is dropped.
    """
    Excesses = frozenset[tuple[int, ...]]
    empty_suffix = tuple(-weight for weight in numeration.start)

    def step(excesses: Excesses | None, digits: tuple[int]) -> Excesses | None:
        if excesses is None:
            return None
        current().tick(4 * len(excesses))
        longer = [numeration.after(excess, digits[0]) for excess in (*excesses, empty_suffix)]
        if any(min(numeration.bounds(excess)) >= 0 for excess in longer):
            return None
        return frozenset(excess for excess in longer if min(numeration.bounds([*map(sub, empty_suffix, excess)])) < 0)

    def accepts(excesses: Excesses | None) -> bool:
        return excesses is not None and all(excess[0] < 0 for excess in excesses)

    start: Excesses | None = frozenset()
    return explore(numeration, ("0",), start, step, accepts, loose=True)


def _product(left: Automaton, right: Automaton, join: np.ufunc) -> Automaton:
    tracks = tuple(dict.fromkeys(left.tracks + right.tracks))
    ours, theirs, width = left.over(tracks).astype(np.int64), right.over(tracks).astype(np.int64), len(right)
    doomed = len(left) * width
    if doomed > 8 * MAX_ENTRIES:
        raise TooLarge
    ours *= width
    if join is np.logical_and:  # Every pair with a dead half is one state.
        ours[ours == left.dead() * width] = doomed
        theirs[theirs == right.dead()] = doomed
    numbers = np.zeros(doomed + 1, np.int32)  # From 1; 0 is a pair not met yet.
    numbers[doomed], numbers[0] = -1, 1
    layers, rows, count = [np.zeros(1, np.int64)], [], 1
    while len(layers[-1]):
        _admit(count, ours.shape[1])
        first, second = np.divmod(layers[-1], width)
        pairs = np.minimum(ours[first] + theirs[second], doomed)
        fresh = np.array(sorted(set(pairs[numbers[pairs] == 0].tolist())), np.int64)
        numbers[fresh] = np.arange(count + 1, count + 1 + len(fresh))
        count += len(fresh)
        layers.append(fresh)
        rows.append(numbers[pairs])
    first, second = np.divmod(np.concatenate(layers), width)
    table, accepting = np.concatenate(rows) - 1, join(left.accepting[first], right.accepting[second])
    if (table < 0).any():
        table = np.vstack([np.where(table < 0, count, table), np.full(table.shape[1], count)]).astype(np.int32)
        accepting = np.append(accepting, False)
    return Automaton(left.numeration, tracks, table, accepting).minimal()


def from_table(numeration: Numeration, tracks: Sequence[str], table: Array, accepting: Array) -> Automaton:
    """Any complete table, made to keep the invariants: it is read from the first symbol that is not zero."""
    rows = np.vstack([table[0] + 1, table + 1]).astype(np.int32)
    rows[0, 0] = 0
    raw = Automaton(numeration, tracks, rows, np.append(accepting[0], accepting))
    return raw & everything(numeration, raw.tracks)
