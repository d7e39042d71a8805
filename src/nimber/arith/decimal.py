"""Decimal text for integers of any size.

Python refuses to convert past a few thousand digits unless the whole process changes a setting, which a
library must not do. These functions work in pieces that every setting allows.
"""

from typing import Any

_PIECE = 600  # The host cannot set its limit below 640 digits.
_SMALL = 10**_PIECE


def to_decimal(number: int) -> str:
    """Write `number` in full.

    >>> len(to_decimal(10**5000))
    5001
    """
    if -_SMALL < number < _SMALL:
        return format(number, "d")
    if number < 0:
        return "-" + to_decimal(-number)
    half = number.bit_length() * 3 // 20
    high, low = divmod(number, 10**half)
    return to_decimal(high) + to_decimal(low).zfill(half)


def nested_decimals(value: Any) -> Any:
    """A number, or nested sequences of them, as JSON can hold them exactly. A word stays as it is."""
    if isinstance(value, str):
        return value
    return to_decimal(value) if isinstance(value, int) else list(map(nested_decimals, value))


def from_decimal(digits: str) -> int:
    """Read a string of decimal digits.

    >>> from_decimal("1" + "0" * 5000) == 10**5000
    True
    """
    if len(digits) <= _PIECE:
        return int(digits)
    half = len(digits) // 2
    scale: int = 10**half
    return from_decimal(digits[:-half]) * scale + from_decimal(digits[-half:])


def brief(number: int, width: int = 48) -> str:
    """Write `number` for a message, leaving out the middle of a very long one.

    >>> brief(10**100 + 7)
    '100000000000...000000000007 (101 digits)'
    """
    if (skipped := number.bit_length() * 3 // 10 - _PIECE) > width:  # Converting all of it takes quadratic time.
        head, sign = to_decimal(abs(number) // 10**skipped), "-" * (number < 0)
        return f"{(sign + head)[:12]}...{abs(number) % 10**12:012} ({len(head) + skipped} digits)"
    text = to_decimal(number)
    if len(text) <= width:
        return text
    return f"{text[:12]}...{text[-12:]} ({len(text.lstrip('-'))} digits)"
