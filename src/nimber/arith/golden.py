"""The golden ratio and the Fibonacci numbers, with no floating point."""

from collections.abc import Iterator
from math import isqrt


def floor_phi(k: int) -> int:
    """The floor of `k` times the golden ratio, for k >= 0.

    >>> floor_phi(233), floor_phi(102334155)
    (377, 165580140)
    """
    return (k + isqrt(5 * k * k)) // 2


def zeckendorf(n: int) -> Iterator[int]:
    """The non-adjacent Fibonacci numbers (1, 2, 3, 5, ...) that sum to `n`, largest first.

    >>> list(zeckendorf(83))
    [55, 21, 5, 2]
    """
    term, following = 1, 2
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
    return min(zeckendorf(n), default=0)


def zeckendorf_upwards(n: int) -> Iterator[int]:
    """The terms of `zeckendorf(n)`, smallest first, without holding all of them at once.

    >>> list(zeckendorf_upwards(83))
    [2, 5, 21, 55]
    """
    term, following = 1, 2
    for mark in reversed(list(map(_mark, zeckendorf(n)))):
        while _mark(term) != mark:
            term, following = following, term + following
        yield term


def _mark(term: int) -> tuple[int, int]:
    """The length and the leading bits, which are enough to tell Fibonacci numbers apart."""
    return term.bit_length(), term >> max(term.bit_length() - 8, 0)
