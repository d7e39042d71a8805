"""The positions that formulas are fitted to and tested on, with their values, and the symmetry that they show."""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple

import numpy as np

from nimber.discovery.templates.sample import Sample, corner, spread
from nimber.engines.vector import Array, Vectors
from nimber.model.budget import current
from nimber.proof.automaton import Automaton, symbol_digits
from nimber.proof.members import accepted
from nimber.rules.flat import flat_expr
from nimber.rules.tree import Expr

_CORNER, _ZEROS, _ANYWHERE, _FAR = 3000, 2000, 4000, 400
_FAR_SIDES = (40, 300, 3000)
_LARGEST_EXAMPLE = 4096
_SMALLEST_SHARE = 5


class Symmetry(NamedTuple):
    """The axes in `block` may be put in any order. Failing that, those in `ring` may be rotated."""

    block: tuple[int, ...]
    ring: tuple[int, ...]


def symmetry_of(sample: Sample) -> Symmetry:
    table, axes = sample.values, range(len(sample.coordinates))
    table = table[(slice(max(4, round(20_000 ** (1 / table.ndim)))),) * table.ndim]
    current().tick(len(axes) ** 2 * (10 + table.size // 1000))
    blocks = [tuple(other for other in axes if np.array_equal(table, table.swapaxes(axis, other))) for axis in axes]
    block = max(blocks, key=len)
    turned = len(block) < len(axes) > 2 and np.array_equal(table, np.moveaxis(table, 0, axes[-1]))
    return Symmetry(block if len(block) > 1 else (), tuple(axes) if turned else ())


class Lesson:
    """`points` has a row for each of the sample's names. A value of 0 is P, unless the values are Grundy values."""

    def __init__(self, sample: Sample, points: Array, values: Array, symmetry: Symmetry) -> None:
        self.sample, self.points, self.values, self.symmetry = sample, points, values, symmetry
        self.random = np.random.default_rng(0)

    @classmethod
    def of_table(cls, sample: Sample) -> Lesson:
        """Its corner, some cells from all over, some zeros, and the neighbours of those."""
        table, random = sample.values, np.random.default_rng(0)
        current().tick(5000 + table.size // 100)
        side = max(2, round(_CORNER ** (1 / table.ndim)))
        zeros = np.flatnonzero(table == 0)
        zeros = np.array(np.unravel_index(random.choice(zeros, min(len(zeros), _ZEROS), replace=False), table.shape))
        near = np.ravel_multi_index(tuple(_with_neighbours(zeros, random)), table.shape, mode="clip")
        anywhere = random.integers(table.size, size=_ANYWHERE)
        cells = np.unique(np.concatenate([spread(corner(sample, [side] * table.ndim), 2 * _CORNER), near, anywhere]))
        cells = cells[table.reshape(-1)[cells] >= 0]
        points = np.array(np.unravel_index(cells, table.shape), np.int64)
        return cls(sample, points, table.reshape(-1)[cells].astype(np.int64), symmetry_of(sample))

    def add(self, points: Array, values: Array) -> None:
        self.points, self.values = np.hstack([self.points, points]), np.append(self.values, values)

    def ask(self, law: Automaton, domain: Automaton) -> None:
        """Add positions beyond any table, with what a proved `law` says of them."""
        members = np.hstack([_members(law, law.numeration.length(side), self.random) for side in _FAR_SIDES])
        if self.sample.grundy:
            self.add(members[:-1], members[-1])
        elif members.size:
            shuffled = self.random.permuted(members, axis=1)
            points = np.unique(np.hstack([_with_neighbours(members, self.random), shuffled]), axis=1)
            points = points[:, accepted(domain, list(points))]
            self.add(points, ~accepted(law, list(points)))

    def about(self, chosen: Array, holds: Array) -> Lesson:
        """The lesson of a test that `holds` at some of the `chosen` points, and not at the others."""
        values = (~holds[chosen]).astype(np.int64)
        return Lesson(self.sample._replace(grundy=False), self.points[:, chosen], values, self.symmetry)

    def agreement(self, formula: Expr) -> Array:
        """At each point, whether `formula` is right and raises no error."""
        if (flat := flat_expr(formula)) is None:
            return np.zeros(len(self.values), np.bool_)
        current().tick(500 + len(self.values) // 8)
        vectors = Vectors(dict(zip(self.sample.names, self.points, strict=True)))
        right = vectors.value(flat) == self.values if self.sample.grundy else vectors.test(flat) == (self.values == 0)
        return np.asarray(right & ~vectors.failed)

    def some(self, places: Array, count: int) -> Array:
        """At most `count` of `places`: the smallest few, and then others, of which small ones are likelier."""
        places = places[self.points[:, places].max(axis=0, initial=0) <= _LARGEST_EXAMPLE]
        points = self.points[:, places]
        places = places[np.lexsort([points.sum(axis=0), points.max(axis=0, initial=0)])]
        first, later = np.split(places, [count // _SMALLEST_SHARE])
        order = np.argsort(self.random.random(len(later)) * np.sqrt(np.arange(len(later)) + count), kind="stable")
        return np.concatenate([first, later[order[: count - len(first)]]])

    def examples(self, count: int) -> Array:
        """Places of points, as many with the value 0 as there are, up to nearly half."""
        zeros = self.some(np.flatnonzero(self.values == 0), count // (4 if self.sample.grundy else 2))
        return np.concatenate([zeros, self.some(np.flatnonzero(self.values != 0), count - len(zeros))])


def _with_neighbours(points: Array, random: np.random.Generator) -> Array:
    """The points, and for each a few that differ from it by 1 in one or two places."""
    found = [points]
    for changes in (1, 1, 2, 2) * (1 if points.shape[1] > _FAR else 3):
        moved = points.copy()
        for _ in range(changes):
            places = random.integers(len(points), size=points.shape[1]), np.arange(points.shape[1])
            moved[places] += random.choice((-1, 1), points.shape[1])
        found.append(np.maximum(moved, 0))
    return np.hstack(found)


def _members(automaton: Automaton, length: int, random: np.random.Generator) -> Array:
    """Random tuples of `automaton` with at most `length` digits, a row for each track."""
    table, numeration = automaton.table, automaton.numeration
    current().tick(length * (100 + (table.size + _FAR * table.shape[1]) // 100))
    ways = [automaton.accepting.astype(np.float64)]
    for _ in range(length):
        ways.append(ways[-1][table].sum(axis=1))
    count = _FAR if ways.pop()[0] else 0
    digits = symbol_digits(numeration.radix, len(automaton.tracks))
    states, numbers = np.zeros(count, np.int64), np.zeros((count, len(automaton.tracks)), np.int64)
    for weight in reversed(list(islice(numeration.weights(), length))):
        totals = ways.pop()[table[states]].cumsum(axis=1)
        symbols = (totals <= totals[:, -1:] * random.random((count, 1))).sum(axis=1)
        states, numbers = table[states, symbols], numbers + weight * digits[symbols]
    return numbers.T
