"""Counting and listing the tuples of an automaton inside a box of any size, a digit at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from operator import mul

from nimber.model.budget import current
from nimber.proof.automaton import Automaton, TooLarge, reachable, symbol_digits

Digits = tuple[int, ...]
Node = tuple[int, int, int]
"""A state, and as bit masks the tracks that still equal their lower bound, and their upper bound."""
Tallies = dict[Node, tuple[int, int]]

_MOST_VECTORS = 1 << 16


class Boxed:
    """The first tracks run from `low` to `high`. On any others, finitely many values must go with each tuple."""

    def __init__(self, automaton: Automaton, low: Sequence[int], high: Sequence[int]) -> None:
        self._automaton, numeration = automaton, automaton.numeration
        self._symbols = list(map(tuple, symbol_digits(numeration.radix, len(automaton.tracks)).tolist()))
        self._dead = automaton.dead()
        # A free track is longer than the others only along a path of different states.
        free = automaton.table[:, : numeration.radix ** (len(automaton.tracks) - len(high))]
        reached, _ = reachable(free)
        self.length = numeration.length(max(*high, *low, 0)) + len(reached - {self._dead})
        bounds = [zip(*(numeration.digits(x, self.length) for x in side), strict=True) for side in (low, high)]
        self._places: list[tuple[Digits, Digits]] = list(zip(*bounds, strict=True))
        self._start = 0, sum(1 << i for i, x in enumerate(low) if x), (1 << len(high)) - 1
        self._known: dict[tuple[Node, Digits, Digits], list[tuple[Digits, Node]]] = {}

    @cached_property
    def _weights(self) -> list[int]:
        """Only sums and lists need these, which take gigabytes for a box of 100,000 digits."""
        return list(islice(self._automaton.numeration.weights(), self.length))[::-1]

    def _steps(self, place: int, node: Node) -> list[tuple[Digits, Node]]:
        current().tick(4)
        if (key := (node, *self._places[place])) not in self._known:
            self._known[key] = []
            for digits, state in zip(self._symbols, self._automaton.table[node[0]].tolist(), strict=True):
                _, at_low, at_high = node
                for i, (digit, least, most) in enumerate(zip(digits, *key[1:], strict=False)):
                    if (
                        state == self._dead
                        or (at_low >> i & 1 and digit < least)
                        or (at_high >> i & 1 and digit > most)
                    ):
                        break
                    at_low &= ~((digit > least) << i)
                    at_high &= ~((digit < most) << i)
                else:
                    self._known[key].append((digits, (state, at_low, at_high)))
        return self._known[key]

    def _advance(self, place: int, tallies: Tallies, factors: Sequence[int], flip: bool = False) -> Tallies:
        """With `flip`, a 1 on the last track changes the sign."""
        following: Tallies = {}
        for node, (count, total) in tallies.items():
            for digits, after in self._steps(place, node):
                gain = sum(map(mul, digits, factors))
                more = total + gain * self._weights[place] * count if gain else total
                old = following.get(after, (0, 0))
                following[after] = (
                    (old[0] - count, old[1] - more) if flip and digits[-1] else (old[0] + count, old[1] + more)
                )
        return following

    def _accepted(self, tallies: Tallies) -> tuple[int, int]:
        kept = [pair for node, pair in tallies.items() if self._automaton.accepting[node[0]]]
        return sum(pair[0] for pair in kept), sum(pair[1] for pair in kept)

    def tally(self, factors: Sequence[int] = ()) -> tuple[int, int]:
        """The number of tuples, and the sum over them of each track times its factor."""
        tallies: Tallies = {self._start: (1, 0)}
        for place in range(self.length):
            tallies = self._advance(place, tallies, factors)
        return self._accepted(tallies)

    def spectrum(self, factors: Sequence[int]) -> Counter[tuple[int, int]]:
        """In base 2: how many masks give each `tally`, if a tuple's sign is the parity of its masked last track.

        Masks are built a bit at a time, and those that have led to the same tallies go on as one.
        """
        vectors: Counter[frozenset[tuple[Node, tuple[int, int]]]] = Counter({frozenset({(self._start, (1, 0))}): 1})
        for place in range(self.length):
            before, vectors = vectors, Counter()
            for vector, masks in before.items():
                for flip in (False, True):
                    tallies = self._advance(place, dict(vector), factors, flip)
                    vectors[frozenset(item for item in tallies.items() if any(item[1]))] += masks
            if len(vectors) > _MOST_VECTORS:
                raise TooLarge
        found: Counter[tuple[int, int]] = Counter()
        for vector, masks in vectors.items():
            found[self._accepted(dict(vector))] += masks
        return found

    def members(self) -> Iterator[tuple[int, ...]]:
        """Every tuple, in the order of the digit strings."""
        layers = [{self._start}]
        for place in range(self.length):
            layers.append({after for node in layers[-1] for _, after in self._steps(place, node)})
        layers[-1] = {node for node in layers[-1] if self._automaton.accepting[node[0]]}
        for place in reversed(range(self.length)):
            alive = layers[place + 1]
            layers[place] = {n for n in layers[place] if any(after in alive for _, after in self._steps(place, n))}
        pending = [(0, node, (0,) * len(self._automaton.tracks)) for node in layers[0]]
        while pending:
            place, node, numbers = pending.pop()
            if place == self.length:
                yield numbers
                continue
            for digits, after in reversed(self._steps(place, node)):
                if after in layers[place + 1]:
                    more = tuple(x + digit * self._weights[place] for x, digit in zip(numbers, digits, strict=True))
                    pending.append((place + 1, after, more))
