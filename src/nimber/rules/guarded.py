"""The operators and functions that could run away, kept within the budget and the limits.

A domain error is a `ValueError` here. The evaluator adds the position to it.
"""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sized
from itertools import chain, islice
from typing import Any, NamedTuple

from nimber.arith import golden
from nimber.arith.decimal import brief
from nimber.model import limits
from nimber.model.budget import current
from nimber.model.errors import LimitError
from nimber.model.phrases import phrase

_CHUNK = 256
_WITNESSES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)
_WITNESSES_DECIDE_BELOW = 3_317_044_064_679_887_385_961_981  # Sorenson and Webster, 2017


def _chunks(values: Iterable[Any]) -> Iterator[list[Any]]:
    """Only for values that are safe to compute ahead of their use."""
    source, budget = iter(values), current()
    while chunk := list(islice(source, _CHUNK)):
        budget.tick(len(chunk))
        yield chunk


def span(low: int, high: int) -> Iterable[int]:
    """`low..high`, charged to the budget."""
    if high - low < _CHUNK:
        current().tick(high - low + 2 if high >= low else 1)
        return range(low, high + 1)
    return chain.from_iterable(_chunks(range(low, high + 1)))


def each(values: Any) -> Iterable[Any]:
    """`values`, charged to the budget. A generator charges for its own loops."""
    if isinstance(values, tuple | list | str):
        current().tick(len(values) + 1)
    elif isinstance(values, range):
        return chain.from_iterable(_chunks(values))
    elif isinstance(values, int):
        reason = phrase("a sequence is needed, such as 1..{number}, not the number {number}", number=brief(values))
        raise ValueError(reason)
    items: Iterator[Any] = iter(values)
    return items


def fit(count: int) -> None:
    """Charge for a sequence of `count` items that is about to be built."""
    if count > limits.ITEMS:
        raise LimitError(phrase("a sequence passes the limit of {limit:,} items", limit=limits.ITEMS))
    current().tick(max(count, 0))


def collect(values: Any = ()) -> tuple[Any, ...]:
    if isinstance(values, range):
        fit(length(values))
    items = tuple(islice(each(values), limits.ITEMS + 1))
    fit(len(items))
    return items


def length(values: Sized) -> int:
    if isinstance(values, range):
        return (values[-1] - values[0]) // values.step + 1 if values else 0
    return len(values)


def _grow(bits: int) -> None:
    if bits > limits.BITS:
        raise LimitError(phrase("a number passes the limit of {limit:,} bits", limit=limits.BITS))
    current().tick(1 + bits // 64)


def add(left: Any, right: Any) -> Any:
    if isinstance(left, tuple | list) and isinstance(right, tuple | list):
        fit(len(left) + len(right))
    elif isinstance(left, str) and isinstance(right, str) and (size := len(left) + len(right)) > _CHUNK:
        fit(size)
    return left + right


def remainder(left: Any, right: Any) -> Any:
    if isinstance(left, str):  # Python would format it.
        raise TypeError(phrase("% takes numbers, not a word"))
    return left % right


def multiply(left: Any, right: Any) -> Any:
    if isinstance(left, int) and isinstance(right, int):
        if (bits := left.bit_length() + right.bit_length()) > 256:
            _grow(bits)
    elif isinstance(left, int) != isinstance(right, int):
        times, items = (left, right) if isinstance(left, int) else (right, left)
        fit(len(items) * times)
        return items * (max(times, 0) if items else 0)
    return left * right


def power(base: int, exponent: int) -> Any:
    if exponent < 0:
        raise ValueError(phrase("a negative exponent ({exponent})", exponent=brief(exponent)))
    if abs(base) <= 1:
        return base ** (exponent and 2 - exponent % 2)
    if base.bit_length() * exponent > 256:
        _grow(int(math.log2(abs(base)) * min(exponent, limits.BITS + 1)))
    return base**exponent


def shift_left(value: int, count: int) -> int:
    if count > 256 and value:
        _grow(abs(value).bit_length() + count)
    return value << count


def contains(values: Any) -> Any:
    """The right side of `in`. Python scans a range item by item for anything but an exact `int`."""
    if isinstance(values, str):
        current().tick(1 + len(values) // 16)
        return values
    return _Members(values) if isinstance(values, range) else each(values)


class _Members(NamedTuple):
    values: range

    def __contains__(self, item: object) -> bool:
        return isinstance(item, int) and int(item) in self.values


def extreme(choose: Callable[..., Any]) -> Callable[..., Any]:
    def chosen(*args: Any, **default: Any) -> Any:
        return choose(each(args[0]), **default) if len(args) == 1 else choose(*args, **default)

    return chosen


def natural(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def checked(*args: int) -> Any:
        for value in args:
            if not isinstance(value, int):
                raise TypeError(phrase("{function} takes integers", function=name))
            if value < 0:
                raise ValueError(phrase("{function} of a negative number ({value})", function=name, value=brief(value)))
            if value >> 256:
                current().check()
        return function(*args)

    return checked


def product(*factors: Any, repeat: int = 1) -> Iterator[tuple[Any, ...]]:
    fit(len(factors) * repeat)
    budget = current()
    for row in itertools.product(*map(collect, factors), repeat=repeat if factors else min(repeat, 0)):
        budget.tick(len(row) + 1)
        yield row


def put(items: Any, index: int, value: Any) -> Any:
    if isinstance(items, str):
        return _put_in_word(items, index, value)
    changed = list(items if isinstance(items, tuple) else collect(items))
    changed[index] = value
    return tuple(changed)


def _put_in_word(word: str, index: int, letter: Any) -> str:
    if not isinstance(letter, str):
        raise TypeError(phrase("put in a word takes a letter, in quotes"))
    if not -len(word) <= index < len(word):
        raise IndexError(phrase("put with an index out of range"))
    if len(letter) > 1:
        fit(len(word) + len(letter))
    place = index % len(word)
    return word[:place] + letter + word[place + 1 :]


def is_prime(n: int) -> bool:
    if n < 2 or any(n % p == 0 for p in _WITNESSES):
        return n in _WITNESSES
    if n < 43 * 43:
        return True
    twos = valuation(n - 1, 2)
    for witness in _WITNESSES:
        x = _power_mod(witness, (n - 1) >> twos, n)
        if x != 1:
            for _ in span(1, twos):
                if x == n - 1:
                    break
                x = x * x % n
            else:
                return False
    # Past the bound the witnesses show only that n is probably prime, and answers are exact.
    return n < _WITNESSES_DECIDE_BELOW or all(n % d for d in span(43, math.isqrt(n)))


def _power_mod(base: int, exponent: int, modulus: int) -> int:
    if not modulus >> 2048:
        return pow(base, exponent, modulus)
    result = 1
    for bit in format(exponent, "b"):  # The built-in would run for hours, past any deadline.
        current().check()
        result = result * result * (base if bit == "1" else 1) % modulus
    return result


def divisors(n: int) -> tuple[int, ...]:
    found = [1] if n else []
    for p in span(2, math.isqrt(n)):
        if p * p > n:
            break
        if n % p == 0:
            times = valuation(n, p)
            n //= p**times
            fit(len(found) * (times + 1))
            found = [d * p**e for d in found for e in range(times + 1)]
    return tuple(sorted(found + [d * n for d in found if n > 1]))


def lowest_fib(n: int) -> int:
    current().tick(1 + n.bit_length() // 4)
    return golden.lowest_fib(n)


def valuation(n: int, p: int) -> int:
    if p < 2:
        raise ValueError(phrase("valuation with a base below 2 ({base})", base=p))
    times = 0
    while n and n % p == 0:
        current().tick()
        n, times = n // p, times + 1
    return times


class Partitions:
    """Each partition with its parts in falling order, from (n,) down to all ones. It is lazy, and never used up."""

    def __init__(self, n: int) -> None:
        self._n = n

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        parts = [self._n] if self._n else []
        while True:
            current().tick(len(parts) + 1)
            yield tuple(parts)
            spare = 0
            while parts and parts[-1] == 1:
                spare += parts.pop()
            if not parts:
                return
            size = parts.pop() - 1
            count, rest = divmod(spare + size + 1, size)
            parts += [size] * count + ([rest] if rest else [])

    def __len__(self) -> int:
        return sum(1 for _ in self)
