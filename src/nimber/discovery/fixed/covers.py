"""From tests to a formula for few P-positions: an `or` of a few `and`s, each of which holds at no other position.

An example may be seen in several turns round a circle, and an `and` then holds if it does in any one of them. A test
is named by twice its index, plus 1 for its opposite.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nimber.discovery.synthesis import kernels
from nimber.discovery.synthesis.combining import BITS_A_COST, information
from nimber.discovery.synthesis.phrasing import opposite
from nimber.discovery.synthesis.terms import Tests
from nimber.discovery.templates.phrasing import joined
from nimber.engines.vector import Array
from nimber.model.budget import current
from nimber.rules.tree import Expr

_MOST_TESTS, _MOST_CASES = 5, 4
_BEAM, _FIRST_CASES = 5, 2
_LEAST_SHARE = 6
"""An `and` must hold at one in so many of the examples that are left."""
_LATER_TESTS = 12_000
_WORDS_A_STEP = 150


class Cover(NamedTuple):
    cost: int
    cases: tuple[tuple[int, ...], ...]

    def spelled(self, spell: Callable[[int], Expr]) -> Expr:
        def test(name: int) -> Expr:
            return opposite(spell(name // 2)) if name % 2 else spell(name // 2)

        return joined("or", (joined("and", map(test, sorted(case))) for case in reversed(self.cases)))


class _Case(NamedTuple):
    """`bits` tell where all of `tests` hold, turn by turn. `score` is what is still to be said with it, in bits."""

    score: float
    cost: int
    tests: tuple[int, ...]
    bits: Array

    @property
    def key(self) -> bytes:
        """The same for a case and its rotations."""
        return min(np.roll(self.bits, turn, axis=0).tobytes() for turn in range(len(self.bits)))


def _count(words: Array) -> Array:
    return np.asarray(np.bitwise_count(words.view(np.uint64)).sum(axis=0, dtype=np.int64))


class Coverer:
    """The vectors of `tests` hold the examples once for each of the `turns`. Their number is a multiple of 64."""

    def __init__(self, tests: Tests, wanted: Array, turns: int) -> None:
        both = np.stack([tests.vectors, ~tests.vectors], axis=1).reshape(2 * len(tests.costs), turns, -1)
        self._bits, self._costs = np.ascontiguousarray(both.transpose(1, 2, 0)), np.repeat(tests.costs, 2)
        self._anywhere = np.bitwise_or.reduce(self._bits, axis=0)
        self._wanted = kernels.vector(wanted)
        current().tick(self._bits.size // _WORDS_A_STEP)

    def covers(self, most: int) -> list[Cover]:
        """The cheapest first."""
        found = []
        for first in self._cases(self._wanted, most, len(self._costs))[:_FIRST_CASES]:
            first = self._plainest(first, self._wanted)
            cases, left = [first], self._wanted & ~np.bitwise_or.reduce(first.bits)
            while left.any() and len(cases) < _MOST_CASES:
                room = most - sum(case.cost for case in cases)
                if not (more := self._cases(left, room, _LATER_TESTS)):
                    break
                cases.append(self._plainest(more[0], left))
                left &= ~np.bitwise_or.reduce(cases[-1].bits)
            if not left.any():
                found.append(Cover(sum(case.cost for case in cases), tuple(case.tests for case in cases)))
                most = found[-1].cost + 2
        return sorted(found)

    def _cases(self, left: Array, most: int, limit: int) -> list[_Case]:
        """A beam search for `and`s that hold at many of the examples `left`, the best first."""
        total, others = int(_count(left)), int(_count(~self._wanted))
        least = -(-total // _LEAST_SHARE)
        names = np.flatnonzero(_count(self._anywhere[:, :limit] & left[:, None]) >= least)
        bits, costs = self._bits[:, :, names], self._costs[names]
        beam, found = [_Case(0, 0, (), ~self._bits[:, :, 0])], list[_Case]()
        for _ in range(_MOST_TESTS):
            longer: dict[bytes, _Case] = {}
            for case in beam:
                current().tick(150 + len(names) // 10 + bits.size // _WORDS_A_STEP)
                holds = np.bitwise_or.reduce(bits & case.bits[:, :, None], axis=0)
                right, wrong = _count(holds & left[:, None]), _count(holds & ~self._wanted[:, None])
                before = _count(np.bitwise_or.reduce(case.bits) & ~self._wanted)
                useful = np.flatnonzero((right >= least) & (wrong < before) & (costs + case.cost <= most))
                right, wrong = right[useful], wrong[useful]
                missed = total - right
                to_say = information(right, right + wrong) + information(missed, missed + others - wrong)
                is_against = right * others < wrong * total  # Its opposite says as much, and is the one that is meant.
                scores = BITS_A_COST * (case.cost + costs[useful]) + to_say + is_against * (total + others)
                for group in (np.flatnonzero(wrong == 0), np.flatnonzero(wrong > 0)):
                    for at in group[np.argsort(scores[group], kind="stable")[: _BEAM * len(bits)]].tolist():
                        name = int(names[useful[at]])
                        made = self._case((*case.tests, name), float(scores[at]))
                        if wrong[at]:
                            longer.setdefault(made.key, made)
                        else:
                            found.append(self._pruned(made))
            best = min((case.score for case in found), default=np.inf)
            hopeful = (case for case in longer.values() if BITS_A_COST * (case.cost + 2) < best)
            beam = sorted(hopeful, key=lambda case: case.score)[:_BEAM]
        distinct = {case.key: case for case in sorted(found, key=lambda case: -case.score)}
        return sorted(distinct.values(), key=lambda case: case.score)

    def _case(self, tests: tuple[int, ...], score: float) -> _Case:
        bits = np.bitwise_and.reduce(self._bits[:, :, list(tests)], axis=2)
        return _Case(score, int(self._costs[list(tests)].sum()), tests, bits)

    def _plainest(self, case: _Case, left: Array) -> _Case:
        """Each test in turn gives way to the cheapest that does as well beside the others."""
        needed, before = np.bitwise_or.reduce(case.bits) & left, case.cost
        for name in sorted(case.tests, reverse=True):
            others = tuple(other for other in case.tests if other != name)
            current().tick(50 + name * case.bits.size // _WORDS_A_STEP)
            holds = np.bitwise_or.reduce(self._bits[:, :, : name + 1] & self._case(others, 0).bits[:, :, None])
            serves = ~((holds & ~self._wanted[:, None]) | (~holds & needed[:, None])).any(axis=0)
            cheapest = int(serves.argmax())
            case = self._case((*others, cheapest) if cheapest > 1 or not others else others, case.score)
        return self._plainest(case, left) if case.cost < before else case

    def _pruned(self, case: _Case) -> _Case:
        """Without a test that the later ones have made needless."""
        for name in case.tests[:-1]:
            fewer = tuple(other for other in case.tests if other != name)
            shorter = self._case(fewer, case.score - BITS_A_COST * self._costs[name])
            if not (np.bitwise_or.reduce(shorter.bits) & ~self._wanted).any():
                case = shorter
        return case
