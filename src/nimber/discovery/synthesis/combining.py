"""From tests to a formula that is true on just the wanted examples: one test, the xor of two, or a few cases.

A test is named by twice its index, plus 1 for its opposite. So 0 is never true, and 1 always is.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from nimber.discovery.synthesis import kernels
from nimber.discovery.synthesis.phrasing import cases, differ, opposite
from nimber.discovery.synthesis.terms import Tests, up_to_opposite, vector_hashes
from nimber.engines.vector import Array
from nimber.model.budget import current
from nimber.rules.tree import Expr

BITS_A_COST = 2.5
"""About how many bits it takes to write down one unit of cost. A formula must say less than the examples do."""

_DEPTH, _BEAM = 5, 6
_CONDITIONS, _LOOKS, _FEWEST_LOOKS = 6000, 2_000_000, 400
_PAIRED_TESTS = 20_000
_NEAR_TESTS, _NEAR_FITS, _BITS_A_MISTAKE = 200, 8, 4
_CLOSE = 2
"""A formula that costs only this much more than the best may still read better."""


class Case(NamedTuple):
    """Where `condition` holds, `answer` decides."""

    condition: int
    answer: int


class Combination(NamedTuple):
    """The answer of the first of `cases` that holds; or else the one test in `last`, or the xor of the two."""

    cost: int
    cases: tuple[Case, ...]
    last: tuple[int, ...]

    def spelled(self, spell: Callable[[int], Expr]) -> Expr:
        def test(name: int) -> Expr:
            return opposite(spell(name // 2)) if name % 2 else spell(name // 2)

        last = test(self.last[0]) if len(self.last) == 1 else differ(*map(test, self.last))
        return cases([(test(case.condition), test(case.answer)) for case in self.cases], last)


class _Partial(NamedTuple):
    """`mask` holds the examples that none of `cases` decides."""

    cost: int
    cases: tuple[Case, ...]
    mask: Array


def _count(vectors: Array) -> Array:
    return np.asarray(np.bitwise_count(vectors.view(np.uint64)).sum(axis=-1, dtype=np.int64))


def information(true: Array, total: Array) -> Array:
    """The bits that it takes to say which `true` of `total` examples are the true ones."""
    share = np.clip(true / np.maximum(total, 1), 1e-9, 1 - 1e-9)
    return np.asarray(-total * (share * np.log2(share) + (1 - share) * np.log2(1 - share)))


class Combiner:
    """A beam search over lists of cases."""

    def __init__(self, tests: Tests, wanted: Array) -> None:
        self._vectors, self._costs, self._target = tests.vectors, tests.costs, kernels.vector(wanted)
        self._everywhere = kernels.vector(np.ones(len(wanted), bool))
        self._affordable = int(information(np.array(wanted.sum()), np.array(len(wanted))) / BITS_A_COST)

    def combinations(self, most: int) -> list[Combination]:
        """The cheapest that are found, in order, if any costs at most `most`."""
        most = min(most, self._affordable)
        found: list[Combination] = []
        beam = [_Partial(0, (), self._everywhere)]
        for depth in range(_DEPTH):
            longer: list[tuple[float, _Partial]] = []
            for partial in (partial for partial in beam if partial.cost <= most):
                for combination in self._endings(partial, most - partial.cost, thorough=depth < 2):
                    found.append(combination)
                    most = min(most, combination.cost + _CLOSE)
                longer += self._longer(partial, most - partial.cost)
            best: dict[bytes, _Partial] = {}
            for _, partial in sorted(longer, key=lambda each: each[0]):
                best.setdefault(partial.mask.tobytes(), partial)
            beam = list(best.values())[:_BEAM]
        return sorted({combination for combination in found if combination.cost <= most})

    def _within(self, cost: int) -> int:
        """How many tests cost no more."""
        return int(np.searchsorted(self._costs, cost, side="right"))

    def _named(self, names: Array) -> Array:
        return np.asarray(self._vectors[names // 2] ^ -(names % 2)[..., None])

    def _answers(self, mask: Array, conditions: Array, looks: int, most: int) -> Array:
        """For each condition, false and then true, a test that fits there. The cheap ones get most of the `looks`."""
        ranks = np.arange(len(conditions))
        limits = np.where(ranks < _CONDITIONS, np.maximum(looks // (ranks + 20), _FEWEST_LOOKS), 1)
        return kernels.fits(self._vectors, conditions, np.minimum(limits, self._within(most)), mask, self._target)

    # What decides all the examples that are left

    def _endings(self, partial: _Partial, most: int, *, thorough: bool) -> Iterator[Combination]:
        never = np.zeros(1, np.int64)
        fit = int(kernels.fits(self._vectors, never, never + self._within(most), partial.mask, self._target)[0, 0])
        endings = []
        if fit >= 0:
            endings.append(Combination(int(self._costs[fit // 2]), (), (fit,)))
            most = min(most, endings[0].cost + _CLOSE)
        if thorough and most > 4:
            endings += self._pair(partial.mask, most, _PAIRED_TESTS if partial.cases else None)
        if thorough and most > 8 and not endings:
            endings += self._patched(partial.mask, most)
        for ending in endings:
            yield Combination(partial.cost + ending.cost, partial.cases + ending.cases, ending.last)

    def _pair(self, mask: Array, most: int, limit: int | None) -> Iterator[Combination]:
        """The cheapest two tests whose xor fits. A hash proposes them, and a comparison confirms them."""
        vectors = self._vectors[: self._within(most - 3)][:limit]
        current().tick(len(vectors) // 4)
        keys, firsts = np.unique(vector_hashes(up_to_opposite(vectors, mask)), return_index=True)
        wanted = vector_hashes(up_to_opposite(vectors[: self._within(most // 2)] ^ self._target, mask))
        places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        one = np.flatnonzero(keys[places] == wanted)
        other = firsts[places[one]]
        costs = self._costs[one] + self._costs[other] + 1
        for best in np.argsort(costs, kind="stable")[:1]:
            wrong = (vectors[one[best]] ^ vectors[other[best]] ^ self._target) & mask
            if one[best] and other[best] and (not wrong.any() or (wrong == mask).all()):
                yield Combination(int(costs[best]), (), (2 * int(one[best]), 2 * int(other[best]) + int(wrong.any())))

    def _patched(self, mask: Array, most: int) -> Iterator[Combination]:
        """A formula that nearly fits, after a case for its mistakes. The beam would pass over so small a case."""
        for near, wrong in self._near_fits(mask):
            vectors = self._vectors[: self._within(most - near.cost - 1)][: 2 * _PAIRED_TESTS]
            current().tick(len(vectors) // 20)
            inside = vectors & wrong
            covers = [np.flatnonzero((inside == side).all(axis=1)) for side in (0, wrong)]
            for taken, conditions in enumerate(covers):
                answers = self._answers(mask, conditions, _LOOKS // 40, most - near.cost)[:, taken]
                costs = np.where(answers < 0, most, self._costs[conditions] + self._costs[answers // 2] + 1)
                for best in np.argsort(costs, kind="stable")[:1]:
                    case = Case(2 * int(conditions[best]) + 1 - taken, int(answers[best]))
                    if answers[best] >= 0:
                        yield Combination(near.cost + int(costs[best]), (case, *near.cases), near.last)

    def _near_fits(self, mask: Array) -> list[tuple[Combination, Array]]:
        """One test, or the `and`, `or` or xor of two cheap ones; each with the examples at which it is wrong."""
        names = np.arange(2, 2 * min(_NEAR_TESTS, len(self._costs)))
        one, other = (names[side] for side in np.triu_indices(len(names), 2))
        singles = np.arange(2, 2 * min(_PAIRED_TESTS, len(self._costs)))
        current().tick(len(one) // 8 + len(singles) // 20)
        first, second = self._named(one), self._named(other)
        pair_costs = self._costs[one // 2] + self._costs[other // 2] + 1
        shapes: list[tuple[Array, Array, Callable[[int], tuple[tuple[Case, ...], tuple[int, ...]]]]] = [
            (self._named(singles), self._costs[singles // 2], lambda at: ((), (int(singles[at]),))),
            (first & second, pair_costs, lambda at: ((Case(int(one[at]) ^ 1, 0),), (int(other[at]),))),
            (first | second, pair_costs, lambda at: ((Case(int(one[at]), 1),), (int(other[at]),))),
            (first ^ second, pair_costs, lambda at: ((), (int(one[at]), int(other[at])))),
        ]
        scored = []
        for vectors, costs, shape in shapes:
            wrong = (vectors ^ self._target) & mask
            scores = BITS_A_COST * costs + _BITS_A_MISTAKE * _count(wrong)
            for at in np.argpartition(scores, min(_NEAR_FITS, len(scores) - 1))[:_NEAR_FITS] if len(scores) else ():
                if wrong[at].any():
                    scored.append((float(scores[at]), Combination(int(costs[at]), *shape(at)), wrong[at]))
        return [(near, wrong) for _, near, wrong in sorted(scored, key=lambda each: each[:2])[:_NEAR_FITS]]

    # One more case

    def _longer(self, partial: _Partial, most: int) -> Iterator[tuple[float, _Partial]]:
        """The best next cases, each with the bits that the cases so far and the examples left would take."""
        conditions = np.arange(1, max(self._within(most - 3), 1))
        answers = self._answers(partial.mask, conditions, _LOOKS // 8 if partial.cases else _LOOKS, most - 3)
        places, taken = np.nonzero(answers >= 0)
        chosen, answer, other = conditions[places], answers[places, taken], answers[places, 1 - taken]
        current().tick(50 + len(chosen) // 6)
        masks = partial.mask & (self._vectors[chosen] ^ -taken[:, None])
        costs = partial.cost + self._costs[chosen] + self._costs[answer // 2] + 1
        left = _count(masks)
        to_say = information(_count(masks & self._target), left)
        to_say = np.where(other >= 0, np.minimum(to_say, BITS_A_COST * self._costs[other // 2]), to_say)
        scores = BITS_A_COST * costs + to_say
        useful = np.flatnonzero((left > 0) & (left < _count(partial.mask)) & (costs <= partial.cost + most))
        for at in useful[np.argsort(scores[useful], kind="stable")[: 4 * _BEAM]]:
            case = Case(2 * int(chosen[at]) + 1 - int(taken[at]), int(answer[at]))
            yield float(scores[at]), _Partial(int(costs[at]), (*partial.cases, case), masks[at])
