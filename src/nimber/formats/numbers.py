"""Numbers as people write them, always read exactly."""

import re
from collections.abc import Iterable
from math import log10

from nimber.arith.decimal import from_decimal
from nimber.formats.text import plain
from nimber.model import limits
from nimber.model.errors import InputError, LimitError

_DIGITS = r"[0-9]+(?:_[0-9]+)*"
_POWER = rf"(?:{_DIGITS}\*)?{_DIGITS}(?:(?:\^|\*\*){_DIGITS})+"
_SCIENTIFIC = r"[0-9]+(?:\.[0-9]+)?[eE]\+?[0-9]+"
_TERM = rf"{_POWER}|{_SCIENTIFIC}|{_DIGITS}"
_NUMBER = rf"-?(?:(?:{_POWER}|{_SCIENTIFIC})(?:[-+](?:{_TERM}))*|{_DIGITS})"
_SEPARATORS = r"[\s,;()\[\]]+"


def is_number(word: str) -> bool:
    return word.isascii() and (word.isdigit() or re.fullmatch(_NUMBER, word) is not None)


def read_number(word: str) -> int:
    """One integer.

    >>> [read_number(word) for word in ("1_000", "2**64-1", "10^3+7", "1e18", "2*10^5")]
    [1000, 18446744073709551615, 1007, 1000000000000000000, 200000]
    """
    if word.isascii() and word.isdigit():
        return _integer(word)
    if not is_number(word):
        raise InputError(_why_not(word))
    return sum(_term(term) * (-1 if sign == "-" else 1) for sign, term in re.findall(f"([-+]?)({_TERM})", word))


def _why_not(word: str) -> str:
    shown = word if len(word) < 60 else word[:57] + "..."
    left, plus, right = word.partition("+")
    if plus and len(word) < 60 and is_number(left) and right.isascii() and right.isdigit():
        return (
            f"{word} could be one number or a sum of two positions: "
            f"write {read_number(left) + int(right)} for the number, or {left} + {right} for the sum"
        )
    return f"{shown!r} is not a whole number: write it like 12, 1_000, 1e18, 10^100 or 2**64-1"


def _limit(digits: float) -> None:
    if digits > limits.DIGITS:
        raise LimitError(f"a number passes the limit of {limits.DIGITS:,} digits")


def _integer(digits: str) -> int:
    digits = digits.replace("_", "")
    _limit(len(digits))
    return from_decimal(digits)


def _power(base: int, exponent: int) -> int:
    if base > 1:
        _limit(min(exponent, 10 * limits.DIGITS) * log10(base))
    result: int = base ** (exponent if base > 1 else min(exponent, 1))
    return result


def _term(term: str) -> int:
    if match := re.fullmatch(r"([0-9]+)(?:\.([0-9]+))?[eE]\+?([0-9]+)", term):
        fraction = (match[2] or "").rstrip("0")
        if (exponent := _integer(match[3]) - len(fraction)) < 0:
            raise InputError(f"{term} is not a whole number")
        return _integer(match[1] + fraction) * _power(10, exponent)
    factor, _, tower = term.replace("**", "^").rpartition("*")
    *bases, value = map(_integer, tower.split("^"))
    for base in reversed(bases):
        value = _power(base, value)
    return _integer(factor or "1") * value


def split_words(text: str) -> list[str]:
    """Split at spaces, commas, semicolons and brackets."""
    return [word for word in re.split(_SEPARATORS, text) if word]


def grouped_number(text: str) -> str | None:
    """The first thing in `text` that might be one number with commas between its thousands."""
    match = re.search(r"(?<![\w,^*.])[1-9][0-9]{0,2}(,[0-9]{3})+(?![\w^*.]|,[0-9])", text) if "," in text else None
    return match[0] if match else None


def ambiguous(grouped: str) -> InputError:
    one, several = grouped.replace(",", ""), grouped.replace(",", ", ")
    return InputError(f"{grouped} could be one number or several: write {one} for one, or '{several}' for several")


def read_numbers(text: str) -> list[int]:
    """A list in which commas are expected, such as the value of `--max`. An item may be `lo..hi`.

    >>> read_numbers("(100,200)"), read_numbers("1, 4..6")
    ([100, 200], [1, 4, 5, 6])
    """
    if (grouped := grouped_number(text)) and ",0" in grouped:
        raise ambiguous(grouped)
    numbers: list[int] = []
    for word in split_words(text.strip().removeprefix("{").removesuffix("}")):
        low, dots, high = word.partition("..")
        if not dots:
            numbers.append(read_number(word))
        elif len(numbers) + read_number(high) - read_number(low) >= limits.ITEMS:
            raise LimitError(f"{word[:60]} passes the limit of {limits.ITEMS:,} items")
        else:
            numbers += range(read_number(low), read_number(high) + 1)
    return numbers


def read_size(text: str) -> int:
    """A size in bytes. A bare number counts megabytes.

    >>> read_size("1.5G"), read_size("200")
    (1610612736, 209715200)
    """
    match = re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]{1,9})?) *(?:([kmgt])i?)?(b?)", text.strip().lower())
    if not match or not float(match[1]):
        raise InputError(f"{text!r} is not a size: write it like 500M or 4G")
    return max(1, int(float(match[1]) * 1024 ** "bkmgt".index(match[2] or match[3] or "m")))


def read_parameters(settings: Iterable[str]) -> dict[str, int | tuple[int, ...]]:
    """
    >>> read_parameters(["m=3", "S = 2,5", "T='1..3'"])
    {'m': 3, 'S': (2, 5), 'T': (1, 2, 3)}
    """
    params: dict[str, int | tuple[int, ...]] = {}
    for setting in map(plain, settings):
        name, _, text = (piece.strip(" \t'\"") for piece in setting.partition("="))
        if not name.isidentifier() or not text:
            raise InputError(f"a parameter is set like -p m=3 or -p S=2,5, not {setting[:60]!r}")
        if name in params:
            raise InputError(f"the parameter {name} is set twice")
        values = read_numbers(text)
        params[name] = values[0] if len(values) == 1 and not re.search(r",|\.\.", text) else tuple(values)
    return params
