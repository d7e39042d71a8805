"""The language's functions on lists and words. Like those in `guarded.py`, they keep within the budget.

Where one gives part of its argument back, a word gives a word, and any other sequence a tuple.
"""

import itertools
import math
import operator
import re
from collections import Counter
from collections.abc import Iterator
from functools import reduce
from typing import Any

from nimber.model.budget import current
from nimber.model.phrases import phrase
from nimber.rules.guarded import add, collect, each, fit, span

_FEW = 4

_ITEMS_A_STEP, _LETTERS_A_STEP = 4, 16
_RUN = re.compile(r"(.)\1*", re.DOTALL)


def _items(values: Any) -> Any:
    """`values` as a word or a tuple, charged to the budget."""
    if isinstance(values, str | tuple):
        current().tick(1 + len(values) // (_LETTERS_A_STEP if isinstance(values, str) else _ITEMS_A_STEP))
        return values
    return collect(values)


def _searched(values: Any, item: Any, function: str) -> Any:
    if isinstance(values, str) and not isinstance(item, str):
        raise TypeError(phrase("{function} in a word takes letters, in quotes", function=function))
    return _items(values)


def zipped(*sequences: Any) -> tuple[Any, ...]:
    rows = zip(*map(each, sequences), strict=False)
    return collect(_charged(rows) if len(sequences) > _FEW else rows)


def _charged(rows: Iterator[tuple[Any, ...]]) -> Iterator[tuple[Any, ...]]:
    budget = current()
    for row in rows:
        budget.tick(len(row) + 1)
        yield row


def enumerated(values: Any, start: int = 0) -> tuple[Any, ...]:
    return tuple(enumerate(_items(values), start))


def backwards(values: Any) -> tuple[Any, ...]:
    return tuple(_items(values)[::-1])


def in_order(values: Any, *, reverse: bool = False) -> list[Any]:
    return sorted(_items(values), reverse=reverse)


def combinations(values: Any, size: int) -> Iterator[tuple[Any, ...]]:
    items = _items(values)
    return _charged(itertools.combinations(items, min(size, len(items) + 1)))


def rotations(values: Any) -> tuple[Any, ...]:
    items = _items(values)
    return collect(_items(items[turn:] + items[:turn]) for turn in range(len(items)))


def distinct(values: Any = ()) -> tuple[Any, ...]:
    return tuple(sorted(set(_items(values))))


def count(values: Any, item: Any) -> int:
    found: int = _searched(values, item, "count").count(item)
    return found


def counts(values: Any) -> tuple[int, ...]:
    return tuple(times for _, times in sorted(Counter(_items(values)).items()))


def find(values: Any, item: Any) -> int:
    items = _searched(values, item, "find")
    if isinstance(items, str):
        return items.find(item)
    return int(items.index(item)) if item in items else -1


def leading(values: Any, item: Any) -> int:
    items = _searched(values, item, "leading")
    return next((place for place, other in enumerate(items) if other != item), len(items))


def remove(values: Any, index: int) -> Any:
    items = _items(values)
    if not -len(items) <= operator.index(index) < len(items):
        raise IndexError(phrase("remove with an index out of range"))
    index %= len(items)
    return items[:index] + items[index + 1 :]


def gaps(values: Any) -> tuple[int, ...]:
    items = _items(values)
    return tuple(map(operator.sub, items[1:], items))


def accumulate(values: Any) -> tuple[Any, ...]:
    return tuple(itertools.accumulate(_items(values), add))


def running_max(values: Any) -> tuple[Any, ...]:
    return tuple(itertools.accumulate(_items(values), max))


def running_min(values: Any) -> tuple[Any, ...]:
    return tuple(itertools.accumulate(_items(values), min))


def runs(values: Any) -> tuple[Any, ...]:
    items = _items(values)
    if isinstance(items, str):
        found = tuple(run[0] for run in _RUN.finditer(items))
        current().tick(len(found) // 2)
        return found
    return tuple(tuple(run) for _, run in itertools.groupby(items))


def split(values: Any, wall: Any) -> tuple[Any, ...]:
    items = _searched(values, wall, "split")
    if isinstance(items, str):
        return tuple(items.split(wall))
    walls = [-1, *(place for place, item in enumerate(items) if item == wall), len(items)]
    return tuple(items[before + 1 : after] for before, after in itertools.pairwise(walls))


def join(words: Any) -> str:
    pieces = _items(words)
    if not all(isinstance(piece, str) for piece in pieces):
        raise TypeError(phrase("join takes letters or words"))
    fit(sum(map(len, pieces)))
    return "".join(pieces)


def inversions(values: Any) -> int:
    """By a Fenwick tree over the ranks of the items, in O(n log n)."""
    items = _items(values)
    ranks = {item: rank for rank, item in enumerate(sorted(set(items), reverse=True), 1)}
    seen, total = [0] * (len(ranks) + 1), 0
    for place in span(0, len(items) - 1):
        rank = ranks[items[place]]
        larger = rank - 1
        while larger:
            total += seen[larger]
            larger &= larger - 1
        while rank < len(seen):
            seen[rank] += 1
            rank += rank & -rank
    return total


def mex(*values: int) -> int:
    present = set(map(operator.index, values))
    return next(value for value in itertools.count() if value not in present)


def bit_or(*values: int) -> int:
    return reduce(operator.or_, values, 0)


def automaton(table: Any, symbols: Any) -> Any:
    state = 0
    for symbol in each(symbols):
        state = table[state][symbol]
    return state


def prime_factors(n: int) -> tuple[int, ...]:
    found = []
    for p in span(2, math.isqrt(n)):
        if p * p > n:
            break
        while n % p == 0:
            current().tick(1 + n.bit_length() // 1024)
            found.append(p)
            n //= p
    return (*found, n) if n > 1 else tuple(found)
