"""A kernel for the language's functions of numbers. Each is exact, or raises."""

from __future__ import annotations

from nimber.engines.memo.sequences import (
    append,
    cell,
    charge,
    copied,
    held_since,
    hold,
    in_order,
    length,
    room,
    set_cell,
    since,
    stepped,
    stretch,
)
from nimber.engines.memo.state import RuleFails, State
from nimber.engines.native.words import MOST, Overflow, bit_length, bits, inner, multiply, subtract

HUGE = 1 << 61


@inner
def slow(state: State, number: int) -> int:
    """Charge for a result that took a loop."""
    charge(state, 50)
    return number


@inner
def natural(number: int) -> int:
    if number < 0:
        raise RuleFails
    return number


@inner
def magnitude(number: int) -> int:
    return max(number, subtract(0, number))


@inner
def quotient(left: int, right: int) -> int:
    if right == 0:
        raise RuleFails
    return subtract(0, left) if right == -1 else left // right


@inner
def remainder(left: int, right: int) -> int:
    if right == 0:
        raise RuleFails
    return 0 if right == -1 else left % right


def power(base: int, exponent: int) -> int:
    result = 1
    if -1 <= base <= 1 and exponent > 2:
        exponent = 2 - exponent % 2
    for _ in range(natural(exponent)):
        result = multiply(result, base)
    return result


@inner
def shift_left(number: int, places: int) -> int:
    if natural(places) > 62 and number:
        raise Overflow
    return multiply(number, 1 << places)


@inner
def shift_right(number: int, places: int) -> int:
    return number >> min(natural(places), 63)


@inner
def count_turns(state: State, start: int, stop: int, step: int) -> None:
    """Charge for a loop over a range, and see that its counter cannot overflow."""
    if step == 0:
        raise RuleFails
    if not (-HUGE < start < HUGE and -HUGE < stop < HUGE and -HUGE < step < HUGE):
        raise Overflow
    charge(state, max((stop - start) // step, 0) + 1)


@inner
def is_within(number: int, low: int, high: int) -> bool:
    return low <= number <= high


@inner
def grid_cell(row: int, col: int, rows: int, cols: int) -> int:
    if not (0 <= row < rows and 0 <= col < cols):
        raise RuleFails
    return row * cols + col


def gcd(left: int, right: int) -> int:
    left, right = natural(left), natural(right)
    while right:
        left, right = right, left % right
    return left


def isqrt(number: int) -> int:
    if natural(number) < 2:
        return number
    root = 1 << (bit_length(number) + 1 >> 1)
    while root > number // root:
        root = root + number // root >> 1
    return root


def floor_phi(number: int) -> int:
    return number + isqrt(multiply(5, multiply(number, natural(number)))) >> 1


def lowest_fib(number: int) -> int:
    if natural(number) >= HUGE:
        raise Overflow
    term, following, last = 1, 2, 0
    while following <= number:
        term, following = following, term + following
    while number:
        if term <= number:
            number, last = number - term, term
        term, following = following - term, term
    return last


def valuation(number: int, base: int) -> int:
    if base < 2:
        raise RuleFails
    times = 0
    while natural(number) and number % base == 0:
        number, times = number // base, times + 1
    return times


def least_factor(state: State, number: int, start: int) -> int:
    """Of a number from 2 that has none below `start`."""
    factor = start
    while factor <= number // factor:
        charge(state, 8)
        if number % factor == 0:
            return factor
        factor += 1
    return number


def is_prime(state: State, number: int) -> bool:
    return natural(number) > 1 and least_factor(state, number, 2) == number


def prime_factors(state: State, number: int) -> int:
    start, factor = state.top, 2
    while natural(number) > 1:
        factor = least_factor(state, number, factor)
        append(state, factor)
        number //= factor
    return since(state, start)


def divisors(state: State, number: int) -> int:
    primes = prime_factors(state, number)
    start, newest = state.top, 0
    if number:
        append(state, 1)
    for place in range(length(primes)):
        prime, found = cell(state, primes, place), since(state, start)
        is_repeat = place > 0 and prime == cell(state, primes, place - 1)
        for earlier in range(newest if is_repeat else 0, length(found)):
            append(state, cell(state, found, earlier) * prime)
        newest = length(found)
    return in_order(state, since(state, start), 0)


def set_bits(state: State, number: int) -> int:
    start = state.top
    for place in bits(natural(number)):
        append(state, place)
    return since(state, start)


def digits(state: State, number: int) -> int:
    start = state.top
    append(state, natural(number) % 10)
    while number >= 10:
        number //= 10
        append(state, number % 10)
    return stepped(state, since(state, start), MOST, -MOST, -1)


def partitions(state: State, number: int) -> int:
    start, parts, count = state.held_count, room(state, natural(number)), 0
    spare = size = number
    while True:
        while spare:
            set_cell(state, parts, count, min(size, spare))
            spare, count = spare - min(size, spare), count + 1
        hold(state, copied(state, stretch(parts, 0, count)))
        while count and cell(state, parts, count - 1) == 1:
            spare, count = spare + 1, count - 1
        if not count:
            return held_since(state, start)
        count -= 1
        spare += cell(state, parts, count)
        size = cell(state, parts, count) - 1
