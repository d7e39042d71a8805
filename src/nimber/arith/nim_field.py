"""Nim multiplication, which with xor makes the integers from 0 a field (Conway, 1976).

The numbers of 2h bits, for h a power of 2, are a subfield. Each is a1*X + a0 with halves of h bits, where
X = 2^h and X*X = X + 2^(h-1). Every function here splits its arguments in that way.
"""

from functools import cache


def half_width(n: int) -> int:
    """The bits in each half of the least subfield that holds `n`, for n >= 2.

    >>> half_width(3), half_width(255), half_width(256)
    (1, 4, 8)
    """
    return 1 << ((n.bit_length() - 1).bit_length() - 1)


def halves(n: int, half: int) -> tuple[int, int]:
    return n >> half, n & ((1 << half) - 1)


def multiply(a: int, b: int) -> int:
    """The nim product.

    >>> multiply(2, 2), multiply(8, 8), multiply(5, 9)
    (3, 13, 6)
    """
    if a < b:
        a, b = b, a
    if b < 2:
        return a * b
    return _multiply_bytes(a, b) if a < 256 else _karatsuba(a, b)


def _karatsuba(a: int, b: int) -> int:
    half = half_width(a)
    (a1, a0), (b1, b0) = halves(a, half), halves(b, half)
    low = multiply(a0, b0)
    if not b1:
        return multiply(a1, b0) << half | low
    return (multiply(a1 ^ a0, b1 ^ b0) ^ low) << half | (low ^ _times_top(multiply(a1, b1), half))


_multiply_bytes = cache(_karatsuba)


def _times_top(a: int, width: int) -> int:
    """`a`, of `width` bits, times the highest of those bits."""
    if width <= 8 or not a:
        return multiply(a, 1 << (width - 1))
    a1, a0 = halves(a, half := width // 2)
    return _times_top(a1 ^ a0, half) << half | _times_top(_times_top(a1, half), half)


def square(a: int) -> int:
    if a < 256:
        return multiply(a, a)
    a1, a0 = halves(a, half := half_width(a))
    high = square(a1)
    return high << half | (square(a0) ^ _times_top(high, half))


def square_root(a: int) -> int:
    """The one number whose square is `a`.

    >>> square_root(13)
    8
    """
    if a < 2:
        return a
    a1, a0 = halves(a, half := half_width(a))
    return square_root(a1) << half | square_root(a0 ^ _times_top(a1, half))


def inverse(a: int) -> int:
    """For a >= 1.

    >>> inverse(4)
    15
    """
    if a < 2:
        return a
    a1, a0 = halves(a, half := half_width(a))
    norm = multiply(a0, a0 ^ a1) ^ _times_top(square(a1), half)
    return multiply(a ^ a1, inverse(norm))


def divide(a: int, b: int) -> int:
    return multiply(a, inverse(b))


def power(a: int, exponent: int) -> int:
    """For a >= 1, and any exponent."""
    if a == 1:
        return 1
    result, order = 1, (1 << 2 * half_width(a)) - 1
    for bit in format(abs(exponent) % order, "b"):
        result = multiply(square(result), a if bit == "1" else 1)
    return inverse(result) if exponent < 0 else result


def quadratic_root(c: int) -> int:
    """An s with s*s + s = c. It has at most one bit more than `c`; the other root is s + 1.

    >>> s = quadratic_root(100)
    >>> square(s) ^ s
    100
    """
    if c < 2:
        return 2 * c
    c1, c0 = halves(c, half := half_width(2 * c))
    s1 = quadratic_root(c1)
    rest = c0 ^ _times_top(square(s1), half)
    if rest >> (half - 1):
        s1, rest = s1 ^ 1, rest ^ 1 << (half - 1)
    return s1 << half | quadratic_root(rest)
