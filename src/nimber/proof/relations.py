"""The basic relations between numbers, each as an automaton."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from math import gcd
from operator import and_, or_, xor

from nimber.proof.automaton import MAX_STATES, Automaton, TooLarge, explore, symbol_digits
from nimber.proof.numeration import Numeration
from nimber.proof.weighing import weighed

_INLINE_CONSTANT = 48
_BITWISE: dict[str, Callable[[int, int], int]] = {"&": and_, "|": or_, "^": xor}


def _unnamed(count: int) -> tuple[str, ...]:
    return tuple(map(str, range(count)))


def _sums(numeration: Numeration, factors: tuple[int, ...]) -> list[int]:
    sums: list[int] = (symbol_digits(numeration.radix, len(factors)) @ factors).tolist()
    return sums


def linear(
    numeration: Numeration, terms: Mapping[str, int], constant: int, *, equal: bool, loose: bool = False
) -> Automaton:
    """`sum(factor * track) == constant`, or `<= constant`. There is at least one term."""
    common = gcd(*terms.values())
    if equal and constant % common:
        return explore(numeration, (), 0, lambda state, _: state, lambda _: False)
    tracks = sorted(terms, key=terms.__getitem__)
    factors = tuple(terms[track] // common for track in tracks)
    return _linear(numeration, factors, constant // common, equal, loose).renamed(tracks)


@lru_cache(maxsize=4096)
def _linear(
    numeration: Numeration, factors: tuple[int, ...], constant: int, equal: bool, loose: bool = False
) -> Automaton:
    if sum(map(abs, factors)) > MAX_STATES:
        raise TooLarge
    if abs(constant) > _INLINE_CONSTANT:  # It would cost a state for each unit, so it gets a track.
        wider = _linear(numeration, (*factors, -1 if constant > 0 else 1), 0, equal)
        return (wider & number(numeration, wider.tracks[-1], abs(constant))).exists(wider.tracks[-1:])
    if factors == (-1, 1) and constant in (0, -1) and not equal:
        return _compared(numeration, strictly=constant < 0, loose=loose)
    return weighed(numeration, factors, constant, equal=equal, loose=loose)


def dictionary_order(numeration: Numeration) -> Automaton:
    """The second track is less than the first: where their greedy digits first differ, it has the smaller."""
    return _compared(numeration, strictly=True, loose=False)


def _compared(numeration: Numeration, *, strictly: bool, loose: bool) -> Automaton:
    def step(sign: int, digits: tuple[int, int]) -> int:
        return sign or (digits[0] > digits[1]) - (digits[0] < digits[1])

    return explore(numeration, _unnamed(2), 0, step, lambda sign: sign >= strictly, loose=loose)


def number(numeration: Numeration, track: str, value: int) -> Automaton:
    """`track == value`. A state counts the digits that have matched."""
    digits = numeration.digits(value)

    def step(matched: int, digit: tuple[int]) -> int:
        if 0 <= matched < len(digits) and digit[0] == digits[matched]:
            return matched + 1
        return 0 if matched == digit[0] == 0 else -1

    return explore(numeration, (track,), 0, step, lambda matched: matched == len(digits))


def residue(numeration: Numeration, terms: Mapping[str, int], modulus: int, allowed: frozenset[int]) -> Automaton:
    """`sum(factor * track) % modulus in allowed`."""
    return _residue(numeration, tuple(f % modulus for f in terms.values()), modulus, allowed).renamed(list(terms))


@lru_cache(maxsize=4096)
def _residue(numeration: Numeration, factors: tuple[int, ...], modulus: int, allowed: frozenset[int]) -> Automaton:
    def step(values: tuple[int, ...], digit: int) -> tuple[int, ...]:
        return tuple([value % modulus for value in numeration.after(values, digit)])

    sums = [total % modulus for total in _sums(numeration, factors)]
    start = (0,) * len(numeration.factors)
    return explore(numeration, _unnamed(len(factors)), start, step, lambda values: values[0] in allowed, sums)


@lru_cache(maxsize=256)
def bitwise(sign: str, flips: tuple[bool, ...]) -> Automaton:
    """In base 2: the last track is `sign` over the others, where a flipped track stands for its `~`."""

    def step(good: bool, digits: tuple[int, ...]) -> bool:
        bits = [digit ^ flip for digit, flip in zip(digits, flips, strict=True)]
        return good and reduce(_BITWISE[sign], bits[:-1]) == bits[-1]

    return explore(Numeration(2), _unnamed(len(flips)), True, step, bool)


def is_negative(sign: str, negatives: list[bool]) -> bool:
    """Whether a bitwise operation is negative, given which of its operands are."""
    return bool(reduce(_BITWISE[sign], map(int, negatives)))


@lru_cache(maxsize=16)
def lowest_weight(numeration: Numeration) -> Automaton:
    """The second track is the weight of the lowest digit of the first that is not zero; 0 at 0."""

    def step(state: str, digits: tuple[int, int]) -> str:
        if state in ("zero", "above") and digits[1] <= min(digits[0], 1):
            return "below" if digits[1] else "above" if digits[0] else state
        return "below" if state == "below" and digits == (0, 0) else "wrong"

    return explore(numeration, _unnamed(2), "zero", step, lambda state: state in ("zero", "below"))


@lru_cache(maxsize=16)
def shifted_pairs(numeration: Numeration) -> Automaton:
    """(0, 0), and the pairs (x, y) where x ends in an even number of zeros, and y is x with one more.

    For the numeration (t, 1) these are the pairs (floor(n*r), floor(n*r) + t*n) with
    r = (2 - t + sqrt(t*t + 4)) / 2 (Fraenkel, "How to beat your Wythoff games' opponent on three fronts", 1982).
    """

    def step(state: tuple[int, int | None] | None, digits: tuple[int, int]) -> tuple[int, int | None] | None:
        if state is None or digits[0] != state[0]:
            return None
        return digits[1], 0 if digits[0] else None if state[1] is None else 1 - state[1]

    start: tuple[int, int | None] | None = (0, None)
    return explore(numeration, _unnamed(2), start, step, lambda state: state in ((0, None), (0, 0)))
