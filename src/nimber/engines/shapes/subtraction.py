"""Finite subtraction sets. A heap of value g pushes the set, as a shifted mask, onto the heaps that cannot be g.

Heaps are settled 64 at a time: each gets the least g whose masks do not cover it. Outcomes need only the value 0.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nimber.engines import jit
from nimber.engines.intervals import Ranges, TooWide
from nimber.engines.plan import LANES, aligned_zeros
from nimber.model.budget import current
from nimber.model.game import UNDECIDED
from nimber.model.phrases import phrase
from nimber.rules.flat import FlatClause, FlatRule
from nimber.rules.linear import ONE, difference, facts_of, written
from nimber.rules.tree import Expr, Name

_FEWEST_MOVES = 6
_MAX_TURNS = 1 << 12
_LARGEST_MOVE = 1 << 16
_PYTHON_STEPS = 1 << 20

# `covered[g]` is a window of words that starts at the block in hand, and `pushes[p]` is the mask shifted by p,
# less its first word, which is `near[p]`. WORDS is a constant, so a loop over a window is a few vector instructions.
_WINDOWS = """\
WORDS = {words}
ROW = WORDS + 8

@inner
def slide(covered, window):
    for w in range(0, WORDS, 8):
        save(covered, window + w, load(covered, window + w + 1))

@inner
def push(covered, window, pushes, p):
    for w in range(0, WORDS, 8):
        save(covered, window + w, either(load(covered, window + w), load(pushes, WORDS * p + w)))

"""

_OUTCOMES = """\
@jit
def kernel(t, covered, pushes, near, start, stop, first):
    for block in range(start, stop, 64):
        free = ~covered[0] & (-1 if block >= first else -1 << (first - block) if first - block < 64 else 0)
        for p in range(64):
            t[uint64(block + p)] = 1
        slide(covered, 0)
        while free:
            p = lowest(free)
            t[uint64(block + p)] = 0
            free &= ~(near[uint64(p)] | 1 << p)
            push(covered, 0, pushes, p)
    return 1
"""

# Transposing the first words of 64 windows gives each heap the set of its options in earlier blocks, so a value
# below 64 takes no branch. `bits[64 + p]` is such a value of heap p as a set, and `short` has 64 - m for
# each move m below 64.
_GRUNDY = """\
@jit
def kernel(t, covered, pushes, near, options, bits, short, start, stop, top):
    for block in range(start, stop, 64):
        for g in range(64):
            options[g] = covered[g * ROW]
        transpose(options)
        for p in range(64):
            taken = options[p]{reads}
            bits[64 + p] = ~taken & (taken + 1)
            g = lowest(~taken)
            if g == 64:
                while covered[uint64(g * ROW)] >> p & 1:
                    g += 1
                covered[uint64(g * ROW)] |= near[p]
            t[uint64(block + p)] = g
            top = max(top, g + 1)
        for g in range(top):
            slide(covered, ROW * g)
        for p in range(64):
            push(covered, ROW * t[uint64(block + p)], pushes, p)
    return top
"""


@lru_cache(maxsize=64)
def subtraction_set(rule: FlatRule, size: int) -> tuple[int, ...] | None:
    """The amounts that `rule` takes from heaps below `size`, if it does nothing else and masks would pay."""
    if len(rule.names) != 1 or rule.tests() or any(len(clause.parts) != 1 for clause in rule.clauses):
        return None
    try:
        ranges = Ranges(rule, (size,))
    except TooWide:
        return None
    if ranges.may_fail or ranges.moves > max(_MAX_TURNS, len(rule.clauses)):
        return None
    amounts = set()
    for clause in rule.clauses:
        pieces, scope = [clause], ranges.scope(clause)
        for loop in clause.loops:
            pieces = [new for old in pieces for new in old.unrolled(loop.name, *scope[loop.name])]
        for piece in pieces:
            if (amount := _amount(piece, rule.names[0], size, ranges)) is None:
                return None
            amounts.add(amount)
    moves = tuple(sorted(amount for amount in amounts if amount < size))
    if len(moves) < _FEWEST_MOVES or moves[-1] > min(_LARGEST_MOVE, 256 * len(moves)):
        return None
    return moves


def _amount(clause: FlatClause, name: str, size: int, ranges: Ranges) -> int | None:
    """What a clause with no loop takes, if it may do so from every heap that is large enough."""
    taken = difference(Name(name), clause.parts[0][0])
    if set(taken) != {ONE} or (amount := taken[ONE]) < 1:
        return None

    def always(guard: Expr) -> bool:
        forms = facts_of(guard)
        try:
            return bool(forms) and all(ranges.of(written(form), {name: (amount, size - 1)})[0] >= 0 for form in forms)
        except TooWide:
            return False

    return amount if amount >= size or all(map(always, clause.guards)) else None


def heap_nanoseconds(moves: Sequence[int], *, grundy: bool) -> float:
    return 10 + len(moves) / 25 + moves[-1] / 250 if grundy else 1 + moves[-1] / 2000


class SubtractionFill:
    doing = phrase("filling the table")

    def __init__(self, moves: Sequence[int], size: int, *, grundy: bool, misere: bool, force_jit: bool) -> None:
        self.grundy, self.total, self.done = grundy, size, 0
        self._span, self._mask = moves[-1], sum(1 << move for move in moves)
        self._levels = len(moves) + 1 if grundy else 1
        self._first = moves[0] if misere else 0  # In misère play a heap with no move is N.
        self._words = -(-self._span // (64 * LANES)) * LANES
        short = [64 - move for move in moves if move < 64]
        self._short = (*short, *short[:1] * (-len(short) % 4))  # Padded, so that similar sets share a kernel.
        reads = "".join(f" | bits[uint64(p + short[{j}])]" for j in range(len(self._short)))
        kernel = _GRUNDY.format(reads=reads) if grundy else _OUTCOMES
        self._source = _WINDOWS.format(words=self._words) + kernel
        dtype = np.dtype(np.int32 if grundy else np.int8)
        self._jit = force_jit or size * (1 + self._span // 4096) > _PYTHON_STEPS or jit.is_loaded(self._source)
        needed = (size + 64) * dtype.itemsize + 16 * (self._levels + 64) * (self._words + LANES)
        current().reserve(needed, phrase("the table"))
        self._storage: NDArray[Any] = np.empty(size + -size % 64, dtype)
        self.table = self._storage[:size]
        self._covered = [0]
        self._arrays: tuple[Any, ...] = ()
        self._top = 0

    def restore(self, known: NDArray[Any]) -> None:
        known = known[: self.total]
        gaps = known == UNDECIDED
        count = int(gaps.argmax()) if gaps.any() else len(known)
        done = count - count % 64
        self.table[:done] = known[:done]
        recent = self.table[max(0, done - self._span) : done].tolist()
        self._covered = [0] * min(self._levels, max(recent, default=0) + 1)
        for back, value in enumerate(reversed(recent), 1):
            current().tick()
            if 0 <= value < self._levels:
                self._covered[value] |= self._mask >> back
        self.done = done

    def snapshot(self) -> NDArray[Any]:
        return self.table[: self.done]

    def advance(self, effort: int) -> bool:
        stop = min(len(self._storage), self.done + 64 * (1 + effort // 64))
        (self._run_compiled if self._jit else self._run_interpreted)(self.done, stop)
        self.done = min(stop, self.total)
        return stop == len(self._storage)

    def _run_compiled(self, start: int, stop: int) -> None:
        if not self._arrays:
            shifted = [self._mask << p for p in range(64)]
            self._top = len(self._covered)
            self._arrays = (
                _as_words(self._covered + [0] * (max(64, self._levels) - self._top), self._words + LANES),
                _as_words([mask >> 64 for mask in shifted], self._words),
                _as_words([mask % (1 << 64) for mask in shifted], 1),
            )
            if self.grundy:
                self._arrays += (aligned_zeros(64), aligned_zeros(128), self._short)
        arguments = (self._storage, *self._arrays, start, stop, self._top if self.grundy else self._first)
        self._top = jit.compiled(self._source, arguments)(*arguments)

    def _run_interpreted(self, start: int, stop: int) -> None:
        covered, mask, table = self._covered, self._mask | 1, self._storage.data
        self._storage[start:stop] = 1
        for block in range(start, stop, 64):
            unsettled = (-1 << max(0, self._first - block)) % (1 << 64)
            g = 0
            while g < len(covered) or (unsettled and g < self._levels):
                if g == len(covered):
                    covered.append(0)
                window = covered[g]
                while free := unsettled ^ (unsettled & window):
                    p = (free & -free).bit_length() - 1
                    table[block + p] = g
                    unsettled ^= 1 << p
                    window |= mask << p
                covered[g] = window >> 64
                g += 1


def _as_words(numbers: Sequence[int], words: int) -> NDArray[np.int64]:
    """`words` words for each number, starting on a cache line."""
    flat = np.frombuffer(b"".join(number.to_bytes(8 * words, "little") for number in numbers), "<i8")
    aligned = aligned_zeros(len(flat))
    aligned[:] = flat
    return aligned
