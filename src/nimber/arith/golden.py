"""The golden ratio and the Fibonacci numbers, with no floating point."""

from collections.abc import Iterator
from math import isqrt

_SHORT = 1 << 512


def floor_phi(k: int) -> int:
    """The floor of `k` times the golden ratio, for k >= 0.

    >>> floor_phi(233), floor_phi(102334155)
    (377, 165580140)
    """
    return (k + isqrt(5 * k * k)) // 2


def _fibonacci(index: int) -> tuple[int, int]:
    """F(index) and F(index + 1), by doubling."""
    a, b = 0, 1
    for bit in bin(index)[2:]:
        a, b = a * (2 * b - a), a * a + b * b
        a, b = (b, a + b) if bit == "1" else (a, b)
    return a, b


def zeckendorf(n: int) -> Iterator[int]:
    """The non-adjacent Fibonacci numbers (1, 2, 3, 5, ...) that sum to `n`, largest first.

    >>> list(zeckendorf(83))
    [55, 21, 5, 2]
    """
    term, following = (1, 2) if n < _SHORT else _fibonacci(n.bit_length() * 36 // 25)
    while following <= n:
        term, following = following, term + following
    while n > 0:
        if term <= n:
            yield term
            n -= term
        term, following = following - term, term


def lowest_fib(n: int) -> int:
    """The smallest Zeckendorf term of `n`, and 0 at 0.

    >>> lowest_fib(83), lowest_fib(89)
    (2, 89)
    """
    return min(zeckendorf(n), default=0) if n < _SHORT else next(zeckendorf_upwards(n))


def zeckendorf_upwards(n: int) -> Iterator[int]:
    """The terms of `zeckendorf(n)`, smallest first, without holding all of them at once.

    >>> list(zeckendorf_upwards(83))
    [2, 5, 21, 55]
    """
    at, term, following = 0, 0, 1
    for index in _indexes(n):
        if index - at > 64:
            at, (term, following) = index, _fibonacci(index)
        while at < index:
            at, term, following = at + 1, following, term + following
        yield term


def _indexes(n: int) -> Iterator[int]:
    """The i of each term F(i), rising. A long number is cut in half, since the greedy way takes quadratic time."""
    if n < _SHORT:
        terms, index, term, following = set(zeckendorf(n)), 2, 1, 2
        while term <= n:
            if term in terms:
                yield index
            index, term, following = index + 1, following, term + following
        return
    places = n.bit_length() * 3 // 4
    low, high = _fibonacci(places)

    def raised(top: int) -> int:
        """`top` with its terms moved up by `places`. Moved down by one, they sum to floor((top + 1) / phi)."""
        return high * top + low * (floor_phi(top + 1) - top - 1)

    top = n // (2 * high - low) + 2
    while (rest := n - raised(top)) < 0:
        top -= 1
    yield from _indexes(rest)
    yield from (index + places for index in _indexes(top))
