"""Numbers and tests of the grammar, as their values on some examples, less those that equal a cheaper one there."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from nimber.discovery.synthesis import kernels
from nimber.discovery.synthesis.grammar import Production
from nimber.discovery.synthesis.phrasing import opposite
from nimber.engines.vector import Array
from nimber.model.budget import current
from nimber.rules.tree import FALSE, Expr

PAIRS_AT_ONCE = 4096
_SPELLINGS, _DEARER_SPELLING = 40, 2
ODD_NUMBERS = np.random.default_rng(0).integers(1, 1 << 63, 1 << 12, dtype=np.int64) | 1


def fingerprints(rows: Array) -> Array:
    """A hash of each row. A collision only loses a guess."""
    return np.asarray(rows @ np.resize(ODD_NUMBERS, rows.shape[1]))


class Numbers(NamedTuple):
    """`values` has a row for each number, and `spell` writes the one at an index."""

    values: Array
    costs: Array
    spell: Callable[[int], Expr]

    def chosen(self, indices: Array) -> Numbers:
        spell = self.spell
        return Numbers(self.values[indices], self.costs[indices], lambda index: spell(int(indices[index])))


class Tests(NamedTuple):
    """The cheapest first. No two are equal or opposite, and the first is never true.

    `spellings` gives a few tests that equal the one at an index on every example, with that one first.
    """

    vectors: Array
    costs: Array
    spellings: Callable[[int], list[Expr]]


def _one_speller(spellers: Sequence[Callable[[int], Expr]], sizes: Sequence[int]) -> Callable[[int], Expr]:
    """For terms that are numbered on from one block to the next."""
    starts = np.cumsum([0, *sizes]).tolist()

    def spell(index: int) -> Expr:
        block = bisect_right(starts, index) - 1
        return spellers[block](index - starts[block])

    return spell


def in_order_of_cost(blocks: Sequence[Numbers]) -> Numbers:
    """In order of cost."""
    values, costs = (np.concatenate([block[field] for block in blocks]) for field in (0, 1))
    spell = _one_speller([block.spell for block in blocks], [len(block.costs) for block in blocks])
    return Numbers(values, costs, spell).chosen(np.argsort(costs, kind="stable"))


def cheapest_pairs(costs: Array, most: int) -> tuple[Array, Array]:
    """Of numbers in order of cost: about `most` pairs of different ones, in both orders."""
    for total in range(2 * int(costs[-1]), -1, -1):
        partners = np.searchsorted(costs, total - costs, side="right")
        if partners.sum() <= 2 * most:
            break
    first = np.repeat(np.arange(len(costs)), partners)
    second = np.arange(len(first)) - np.repeat(np.cumsum(partners) - partners, partners)
    return first[first != second], second[first != second]


def costs_of(production: Production, operands: Numbers, first: Array, second: Array) -> Array:
    costs = operands.costs[first] + production.row.cost
    return np.asarray(costs + operands.costs[second] if production.is_binary else costs)


def spell_pair(production: Production, spell: Callable[[int], Expr], first: Array, second: Array, index: int) -> Expr:
    return production.applied(a=spell(int(first[index])), b=spell(int(second[index])))


class Distinct:
    """Lets a number pass unless one that costs no more equals it on every example."""

    def __init__(self) -> None:
        self._cheapest: dict[int, int] = {}

    def new(self, block: Numbers) -> Numbers:
        current().tick(30 + block.values.size // 200)
        cheapest, new = self._cheapest, []
        keys = fingerprints(block.values).tolist()
        for index, (key, cost) in enumerate(zip(keys, block.costs.tolist(), strict=True)):
            if cost < cheapest.get(key, cost + 1):
                cheapest[key] = cost
                new.append(index)
        return block.chosen(np.array(new, np.int64))


class TestBank:
    """Gathers tests on `count` examples. Of those that agree on all, the cheapest stands for the rest."""

    def __init__(self, tests: Sequence[Production], count: int) -> None:
        self._tests, self._rows = tests, [production.row for production in tests]
        self._everywhere = kernels.vector(np.ones(count, bool))
        self._vectors, self._costs = [np.zeros((1, len(self._everywhere)), np.int64)], [np.zeros(1, np.int64)]
        self._spellers: list[Callable[[int], Expr]] = [lambda _: FALSE]

    def add(self, vectors: Array, costs: Array, spell: Callable[[int], Expr]) -> None:
        self._vectors.append(vectors)
        self._costs.append(costs)
        self._spellers.append(spell)

    def test_each(self, blocks: Iterator[Numbers]) -> None:
        for block in _in_large_blocks(blocks):
            self._apply(block, each := np.arange(len(block.costs)), each, binary=False)

    def compare(self, operands: Numbers, most: int) -> None:
        """About `most` pairs, the cheapest."""
        self._apply(operands, *cheapest_pairs(operands.costs, most), binary=True)

    def _apply(self, numbers: Numbers, first: Array, second: Array, *, binary: bool) -> None:
        for row, production in enumerate(self._tests):
            if production.is_binary == binary:
                self.add(
                    kernels.tested(self._rows, row, numbers.values, first, second),
                    costs_of(production, numbers, first, second),
                    partial(spell_pair, production, numbers.spell, first, second),
                )

    def tests(self) -> Tests:
        spell = _one_speller(self._spellers, list(map(len, self._costs)))
        return _distinct(np.concatenate(self._vectors), np.concatenate(self._costs), spell, self._everywhere)


def _in_large_blocks(blocks: Iterator[Numbers]) -> Iterator[Numbers]:
    waiting: list[Numbers] = []
    for block in blocks:
        waiting.append(block)
        if sum(len(each.costs) for each in waiting) >= PAIRS_AT_ONCE:
            yield in_order_of_cost(waiting)
            waiting = []
    if waiting:
        yield in_order_of_cost(waiting)


def up_to_opposite(vectors: Array, mask: Array) -> Array:
    """Each vector inside `mask`, or its opposite: whichever is false at the first example there."""
    word = int(np.flatnonzero(mask)[0])
    first_bit = mask[word] & -mask[word] if mask[word] != np.iinfo(np.int64).min else mask[word]
    return np.asarray((vectors ^ -((vectors[:, word : word + 1] & first_bit) != 0).astype(np.int64)) & mask)


def vector_hashes(vectors: Array) -> Array:
    return fingerprints(vectors ^ (vectors >> 31) * 0x2545F491)


def _distinct(vectors: Array, costs: Array, spell: Callable[[int], Expr], everywhere: Array) -> Tests:
    current().tick(len(costs) // 3)
    by_cost = np.argsort(costs.astype(np.int8), kind="stable")
    hashes = vector_hashes(up_to_opposite(vectors, everywhere))
    _, firsts = np.unique(hashes[by_cost], return_index=True)
    kept = by_cost[np.sort(firsts)]

    @cache
    def spellings(index: int) -> list[Expr]:
        own = kept[index]
        alike = np.flatnonzero((hashes == hashes[own]) & (costs <= costs[own] + _DEARER_SPELLING)) if index else [own]
        others = sorted(map(int, alike), key=costs.__getitem__)[:_SPELLINGS]
        return [spell(at) if np.array_equal(vectors[at], vectors[own]) else opposite(spell(at)) for at in others]

    return Tests(vectors[kept], costs[kept], spellings)
