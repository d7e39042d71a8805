"""Projecting a conjunction without building its product, for alphabets where that would be too large.

It is the subset construction on tuples of states, with two short cuts that change no language. A tuple leaves a set
if another accepts all that it does, part by part. And sets that are sure to accept whatever follows are one state.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import cache

import numpy as np

from nimber.model.budget import current
from nimber.proof.automaton import Automaton, TooLarge, everything, explore

_MAX_COMPARED = 1500
_MAX_TUPLES = 200_000

_Set = tuple[int, ...]


def projection(parts: Sequence[Automaton], gone: Collection[str]) -> Automaton:
    """What `exists(gone)` gives for the conjunction of `parts`. These may be loose."""
    tuples = _Tuples(parts, gone)
    successors, accepts = cache(tuples.successors), tuples.accepts

    def after(names: Iterable[int], symbol: int) -> set[int]:
        return {following for name in names for following in successors(name)[symbol]}

    @cache
    def sure(settled: _Set) -> bool:
        """Only the length of what follows matters to settled tuples, so zeros stand for every word."""
        seen = set()
        while settled not in seen and accepts(settled):
            seen.add(settled)
            settled = _strongest(after(settled, 0))
        return settled in seen

    def step(names: _Set | None, symbol: int) -> _Set | None:
        if names is None:
            return None
        found = after(names, symbol)
        return None if sure(_strongest(found & tuples.settled)) else _strongest(found)

    # The dropped numbers may be longer than the others, so any tuple behind zeros can be the first.
    first = {tuples.named((0,) * len(tuples.parts))}
    while (wider := first | after(first, 0)) != first:
        first = wider
    start: _Set | None = _strongest(first)
    numeration, symbols = parts[0].numeration, range(tuples.symbols)
    return explore(numeration, tuples.kept, start, step, lambda names: names is None or accepts(names), symbols)


class _Tuples:
    """The product, as far as it is asked for. A tuple's name is the bits of `_weaker` for each part, side by side."""

    def __init__(self, parts: Sequence[Automaton], gone: Collection[str]) -> None:
        numeration, tracks = parts[0].numeration, dict.fromkeys(track for part in parts for track in part.tracks)
        self.kept, dropped = tuple(t for t in tracks if t not in gone), tuple(t for t in tracks if t in gone)
        self.parts = [*parts, everything(numeration, self.kept), everything(numeration, dropped)]
        self.symbols = numeration.radix ** len(self.kept)
        self._tables = [np.ascontiguousarray(part.over(self.kept + dropped)) for part in self.parts]
        self._alive = [table != part.dead() for part, table in zip(self.parts, self._tables, strict=True)]
        self._bits: list[list[int]] = []
        for part in self.parts:
            width = sum(map(len, self._bits))
            self._bits.append([below << width for below in _weaker(part)])
        self._tops = [(i, _top(part)) for i, part in enumerate(parts) if not set(part.tracks) <= set(dropped)]
        self._states: dict[int, tuple[int, ...]] = {}
        self._names: dict[tuple[int, ...], int] = {}
        self.settled: set[int] = set()
        """The tuples in which every part that reads a kept track accepts all words."""

    def named(self, states: tuple[int, ...]) -> int:
        if states not in self._names:
            if len(self._names) > _MAX_TUPLES:
                raise TooLarge
            name = self._names[states] = sum(row[state] for row, state in zip(self._bits, states, strict=True))
            self._states[name] = states
            if all(states[index] == top for index, top in self._tops):
                self.settled.add(name)
        return self._names[states]

    def successors(self, name: int) -> list[list[int]]:
        """For each symbol of the kept tracks, the tuples that can follow."""
        states, found = self._states[name], [list[int]() for _ in range(self.symbols)]
        alive = np.logical_and.reduce([rows[state] for rows, state in zip(self._alive, states, strict=True)])
        live = np.flatnonzero(alive)
        current().tick(64 + 4 * len(live))
        columns = [table[state, live].tolist() for table, state in zip(self._tables, states, strict=True)]
        symbols = (live // (len(alive) // self.symbols)).tolist()
        for symbol, following in zip(symbols, zip(*columns, strict=True), strict=True):
            found[symbol].append(self.named(following))
        return found

    def accepts(self, names: _Set) -> bool:
        return any(all(p.accepting[s] for p, s in zip(self.parts, self._states[name], strict=True)) for name in names)


def _top(part: Automaton) -> int:
    """The state from which everything is accepted, or -1."""
    return Automaton(part.numeration, part.tracks, part.table, ~part.accepting).dead()


def _strongest(names: Iterable[int]) -> _Set:
    """Those whose bits are not all among another's."""
    kept: list[int] = []
    for name in sorted(names, reverse=True):
        for other in kept:
            if name | other == other:
                break
        else:
            kept.append(name)
    return tuple(kept)


def _weaker(part: Automaton) -> list[int]:
    """For each state, as bits: itself, and states that accept no word that it rejects."""
    if len(part) > _MAX_COMPARED:
        return [1 << state for state in range(len(part))]
    columns = {column.tobytes(): column for column in part.table.T}.values()
    covers, count = np.greater_equal.outer(part.accepting, part.accepting), -1
    while count != (count := int(np.count_nonzero(covers))):
        for column in columns:
            current().tick(64 + covers.size // 256)
            covers &= covers[column].take(column, axis=1)
    return [int.from_bytes(row.tobytes(), "little") for row in np.packbits(covers, axis=1, bitorder="little")]
