"""The terms that the grammar nests on some leaves, by rising cost, and the tests that examples suggest on them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from math import log2
from typing import NamedTuple

import numpy as np

from nimber.discovery.synthesis import kernels
from nimber.discovery.synthesis.grammar import Kind, Production, rows
from nimber.discovery.synthesis.terms import (
    Distinct,
    Numbers,
    TestBank,
    costs_of,
    fingerprints,
    in_order_of_cost,
    spell_pair,
)
from nimber.discovery.templates.phrasing import among_values, plus
from nimber.engines.vector import Array, Vectors
from nimber.model.budget import current
from nimber.rules.flat import flat_expr
from nimber.rules.functions import NATURAL_ARGUMENTS
from nimber.rules.tree import Expr, Op, op

_DEAREST = 9
_LARGEST, _LARGEST_ARGUMENT = 1 << 26, 1 << 13
"""So that a product fits 64 bits, and a function's values can be looked up."""
_NUMBERS_A_STEP = 120
_PROBES, _PROBE_SIZE, _EQUATIONS_A_PROBE = 8, 5, 600
_PLAIN_TERMS, _LARGEST_MODULUS, _LARGEST_THRESHOLD = 60, 16, 12


class Leaf(NamedTuple):
    """`flat` gives the value of `spelled`."""

    spelled: Expr
    flat: Expr
    cost: int


def productions(kind: Kind) -> list[Production]:
    return [Production(row, row.formula, {}) for row in rows(kind)]


def values_of(production: Production, first: Array, second: Array) -> tuple[Array, Array]:
    """The term of each pair of rows, and whether it has no error and stays small."""
    formula, is_sound = flat_expr(production.formula), np.ones(len(first), np.bool_)
    assert isinstance(formula, Op)
    if formula.op in NATURAL_ARGUMENTS:
        is_sound &= ((first >= 0) & (first < _LARGEST_ARGUMENT)).all(axis=1)
        first = first * is_sound[:, None]
    current().tick(40 + first.size * production.row.cost // _NUMBERS_A_STEP)
    vectors = Vectors({"a": first, "b": second})
    values = vectors.value(formula)
    return values, is_sound & ~(vectors.failed | (np.abs(values) > _LARGEST)).any(axis=1)


def applied(production: Production, numbers: Numbers, first: Array, second: Array) -> Numbers:
    """The sound terms of these pairs of `numbers`."""
    left = numbers.values[first]
    values, is_sound = values_of(production, left, numbers.values[second] if production.is_binary else left)
    spell = partial(spell_pair, production, numbers.spell, first, second)
    return Numbers(values, costs_of(production, numbers, first, second), spell).chosen(np.flatnonzero(is_sound))


def terms(leaves: Sequence[Leaf], scope: Mapping[str, Array], most: int) -> Numbers:
    """In order of cost, from about `most` tries. None is constant on the examples."""
    distinct, count = Distinct(), len(next(iter(scope.values())))
    values, usable = [], []
    for leaf in sorted(leaves, key=lambda leaf: leaf.cost):
        current().tick(60)
        vectors = Vectors(scope)
        found = np.broadcast_to(vectors.value(leaf.flat), count)
        if not vectors.failed.any():
            values.append(found)
            usable.append(leaf)

    def new(block: Numbers) -> Numbers:
        return distinct.new(block.chosen(np.flatnonzero((block.values != block.values[:, :1]).any(axis=1))))

    spellings = [leaf.spelled for leaf in usable]
    known = new(Numbers(np.array(values), np.array([leaf.cost for leaf in usable]), spellings.__getitem__))
    for cost in range(2, _DEAREST + 1):
        blocks = [known]
        for production, first, second in _tries(known.costs, cost):
            if len(first) <= most:
                most -= len(first)
                blocks.append(new(applied(production, known, first, second)))
        known = in_order_of_cost(blocks) if len(blocks) > 1 else known
    return known


def _tries(costs: Array, cost: int) -> Iterator[tuple[Production, Array, Array]]:
    """The operands that give each row this cost. A row whose operands are not so many comes first."""
    starts = costs.searchsorted(np.arange(cost + 1)).tolist()
    found: list[tuple[int, Production, range, range]] = []
    for production in productions("term"):
        rest = cost - production.row.cost
        if rest < 1:
            continue
        for own in range(1, rest) if production.is_binary else [rest]:
            first = range(starts[own], starts[own + 1])
            second = range(starts[rest - own], starts[rest - own + 1]) if production.is_binary else range(1)
            found.append((len(first) * len(second), production, first, second))
    for size, production, first, second in sorted(found, key=lambda each: each[0]):
        if 0 < size <= _LARGEST_ARGUMENT * 4:
            yield production, np.repeat(first, len(second)), np.tile(second, len(first))


# Tests that no row of the grammar gives


def add_equations(bank: TestBank, numbers: Numbers, wanted: Array, random: np.random.Generator) -> None:
    """Terms that differ by one constant on a few `wanted` examples. No search of all pairs could reach so far."""
    if len(places := np.flatnonzero(wanted)) < _PROBE_SIZE:
        return
    found = []
    for _ in range(_PROBES):
        current().tick(100 + len(numbers.costs) // 6)
        probe = numbers.values[:, random.choice(places, _PROBE_SIZE, replace=False)]
        _, firsts, groups = np.unique(fingerprints(probe - probe[:, :1]), return_index=True, return_inverse=True)
        one = np.flatnonzero(firsts[groups] != np.arange(len(groups)))
        other = firsts[groups[one]]
        gaps = probe[one, 0] - probe[other, 0]
        costs = numbers.costs[one] + numbers.costs[other] + 1 + np.ceil(np.log2(np.abs(gaps) + 1)).astype(np.int64)
        found.append(np.array([costs, one, other, gaps])[:, np.argsort(costs, kind="stable")[:_EQUATIONS_A_PROBE]])
    costs, one, other, gaps = np.unique(np.hstack(found), axis=1)
    current().tick(len(one) * len(wanted) // _NUMBERS_A_STEP)

    def spell(at: int) -> Expr:
        return op("==", numbers.spell(int(other[at])), plus(numbers.spell(int(one[at])), -int(gaps[at])))

    bank.add(kernels.vector(numbers.values[one] - numbers.values[other] == gaps[:, None]), costs, spell)


def add_constants(bank: TestBank, numbers: Numbers, wanted: Array) -> None:
    """On the plainest terms: small constants, and the residues that most of the `wanted` examples keep to."""
    truths, costs = [], []
    tests: list[Callable[[], Expr]] = []
    for index, values in enumerate(numbers.values[:_PLAIN_TERMS]):
        current().tick(800)
        term, cost = numbers.spell(index), int(numbers.costs[index])
        for value in range(4, _LARGEST_THRESHOLD + 1):
            truths += [values == value, values <= value]
            costs += [cost + round(log2(value)) + 1] * 2
            tests += [partial(op, sign, term, value) for sign in ("==", "<=")]
        for modulus in range(3, _LARGEST_MODULUS + 1):
            counts = np.bincount(values[wanted] % modulus, minlength=modulus)
            commonest = np.argsort(-counts, kind="stable")[:2, None] == np.arange(modulus)
            for kept in (counts > 0, 8 * counts > counts.max(), *commonest):
                if 0 < (size := int(kept.sum())) < modulus:
                    truths.append(kept[values % modulus])
                    costs.append(cost + round(log2(modulus)) + min(size, modulus - size))
                    tests.append(partial(among_values, op("%", term, modulus), np.flatnonzero(kept).tolist()))
    if truths:
        bank.add(kernels.vector(np.array(truths)), np.array(costs), lambda at: tests[at]())
