"""Projecting a conjunction without building its product, for alphabets where that would be too large.

It is the subset construction on tuples of states, with two short cuts that change no language. A tuple leaves a set
if another accepts all that it does, part by part. And sets that are sure to accept whatever follows are one state.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cache
from itertools import pairwise
from math import prod

import numpy as np

from nimber.model.budget import current
from nimber.proof.automaton import MAX_STATES, Array, Automaton, TooLarge, everything
from nimber.proof.subsets import packed

_MAX_COMPARED = 1500
_MAX_TUPLES = 200_000
_MAX_REACHED = 4096
"""Tuples that one set leads to. They are compared in pairs."""

_Set = bytes
"""The rising codes of some tuples, 64 bits each."""


def projection(parts: Sequence[Automaton], gone: Collection[str]) -> Automaton:
    """What `exists(gone)` gives for the conjunction of `parts`. These may be loose."""
    tuples = _Tuples(parts, gone)

    @cache
    def is_sure(settled: _Set) -> bool:
        """Only the length of what follows matters to settled tuples, so zeros stand for every word."""
        seen = set()
        while settled not in seen and tuples.accepts(settled):
            seen.add(settled)
            settled = tuples.after_zero(settled)
        return settled in seen

    # The dropped numbers may be longer than the others, so any tuple behind zeros can be the first.
    first = {0}
    while (wider := first.union(_codes(tuples.after_zero(_set_of(first))).tolist())) != first:
        first = wider
    sets: list[_Set | None] = [_set_of(first)]
    numbers, rows = {sets[0]: 0}, []

    @cache
    def number(found: _Set | None) -> int:
        state = None if found is None or is_sure(tuples.settled(found)) else found
        if state not in numbers:
            numbers[state] = len(sets)
            sets.append(state)
        return numbers[state]

    for each in sets:
        if len(sets) > MAX_STATES:
            raise TooLarge
        rows.append(list(map(number, [None] * tuples.symbols if each is None else tuples.after(each))))
    accepting = np.array([each is None or tuples.accepts(each) for each in sets])
    found = Automaton(parts[0].numeration, tuples.kept, np.array(rows, np.int32), accepting).minimal()
    return found & everything(found.numeration, found.tracks)


def _set_of(codes: Collection[int]) -> _Set:
    return np.array(sorted(codes), np.int64).tobytes()


def _codes(members: _Set) -> Array:
    return np.frombuffer(members, np.int64)


class _Tuples:
    """The product, as far as it is asked for. A tuple's code has the state of each part as a digit."""

    def __init__(self, parts: Sequence[Automaton], gone: Collection[str]) -> None:
        numeration, tracks = parts[0].numeration, dict.fromkeys(track for part in parts for track in part.tracks)
        self.kept, dropped = tuple(t for t in tracks if t not in gone), tuple(t for t in tracks if t in gone)
        self._parts = [*parts, everything(numeration, self.kept), everything(numeration, dropped)]
        self._sizes = tuple(map(len, self._parts))
        if prod(self._sizes) >> 62:
            raise TooLarge
        self.symbols = numeration.radix ** len(self.kept)
        self._tables = [np.ascontiguousarray(part.over(self.kept + dropped)) for part in self._parts]
        self._alive = [table != part.dead() for part, table in zip(self._parts, self._tables, strict=True)]
        self._covers = list(map(_covers, self._parts))
        self._tops = [(i, _top(part)) for i, part in enumerate(parts) if not set(part.tracks) <= set(dropped)]
        self._known: dict[int, tuple[Array, Array]] = {}

    def _states(self, codes: Array) -> tuple[Array, ...]:
        return np.unravel_index(codes, self._sizes)

    def accepts(self, members: _Set) -> bool:
        pairs = zip(self._parts, self._states(_codes(members)), strict=True)
        return bool(np.all([part.accepting[states] for part, states in pairs], axis=0).any())

    def settled(self, members: _Set) -> _Set:
        """The tuples in which every part that reads a kept track accepts all words."""
        codes = _codes(members)
        states, chosen = self._states(codes), np.ones(len(codes), np.bool_)
        for index, top in self._tops:
            chosen &= states[index] == top
        return codes[chosen].tobytes()

    def _successors(self, code: int) -> tuple[Array, Array]:
        """The tuples that can follow one; and a row for each, with the symbols of the kept tracks that lead to it."""
        if code not in self._known:
            if len(self._known) > _MAX_TUPLES:
                raise TooLarge
            states = self._states(np.array(code))
            alive = np.logical_and.reduce([rows[state] for rows, state in zip(self._alive, states, strict=True)])
            live = np.flatnonzero(alive)
            current().tick(100 + len(alive) // 256 + len(live) // 8)
            following = [table[state].take(live) for table, state in zip(self._tables, states, strict=True)]
            codes, rows = np.unique(np.ravel_multi_index(following, self._sizes), return_inverse=True)
            leads = np.zeros((len(codes), self.symbols), np.bool_)
            leads[rows, live // (len(alive) // self.symbols)] = True
            self._known[code] = codes, leads
        return self._known[code]

    def after_zero(self, members: _Set) -> _Set:
        """All the tuples that can follow where the kept tracks read 0."""
        each = [self._successors(code) for code in _codes(members).tolist()]
        current().tick(4 * len(each))
        return _set_of({code for codes, leads in each for code in codes[leads[:, 0]].tolist()})

    def after(self, members: _Set) -> list[_Set]:
        """For each symbol of the kept tracks, the tuples that can follow and that no other one there covers."""
        if not (each := [self._successors(code) for code in _codes(members).tolist()]):
            return [members] * self.symbols
        codes = np.unique(np.concatenate([own for own, _ in each]))
        if len(codes) > _MAX_REACHED:
            raise TooLarge
        reached = np.zeros((len(codes), self.symbols), np.bool_)
        for own, leads in each:
            reached[codes.searchsorted(own)] |= leads
        symbols, rows = np.nonzero(reached.T)
        current().tick(200 + 8 * len(each) + self.symbols + len(codes) + len(rows) // 8)
        stronger = ~packed(np.eye(len(codes), dtype=np.bool_))
        for covers, states in zip(self._covers, self._states(codes), strict=True):
            if covers is None:
                stronger &= packed(states[:, None] == states)
            else:
                stronger &= packed(covers[states].T)[states]
        is_kept = ~(stronger[rows] & packed(reached.T)[symbols]).any(axis=1)
        symbols, rows = symbols[is_kept], rows[is_kept]
        text, ends = codes[rows].tobytes(), (8 * symbols.searchsorted(np.arange(self.symbols + 1))).tolist()
        return [text[start:end] for start, end in pairwise(ends)]


def _top(part: Automaton) -> int:
    """The state from which everything is accepted, or -1."""
    return Automaton(part.numeration, part.tracks, part.table, ~part.accepting).dead()


def _covers(part: Automaton) -> Array | None:
    """Whether one state accepts every word that another does. Of two that accept the same, the first covers.

    None if there are too many to compare.
    """
    if len(part) > _MAX_COMPARED:
        return None
    columns = {column.tobytes(): column for column in part.table.T}.values()
    covers, count = np.greater_equal.outer(part.accepting, part.accepting), -1
    while count != (count := int(np.count_nonzero(covers))):
        for column in columns:
            current().tick(16 + covers.size // 512)
            covers &= covers[column].take(column, axis=1)
    return np.asarray(covers & ~np.tril(covers.T, -1))
