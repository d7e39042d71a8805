"""A beam search for short decision lists: each amendment overrules the formula so far where its test holds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nimber.discovery.templates.atoms import Atoms
from nimber.discovery.templates.phrasing import joined, negated
from nimber.engines.vector import Array
from nimber.model.budget import current
from nimber.proof.subsets import packed
from nimber.rules.tree import FALSE, TRUE, Expr, op


class Effort(NamedTuple):
    """How many drafts of each length go on, how many atoms may lead a pair, the longest formula, and which atoms."""

    width: int
    leaders: int
    longest: int
    plain: bool = False


class _Amendment(NamedTuple):
    """Where all the atoms `tests` hold, the answer is a constant, or that all the atoms `answer` hold."""

    tests: tuple[int, ...]
    answer: bool | tuple[int, ...]


class _Draft(NamedTuple):
    errors: int
    bits: Array
    amendments: tuple[_Amendment, ...]


def _count(bits: Array) -> Array:
    """The number of cells in each set. The words run along the first axis."""
    return np.asarray(np.bitwise_count(bits).sum(axis=0, dtype=np.int32))


def _least(scores: Array, count: int) -> list[int]:
    """The places of the least scores. Ties go to the earlier, plainer atom."""
    if count == 1:
        return [int(scores.argmin())]
    scores = scores.ravel()
    near = np.flatnonzero(scores <= np.partition(scores, min(count, len(scores)) - 1)[min(count, len(scores)) - 1])
    return list(near[np.argsort(scores[near], kind="stable")[:count]].tolist())


class Decisions:
    """Fits `wanted` on the cells of `atoms`. It may leave `excusable` cells wrong, at one comparison each."""

    def __init__(self, atoms: Atoms, wanted: Array, excusable: Array, effort: Effort) -> None:
        self._atoms, self._effort, self._size = atoms, effort, len(wanted)
        self._bits = atoms.bits[:, : atoms.plain] if effort.plain else atoms.bits
        self._wanted, self._strict = packed(wanted), packed(~excusable)
        self._levels: dict[int, list[_Draft]] = defaultdict(list)
        self._limit = effort.longest + 1
        self._best: _Draft | None = None

    def shortest(self) -> tuple[Expr, Array] | None:
        """The formula, and the cells where it is wrong."""
        everywhere = self._atoms.everywhere
        self._offer(0, np.zeros_like(everywhere), ())
        self._offer(0, everywhere, (_Amendment((), answer=True),))
        length = 0
        while length + 1 < self._limit:
            for draft in self._promising(length):
                if length + 1 < self._limit:
                    self._amend(draft, length)
            length += 1
        if self._best is None:
            return None
        wrong = np.unpackbits((self._best.bits ^ self._wanted).view(np.uint8))[: self._size]
        return self._written(self._best.amendments), wrong.astype(np.bool_)

    def _promising(self, length: int) -> list[_Draft]:
        distinct: dict[bytes, _Draft] = {}
        for draft in sorted(self._levels.pop(length, ()), key=lambda draft: draft.errors):
            distinct.setdefault(draft.bits.tobytes(), draft)
        width = self._effort.width if length < 10 else 1 + self._effort.width // 4
        return list(distinct.values())[:width]

    def _offer(self, length: int, bits: Array, amendments: tuple[_Amendment, ...]) -> None:
        wrong = bits ^ self._wanted
        draft = _Draft(int.from_bytes(wrong.tobytes(), "little").bit_count(), bits, amendments)
        self._levels[length].append(draft)
        total = length + draft.errors
        tidier = total == self._limit and self._best is not None and draft.errors < self._best.errors
        if (total < self._limit or tidier) and not (wrong & self._strict).any():
            self._limit, self._best = total, draft

    def _amend(self, draft: _Draft, length: int) -> None:
        for amendment, bits in self._amendments(draft, self._limit - length):
            added = len(amendment.tests) + (0 if isinstance(amendment.answer, bool) else len(amendment.answer))
            self._offer(length + added, bits, (*draft.amendments, amendment))

    def _amendments(self, draft: _Draft, room: int) -> Iterator[tuple[_Amendment, Array]]:
        atoms, now = self._bits, draft.bits
        wrong = now ^ self._wanted
        current().tick(atoms.size // 4)
        for answer in (True, False):
            open_cells = now ^ self._atoms.everywhere if answer else now
            if not (wrong & open_cells).any():
                continue
            flips = atoms & open_cells[:, None]
            for column in self._improving(flips, draft):
                yield _Amendment((column,), answer), now ^ flips[:, column]
            leads: list[tuple[int, ...]] = [(column,) for column in self._leaders(flips, wrong)]
            led = flips[:, [lead[0] for lead in leads]]
            for _ in range(2, min(room, 4)):
                flips = (led[:, :, None] & atoms[:, None, :]).reshape(len(now), -1)
                places = _least(_count(flips ^ wrong[:, None]), self._effort.width)
                leads = [(*leads[place // atoms.shape[1]], place % atoms.shape[1]) for place in places]
                led = flips[:, places]
                for index in self._improving(led, draft):
                    yield _Amendment(leads[index], answer), now ^ led[:, index]
        if room > 2 and now.any() and draft.amendments != (_Amendment((), answer=True),):
            yield from self._branches(draft, room)

    def _branches(self, draft: _Draft, room: int) -> Iterator[tuple[_Amendment, Array]]:
        atoms, now = self._bits, draft.bits
        leaders = self._leaders(atoms, now ^ self._wanted)
        flips = (atoms[:, leaders, None] & (atoms ^ now[:, None])[:, None, :]).reshape(len(now), -1)
        for place in self._improving(flips, draft):
            test, answer = leaders[place // atoms.shape[1]], place % atoms.shape[1]
            yield _Amendment((test,), (answer,)), now ^ flips[:, place]
            if room > 3:
                narrowed = atoms[:, test, None] & ((atoms & atoms[:, answer, None]) ^ now[:, None])
                for column in self._improving(narrowed, draft)[:1]:
                    yield _Amendment((test,), (answer, column)), now ^ narrowed[:, column]

    def _improving(self, flips: Array, draft: _Draft) -> list[int]:
        errors = _count(flips ^ (draft.bits ^ self._wanted)[:, None])
        return [place for place in _least(errors, self._effort.width) if errors[place] < draft.errors]

    def _leaders(self, flips: Array, wrong: Array) -> list[int]:
        """The sets that hold many of the errors and little else."""
        hits = _count(flips & wrong[:, None]).astype(np.float64)
        return sorted(_least(-(hits**2.5) / (_count(flips) + 1), self._effort.leaders))

    def _written(self, amendments: tuple[_Amendment, ...]) -> Expr:
        formula: Expr = FALSE
        for tests, answer in amendments:
            test = joined("and", map(self._atoms.test, sorted(tests))) if tests else TRUE
            if isinstance(answer, tuple):
                formula = op("if", test, joined("and", map(self._atoms.test, answer)), formula)
            else:
                formula = joined("or", (formula, test)) if answer else joined("and", (formula, negated(test)))
        return formula
