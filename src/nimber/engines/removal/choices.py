"""Values that depend on which cells are gone: ordered decision diagrams, and whole numbers as rows of them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import zip_longest
from operator import and_, or_, xor
from typing import Any, NoReturn

from nimber.model.budget import current

_FEW_BITS = 10


class NotRemoval(Exception):
    """The rule does more than remove, or says it in a way that cannot be followed."""


@dataclass(frozen=True, eq=False, slots=True)
class Choice:
    """`kept` while `cell` is as it was, and `gone` once it has changed. Those depend only on later cells."""

    cell: int
    kept: Any
    gone: Any

    def __bool__(self) -> NoReturn:
        raise NotRemoval


@dataclass(frozen=True, eq=False, slots=True)
class Bits:
    """An integer in two's complement, lowest bit first. Its last bit is repeated for ever."""

    row: tuple[Any, ...]

    def __bool__(self) -> NoReturn:
        raise NotRemoval


def leaves(value: Any) -> set[Any]:
    seen, waiting = {value}, [value]
    while waiting:
        if isinstance(each := waiting.pop(), Choice):
            waiting += {each.kept, each.gone} - seen
            seen.update((each.kept, each.gone))
    return {each for each in seen if not isinstance(each, Choice)}


def row_of(number: Any) -> tuple[Any, ...]:
    if isinstance(number, Bits):
        return number.row
    if not isinstance(number, int):
        raise NotRemoval
    return tuple(number >> place & 1 for place in range(number.bit_length() + 1))


def aligned(left: Any, right: Any) -> Iterable[tuple[Any, Any]]:
    """The bits of two integers in pairs, with one more than either needs."""
    first, second = row_of(left), row_of(right)
    pairs = zip_longest(first, second, fillvalue=(first if len(first) < len(second) else second)[-1])
    current().tick(len(first) + len(second))
    return [*pairs, (first[-1], second[-1])]


class Choices:
    """Makes each diagram once, so two are equal just if they are the same object."""

    def __init__(self) -> None:
        self._made: dict[Hashable, Choice] = {}

    def choice(self, cell: int, kept: Any, gone: Any) -> Any:
        if kept == gone:
            return kept
        return self._made.setdefault((cell, kept, gone), Choice(cell, kept, gone))

    def lifted(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """`function` of plain values, applied in every case."""
        known: dict[tuple[Any, ...], Any] = {}
        budget = current()

        def case(values: tuple[Any, ...]) -> Any:
            cells = [value.cell for value in values if isinstance(value, Choice)]
            if not cells:
                if not isinstance(result := function(*values), int | str):
                    raise NotRemoval
                return result
            if values not in known:
                budget.tick(3)
                cell = min(cells)
                kept = tuple(x.kept if isinstance(x, Choice) and x.cell == cell else x for x in values)
                gone = tuple(x.gone if isinstance(x, Choice) and x.cell == cell else x for x in values)
                known[values] = self.choice(cell, case(kept), case(gone))
            return known[values]

        return case(tuple(map(self._collapsed, arguments)))

    def _collapsed(self, value: Any) -> Any:
        """An integer as one diagram."""
        if not isinstance(value, Bits):
            return value
        if sum(isinstance(bit, Choice) for bit in value.row) > _FEW_BITS:
            raise NotRemoval
        return self.lifted(
            lambda *row: sum(bit << place for place, bit in enumerate(row)) - (row[-1] << len(row)), *value.row
        )

    def both(self, left: Any, right: Any) -> Any:
        """Of truth values."""
        if not isinstance(left, Choice):
            return right if left else False
        return self.lifted(and_, left, right) if isinstance(right, Choice) else left if right else False

    def every(self, truths: Iterable[Any]) -> Any:
        """It stops at the first that is plainly false."""
        waiting = []
        for truth in truths:
            if isinstance(truth, Choice):
                waiting.append(truth)
            elif not truth:
                return False
        # From the last cell up, each step adds only to the top of the diagram.
        return reduce(self.both, sorted(waiting, key=lambda truth: -truth.cell), True)

    def negated(self, truth: Any) -> Any:
        return self.lifted(lambda value: not value, truth)

    def is_nonzero(self, number: Bits) -> Any:
        return self.negated(self.every(map(self.negated, number.row)))

    def bit_length(self, row: Sequence[Any]) -> Any:
        length: Any = 0
        for place, bit in enumerate(row, 1):
            length = self.lifted(lambda is_set, high, low: high if is_set else low, bit, place, length)
        return length

    def bitwise(self, function: Callable[[int, int], int], left: Any, right: Any) -> Bits:
        return Bits(tuple(self._bit(function, a, b) for a, b in aligned(left, right))[:-1])

    def _bit(self, function: Callable[[int, int], int], left: Any, right: Any) -> Any:
        if isinstance(left, Choice) == isinstance(right, Choice):
            return self.lifted(function, left, right) if isinstance(left, Choice) else function(left, right)
        varying, plain = (left, right) if isinstance(left, Choice) else (right, left)
        low, high = function(0, plain), function(1, plain)
        return low if low == high else varying if high else self.lifted(xor, varying, 1)

    def added(self, left: Any, right: Any, *, subtracts: bool) -> Bits:
        row, carry = [], int(subtracts)
        for a, given in aligned(left, right):
            b = self._bit(xor, given, int(subtracts))
            differ = self._bit(xor, a, b)
            row.append(self._bit(xor, differ, carry))
            carry = self._bit(or_, self._bit(and_, a, b), self._bit(and_, differ, carry))
        return Bits(tuple(row))

    def given(self, value: Any, kept: Sequence[int]) -> Any:
        """`value` where the cells `kept`, which rise, are as they were."""
        known: dict[Choice, Any] = {}

        def case(each: Any) -> Any:
            if not isinstance(each, Choice) or not kept or each.cell > kept[-1]:
                return each
            if each not in known:
                current().tick()
                is_kept = each.cell in kept
                known[each] = case(each.kept) if is_kept else self.choice(each.cell, case(each.kept), case(each.gone))
            return known[each]

        return case(value)
