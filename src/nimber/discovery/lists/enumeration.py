"""The numbers and tests of the grammar by rising cost, less those that equal a cheaper one on every example."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from nimber.discovery.lists import kernels
from nimber.discovery.lists.batch import Batch
from nimber.discovery.lists.examples import Examples, Production, given_numbers, productions
from nimber.discovery.lists.phrasing import opposite
from nimber.discovery.lists.ragged import fingerprints
from nimber.discovery.lists.views import Shelf, Views, accepts, spelled
from nimber.engines.vector import Array
from nimber.model.budget import current
from nimber.rules.tree import FALSE, Expr, free_names

_OPERAND_COST = 5
"""A dearer number is tested by itself, and is never compared with another, or added to it."""
_PAIRS_AT_ONCE = 4096
_SPELLINGS, _DEARER_SPELLING = 40, 2


class Level(NamedTuple):
    """The greatest cost of a view; and about how many pairs of numbers each row of arithmetic, and each test, gets."""

    views: int
    sums: int
    comparisons: int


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


def _joined(blocks: Sequence[Numbers]) -> Numbers:
    """In order of cost."""
    values, costs = (np.concatenate([block[field] for block in blocks]) for field in (0, 1))
    spell = _one_speller([block.spell for block in blocks], [len(block.costs) for block in blocks])
    return Numbers(values, costs, spell).chosen(np.argsort(costs, kind="stable"))


def _cheapest_pairs(costs: Array, most: int) -> tuple[Array, Array]:
    """Of numbers in order of cost: about `most` pairs of different ones, in both orders."""
    for total in range(2 * int(costs[-1]), -1, -1):
        partners = np.searchsorted(costs, total - costs, side="right")
        if partners.sum() <= 2 * most:
            break
    first = np.repeat(np.arange(len(costs)), partners)
    second = np.arange(len(first)) - np.repeat(np.cumsum(partners) - partners, partners)
    return first[first != second], second[first != second]


def _is_binary(production: Production) -> bool:
    return "b" in free_names(production.formula)


def _costs(production: Production, operands: Numbers, first: Array, second: Array) -> Array:
    costs = operands.costs[first] + production.row.cost
    return np.asarray(costs + operands.costs[second] if _is_binary(production) else costs)


def _spell_pair(production: Production, spell: Callable[[int], Expr], first: Array, second: Array, index: int) -> Expr:
    return production.applied(a=spell(int(first[index])), b=spell(int(second[index])))


def _spell_fold(fold: Production, shelf: Shelf, index: int) -> Expr:
    return spelled(fold, h=shelf.spellings[index])


class Enumeration:
    def __init__(self, examples: Examples, views: Views, level: Level) -> None:
        self._examples, self._views, self._level = examples, views, level
        self._cheapest: dict[int, int] = {}
        self._operands: list[Numbers] = []

    def numbers(self) -> Iterator[Numbers]:
        """Block by block, since all of them at once would fill the memory."""
        for block in self._folds():
            block = self._new(block)
            self._operands.append(block.chosen(np.flatnonzero(block.costs <= _OPERAND_COST)))
            yield block
        operands = _joined(self._operands)
        for production in productions(self._examples.statement, "arithmetic"):
            for block in self._arithmetic(production, operands):
                block = self._new(block)
                self._operands.append(block.chosen(np.flatnonzero(block.costs <= _OPERAND_COST)))
                yield block

    def _folds(self) -> Iterator[Numbers]:
        examples, statement = self._examples, self._examples.statement
        if given := given_numbers(statement):
            yield Numbers(np.array(list(map(examples.column, given))), np.ones(len(given), np.int64), given.__getitem__)
        folds = productions(statement, "fold")
        for shelf in self._views.up_to(self._level.views):
            shelf = shelf._replace(lists=shelf.lists.with_items(shelf.lists.items))  # What it caches can be let go.
            for fold in folds:
                is_dear = shelf.cost + fold.row.cost > self._level.views + 2 and shelf.cost > 0
                if accepts(fold, shelf) and not is_dear and (found := self._views.run(fold, shelf, Batch.number)):
                    count = len(shelf.spellings)
                    costs = np.full(count, shelf.cost + fold.row.cost)
                    block = Numbers(found[0].reshape(count, -1), costs, partial(_spell_fold, fold, shelf))
                    yield block.chosen(np.flatnonzero(found[1]))

    def _arithmetic(self, production: Production, operands: Numbers) -> Iterator[Numbers]:
        if _is_binary(production):
            firsts, seconds = _cheapest_pairs(operands.costs, self._level.sums // production.row.cost**2)
        else:
            firsts = seconds = np.arange(min(len(operands.costs), self._level.sums // 20))
        for start in range(0, len(firsts), _PAIRS_AT_ONCE):
            first, second = firsts[start : start + _PAIRS_AT_ONCE], seconds[start : start + _PAIRS_AT_ONCE]
            scope = {"a": operands.values[first].ravel(), "b": operands.values[second].ravel()}
            batch = Batch(scope, len(scope["a"]))
            values = batch.number(production.formula).reshape(len(first), -1)
            costs = _costs(production, operands, first, second)
            block = Numbers(values, costs, partial(_spell_pair, production, operands.spell, first, second))
            yield block.chosen(np.flatnonzero(~batch.failed.reshape(values.shape).any(axis=1)))

    def _new(self, block: Numbers) -> Numbers:
        current().tick(30 + block.values.size // 200)
        cheapest, new = self._cheapest, []
        keys = fingerprints(block.values).tolist()
        for index, (key, cost) in enumerate(zip(keys, block.costs.tolist(), strict=True)):
            if cost < cheapest.get(key, cost + 1):
                cheapest[key] = cost
                new.append(index)
        return block.chosen(np.array(new, np.int64))

    def tests(self) -> Tests:
        examples = self._examples
        tests = productions(examples.statement, "test")
        test_rows = [production.row for production in tests]
        everywhere = kernels.vector(np.ones(len(examples), bool))
        vectors, costs = [np.zeros((1, len(everywhere)), np.int64)], [np.zeros(1, np.int64)]
        spellers: list[Callable[[int], Expr]] = [lambda _: FALSE]

        def add(numbers: Numbers, first: Array, second: Array, *, binary: bool) -> None:
            for row, production in enumerate(tests):
                if _is_binary(production) == binary:
                    vectors.append(kernels.tested(test_rows, row, numbers.values, first, second))
                    costs.append(_costs(production, numbers, first, second))
                    spellers.append(partial(_spell_pair, production, numbers.spell, first, second))

        for block in _in_large_blocks(self.numbers()):
            add(block, each := np.arange(len(block.costs)), each, binary=False)
        operands = _joined(self._operands)
        add(operands, *_cheapest_pairs(operands.costs, self._level.comparisons), binary=True)
        spell = _one_speller(spellers, list(map(len, costs)))
        return _distinct(np.concatenate(vectors), np.concatenate(costs), spell, everywhere)


def _in_large_blocks(blocks: Iterator[Numbers]) -> Iterator[Numbers]:
    waiting: list[Numbers] = []
    for block in blocks:
        waiting.append(block)
        if sum(len(each.costs) for each in waiting) >= _PAIRS_AT_ONCE:
            yield _joined(waiting)
            waiting = []
    if waiting:
        yield _joined(waiting)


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
