"""From tests to a formula that is true on just the wanted examples: one test, the xor of two, or a few cases."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nimber.discovery.lists import kernels
from nimber.discovery.lists.enumeration import Tests, up_to_opposite, vector_hashes
from nimber.discovery.lists.phrasing import cases, differ, opposite
from nimber.engines.vector import Array
from nimber.model.budget import current
from nimber.rules.tree import Expr

BITS_A_COST = 2.5
"""About how many bits it takes to write down one unit of cost. A formula must say less than the examples do."""

_DEPTH, _BEAM = 5, 6
_CONDITIONS, _LOOKS = 6000, 2_000_000
_PAIRED_TESTS = 20_000


class _Case(NamedTuple):
    """Where `condition` holds, `answer` decides. Each is twice the index of a test, plus 1 for its opposite."""

    condition: int
    answer: int


class _Partial(NamedTuple):
    """`mask` holds the examples that none of `cases` decides."""

    cases: tuple[_Case, ...]
    mask: Array
    cost: int


def _count(vectors: Array) -> Array:
    return np.asarray(np.bitwise_count(vectors.view(np.uint64)).sum(axis=-1, dtype=np.int64))


def information(true: Array, total: Array) -> Array:
    """The bits that it takes to say which `true` of `total` examples are the true ones."""
    share = np.clip(true / np.maximum(total, 1), 1e-9, 1 - 1e-9)
    return np.asarray(-total * (share * np.log2(share) + (1 - share) * np.log2(1 - share)))


class Combiner:
    def __init__(self, tests: Tests, wanted: Array) -> None:
        self._tests, self._target = tests, kernels.vector(wanted)
        self._everywhere = kernels.vector(np.ones(len(wanted), bool))
        self._affordable = int(information(np.array(wanted.sum()), np.array(len(wanted))) / BITS_A_COST)

    def formulas(self, most: int) -> list[Expr]:
        """Some that cost at most `most`, the cheapest first."""
        most = min(most, self._affordable)
        found: list[tuple[int, Expr]] = []
        beam = [_Partial((), self._everywhere, 0)]
        for depth in range(_DEPTH):
            longer: list[tuple[float, _Partial]] = []
            for partial in beam:
                if partial.cost > most:
                    continue
                for cost, last in self._endings(partial, most - partial.cost, pairs=depth < 2):
                    spelled = [(self._spell(case.condition), self._spell(case.answer)) for case in partial.cases]
                    found.append((partial.cost + cost, cases(spelled, last)))
                    most = min(most, partial.cost + cost + 1)
                longer += self._longer(partial, most - partial.cost)
            best: dict[bytes, _Partial] = {}
            for _, partial in sorted(longer, key=lambda each: each[0]):
                best.setdefault(partial.mask.tobytes(), partial)
            beam = list(best.values())[:_BEAM]
        return [formula for _, formula in sorted(found, key=lambda each: each[0])]

    def _spell(self, signed: int) -> Expr:
        test = self._tests.spell(signed // 2)
        return opposite(test) if signed % 2 else test

    def _within(self, cost: int) -> int:
        """How many tests cost no more."""
        return int(np.searchsorted(self._tests.costs, cost, side="right"))

    def _endings(self, partial: _Partial, most: int, *, pairs: bool) -> Iterator[tuple[int, Expr]]:
        """What decides all the examples that are left, with its cost."""
        tests, never = self._tests, np.zeros(1, np.int64)
        fit = int(kernels.fits(tests.vectors, never, never + self._within(most), partial.mask, self._target)[0, 0])
        if fit >= 0:
            most = int(tests.costs[fit // 2])
            yield most, self._spell(fit)
        if pairs and most > 4:
            yield from self._pair(partial.mask, most, None if not partial.cases else _PAIRED_TESTS)

    def _pair(self, mask: Array, most: int, limit: int | None) -> Iterator[tuple[int, Expr]]:
        """The cheapest two tests whose xor fits. A hash proposes them, and a comparison confirms them."""
        tests = self._tests
        vectors = tests.vectors[: self._within(most - 3)][:limit]
        current().tick(len(vectors) // 4)
        keys, firsts = np.unique(vector_hashes(up_to_opposite(vectors, mask)), return_index=True)
        cheap = vectors[: self._within(most // 2)]
        wanted = vector_hashes(up_to_opposite(cheap ^ self._target, mask))
        places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        one = np.flatnonzero(keys[places] == wanted)
        other = firsts[places[one]]
        costs = tests.costs[one] + tests.costs[other] + 1
        for best in np.argsort(costs, kind="stable")[:1]:
            wrong = (vectors[one[best]] ^ vectors[other[best]] ^ self._target) & mask
            if costs[best] <= most and (not wrong.any() or (wrong == mask).all()):
                yield int(costs[best]), differ(self._spell(2 * one[best]), self._spell(2 * other[best] + wrong.any()))

    def _longer(self, partial: _Partial, most: int) -> Iterator[tuple[float, _Partial]]:
        """The best next cases, each with the bits that the cases so far and the examples left would take."""
        tests, count = self._tests, self._within(most - 3)
        conditions = np.arange(1, max(count, 1))
        looks = _LOOKS if not partial.cases else _LOOKS // 8
        limits = np.where(conditions < _CONDITIONS, np.clip(looks // (conditions + 20), 400, count), 1)
        answers = kernels.fits(tests.vectors, conditions, np.minimum(limits, count), partial.mask, self._target)
        places, taken = np.nonzero(answers >= 0)
        chosen, answer = conditions[places], answers[places, taken]
        current().tick(50 + len(chosen) // 6)
        masks = partial.mask & (tests.vectors[chosen] ^ -taken[:, None])
        costs = partial.cost + tests.costs[chosen] + tests.costs[answer // 2] + 1
        left = _count(masks)
        scores = BITS_A_COST * costs + information(_count(masks & self._target), left)
        useful = np.flatnonzero((left > 0) & (left < _count(partial.mask)) & (costs <= partial.cost + most))
        for at in useful[np.argsort(scores[useful], kind="stable")[: 4 * _BEAM]]:
            case = _Case(2 * int(chosen[at]) + 1 - int(taken[at]), int(answer[at]))
            yield float(scores[at]), _Partial((*partial.cases, case), masks[at], int(costs[at]))
        yield from self._finished(partial, conditions, answers)

    def _finished(self, partial: _Partial, conditions: Array, answers: Array) -> Iterator[tuple[float, _Partial]]:
        """The cheapest condition that has an answer on both of its sides."""
        tests = self._tests
        both = np.flatnonzero((answers >= 0).all(axis=1))
        costs = tests.costs[conditions[both]] + tests.costs[answers[both] // 2].sum(axis=1)
        for best in both[np.argsort(costs, kind="stable")[:1]]:
            condition, answer = int(conditions[best]), int(answers[best, 1])
            cost = partial.cost + int(tests.costs[condition] + tests.costs[answer // 2]) + 1
            mask = partial.mask & ~tests.vectors[condition]
            if mask.any() and (mask != partial.mask).any():
                yield 0.0, _Partial((*partial.cases, _Case(2 * condition, answer)), mask, cost)
