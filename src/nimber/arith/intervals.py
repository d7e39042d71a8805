"""Interval arithmetic: each function bounds an operator's value, from bounds on arguments that are in its domain."""

from collections.abc import Callable

Interval = tuple[int, int]

_PAST_ANY_WORD = 128
"""A power or a shift is cut at this count. It then passes every machine integer, as the true value does."""


def hull(*intervals: Interval) -> Interval:
    return min(map(min, intervals)), max(map(max, intervals))


def rising(function: Callable[..., int]) -> Callable[..., Interval]:
    """For a function that never falls as an argument grows."""
    return lambda *args: (function(*(low for low, _ in args)), function(*(high for _, high in args)))


def up_to(most: Callable[..., int]) -> Callable[..., Interval]:
    """For a function whose values lie from 0 to `most` of the largest arguments."""
    return lambda *args: (0, most(*(high for _, high in args)))


def truth(*_: Interval) -> Interval:
    return 0, 1


def difference(a: Interval, b: Interval) -> Interval:
    return a[0] - b[1], a[1] - b[0]


def absolute(a: Interval) -> Interval:
    return max(a[0], -a[1], 0), max(-a[0], a[1])


def product(a: Interval, b: Interval) -> Interval:
    return hull(*((x * b[0], x * b[1]) for x in a))


def quotient(a: Interval, b: Interval) -> Interval:
    if b[0] < 0:
        return hull(a, (-a[1], -a[0]))
    return hull(*((x // max(b[0], 1), x // max(b[1], 1)) for x in a))


def remainder(_: Interval, b: Interval) -> Interval:
    return min(0, b[0] + 1), max(0, b[1] - 1)


def power(a: Interval, b: Interval) -> Interval:
    most = max(-a[0], a[1], 1) ** min(b[1], _PAST_ANY_WORD)
    return (min(a[0], 1) if a[0] >= 0 else -most), most


def shift_left(a: Interval, b: Interval) -> Interval:
    return product(a, power((2, 2), b))


def bitwise(a: Interval, b: Interval) -> Interval:
    most = (1 << max(-a[0], a[1], -b[0], b[1]).bit_length()) - 1
    return (0 if min(a[0], b[0]) >= 0 else -most - 1), most


def masked(a: Interval, b: Interval) -> Interval:
    masks = [high for low, high in (a, b) if low >= 0]
    return (0, min(masks)) if masks else bitwise(a, b)
