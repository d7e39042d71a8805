"""Guessing an automaton that gives each number its label, from few numbers: prefixes merge unless a label objects.

It is the state merging of Oncina and Garcia (1992). Where the labels leave a choice, neighbouring digits are taken
to act alike, which matters with many digits.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from nimber.model.budget import current
from nimber.proof.automaton import Array, Automaton, from_table
from nimber.proof.numeration import Numeration

_NUMBERS_A_STATE = 8
"""With fewer than this for each state, anything could be made to fit."""
_MOST_STATES = 32


class Labelling(NamedTuple):
    numeration: Numeration
    table: Array
    labels: list[Hashable]

    def numbers_with(self, label: Hashable, track: str) -> Automaton:
        accepting = np.array([own == label for own in self.labels])
        return from_table(self.numeration, (track,), self.table, accepting)


def shifts(numeration: Numeration, numbers: Array, places: int = 1) -> Array:
    """Each number with so many zeros after its digits."""
    length = numeration.length(int(numbers.max(initial=0)))
    weights = [weight for weight, _ in zip(numeration.weights(), range(length + places), strict=False)]
    shifted = np.zeros_like(numbers)
    for place in reversed(range(length)):
        digits, numbers = np.divmod(numbers, weights[place])
        shifted += digits * weights[place + places]
    return shifted


def labelling(numeration: Numeration, labels: Sequence[Hashable]) -> Labelling | None:
    """`labels` are those of 0, 1, 2 and so on."""
    tree = _Tree(numeration, labels)
    states = [0]
    while (edge := tree.first_edge_out_of(states)) is not None:
        source, digit = edge
        likely = dict.fromkeys([*tree.likely_targets(states, source, digit), *states])
        choices = sorted(likely, key=lambda state: state == 0)  # Play near 0 is seldom like play elsewhere.
        if (state := next((each for each in choices if tree.can_merge(source, digit, each)), None)) is not None:
            tree.merge(source, digit, state)
        elif len(states) < min(len(labels) // _NUMBERS_A_STATE, _MOST_STATES):
            states.append(tree.edges[source][digit])
        else:
            return None
    table = np.zeros((len(states), numeration.radix), np.int32)
    for row, state in enumerate(states):
        for digit in range(numeration.radix):
            if digit not in tree.edges[state]:
                tree.edges[state][digit] = next(tree.likely_targets(states, state, digit), state)
            table[row, digit] = states.index(tree.edges[state][digit])
    return Labelling(numeration, table, [labels[state] for state in states])


class _Tree:
    """A node is a number, and its edges lead to those that have one digit more."""

    def __init__(self, numeration: Numeration, labels: Sequence[Hashable]) -> None:
        count, self._labels = len(labels), labels
        firsts = np.minimum(shifts(numeration, np.arange(count + 1)), count).tolist()
        self.edges = [dict(enumerate(range(firsts[node], firsts[node + 1]))) for node in range(count)]

    def first_edge_out_of(self, states: list[int]) -> tuple[int, int] | None:
        """The one that leads to the least number that is no state."""
        edges = [(node, s, digit) for s in states for digit, node in self.edges[s].items() if node not in states]
        return min(edges)[1:] if edges else None

    def likely_targets(self, states: list[int], source: int, digit: int) -> Iterator[int]:
        """Where the digit leads from the states that are most like `source` so far, and where the digit below does."""
        own = self.edges[source]

        def likeness(state: int) -> int:
            """The digits just below this one that lead both to the same state."""
            below = reversed(range(digit))
            return len(list(takewhile(lambda lower: self.edges[state].get(lower) == own.get(lower), below)))

        alike = sorted((state for state in states if self.edges[state].get(digit) in states), key=likeness)[::-1]
        yield from (self.edges[state][digit] for state in alike if likeness(state))
        if digit > 1 and own.get(digit - 1) in states:
            yield own[digit - 1]
        yield from (self.edges[state][digit] for state in alike)

    def can_merge(self, source: int, digit: int, state: int) -> bool:
        """Whether all labels agree if the edge leads to `state` instead."""
        node, added = self.edges[source][digit], list[tuple[int, int]]()
        agreed = self._redirect(source, digit, state, added)
        for changed, new_digit in added:
            del self.edges[changed][new_digit]
        self.edges[source][digit] = node
        return agreed

    def merge(self, source: int, digit: int, state: int) -> None:
        self._redirect(source, digit, state, [])

    def _redirect(self, source: int, digit: int, state: int, added: list[tuple[int, int]]) -> bool:
        pending = [(state, self.edges[source][digit])]
        self.edges[source][digit] = state
        for kept, folded in pending:
            current().tick(2)
            if self._labels[kept] != self._labels[folded]:
                return False
            for onward, node in self.edges[folded].items():
                if onward in self.edges[kept]:
                    pending.append((self.edges[kept][onward], node))
                else:
                    self.edges[kept][onward] = node
                    added.append((kept, onward))
        return True
