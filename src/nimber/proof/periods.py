"""Periodic sequences of heap values, and the theorems that prove a period from finitely many of them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nimber.model.budget import current
from nimber.proof.automaton import Array, Automaton, explore
from nimber.proof.checker import VALUE
from nimber.proof.deciding import automaton_of
from nimber.proof.logic import Member, all_of, any_of, at_most, equal
from nimber.proof.numeration import BINARY


class Periodic(NamedTuple):
    """The sequence that starts with `values`, and from `preperiod` on gains `saltus` in each `period`."""

    preperiod: int
    period: int
    saltus: int
    values: Array

    @property
    def size(self) -> int:
        """How many values determine all the others."""
        return self.preperiod + self.period

    def value(self, heap: int) -> int:
        laps = max(heap - self.preperiod, 0) // self.period
        return int(self.values[heap - laps * self.period]) + laps * self.saltus

    def histogram(self, low: int, high: int) -> dict[int, tuple[int, int]]:
        """For each value of a heap from `low` to `high`, how many have it and the sum of their sizes. No saltus."""
        start, period = self.preperiod, self.period
        found: dict[int, tuple[int, int]] = {}
        for heap, value in enumerate(self.values[: self.size].tolist()):
            current().tick()
            first = heap if heap < start else heap + max(-((heap - low) // period), 0) * period
            if low <= first <= high:
                number = 1 if heap < start else (high - first) // period + 1
                count, total = found.get(value, (0, 0))
                found[value] = count + number, total + number * first + period * (number * (number - 1) // 2)
        return found

    def automaton(self, name: str, *, grundy: bool) -> Automaton:
        """Each heap with its value, or else the heaps of value 0. Raises `TooLarge`."""
        if self.saltus:
            return self._rising(name, grundy)
        values, start, period = self.values[: self.size].tolist(), self.preperiod, self.period
        top = max(values) + 1

        def step(state: tuple[int, int], digits: tuple[int, ...]) -> tuple[int, int]:
            heap = 2 * state[0] + digits[0]
            return heap if heap < start else start + (heap - start) % period, min(2 * state[1] + sum(digits[1:]), top)

        return explore(BINARY, (name, VALUE)[: 1 + grundy], (0, 0), step, lambda state: values[state[0]] == state[1])

    def _rising(self, name: str, grundy: bool) -> Automaton:
        first = [
            Member(self._replace(saltus=0).automaton(name, grundy=True), ("#heap", "#value")),
            at_most({"#heap": 1}, {"": self.size - 1}),
            any_of([equal({"#laps": 1}, {}), at_most({"": self.preperiod}, {"#heap": 1})]),
            equal({name: 1}, {"#heap": 1, "#laps": self.period}),
            equal({VALUE: 1} if grundy else {}, {"#value": 1, "#laps": self.saltus}),
        ]
        return automaton_of(all_of(first, ["#heap", "#value", "#laps"]), BINARY).arranged((name, VALUE)[: 1 + grundy])


class Window(NamedTuple):
    """A game in which what a move may leave depends only on how many stones it takes.

    A move takes at most `reach` stones, and leaves at most `heaps` heaps. With `unequal`, some split must
    not be into equal heaps.
    """

    reach: int
    heaps: int
    unequal: bool = False

    def needs(self, preperiod: int, period: int) -> int:
        """How many values must follow a period, with no saltus, for all the others to follow it.

        Take n past the window. Each option of n + p has a heap of at least n0 + p, which can lose p stones,
        and each option of n has a heap of at least n0, which can gain them. So by induction n and n + p have
        options of the same values (Guy and Smith, 1956). A heap must not vanish on the way, so n0 is at least 1.
        If losing p stones would make two heaps equal, the other heap must be large enough to lose them instead.
        """
        start = max(preperiod, 1)
        return max(self.heaps, 1 + self.unequal) * (start + period) + self.reach + period * self.unequal

    def proves(self, claim: Periodic) -> bool:
        """Whether the true values in `claim` cover the window, and repeat all through it."""
        values, start, period = claim.values, claim.preperiod, claim.period
        end = self.needs(start, period)
        if claim.saltus or period < 1 or start < 0 or len(values) < end:
            return False
        return np.array_equal(values[start + period : end], values[start : end - period])
