"""The numbers and tests that the grammar makes of a list or a word, by rising cost."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from nimber.discovery.lists.batch import Batch
from nimber.discovery.lists.examples import Examples, given_numbers, productions
from nimber.discovery.lists.views import Shelf, Views, accepts, spelled
from nimber.discovery.synthesis.grammar import Production
from nimber.discovery.synthesis.terms import (
    PAIRS_AT_ONCE,
    Distinct,
    Numbers,
    TestBank,
    Tests,
    cheapest_pairs,
    costs_of,
    in_order_of_cost,
    spell_pair,
)
from nimber.rules.tree import Expr

_OPERAND_COST = 5
"""A dearer number is tested by itself, and is never compared with another, or added to it."""


class Level(NamedTuple):
    """The greatest cost of a view; and about how many pairs of numbers each row of arithmetic, and each test, gets."""

    views: int
    sums: int
    comparisons: int


def _spell_fold(fold: Production, shelf: Shelf, index: int) -> Expr:
    return spelled(fold, h=shelf.spellings[index])


class Enumeration:
    def __init__(self, examples: Examples, views: Views, level: Level) -> None:
        self._examples, self._views, self._level = examples, views, level
        self._distinct = Distinct()
        self._operands: list[Numbers] = []

    def numbers(self) -> Iterator[Numbers]:
        """Block by block, since all of them at once would fill the memory."""
        for block in self._folds():
            block = self._distinct.new(block)
            self._operands.append(block.chosen(np.flatnonzero(block.costs <= _OPERAND_COST)))
            yield block
        operands = in_order_of_cost(self._operands)
        for production in productions(self._examples.statement, "arithmetic"):
            for block in self._arithmetic(production, operands):
                block = self._distinct.new(block)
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
        if production.is_binary:
            firsts, seconds = cheapest_pairs(operands.costs, self._level.sums // production.row.cost**2)
        else:
            firsts = seconds = np.arange(min(len(operands.costs), self._level.sums // 20))
        for start in range(0, len(firsts), PAIRS_AT_ONCE):
            first, second = firsts[start : start + PAIRS_AT_ONCE], seconds[start : start + PAIRS_AT_ONCE]
            scope = {"a": operands.values[first].ravel(), "b": operands.values[second].ravel()}
            batch = Batch(scope, len(scope["a"]))
            values = batch.number(production.formula).reshape(len(first), -1)
            costs = costs_of(production, operands, first, second)
            block = Numbers(values, costs, partial(spell_pair, production, operands.spell, first, second))
            yield block.chosen(np.flatnonzero(~batch.failed.reshape(values.shape).any(axis=1)))

    def tests(self) -> Tests:
        bank = TestBank(productions(self._examples.statement, "test"), len(self._examples))
        bank.test_each(self.numbers())
        bank.compare(in_order_of_cost(self._operands), self._level.comparisons)
        return bank.tests()
