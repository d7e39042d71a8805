"""Learning an automaton from few examples: prefixes merge unless a label objects (Oncina and Garcia, 1992)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

import numpy as np

from nimber.model.budget import current
from nimber.proof.automaton import Array, Automaton, from_table
from nimber.proof.numeration import Numeration

_NUMBERS_A_STATE = 8
"""With fewer than this for each state, anything could be made to fit."""
_MOST_STATES = 32


class PrefixTree:
    """`edges` and `labels` are by node, and a node need not have a label. Merges turn the tree into an automaton."""

    def __init__(self, edges: list[dict[int, int]], labels: list[int | None]) -> None:
        self.edges, self.labels = edges, labels

    def merged(self, parent: int, symbol: int, into: int) -> bool:
        """Lead the edge to `into`, and fold what hung from it in there. If two labels clash, all is put back."""
        edges, labels, child = self.edges, self.labels, self.edges[parent][symbol]
        edges[parent][symbol] = into
        pending, labelled, linked = [(into, child)], [], []
        for state, other in pending:
            if labels[other] is not None and labels[state] != labels[other]:
                if labels[state] is not None:
                    break
                labels[state] = labels[other]
                labelled.append(state)
            for read, after in edges[other].items():
                if read in edges[state]:
                    pending.append((edges[state][read], after))
                else:
                    edges[state][read] = after
                    linked.append((state, read))
        else:
            current().tick(len(pending))
            return True
        current().tick(2 + len(pending))
        for state in labelled:
            labels[state] = None
        for state, read in linked:
            del edges[state][read]
        edges[parent][symbol] = child
        return False


class Labelling(NamedTuple):
    numeration: Numeration
    table: Array
    labels: list[int]

    def numbers_with(self, label: int, track: str) -> Automaton:
        accepting = np.array([own == label for own in self.labels])
        return from_table(self.numeration, (track,), self.table, accepting)


def shifts(numeration: Numeration, numbers: Array, places: int = 1) -> Array:
    """Each number with so many zeros after its digits."""
    length = numeration.length(int(numbers.max(initial=0)))
    weights = list(islice(numeration.weights(), length + places))
    shifted = np.zeros_like(numbers)
    for place in reversed(range(length)):
        digits, numbers = np.divmod(numbers, weights[place])
        shifted += digits * weights[place + places]
    return shifted


def labelling(numeration: Numeration, labels: Sequence[int]) -> Labelling | None:
    """An automaton that gives the numbers from 0 these `labels`. Where they leave a choice, near digits act alike."""
    tree = _Numbers(numeration, labels)
    states = [0]
    while (edge := tree.first_edge_out_of(states)) is not None:
        source, digit = edge
        likely = dict.fromkeys([*tree.likely_targets(states, source, digit), *states])
        choices = sorted(likely, key=lambda state: state == 0)  # Play near 0 is seldom like play elsewhere.
        if not any(tree.merged(source, digit, state) for state in choices):
            states.append(tree.edges[source][digit])
        if len(states) > min(len(labels) // _NUMBERS_A_STATE, _MOST_STATES):
            return None
    table = np.zeros((len(states), numeration.radix), np.int32)
    for row, state in enumerate(states):
        for digit in range(numeration.radix):
            if digit not in tree.edges[state]:
                tree.edges[state][digit] = next(tree.likely_targets(states, state, digit), state)
            table[row, digit] = states.index(tree.edges[state][digit])
    return Labelling(numeration, table, [labels[state] for state in states])


class _Numbers(PrefixTree):
    """A node is a number, and its edges lead to those that have one digit more."""

    def __init__(self, numeration: Numeration, labels: Sequence[int]) -> None:
        count = len(labels)
        firsts = np.minimum(shifts(numeration, np.arange(count + 1)), count).tolist()
        super().__init__([dict(enumerate(range(*ends))) for ends in pairwise(firsts)], list(labels))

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
