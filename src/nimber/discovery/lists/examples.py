"""The few searched positions that formulas are enumerated on, and what the rows of the grammar may use there."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice, permutations, zip_longest
from typing import Any

import numpy as np

from nimber.discovery.synthesis.grammar import Kind, Production, rows
from nimber.engines.vector import Array
from nimber.laws.trials.pool import Pool
from nimber.proof.list_statement import ListStatement, Point
from nimber.rules.constants import move_constants
from nimber.rules.tree import Expr, Name, Num, Text, expressions, free_names, quoted_words, substitute

LONGEST, LARGEST = 64, 1 << 20
"""No example is longer, or has a larger number, so that all arithmetic fits 64 bits."""

_SMALLEST_KEPT = 40
_MOST_GIVEN, _MOST_LETTERS = 3, 4
_PAIRS_FOR_SYMMETRY = 30


def given_numbers(statement: ListStatement) -> list[Expr]:
    """The tests of the grammar have the constants up to 4 already."""
    numbers: list[Expr] = list(map(Name, statement.numbers))
    if statement.tree is not None:
        numbers += (Num(number) for number in move_constants(statement.tree.rule, 3)[::-1] if number <= LARGEST)
    return numbers[: max(_MOST_GIVEN, len(statement.numbers))]


def named_letters(statement: ListStatement) -> str:
    """The letters that a law may name: those of a small alphabet, or else the ones that the rule names."""
    letters = statement.family.letters or ""
    if len(letters) <= _MOST_LETTERS or statement.tree is None:
        return letters[:_MOST_LETTERS]
    texts = [text for text in quoted_words(expressions(statement.tree.rule)) if text != letters]
    return "".join(dict.fromkeys(letter for letter in "".join(texts) + letters[0] if letter in letters))[:_MOST_LETTERS]


def productions(statement: ListStatement, kind: Kind) -> list[Production]:
    found = []
    for row in rows(kind):
        holes = free_names(row.formula)
        if row.takes == "letters" and not statement.is_word:
            continue
        number_holes = [hole for hole in ("m", "k") if hole in holes]
        for letter in named_letters(statement) if "c" in holes else [""]:
            formula = substitute(row.formula, {"c": Text(letter), "letters": Text(statement.family.letters or "")})
            for numbers in permutations(given_numbers(statement), len(number_holes)):
                found.append(Production(row, formula, dict(zip(number_holes, numbers, strict=True))))
    return found


class Examples:
    """`values` are those of the pool. With `symmetric`, the order of the items never seems to matter."""

    def __init__(self, pool: Pool, points: Sequence[Point], *, symmetric: bool) -> None:
        self.statement, self.points, self.symmetric = pool.statement, points, symmetric
        self.values = np.array([pool.values[point] for point in points], np.int64)
        self.lists: list[Any] = list(map(pool.statement.items, points))

    def __len__(self) -> int:
        return len(self.points)

    def column(self, number: Expr) -> Array:
        """One of the `given_numbers`, at each example."""
        if isinstance(number, Name):
            place = self.statement.numbers.index(number.id)
            return np.array([point[place] for point in self.points], np.int64)
        assert isinstance(number, Num)
        return np.full(len(self), number.value, np.int64)


def can_be_example(pool: Pool, point: Point) -> bool:
    length, largest = pool.extent(point)
    return length <= LONGEST and largest <= LARGEST


def balanced(pool: Pool, count: int) -> list[Point]:
    """The smallest points, and then others evenly by outcome, length and magnitude."""
    points = [point for point in pool.in_order() if can_be_example(pool, point)]
    random = pool.draws.random
    by_outcome: dict[bool, dict[tuple[int, int], list[Point]]] = defaultdict(lambda: defaultdict(list))
    for point in random.sample(points, len(points)):
        length, largest = pool.extent(point)
        by_outcome[pool.values[point] == 0][min(length, 8 + length // 4), largest.bit_length()].append(point)
    spread = _in_turn([list(_in_turn(list(groups.values()))) for groups in by_outcome.values()])
    smallest = sorted(points, key=lambda point: sum(pool.extent(point)))[:_SMALLEST_KEPT]
    chosen = list(islice(dict.fromkeys(chain(smallest, spread)), count))
    return random.sample(chosen, len(chosen))


def _in_turn(groups: Sequence[Sequence[Point]]) -> Iterator[Point]:
    return (point for turn in zip_longest(*groups) for point in turn if point is not None)


def seems_symmetric(pool: Pool) -> bool:
    if pool.statement.is_word:
        return False
    width, seen, pairs = len(pool.statement.numbers), dict[Point, int](), 0
    for point, value in pool.values.items():
        key = (*point[:width], *sorted(point[width:]))
        pairs += key in seen
        if seen.setdefault(key, value) != value:
            return False
    return pairs >= _PAIRS_FOR_SYMMETRY
